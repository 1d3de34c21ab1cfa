"""Hands an imported assignment back to nbgrader: its own notebooks, marked so that our engine grades them."""

import hashlib
import os
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from autograder.course import Course
from autograder.course.imported import SourceCell, SourceNotebook
from autograder.course.imported_checks import graded_cells
from autograder.course.imported_release import with_added_cells, with_ids
from autograder.course.release import release_files, write_files
from autograder.course.sheet import sheet_cells
from autograder.errors import UsageError
from autograder.nbgrader.origin import KEY, NOTE_ID, ExerciseCells, Origin, key_of, origins_in
from autograder.nbgrader.source import source_notebook

_ALL_CELLS = "all cells"
"""The one key of `Origin.written`."""


def write_imported(course: Course, name: str, root: Path, folder: Path, force: bool = False) -> None:
    """`root` is nbgrader's. Without `force`, nothing that was edited in `folder` is replaced."""
    files, notebooks = release_files(course, name), _marked_notebooks(course, name, root)
    origins = {} if force else origins_in(folder)
    for file, notebook in notebooks.items():
        files[file] = (nbformat.writes(notebook) + "\n").encode()
        if not force and (path := folder / file).exists():
            known = origins[path.stem].written[_ALL_CELLS] if path.stem in origins else None
            plain = nbformat.read(course.root / "reference" / name / file, 4)
            if _digest(nbformat.read(path, 4)) not in (known, _digest(notebook), _digest(plain)):
                raise UsageError(f"{_edited(path, name, course)} Or replace it with --force.")
    for file in course.assignment(name).data.released:
        path, ours = folder / file, course.root / "reference" / name / file
        is_newer = path.exists() and path.stat().st_mtime > ours.stat().st_mtime
        if not force and is_newer and path.read_bytes() != files[file]:
            raise UsageError(f"{_edited(path, name, course)} Or replace it with --force.")
    write_files(course, name, folder, files)


def require_current(path: Path, origin: Origin, course: Course, root: Path) -> None:
    """Students must get the notebook whose tests will grade them."""
    digest = _digest(nbformat.read(path, 4))
    wanted = _marked_notebooks(course, origin.assignment, root).get(path.name)
    if wanted is not None and digest == _digest(wanted):
        return
    if digest != origin.written[_ALL_CELLS]:
        raise UsageError(_edited(path, origin.assignment, course))
    raise UsageError(
        f"{course.root / 'reference' / origin.assignment} has changed since {path} was written. "
        f"Run: autograder nbgrader {origin.assignment} --course {course.root}"
    )


def _edited(path: Path, name: str, course: Course) -> str:
    return (
        f"{path} differs from the imported copy, which is what grades. To keep it, run: autograder import "
        f"{path.parent} --name {name} --force --course {course.root}, and then autograder nbgrader again."
    )


def _digest(notebook: NotebookNode) -> str:
    """Of what matters to students and to grading, and is the same in each of nbgrader's formats."""

    def marks(cell: NotebookNode) -> tuple[object, ...]:
        own = cell.metadata.get("nbgrader", {})
        roles = [bool(own.get(role)) for role in ("grade", "solution", "locked", "task")]
        points = float(own.get("points") or 0) if own.get("grade") or own.get("task") else 0
        return (own.get("grade_id"), points, *roles) if any(roles) else ()

    cells = [(cell.cell_type, cell.source, marks(cell)) for cell in notebook.cells]
    return hashlib.sha256(ascii(cells).encode()).hexdigest()[:32]


def _marked_notebooks(course: Course, name: str, root: Path) -> dict[str, NotebookNode]:
    assignment = course.assignment(name)
    sheet = source_notebook(course, name, root, "")
    ours, made = Origin.model_validate(sheet.metadata[KEY]), {key_of(cell): cell for cell in sheet.cells}
    for own in sheet.cells:
        own.metadata[KEY] = True  # by which `autograder import` knows it
    arranged = with_added_cells(assignment.notebooks, sheet_cells(assignment, course.config))
    notebooks = {}
    for source in assignment.notebooks:
        cells = []
        for cell in arranged[source.file]:
            if not isinstance(cell, SourceCell):
                cells.append(made[cell.jupyter_id])
                cells[-1].source = cell.with_import(cells[-1].source)
            elif not cell.is_borrowed:  # nbgrader adds its header and footer itself
                cells.append(cell.stored | {"source": cell.text})
        added = {key_of(cell) for cell in cells if KEY in cell["metadata"]}
        cells = with_ids([made[NOTE_ID]] * bool(added) + cells, source)
        notebook = notebooks[source.file] = nbformat.from_dict(source.stored | {"cells": cells})
        notebook.metadata[KEY] = Origin(
            course=Path(os.path.relpath(course.root, root)).as_posix(),
            assignment=name,
            notebook=source.file,
            checks="",
            exercises=_cells_of(source, assignment.notebooks)
            | {own: ids for own, ids in ours.exercises.items() if ids.answer in added},
            header="",
            written={_ALL_CELLS: _digest(notebook)},
        ).model_dump()
    return notebooks


def _cells_of(source: SourceNotebook, notebooks: list[SourceNotebook]) -> dict[str, ExerciseCells]:
    return {
        name: ExerciseCells(answer="", test=cell.grade_id, stub=cell.released)
        for name, (notebook, cell) in graded_cells(notebooks).items()
        if notebook is source
    }
