"""Reads the nbgrader notebooks of an imported assignment. See docs/import.md.

It needs neither nbgrader nor nbformat, which take longer to load than a small class takes to grade.
"""

import json
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from autograder.errors import AuthorError
from autograder.fields import Settings
from autograder.submissions.archive import is_litter
from autograder.submissions.notebooks import plain_text
from autograder.submissions.outline import Role
from autograder.yaml_files import read_yaml

MARK_NAME = "nbgrader.yml"
"""The file by which a folder under reference/ is known to be imported."""
_AUTOTEST = re.compile(r"^\s*#+ *(?:HASHED +)?AUTOTEST\b", re.MULTILINE)


class ReleaseSettings(Settings):
    """What nbgrader_config.py said about releasing, when the assignment was imported."""

    version: Literal[1] = 1
    code_stub: str = "# YOUR CODE HERE\nraise NotImplementedError()"
    text_stub: str = "YOUR ANSWER HERE"
    solution: tuple[str, str] = ("BEGIN SOLUTION", "END SOLUTION")
    hidden_tests: tuple[str, str] = ("BEGIN HIDDEN TESTS", "END HIDDEN TESTS")
    mark_scheme: tuple[str, str] = ("BEGIN MARK SCHEME", "END MARK SCHEME")
    header: str = ""
    footer: str = ""
    """Notebooks in the assignment's folder, whose cells go before and after those of each other one."""


@dataclass(frozen=True)
class SourceCell:
    stored: dict[str, Any]
    """As the file has it."""
    number: int
    role: Role
    grade_id: str
    points: float
    text: str
    graded: str
    """Without the solution."""
    released: str
    """Without hidden tests and the mark scheme as well."""
    mark_scheme: str
    is_borrowed: bool = False
    """From the header or the footer."""

    @property
    def is_code(self) -> bool:
        return bool(self.stored["cell_type"] == "code")

    @property
    def earns_points(self) -> bool:
        return self.role in ("test", "manual", "task")


@dataclass(frozen=True)
class SourceNotebook:
    file: str
    stored: dict[str, Any]
    cells: list[SourceCell]

    @property
    def name(self) -> str:
        return self.file.removesuffix(".ipynb")

    def with_texts(self, texts: dict[str, str]) -> bytes:
        """The solved notebook as a hand-in, with other text in the cells of these grade ids."""
        cells = [
            cell.stored | {"source": texts.get(cell.grade_id, cell.text), "outputs": []}
            for cell in self.cells
        ]
        return json.dumps(self.stored | {"cells": cells}).encode()


def is_imported(folder: Path) -> bool:
    return (folder / MARK_NAME).is_file()


def declares_exercises(file: Path) -> bool:
    """Whether a script beside imported notebooks is ours, and so is never released."""
    is_helper = file.name.startswith("_") and not file.name.startswith("__")
    return file.suffix == ".py" and (is_helper or b"autograder.authoring" in file.read_bytes())


def supporting_files(folder: Path) -> list[str]:
    """The data, pictures and modules: the names of all at the top of the folder that goes out as it is."""
    return [
        path.name
        for path in sorted(folder.iterdir())
        if path.name != MARK_NAME and path.suffix != ".ipynb" and not is_litter(path.name, path.is_dir())
        if path.is_dir() or not declares_exercises(path)
    ]


def read_notebooks(folder: Path) -> list[SourceNotebook]:
    try:
        settings = ReleaseSettings.model_validate(read_yaml(folder / MARK_NAME) or {})
    except ValidationError as error:
        problem = error.errors()[0]
        raise AuthorError(f"{folder / MARK_NAME}: {problem['loc'][0]}: {problem['msg']}") from None
    header: list[Any]
    footer: list[Any]
    header, footer = (
        _stored(folder / name)["cells"] if name else [] for name in (settings.header, settings.footer)
    )
    notebooks = []
    for path in sorted(folder.glob("[!.]*.ipynb")):
        if path.name not in (settings.header, settings.footer):
            stored = _stored(path)
            own = range(len(header), len(header) + len(stored["cells"]))
            cells = [
                replace(_cell(cell, at + 1, settings, path), is_borrowed=at not in own)
                for at, cell in enumerate([*header, *stored["cells"], *footer])
            ]
            ids = [cell.grade_id for cell in cells if cell.grade_id]
            if repeated := sorted({one for one in ids if ids.count(one) > 1}):
                raise AuthorError(f"{path}: two cells have the id {repeated[0]}. Give one of them another.")
            notebooks.append(SourceNotebook(path.name, stored, cells))
    return notebooks


def _stored(path: Path) -> dict[str, Any]:
    try:
        stored: dict[str, Any] = json.loads(path.read_bytes())
        if all(isinstance(cell["metadata"], dict) and cell["cell_type"] for cell in stored["cells"]):
            return stored
    except (OSError, ValueError, LookupError, TypeError):
        pass
    raise AuthorError(f"{path} cannot be read as a notebook. Open it in Jupyter, and save it again.")


def _cell(stored: dict[str, Any], number: int, settings: ReleaseSettings, path: Path) -> SourceCell:
    place, marks = f"{path}, cell {number}", stored["metadata"].get("nbgrader", {})
    text, is_code = plain_text("".join(stored.get("source", ""))), stored["cell_type"] == "code"
    role = _role(marks, is_code)
    grade_id, points = marks.get("grade_id") if role != "plain" else "", marks.get("points", 0)
    if role != "plain" and not (grade_id and isinstance(grade_id, str)):
        raise AuthorError(f"{place} is marked for nbgrader, but has no id.")
    if not isinstance(points, int | float) or not 0 <= points < 1e6:
        raise AuthorError(f"{place}: its points must be a number from 0 up, not {points!r}.")
    if role == "test" and _AUTOTEST.search(text):
        raise AuthorError(
            f"{place} has AUTOTEST lines. Have nbgrader write them out, and import source_with_tests/ instead: "
            f"nbgrader generate_assignment --source_with_tests {path.parent.name}"
        )
    stub = settings.code_stub if is_code else settings.text_stub
    graded, solutions = _without_regions(text, settings.solution, stub, place)
    if marks.get("solution") and not solutions:
        graded = stub
    visible, _ = _without_regions(graded, settings.hidden_tests, None, place)
    released, schemes = _without_regions(visible, settings.mark_scheme, None, place)
    return SourceCell(stored, number, role, grade_id, points, text, graded, released, "\n\n".join(schemes))


def _role(marks: dict[str, Any], is_code: bool) -> Role:
    if marks.get("task"):
        return "task"
    if marks.get("grade"):
        return "test" if is_code and not marks.get("solution") else "manual"
    return "solution" if marks.get("solution") else "locked" if marks.get("locked") else "plain"


def _without_regions(
    text: str, marks: tuple[str, str], stub: str | None, place: str
) -> tuple[str, list[str]]:
    """The text with the stub in place of each marked region, and what those held."""
    (begin, end), kept = marks, []
    regions: list[list[str]] = []
    is_inside = False
    for line in text.split("\n"):
        if begin in line:
            if is_inside:
                raise AuthorError(f"{place} has a second {begin} before its {end}.")
            is_inside, indentation = True, line[: len(line) - len(line.lstrip())]
            regions.append([])
            kept += [] if stub is None else [indentation + own for own in stub.split("\n")]
        elif end in line:
            is_inside = False
        else:
            (regions[-1] if is_inside else kept).append(line)
    if is_inside:
        raise AuthorError(f"{place} has a {begin} without an {end}.")
    return "\n".join(kept), ["\n".join(lines) for lines in regions]
