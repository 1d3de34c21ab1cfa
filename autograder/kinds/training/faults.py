"""Why a training loop is wrong: finds the one rule that explains its updates in every run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np

from autograder.checks.exceptions import Diagnosis, named
from autograder.checks.trials import Trial
from autograder.kinds.training.runs import LOSS_TOLERANCE, WEIGHT_TOLERANCE, Run, projection
from autograder.kinds.training.spec import TrainingSpec
from autograder.networks.losses import WRONG, Function, Landscape
from autograder.values.compare import matches
from autograder.values.numbers import as_numbers, shape_of

_FIRST_UPDATES = 8


def diagnose(spec: TrainingSpec, trials: Sequence[Trial]) -> Diagnosis | None:
    runs: list[Run] = [trial.value for trial in trials]
    if all(run.is_right for run in runs):
        mistake: str | None = "changes_data"
    elif all(run.weights_are_right for run in runs):
        mistake = _reporting_fault(runs)
    elif all(np.array_equal(run.weights, run.start) for run in runs):
        mistake = _why_unmoved(runs)
    elif any(trial.seen.changed for trial in trials):
        mistake = "changes_data"
    else:
        mistake = _update_fault(spec, runs)
    return named(mistake, "training") if mistake else None


def _first_that_holds(runs: Sequence[Run], rules: dict[str, Callable[[Run], object]]) -> str | None:
    return next((mistake for mistake, rule in rules.items() if all(rule(run) for run in runs)), None)


def _reports(run: Run, losses: np.ndarray) -> bool:
    return matches(run.losses, losses, LOSS_TOLERANCE)


def _reporting_fault(runs: Sequence[Run]) -> str | None:
    def right(run: Run) -> np.ndarray:
        return np.asarray(run.case.expected["losses"])

    def after(run: Run) -> np.ndarray:
        return np.append(right(run), run.case.expected["final_loss"])

    def ends_with(run: Run, losses: np.ndarray) -> bool:
        return run.losses is not None and matches(run.losses[-len(losses) :], losses, LOSS_TOLERANCE)

    def is_last(run: Run) -> bool:
        returned = as_numbers(run.seen.returned)
        return returned is not None and matches(returned.ravel(), right(run)[-1:], LOSS_TOLERANCE)

    is_near = all(matches(run.losses, right(run), 1e-2) for run in runs)
    return _first_that_holds(
        runs,
        {
            "no_return": lambda run: run.seen.returned is None,
            "last_loss_only": is_last,
            "not_a_list": lambda run: run.losses is None,
            "loss_after_update": lambda run: _reports(run, after(run)[1:]),
            "shared_loss_list": lambda run: ends_with(run, right(run)),
            # Once the weights have converged, only the calls show that updates are missing.
            "stops_early": lambda run: run.is_right or 0 < run.seen.events.backwards < run.epochs,
            "loss_count": lambda run: (
                _reports(run, right(run)) or shape_of(run.losses) not in (None, (run.epochs,))
            ),
            "reports_sum": lambda run: _reports(run, right(run) * run.rows),
            "reports_divided": lambda run: _reports(run, right(run) / run.rows),
            "reports_running_total": lambda run: _reports(run, right(run).cumsum()),
            "rounded_losses": lambda run: any(
                matches(run.losses, right(run).round(digits), LOSS_TOLERANCE + 10.0**-digits / 2)
                and matches(run.losses, run.losses.round(digits), 1e-7)  # type: ignore[union-attr]
                for digits in (1, 2, 3, 4)
            ),
            "invented_losses": lambda run: (
                not is_near and run.losses is not None and len(run.losses) == run.epochs
            ),
        },
    )


def _why_unmoved(runs: Sequence[Run]) -> str | None:
    """All of these have the same flat curve, so only the loop's calls tell them apart."""

    def learns_elsewhere(run: Run) -> bool:
        events = run.seen.events
        return not events.optimises_model and events.steps > 0 and events.backwards > 0

    def idle(run: Run) -> bool:
        return not run.seen.events.backwards and not run.seen.events.steps

    def reports_progress(run: Run) -> bool:
        return run.losses is not None and run.losses.size > 0 and (run.epochs == 1 or np.ptp(run.losses) > 0)

    return _first_that_holds(
        runs,
        {
            "trains_a_copy": lambda run: not run.seen.trace.size and run.seen.events.backwards,
            "other_model": learns_elsewhere,
            "invented_training": lambda run: idle(run) and reports_progress(run),
            "no_training": idle,
            "no_backward": lambda run: not run.seen.events.backwards,
            "no_step": lambda run: not run.seen.events.steps,
            "zero_gradient": lambda run: run.seen.events.gradient_at_step == "zero",
            "gradient_gone_at_step": lambda run: run.seen.events.gradient_at_step == "none",
        },
    )


@dataclass(frozen=True)
class _Updates:
    """A run's first updates and its last one, as far as float32 can be trusted with them."""

    run: Run
    landscape: Landscape

    @cached_property
    def _times(self) -> list[int]:
        path = self.run.path
        usable = int(np.logical_and.accumulate((np.abs(path) < 1e15).all(1)).sum()) - 1
        last = [usable - 1] if _FIRST_UPDATES < usable <= 2 * self.run.epochs else []
        times = [*range(min(usable, _FIRST_UPDATES)), *last]
        return list(takewhile(lambda time: not time or not self.landscape.is_saturated(path[time]), times))

    @cached_property
    def weights(self) -> np.ndarray:
        return self.run.path[self._times]

    @cached_property
    def changes(self) -> np.ndarray:
        return np.diff(self.run.path, axis=0)[self._times]

    @cached_property
    def earlier_changes(self) -> np.ndarray:
        return np.diff(self.run.path, axis=0, prepend=self.run.path[:1])[self._times]

    @cached_property
    def gradients(self) -> np.ndarray:
        return np.array([self.landscape.gradient(weights) for weights in self.weights]).reshape(
            self.weights.shape
        )

    def are(self, predicted: np.ndarray, count: int | None = None) -> bool:
        changes, weights = self.changes[:count], self.weights[:count]
        slack = 2e-6 * (1 + np.abs(weights)) + 1e-3 * np.abs(changes).max(1, keepdims=True, initial=0)
        return bool(len(changes) and (np.abs(changes - predicted) <= slack).all())

    def follow(self, rate: float) -> bool:
        return self.are(-rate * self.gradients)

    def follow_loss(self, loss: Function) -> bool:
        """At any one rate, since a wrong loss is often summed as well."""
        for count in (1, None):
            gradients = np.array([self.landscape.gradient(weights, loss) for weights in self.weights[:count]])
            if not len(gradients) or not self.are(
                projection(self.changes[0], gradients[0]) * gradients, count
            ):
                return False
        return True

    def accumulate(self, which: np.ndarray | bool) -> bool:
        """Plain SGD's, but the gradients of these weights are never cleared."""
        return self.are(self.earlier_changes * which - self.run.rate * self.gradients)

    def decay(self, which: np.ndarray | bool) -> bool:
        """Plain SGD's, plus a pull on these weights in proportion to their size."""
        pull = self.weights * which
        return self.are(min(0, projection(self.rest, pull)) * pull - self.run.rate * self.gradients)

    @cached_property
    def rates(self) -> np.ndarray:
        return np.array([-projection(*pair) for pair in zip(self.changes, self.gradients, strict=True)])

    @cached_property
    def rest(self) -> np.ndarray:
        """What is left of each update once plain SGD's is taken off."""
        return self.changes + self.run.rate * self.gradients


def _update_fault(spec: TrainingSpec, runs: Sequence[Run]) -> str | None:
    # A loop that is one update short makes none in a run of one epoch.
    moved = [run for run in runs if len(run.path) > 1 or run.epochs > 1]
    every = [_Updates(run, Landscape(run.case.args, spec.loss)) for run in moved]

    def always(rule: Callable[[_Updates], object]) -> bool:
        return all(rule(updates) for updates in every)

    if not any(matches(run.path[0], run.start, WEIGHT_TOLERANCE) for run in runs):
        return "resets_weights"
    if always(lambda u: u.run.seen.events.optimiser not in ("", "SGD")):
        return "other_optimiser"
    if always(lambda u: u.run.seen.events.weight_decay > 0):
        return "weight_decay"
    if always(lambda u: _steps_before_backward(u.run)):
        return "step_before_backward"
    if always(lambda u: u.follow(u.run.rate)):
        return _count_fault(runs)
    if always(lambda u: len(u.run.path) == 2 and u.follow(u.run.rate * u.run.epochs)):
        return "step_outside_loop"
    if always(lambda u: u.accumulate(True)):
        return "no_zero_grad"
    if always(lambda u: u.accumulate(u.run.in_matrix)) or always(lambda u: u.accumulate(~u.run.in_matrix)):
        return "some_not_cleared"
    if always(
        lambda u: u.are(projection(u.rest, u.earlier_changes) * u.earlier_changes - u.run.rate * u.gradients)
    ):
        return "momentum"
    if always(lambda u: len(u.rates) and u.follow(u.rates[0])):
        return _rate_fault(every)
    # With its factor free, a decay can explain any small fault that shows in one short run alone.
    is_evident = sum(not u.follow(u.run.rate) for u in every) >= min(2, len(every))
    if is_evident and (always(lambda u: u.decay(True)) or always(lambda u: u.decay(u.run.in_matrix))):
        return "weight_decay"
    if always(lambda u: u.are(np.where(u.changes.any(0), -u.run.rate * u.gradients, 0))):
        return "some_parameters"
    for mistake, loss in WRONG[spec.loss]:
        if all(updates.follow_loss(loss) for updates in every):
            return mistake
    rates_vary = any(len(u.rates) and np.ptp(u.rates) > 5e-3 * u.run.rate for u in every)
    if rates_vary and always(lambda u: u.are(-u.rates[:, None] * u.gradients)):
        return "rate_changes"
    if always(lambda u: u.run.is_right or 0 < u.run.seen.smallest_batch < u.run.rows):
        return "mini_batches"
    if always(
        lambda u: u.run.is_right or not u.landscape.loss(u.run.weights) < 10 * u.landscape.loss(u.run.start)
    ):
        return "diverges"
    return None


def _steps_before_backward(run: Run) -> bool:
    events = run.seen.events
    in_each_epoch = events.steps == events.backwards == run.epochs
    return in_each_epoch and events.optimises_model and events.gradient_at_step == "none"


def _count_fault(runs: Sequence[Run]) -> str | None:
    """Every update is right, so their number is not. Weights that have converged hide further updates."""

    def count(run: Run) -> int:
        return run.seen.events.steps or run.seen.events.backwards or len(run.path) - 1

    if all(count(run) == run.epochs for run in runs) and any(len(run.path) > 2 for run in runs):
        return None  # the fault is too small to show in a single update
    if len({count(run) for run in runs}) == 1 and count(runs[0]) > 1:
        return "fixed_epochs"
    return _first_that_holds(
        runs,
        {
            "step_outside_loop": lambda run: len(run.path) == 2 and run.seen.events.backwards >= run.epochs,
            "single_update": lambda run: count(run) == 1,
            "update_missing": lambda run: count(run) == run.epochs - 1,
            "extra_update": lambda run: count(run) == run.epochs + 1,
            "stops_early": lambda run: count(run) <= run.epochs,
        },
    )


def _rate_fault(every: Sequence[_Updates]) -> str | None:
    def same(values: Sequence[float], value: float | None = None) -> bool:
        return bool(np.allclose(values, values[0] if value is None else value, rtol=5e-3, atol=0))

    factors = [updates.rates[0] / updates.run.rate for updates in every]
    if same(factors, -1):
        return "ascent"
    if same([factor / updates.run.rows for factor, updates in zip(factors, every, strict=True)], 1):
        return "sum_for_mean"
    if same([updates.rates[0] for updates in every]):
        return "fixed_rate"
    if same([factor * updates.run.rows for factor, updates in zip(factors, every, strict=True)], 1):
        return "divided_twice"
    return "scaled_update" if same(factors) else None
