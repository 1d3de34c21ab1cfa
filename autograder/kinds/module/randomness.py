"""Replaces random numbers by constants, so that dropout can be compared however and wherever it draws them."""

from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

_NORMAL = 0.7


class FixedRandomness(TorchDispatchMode):
    """Each uniform number is `level`, so a dropout keeps everything at a low one and nothing at a high one.

    A mask may as well be drawn the other way round, as `rand > p` or `rand < 1 - p`. So the kinds of draw in
    `mirrored` get `1 - level`.
    """

    def __init__(self, level: float, mirrored: tuple[str, ...] = ()) -> None:
        super().__init__()
        self._level, self._mirrored = level, mirrored
        self.count = 0
        self.kinds: set[str] = set()

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        name = func.overloadpacket.__name__
        if name in ("bernoulli", "bernoulli_"):
            chance = args[1] if len(args) > 1 else args[0] if name == "bernoulli" else 0.5
            result.copy_(torch.as_tensor(self._uniform("bernoulli") < chance))
        elif name in ("rand", "rand_like", "uniform_"):
            low, high = (*args[1:], *(0, 1)[len(args) - 1 :]) if name == "uniform_" else (0, 1)
            result.fill_(low + (high - low) * self._uniform("uniform"))
        elif name in ("randn", "randn_like", "normal_"):
            mean, deviation = (*args[1:], *(0, 1)[len(args) - 1 :]) if name == "normal_" else (0, 1)
            result.fill_(mean + deviation * _NORMAL)
        else:
            return result
        self.count += result.numel()
        return result

    def _uniform(self, kind: str) -> float:
        self.kinds.add(kind)
        return 1 - self._level if kind in self._mirrored else self._level
