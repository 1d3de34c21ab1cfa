"""The student's own code behind an answer, as trees, so that a changed tree can run in its place."""

import ast
import linecache
from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

from autograder.edits.edit import filled
from autograder.edits.scopes import Function
from autograder.runner import failures
from autograder.runner.answers import names_in
from autograder.runner.statements import split

MOST_NODES = 1500
_MOST_FUNCTIONS = 12
_LINES_AROUND = 6


@dataclass(frozen=True, eq=False)
class Source:
    node: Function
    file: str
    namespace: dict[str, Any]
    function: FunctionType | None = None
    """None where the node only holds statements from the top level."""
    is_other_answer: bool = False
    foreign_lines: Collection[int] = ()
    """They must run, but belong to something else."""

    def line(self, number: int) -> str:
        return linecache.getline(self.file, number).rstrip()

    def compiled(self) -> CodeType:
        """Inside a function that binds what the original takes from around it, such as `super()`'s class."""
        assert self.function
        wrapper = filled(f"def _wrapper({', '.join(self.function.__code__.co_freevars)}): pass")
        ast.fix_missing_locations(wrapper)
        is_lambda = isinstance(self.node, ast.Lambda)
        wrapper.body = [ast.copy_location(ast.Expr(self.node), self.node) if is_lambda else self.node]  # type: ignore[arg-type]
        (outer,) = _codes_in(compile(ast.Module([wrapper], []), self.file, "exec", dont_inherit=True))
        return _codes_in(outer)[-1]

    def run_as(self, code: CodeType, undo: ExitStack) -> None:
        """Until `undo` is closed."""
        assert self.function
        undo.callback(setattr, self.function, "__code__", self.function.__code__)
        setattr(self.function, "__code__", code)  # noqa: B010  (mypy takes the field for a method)

    def excerpt(self, node: Any) -> dict[str, Any]:
        """The fields of a `results.Excerpt` that marks this node."""
        # In a chain of methods over several lines, a call starts where the whole chain does.
        line = getattr(getattr(node, "func", None), "end_lineno", node.lineno)
        first = max(self.node.lineno, line - _LINES_AROUND)
        last = min(self.node.end_lineno or line, line + _LINES_AROUND)
        text = self.line(line).encode()
        is_part = isinstance(node, ast.expr) and node.end_lineno == node.lineno
        start, end = (len(text[:at].decode(errors="ignore")) for at in (node.col_offset, node.end_col_offset))
        return {
            **failures.whereabouts(self.file),
            "line": line,
            "columns": (start, end) if is_part else None,
            "first_line": first,
            "lines": [self.line(number)[:300] for number in range(first, last + 1)],
        }


def _codes_in(code: CodeType) -> list[CodeType]:
    return [part for part in code.co_consts if isinstance(part, CodeType)]


def function_sources(
    answer: Any, namespace: dict[str, Any], right: Collection[str], others: Collection[str]
) -> list[Source]:
    """`right` names answers that are to be left alone, and `others` further ones that are not."""
    own = _functions([answer], namespace, right)
    further = _functions([namespace.get(name) for name in others], namespace, right)
    functions = list(dict.fromkeys(own + further))[:_MOST_FUNCTIONS]
    found = ((function, _node_of(function.__code__)) for function in functions)
    return [Source(node, f.__code__.co_filename, f.__globals__, f, f not in own) for f, node in found if node]


def _functions(pending: list[Any], namespace: dict[str, Any], right: Collection[str]) -> list[FunctionType]:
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
                    if first == code.co_firstlineno and sum(1 for _ in ast.walk(node)) <= MOST_NODES:
                        return node
    return None
