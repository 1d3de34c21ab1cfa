"""Edits of a function's expressions: the changes that make mutants, and what a student may have left out."""

import ast
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, permutations
from typing import Any

from autograder.edits import changes
from autograder.edits.calls import other_calls
from autograder.edits.changes import with_fields
from autograder.edits.edit import Edit, filled, outline
from autograder.edits.proposals import Proposal, is_stored, just
from autograder.edits.scopes import Function, Scope
from autograder.edits.wrappings import is_value, wrappings

_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.MatMult, ast.Pow, ast.FloorDiv)
_COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq, ast.In, ast.NotIn)
_ORDERINGS = {ast.Lt, ast.LtE, ast.Gt, ast.GtE}
_STATISTICS = ("mean", "median", "sum", "min", "max", "count")
"""As pandas takes them by name."""


def expression_edits(function: Function, scope: Scope) -> Iterator[Edit]:
    variables = set(scope.variables)
    holder = ast.Module(function.body if isinstance(function.body, list) else [], [])
    found = list(changes.places(holder, top_level=True))
    if isinstance(function, ast.Lambda):
        found = [(function, function, "body", function.body), *changes.places(function.body)]
    called = {id(node.func) for _, _, _, node in found if isinstance(node, ast.Call)}
    for parent, owner, key, node in found:
        if is_stored(node) and not isinstance(node, ast.Tuple | ast.Name | ast.Subscript):
            continue
        proposals = [
            *_as_for_mutants(node, parent, variables),
            *_replacements(node, parent, scope, id(node) in called),
        ]
        if isinstance(node, ast.expr) and id(node) not in called and is_value(node, parent, scope):
            proposals += [
                (slip, rank, partial(filled, text, node))
                for slip, rank, text in wrappings(node, parent, key, scope)
            ]
        place = node if hasattr(node, "lineno") else getattr(node, "iter", parent)
        look = _look(node, parent, scope)
        for at, (slip, rank, make) in enumerate(proposals):
            pattern = look and rank <= 3 and (look, slip, at)
            yield Edit(slip, rank, _narrowed(place, make), partial(_slots, owner, key, make), pattern)
    for _, _, _, node in found:
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Return | ast.Expr):
            yield from _exchanges(node, scope)


def _look(node: ast.AST, parent: ast.AST, scope: Scope) -> Any:
    """What other nodes must share for an edit to be repeated there. None if it is not to be."""
    if isinstance(node, ast.Name):
        return None if scope.is_defined(node.id) else node.id
    if isinstance(node, ast.Call | ast.BinOp | ast.Subscript | ast.Attribute):
        return outline(node)
    return (type(node), outline(parent)) if isinstance(node, ast.operator | ast.cmpop) else None


def _exchanges(statement: ast.stmt, scope: Scope) -> Iterator[Edit]:
    """Two variables, or two numbers, each in the other's place."""
    found = [entry for entry in changes.places(statement) if not is_stored(entry[3])]
    names = [entry for entry in found if getattr(entry[3], "id", None) in scope.variables]
    numbers = [entry for entry in found if changes.number(entry[3]) is not None]
    for leaves in (names[:6], numbers[:6]):
        for (_, *here, one), (_, *there, other) in combinations(leaves, 2):
            if ast.dump(one) != ast.dump(other):
                yield Edit("order", 3, statement, just([(*here, other), (*there, one)]))


def _narrowed(place: Any, make: Callable[[], Any]) -> Any:
    """Of a call over several lines, the one argument that the edit takes out, or the first that it moves."""
    if isinstance(place, ast.Call) and place.lineno != place.end_lineno:
        new = make()
        left = {id(node) for node in ast.walk(new)}
        gone = [own for own in (*place.args, *place.keywords) if id(own) not in left]
        moved = [
            own for own, other in zip(place.args, getattr(new, "args", ()), strict=False) if own is not other
        ]
        return gone[0] if len(gone) == 1 else moved[0] if moved and not gone else place
    return getattr(place, "test", place)


def _slots(owner: Any, key: Any, make: Callable[[], Any]) -> list[tuple[Any, Any, Any]]:
    return [(owner, key, make())]


def _as_for_mutants(node: ast.AST, parent: ast.AST, variables: set[str]) -> Iterator[Proposal]:
    rank: float
    for new in changes.changes(node, parent, variables):
        if isinstance(new, ast.Pass):
            continue  # among the statements' edits
        if isinstance(node, ast.cmpop):
            slip, rank = "comparison", 0
        elif isinstance(node, ast.operator | ast.boolop):
            slip, rank = "operator", 0
        elif isinstance(node, ast.Constant) or changes.number(node) is not None:
            slip, rank = (
                "axis" if getattr(parent, "arg", "") in ("axis", "dim", "keepdims") else "constant",
                1 if changes.number(node) in (None, -1, 0, 0.5, 1, 2) else 2.5,
            )
        elif isinstance(node, ast.If | ast.IfExp):
            slip, rank = "condition", 1
        elif any(new is child for child in ast.walk(node)):
            slip, rank = "sign" if isinstance(getattr(node, "op", None), ast.USub) else "extra", 1
            rank += isinstance(node, ast.BinOp)
        elif isinstance(node, ast.Call) and isinstance(new, ast.Call) and new.func is not node.func:
            slip, rank = "function", 0
        elif isinstance(node, ast.Call) and isinstance(new, ast.Call) and not _is_exchange(node, new):
            slip, rank = "arguments", 1
        else:
            slip, rank = "order", 1
        yield slip, rank, just(new)


def _is_exchange(call: ast.Call, other: ast.Call) -> bool:
    return len(call.args) > 1 and other.args[:2] == call.args[1::-1]


def _replacements(node: ast.AST, parent: ast.AST, scope: Scope, is_called: bool) -> Iterator[Proposal]:
    match node:
        case ast.operator() | ast.cmpop():
            tried = {type(node), *changes.OPERATORS.get(type(node), ())}
            family = _ARITHMETIC if isinstance(node, ast.operator) else _COMPARISONS
            slip = "operator" if isinstance(node, ast.operator) else "comparison"
            for kind in (own for own in family if own not in tried):
                is_confused = (kind, type(node)) == (ast.MatMult, ast.Mult) or {
                    kind,
                    type(node),
                } <= _ORDERINGS
                yield slip, 1 if is_confused else 3, kind
        case ast.Name(id=name, ctx=ast.Store()):
            yield from (("name", 4.5, partial(ast.Name, other, ast.Store())) for other in scope.others(name))
        case ast.Name(id=name):
            # A list that holds itself can keep NumPy busy for ever.
            owner = getattr(getattr(getattr(parent, "func", None), "value", None), "id", None)
            for at, other in enumerate(own for own in scope.others(name) if own != owner):
                if not scope.is_defined(name):
                    yield "name", at / 2, partial(filled, other)
                else:
                    is_near = other[:3] in name or name[:3] in other or len(scope.variables) < 5
                    yield "name", 1 if other in scope.unused else 2 if is_near else 3, partial(filled, other)
            if not is_called and name in scope.variables:
                yield from (("name", 4, partial(filled, text)) for text in ("0", "1"))
                if name in scope.attributes:
                    yield "name", 2, partial(filled, f"self.{name}")
        case ast.Attribute(value=ast.Name(id="self"), attr=name):
            for other in (f"self.{own}" for own in scope.attributes[:16] if own != name):
                yield "name", 1 if other in scope.unused else 3, partial(filled, other)
        case ast.Attribute(value=ast.Name(id=module), attr=name) if members := scope.other_members(
            module, name
        ):
            yield from (("function", 0, partial(with_fields, node, attr=other)) for other in members)
        case ast.Attribute(attr="size" | "shape") if not is_called:
            yield "arguments", 2, partial(filled, "len(_)", node.value)
        case ast.Constant(value=str(text)):
            yield from (("constant", 2, partial(ast.Constant, own)) for own in scope.words if own != text)
            if text in _STATISTICS and isinstance(parent, ast.Call):
                yield from (("function", 2, partial(ast.Constant, own)) for own in _STATISTICS if own != text)
            elif isinstance(parent, ast.Subscript | ast.Call):
                others = (own for own in scope.keys if own != text and text in scope.keys)
                yield from (("name", 2, partial(ast.Constant, own)) for own in others)
        case ast.Constant(value=int() | float() | None):
            for other in (*scope.variables[:10], "0", "True", "False"):
                is_likely = other == "0" and isinstance(node.value, float)
                yield (
                    "constant",
                    0 if other in scope.unused else 1.5 if is_likely else 3.5,
                    partial(filled, other),
                )
            if isinstance(parent, ast.Assign):
                # The best so far. Another number may do for the public cases by chance.
                rank = 0.5 if ast.unparse(parent.targets[0]) in scope.compared else 2
                yield from (("constant", rank, partial(filled, f"float('{own}')")) for own in ("-inf", "inf"))
            yield from (("constant", 4, partial(filled, f"len({name})")) for name in scope.parameters[:4])
        case ast.Subscript(whole, index):
            if not is_stored(node):
                yield "extra", 2, just(whole)
            if scope.library and not isinstance(index, ast.Tuple):
                yield "axis", 2, partial(with_fields, node, slice=filled("x[:, _]", index).slice)
        case ast.Tuple(elts=parts) | ast.List(elts=parts):
            orders = list(permutations(parts))[1:] if len(parts) == 3 else []
            yield from (("order", 2, partial(with_fields, node, elts=list(order))) for order in orders)
            if isinstance(node.ctx, ast.Load):
                yield (
                    "type",
                    3,
                    partial(ast.List if isinstance(node, ast.Tuple) else ast.Tuple, parts, ast.Load()),
                )
                yield from (("extra", 2, just(part)) for part in parts[:2] if len(parts) < 3)
            else:
                yield "assignment", 2, partial(with_fields, node, elts=[*parts, ast.Name("_", ast.Store())])
            for at in range(len(parts)) if 2 < len(parts) < 7 else ():
                slip = "assignment" if is_stored(node) else "extra"
                yield slip, 2, partial(with_fields, node, elts=[*parts[:at], *parts[at + 1 :]])
        case ast.BoolOp(values=parts):
            yield from (("condition", 2, just(part)) for part in parts)
        case ast.Call():
            yield from other_calls(node, scope)
    if isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call | ast.Compare):
        yield from (("brackets", 2, make) for make in _other_brackets(node))
    if isinstance(node, ast.BinOp | ast.Call) and isinstance(parent, ast.Assign | ast.Return | ast.keyword):
        inside = dict.fromkeys(getattr(own, "id", "") for own in ast.walk(node))
        yield from (("extra", 3, partial(filled, own)) for own in inside if own in scope.variables)
        yield from (("name", 1, partial(filled, own)) for own in scope.unused)


def _other_brackets(node: ast.expr) -> Iterator[Callable[[], ast.expr]]:
    """The same symbols in the same order, grouped in another way."""
    match node:
        case ast.BinOp(left, outer, right):
            if isinstance(left, ast.BinOp):
                yield lambda: ast.BinOp(left.left, left.op, ast.BinOp(left.right, outer, right))
            if isinstance(right, ast.BinOp):
                yield lambda: ast.BinOp(ast.BinOp(left, outer, right.left), right.op, right.right)
            if isinstance(left, ast.UnaryOp):
                yield lambda: ast.UnaryOp(left.op, ast.BinOp(left.operand, outer, right))
            if isinstance(left, ast.Call) and len(left.args) == 1:
                yield lambda: with_fields(left, args=[ast.BinOp(left.args[0], outer, right)])
        case ast.UnaryOp(sign, ast.BinOp() as inner):
            yield lambda: ast.BinOp(ast.UnaryOp(sign, inner.left), inner.op, inner.right)
        case ast.Call(args=[ast.BinOp() as inner]):
            yield lambda: ast.BinOp(with_fields(node, args=[inner.left]), inner.op, inner.right)
        case ast.Compare(ast.BinOp() as inner, comparisons, others):
            yield lambda: ast.BinOp(inner.left, inner.op, ast.Compare(inner.right, comparisons, others))
