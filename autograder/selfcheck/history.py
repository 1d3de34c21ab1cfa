"""What the cells that were run, and the notebook as it was saved, tell about an answer that is live."""

import ast
import builtins
import inspect
import re
import textwrap
from collections.abc import Collection, Iterator
from pathlib import Path
from types import FunctionType
from typing import Any

from autograder.results import Message, say
from autograder.runner import answers
from autograder.runner.statements import Statement, split
from autograder.submissions.reading import Cell, UnreadableError, read_program


def bindings(name: str, namespace: dict[str, Any]) -> list[Statement]:
    """The statements for this name that IPython was given, oldest first. Outside IPython there are none."""
    history = namespace.get("_ih")
    cells = (
        [cell for cell in history if isinstance(cell, str) and name in cell]
        if isinstance(history, list)
        else []
    )
    # With a syntax error anywhere in it, none of a cell has run.
    return [
        statement
        for statements in (split(cell) for cell in cells)
        for statement in [broken for broken in statements if broken.error] or statements
        if name in statement.binds
    ]


def reusing_line(name: str, expects: str, namespace: dict[str, Any]) -> str | None:
    """The line that put something else in an answer's place. Grading passes over such a line."""
    statements = [statement for statement in bindings(name, namespace) if statement.node]
    if name not in namespace or not any(_is_attempt(statement, expects) for statement in statements):
        return None
    if (last := statements[-1]).is_stub or _is_attempt(last, expects):
        return None
    is_imported = last.is_import and _is_foreign(namespace[name], namespace)
    if answers.rank(namespace[name], expects) == answers.EXPECTED_KIND and not is_imported:
        return None
    return next((line.strip() for line in last.source.split("\n") if name in line), "")[:200]


def is_stub(answer: object) -> bool:
    """Whether this function or class is still as the sheet gave it."""
    parts = vars(answer).values() if isinstance(answer, type) else [answer]
    functions = [part for part in parts if isinstance(part, FunctionType)]
    try:
        sources = [textwrap.dedent(inspect.getsource(function)) for function in functions]
    except (OSError, SyntaxError):
        return False
    statements = [statement for source in sources for statement in split(source)]
    return bool(statements) and all(isinstance(s.node, ast.FunctionDef) and s.is_stub for s in statements)


def differences_when_saved(
    name: str, expects: str, namespace: dict[str, Any], exercises: Collection[str]
) -> Iterator[Message]:
    """Why grading might not see this answer as the kernel does. An answer not yet saved is no news."""
    if not (run := bindings(name, namespace)):
        return
    cells = _saved_cells(namespace, exercises)
    saved = [statement for cell in cells for statement in split(cell.source, cell.number) if statement.node]
    own = [s for s in saved if name in s.binds and _is_attempt(s, expects)]
    if not any(_is_same(statement, run[-1]) for statement in own):
        return
    if not _is_same(own[-1], run[-1]):
        yield say("check-saved-later", "hint", name=name, cell=str(own[-1].cell))
    # IPython takes `exit` and `quit` out of the builtins, but grading has them.
    defined = {"display", "exit", "quit", *vars(builtins)}.union(*(statement.binds for statement in saved))
    code = "\n".join(cell.source for cell in cells)
    if "*" not in defined and not re.search(r"^\s*global\b", code, re.MULTILINE):
        read = {
            node.id
            for statement in saved
            if statement.node
            for node in ast.walk(statement.node)
            if isinstance(node, ast.Name)
        }
        for lacking in sorted(
            answers.names_used_by(namespace.get(name), namespace) & read & namespace.keys() - defined
        ):
            yield say("check-saved-lacks", "hint", name=lacking)


def notebook_path(namespace: dict[str, Any]) -> Path | None:
    """As Jupyter or VS Code tell it to the kernel."""
    path = namespace.get("__vsc_ipynb_file__") or namespace.get("__session__")
    return Path(path) if isinstance(path, str) and path.endswith(".ipynb") else None


def _saved_cells(namespace: dict[str, Any], exercises: Collection[str]) -> list[Cell]:
    try:
        path = notebook_path(namespace)
        return read_program(path.name, path.read_bytes(), exercises, {}).cells if path else []
    except (OSError, UnreadableError):
        return []


def _is_same(one: Statement, other: Statement) -> bool:
    return one.node is not None and other.node is not None and ast.dump(one.node) == ast.dump(other.node)


def _is_attempt(statement: Statement, expects: str) -> bool:
    return not statement.is_stub and answers.recogniser(expects).is_attempt(statement.node)


def _is_foreign(answer: object, namespace: dict[str, Any]) -> bool:
    return getattr(answer, "__module__", None) != namespace.get("__name__")
