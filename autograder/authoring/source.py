"""An author's function or class as source that stands alone, the way a student would have written it."""

import ast
import inspect
import sys
import textwrap
from functools import cache
from pathlib import Path
from typing import Any

from autograder.authoring.base import Exercise


def definition(implementation: Any, name: str | None = None) -> ast.FunctionDef | ast.ClassDef:
    """Without its docstring, which is the task, and without the decorator that registered it."""
    node = ast.parse(textwrap.dedent(inspect.getsource(implementation))).body[0]
    assert isinstance(node, ast.FunctionDef | ast.ClassDef)
    if name is not None:
        node.name, node.decorator_list = name, node.decorator_list[1:]
    if ast.get_docstring(node) is not None:
        node.body = node.body[1:] or [ast.Pass()]
    return node


def standalone(implementation: Any, name: str) -> str:
    """With the imports, helpers, constants and earlier solutions that it uses, in that order."""
    parts: dict[str, str] = {}
    _collect(implementation, name, definition(implementation, name), parts)
    imports = [part for part in parts.values() if part.startswith(("import ", "from "))]
    others = [part for part in parts.values() if part not in imports]
    return "\n\n\n".join(filter(None, ["\n".join(dict.fromkeys(imports)), *others])) + "\n"


def _collect(implementation: Any, name: str, node: ast.stmt, parts: dict[str, str]) -> None:
    module = sys.modules[implementation.__module__]
    imports = _imports(Path(module.__file__ or "").read_text(encoding="utf-8-sig"))
    parts[name] = ""
    for used in dict.fromkeys(part.id for part in ast.walk(node) if isinstance(part, ast.Name)):
        if used in parts or used not in vars(module) or used in _locals(node):
            continue
        value: Any = vars(module)[used]
        if used in imports:
            parts[used] = imports[used]
        elif isinstance(value, Exercise) and hasattr(value, "solution"):
            _collect(value.solution, used, definition(value.solution, used), parts)
        elif inspect.isfunction(value) or inspect.isclass(value):
            _collect(value, used, definition(value), parts)
        else:
            parts[used] = f"{used} = {value!r}"
    del parts[name]
    parts[name] = ast.unparse(node)


def _locals(node: ast.stmt) -> set[str]:
    stored = {
        part.id for part in ast.walk(node) if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)
    }
    return stored | {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}


@cache
def _imports(source: str) -> dict[str, str]:
    found = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import):
            for alias in node.names:
                found[alias.asname or alias.name.partition(".")[0]] = ast.unparse(ast.Import([alias]))
        elif isinstance(node, ast.ImportFrom) and not node.level:
            for alias in node.names:
                found[alias.asname or alias.name] = ast.unparse(ast.ImportFrom(node.module, [alias], 0))
    return found
