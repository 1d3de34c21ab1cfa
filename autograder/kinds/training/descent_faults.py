"""Why plain gradient descent went wrong: finds the one rule that explains the updates in every run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np

from autograder.kinds.training.descent import Descent
from autograder.kinds.training.replay import LossFunction
from autograder.kinds.training.runs import LOSS_TOLERANCE, WEIGHT_TOLERANCE, projection
from autograder.kinds.training.wrong_losses import WRONG
from autograder.values.compare import matches
from autograder.values.numbers import as_numbers, shape_of

_FIRST_UPDATES = 8


def _first_that_holds(
    descents: Sequence[Descent], rules: dict[str, Callable[[Descent], object]]
) -> str | None:
    return next(
        (mistake for mistake, rule in rules.items() if all(rule(descent) for descent in descents)), None
    )


def _reports(descent: Descent, losses: np.ndarray) -> bool:
    return matches(descent.losses, losses, LOSS_TOLERANCE)


def reporting_fault(descents: Sequence[Descent]) -> str | None:
    def right(descent: Descent) -> np.ndarray:
        return np.asarray(descent.run.expected.returned)

    def after(descent: Descent) -> np.ndarray:
        return np.asarray(descent.run.case.curve)

    def ends_with(descent: Descent, losses: np.ndarray) -> bool:
        return descent.losses is not None and matches(descent.losses[-len(losses) :], losses, LOSS_TOLERANCE)

    def is_last(descent: Descent) -> bool:
        returned = as_numbers(descent.seen.returned)
        return returned is not None and matches(returned.ravel(), right(descent)[-1:], LOSS_TOLERANCE)

    is_near = all(matches(descent.losses, right(descent), 1e-2) for descent in descents)
    return _first_that_holds(
        descents,
        {
            "no_return": lambda descent: descent.seen.returned is None,
            "last_loss_only": is_last,
            "not_a_list": lambda descent: descent.losses is None,
            "loss_after_update": lambda descent: _reports(descent, after(descent)[1:]),
            "shared_loss_list": lambda descent: ends_with(descent, right(descent)),
            # Once the weights have converged, only the calls show that updates are missing.
            "stops_early": lambda descent: (
                descent.run.is_right or 0 < descent.seen.events.backwards < descent.epochs
            ),
            "loss_count": lambda descent: (
                _reports(descent, right(descent)) or shape_of(descent.losses) not in (None, (descent.epochs,))
            ),
            "reports_sum": lambda descent: (
                descent.losses is not None and descent.run.reports(descent.losses / descent.rows)
            ),
            "reports_divided": lambda descent: _reports(descent, right(descent) / descent.rows),
            "reports_running_total": lambda descent: _reports(descent, right(descent).cumsum()),
            "rounded_losses": lambda descent: any(
                matches(descent.losses, right(descent).round(digits), LOSS_TOLERANCE + 10.0**-digits / 2)
                and matches(descent.losses, descent.losses.round(digits), 1e-7)
                for digits in (1, 2, 3, 4)
            ),
            "invented_losses": lambda descent: (
                not is_near and descent.losses is not None and len(descent.losses) == descent.epochs
            ),
        },
    )


@dataclass(frozen=True)
class _Updates:
    """A run's first updates and its last one, as far as float32 can be trusted with them."""

    descent: Descent

    @cached_property
    def _times(self) -> list[int]:
        path = self.descent.path
        usable = int(np.logical_and.accumulate((np.abs(path) < 1e15).all(1)).sum()) - 1
        last = [usable - 1] if _FIRST_UPDATES < usable <= 2 * self.descent.epochs else []
        times = [*range(min(usable, _FIRST_UPDATES)), *last]
        return list(
            takewhile(lambda time: not time or not self.descent.surface.is_saturated(path[time]), times)
        )

    @cached_property
    def weights(self) -> np.ndarray:
        return self.descent.path[self._times]

    @cached_property
    def changes(self) -> np.ndarray:
        return np.diff(self.descent.path, axis=0)[self._times]

    @cached_property
    def earlier_changes(self) -> np.ndarray:
        return np.diff(self.descent.path, axis=0, prepend=self.descent.path[:1])[self._times]

    @cached_property
    def gradients(self) -> np.ndarray:
        return np.array([self.descent.surface.gradient(weights) for weights in self.weights]).reshape(
            self.weights.shape
        )

    def are(self, predicted: np.ndarray, count: int | None = None) -> bool:
        changes, weights = self.changes[:count], self.weights[:count]
        slack = 2e-6 * (1 + np.abs(weights)) + 1e-3 * np.abs(changes).max(1, keepdims=True, initial=0)
        return bool(len(changes) and (np.abs(changes - predicted) <= slack).all())

    def follow(self, rate: float) -> bool:
        return self.are(-rate * self.gradients)

    def follow_loss(self, loss: LossFunction) -> bool:
        """At any one rate, since a wrong loss is often summed as well."""
        for count in (1, None):
            gradients = np.array(
                [self.descent.surface.gradient(weights, loss) for weights in self.weights[:count]]
            )
            if not len(gradients) or not self.are(
                projection(self.changes[0], gradients[0]) * gradients, count
            ):
                return False
        return True

    def accumulate(self, which: np.ndarray | bool) -> bool:
        """Plain SGD's, but the gradients of these weights are never cleared."""
        return self.are(self.earlier_changes * which - self.descent.rate * self.gradients)

    def decay(self, which: np.ndarray | bool) -> bool:
        """Plain SGD's, plus a pull on these weights in proportion to their size."""
        pull = self.weights * which
        return self.are(min(0, projection(self.rest, pull)) * pull - self.descent.rate * self.gradients)

    @cached_property
    def rates(self) -> np.ndarray:
        return np.array([-projection(*pair) for pair in zip(self.changes, self.gradients, strict=True)])

    @cached_property
    def rest(self) -> np.ndarray:
        """What is left of each update once plain SGD's is taken off."""
        return self.changes + self.descent.rate * self.gradients


def update_fault(descents: Sequence[Descent]) -> str | None:
    # A loop that is one update short makes none in a run of one epoch.
    moved = [descent for descent in descents if len(descent.path) > 1 or descent.epochs > 1]
    every = [_Updates(descent) for descent in moved]

    def always(rule: Callable[[_Updates], object]) -> bool:
        return all(rule(updates) for updates in every)

    if not any(matches(descent.path[0], descent.run.start, WEIGHT_TOLERANCE) for descent in descents):
        return "resets_weights"
    if always(lambda u: u.descent.seen.events.optimiser not in ("", "SGD")):
        return "other_optimiser"
    if always(lambda u: u.descent.seen.events.weight_decay > 0):
        return "weight_decay"
    if always(lambda u: _steps_before_backward(u.descent)):
        return "step_before_backward"
    if always(lambda u: u.follow(u.descent.rate)):
        return _count_fault(descents)
    if always(lambda u: len(u.descent.path) == 2 and u.follow(u.descent.rate * u.descent.epochs)):
        return "step_outside_loop"
    if always(lambda u: u.accumulate(True)):
        return "no_zero_grad"
    if always(lambda u: u.accumulate(u.descent.in_matrix)) or always(
        lambda u: u.accumulate(~u.descent.in_matrix)
    ):
        return "some_not_cleared"
    if always(
        lambda u: u.are(
            projection(u.rest, u.earlier_changes) * u.earlier_changes - u.descent.rate * u.gradients
        )
    ):
        return "momentum"
    if always(lambda u: len(u.rates) and u.follow(u.rates[0])):
        return _rate_fault(every)
    # With its factor free, a decay can explain any small fault that shows in one short run alone.
    is_evident = sum(not u.follow(u.descent.rate) for u in every) >= min(2, len(every))
    if is_evident and (always(lambda u: u.decay(True)) or always(lambda u: u.decay(u.descent.in_matrix))):
        return "weight_decay"
    if always(lambda u: u.are(np.where(u.changes.any(0), -u.descent.rate * u.gradients, 0))):
        return "some_parameters"
    for mistake, loss in WRONG.get(descents[0].surface.name, ()):
        if all(updates.follow_loss(loss) for updates in every):
            return mistake
    rates_vary = any(len(u.rates) and np.ptp(u.rates) > 5e-3 * u.descent.rate for u in every)
    if rates_vary and always(lambda u: u.are(-u.rates[:, None] * u.gradients)):
        return "rate_changes"
    # Beside a second fault no rule fits the updates, but this one was seen directly.
    if all(descent.seen.accumulates for descent in descents if descent.epochs > 1) and any(
        descent.seen.accumulates for descent in descents
    ):
        return "gradients_left"
    if always(lambda u: u.descent.run.is_right or 0 < u.descent.seen.smallest_batch < u.descent.rows):
        return "mini_batches"
    if always(
        lambda u: (
            u.descent.run.is_right
            or not u.descent.surface.loss(u.descent.seen.weights)
            < 10 * u.descent.surface.loss(u.descent.run.start)
        )
    ):
        return "diverges"
    return None


def _steps_before_backward(descent: Descent) -> bool:
    events = descent.seen.events
    in_each_epoch = events.steps == events.backwards == descent.epochs
    return in_each_epoch and events.optimises_model and events.gradient_at_step == "none"


def _count_fault(descents: Sequence[Descent]) -> str | None:
    """Every update is right, so their number is not. Weights that have converged hide further updates."""

    def count(descent: Descent) -> int:
        return descent.seen.events.steps or descent.seen.events.backwards or len(descent.path) - 1

    if all(count(descent) == descent.epochs for descent in descents) and any(
        len(descent.path) > 2 for descent in descents
    ):
        return None  # the fault is too small to show in a single update
    if len({count(descent) for descent in descents}) == 1 and count(descents[0]) > 1:
        return "fixed_epochs"
    return _first_that_holds(
        descents,
        {
            "step_outside_loop": lambda descent: (
                len(descent.path) == 2 and descent.seen.events.backwards >= descent.epochs
            ),
            "single_update": lambda descent: count(descent) == 1,
            "update_missing": lambda descent: count(descent) == descent.epochs - 1,
            "extra_update": lambda descent: count(descent) == descent.epochs + 1,
            "stops_early": lambda descent: count(descent) <= descent.epochs,
        },
    )


def _rate_fault(every: Sequence[_Updates]) -> str | None:
    def same(values: Sequence[float], value: float | None = None) -> bool:
        return bool(np.allclose(values, values[0] if value is None else value, rtol=5e-3, atol=0))

    factors = [updates.rates[0] / updates.descent.rate for updates in every]
    if same(factors, -1):
        return "ascent"
    if same([factor / updates.descent.rows for factor, updates in zip(factors, every, strict=True)], 1):
        return "sum_for_mean"
    if same([updates.rates[0] for updates in every]):
        return "fixed_rate"
    if same([factor * updates.descent.rows for factor, updates in zip(factors, every, strict=True)], 1):
        return "divided_twice"
    return "scaled_update" if same(factors) else None
