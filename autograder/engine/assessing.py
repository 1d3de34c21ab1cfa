"""Runs each answer's cases and has them judged."""

import logging
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.checks.exceptions import stop_message, tracebacks
from autograder.checks.fit import judge_fit
from autograder.checks.function import judge_function
from autograder.checks.module import judge_module
from autograder.checks.observations import Observation
from autograder.checks.specs import CodeSpec
from autograder.checks.training import judge_training
from autograder.checks.trials import NOT_RUN, Setting
from autograder.engine.checks import Checks, ExerciseCheck
from autograder.engine.replies import Answer, Loaded, Runner
from autograder.engine.unusable import unusable
from autograder.formulas.judge import judge_formula, judge_proof
from autograder.results import ExerciseResult, Judgement, Message, say

log = logging.getLogger(__name__)

OUR_FAULT = say("answer-grader-error")
_CODE_JUDGES: dict[str, Callable[..., Judgement]] = {
    "function": judge_function,
    "module": judge_module,
    "training": judge_training,
    "fit": judge_fit,
}
_WRITTEN_JUDGES: dict[str, Callable[[Any, Any], Judgement]] = {"formula": judge_formula, "proof": judge_proof}


def assess(
    checks: Checks, runner: Runner, only: Collection[str] | None = None
) -> tuple[list[ExerciseResult], list[Message]]:
    """The result of each exercise, or of those in `only`, and the notes on the file as a whole."""
    loaded = runner.load()
    answers = {check.id: loaded.answers.get(check.id, Answer(state="missing")) for check in checks.exercises}
    asked = set(answers if only is None else only)
    relevant = asked.union(*(answers[name].uses for name in asked))
    exercises = [check for check in checks.exercises if check.id in relevant]

    # Every public case runs before any hidden one: otherwise code could keep a hidden input, and print it
    # in a public case, whose output the feedback shows.
    observed = {check.id: _readings(check, answers[check.id]) for check in exercises}
    for hidden in (False, True):
        for check in exercises:
            for in_place, seen in observed[check.id].items():
                if indices := _cases_to_run(check, seen, hidden):
                    seen.update(zip(indices, runner.observe(check, indices, in_place), strict=False))

    mistakes: dict[str, str] = {}
    results = []
    for check in exercises:
        answer = answers[check.id]
        inherited = {name: mistake for name, mistake in mistakes.items() if name in answer.uses}
        setting = Setting(check.id, checks.limits, check.seconds, inherited)
        try:
            with np.errstate(all="ignore"):
                judgement = _best_judgement(check, answer, observed[check.id], setting)
        except Exception:
            log.exception("The check of %s failed", check.id)
            judgement = Judgement(status="grader_error", details=[OUR_FAULT])
        if judgement.mistake not in (None, "follow_through", "ready_made") and isinstance(
            check.spec, CodeSpec
        ):
            mistakes[check.id] = str(judgement.mistake)
        if check.id in asked:
            results.append(exercise_result(check, judgement, answer))
    return results, _notes(loaded, answers)


def exercise_result(
    check: ExerciseCheck, judgement: Judgement, answer: Answer | None = None
) -> ExerciseResult:
    details = judgement.details
    if answer and answer.state == "ready" and answer.definitions > 1:
        details = [*details, say("answer-several", name=check.id, count=answer.definitions)]
    return ExerciseResult(
        id=check.id,
        title=check.title,
        status=judgement.status,
        score=round(check.points * judgement.credit, 2),
        max_score=check.points,
        mistake=judgement.mistake,
        details=details,
        behaviour=judgement.behaviour,
        answer=answer.source[:3000] if answer else "",
    )


def _readings(check: ExerciseCheck, answer: Answer) -> dict[bool, dict[int, Observation]]:
    """Room for the observations with names as at the end of the file (False) and as at the answer's place."""
    if answer.state != "ready":
        return {}
    return {False: {}, True: {}} if answer.rebound and isinstance(check.spec, CodeSpec) else {False: {}}


def _best_judgement(
    check: ExerciseCheck, answer: Answer, observed: dict[bool, dict[int, Observation]], setting: Setting
) -> Judgement:
    """The student's code has really run with either meaning of a name that was bound twice."""
    if not observed:
        return unusable(check, answer, setting)
    at_end = _judge(check, observed[False], setting)
    if True not in observed:
        return at_end
    inherited = {name: mistake for name, mistake in setting.inherited.items() if name not in answer.rebound}
    in_place = _judge(check, observed[True], replace(setting, inherited=inherited))
    best = max(at_end, in_place, key=lambda j: (j.status == "passed", j.credit, j.status != "error"))
    if best.status == "passed" and best is at_end:
        return best
    note = say("answer-rebound", names=", ".join(answer.rebound[:5]))
    return best.model_copy(update={"details": [*best.details, note]})


def _cases_to_run(check: ExerciseCheck, so_far: dict[int, Observation], hidden: bool) -> tuple[int, ...]:
    """Once an answer was stopped, only the groups that it had got through go on."""
    if not isinstance(check.spec, CodeSpec):
        return () if hidden else (0,)
    cases = list(enumerate(check.spec.cases))
    unfinished = {
        case.group
        for index, case in cases
        if hidden and not case.hidden and (index not in so_far or so_far[index].stop)
    }
    return tuple(index for index, case in cases if case.hidden == hidden and case.group not in unfinished)


def _judge(check: ExerciseCheck, observed: dict[int, Observation], setting: Setting) -> Judgement:
    if isinstance(check.spec, CodeSpec):
        observations = [observed.get(index, NOT_RUN) for index in range(len(check.spec.cases))]
        return _CODE_JUDGES[check.spec.kind](check.spec, observations, setting)
    seen = observed[0]
    if seen.stop:
        return Judgement(
            status=seen.stop.status, details=[stop_message(seen.stop, setting.limits, setting.seconds)]
        )
    if seen.failure:
        return Judgement(status="error", details=tracebacks(seen.failure, setting.limits))
    return _WRITTEN_JUDGES[check.spec.kind](check.spec, seen.value)


def _notes(loaded: Loaded, answers: dict[str, Answer]) -> list[Message]:
    notes = []
    for failure in loaded.syntax_errors[:10]:
        for frame in failure.frames[:1]:
            where = {"line": str(frame.line), "message": failure.message}
            if frame.cell is None:
                notes.append(say("file-syntax-line", "bad", **where))
            else:
                notes.append(say("file-syntax-cell", "bad", cell=str(frame.cell), **where))
    if all(answer.state == "missing" for answer in answers.values()):
        notes.append(say("file-no-answers", "hint"))
    return notes
