"""Writes an assignment into an nbgrader course's source folder."""

import hashlib
import os
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from autograder.course import Course, sheet
from autograder.course.release import release_files, write_files
from autograder.errors import UsageError
from autograder.nbgrader import CONFIG_LINE
from autograder.nbgrader.origin import KEY, NOTE_ID, ExerciseCells, Origin, key_of, origins_in

# nbgrader refuses a solution region outside a solution cell and prints that cell. So without our line in its
# config, generate_assignment stops and shows this note, where it would release a sheet without stubs.
_NOTE = f"""<!-- BEGIN SOLUTION -->
**For staff only.** `autograder nbgrader` wrote this notebook. It needs this line in `nbgrader_config.py`:

    {CONFIG_LINE}

Add text and manually graded cells as you like: they stay when the command runs again. To change an exercise, its
text or its points, edit the sigmagrade course and run the command again.
<!-- END SOLUTION -->"""


def write_source(course: Course, name: str, root: Path, folder: Path, force: bool = False) -> None:
    """`root` is nbgrader's. Cells that the instructor added are kept; `force` discards edits to ours."""
    path = folder / f"{name}.ipynb"
    files = release_files(course, name)
    notebook = source_notebook(course, name, root, release_digest(files))
    if path.exists():
        _keep_additions(notebook, path, force)
    elif not force and (other := next((file for file in folder.glob("*") if file.name in files), None)):
        raise UsageError(f"{other} exists already. Move it away, or replace it with --force.")
    files[path.name] = (nbformat.writes(notebook) + "\n").encode()
    write_files(course, name, folder, files)


def release_digest(files: dict[str, bytes]) -> str:
    """Of what students get: the tasks and the public checks."""
    return hashlib.sha256(b"".join(files[name] for name in sorted(files))).hexdigest()[:32]


def source_notebook(course: Course, name: str, root: Path, digest: str) -> NotebookNode:
    assignment = course.assignment(name)
    points = assignment.points(course.config)
    solutions = {exercise.id: exercise.samples()[0].source.strip() for exercise in assignment.exercises}
    cells = sheet.sheet_cells(assignment, course.config)
    notebook = nbformat.reads(sheet.notebook(cells), 4)
    exercises: dict[str, dict[str, str]] = {exercise: {} for exercise in solutions}
    manual = {own.id for own in assignment.freeze(course.config, None).exercises if own.spec.is_manual}
    header = ""
    for ours, cell in zip(cells, notebook.cells, strict=True):
        if ours.role == "answer" and ours.exercise:
            exercises[ours.exercise].update(answer=cell.id, stub=cell.source)
            cell.source = f"### BEGIN SOLUTION\n{solutions[ours.exercise]}\n### END SOLUTION"
            _mark(cell, solution=True, locked=False)
            if ours.exercise in manual:
                exercises[ours.exercise].update(test=cell.id)
                _mark(cell, solution=True, grade=True, locked=False, points=points[ours.exercise])
        elif ours.role == "self_check" and ours.exercise in manual:
            _mark(cell)
        elif ours.role == "self_check" and ours.exercise:
            exercises[ours.exercise].update(test=cell.id)
            _mark(cell, grade=True, points=points[ours.exercise])
        elif ours.role not in ("setup", "demo"):
            header = cell.id if ours.role == "self_check" else header
            _mark(cell)
    notebook.cells.insert(0, new_markdown_cell(_NOTE, id=NOTE_ID))
    origin = Origin(
        course=Path(os.path.relpath(course.root, root)).as_posix(),
        assignment=name,
        checks=digest,
        exercises={exercise: ExerciseCells(**ids) for exercise, ids in exercises.items()},
        header=header,
        written={cell.id: _digest(cell) for cell in notebook.cells},
    )
    notebook.metadata[KEY] = origin.model_dump()
    return notebook


def _mark(cell: NotebookNode, **roles: Any) -> None:
    read_only = {"schema_version": 3, "grade": False, "solution": False, "locked": True, "task": False}
    cell.metadata["nbgrader"] = {**read_only, "grade_id": cell.id, **roles}


def _digest(cell: NotebookNode) -> str:
    points = float(cell.metadata.get("nbgrader", {}).get("points", 0))
    return hashlib.sha256(ascii((cell.source, points)).encode()).hexdigest()[:12]


def _keep_additions(notebook: NotebookNode, path: Path, force: bool) -> None:
    """Each cell that the instructor added goes after the cell of ours that it followed."""
    try:
        origin = origins_in(path.parent).get(path.stem)
    except UsageError:
        if not force:
            raise
        origin = None
    if origin is None:
        if force:
            return
        raise UsageError(f"{path} was not written by this command. Move it away, or replace it with --force.")
    old = nbformat.read(path, 4)
    ours = [cell for cell in old.cells if key_of(cell) in origin.written]
    edited = [key_of(cell) for cell in ours if _digest(cell) != origin.written[key_of(cell)]]
    if edited and not force:
        raise UsageError(
            f"In {path}, these cells were edited: {', '.join(edited)}. Make the change in the sigmagrade course, "
            "then replace them with --force. Cells that you added are kept either way."
        )
    position = 0
    for cell in old.cells:
        keys = [key_of(new) for new in notebook.cells]
        if key_of(cell) not in origin.written:
            notebook.cells.insert(position, cell)
            position += 1
        elif key_of(cell) in keys:
            position = keys.index(key_of(cell)) + 1
    notebook.metadata = NotebookNode({**old.metadata, KEY: notebook.metadata[KEY]})
