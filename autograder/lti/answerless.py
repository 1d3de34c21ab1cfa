"""Turns away an upload that plainly holds no answer to its assignment. Nothing is run.

It errs towards taking the file: one in which grading then finds no answer costs no attempt either.
"""

import re
from collections.abc import Iterable, Mapping
from functools import cache

from autograder.engine import Checks
from autograder.lti.refusals import Refusal
from autograder.lti.site import catalogue
from autograder.submissions.aligning import AlignedNotebook, choose_notebooks, grade_id_of
from autograder.submissions.choosing import NothingToGradeError, choose_programs
from autograder.submissions.model import SUFFIXES
from autograder.submissions.notebooks import read_cells
from autograder.submissions.reading import Program, answer_cell_id, attempted, read_program

_FOR_A_PERSON = ("file-several", "file-not-code", "file-wrong-type")


def check_for_answers(name: str, files: Mapping[str, bytes], assignment: str) -> None:
    """Raises a Refusal with the cause. `files` are those in the upload `name`."""
    checks = catalogue().assignments[assignment].checks
    if checks.notebooks:
        _check_imported(name, files, checks)
        return
    may_hold_answer_file = any(check.spec.answer_file for check in checks.exercises) and any(
        not path.lower().endswith(SUFFIXES) for path in files
    )
    try:
        programs = choose_programs(files, checks.handout)
    except NothingToGradeError as nothing:
        if nothing.message.key in _FOR_A_PERSON or (nothing.status == "missing" and may_hold_answer_file):
            return
        raise Refusal(400, nothing.message) from None
    if len(files) > 1:
        return
    code, (content,) = _statements(programs), files.values()
    if code and code <= _sheet(assignment):
        raise Refusal(400, "lti-untouched", file=name)
    if _is_another_sheet(programs[0], content, assignment):
        raise Refusal(400, "lti-other-sheet", file=name)
    words = {word for cell in programs[0].cells for word in re.findall(r"\w+", cell.source)}
    if words.isdisjoint(checks.handout.answers):
        raise Refusal(400, "lti-no-answers", file=name)


def _check_imported(name: str, files: Mapping[str, bytes], checks: Checks) -> None:
    """For an assignment that is the instructor's own notebooks. Among several files, only grading can tell."""
    if len(files) > 1:
        return
    (content,), chosen = files.values(), choose_notebooks(files, checks.notebooks).values()
    if problem := next((own for own in chosen if not isinstance(own, AlignedNotebook)), None):
        raise Refusal(400, problem)
    marks, served = _marks_in(content), catalogue().assignments.values()
    if marks.isdisjoint(_marks_of(checks)) and any(marks & _marks_of(other.checks) for other in served):
        raise Refusal(400, "lti-other-sheet", file=name)
    has_work = any(isinstance(own, AlignedNotebook) and own.work for own in chosen)
    # Exercises that were added to the notebooks may be answered in a script.
    if not has_work and (chosen or not checks.without_cells().exercises):
        raise Refusal(400, "lti-no-answers", file=name)


def _marks_of(checks: Checks) -> set[str]:
    """The ids by which the cells of an assignment's notebooks are known."""
    imported = {cell.grade_id for outline in checks.notebooks for cell in outline.cells} - {""}
    return imported | {answer_cell_id(check.id) for check in checks.exercises}


def _marks_in(content: bytes) -> set[str]:
    return {mark for cell in read_cells(content) or () for mark in (str(cell.id), grade_id_of(cell.metadata))}


def _statements(programs: Iterable[Program]) -> set[str]:
    return {own.source.strip() for program in programs for cell in program.cells for own in cell.statements()}


@cache
def _sheet(assignment: str) -> set[str]:
    """The statements of the notebook and the script, in every language."""
    served = catalogue().assignments[assignment]
    return _statements(
        read_program(name, files[name], served.checks.handout)
        for files in served.files.values()
        for name in (f"{assignment}.ipynb", f"{assignment}.py")
    )


def _is_another_sheet(program: Program, content: bytes, assignment: str) -> bool:
    """Whether it is another assignment's notebook, with nothing for this one but a name that both have."""
    served = catalogue().assignments
    ours, marks = served[assignment].checks, _marks_in(content)
    answered = attempted(program.cells, ours.handout.answers).keys()
    return len(answered) < len(ours.exercises) and any(
        marks & _marks_of(other.checks) - _marks_of(ours)
        and not marks & _marks_of(ours) - _marks_of(other.checks)
        and answered <= set(re.findall(r"\w+", "\n".join(other.checks.given_code))) | other.points.keys()
        for other in served.values()
    )
