"""Judges an open training task by the model that comes out: its form, and its gap to the optimum."""

import math
from collections.abc import Sequence
from functools import partial

from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Score
from autograder.checks.trials import Trial, failing, make_trials, score_trials
from autograder.kinds.fit.explain import explain
from autograder.kinds.fit.fits import Fit, Seen
from autograder.kinds.fit.spec import STARTS, FitSpec
from autograder.networks.reruns import only_printing_fails, rerun


def score(spec: FitSpec, observations: Sequence[Observation], context: Context) -> Score:
    judge = partial(_trials, spec)
    trials = [trial if spec.linear else _best_start(spec, context, trial) for trial in judge(observations)]
    only_printing = only_printing_fails(spec, context, judge, trials)
    has_right_models = all(trial.value and trial.value.has_right_model for trial in failing(trials))
    return score_trials(
        spec,
        trials,
        explain=partial(explain, spec, context, trials, only_printing),
        minor_fault=only_printing or has_right_models,
    )


def _trials(spec: FitSpec, observations: Sequence[Observation]) -> list[Trial]:
    return make_trials(
        spec,
        observations,
        lambda case, fit: fit.is_right,
        lambda case, value: Fit(spec, case, Seen.model_validate(value)),
        may_change_input=True,
    )


def _best_start(spec: FitSpec, context: Context, first: Trial) -> Trial:
    """A network can be caught in a local minimum, so one that misses the goal gets further random starts."""
    fit: Fit | None = first.value
    if fit is None or fit.reaches_goal or not math.isfinite(fit.loss):
        return first
    for start in range(1, STARTS):
        again = rerun(spec, context, partial(_trials, spec), first, start=start)
        if again.value and again.value.has_right_model:
            # Only numbers of this run are kept: its text could spell out a hidden case.
            seen = again.value.seen.model_copy(update={"returned": fit.seen.returned})
            return Trial(first.index, first.case, first.seen, Fit(spec, first.case, seen), again.passed)
    return first
