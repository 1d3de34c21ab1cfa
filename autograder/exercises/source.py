"""An author's function or class as source that stands alone, the way a student would have written it."""

import ast
import copy
import inspect
import linecache
import symtable
import sys
import textwrap
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from types import ModuleType
from typing import Any

from autograder.errors import AuthorError
from autograder.exercises.base import Exercise
from autograder.runner.names import bound_names

Definition = ast.FunctionDef | ast.ClassDef


def definition(implementation: Any, name: str | None = None) -> Definition:
    """Without its docstring, which is the task, and without the decorators that registered it."""
    module = sys.modules[implementation.__module__]
    node = copy.deepcopy(_find(implementation, module))
    node.name = name or node.name
    node.decorator_list = [item for item in node.decorator_list if not _registers(item, module)]
    if ast.get_docstring(node) is not None:
        node.body = node.body[1:] or [ast.Pass()]
    return node


def standalone(implementation: Any, name: str) -> str:
    """With the imports, helpers, constants and earlier solutions that it uses, in that order."""
    collected = _Collector(implementation, name)
    parts = ["\n".join(collected.imports), *collected.statements.values()]
    return "\n\n\n".join(filter(None, parts)) + "\n"


def self_contained(function: Any) -> str:
    """The source of a function that is released, and so may use only `np` and what it imports itself."""
    node = definition(function)
    outer = {*vars(sys.modules[function.__module__]), *function.__code__.co_freevars} - {"np"}
    if foreign := [name for name in free_names(node) if name in outer]:
        raise AuthorError(
            f"{function.__name__} must stand alone, but uses {foreign[0]}: import or define that inside it"
        )
    lines = linecache.getlines(function.__code__.co_filename)[node.lineno - 1 : node.end_lineno]
    return textwrap.dedent("".join(lines)).rstrip()


def free_names(node: ast.stmt) -> list[str]:
    """The global names that a statement reads."""

    def read_in(scope: symtable.SymbolTable) -> Iterator[str]:
        for symbol in scope.get_symbols():
            if symbol.is_referenced() and symbol.is_global():
                yield symbol.get_name()
        for inner in scope.get_children():
            yield from read_in(inner)

    return list(dict.fromkeys(read_in(symtable.symtable(ast.unparse(node), "<answer>", "exec"))))


class _Collector:
    def __init__(self, implementation: Any, name: str) -> None:
        self.imports: dict[str, None] = {}
        self.statements: dict[str, str] = {}
        self._answer, self._name, self._seen = implementation, name, {name}
        self._add(name, definition(implementation, name), sys.modules[implementation.__module__])

    def _add(self, name: str, node: ast.stmt, module: ModuleType) -> None:
        for used in free_names(node):
            if used not in vars(module):
                continue
            value, alias = vars(module)[used], used
            # A wrong answer may be built on the right one, whose name it takes over here.
            if used == self._name and getattr(value, "solution", value) is not self._answer:
                alias = f"right_{used}"
                for part in ast.walk(node):
                    if isinstance(part, ast.Name) and part.id == used:
                        part.id = alias
            if alias not in self._seen:
                self._seen.add(alias)
                self._define(alias, used, module)
        self.statements[name] = ast.unparse(node)

    def _define(self, alias: str, name: str, module: ModuleType) -> None:
        value = vars(module)[name]
        value = getattr(value, "solution", value) if isinstance(value, Exercise) else value
        statement, origin = _binding(name, module)
        if isinstance(statement, ast.Import | ast.ImportFrom):
            self.imports[ast.unparse(statement)] = None
        elif _is_authors(value, module):
            self._add(alias, definition(value, alias), sys.modules[value.__module__])
        elif isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
            target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
            target = ast.Name(alias) if isinstance(target, ast.Name) else target
            self._add(
                alias, ast.parse(f"{ast.unparse(target)} = {ast.unparse(statement.value)}").body[0], origin
            )
        else:
            self.statements[alias] = f"{alias} = {value!r}"


def _is_authors(value: Any, module: ModuleType) -> bool:
    """A function or class with a `def` or `class` statement of its own among the author's files."""
    value = inspect.unwrap(value) if callable(value) else value
    if not (inspect.isfunction(value) or inspect.isclass(value)) or "<" in value.__qualname__:
        return False
    return value.__module__.partition(".")[0] == (module.__package__ or module.__name__).partition(".")[0]


def _binding(name: str, module: ModuleType) -> tuple[ast.stmt | None, ModuleType]:
    """The last top-level import or assignment of this name, followed through the author's own files."""
    for node in reversed(_tree(module).body):
        if isinstance(node, ast.Import):
            for alias in node.names:
                if name in bound_names(alias):
                    return ast.Import([alias]), module
        elif isinstance(node, ast.ImportFrom):
            for alias in (alias for alias in node.names if name in bound_names(alias)):
                if not node.level:
                    return ast.ImportFrom(node.module, [alias], 0), module
                if node.module is None:
                    raise AuthorError(f"import what an answer needs by name: from .{alias.name} import ...")
                origin = resolve_name("." * node.level + node.module, module.__package__)
                return _binding(alias.name, sys.modules[origin])
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            if name in bound_names(node):
                return node, module
        elif isinstance(node, Definition) and node.name == name:
            break
    return None, module


def _find(implementation: Any, module: ModuleType) -> Definition:
    """By its place in the file, since many answers share a name such as `_`."""
    members = vars(implementation).values() if inspect.isclass(implementation) else [implementation]
    functions = [inspect.unwrap(member) for member in members if callable(member)]
    lines = {function.__code__.co_firstlineno for function in functions if inspect.isfunction(function)}
    for first, node in _definitions(_tree(module)).get(implementation.__name__, []):
        if not lines or any(first <= line <= (node.end_lineno or 0) for line in lines):
            return node
    raise AuthorError(f"{implementation.__name__} must be written with `def` or `class` in one of your files")


def _registers(decorator: ast.expr, module: ModuleType) -> bool:
    while isinstance(decorator, ast.Call | ast.Attribute):
        decorator = decorator.func if isinstance(decorator, ast.Call) else decorator.value
    value = vars(module).get(decorator.id) if isinstance(decorator, ast.Name) else None
    home = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", "")
    return home.partition(".")[0] == "autograder"


def _tree(module: ModuleType) -> ast.Module:
    return _parsed("".join(linecache.getlines(module.__file__ or "")))


_parsed = cache(ast.parse)


@cache
def _definitions(tree: ast.Module) -> dict[str, list[tuple[int, Definition]]]:
    """By name, each with its first line."""
    found: dict[str, list[tuple[int, Definition]]] = {}
    for node in ast.walk(tree):
        if isinstance(node, Definition):
            first = min(part.lineno for part in (node, *node.decorator_list))
            found.setdefault(node.name, []).append((first, node))
    return found
