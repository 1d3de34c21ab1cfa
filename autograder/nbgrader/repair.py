"""A student's notebook made whole for formgrader and the feedback page: each nbgrader cell exactly once.

Roles, points and read-only cells come from the gradebook. Of the submission only text and pictures are kept.
"""

import base64
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from nbformat import NotebookNode, v4

from autograder.nbgrader.origin import cell_key
from autograder.submissions.notebooks import NotebookCell, plain_text

_MOST_CELLS = 2000
_MOST_OUTPUTS = 20
_MOST_CHARACTERS = 100_000
_MOST_PRINTED = 5000
_PICTURES = ("image/png", "image/jpeg", "image/gif")
_NEW_CELL = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell, "raw": v4.new_raw_cell}

Response = Literal["given", "untouched", "deleted"]


@dataclass(frozen=True)
class Slot:
    """A cell that the gradebook knows."""

    id: str
    cell_type: str
    source: str
    roles: dict[str, Any]
    """nbgrader's metadata."""

    @property
    def is_manual(self) -> bool:
        return bool(self.roles["solution"] and self.roles["grade"])

    def differs_from(self, cell: NotebookCell) -> bool:
        return cell.text.strip() != self.source.strip()


def _key(cell: NotebookCell) -> str:
    return cell_key(cell.metadata, cell.id)


def repair(
    slots: Sequence[Slot], cells: Sequence[NotebookCell], elsewhere: Sequence[NotebookCell] = ()
) -> tuple[list[NotebookNode], dict[str, Response]]:
    """The notebook's cells, and what the student made of each cell that takes an answer.

    Of a cell's copies, the last one that was worked on counts, and the others stay as plain cells.
    `elsewhere` holds the cells of the student's other notebooks, in case a written answer is only there.
    """
    by_id = {slot.id: slot for slot in slots}
    chosen: dict[str, int] = {}
    for index, cell in enumerate(cells):
        if (slot := by_id.get(_key(cell))) and (_key(cell) not in chosen or slot.differs_from(cell)):
            chosen[_key(cell)] = index

    made: list[NotebookNode] = []
    placed: dict[str, NotebookNode] = {}
    responses: dict[str, Response] = {}

    def fill(slot: Slot, cell: NotebookCell | None) -> NotebookNode:
        if slot.is_manual and not (cell and slot.differs_from(cell)):
            cell = next(
                (other for other in elsewhere if _key(other) == slot.id and slot.differs_from(other)), cell
            )
        if slot.roles["solution"]:
            responses[slot.id] = (
                "deleted" if not cell else "given" if slot.differs_from(cell) else "untouched"
            )
        placed[slot.id] = _filled(slot, cell if slot.roles["solution"] else None)
        return placed[slot.id]

    for index, cell in enumerate(cells):
        slot = by_id.get(_key(cell))
        is_chosen = chosen.get(_key(cell)) == index
        # Code that was typed into a read-only cell has been graded too, so a tutor must see it.
        is_own = not slot or (
            slot.differs_from(cell)
            and (not is_chosen if slot.roles["solution"] else slot.cell_type == "code")
        )
        if is_own and len(made) < _MOST_CELLS:
            made.append(_plain(cell, cell.cell_type))
        if slot and is_chosen:
            made.append(fill(slot, cell))

    position = next((i for i, cell in enumerate(made) if "nbgrader" in cell.metadata), len(made))
    for slot in slots:
        if slot.id not in placed:
            made.insert(position, fill(slot, None))
        position = next(i for i, cell in enumerate(made, 1) if cell is placed[slot.id])
    return made, responses


def _filled(slot: Slot, cell: NotebookCell | None) -> NotebookNode:
    made = _plain(cell, slot.cell_type) if cell else _NEW_CELL[slot.cell_type](slot.source)
    made.metadata["nbgrader"] = dict(slot.roles)
    if cell and slot.is_manual and slot.cell_type == "code":
        made.outputs = list(_saved_outputs(cell.outputs))
    return made


def _plain(cell: NotebookCell, cell_type: Any) -> NotebookNode:
    text = _shortened(cell.text, _MOST_CHARACTERS)
    made = _NEW_CELL[cell_type if cell_type in ("markdown", "raw") else "code"](text)
    if cell_type == "markdown" and isinstance(cell.attachments, dict):
        made["attachments"] = {
            plain_text(name): found for name, data in cell.attachments.items() if (found := _pictures(data))
        }
    return made


def _saved_outputs(outputs: Any) -> Iterator[NotebookNode]:
    """No kernel runs a manually graded cell, so the tutor gets the text and pictures that it was saved with."""
    for output in outputs[:_MOST_OUTPUTS] if isinstance(outputs, list) else ():
        match output:
            case {"data": data} if pictures := _pictures(data):
                yield v4.new_output("display_data", pictures)
            case {"text": text} | {"data": {"text/plain": text}} | {"evalue": text}:
                with suppress(TypeError):
                    yield v4.new_output("stream", text=_shortened("".join(text), _MOST_PRINTED))


def _pictures(data: Any) -> dict[str, str]:
    found = {}
    for kind in _PICTURES:
        with suppress(LookupError, TypeError, ValueError):
            found[kind] = base64.b64encode(base64.b64decode("".join(data[kind]))).decode()
    return found


def _shortened(text: str, limit: int) -> str:
    return plain_text(text if len(text) <= limit else text[:limit] + "\n…")
