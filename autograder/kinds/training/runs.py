"""One run of a student's training loop, as the judge reads it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from autograder.checks.code import CallCase
from autograder.checks.observations import Count, Events, Numbers
from autograder.results import Data
from autograder.values.compare import matches
from autograder.values.numbers import as_numbers
from autograder.values.wire import WireError

# Float32 sums taken in another order differ by about 1e-6; a weight decay of 1e-4 moves weights by 1e-4.
WEIGHT_TOLERANCE = 3e-5
LOSS_TOLERANCE = 1e-4


class _Seen(Data):
    returned: Any
    weights: Numbers
    trace: Numbers
    smallest_batch: Count
    events: Events


@dataclass(frozen=True)
class Run:
    case: CallCase
    seen: _Seen
    start: np.ndarray
    weights: np.ndarray

    @property
    def rate(self) -> float:
        return float(self.case.args[3])

    @property
    def epochs(self) -> int:
        return int(self.case.args[4])

    @property
    def rows(self) -> int:
        return len(self.case.args[1].array)

    @property
    def in_matrix(self) -> np.ndarray:
        """For each weight, whether it is part of a matrix, and so no bias."""
        arrays = [parameter.array for parameter in self.case.args[0]["parameters"]]
        return np.concatenate([np.full(array.size, array.ndim > 1) for array in arrays])

    @cached_property
    def losses(self) -> np.ndarray | None:
        """What the loop returned, if that is a sequence of single numbers."""
        numbers = as_numbers(self.seen.returned)
        if numbers is None or numbers.size != (len(numbers) if numbers.ndim else self.epochs):
            return None
        return numbers.ravel()

    @cached_property
    def path(self) -> np.ndarray:
        """The weights that the model was called with, without repeats, and then its last ones."""
        trace = self.seen.trace.reshape(-1, self.start.size)
        if not len(trace):
            trace = self.start[None]
        return (
            trace
            if np.array_equal(trace[-1], self.weights, equal_nan=True)
            else np.vstack([trace, self.weights])
        )

    @cached_property
    def weights_are_right(self) -> bool:
        decays = self.seen.events.weight_decay > 0
        return not decays and self._is_as_expected("weights", self.weights, WEIGHT_TOLERANCE)

    @property
    def is_right(self) -> bool:
        return self.weights_are_right and self._is_as_expected("losses", self.losses, LOSS_TOLERANCE)

    def _is_as_expected(self, name: str, values: np.ndarray | None, tolerance: float) -> bool:
        """A small epsilon in a logarithm moves the results part of the way towards the guarded ones."""
        plain, guarded = self.case.expected[name], self.case.expected.get(f"guarded_{name}")
        if matches(values, plain, tolerance):
            return True
        if guarded is None or values is None or values.shape != plain.shape:
            return False
        share = np.clip(projection(values - plain, guarded - plain), 0, 1)
        return matches(values, plain + share * (guarded - plain), tolerance)

    @property
    def behaviour(self) -> Any:
        return [self.weights, self.losses]


def projection(values: np.ndarray, direction: np.ndarray) -> float:
    """The multiple of `direction` that is nearest to `values`."""
    return float(np.sum(values * direction) / (np.sum(direction**2) or 1.0))


def start_weights(args: list[Any]) -> np.ndarray:
    return np.concatenate([parameter.array.ravel() for parameter in args[0]["parameters"]]).astype(float)


def read_run(case: CallCase, value: Any) -> Run:
    seen, start = _Seen.model_validate(value), start_weights(case.args)
    if seen.weights.shape != start.shape or seen.trace.size % start.size:
        raise WireError("the model's parameters changed their size")
    return Run(case, seen, start, seen.weights)
