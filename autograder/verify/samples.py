"""The author's right answers must pass, and each known mistake must be recognised as itself."""

import ast
from collections import defaultdict
from collections.abc import Iterable

from autograder.course.assignment import Assignment
from autograder.engine import Checks
from autograder.exercises.base import Exercise, Sample
from autograder.exercises.code import CodeExercise
from autograder.parsing import parse_python
from autograder.report.text import details_text
from autograder.results import LANGUAGES, NEEDS_A_PERSON, ExerciseResult
from autograder.sandbox import Launcher
from autograder.verify.bench import Answer, grade_answers
from autograder.verify.findings import Finding, Step, counted

_SEEDLESS_ROUNDS = 2


def check_samples(
    assignment: Assignment, rounds: Iterable[tuple[str, Checks]], launcher: Launcher
) -> tuple[Step, Step, set[str]]:
    """The steps on right answers and on mistakes, and the exercises whose reference passed throughout.

    No seed affects a formula or a proof, so those take part in the first two rounds only.
    """
    samples = [(exercise, sample) for exercise in assignment.exercises for sample in exercise.samples()]
    failures: dict[int, list[tuple[str, ExerciseResult]]] = defaultdict(list)
    names: list[str] = []
    for name, checks in rounds:
        due = {
            position: Answer(exercise.id, exercise.source_for_round(sample, len(names)), sample.file)
            for position, (exercise, sample) in enumerate(samples)
            if len(names) < _SEEDLESS_ROUNDS or isinstance(exercise, CodeExercise)
        }
        for position, result in zip(due, grade_answers(checks, list(due.values()), launcher), strict=True):
            for language in LANGUAGES:
                details_text(result.details, language)  # raises if a message is missing
            if not _is_as_declared(samples[position][1], result):
                failures[position].append((name, result))
        names.append(name)

    def step(name: str, claim: str, *roles: str) -> Step:
        own = [position for position, (_, sample) in enumerate(samples) if sample.role in roles]
        found = [_finding(*samples[at], failures[at], len(names)) for at in own if at in failures]
        return Step(name, f"{len(own) - len(found)} of {len(own)} {claim}", found)

    broken = {samples[at][0].id for at in failures if samples[at][1].role == "reference"}
    return (
        step("Right answers", f"pass on {counted(len(names), 'set')} of cases", "reference", "alternative"),
        step("Known mistakes", "fail under their own name on each set", "mistake"),
        {exercise.id for exercise in assignment.exercises} - broken,
    )


def _is_as_declared(sample: Sample, result: ExerciseResult) -> bool:
    if sample.role != "mistake":
        return result.is_done
    return result.status != "passed" and result.mistake == sample.name


def _finding(
    exercise: Exercise, sample: Sample, failures: list[tuple[str, ExerciseResult]], rounds: int
) -> Finding:
    name, result = failures[0]
    subject = "the reference" if sample.role == "reference" else f"the {sample.role} {sample.name}"
    if sample.role != "mistake" or result.status in {*NEEDS_A_PERSON, "limit"}:
        what = f"gets the status {result.status}"
    elif result.status == "passed":
        what = "passes. Add a case on which it differs from the solution"
    elif result.mistake:
        what = f"is taken for {result.mistake}. Add a case that tells the two apart, or keep only one of them"
    else:
        what = "fails, but is not recognised. Its results must be the same in every run"
    where = f"On {name}" + (f" and {len(failures) - 1} more of {rounds} sets" if failures[1:] else "")
    feedback = "" if result.status == "passed" else details_text(result.details, "en")
    answer = "".join(map(ast.unparse, parse_python(sample.source).body[-1:]))
    return Finding(
        "fault", f"{exercise.id}: {subject} {what}.", f"{answer}\n{where}:\n{feedback}".rstrip(":\n")
    )
