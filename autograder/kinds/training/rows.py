"""Numbers the rows of a case's data sets, so that runner and judge can speak of a batch."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import torch

from autograder.networks.models import Noise

UNKNOWN = -1


class Rows:
    def __init__(self, sets: Sequence[tuple[torch.Tensor, torch.Tensor]]) -> None:
        self._sets = sets
        self._starts = np.cumsum([0, *(len(x) for x, _ in sets)])
        self._numbers: dict[bytes, int] = {}
        for number, row in enumerate(row for x, _ in sets for row in _as_rows(x)):
            self._numbers.setdefault(row.tobytes(), number)
        self._batches: dict[bytes, np.ndarray] = {}

    def of_set(self, source: int) -> np.ndarray:
        return np.arange(self._starts[source], self._starts[source + 1])

    @property
    def sets(self) -> range:
        return range(len(self._sets))

    @property
    def are_distinct(self) -> bool:
        return len(self._numbers) == int(self._starts[-1])

    def identify(self, x: torch.Tensor) -> np.ndarray:
        """The number of each row of a batch, or of a single row."""
        rows = _as_rows(x)
        if (key := rows.tobytes()) not in self._batches:
            single = self._numbers.get(key)
            numbers = (
                [self._numbers.get(row.tobytes(), UNKNOWN) for row in rows] if single is None else [single]
            )
            self._batches[key] = np.array(numbers, np.int32)
        return self._batches[key]

    def sources(self, numbers: np.ndarray) -> list[int]:
        """The data sets from which these rows come."""
        return sorted(set((np.searchsorted(self._starts, numbers[numbers >= 0], side="right") - 1).tolist()))

    @cached_property
    def _joined(self) -> list[torch.Tensor]:
        joined = map(torch.cat, zip(*self._sets, strict=True))
        return [column.double() if column.is_floating_point() else column for column in joined]

    def batch(self, numbers: np.ndarray) -> list[torch.Tensor]:
        """Inputs and targets, in double precision."""
        return [column[torch.from_numpy(numbers.astype(np.int64))] for column in self._joined]

    def noise(self, update: int, numbers: np.ndarray) -> Noise:
        """Dropout depends on the update and the row alone, and not on the random numbers that a loop has drawn."""

        def draw(step: int, shape: tuple[int, ...]) -> torch.Tensor:
            rng = np.random.default_rng([update, step])
            if shape[0] != len(numbers) or (numbers == UNKNOWN).any():
                return torch.from_numpy(rng.random(shape))
            return torch.from_numpy(rng.random((self._starts[-1], *shape[1:]))[numbers])

        return draw


def _as_rows(x: torch.Tensor) -> np.ndarray:
    return x.detach().float().numpy().reshape(len(x) if x.dim() else 1, -1 if x.numel() else 0)
