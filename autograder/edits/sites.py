"""The places in a function at which a value can be seen or replaced, and the statements that can be blamed for one."""

import ast
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from autograder.edits import changes
from autograder.edits.edit import Edit, filled
from autograder.edits.proposals import called_name, is_stored

TRACER = "__tracer__"
_SIMPLE = ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Return | ast.Expr


@dataclass(frozen=True)
class Site:
    number: int
    holder: Any
    key: Any
    node: Any
    """An expression, or a statement that changes `variable`."""
    place: Any
    variable: str = ""
    before: int | None = None
    """The site of that variable before the statement."""


@dataclass(frozen=True)
class Step:
    """A statement that runs whenever its function does. Under a condition, the fault could lie in that."""

    line: int
    reads: list[list[int]]
    """For each value that goes in, its sites: `state`, and then `state['m']`."""
    parts: list[int]
    """The site of what comes out, and then those within it."""
    is_all: bool
    """The function has no other statement."""
    body: int | None
    """In a loop: a site that shows whether the loop got as far as the statement."""


def steps_in(
    function: ast.FunctionDef, helpers: Collection[str], first: int
) -> tuple[list[Site], list[Step]]:
    """Sites are numbered from `first`. What one of the `helpers` returns counts as going into a statement."""
    found = list(changes.places(ast.Module(function.body, []), top_level=True))
    parents = {id(node): parent for parent, _, _, node in found}
    values = [entry[1:] for entry in found if _is_value(entry[3], entry[0])]
    sites = [Site(at, *entry, entry[2]) for at, entry in enumerate(values, first)]
    numbers = {id(site.node): site.number for site in sites}
    local = {"self", *(getattr(node, "arg", None) for node in ast.walk(function.args)), *_bound(function)}
    helpers = {*helpers, *(own.name for own in ast.walk(function) if isinstance(own, ast.FunctionDef))}
    body = [own for own in function.body if not isinstance(getattr(own, "value", None), ast.Constant)]

    def chain(node: ast.AST) -> Iterator[int]:
        while id(node) in numbers:
            yield numbers[id(node)]
            parent = parents[id(node)]
            if not isinstance(parent, ast.Attribute | ast.Subscript) or parent.value is not node:
                return
            node = parent

    steps = []
    for block, at, statement in _unconditional(function.body):
        outer: Any = block[at]
        if _is_start_value(statement, block[at + 1 :]):
            continue
        reads = []
        variable = _changed_by(statement)
        if variable:
            before = Site(first + len(sites), None, None, None, statement)
            sites += [before, Site(before.number + 1, block, at, outer, statement, variable, before.number)]
            whole, reads = before.number + 1, [[before.number]]
        elif outer is statement and not isinstance(statement, ast.Expr) and id(statement.value) in numbers:
            whole = numbers[id(statement.value)]
        else:
            continue
        inner = {variable, *(_bound(outer) if outer is not statement else _bound(statement.value))}
        for node in (node for node in ast.walk(outer) if id(node) in numbers):
            if (called := called_name(node)) and called in helpers:
                reads.append([numbers[id(node)]])
            elif isinstance(node, ast.Name) and node.id in local - inner:
                sites_of_name = list(chain(node))
                reads += [sites_of_name] if node.id != "self" or sites_of_name[1:] else []
        within = (
            node for node in ast.walk(statement.value) if isinstance(node, ast.BinOp | ast.Call | ast.Compare)
        )
        parts = [whole, *(numbers[id(node)] for node in within if numbers.get(id(node), whole) != whole)]
        reached = None if outer is statement else numbers.get(id(statement.value))
        steps.append(Step(statement.lineno, reads, parts, len(body) == 1, reached))
    return sites, steps


def _is_value(node: ast.AST, parent: ast.AST) -> bool:
    if not isinstance(node, ast.expr) or is_stored(node):
        return False
    is_syntax = any(isinstance(own, ast.Slice | ast.Starred) for own in (node, *getattr(node, "elts", ())))
    return not (is_syntax or isinstance(parent, ast.pattern) or getattr(parent, "func", None) is node)


def _bound(node: ast.AST) -> set[str]:
    names = (own for own in ast.walk(node) if isinstance(own, ast.Name) and isinstance(own.ctx, ast.Store))
    return {own.id for own in names} | {own.arg for own in ast.walk(node) if isinstance(own, ast.arg)}


def _unconditional(block: list[ast.stmt]) -> Iterator[tuple[list[ast.stmt], int, Any]]:
    """Each simple statement with its place, which is that of the loops around it if they hold nothing else."""
    for at, outer in enumerate(block):
        statement = outer
        while isinstance(statement, ast.For) and len(statement.body) == 1 and not statement.orelse:
            statement = statement.body[0]
        if isinstance(statement, _SIMPLE) and statement.value:
            yield block, at, statement
        elif isinstance(outer, ast.With):
            yield from _unconditional(outer.body)
        if not isinstance(outer, ast.FunctionDef) and any(
            isinstance(own, ast.Return) for own in ast.walk(outer)
        ):
            return


def _is_start_value(statement: ast.stmt, below: list[ast.stmt]) -> bool:
    """Of a variable that a loop or branch goes on to change. A final value put there may outlast their faults."""
    if not isinstance(statement, ast.Assign):
        return False
    is_fixed = not any(isinstance(own, ast.Name) for own in ast.walk(statement.value))
    kinds = (ast.For, ast.While, ast.If) if is_fixed else (ast.For, ast.While)
    inner = [own for outer in below if isinstance(outer, kinds) for own in ast.walk(outer)]
    changed = {_changed_by(own) for own in inner if isinstance(own, ast.stmt)}
    changed.update(*(_bound(target) for own in inner for target in getattr(own, "targets", ())))
    return any(changed & _bound(target) for target in statement.targets)


def _changed_by(statement: ast.stmt) -> str:
    """The variable that it works on in place."""
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"))):
            return name
        case ast.AugAssign(target) | ast.Assign([ast.Subscript() as target]):
            while isinstance(target, ast.Subscript):
                target = target.value  # type: ignore[assignment]
            return getattr(target, "id", "")
    return ""


@contextmanager
def traced(sites: list[Site]) -> Iterator[None]:
    """Meanwhile, the tree asks the tracer for each site's value, or else shows it what was computed."""
    with ExitStack() as undo:
        for site in (site for site in sites if site.node):
            has, given = (f"{TRACER}.{method}({site.number})" for method in ("has", "given"))
            if name := site.variable:
                saw = [f"{TRACER}.saw({number}, {name})" for number in (site.before, site.number)]
                new = filled(f"if {has}: {name} = {given}\nelse: {'; '.join(saw)}")
                new.orelse.insert(1, site.node)
            else:
                new = filled(f"{given} if {has} else {TRACER}.saw({site.number}, _)", site.node)
            undo.callback(Edit("", 0, site.node, partial(list, [(site.holder, site.key, new)])).apply())
        yield
