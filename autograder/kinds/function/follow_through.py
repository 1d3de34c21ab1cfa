"""Finds out whether an answer, or one of its steps, is wrong only through a fault that has been paid for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from autograder import kinds
from autograder.checks.observations import Observation, Words
from autograder.checks.protocol import Context, Request
from autograder.checks.trials import Trial, credit_by_group, failing
from autograder.kinds.function import earlier_calls
from autograder.kinds.function.outcomes import LabelOutcome
from autograder.kinds.function.spec import EarlierCall, FunctionSpec
from autograder.kinds.function.trials import behaves_like, is_right, trials_of
from autograder.results import Data
from autograder.values.compare import Tolerance, matches

_MOST_REPAIRS = 6
_MOST_OTHER_CALLS = 4
"""Of a wrong answer, with arguments that none of the author's right answers has passed to it."""
_ROUNDING_IN_FLOAT32 = 1e-4
_CALLS = "earlier calls"
"""Among a case's corrections, the options of the probe in `earlier_calls`."""


class _Question(Data):
    exercise: Words
    args: list[Any]
    key: Words


def foreseen_follow_through(spec: FunctionSpec, trials: Sequence[Trial], context: Context) -> str | None:
    """The earlier answer whose recognised mistake, put into a right answer, gives exactly these results."""
    for follow in () if any(trial.seen.changed for trial in trials) else spec.follow_throughs:
        earlier = context.earlier.get(follow.exercise)
        is_inherited = earlier is not None and earlier.mistake == follow.mistake
        if is_inherited and all(behaves_like(trial, follow.outputs[trial.index]) for trial in trials):
            return follow.exercise
    return None


class SecondRuns:
    """Runs failing cases again with what they build on put right. See `stepping.Corrections` and `earlier_calls`.

    A right value enters the student's process only once the points that depend on it are settled.
    """

    def __init__(self, spec: FunctionSpec, observations: Sequence[Observation], context: Context) -> None:
        self._spec, self._observations, self._context = spec, observations, context
        self._corrections: list[dict[str, Any]] = [{} for _ in spec.cases]
        self._settled: set[str] = set()

    def improve(self, outcomes: list[LabelOutcome]) -> list[LabelOutcome]:
        if not self._spec.steps:
            return self._with_earlier_calls_right(outcomes)
        outcomes = self._with_arguments_restored(outcomes)
        outcomes = self._with_other_answers_right(outcomes)
        outcomes = self._with_earlier_calls_right(outcomes)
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
            if improved := self._adopting(outcomes, corrections, wrong[0]):
                return improved
        return outcomes

    def _with_earlier_calls_right(self, outcomes: list[LabelOutcome]) -> list[LabelOutcome]:
        """For the calls that the answer makes itself. Here too, a cache may be laid out in the student's own way."""
        earlier, cases = self._context.earlier, self._spec.cases
        wrong = [name for name, own in earlier.items() if own.status not in ("passed", "missing")]
        calls = {
            index: own
            for index in self._open_cases(outcomes)
            if (own := [call for call in cases[index].earlier_calls if call.exercise in wrong])
        }
        every = [call for own in calls.values() for call in own]
        if not every:
            return outcomes
        names = [name for name in wrong if any(call.exercise == name for call in every)]
        cause = next((name for name in wrong if earlier[name].credit < 1), wrong[0])
        for own_caches in (
            (False, True) if any(isinstance(call.result, tuple) for call in every) else (False,)
        ):
            corrections = list(self._corrections)
            for index, own in calls.items():
                answering = {"names": names, "own_caches": own_caches}
                if any((replies := self._replies(index, own, answering)).values()):
                    corrections[index] = corrections[index] | {_CALLS: answering | {"replies": replies}}
            if improved := self._adopting(outcomes, corrections, cause):
                return improved
        return outcomes

    def _replies(self, index: int, calls: list[EarlierCall], answering: dict[str, Any]) -> dict[str, Any]:
        """Runs the case until it comes to a call without a reply, gives that one, and runs it again."""
        replies: dict[str, Any] = {}
        asking = self._corrections[index] | {_CALLS: answering | {"replies": replies, "asking": True}}
        tolerance = Tolerance(min(self._spec.tolerance, _ROUNDING_IN_FLOAT32))
        for _ in range(len(calls) + _MOST_OTHER_CALLS):
            try:
                question = _Question.model_validate(self._observe(index, asking).value)
            except ValidationError:
                break
            # Those that have not been asked for come first, and the likeliest of them is the next.
            fitting = (
                at
                for at, call in enumerate(calls)
                if call.exercise == question.exercise
                and matches(tuple(question.args), tuple(call.args), tolerance)
            )
            if (at := next(fitting, None)) is None:
                replies[question.key] = None
            else:
                replies[question.key] = {"result": calls[at].result, "changed": calls[at].changed}
                calls = [*calls[at + 1 :], *calls[: at + 1]]
        return replies

    def _observe(self, index: int, corrections: dict[str, Any]) -> Observation:
        spec = self._spec
        options = spec.probe_options() | corrections
        request = Request([spec.cases[index].args], options, spec.forbid)
        if answering := options.pop(_CALLS, None):
            inner = {"probe": f"{kinds.__name__}.{spec.kind}.probe", "options": options}
            request = replace(request, options=inner | answering, probe=earlier_calls.__name__)
        (seen,) = self._context.observe(request)
        return seen

    def _open(self, outcomes: list[LabelOutcome]) -> list[LabelOutcome]:
        return [own for own in outcomes if own.credit < 1 and own.label not in self._settled]

    def _open_cases(self, outcomes: list[LabelOutcome]) -> list[int]:
        return sorted({trial.index for own in self._open(outcomes) for trial in failing(own.trials)})

    def _adopting(
        self, outcomes: list[LabelOutcome], corrections: list[dict[str, Any]], cause: str
    ) -> list[LabelOutcome] | None:
        """Corrections that help are kept for the further runs."""
        improved = self._again(outcomes, corrections, cause)
        if all(new is old for new, old in zip(improved, outcomes, strict=True)):
            return None
        self._corrections = corrections
        return improved

    def _again(
        self, outcomes: list[LabelOutcome], corrections: list[dict[str, Any]], cause: str | None
    ) -> list[LabelOutcome]:
        """With no `cause` to be paid for, a step that is right in the second run has simply passed."""
        second: dict[tuple[int, str], Trial] = {}
        for index in self._open_cases(outcomes):
            if corrections[index]:
                seen = self._observe(index, corrections[index])
                if seen.stop or seen.forbidden:
                    return outcomes
                second |= {
                    (index, trial.case.step.key): trial for trial in trials_of(self._spec, index, seen)
                }

        def better(trial: Trial) -> Trial:
            again = second.get((trial.index, trial.case.step.key))
            if trial.passed or not again or not again.seen.finished:
                return trial
            own = corrections[trial.index]
            is_paid_for = "restore" in own or not (again if _CALLS in own else trial).seen.changed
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

        labels = {own.label for own in self._open(outcomes)}
        return [improved(own) if own.label in labels else own for own in outcomes]
