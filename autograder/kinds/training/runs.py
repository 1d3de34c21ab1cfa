"""One run of a training loop, as the judge reads it."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from pydantic import Field

from autograder.checks.observations import Count, Numbers
from autograder.kinds.training import batches
from autograder.kinds.training.spec import Outcome, Settings, Target, TrainingCase
from autograder.networks.events import Events
from autograder.networks.losses import LARGEST_EPSILON, mean_loss
from autograder.results import Data
from autograder.values.compare import matches
from autograder.values.numbers import as_numbers, numbers_in, with_numbers
from autograder.values.wire import WireError

# Float32 sums taken in another order differ by about 1e-6; a weight decay of 1e-4 moves weights by 1e-4.
WEIGHT_TOLERANCE = 3e-5
LOSS_TOLERANCE = 1e-4


class Seen(Data):
    returned: Any
    weights: Numbers
    buffers: Numbers
    trace: Numbers
    """The weights that the model was called with, end to end."""
    smallest_batch: Count
    batches: list[Numbers]
    """The distinct ones, as numbers of rows."""
    updates: list[Count] = Field(max_length=10**5)
    """The batch of each."""
    modes: list[bool]
    sources: list[Count]
    accumulates: bool = False
    measures_in_training_mode: bool
    optimisers: Count
    settings: list[Settings] = Field(max_length=10**4)
    groups: list[list[Count]] = []
    largest_norm: float | None = None
    rate_follows_loss: bool = False
    was_cut: bool
    losses: Numbers
    """Those on which `backward` was called."""
    events: Events

    @property
    def batch_of_each_update(self) -> list[np.ndarray]:
        distinct = [batch.ravel().astype(np.int64) for batch in self.batches]
        return [distinct[at] for at in self.updates]


@dataclass(frozen=True)
class Run:
    """Compared with the solution's target, or with that of a known mistake."""

    case: TrainingCase
    target: Target
    seen: Seen

    @cached_property
    def start(self) -> np.ndarray:
        return np.concatenate([own.array.ravel() for own in self.case.network["parameters"]]).astype(float)

    @cached_property
    def batch_fault(self) -> str | None:
        return batches.fault(self.target.plan, self.seen.batch_of_each_update, self.seen.sources)

    def replay(self, **changes: Any) -> Any:
        """The target's recipe on this run's batches, as a `Replay`. Only if there is no `batch_fault`."""
        from autograder.kinds.training.replay import Problem, Replay

        plan, recipe, problem = self.target.plan, self.target.recipe, Problem(self.case.inputs())
        assert recipe is not None
        own = self.seen.batch_of_each_update
        if not np.isin(
            np.concatenate(own), np.concatenate([problem.rows.of_set(at) for at in plan.sources])
        ).all():
            raise WireError("a batch holds rows of no data set")
        return Replay(problem, plan, recipe, own, **changes)

    @property
    def _is_replayed(self) -> bool:
        return self.target.plan.draws_batches and self.batch_fault is None

    @cached_property
    def expected(self) -> Outcome:
        outcome = self.target.outcome
        return self.replay().outcome(outcome.returned) if self._is_replayed else outcome

    @cached_property
    def _guarded(self) -> Outcome | None:
        if self.target.guarded is None or not self._is_replayed:
            return self.target.guarded
        replay = self.replay(loss=partial(mean_loss, "bce", epsilon=LARGEST_EPSILON))
        return replay.outcome(self.target.outcome.returned)

    @cached_property
    def returned(self) -> Any:
        return shaped_like(self.seen.returned, self.target.outcome.returned)

    @cached_property
    def weights_are_right(self) -> bool:
        plan = self.target.plan
        decays = any(group.get("weight_decay") for change in plan.settings for group in change.groups)
        # A small decay hides within the tolerance.
        if self.seen.was_cut or (self.seen.events.weight_decay > 0 and plan.settings and not decays):
            return False
        if plan.draws_batches and self.batch_fault:
            return False
        return self._is_as_expected("weights", self.seen.weights, WEIGHT_TOLERANCE)

    def reports(self, returned: Any) -> bool:
        """Whether it would be right to return this."""
        return self._is_as_expected("returned", returned, LOSS_TOLERANCE)

    @property
    def is_right(self) -> bool:
        return (
            self.weights_are_right
            and (self.target.outcome.returned is None or self.reports(self.returned))
            and self._is_as_expected("buffers", self.seen.buffers, LOSS_TOLERANCE)
        )

    def _is_as_expected(self, name: str, values: Any, tolerance: float) -> bool:
        """A small epsilon in a logarithm moves the results part of the way towards the guarded ones."""
        plain = getattr(self.expected, name)
        if matches(values, plain, tolerance, nan_alike=self.target is not self.case.target):
            return True
        if self._guarded is None:
            return False
        own, start, end = map(_flat, (values, plain, getattr(self._guarded, name)))
        if own.shape != start.shape:
            return False
        shifts = iter(np.clip(projection(own - start, end - start), 0, 1) * (end - start))
        between = with_numbers(
            plain, lambda _, a: a + np.fromiter(shifts, float, np.size(a)).reshape(np.shape(a))
        )
        return matches(values, between, tolerance)

    @property
    def behaviour(self) -> Any:
        return (
            self.batch_fault
            if self.target.plan.draws_batches and self.batch_fault
            else [self.seen.weights - self.expected.weights, self.returned]
        )


def _flat(value: Any) -> np.ndarray:
    return np.concatenate([np.zeros(0), *(part.ravel() for part in numbers_in(value))])


def shaped_like(value: Any, expected: Any) -> Any:
    """Where numbers are expected, a tensor of one number counts as that number, also inside a list."""
    if isinstance(expected, np.ndarray | float) and np.ndim(expected) <= 1:
        numbers = as_numbers(value)
        if numbers is None or numbers.size != (len(numbers) if numbers.ndim else np.size(expected)):
            return value
        return numbers.item() if np.ndim(expected) == 0 and numbers.size == 1 else numbers.ravel()
    if isinstance(expected, list | tuple) and isinstance(value, list | tuple) and len(value) == len(expected):
        return type(value)(map(shaped_like, value, expected))
    if isinstance(expected, dict) and isinstance(value, dict):
        return {key: shaped_like(own, expected.get(key)) for key, own in value.items()}
    return value


def projection(values: np.ndarray, direction: np.ndarray) -> float:
    """The multiple of `direction` that is nearest to `values`."""
    return float(np.sum(values * direction) / (np.sum(direction**2) or 1.0))


def read_run(case: TrainingCase, value: Any) -> Run:
    run = Run(case, case.target, seen := Seen.model_validate(value))
    if seen.weights.shape != run.start.shape or seen.trace.size % run.start.size:
        raise WireError("the model's parameters changed their size")
    if (
        max(seen.updates, default=-1) >= len(seen.batches)
        or sum(seen.batches[at].size for at in seen.updates) > 10**7
    ):
        raise WireError("the updates do not fit the batches")
    run.expected  # noqa: B018  (forged batches are refused here, as a reply that makes no sense)
    return run
