"""An author's function or class as source that stands alone, the way a student would have written it."""

import ast
import copy
import inspect
import json
import linecache
import re
import symtable
import sys
import textwrap
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any

from autograder.errors import AuthorError
from autograder.exercises.base import Exercise, exercise_of
from autograder.exercises.data import DataPath, data, students_path
from autograder.parsing import parse_python
from autograder.runner.names import bound_names

Definition = ast.FunctionDef | ast.ClassDef
VALUE_EXERCISES = "__value_exercises__"
MARKER = re.compile(r"\s*#+\s*(BEGIN|END)[ _]+SOLUTION\b", re.IGNORECASE)


def names_of(module: ModuleType) -> Mapping[str, Any]:
    """An author's top-level names, with each exercise as itself even where its name has come to mean its value."""
    return ChainMap(vars(module).get(VALUE_EXERCISES, {}), vars(module))


def definition(implementation: Any, name: str | None = None) -> Definition:
    """Without its docstring, which is the task, and without the decorators that registered it."""
    module = sys.modules[implementation.__module__]
    node = copy.deepcopy(_find(implementation, module))
    node.name = name or node.name
    node.decorator_list = [item for item in node.decorator_list if not _registers(item, module)]
    if ast.get_docstring(node) is not None:
        node.body = node.body[1:] or [ast.Pass()]
    return node


def source_text(implementation: Any, name: str | None = None) -> str:
    """As it is written, with its comments, but without the decorators that registered it."""
    module = sys.modules[implementation.__module__]
    node, lines = _find(implementation, module), linecache.getlines(module.__file__ or "")
    end = node.end_lineno or node.lineno
    for line in lines[end:]:
        is_inside = len(line) - len(line.lstrip()) > node.col_offset and line.lstrip().startswith("#")
        if line.strip() and not is_inside and not (MARKER.match(line) and "END" in line.upper()):
            break
        end += 1
    kept = [f"@{ast.unparse(item)}\n" for item in node.decorator_list if not _registers(item, module)]
    text = "".join(line.removeprefix(" " * node.col_offset) for line in lines[node.lineno - 1 : end])
    return "".join(kept) + re.sub(rf"\b{node.name}\b", name or node.name, text, count=1).rstrip()


def has_markers(source: str) -> bool:
    return any(map(MARKER.match, source.split("\n")))


def standalone(implementation: Any, name: str, beside: Sequence[Any] = ()) -> str:
    """With the imports, helpers, constants and earlier solutions that it uses, in that order.

    The solutions that the functions in `beside` name are there too.
    """
    collector = _Collector(implementation, name)
    for function in beside:
        collector.add_exercises_named_by(function)
    collector.add(name, definition(implementation, name), sys.modules[implementation.__module__])
    return collector.source()


def standalone_value(function: Any, name: str) -> str:
    """As `standalone`, for an answer that is the value which this function returns."""
    collector = _Collector(function, name)
    collector.add_value(name, function)
    return collector.source()


def helpers_of(implementation: Any) -> list[Any]:
    """The author's functions and classes that it uses, up to other exercises."""
    return _released(ast.unparse(definition(implementation)), implementation, through_markers=True).helpers


def needed_by(source: str, implementation: Any) -> list[str]:
    """The imports, constants and helpers, as written, that this part of an implementation uses.

    Other exercises are the students' to write, and so are helpers with solution markers.
    """
    collector = _released(source, implementation)
    return [*collector.imports, *collector.statements.values()]


def released_with_helpers(function: Any, exercise: Exercise) -> tuple[str, str, list[str]]:
    """The source of a function that is released, what it needs, and the other exercises that it names."""
    if function.__code__.co_freevars:
        raise AuthorError(f"{function.__name__} must be written at the top level of its file")
    source = ast.unparse(definition(function))
    collector = _released(source, function)
    exercises = [exercise, *filter(None, map(exercise_of, function.__globals__.values()))]
    for own in (own for own in exercises if hasattr(own, "solution") and collector.helpers):
        public = "\n".join(own.given_code("en"))
        for helper in collector.helpers:
            is_given = getattr(helper, "__given__", False) or source_text(helper) in public
            if helper in helpers_of(own.solution) and not is_given:
                raise AuthorError(
                    f"the steps are released, and with them {helper.__name__}, which the solution of {own.id} "
                    "uses. If students may have it, mark it with @given"
                )
    preamble = "\n".join([*collector.imports, *collector.statements.values()])
    return source, preamble, [name for name in collector.exercises if name != exercise.id]


def _released(source: str, implementation: Any, through_markers: bool = False) -> "_ReleaseCollector":
    collector = _ReleaseCollector(implementation, through_markers)
    collector.add_needs(parse_python(source).body[0], sys.modules[implementation.__module__])
    return collector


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
    """Gathers the top-level statements that a definition needs, each after those that it needs itself."""

    def __init__(self, implementation: Any, name: str) -> None:
        self.imports: dict[str, None] = {}
        self.statements: dict[str, str] = {}
        self._answer, self._name, self._seen = implementation, name, {name}

    def add(self, name: str, node: ast.stmt, module: ModuleType) -> None:
        self._localise_data(node, module)
        self.add_needs(node, module)
        self.statements[name] = ast.unparse(node)

    def add_value(self, name: str, function: Any) -> None:
        """Binds the name to what the function returns."""
        module, node = sys.modules[function.__module__], definition(function, f"compute_{name}")
        match node.body:
            case [ast.Return(value=ast.expr() as value)]:
                self.add(name, ast.Expr(value), module)
                self.statements[name] = f"{name} = {self.statements[name]}"
            case _:
                self.add(node.name, node, module)
                self.statements[name] = f"{name} = {node.name}()"

    def source(self) -> str:
        return "\n\n\n".join(filter(None, ["\n".join(self.imports), *self.statements.values()])) + "\n"

    def _localise_data(self, node: ast.stmt, module: ModuleType) -> None:
        """Each `data("train.csv")` becomes the path under which students have that file."""
        for call in (part for part in ast.walk(node) if isinstance(part, ast.Call)):
            if isinstance(call.func, ast.Name) and vars(module).get(call.func.id) is data:
                if call.args and isinstance(name := getattr(call.args[0], "value", None), str):
                    students_path(Path(module.__file__ or "").parent / name)
                call.func.id, call.keywords = "Path", []
                self.imports["from pathlib import Path"] = None

    def add_needs(self, node: ast.stmt, module: ModuleType) -> None:
        for used in free_names(node):
            if used not in vars(module):
                continue
            value, alias = names_of(module)[used], used
            # A wrong answer may be built on the right one, whose name it takes over here.
            if used == self._name and getattr(value, "solution", value) is not self._answer:
                alias = f"right_{used}"
            # Inside that right one, and inside a wrong class, its own name changes too.
            elif used == getattr(self._answer, "__name__", None) and value is self._answer:
                alias = self._name
            for part in ast.walk(node):
                if isinstance(part, ast.Name) and part.id == used:
                    part.id = alias
            self._define_once(alias, used, module)

    def add_exercises_named_by(self, function: Any) -> None:
        module = sys.modules[function.__module__]
        for used in free_names(definition(function)):
            if exercise_of(names_of(module).get(used)):
                self._define_once(used, used, module)

    def _define_once(self, alias: str, name: str, module: ModuleType) -> None:
        if alias not in self._seen:
            self._seen.add(alias)
            self._define(alias, name, module)

    def _define(self, alias: str, name: str, module: ModuleType) -> None:
        value = names_of(module)[name]
        if isinstance(value, Exercise) and value.is_value:
            return self.add_value(alias, vars(value)["solution"])
        value = getattr(value, "solution", value) if isinstance(value, Exercise) else value
        statement, origin = _binding(name, module)
        if isinstance(value, DataPath):
            self.imports["from pathlib import Path"] = None
            self.statements[alias] = f"{alias} = Path({json.dumps(students_path(value), ensure_ascii=False)})"
        elif isinstance(statement, ast.Import | ast.ImportFrom):
            self.imports[ast.unparse(statement)] = None
        elif is_authors(value, module):
            self._add_helper(alias, value)
        elif isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
            target = statement.targets[0] if isinstance(statement, ast.Assign) else statement.target
            target = ast.Name(alias) if isinstance(target, ast.Name) else target
            self.add(
                alias, parse_python(f"{ast.unparse(target)} = {ast.unparse(statement.value)}").body[0], origin
            )
        else:
            self.statements[alias] = f"{alias} = {value!r}"

    def _add_helper(self, name: str, helper: Any) -> None:
        self.add(name, definition(helper, name), sys.modules[helper.__module__])


class _ReleaseCollector(_Collector):
    """For code that students get: helpers keep their comments, and no solution comes along."""

    def __init__(self, implementation: Any, through_markers: bool) -> None:
        super().__init__(implementation, implementation.__name__)
        self.exercises: list[str] = []
        self.helpers: list[Any] = []
        self._through_markers = through_markers

    def _define(self, alias: str, name: str, module: ModuleType) -> None:
        if exercise := exercise_of(names_of(module)[name]):
            self.exercises.append(exercise.id)
        else:
            super()._define(alias, name, module)

    def _add_helper(self, name: str, helper: Any) -> None:
        if not has_markers(text := source_text(helper, name)) or self._through_markers:
            super()._add_helper(name, helper)
            self.statements[name] = text
            self.helpers.append(helper)


def is_authors(value: Any, module: ModuleType) -> bool:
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
    codes = [function.__code__ for function in functions if inspect.isfunction(function)]
    lines = {code.co_firstlineno for code in codes if code.co_filename == module.__file__}
    for first, node in _definitions(_tree(module)).get(implementation.__name__, []):
        if not lines or any(first <= line <= (node.end_lineno or 0) for line in lines):
            return node
    raise AuthorError(f"{implementation.__name__} must be written with `def` or `class` in one of your files")


def _registers(decorator: ast.expr, module: ModuleType) -> bool:
    while isinstance(decorator, ast.Call | ast.Attribute):
        decorator = decorator.func if isinstance(decorator, ast.Call) else decorator.value
    value = names_of(module).get(decorator.id) if isinstance(decorator, ast.Name) else None
    home = value.__name__ if inspect.ismodule(value) else getattr(value, "__module__", "")
    return home.partition(".")[0] == "autograder" or exercise_of(value) is not None


def _tree(module: ModuleType) -> ast.Module:
    return _parsed("".join(linecache.getlines(module.__file__ or "")))


_parsed = cache(parse_python)


@cache
def _definitions(tree: ast.Module) -> dict[str, list[tuple[int, Definition]]]:
    """By name, each with its first line."""
    found: dict[str, list[tuple[int, Definition]]] = {}
    for node in ast.walk(tree):
        if isinstance(node, Definition):
            first = min(part.lineno for part in (node, *node.decorator_list))
            found.setdefault(node.name, []).append((first, node))
    return found
