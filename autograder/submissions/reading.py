"""A script's or a notebook's code, as cells of text."""

import ast
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.util import decode_source
from typing import cast

from autograder.parsing import parse_python
from autograder.results import Message, say
from autograder.runner.statements import Statement, split
from autograder.submissions import prose
from autograder.submissions.bundles import without_bundle
from autograder.submissions.given import GivenFile
from autograder.submissions.notebooks import NotebookCell, plain_text, read_cells
from autograder.submissions.places import Places, places_in

MAX_CODE_CHARACTERS = 500_000
_DEFINITION = re.compile(r"^(?:(?:def|class) +(\w+)|(\w+) *=)", re.MULTILINE)
_WRITTEN_FILE = re.compile(r"""\s*%%(?:writefile|file) +(-a +|--append +)?["']?([^\n"']+\.py)["']? *\n""")
_EXPORTED_MAGIC = re.compile(r"^get_ipython\(\)\.run_(?:cell|line)_magic(\(.*\)) *$", re.MULTILINE)
_MAGICS_THAT_RUN_CODE = ("time", "capture", "prun")
_MARIMO = re.compile(r"^app = marimo\.App\(", re.MULTILINE)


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
    scaffolds: tuple[str, ...] = ()
    """The sheet's stubs with given code in them, as far as this cell may hold one."""
    places: Places = ()

    def statements(self) -> list[Statement]:
        return split(self.source, self.number, self.scaffolds)


@dataclass(frozen=True)
class Program:
    """One file's code, to be run in a process of its own."""

    file: str
    cells: list[Cell]
    helpers: dict[str, str] = field(default_factory=dict)
    """The scripts that it can import, by module name."""
    notes: list[Message] = field(default_factory=list)
    answers: frozenset[str] = frozenset()
    """The exercises that are to be graded from it."""
    written: dict[str, str] = field(default_factory=dict)
    """The scripts that its `%%writefile` cells make, by their path from its folder."""
    package: str = ""
    """From which its relative imports start."""
    data: dict[str, bytes] = field(default_factory=dict)
    """The student's other files, by the path under which it opens them. Empty where one was too large to read."""


@dataclass(frozen=True)
class Handout:
    """What reading a submission needs to know of the sheet that it was made from."""

    answers: Collection[str] = ()
    setup: Mapping[str, str] = field(default_factory=dict)
    """The cells of imports and given code by their id, to stand in for one that was deleted."""
    scaffolds: Mapping[str, str] = field(default_factory=dict)
    """By answer, each stub that holds given code."""
    text_slots: Mapping[str, prose.TextSlot] = field(default_factory=dict)
    """By answer, where it is free text."""
    files: Sequence[GivenFile] = ()

    def cell(self, number: int | None, source: str) -> Cell:
        return Cell(
            number, source, scaffolds=tuple(stub for name, stub in self.scaffolds.items() if name in source)
        )


def read_program(file: str, content: bytes, handout: Handout) -> Program:
    content = without_bundle(content)
    cells = read_cells(content) if file.lower().endswith(".ipynb") or b'"nbformat"' in content else None
    if cells is not None:
        _check_size(file, sum(len(cell.text) for cell in cells if cell.cell_type == "code"))
        return _notebook(file, cells, handout)
    if file.lower().endswith(".ipynb") or content.lstrip().startswith(b"{"):
        raise UnreadableError(say("file-not-a-notebook", "bad", file=file))
    return _script(file, read_script(file, content), handout)


def read_script(file: str, content: bytes) -> str:
    """The text as Python reads it: UTF-8, unless a coding line says otherwise."""
    _check_size(file, len(content) // 4)
    try:
        text = plain_text(decode_source(content))
    except (SyntaxError, ValueError, LookupError):
        raise UnreadableError(say("file-not-text", "bad", file=file)) from None
    if "\0" in text:
        raise UnreadableError(say("file-not-text", "bad", file=file))
    _check_size(file, len(text))
    return text


def _check_size(file: str, characters: int) -> None:
    if characters > MAX_CODE_CHARACTERS:
        raise UnreadableError(say("file-too-much-code", "bad", file=file, limit=MAX_CODE_CHARACTERS))


def _script(file: str, text: str, handout: Handout) -> Program:
    """nbconvert exports a magic as a call with the code in a string. That code is put back in its place."""
    if _MARIMO.search(text):
        raise UnreadableError(say("file-marimo", "bad", file=file))
    magics = []

    def restored(call: re.Match[str]) -> str:
        try:
            (arguments,) = parse_python(call[1]).body
            name, *parts = map(plain_text, ast.literal_eval(cast(ast.Expr, arguments).value))
        except (SyntaxError, ValueError, TypeError, AttributeError, RecursionError, MemoryError):
            return call[0]
        magics.append(f"%%{name} " + "\n".join(parts))
        return parts[-1].rstrip("\n") if name in _MAGICS_THAT_RUN_CODE and parts else call[0]

    text = _EXPORTED_MAGIC.sub(restored, text)
    in_comments = _as_assignments(prose.in_comments(text, handout.text_slots), [handout.cell(None, text)])
    cell = handout.cell(None, "\n".join([text, *in_comments]))
    cell = replace(cell, places=places_in(text, handout.answers))
    return Program(file, [cell], written=_written_files(magics))


def _notebook(file: str, cells: list[NotebookCell], handout: Handout) -> Program:
    answers, setup = handout.answers, handout.setup
    texts, are_text = prose.in_notebook(cells, handout.text_slots)
    numbered = [(at + 1, cell) for at, cell in enumerate(cells) if at not in are_text]
    code = [handout.cell(number, cell.text) for number, cell in numbered if cell.cell_type == "code"]
    others = [handout.cell(number, cell.text) for number, cell in numbered if cell.cell_type != "code"]
    others = [
        cell
        for cell in others
        if any(a in answers or b in answers for a, b in _DEFINITION.findall(cell.source))
    ]
    _check_size(file, sum(len(cell.source) for cell in code + others))
    retyped = _retyped_answers(others, code, answers) if others else []
    notes = [say("file-retyped-cell", "hint", cell=cell.number or 0) for cell in retyped]
    code = _with_places(sorted(code + retyped, key=lambda cell: cell.number or 0), cells, answers)
    ids = {cell.id for cell in cells if isinstance(cell.id, str) and cell.cell_type == "code"}
    if ids & {answer_cell_id(name) for name in answers}:
        code = [Cell(0, source) for cell_id, source in setup.items() if cell_id not in ids] + code
    code += [Cell(0, source) for source in _as_assignments(texts, code)]
    return Program(file, code, notes=notes, written=_written_files(cell.source for cell in code))


def _with_places(code: list[Cell], cells: list[NotebookCell], answers: Collection[str]) -> list[Cell]:
    """Each cell belongs to the exercise whose heading or answer cell is the last one up to it."""
    by_id, place, places = {answer_cell_id(name): name for name in answers}, "", {}
    for number, cell in enumerate(cells, 1):
        if cell.cell_type != "code" and (headings := places_in(cell.text, answers)):
            place = headings[-1][1]
        place = places[number] = by_id.get(str(cell.id), place)
    return [replace(cell, places=((0, places[cell.number or 0]),)) for cell in code]


def _as_assignments(texts: Mapping[str, str], code: list[Cell]) -> list[str]:
    """Free text as the statement that a script would have, unless the code has one."""
    in_code = attempted(code, texts) if texts else {}
    return [f"{name} = {text!r}" for name, text in texts.items() if name not in in_code]


def _retyped_answers(others: list[Cell], code: list[Cell], answers: Collection[str]) -> list[Cell]:
    """One key turns a code cell into Markdown. Such a cell counts for the answers that no other cell has."""
    taken = set(attempted(code, answers))
    retyped = []
    for cell in others:
        statements = cell.statements()
        new = attempts_in(statements, answers).keys() - taken
        if new and not any(statement.error for statement in statements):
            retyped.append(replace(cell, is_retyped=True))
            taken |= new
    return retyped


def _written_files(sources: Iterable[str]) -> dict[str, str]:
    parts: dict[str, list[str]] = {}
    for source in sources:
        if magic := _WRITTEN_FILE.match(source):
            if not magic[1]:
                parts.pop(magic[2], None)
            parts.setdefault(magic[2], []).append(source[magic.end() :])
    return {path: "\n".join(texts) for path, texts in parts.items()}


def answer_cell_id(name: str) -> str:
    return f"answer-{name}"


def attempted(cells: list[Cell], answers: Collection[str]) -> dict[str, list[str]]:
    """The source of each attempt at each answer. Nothing is run."""
    return attempts_in((statement for cell in cells for statement in cell.statements()), answers)


def attempts_in(statements: Iterable[Statement], answers: Collection[str]) -> dict[str, list[str]]:
    attempts: dict[str, list[str]] = {}
    for statement in statements:
        if not statement.is_stub:
            for name in statement.binds.intersection(answers):
                attempts.setdefault(name, []).append(statement.source)
    return attempts
