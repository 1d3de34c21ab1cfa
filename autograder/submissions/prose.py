"""Finds what a student has written below a task that asks for free text.

It is whatever stands between the task's heading and the next part of the sheet, less the sheet's own lines. So
an answer is found in the cell that was meant for it, in a new one, at the end of the task, or in comments.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from autograder.results import Data
from autograder.submissions.notebooks import NotebookCell

_NEXT_TASK = re.compile(r"#{3} \d+\. .*\(\d[\d.,]* \w+\)$")
_SHEETS_CELL = re.compile(r"(?:task|answer|check|text|setup|given|demo)-.")


class TextSlot(Data):
    """Where the sheet asks for free text."""

    lines: list[str]
    """The sheet's own lines there, the task's heading first."""
    end: str = ""
    """The first line of what follows on the sheet."""


def in_notebook(
    cells: Sequence[NotebookCell], slots: Mapping[str, TextSlot]
) -> tuple[dict[str, str], set[int]]:
    """The text for each answer that has any, and the positions of the code cells that hold such text."""
    texts, retyped = {}, set()
    for name, slot in slots.items():
        lines, is_inside = [], False
        for position, cell in enumerate(cells):
            key, first = _key(cell), cell.text.strip().partition("\n")[0].strip()
            if key in (f"task-{name}", f"answer-{name}") or first == slot.lines[0]:
                is_inside = True
            elif _SHEETS_CELL.match(key) or first == slot.end or _NEXT_TASK.match(first):
                is_inside = False
            is_retyped = key == f"answer-{name}" and not re.search(
                rf"^{re.escape(name)} *=", cell.text, re.MULTILINE
            )
            if is_inside and (cell.cell_type != "code" or is_retyped):
                lines += [*cell.text.split("\n"), ""]
                retyped |= {position} if cell.cell_type == "code" else set()
        if text := _own(lines, slot):
            texts[name] = text
    return texts, retyped


def in_comments(script: str, slots: Mapping[str, TextSlot]) -> dict[str, str]:
    """For a script, also one that was exported from a notebook."""
    found = {name: _own(list(_comments_below(script, slot)), slot) for name, slot in slots.items()}
    return {name: text for name, text in found.items() if text}


def _comments_below(script: str, slot: TextSlot) -> Iterator[str]:
    is_inside = False
    for line in script.split("\n"):
        text = line.removeprefix("#").strip()
        if text == slot.lines[0] or (slot.end and slot.end in (text, line.strip())) or _NEXT_TASK.match(text):
            is_inside = text == slot.lines[0]
        elif is_inside and line.startswith("#") and not re.match(r"In\[.*\]:$|%%", text):
            yield text


def _own(lines: list[str], slot: TextSlot) -> str:
    given = {line.strip() for line in slot.lines} - {""}
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line for line in lines if line.strip() not in given)).strip()


def _key(cell: NotebookCell) -> str:
    """Colab keeps a cell's id in its metadata, and nbgrader has one of its own."""
    match cell.metadata:
        case {"nbgrader": {"grade_id": str(key)}} | {"id": str(key)} if _SHEETS_CELL.match(key):
            return key
    return cell.id if isinstance(cell.id, str) else ""
