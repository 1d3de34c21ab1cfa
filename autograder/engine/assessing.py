"""Runs each answer's cases, has them scored, and then has the scores explained."""

import logging
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from autograder.checks.observations import NOT_RUN
from autograder.checks.protocol import Context, Score
from autograder.engine.checks import Checks, ExerciseCheck
from autograder.engine.explaining import explained
from autograder.engine.follow_through import with_follow_through
from autograder.engine.memo import scored_once
from autograder.engine.replies import Answer, Loaded, OpenSolution, Reply, Runner
from autograder.engine.unusable import unusable
from autograder.results import ExerciseResult, Judgement, Message, say

log = logging.getLogger(__name__)

OUR_FAULT = say("answer-grader-error")


@dataclass(frozen=True)
class _Attempt:
    """An answer's observations under one meaning of the names that its file binds more than once."""

    in_place: bool
    """Those names mean what they did at the answer's place in the file, not at its end."""
    by_case: dict[int, Reply] = field(default_factory=dict)


def assess(
    checks: Checks,
    runner: Runner,
    only: Collection[str] | None = None,
    open_solution: OpenSolution | None = None,
) -> tuple[list[ExerciseResult], list[Message]]:
    """The result of each exercise, or of those in `only`, and the notes on the file as a whole."""
    loaded = runner.load()
    answers = {check.id: loaded.answers.get(check.id, Answer(state="missing")) for check in checks.exercises}
    uses = {check.id: {*answers[check.id].uses, *check.spec.uses} for check in checks.exercises}
    asked = set(answers if only is None else only)
    relevant = asked.union(*(uses[name] for name in asked))
    exercises = [check for check in checks.exercises if check.id in relevant]

    # Every public case runs before any hidden one: otherwise code could keep a hidden input, and print it
    # in a public case, whose output the feedback shows.
    attempts = {check.id: _attempts(check, answers[check.id]) for check in exercises}
    for hidden in (False, True):
        for check in exercises:
            _run(check, attempts[check.id], runner, hidden)

    scores: dict[str, Score] = {}
    with np.errstate(all="ignore"):
        for check in exercises:
            earlier = {name: score for name, score in scores.items() if name in uses[check.id]}
            context = Context(check.id, checks.limits, check.seconds, earlier, answers[check.id].parameters)
            try:
                score = _best_score(check, answers[check.id], attempts[check.id], context, runner)
                again = partial(_credit_afresh, check, context)
                scores[check.id] = with_follow_through(
                    checks, check, score, context, runner, again, open_solution
                )
            except Exception:
                log.exception("The check of %s failed", check.id)
                scores[check.id] = Score("grader_error", details=[OUR_FAULT])
        doubts = {name: list(own) for name, own in runner.doubts.items()}
        results = [
            exercise_result(check, explained(check.id, scores[check.id]), answers[check.id]).model_copy(
                update={"uses": sorted(uses[check.id] & answers.keys() - {check.id})}
            )
            for check in exercises
            if check.id in asked
        ]
    runner.doubts = doubts  # what explaining ran into has no bearing on a score
    return results, _notes(loaded, answers)


def exercise_result(
    check: ExerciseCheck, judgement: Judgement, answer: Answer | None = None
) -> ExerciseResult:
    details, source = judgement.details, answer.source[:3000] if answer else ""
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
        answer=source if judgement.answer is None else judgement.answer,
        manual=check.spec.is_manual,
        sealed=check.spec.is_sealed,
    )


def _attempts(check: ExerciseCheck, answer: Answer) -> list[_Attempt]:
    if answer.state != "ready":
        return []
    return [_Attempt(False), _Attempt(True)] if answer.redefined and check.spec.is_code else [_Attempt(False)]


def _run(check: ExerciseCheck, attempts: list[_Attempt], runner: Runner, hidden: bool) -> None:
    for attempt in attempts:
        if indices := _cases_to_run(check, attempt, hidden):
            seen = runner.replies(check, indices, attempt.in_place)
            attempt.by_case.update(zip(indices, seen, strict=False))


def _credit_afresh(check: ExerciseCheck, context: Context, runner: Runner) -> float:
    answer = runner.load().answers.get(check.id, Answer(state="missing"))
    attempts = _attempts(check, answer)
    for hidden in (False, True):
        _run(check, attempts, runner, hidden)
    return _best_score(check, answer, attempts, context, runner).credit


def _cases_to_run(check: ExerciseCheck, attempt: _Attempt, hidden: bool) -> tuple[int, ...]:
    """The indices of the public or the hidden cases. Once an answer was stopped, only finished groups go on."""
    cases = list(enumerate(check.spec.all_cases()))
    unfinished = {
        case.group
        for index, case in cases
        if hidden and not case.hidden and (index not in attempt.by_case or attempt.by_case[index].stop)
    }
    return tuple(index for index, case in cases if case.hidden == hidden and case.group not in unfinished)


def _best_score(
    check: ExerciseCheck, answer: Answer, attempts: list[_Attempt], context: Context, runner: Runner
) -> Score:
    """The student's code has really run with either meaning of a name that was bound twice."""

    def scored(attempt: _Attempt) -> Score:
        replies = [attempt.by_case.get(index) for index in range(len(check.spec.all_cases()))]

        def score(context: Context) -> Score:
            return check.spec.score([reply.observation if reply else NOT_RUN for reply in replies], context)

        others = answer.redefined if attempt.in_place else ()
        earlier = {name: score for name, score in context.earlier.items() if name not in others}
        observe = partial(runner.observe, check, in_place=attempt.in_place)
        own = replace(context, earlier=earlier, observe=observe)
        digests = tuple(reply and reply.digest for reply in replies)
        return scored_once(check.spec, digests, own, score) if all(digests) else score(own)

    if not attempts:
        return unusable(check, answer, context)
    scores = [scored(attempt) for attempt in attempts]
    best = max(scores, key=lambda score: (score.status == "passed", score.credit, score.status != "error"))
    if len(scores) == 1 or scores[0].status == "passed":
        return best
    note = say("answer-rebound", names=", ".join(answer.redefined[:5]))
    return replace(best, details=[*best.details, note])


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
