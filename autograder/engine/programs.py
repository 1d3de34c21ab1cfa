"""Puts together one result from the files over which a student has spread their answers."""

from collections.abc import Callable, Collection

from autograder.results import Detail, Excerpt, ExerciseResult, Message, Traceback
from autograder.submissions.reading import Program

Findings = tuple[list[ExerciseResult], list[Message]]


def assess_programs(
    programs: list[Program], asked: list[str], assess: Callable[[Program, Collection[str]], Findings]
) -> Findings:
    """The results for the exercises in `asked`, each from its own file, and the notes on those files."""
    results: dict[str, ExerciseResult] = {}
    notes: list[Message] = []
    are_several = len({program.file for program in programs}) > 1
    for program in programs:
        if names := [name for name in asked if name in program.answers and not _is_answer(results.get(name))]:
            exercises, remarks = assess(program, names)
            remarks = [*program.notes, *remarks]
            if are_several:
                exercises = [_located(exercise, program.file) for exercise in exercises]
                remarks = [note.about(program.file) for note in remarks]
            results |= {e.id: e for e in exercises if e.id not in results or _is_answer(e)}
            notes += [note for note in remarks if note not in notes]
    return [results[name] for name in asked], notes


def _is_answer(exercise: ExerciseResult | None) -> bool:
    """False where the file only used the exercise's name for something else."""
    return exercise is not None and exercise.status != "missing" and exercise.mistake != "wrong_kind"


def _located(exercise: ExerciseResult, file: str) -> ExerciseResult:
    def located(detail: Detail) -> Detail:
        if isinstance(detail, Excerpt):
            return detail.model_copy(update={"file": detail.file or file})
        if not isinstance(detail, Traceback):
            return detail
        frames = [frame.model_copy(update={"file": frame.file or file}) for frame in detail.frames]
        return detail.model_copy(update={"frames": frames})

    fault = exercise.fault and exercise.fault.model_copy(update={"file": exercise.fault.file or file})
    return exercise.model_copy(
        update={"details": [located(detail) for detail in exercise.details], "fault": fault}
    )
