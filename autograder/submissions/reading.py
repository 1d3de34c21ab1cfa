"""A script's or a notebook's code, as cells of text."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from pydantic import ValidationError

from autograder.results import Data, Message, say
from autograder.runner.statements import split

_DEFINITION = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+) *=)", re.MULTILINE)


class UnreadableError(Exception):
    def __init__(self, message: Message) -> None:
        self.message = message


@dataclass(frozen=True)
class Cell:
    number: int | None
    """Counts all of a notebook's cells from 1. A script is one cell without a number."""
    source: str
    is_retyped: bool = False
    """It is no code cell, so its answers yield to those in code cells."""


@dataclass(frozen=True)
class Program:
    file: str
    cells: list[Cell]
    helpers: dict[str, str] = field(default_factory=dict)
    """The scripts beside it, by module name."""
    notes: list[Message] = field(default_factory=list)


class _NotebookCell(Data):
    cell_type: str = "code"
    source: str | list[str] = ""
    id: object = None

    @property
    def text(self) -> str:
        return _with_plain_newlines("".join(self.source))


class _Notebook(Data):
    """Only what grading needs. Duplicated ids and damaged metadata, which nbformat refuses, cost nothing."""

    cells: list[_NotebookCell]


def _with_plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decode(content: bytes) -> str:
    return _with_plain_newlines(content.decode("utf-8-sig", errors="replace"))


def read_program(file: str, content: bytes, answers: Collection[str], setup: dict[str, str]) -> Program:
    """`setup` holds the released cells of imports by their id, to stand in for one that was deleted."""
    text = decode(content)
    if "\0" in text:
        raise UnreadableError(say("file-not-text", "bad", file=file))
    notes = [say("file-encoding", "hint", file=file)] if "\ufffd" in text else []
    if not file.lower().endswith(".ipynb"):
        return Program(file, [Cell(None, text)], notes=notes)
    try:
        cells = _Notebook.model_validate_json(text).cells
    except ValidationError:
        raise UnreadableError(say("file-not-a-notebook", "bad", file=file)) from None

    numbered = list(enumerate(cells, 1))
    code = [Cell(number, cell.text) for number, cell in numbered if cell.cell_type == "code"]
    for number, cell in numbered:
        if cell.cell_type != "code" and _holds_lost_answer(cell.text, answers, code):
            code.append(Cell(number, cell.text, is_retyped=True))
            notes.append(say("file-retyped-cell", "hint", cell=number))
    code.sort(key=lambda cell: cell.number or 0)
    ids = {cell.id for cell in cells if isinstance(cell.id, str) and cell.cell_type == "code"}
    if ids & {answer_cell_id(name) for name in answers}:
        code = [Cell(0, source) for cell_id, source in setup.items() if cell_id not in ids] + code
    return Program(file, code, notes=notes)


def answer_cell_id(name: str) -> str:
    return f"answer-{name}"


def attempted(cells: list[Cell], answers: Collection[str]) -> dict[str, list[str]]:
    """The source of each attempt at each answer. Nothing is run."""
    attempts: dict[str, list[str]] = {}
    for cell in cells:
        for statement in split(cell.source, cell.number):
            if not statement.is_stub:
                for name in statement.binds.intersection(answers):
                    attempts.setdefault(name, []).append(statement.source)
    return attempts


def _holds_lost_answer(text: str, answers: Collection[str], code: list[Cell]) -> bool:
    """One key turns a code cell into Markdown. If it holds an answer that no other cell has, it counts."""
    if not any(name in answers for names in _DEFINITION.findall(text) for name in names):
        return False
    if any(statement.error for statement in split(text, 0)):
        return False
    return bool(attempted([Cell(0, text)], answers).keys() - attempted(code, answers).keys())
