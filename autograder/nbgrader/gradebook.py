"""Reads an assignment's cells from nbgrader's gradebook, and writes a result into it."""

import textwrap
from collections.abc import Mapping, Sequence

from nbgrader.api import Grade, Notebook, SubmittedNotebook

from autograder.nbgrader.origin import Origin
from autograder.nbgrader.repair import Response, Slot
from autograder.policy.regrading import earlier_score_stands
from autograder.policy.scaling import rescale
from autograder.report.text import message_text
from autograder.results import NEEDS_A_PERSON, ExerciseResult, Result, say


def slots_of(notebook: Notebook, order: Sequence[str]) -> list[Slot]:
    """`order` lists the source notebook's cells. Those of a header or footer are not among them."""
    grades = {cell.name: cell.max_score for cell in notebook.grade_cells}
    tasks = {cell.name: cell.max_score for cell in notebook.task_cells}
    solutions = {cell.name for cell in notebook.solution_cells}
    slots = []
    for cell in notebook.source_cells:
        roles = {"schema_version": 3, "grade_id": cell.name, "locked": bool(cell.locked)}
        roles |= {
            "grade": cell.name in grades,
            "solution": cell.name in solutions,
            "task": cell.name in tasks,
        }
        if (points := (grades | tasks).get(cell.name)) is not None:
            roles["points"] = points
        slots.append(Slot(cell.name, cell.cell_type, cell.source, roles))
    position = {key: index for index, key in enumerate(order)}
    return sorted(slots, key=lambda slot: position.get(slot.id, -1))


def record(
    submitted: SubmittedNotebook,
    origin: Origin,
    result: Result,
    responses: Mapping[str, Response],
    is_new: bool,
) -> None:
    """Sets only the automatic scores and comments. `is_new` says that these files were not graded before."""
    found = {origin.exercises[e.id]: e for e in result.exercises if e.id in origin.exercises}
    by_test = {cells.test: exercise for cells, exercise in found.items()}
    by_answer = {cells.answer: exercise for cells, exercise in found.items()}
    tests = {cells.test for cells in origin.exercises.values()}

    for grade in submitted.grades:
        before = grade.auto_score
        if exercise := by_test.get(grade.name):
            is_open = _score(grade, exercise, is_new)
        else:
            grade.auto_score = 0 if responses.get(grade.name) == "untouched" else None
            is_open = grade.auto_score is None
        if grade.manual_score is not None:
            # A tutor's score stands. It is worth another look only if what it was based on has changed.
            is_open = grade.needs_manual_grade or is_new or grade.auto_score != before
        elif grade.name not in tests and not is_new:
            is_open = is_open and (grade.needs_manual_grade or before is not None)
        grade.needs_manual_grade = is_open

    for comment in submitted.comments:
        if exercise := by_answer.get(comment.name):
            # nbgrader reads a comment as Markdown. Indented, the student's text in it stays text.
            is_tutors = exercise.manual and exercise.status == "review"
            comment.auto_comment = None if is_tutors else textwrap.indent(exercise.feedback, "    ") or None
        elif key := {"untouched": "nbgrader-no-response", "deleted": "nbgrader-deleted"}.get(
            responses.get(comment.name, "")
        ):
            comment.auto_comment = message_text(say(key), result.language)
        else:
            comment.auto_comment = None


def _score(grade: Grade, exercise: ExerciseResult, is_new: bool) -> bool:
    """Returns whether a person has to look. A fault of ours leaves the same files' earlier score alone."""
    if not earlier_score_stands(exercise):
        is_tutors = exercise.manual and exercise.status == "review"
        grade.auto_score = None if is_tutors else in_points_of(grade.max_score, exercise)
    elif is_new:
        grade.auto_score = None
    return exercise.status in NEEDS_A_PERSON


def in_points_of(maximum: float, exercise: ExerciseResult) -> float:
    """The gradebook's maximum counts, should the course's differ."""
    score = float(rescale(exercise, maximum))
    return score if maximum in (score, exercise.max_score) else min(round(score, 2), maximum)
