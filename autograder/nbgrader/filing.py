"""Files a result where nbgrader expects one: in the gradebook, and as the autograded notebook."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.api import Notebook, SubmittedNotebook

from autograder.files import write_atomically
from autograder.i18n import pick
from autograder.nbgrader.gradebook import record, slots_of
from autograder.nbgrader.grader import Outcome
from autograder.nbgrader.origin import KEY, Graded, Origin, key_of
from autograder.nbgrader.other_code import other_code
from autograder.nbgrader.outputs import feedback_output, style_output
from autograder.nbgrader.repair import Response, repair
from autograder.results import NEEDS_A_PERSON, Quotation, Result, say
from autograder.submissions.notebooks import NotebookCell, read_cells


def file_outcome(
    outcome: Outcome,
    submitted: SubmittedNotebook,
    origin: Origin,
    source: Path,
    target: Path,
    earlier: Graded | None,
) -> NotebookNode:
    """The caller commits the gradebook."""
    result, files = outcome.result, outcome.submission.files
    original = nbformat.read(source, 4)
    shown, others = _students_cells(outcome, source.name)
    slots = slots_of(submitted.notebook, [key_of(cell) for cell in original.cells])
    # The gradebook's copy of a test holds its hidden part, which must not reach the feedback.
    released = {ids.test: ids.stub for ids in origin.exercises.values() if not ids.answer}
    slots = [
        slot if slot.roles["task"] else replace(slot, source=released.get(slot.id, slot.source))
        for slot in slots
    ]
    cells, responses = repair(slots, shown, others)
    unchanged = [new_code_cell(cell.text) for cell in shown]
    cells += other_code(files, [*cells, *unchanged, *original.cells], source.parent)
    _show_result(cells, responses, origin, result, source.name)

    top_level = [PurePosixPath(name) for name in files if "/" not in name and name.endswith(".ipynb")]
    graded = Graded(
        checks=result.checks,
        submission=outcome.submission.code_digest,
        language=result.language,
        exercises=origin.exercises,
        open=[e.id for e in result.exercises if e.status in NEEDS_A_PERSON],
        titles={e.id: pick(e.title, result.language) for e in result.exercises},
        aliases=[] if source.name in files else [path.stem for path in top_level],
    )
    metadata = {
        name: value for name, value in original.metadata.items() if name in ("kernelspec", "language_info")
    }
    metadata.setdefault("language_info", {"name": "python", "pygments_lexer": "ipython3"})
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    notebook = new_notebook(cells=cells, metadata={**metadata, KEY: graded.model_dump()})
    write_atomically(target, nbformat.writes(notebook) + "\n")
    record(
        submitted, origin, result, responses, is_new=not earlier or earlier.submission != graded.submission
    )
    return notebook


def differences(notebook: Notebook, origin: Origin, result: Result) -> Iterator[str]:
    """Where the course has moved on from what the gradebook holds."""
    points = {cell.name: cell.max_score for cell in (*notebook.grade_cells, *notebook.task_cells)}
    known = {name: points[cells.test] for name, cells in origin.exercises.items() if cells.test in points}
    for exercise in result.exercises:
        if exercise.id not in known:
            yield f"The exercise {exercise.id} is not in the gradebook, so it earns nothing."
        elif known[exercise.id] != exercise.max_score:
            yield (
                f"The exercise {exercise.id} is worth {exercise.max_score:g} points in the sigmagrade course and "
                f"{known[exercise.id]:g} in the gradebook. Its scores are scaled to the gradebook's."
            )
    for name in sorted(known.keys() - {exercise.id for exercise in result.exercises}):
        yield f"The exercise {name} is no longer in the sigmagrade course, so it needs a manual grade."


def _students_cells(outcome: Outcome, expected: str) -> tuple[list[NotebookCell], list[NotebookCell]]:
    """Those of the notebook that was graded, or else of the likeliest one, and those of all others."""
    files = outcome.submission.files
    names = [name for name in sorted(files) if name.lower().endswith(".ipynb")]
    names.sort(key=lambda name: (name != outcome.result.file, name != expected))
    first, *rest = [cells for name in names if (cells := read_cells(files[name]))] or [[]]
    return first, [cell for cells in rest for cell in cells]


def _show_result(
    cells: list[NotebookNode], responses: dict[str, Response], origin: Origin, result: Result, expected: str
) -> None:
    by_id = {key_of(cell): cell for cell in cells if "nbgrader" in cell.metadata}
    notes = list(result.notes)
    if result.file and result.file != expected:
        notes.insert(0, say("nbgrader-other-file", file=result.file))
    in_script = bool(result.file) and not str(result.file).lower().endswith(".ipynb")
    for exercise in result.exercises:
        ids = origin.exercises.get(exercise.id)
        if ids and not ids.answer and ids.test in by_id and by_id[ids.test].cell_type == "code":
            by_id[ids.test].outputs = [feedback_output(exercise.details, result.language, exercise.status)]
        elif ids and {ids.test, ids.answer} <= by_id.keys():
            if by_id[ids.test].cell_type != "code":
                # Free text may come from a script or from another cell, and the tutor must see all of it.
                quoted = [detail.text for detail in exercise.details if isinstance(detail, Quotation)]
                by_id[ids.answer].source = "".join(quoted) or by_id[ids.answer].source
                continue
            by_id[ids.test].outputs = [feedback_output(exercise.details, result.language, exercise.status)]
            is_shown = responses[ids.answer] != "deleted" and any(exercise.answer in c.source for c in cells)
            if exercise.answer and (in_script or (responses[ids.answer] != "given" and not is_shown)):
                by_id[ids.answer].source = exercise.answer
    if not any(cell.cell_type == "code" for cell in cells):
        cells.insert(0, new_code_cell())
    header = by_id.get(origin.header) or next(cell for cell in cells if cell.cell_type == "code")
    header.outputs[:0] = [style_output(), *([feedback_output(notes, result.language)] if notes else [])]
