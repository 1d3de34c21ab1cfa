"""Rewrites an author's steps so that they go on after a statement has raised.

A generator ends with its first exception. So each statement gets a `try` of its own, and asks a monitor
first whether all that it needs is there. Each call into the student's code passes the monitor too.
"""

import ast
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType

from autograder.parsing import parse_python
from autograder.runner.names import root_name

MONITOR = "_steps_monitor"
_TEMPLATE = f"""
try:
    if {MONITOR}.begin(%(index)d):
        pass
except (Exception, SystemExit) as _steps_error:
    {MONITOR}.failed(%(index)d, _steps_error)
"""


@dataclass(frozen=True)
class Statement:
    top: int
    """The index of the top-level statement that this is, or is part of."""
    reads: frozenset[str]
    binds: frozenset[str]
    """At once. `binds_inside` adds what the statements in its body would bind."""
    binds_inside: frozenset[str]
    touches: frozenset[str]
    """The objects that it may leave unfinished if it raises."""
    label: str | None
    """If it yields under a label that is written out."""


@dataclass(frozen=True)
class Program:
    code: CodeType
    name: str
    statements: list[Statement]
    constants: frozenset[str]
    """The names that the steps read but that no statement can spoil: the answer, and all that is not local."""
    calls_other: list[bool]
    """For each watched call, whether it goes straight to another exercise's answer."""


def names(node: ast.AST, context: type[ast.expr_context]) -> frozenset[str]:
    return frozenset(n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context))


def definition_of(source: str) -> ast.FunctionDef:
    (function,) = parse_python(source).body
    assert isinstance(function, ast.FunctionDef)
    return function


@lru_cache(maxsize=64)
def rewritten(source: str, own_name: str, others: tuple[str, ...]) -> Program:
    function = definition_of(source)
    answer = [*function.args.posonlyargs, *function.args.args][0].arg
    local = names(function, ast.Store) | {
        node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)
    }
    constants = names(function, ast.Load) - local | {answer}
    statements: list[Statement] = []
    calls = _Calls(_from_student(function, {answer, own_name, *others}), set(others))
    function.body = [_guarded(node, top, statements, calls) for top, node in enumerate(function.body)]
    code = compile(ast.fix_missing_locations(ast.Module([function], [])), "<checks>", "exec")
    return Program(code, function.name, statements, constants, calls.calls_other)


def _from_student(function: ast.FunctionDef, found: set[str]) -> set[str]:
    """These names, and each that is bound to something made from one of them."""
    binders = [node for node in ast.walk(function) if isinstance(node, ast.Assign | ast.AnnAssign | ast.For)]
    while (
        more := {name for node in binders if names(node, ast.Load) & found for name in names(node, ast.Store)}
        - found
    ):
        found |= more
    return found


def _guarded(node: ast.stmt, top: int, statements: list[Statement], calls: "_Calls") -> ast.stmt:
    # A `while` could never end, and a `try` or a `suppress` is there to see the exception itself.
    is_open = isinstance(node, ast.For | ast.If) or (
        isinstance(node, ast.With)
        and not any(word in ast.unparse(node.items[0]) for word in ("suppress", "raises"))
    )
    bodies = {field: getattr(node, field) for field in ("body", "orelse") if is_open and hasattr(node, field)}
    binds_inside = names(node, ast.Store)
    vars(node).update(dict.fromkeys(bodies, ()))
    index = len(statements)
    statements.append(_described(node, top, binds_inside))
    calls.visit(node)
    for field, body in bodies.items():
        setattr(node, field, [_guarded(inner, top, statements, calls) for inner in body])
    (guard,) = parse_python(_TEMPLATE % {"index": index}).body
    guard.body[0].body = [node]  # type: ignore[attr-defined]
    return guard


def _described(node: ast.stmt, top: int, binds_inside: frozenset[str]) -> Statement:
    reads, binds = names(node, ast.Load), names(node, ast.Store)
    label, touches = None, reads
    match node:
        case ast.Expr(value=ast.Yield(value=ast.Tuple(elts=[first, _]))):
            label = first.value if isinstance(first, ast.Constant) and isinstance(first.value, str) else None
            methods = (
                n.func
                for n in ast.walk(node)
                if isinstance(n, ast.Call) and isinstance(n.func, ast.Attribute)
            )
            touches = frozenset(filter(None, map(root_name, methods)))
        case ast.AugAssign():
            reads |= binds
        case ast.FunctionDef() | ast.ClassDef():
            reads = binds = binds_inside = touches = frozenset()
    return Statement(top, reads, binds, binds_inside, touches, label)


class _Calls(ast.NodeTransformer):
    """Turns `f(x)` into `monitor.watched(3, f)(x)`, where `f` comes from the student."""

    def __init__(self, from_student: set[str], others: set[str]) -> None:
        self._from_student, self._others = from_student, others
        self.calls_other: list[bool] = []

    def visit_Call(self, node: ast.Call) -> ast.Call:
        is_watched = root_name(node.func) in self._from_student
        self.generic_visit(node)
        if is_watched:
            watched = ast.Attribute(ast.Name(MONITOR, ast.Load()), "watched", ast.Load())
            self.calls_other.append(isinstance(node.func, ast.Name) and node.func.id in self._others)
            node.func = ast.Call(watched, [ast.Constant(len(self.calls_other) - 1), node.func], [])
        return node
