"""Runs some cases of a training task again, with other options for the probe."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from autograder.checks.code import CodeSpec
from autograder.checks.observations import NOT_RUN, Observation
from autograder.checks.protocol import Context
from autograder.checks.trials import Trial, failing

Judge = Callable[[Sequence[Observation]], list[Trial]]


def rerun(spec: CodeSpec, context: Context, judge: Judge, trial: Trial, **options: Any) -> Trial:
    """It has the whole time of a call. Hidden cases have run by now, so none of its text may be shown."""
    request = spec.request([trial.index], context.seconds)
    observations = [NOT_RUN] * len(spec.cases)
    seen = context.observe(replace(request, options=request.options | options))
    observations[trial.index] = seen[0] if seen else trial.seen
    return judge(observations)[0]


def only_printing_fails(spec: CodeSpec, context: Context, judge: Judge, trials: Sequence[Trial]) -> bool:
    """Whether the answer is right on every case once its `print` statements are allowed to raise."""
    wrong = failing(trials)
    if not wrong or any(trial.seen.stop or not trial.seen.failure for trial in wrong):
        return False
    return all(rerun(spec, context, judge, trial, past_prints=True).passed for trial in wrong)
