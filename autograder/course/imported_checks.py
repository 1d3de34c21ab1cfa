"""Freezes imported notebooks: an outline of each, and a check for each cell that earns points."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from autograder import kinds
from autograder.course.imported import SourceCell, SourceNotebook
from autograder.engine import ExerciseCheck
from autograder.submissions.outline import Outline, OutlineCell, text_digest

_HEADING = re.compile(r"^#{1,6} +(.+?)(?: *[(\[][\d.,]+ \w+\.?[)\]])?[ #]*$", re.MULTILINE)
_FENCED = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


def graded_cells(notebooks: Sequence[SourceNotebook]) -> dict[str, tuple[SourceNotebook, SourceCell]]:
    """By exercise id. That is the grade id, after the notebook's name where two notebooks use it."""
    found = [(notebook, cell) for notebook in notebooks for cell in notebook.cells if cell.earns_points]
    uses = Counter(cell.grade_id for _, cell in found)
    return {
        cell.grade_id if uses[cell.grade_id] == 1 else f"{notebook.name}-{cell.grade_id}": (notebook, cell)
        for notebook, cell in found
    }


def outline_of(notebook: SourceNotebook, seconds: float, with_hidden: bool) -> Outline:
    def outlined(cell: SourceCell) -> OutlineCell:
        has_hidden = cell.is_code and cell.role in ("test", "locked") and cell.graded != cell.released
        return OutlineCell(
            role=cell.role,
            grade_id=cell.grade_id,
            jupyter_id=str(cell.stored.get("id", "")),
            is_code=cell.is_code,
            digest=text_digest(cell.released),
            source=cell.released if cell.is_code else "",
            with_hidden=cell.graded if has_hidden and with_hidden else None,
        )

    return Outline(file=notebook.file, cells=list(map(outlined, notebook.cells)), seconds=seconds)


def cell_checks(
    notebooks: Sequence[SourceNotebook], points: Mapping[str, float], seconds: float, with_hidden: bool
) -> Iterator[ExerciseCheck]:
    tests = {notebook.file: _test_fields(notebook, with_hidden) for notebook in notebooks}
    for name, (notebook, cell) in graded_cells(notebooks).items():
        spec: dict[str, Any] = {"notebook": notebook.file, "grade_id": cell.grade_id}
        if cell.role == "test":
            lacks_hidden = not with_hidden and cell.graded != cell.released
            spec |= {"kind": "notebook_test", "points": cell.points, "lacks_hidden": lacks_hidden}
            spec |= tests[notebook.file][cell.grade_id]
        else:
            form = "task" if cell.role == "task" else "code" if cell.is_code else "text"
            answer = cell.mark_scheme if cell.role == "task" else cell.text
            spec |= {"kind": "notebook_manual", "form": form, "model_answer": answer if with_hidden else ""}
        parts = [notebook.name] * (len(notebooks) > 1) + _heading(notebook, cell)
        title = {"en": ": ".join(parts) or cell.grade_id}
        fields = {"id": name, "title": title, "points": points[name], "seconds": seconds, "spec": spec}
        yield ExerciseCheck.model_validate(fields)


def _test_fields(notebook: SourceNotebook, with_hidden: bool) -> dict[str, dict[str, Any]]:
    code = {
        cell.number: cell.text if with_hidden else cell.released for cell in notebook.cells if cell.is_code
    }
    tests = {cell.grade_id: code[cell.number] for cell in notebook.cells if cell.role == "test"}
    fields: dict[str, dict[str, Any]] = kinds.load("notebook_test", "declare").fields_of_tests(
        code.values(), tests
    )
    return fields


def _heading(notebook: SourceNotebook, cell: SourceCell) -> list[str]:
    """The last one up to this cell, if there is any, without a mention of its points."""
    texts = (own.released for own in notebook.cells[: cell.number] if own.stored["cell_type"] == "markdown")
    return [heading[:120] for text in texts for heading in _HEADING.findall(_FENCED.sub("", text))][-1:]
