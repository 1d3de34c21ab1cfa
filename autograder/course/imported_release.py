"""An imported notebook as students get it: what `nbgrader generate_assignment` would write."""

import hashlib
import json
import re
from collections.abc import Sequence
from typing import Any

from autograder.course.imported import SourceCell, SourceNotebook
from autograder.course.sheet import SheetCell

_PLACEHOLDER = re.compile(r"\s*#? *sigmagrade: *(\w+)\s*")


def released_notebooks(notebooks: Sequence[SourceNotebook], added: Sequence[SheetCell]) -> dict[str, bytes]:
    arranged, files = with_added_cells(notebooks, added), {}
    for notebook in notebooks:
        cells = [_released(c) if isinstance(c, SourceCell) else _added(c) for c in arranged[notebook.file]]
        # The state of widgets holds the outputs of the solutions.
        metadata = {
            k: v for k, v in notebook.stored["metadata"].items() if k not in ("celltoolbar", "widgets")
        }
        content = notebook.stored | {"cells": with_ids(cells, notebook), "metadata": metadata}
        text = json.dumps(content, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
        files[notebook.file] = text.encode(errors="replace")
    return files


def with_added_cells(
    notebooks: Sequence[SourceNotebook], added: Sequence[SheetCell]
) -> dict[str, list[SourceCell | SheetCell]]:
    """`added` are the cells of our own exercises. Each goes to its placeholder, or else ends the last notebook."""
    waiting = dict.fromkeys(cell.exercise for cell in added if cell.exercise)
    arranged: dict[str, list[SourceCell | SheetCell]] = {}
    for notebook in notebooks:
        cells = arranged[notebook.file] = []
        for cell in notebook.cells:
            name = _placeholder(cell)
            cells += _cells_of(name, added) if name in waiting else [cell]
            waiting.pop(name, None)
    arranged[notebooks[-1].file] += [cell for name in waiting for cell in _cells_of(name, added)]
    return arranged


def _placeholder(cell: SourceCell) -> str:
    return match[1] if cell.role == "plain" and (match := _PLACEHOLDER.fullmatch(cell.text)) else ""


def _cells_of(exercise: str, added: Sequence[SheetCell]) -> list[SheetCell]:
    """The exercise's cells, after the text and given code that lead up to it."""
    own = [at for at, cell in enumerate(added) if cell.exercise == exercise]
    start = max((at + 1 for at in range(own[0]) if added[at].exercise), default=0)
    end = own[-1] + 1 if any(cell.exercise for cell in added[own[-1] + 1 :]) else len(added)
    return list(added[start:end])


def _added(cell: SheetCell) -> dict[str, Any]:
    made: dict[str, Any] = {"id": cell.jupyter_id, "metadata": {}, "source": cell.markdown or cell.source}
    if cell.role == "text" or cell.markdown:
        return made | {"cell_type": "markdown"}
    source = cell.with_import(cell.source)
    return made | {"cell_type": "code", "source": source, "execution_count": None, "outputs": []}


def with_ids(cells: list[dict[str, Any]], notebook: SourceNotebook) -> list[dict[str, Any]]:
    """From format 4.5 on every cell has an id of its own, and before that none has."""
    if notebook.stored.get("nbformat_minor", 0) < 5:
        return [{key: value for key, value in cell.items() if key != "id"} for cell in cells]
    taken: set[str] = set()
    for at, cell in enumerate(cells):
        if cell.get("id") in (None, *taken):
            cell["id"] = f"released-{at}"
        taken.add(cell["id"])
    return cells


def _released(cell: SourceCell) -> dict[str, Any]:
    metadata = {
        k: v
        for k, v in cell.stored["metadata"].items()
        if not cell.is_code or k not in ("collapsed", "scrolled")
    }
    made: dict[str, Any] = cell.stored | {
        "source": cell.released.splitlines(keepends=True),
        "metadata": metadata,
    }
    if cell.is_code:
        made |= {"outputs": [], "execution_count": None}
    if "attachments" in made and cell.released != cell.text:
        made["attachments"] = {
            name: own for name, own in made["attachments"].items() if name in cell.released
        }
    marks = metadata.get("nbgrader", {})
    grade, solution = bool(marks.get("grade")), bool(marks.get("solution"))
    locked = not solution and (grade or bool(marks.get("locked")))
    if grade or solution or locked:
        metadata |= {"deletable": False} | ({"editable": False} if locked else {})
        # By this, `nbgrader validate` tells whether a cell was changed.
        parts = [
            cell.released,
            made["cell_type"],
            grade,
            solution,
            locked,
            cell.grade_id,
            *[float(cell.points)] * grade,
        ]
        checksum = hashlib.md5("".join(map(str, parts)).encode(), usedforsecurity=False).hexdigest()
        metadata["nbgrader"] = marks | {"checksum": checksum, "cell_type": made["cell_type"]}
    return made
