"""Finds out whether an answer, or one of its steps, is wrong only through a fault that has been paid for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Request
from autograder.checks.trials import Trial, credit_by_group, failing
from autograder.kinds.function.outcomes import LabelOutcome
from autograder.kinds.function.spec import FunctionSpec
from autograder.kinds.function.trials import behaves_like, is_right, trials_of

_MOST_REPAIRS = 6


def foreseen_follow_through(spec: FunctionSpec, trials: Sequence[Trial], context: Context) -> str | None:
    """The earlier answer whose recognised mistake, put into a right answer, gives exactly these results."""
    for follow in () if any(trial.seen.changed for trial in trials) else spec.follow_throughs:
        earlier = context.earlier.get(follow.exercise)
        is_inherited = earlier is not None and earlier.mistake == follow.mistake
        if is_inherited and all(behaves_like(trial, follow.outputs[trial.index]) for trial in trials):
            return follow.exercise
    return None


class SecondRuns:
    """Runs failing cases again with what their steps build on put right. See `stepping.Corrections`.

    A right value enters the student's process only once the points that depend on it are settled.
    """

    def __init__(self, spec: FunctionSpec, observations: Sequence[Observation], context: Context) -> None:
        self._spec, self._observations, self._context = spec, observations, context
        self._corrections: list[dict[str, Any]] = [{} for _ in spec.cases]
        self._settled: set[str] = set()

    def improve(self, outcomes: list[LabelOutcome]) -> list[LabelOutcome]:
        outcomes = self._with_arguments_restored(outcomes)
        outcomes = self._with_other_answers_right(outcomes)
        for position in range(len(outcomes)):
            outcome = outcomes[position]
            self._settled.add(outcome.label)
            wrong = [t for t in failing(outcome.trials) if t.seen.finished and not t.seen.changed]
            if wrong and not outcome.follows and len(self._settled) <= _MOST_REPAIRS:
                for trial in wrong:
                    repairs = self._corrections[trial.index].setdefault("repair", {})
                    repairs[trial.case.step.key] = trial.case.expected
                outcomes = self._again(outcomes, self._corrections, outcome.label)
        return outcomes

    def _with_arguments_restored(self, outcomes: list[LabelOutcome]) -> list[LabelOutcome]:
        for own, case, seen in zip(self._corrections, self._spec.cases, self._observations, strict=True):
            if changed := [at for at in seen.changed if at < len(case.args) and at not in case.may_change]:
                own["restore"] = changed
        if not any(self._corrections):
            return outcomes
        if self._spec.may_change_arguments:
            return self._again(outcomes, self._corrections, None)
        # The first step that changes an argument pays for it.
        first = next((own for own in outcomes if any(trial.seen.changed for trial in own.trials)), None)
        if first is None:
            return outcomes
        self._settled.add(first.label)
        return self._again(outcomes, self._corrections, first.label)

    def _with_other_answers_right(self, outcomes: list[LabelOutcome]) -> list[LabelOutcome]:
        """The solution's whole result suits a cache laid out like its own; its output alone suits any."""
        earlier = self._context.earlier
        wrong = [name for name in self._spec.uses if name in earlier and earlier[name].status != "passed"]
        for way in ("replace", "patch") if wrong else ():
            corrections = [
                own | {way: case.borrowed} if case.borrowed else own
                for own, case in zip(self._corrections, self._spec.cases, strict=True)
            ]
            improved = self._again(outcomes, corrections, wrong[0])
            if any(new is not old for new, old in zip(improved, outcomes, strict=True)):
                outcomes, self._corrections = improved, corrections
                break
        return outcomes

    def _again(
        self, outcomes: list[LabelOutcome], corrections: list[dict[str, Any]], cause: str | None
    ) -> list[LabelOutcome]:
        """With no `cause` to be paid for, a step that is right in the second run has simply passed."""
        open_ = [own for own in outcomes if own.credit < 1 and own.label not in self._settled]
        second: dict[tuple[int, str], Trial] = {}
        for index in sorted({trial.index for own in open_ for trial in failing(own.trials)}):
            if corrections[index]:
                options = self._spec.probe_options() | corrections[index]
                (seen,) = self._context.observe(Request([self._spec.cases[index].args], options))
                if seen.stop:
                    return outcomes
                second |= {
                    (index, trial.case.step.key): trial for trial in trials_of(self._spec, index, seen)
                }

        def better(trial: Trial) -> Trial:
            again = second.get((trial.index, trial.case.step.key))
            if trial.passed or not again or not again.seen.finished:
                return trial
            is_paid_for = "restore" in corrections[trial.index] or not trial.seen.changed
            return (
                replace(again, passed=True)
                if is_paid_for and is_right(self._spec, again.case, again.value)
                else trial
            )

        def improved(outcome: LabelOutcome) -> LabelOutcome:
            trials = list(map(better, outcome.trials))
            if (credit := credit_by_group(self._spec.groups, trials, outcome.planned)) <= outcome.credit:
                return outcome
            if cause is None:
                return replace(outcome, trials=trials, credit=credit)
            return replace(outcome, credit=credit, follows=cause if credit == 1 else None)

        labels = {own.label for own in open_}
        return [improved(own) if own.label in labels else own for own in outcomes]
