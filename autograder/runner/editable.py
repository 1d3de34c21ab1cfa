"""The student's own functions behind an answer, with their source, so that an edit can take a function's place."""

import ast
import difflib
import linecache
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

from autograder.edits.edit import Edit, filled
from autograder.edits.expressions import expression_edits
from autograder.edits.scopes import NUMPY, Function, Scope
from autograder.edits.statements import statement_edits
from autograder.runner import failures
from autograder.runner.answers import names_in
from autograder.runner.statements import split

_MOST_FUNCTIONS = 12
_MOST_NODES = 1500
_LINES_AROUND = 6


@dataclass(frozen=True, eq=False)
class _Source:
    function: FunctionType
    node: Function
    file: str
    is_other_answer: bool

    def compiled(self) -> CodeType:
        """Inside a function that binds what the original takes from around it, such as `super()`'s class."""
        wrapper = filled(f"def _wrapper({', '.join(self.function.__code__.co_freevars)}): pass")
        ast.fix_missing_locations(wrapper)
        wrapper.body = [
            ast.copy_location(ast.Expr(self.node), self.node)
            if isinstance(self.node, ast.Lambda)
            else self.node
        ]
        (outer,) = _codes_in(compile(ast.Module([wrapper], []), self.file, "exec", dont_inherit=True))
        return _codes_in(outer)[-1]


def _codes_in(code: CodeType) -> list[CodeType]:
    return [part for part in code.co_consts if isinstance(part, CodeType)]


class Editable:
    def __init__(self, sources: list[_Source], given: Sequence[str], numeric: bool) -> None:
        self._sources, self._given, self._numeric = sources, set(given), numeric
        self.files = {source.file for source in sources}
        self._lists: dict[tuple[int, ...], list[tuple[_Source, Edit]]] = {}

    def apply(self, path: Sequence[int], undo: ExitStack) -> None:
        """Until `undo` is closed, the functions run with these edits."""
        for source in {source for source, _ in self._edit_trees(path, undo)}:
            undo.callback(setattr, source.function, "__code__", source.function.__code__)
            source.function.__code__ = source.compiled()

    def describe(self, path: Sequence[int]) -> dict[str, Any]:
        before = self._unparsed()
        with ExitStack() as undo:
            places = [_place(*made) for made in self._edit_trees(path, undo)]
            changed = (
                [line for line in difflib.ndiff(before, self._unparsed()) if line[0] in "+-"] if path else []
            )
            following = [] if len(path) > 2 else self._following(tuple(path))
        return {
            "places": places,
            "repair": "\n".join(f"{line[0]} {line[2:].strip()}" for line in changed).replace(NUMPY, "np")[
                :1000
            ],
            "following": [
                f"{edit.slip} {edit.rank + 3 * source.is_other_answer} {edit.place.lineno}"
                for source, edit in following
            ],
        }

    def _unparsed(self) -> list[str]:
        return [line for source in self._sources for line in ast.unparse(source.node).split("\n")]

    def _edit_trees(self, path: Sequence[int], undo: ExitStack) -> list[tuple[_Source, Edit]]:
        made = []
        for depth, number in enumerate(path):
            source, edit = self._following(tuple(path[:depth]))[number]
            undo.callback(edit.apply())
            made.append((source, edit))
        return made

    def _following(self, path: tuple[int, ...]) -> list[tuple[_Source, Edit]]:
        """While the edits of this path are applied."""
        if path not in self._lists:
            self._lists[path] = [
                (source, edit)
                for source in self._sources
                for edit in _edits_of(source, self._numeric)
                if edit.slip in ("statement_missing", "return")
                or _line(source.file, edit.place.lineno).strip() not in self._given
            ]
        return self._lists[path]


def _edits_of(source: _Source, numeric: bool) -> Iterator[Edit]:
    outer = {name for name in source.function.__globals__ if not name.startswith("_")}
    scope = Scope.of(source.node, outer | {NUMPY} if numeric and not outer & {"np", "torch"} else outer)
    yield from expression_edits(source.node, scope)
    if isinstance(source.node, ast.FunctionDef):
        yield from statement_edits(source.node, scope)


def _line(file: str, number: int) -> str:
    return linecache.getline(file, number).rstrip()


def _place(source: _Source, edit: Edit) -> dict[str, Any]:
    node, line = edit.place, edit.place.lineno
    first, last = (
        max(source.node.lineno, line - _LINES_AROUND),
        min(source.node.end_lineno or line, line + _LINES_AROUND),
    )
    text = _line(source.file, line).encode()
    is_part = isinstance(node, ast.expr) and node.end_lineno == line
    start, end = (len(text[:at].decode(errors="ignore")) for at in (node.col_offset, node.end_col_offset))
    return {
        **failures.whereabouts(source.file),
        "line": line,
        "slip": edit.slip,
        "columns": (start, end) if is_part else None,
        "first_line": first,
        "lines": [_line(source.file, number)[:300] for number in range(first, last + 1)],
    }


_last: tuple[Any, Editable] | None = None


def editable(
    answer: Any,
    namespace: dict[str, Any],
    right: list[str],
    others: list[str],
    given: list[str],
    numeric: bool = False,
) -> Editable:
    """`right` names answers that are not to be edited, `others` further ones that are, and `given` the stub's lines."""
    global _last
    own = _functions([answer], namespace, right)
    further = [
        f for f in _functions([namespace.get(name) for name in others], namespace, right) if f not in own
    ]
    key = ([function.__code__ for function in own + further], own, given)
    if _last is None or _last[0] != key:
        found = ((function, _node_of(function.__code__)) for function in (own + further)[:_MOST_FUNCTIONS])
        sources = [_Source(f, node, f.__code__.co_filename, f in further) for f, node in found if node]
        _last = key, Editable(sources, given, numeric)
    return _last[1]


def _functions(pending: list[Any], namespace: dict[str, Any], right: list[str]) -> list[FunctionType]:
    """Those of the student's that these objects can reach by name, in the order in which they are met."""
    found: list[FunctionType] = []
    met = {id(namespace.get(name)) for name in right}
    for item in pending:
        if id(item) in met or len(pending) > 500:
            continue
        met.add(id(item))
        if isinstance(item, type):
            bases = [
                base for base in item.__mro__ if base.__module__ == item.__module__ and id(base) not in met
            ]
            pending += (
                [*bases, *vars(item).values()]
                if item.__module__ in (namespace.get("__name__"), "__main__")
                else []
            )
        elif isinstance(item, FunctionType) and (
            item.__globals__ is namespace or item.__code__.co_filename.startswith("<helper ")
        ):
            found.append(item)
            pending += [item.__globals__.get(name) for name in sorted(names_in(item.__code__))]
        if (
            isinstance(item, FunctionType | property | staticmethod | classmethod)
            or type(item).__name__ == "vectorize"
        ):
            pending += [getattr(item, name, None) for name in ("__wrapped__", "fget", "pyfunc")]
    return found


def _node_of(code: CodeType) -> Function | None:
    for statement in split("".join(linecache.getlines(code.co_filename))):
        if statement.node and statement.line <= code.co_firstlineno <= (statement.node.end_lineno or 0):
            for node in ast.walk(statement.node):
                if isinstance(node, Function) and getattr(node, "name", "<lambda>") == code.co_name:
                    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
                    if first == code.co_firstlineno and sum(1 for _ in ast.walk(node)) <= _MOST_NODES:
                        return node
    return None
