"""The student's sheet, as a notebook and as a script."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from autograder.config import Config
from autograder.course.authors_errors import authors_fault
from autograder.exercises.base import Exercise
from autograder.exercises.prose import Demo, Prose
from autograder.exercises.section import Section
from autograder.i18n import format_points, pick, translate
from autograder.submissions.prose import TextSlot
from autograder.submissions.reading import answer_cell_id

if TYPE_CHECKING:
    from autograder.course.assignment import Assignment


@dataclass(frozen=True)
class SheetCell:
    id: str
    role: Literal["text", "setup", "demo", "answer", "self_check"]
    source: str
    exercise: str | None = None
    markdown: str | None = None
    """What the notebook has in place of `source`, in a Markdown cell."""

    def with_import(self, source: str) -> str:
        """Its source for a notebook that lacks the sheet's first cell."""
        return f"import autograder\n{source}" if self.role == "self_check" else source

    @property
    def jupyter_id(self) -> str:
        """Notebook ids are ASCII, and at most 64 characters."""
        return "".join(c if c.isascii() else f"{ord(c):x}" for c in self.id)[:64]


def sheet_cells(assignment: Assignment, config: Config) -> list[SheetCell]:
    language, points = config.language, assignment.points(config)
    cells, setups = [], assignment.setup_cells(language)
    for position, part in enumerate(assignment.parts):
        if isinstance(part, Section):
            setup_id = assignment.setup_cell_id(part)
            text = f"{'##' if position else '#'} {pick(part.title, language)}\n\n{pick(part.text, language)}"
            cells.append(SheetCell(f"text-{setup_id}", "text", text.strip()))
        elif isinstance(part, Prose):
            cells.append(SheetCell(f"text-{position}", "text", pick(part.text, language)))
        elif isinstance(part, Demo):
            cells.append(SheetCell(f"demo-{position}", "demo", part.code))
        setup = [SheetCell(setups[part][0], "setup", setups[part][1])] if part in setups else []
        if not isinstance(part, Exercise):
            cells += setup
            continue
        amount: dict[str, str | float] = {
            "count": points[part.id],
            "points": format_points(points[part.id], language),
        }
        heading = f"{list(points).index(part.id) + 1}. {pick(part.title, language)}"
        text = f"### {heading} ({translate('sheet-points', language, amount)})\n\n{pick(part.task, language)}"
        with authors_fault(assignment.folder, part.id):
            rules = [translate(rule.key, language, rule.args) for rule in part.rules()]  # type: ignore[arg-type]
        text = f"{text.strip()}\n\n{textwrap.fill(' '.join(rules), 110)}"
        markdown = part.markdown_stub(language)
        cells += [
            SheetCell(f"task-{part.id}", "text", text.strip(), part.id),
            *setup,
            SheetCell(answer_cell_id(part.id), "answer", part.stub(language).strip(), part.id, markdown),
        ]
        if markdown is None:
            call = f'autograder.check("{part.id}", globals())'
            cells.append(SheetCell(f"check-{part.id}", "self_check", call, part.id))
    if assignment.notebooks:
        return cells
    after_title = 1 if isinstance(assignment.parts[0], Section) else 0
    cells[after_title:after_title] = [
        SheetCell("how-to", "text", textwrap.fill(translate("sheet-how-to", language), 110)),
        SheetCell("self-check", "self_check", "import autograder"),
    ]
    return cells


def text_slots(cells: list[SheetCell]) -> dict[str, TextSlot]:
    """By exercise, what is needed to find a free text in a submission."""
    slots = {}
    for at, cell in enumerate(cells):
        if cell.markdown and cell.exercise:
            task = next(own for own in cells if own.exercise == cell.exercise)
            comments = [line.removeprefix("#") for line in cell.source.split("\n") if line.startswith("#")]
            end = "".join(following.source.partition("\n")[0] for following in cells[at + 1 : at + 2])
            slots[cell.exercise] = TextSlot(
                lines=[*task.source.split("\n"), cell.markdown, *comments], end=end
            )
    return slots


def notebook(cells: list[SheetCell]) -> str:
    import nbformat
    from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    made = [
        (new_markdown_cell if c.role == "text" or c.markdown else new_code_cell)(
            c.markdown or c.source, id=c.jupyter_id
        )
        for c in cells
    ]
    return str(nbformat.writes(new_notebook(cells=made, metadata={"kernelspec": kernel}))) + "\n"


def script(cells: list[SheetCell]) -> str:
    parts = []
    for cell in cells:
        if cell.role == "text":
            parts.append(textwrap.indent(cell.source, "# ", lambda line: True).replace("# \n", "#\n") + "\n")
        elif cell.role != "self_check":
            parts.append(cell.source + "\n\n")
    return "\n".join(parts).rstrip() + "\n"
