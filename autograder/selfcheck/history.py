"""What the cells that were run, and the notebook as it was saved, tell about an answer that is live."""

import ast
import builtins
import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from autograder.parsing import parse_python
from autograder.results import Message, say
from autograder.runner import answers, failures
from autograder.runner.statements import Statement, split
from autograder.selfcheck import cell_errors
from autograder.submissions import prose
from autograder.submissions.notebooks import read_cells
from autograder.submissions.reading import Cell, Handout, UnreadableError, read_program


def bindings(name: str, namespace: dict[str, Any]) -> list[Statement]:
    """The statements for this name that IPython was given, oldest first. Outside IPython there are none."""
    return [s for _, statements in _cells_binding(name, namespace) for s in statements if name in s.binds]


def failure_of_last_cell(name: str, namespace: dict[str, Any]) -> tuple[failures.Failure, bool] | None:
    """The error that kept the latest cell for this name from binding it, and whether the answer itself has it."""
    for number, statements in _cells_binding(name, namespace)[-1:]:
        own = [statement for statement in statements if name in statement.binds][-1]
        error = cell_errors.by_cell.get(number)
        if error and error.identities.get(name) != (id(namespace[name]) if name in namespace else None):
            return (
                None  # It has been bound since, in a way that the history does not show, as under `%%time`.
            )
        # With a syntax error anywhere in it, none of a cell has run.
        if syntax_error := own.error or next((s.error for s in statements if s.error), None):
            return failures.describe_syntax_error(syntax_error, None), own.error is not None
        if error and own.node and error.line <= (own.node.end_lineno or own.line):
            is_attempt = error.failure["type"] != "NotImplementedError"
            return (error.failure, error.line >= own.line) if is_attempt else None
    return None


def _cells_binding(name: str, namespace: dict[str, Any]) -> list[tuple[int, list[Statement]]]:
    """Each with its number in IPython's history, and all its statements."""
    history = namespace.get("_ih")
    numbered = enumerate(history if isinstance(history, list) else [])
    cells = [(number, split(cell)) for number, cell in numbered if isinstance(cell, str) and name in cell]
    return [(number, statements) for number, statements in cells if any(name in s.binds for s in statements)]


def reusing_line(name: str, expects: str, namespace: dict[str, Any]) -> str | None:
    """The line that put something else in an answer's place. Grading passes over such a line."""
    statements = [statement for statement in bindings(name, namespace) if statement.node]
    if name not in namespace or not any(_is_attempt(statement, expects) for statement in statements):
        return None
    if (last := statements[-1]).is_stub or _is_attempt(last, expects):
        return None
    is_alias = isinstance(namespace.get(last.alias_of or ""), ModuleType) and callable(namespace[name])
    is_imported = (last.is_import or is_alias) and _is_foreign(namespace[name], namespace)
    if answers.rank(namespace[name], expects) == answers.EXPECTED_KIND and not is_imported:
        return None
    return next((line.strip() for line in last.source.split("\n") if name in line), "")[:200]


def is_stub(answer: object, scaffold: str) -> bool:
    """Whether this function or class is still as the sheet gave it. A kernel knows only its methods' source."""
    parts = vars(answer).values() if isinstance(answer, type) else [answer]
    inner = (getattr(part, "fget", None) or getattr(part, "__func__", part) for part in parts)
    functions = [part for part in inner if isinstance(part, FunctionType)]
    try:
        sources = [textwrap.dedent(inspect.getsource(function)) for function in functions]
    except (OSError, SyntaxError):
        return False
    given = [
        node
        for top in parse_python(scaffold).body
        for node in (top.body if isinstance(top, ast.ClassDef) else [top])
    ]
    methods = [ast.unparse(node) for node in given if isinstance(node, ast.FunctionDef)]
    statements = [statement for source in sources for statement in split(source, None, methods)]
    return bool(statements) and all(isinstance(s.node, ast.FunctionDef) and s.is_stub for s in statements)


def differences_when_saved(
    name: str, expects: str, namespace: dict[str, Any], handout: Handout
) -> Iterator[Message]:
    """Why grading might not see this answer as the kernel does. An answer not yet saved is no news."""
    if not (run := bindings(name, namespace)):
        return
    cells = _saved_cells(namespace, handout)
    saved = [statement for cell in cells for statement in cell.statements() if statement.node]
    own = [s for s in saved if name in s.binds and _is_attempt(s, expects)]
    if not any(_is_same(statement, run[-1]) for statement in own):
        return
    if not _is_same(own[-1], run[-1]) and not answers.recogniser(expects).is_value:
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


def saved_text(name: str, namespace: dict[str, Any], handout: Handout) -> str:
    """A kernel never sees a Markdown cell."""
    try:
        path = notebook_path(namespace)
        cells = read_cells(path.read_bytes()) if path else None
    except OSError:
        cells = None
    return prose.in_notebook(cells or [], handout.text_slots)[0].get(name, "")


def _saved_cells(namespace: dict[str, Any], handout: Handout) -> list[Cell]:
    try:
        path = notebook_path(namespace)
        return read_program(path.name, path.read_bytes(), handout).cells if path else []
    except (OSError, UnreadableError):
        return []


def _is_same(one: Statement, other: Statement) -> bool:
    return one.node is not None and other.node is not None and ast.dump(one.node) == ast.dump(other.node)


def _is_attempt(statement: Statement, expects: str) -> bool:
    return not statement.is_stub and answers.recogniser(expects).is_attempt(statement.node)


def _is_foreign(answer: object, namespace: dict[str, Any]) -> bool:
    return getattr(answer, "__module__", None) != namespace.get("__name__")
