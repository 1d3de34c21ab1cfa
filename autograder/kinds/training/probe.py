"""Hands a training loop the grader's model, and records the weights, the rows and the mode whenever it uses it."""

from collections.abc import Generator, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn.utils import clip_grad
from torch.optim.optimizer import register_optimizer_step_pre_hook

from autograder.kinds.training.arguments import build, data_sets, groups_of, settings_of
from autograder.kinds.training.rows import UNKNOWN, Rows
from autograder.networks.models import Network, evaluate
from autograder.networks.printing import past_failing_prints
from autograder.networks.recording import recording_events
from autograder.runner.patching import noticing, replaced
from autograder.runner.probing import Call

_MOST_VALUES_IN_TRACE = 50_000
_MOST_LOSSES = 500
_UNKNOWN_ROW = np.array([UNKNOWN], np.int32)


class Model(nn.Module):
    """The model that a student's loop gets. `run(model, inputs)` stands for its forward pass."""

    def __init__(self, network: Network, run: Any) -> None:
        super().__init__()
        self._run, self.training = run, network["training"]
        for at, values in enumerate(network["parameters"]):
            self.register_parameter(
                f"parameter{at}", nn.Parameter(values.clone(), at not in network["frozen"])
            )
        for at, values in enumerate(network["buffers"]):
            self.register_buffer(f"buffer{at}", values.clone())

    def forward(self, *inputs: Any, **named: Any) -> Any:
        return self._run(self, [*inputs, *named.values()])


class _TooManyUpdates(BaseException):
    """Ends a loop that is wrong already, before the time limit hides why."""


class _Watcher:
    """An update is all the passes that a gradient went back through, until the weights changed."""

    def __init__(self, network: Network, rows: Rows, most_updates: float) -> None:
        self._network, self._rows, self._most_updates = network, rows, most_updates
        # A copy of the model shares a function, where it would copy a method's object.
        self.model = Model(network, lambda used, inputs: self._forward(used, inputs))
        self._parameters = list(self.model.parameters())
        self._trace: list[bytes] = []
        self._weights, self._has_stepped = b"", False
        self._learning: list[np.ndarray] = []
        self._batches: dict[bytes, int] = {}
        self._updates: list[int] = []
        self._modes: list[bool] = []
        self._training_passes = 0
        self._settings: list[dict[str, Any]] = []
        self._optimisers: list[Any] = []
        self._facts: dict[str, Any] = {}
        self._sizes: set[int] = set()

    def progress(self) -> int:
        """The number of updates so far."""
        now = _packed(self._parameters)
        if now != self._weights or self._has_stepped:
            self._end_update()
        self._weights, self._has_stepped = now, False
        return len(self._updates)

    def _end_update(self) -> None:
        if self._learning:
            batch = b"".join([numbers.tobytes() for numbers in self._learning])
            self._updates.append(self._batches.setdefault(batch, len(self._batches)))
            self._learning = []

    def _forward(self, used: Model, inputs: list[Any]) -> Any:
        numbers, is_watched = _UNKNOWN_ROW, False
        if inputs and isinstance(x := inputs[0], torch.Tensor):
            with suppress(RuntimeError):  # inside torch.func's transforms, tensors have no values to read
                numbers, is_watched = self._rows.identify(x), used is self.model
        if is_watched:
            if self.progress() > self._most_updates:
                raise _TooManyUpdates
            self._sizes.add(len(numbers))
            self._training_passes += used.training
            is_full = len(self._trace) * len(self._weights) >= 4 * _MOST_VALUES_IN_TRACE
            if self._weights not in self._trace[-1:] and not is_full:
                self._trace.append(self._weights)
        noise = self._rows.noise(len(self._updates), numbers) if used.training else None
        held: Any = [list(own.values()) for own in (used._parameters, used._buffers)]
        output = evaluate(self._network, held[0], held[1], inputs, noise)
        first = output[0] if isinstance(output, tuple) else output
        if is_watched and isinstance(first, torch.Tensor) and first.requires_grad:
            first.register_hook(partial(self._on_backward, [numbers], used.training))
        return output

    def _on_backward(self, unreported: list[np.ndarray], training: bool, gradient: Any) -> None:
        if not unreported:  # a second gradient through the same pass
            return
        if not self._learning:
            self._modes.append(training)
            if self._updates and any(p.grad is not None and p.grad.any() for p in self._parameters):
                self._facts["accumulates"] = True
        self._learning.append(unreported.pop())
        self._training_passes -= training

    def on_step(self, optimiser: torch.optim.Optimizer, args: Any, kwargs: Any) -> None:
        self._has_stepped = True
        if optimiser not in self._optimisers:
            self._optimisers.append(optimiser)
            self._facts["groups"] = groups_of(optimiser, self._parameters)
        groups = settings_of(optimiser)
        if not self._settings or groups != self._settings[-1]["groups"]:
            self._settings.append({"update": len(self._updates), "groups": groups})

    def on_clip(self, parameters: Any, max_norm: float, *args: Any, **kwargs: Any) -> None:
        self._facts["largest_norm"] = float(max_norm)

    def on_plateau(self, *args: Any, **kwargs: Any) -> None:
        self._facts["rate_follows_loss"] = True

    def summary(self) -> dict[str, Any]:
        self._end_update()
        batches = [np.frombuffer(batch, np.int32) for batch in self._batches]
        return self._facts | {
            "weights": np.frombuffer(_packed(self.model.parameters()), np.float32),
            "buffers": np.frombuffer(_packed(b for b in self.model.buffers() if b.is_floating_point()), "f4"),
            "trace": np.frombuffer(b"".join(self._trace), np.float32),
            "smallest_batch": min(self._sizes, default=0),
            "batches": batches,
            "updates": self._updates,
            "modes": self._modes,
            "sources": self._rows.sources(np.concatenate([np.zeros(0, int), *batches])),
            "measures_in_training_mode": self._training_passes > 0,
            "optimisers": len(self._optimisers),
            "settings": self._settings,
        }


def observe(call: Call, most_updates: float = float("inf"), past_prints: bool = False) -> dict[str, Any]:
    network, arguments = call.args
    answer = past_failing_prints(call.answer) if past_prints else call.answer
    watcher = _Watcher(network, Rows(data_sets(arguments)), most_updates)
    given = build(arguments, watcher.model, watcher.progress)
    # The private function is reached also where the public one was imported by name.
    clipping = "_clip_grads_with_norm_" if hasattr(clip_grad, "_clip_grads_with_norm_") else "clip_grad_norm_"
    watched: list[tuple[Any, str, Any]] = [
        (clip_grad, clipping, watcher.on_clip),
        (torch.optim.lr_scheduler.ReduceLROnPlateau, "step", watcher.on_plateau),
    ]
    returned, was_cut = None, False
    with recording_events() as events, ExitStack() as patches:
        patches.callback(register_optimizer_step_pre_hook(watcher.on_step).remove)
        for owner, name, notice in watched:
            patches.enter_context(replaced(owner, name, noticing(getattr(owner, name), notice)))
        try:
            returned = answer(*given)
            if isinstance(returned, Generator):  # it trains only as its values are asked for
                returned = iter(list(returned))
        except _TooManyUpdates:
            was_cut = True
    return watcher.summary() | {
        "returned": _naming(watcher.model, returned),
        "was_cut": was_cut,
        "losses": np.array(events.losses[:_MOST_LOSSES]),
        "events": events.summary(watcher.model),
    }


def _naming(model: Model, returned: Any) -> Any:
    """The model is judged by its weights, so among the results a word stands for it."""
    if isinstance(returned, tuple | list):
        return (tuple if isinstance(returned, tuple) else list)(
            "model" if own is model else own for own in returned
        )
    if isinstance(returned, dict):
        return {key: "model" if own is model else own for key, own in returned.items()}
    return "model" if returned is model else returned


def _packed(tensors: Iterable[torch.Tensor]) -> bytes:
    return b"".join([tensor.data.float().numpy().tobytes() for tensor in tensors])
