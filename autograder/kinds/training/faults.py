"""Why a training loop is wrong: from what it was seen to do, or from a change to the recipe that gives its weights."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from autograder.checks.exceptions import Diagnosis, named
from autograder.checks.trials import Trial, failing
from autograder.kinds.training import descent_faults
from autograder.kinds.training.batches import spans
from autograder.kinds.training.descent import Descent
from autograder.kinds.training.inference import explain_part, parts_by_path
from autograder.kinds.training.runs import LOSS_TOLERANCE, WEIGHT_TOLERANCE, Run
from autograder.kinds.training.spec import Statistic, rates_of
from autograder.kinds.training.wrong_losses import WRONG
from autograder.networks.losses import mean_loss
from autograder.results import say
from autograder.values.compare import differences, matches
from autograder.values.numbers import numbers_in

_UNCLEARED = Diagnosis("no_zero_grad", say("training-batch-no_zero_grad", "hint"))


def diagnose(trials: Sequence[Trial]) -> Diagnosis | None:
    runs: list[Run] = [trial.value for trial in trials]
    wrong: list[Run] = [trial.value for trial in failing(trials)]
    descents = [Descent(run) for run in runs] if all(run.case.optimum is not None for run in runs) else []
    mistake: str | None
    if all(run.is_right for run in runs):
        mistake = "changes_data"
    elif all(run.weights_are_right for run in runs):
        mistake = descent_faults.reporting_fault(descents) if descents else _common(wrong, _reporting_faults)
    elif all(np.array_equal(run.seen.weights, run.start) for run in runs):
        mistake = _why_unmoved(runs)
    elif any(trial.seen.changed for trial in trials):
        mistake = "changes_data"
    elif all(run.batch_fault == "update_per_sample" for run in runs):
        return Diagnosis(
            "mini_batches" if descents else "batch_size", say("training-update_per_sample", "hint")
        )
    elif descents:
        mistake = descent_faults.update_fault(descents)
        if mistake == "gradients_left":
            return _UNCLEARED
    else:
        return _training_fault([run for run in wrong if not run.weights_are_right])
    return _named(mistake) if mistake else None


def _named(mistake: str) -> Diagnosis:
    return named(mistake, "training")


def _common(runs: Sequence[Run], faults_of: Callable[[Run], Iterator[str]]) -> str | None:
    """The first fault that every run shows."""
    found = [list(faults_of(run)) for run in runs]
    return next((fault for fault in found[0] if all(fault in own for own in found)), None)


def _why_unmoved(runs: Sequence[Run]) -> str | None:
    """All of these have the same flat curve, so only the loop's calls tell them apart."""

    def faults(run: Run) -> Iterator[str]:
        events, reported = run.seen.events, next(numbers_in(run.returned), np.zeros(0))
        is_idle = not events.backwards and not events.steps
        has_progress = reported.size > 0 and (len(run.target.plan.epochs) == 1 or np.ptp(reported) > 0)
        holds = {
            "trains_a_copy": not run.seen.trace.size and events.backwards,
            "other_model": not events.optimises_model and events.steps and events.backwards,
            "invented_training": is_idle and has_progress and not run.case.network["training_steps"],
            "no_training": is_idle,
            "no_backward": not events.backwards,
            "no_step": not events.steps,
            "zero_gradient": events.gradient_at_step == "zero",
            "gradient_gone_at_step": events.gradient_at_step == "none",
        }
        return (fault for fault, is_so in holds.items() if is_so)

    return _common(runs, faults)


def _training_fault(runs: Sequence[Run]) -> Diagnosis | None:
    """What was seen to differ from the solution is a fault, even if it shows in some runs only."""
    if seen := next((fault for run in runs for fault in _seen_faults(run)), None):
        return seen
    mistake = _common(runs, _replayed_faults)
    return _named(mistake) if mistake else None


def _seen_faults(run: Run) -> Iterator[Diagnosis]:
    plan, seen, events = run.target.plan, run.seen, run.seen.events
    if run.batch_fault == "trains_on_validation":
        yield _named("trains_on_validation")
    if seen.trace.size and not matches(seen.trace[: run.start.size], run.start, WEIGHT_TOLERANCE):
        yield _named("resets_weights")
    if run.case.network["training_steps"] and all(plan.modes) and not all(seen.modes):
        yield _named("no_train_mode")
    if events.steps and events.optimises_model and events.gradient_at_step == "none":
        yield Diagnosis("step_before_backward", say("training-batch-step_before_backward", "hint"))
    if seen.accumulates and not plan.accumulates:
        yield _UNCLEARED
    if plan.optimiser and events.optimiser not in ("", plan.optimiser):
        yield Diagnosis("other_optimiser", say("training-batch-other_optimiser", "hint"))
    if (
        plan.optimisers == 1
        and seen.optimisers > 1
        and seen.optimisers in (len(plan.epochs), len(plan.sizes))
    ):
        yield _named("new_optimiser")
    if run.batch_fault == "update_per_epoch" and events.backwards >= len(plan.sizes):
        yield Diagnosis("step_outside_loop", say("training-batch-step_outside_loop", "hint"))
    if run.batch_fault and plan.sizes:
        yield _named(run.batch_fault)
    elif plan.settings and seen.settings and seen.optimisers == 1:
        yield from map(_named, _rate_faults(run))
        wanted, own = (settings[0].groups[0] for settings in (plan.settings, seen.settings))
        for name in wanted:
            if not name.endswith("lr") and name in own and not matches(own[name], wanted[name], 1e-9):
                yield named("optimiser_setting", "training", name=name)


def _rate_faults(run: Run) -> Iterator[str]:
    plan = run.target.plan
    wanted, own = plan.rates, rates_of(run.seen.settings, len(plan.sizes))
    same = partial(np.allclose, rtol=1e-6, atol=0)
    if same(own, wanted):
        return
    within = [any(np.ptp(rates[span]) > 0 for span in spans(plan.epochs)) for rates in (own, wanted)]
    first = plan.epochs[0]
    if same(own, wanted[0]):
        yield "no_schedule"
    elif within == [True, False]:
        yield "schedule_per_batch"
    elif within == [False, True]:
        yield "schedule_per_epoch"
    elif len(own) > first and same(own[:-first], wanted[first:]):
        yield "schedule_early"
    else:
        yield "other_rates"


def _replayed_faults(run: Run) -> Iterator[str]:
    plan, recipe = run.target.plan, run.target.recipe
    if recipe is None or run.batch_fault:
        return
    own = run.seen.batch_of_each_update
    in_order = [
        part
        for span in spans(plan.epochs)
        for part in np.split(np.sort(np.concatenate(own[span])), np.cumsum(plan.sizes[span])[:-1])
    ]
    changes: list[tuple[str, dict[str, Any]]] = [
        ("labels_not_shuffled", {"labels": in_order}),
        ("batch_sum", {"loss": lambda output, y: mean_loss(recipe.loss, output, y) * len(y)}),
        *((mistake, {"loss": loss}) for mistake, loss in WRONG.get(recipe.loss, ())),
    ]
    for mistake, change in changes:
        if matches(run.seen.weights, run.replay(**change).weights, 3 * WEIGHT_TOLERANCE):
            yield mistake
            return


def _reporting_faults(run: Run) -> Iterator[str]:
    """Of a run whose weights are right."""
    plan, recipe = run.target.plan, run.target.recipe
    if (
        run.case.network["training_steps"]
        and run.seen.measures_in_training_mode > plan.measures_in_training_mode
    ):
        yield "no_eval_mode"
    if run.reports(run.returned):
        return
    if run.returned is None:
        yield "returns_nothing"
    elif any(
        own.aspect != "value" for own in differences(run.returned, run.expected.returned, LOSS_TOLERANCE)
    ):
        yield "result_form"
    elif recipe and not run.batch_fault:
        replay, own, wanted = run.replay(), parts_by_path(run.returned), parts_by_path(run.expected.returned)
        for part in recipe.report:
            if part.path in own and not matches(own[part.path], wanted[part.path], LOSS_TOLERANCE):
                found = explain_part(part.path, [own[part.path]], [replay], LOSS_TOLERANCE)
                yield from _statistic_faults(found.statistic, part.statistic) if found else ()


def _statistic_faults(own: Statistic, wanted: Statistic) -> Iterator[str]:
    if own.measure != wanted.measure:
        return
    if own.source != wanted.source:
        is_later = wanted.source is None and own.source == 0
        yield "measured_after_epoch" if is_later else "measured_on_other_data"
    elif wanted.reduction == "mean":
        names = {"batch_means": "mean_of_batch_means", "last_batch": "last_batch_only", "sum": "reports_sum"}
        yield from filter(None, [(names | {"summed_batch_means": "sum_of_batch_means"}).get(own.reduction)])
