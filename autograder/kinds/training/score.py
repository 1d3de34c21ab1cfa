"""Judges a loop by the weights that it reaches and by what it returns: both must be the solution's, on its batches."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from pydantic import ValidationError

from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Score
from autograder.checks.trials import Trial, known_mistake, make_trials, score_trials
from autograder.kinds.training.explain import explain
from autograder.kinds.training.runs import Run, read_run
from autograder.kinds.training.spec import Target, TrainingCase, TrainingSpec, rates_of
from autograder.networks.reruns import only_printing_fails
from autograder.values.compare import matches
from autograder.values.wire import WireError


def score(spec: TrainingSpec, observations: Sequence[Observation], context: Context) -> Score:
    judge = partial(make_trials, spec, is_right=lambda case, run: run.is_right, parse=read_run)
    trials = judge(observations)
    only_printing = only_printing_fails(spec, context, judge, trials)
    runs: list[Run] = [trial.value for trial in trials if trial.value and trial.value.weights_are_right]
    # Where the solution only measures, leaving the weights alone is no achievement.
    trains_right = len(runs) == len(spec.cases) and any(
        not np.array_equal(run.start, run.target.outcome.weights) for run in runs
    )
    known = known_mistake(spec, trials, _behaves_like)
    return score_trials(
        spec,
        trials,
        explain=partial(explain, spec, context, trials, known, only_printing),
        known=known,
        minor_fault=trains_right or only_printing,
    )


def progress(case: TrainingCase, seen: Observation) -> float:
    try:
        run = read_run(case, seen.value)
    except (ValidationError, WireError):
        return 0.0
    if run.weights_are_right:
        return 1.0 if run.is_right and not seen.changed else 0.8
    plan = case.target.plan
    signs = [
        len(run.seen.updates) == len(plan.sizes),
        run.batch_fault is None,
        run.seen.modes == plan.modes,
        run.seen.accumulates == plan.accumulates,
        run.seen.events.optimiser == plan.optimiser,
        np.allclose(rates_of(run.seen.settings, len(plan.sizes)), plan.rates),
        matches(run.seen.losses[:1], case.curve[:1], 1e-4),
    ]
    return 0.1 + 0.08 * sum(signs)


def _behaves_like(trial: Trial, target: Target | None) -> bool:
    if trial.value is None or target is None:
        return trial.value is None and target is None
    run = Run(trial.case, target, trial.value.seen)
    if target.plan.draws_batches and run.batch_fault:
        return False
    try:
        expected = run.expected
    except WireError:
        return False
    return matches(
        (run.seen.weights, run.returned), (expected.weights, expected.returned), 1e-4, nan_alike=True
    )
