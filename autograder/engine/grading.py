"""From a student's files to a result, whatever happens on the way."""

import logging
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from importlib import import_module

import numpy as np

from autograder.checks.observations import Observation
from autograder.checks.protocol import Context
from autograder.engine.answer_files import with_answer_files
from autograder.engine.assessing import OUR_FAULT, exercise_result
from autograder.engine.checks import Checks
from autograder.engine.doubts import assess_beyond_doubt
from autograder.engine.notebooks import assess_notebooks
from autograder.engine.programs import Findings, assess_programs
from autograder.engine.session import Session
from autograder.results import ExerciseResult, Judgement, Message, Result, Status, say
from autograder.sandbox import Launcher
from autograder.sandbox.base import Deadline
from autograder.sandbox.scratch import has_room
from autograder.submissions.choosing import NothingToGradeError, choose_programs
from autograder.submissions.model import Submission
from autograder.submissions.reading import Cell, Program

log = logging.getLogger(__name__)


def grade(
    checks: Checks, submission: Submission, launcher: Launcher, only: Collection[str] | None = None
) -> Result:
    """Never raises: a fault of ours is `grader_error`. `only` restricts the result to some exercises."""
    if submission.refusal:
        return unjudged(checks, submission, "review", submission.refusal, only)
    try:
        grade_files = _grade_notebooks if checks.notebooks else _grade_code
        return with_answer_files(checks, submission.files, grade_files(checks, submission, launcher, only))
    except Exception:
        log.exception("Grading %r failed", submission.student)
        return unjudged(checks, submission, "grader_error", OUR_FAULT, only)


def regrade(checks: Checks, submission: Submission, launcher: Launcher, standing: Result | None) -> Result:
    """Like `grade`, but takes over the exercises in `standing`, which are from the same files and checks."""
    if standing is None or not standing.exercises:
        return grade(checks, submission, launcher)
    found = {own.id: own for own in standing.exercises}
    fresh = grade(checks, submission, launcher, [own.id for own in checks.exercises if own.id not in found])
    found |= {own.id: own for own in fresh.exercises}
    has_failed = any(own.status == "grader_error" for own in fresh.exercises)
    notes = [*standing.notes, *(note for note in fresh.notes if has_failed and note not in standing.notes)]
    return assemble(checks, submission, [found[own.id] for own in checks.exercises], notes, standing.file)


def _grade_notebooks(
    checks: Checks, submission: Submission, launcher: Launcher, only: Collection[str] | None
) -> Result:
    """Exercises that were added to imported notebooks are graded as in any other file."""
    asked = [check.id for check in checks.exercises if only is None or check.id in only]
    had_room = has_room(checks.limits.disk_mb)
    exercises, notes, file = assess_notebooks(checks, submission.files, launcher, asked)
    if not (had_room and has_room(checks.limits.disk_mb)):
        return unjudged(checks, submission, "grader_error", say("file-no-room"), only)
    if len(exercises) < len(asked):
        exercises += _grade_code(checks.without_cells(), submission, launcher, only).exercises
    return assemble(checks, submission, sorted(exercises, key=lambda own: asked.index(own.id)), notes, file)


def _grade_code(
    checks: Checks, submission: Submission, launcher: Launcher, only: Collection[str] | None
) -> Result:
    try:
        names = [check.id for check in checks.exercises]
        programs = choose_programs(submission.files, checks.handout)
        asked = [name for name in names if only is None or name in only]
        assess = partial(_assess_program, checks, launcher, Deadline(checks.limits.submission_seconds))
        exercises, notes = assess_programs(programs, asked, assess)
        return assemble(checks, submission, exercises, notes, programs[0].file)
    except NothingToGradeError as nothing:
        return unjudged(checks, submission, nothing.status, nothing.message, only)


def _assess_program(
    checks: Checks, launcher: Launcher, deadline: Deadline, program: Program, only: Collection[str]
) -> Findings:
    had_room = has_room(checks.limits.disk_mb)
    exercises, notes = assess_beyond_doubt(
        checks,
        lambda loaded, fidelity: Session(loaded, program, launcher, fidelity, deadline),
        only,
        lambda source: Session(checks, Program("solution.py", [Cell(None, source)]), launcher),
    )
    if had_room and has_room(checks.limits.disk_mb):
        return exercises, notes
    # The student's code may have caught the error of a failed write, so any loss could be our fault.
    ours = unjudged(checks, Submission(""), "grader_error", say("file-no-room"), only).exercises
    return [
        e if e.status in ("passed", "missing") else o for e, o in zip(exercises, ours, strict=True)
    ], notes


def unjudged(
    checks: Checks,
    submission: Submission,
    status: Status,
    message: Message,
    only: Collection[str] | None = None,
) -> Result:
    """A result in which every exercise has this status, for this reason."""
    judgement = Judgement(status=status, details=[message])
    exercises = [
        exercise_result(check, judgement) for check in checks.exercises if only is None or check.id in only
    ]
    return assemble(checks, submission, exercises, [message])


def assemble(
    checks: Checks,
    submission: Submission,
    exercises: list[ExerciseResult],
    notes: list[Message],
    file: str | None = None,
) -> Result:
    return Result(
        assignment=checks.assignment,
        title=checks.title,
        language=checks.language,
        checks=checks.digest,
        student=submission.student,
        name=submission.name,
        file=file,
        score=round(sum(exercise.score for exercise in exercises), 2),
        max_score=round(sum(exercise.max_score for exercise in exercises), 2),
        exercises=exercises,
        notes=notes,
    )


def warm_up(checks: Checks) -> None:
    """Loads what the judge would load on demand."""
    for check in checks.exercises:
        for module in check.spec.judge_imports():
            import_module(module)


def rehearse(checks: Checks) -> None:
    """Scores an empty answer to each exercise, so that forked workers share what a check sets up on first use."""
    warm_up(checks)
    for check in checks.exercises:
        seen = [Observation() for _ in check.spec.all_cases()]
        with suppress(Exception), np.errstate(all="ignore"):  # a real answer will meet the fault again
            check.spec.score(seen, Context(check.id, checks.limits, check.seconds))
