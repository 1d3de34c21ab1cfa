"""Edits of a function's expressions: the changes that make mutants, and what a student may have left out."""

import ast
from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations
from typing import Any

from autograder.edits import changes
from autograder.edits.changes import with_fields
from autograder.edits.edit import Edit, filled
from autograder.edits.scopes import Function, Scope

Proposal = tuple[str, int, Callable[[], Any]]
"""The slip, the rank, and what makes the node's replacement."""

_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.MatMult, ast.Pow, ast.FloorDiv)
_COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq, ast.In, ast.NotIn)
_REDUCTIONS = {"sum", "mean", "max", "min", "amax", "amin", "std", "var", "argmax", "argmin", "norm", "prod"}
_ALONG_AN_AXIS = _REDUCTIONS | {
    "logsumexp",
    "softmax",
    "log_softmax",
    "cumsum",
    "stack",
    "concatenate",
    "cat",
    "squeeze",
}
_ALSO_ALIKE = [
    *("max maximum", "min minimum", "append extend", "remove pop", "dot outer", "abs square", "log log1p"),
    *(
        "exp expm1",
        "sorted list tuple set",
        "max argmax",
        "min argmin",
        "mean median",
        "reshape transpose permute",
    ),
    *("train eval", "count index", "cat stack", "round floor", "sort sorted", "empty zeros", "len sum"),
    *("MaxPool2d AvgPool2d", "max_pool2d avg_pool2d", "Dropout Dropout2d", "rand randn", "uniform normal"),
]


def expression_edits(function: Function, scope: Scope) -> Iterator[Edit]:
    variables = set(scope.variables)
    holder = ast.Module(function.body if isinstance(function.body, list) else [], [])
    found = list(changes.places(holder, top_level=True))
    if isinstance(function, ast.Lambda):
        found = [(function, function, "body", function.body), *changes.places(function.body)]
    called = {id(node.func) for _, _, _, node in found if isinstance(node, ast.Call)}
    for parent, owner, key, node in found:
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del) and not isinstance(
            node, ast.Tuple | ast.Name
        ):
            continue
        proposals = [
            *_as_for_mutants(node, parent, variables),
            *_replacements(node, parent, scope, id(node) in called),
        ]
        if isinstance(node, ast.expr) and id(node) not in called and _is_value(node, parent, key, scope):
            proposals += [
                (slip, rank, partial(filled, text, node))
                for slip, rank, text in _wrappings(node, parent, key, scope)
            ]
        place = node if hasattr(node, "lineno") else getattr(node, "iter", parent)
        for slip, rank, make in proposals:
            yield Edit(slip, rank, _narrowed(place, make), partial(_slots, owner, key, make))


def _narrowed(place: Any, make: Callable[[], Any]) -> Any:
    """Of a call over several lines, the one argument that the edit takes out."""
    if isinstance(place, ast.Call) and place.lineno != place.end_lineno:
        left = {id(node) for node in ast.walk(make())}
        gone = [own for own in (*place.args, *place.keywords) if id(own) not in left]
        return gone[0] if len(gone) == 1 else place
    return getattr(place, "test", place)


def _slots(owner: Any, key: Any, make: Callable[[], Any]) -> list[tuple[Any, Any, Any]]:
    return [(owner, key, make())]


def _just(node: Any) -> Callable[[], Any]:
    return lambda: node


def _as_for_mutants(node: ast.AST, parent: ast.AST, variables: set[str]) -> Iterator[Proposal]:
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
                1,
            )
        elif isinstance(node, ast.If | ast.IfExp):
            slip, rank = "condition", 1
        elif any(new is child for child in ast.walk(node)):
            slip, rank = "sign" if isinstance(getattr(node, "op", None), ast.USub) else "extra", 1
        elif isinstance(node, ast.Call) and isinstance(new, ast.Call) and new.func is not node.func:
            slip, rank = "function", 0
        elif isinstance(node, ast.Call) and isinstance(new, ast.Call) and new.args[:2] != node.args[1::-1]:
            slip, rank = "arguments", 1
        else:
            slip, rank = "order", 1
        yield slip, rank, _just(new)


def _replacements(node: ast.AST, parent: ast.AST, scope: Scope, is_called: bool) -> Iterator[Proposal]:
    match node:
        case ast.operator() | ast.cmpop():
            tried = {type(node), *changes.OPERATORS.get(type(node), ())}
            family = _ARITHMETIC if isinstance(node, ast.operator) else _COMPARISONS
            slip = "operator" if isinstance(node, ast.operator) else "comparison"
            yield from ((slip, 2, other) for other in family if other not in tried)
        case ast.Name(id=name, ctx=ast.Store()):
            yield from (("name", 3, partial(ast.Name, other, ast.Store())) for other in scope.others(name))
        case ast.Name(id=name):
            rank = 2 if scope.is_defined(name) else 0
            yield from (("name", rank, partial(filled, other)) for other in scope.others(name))
            if not is_called and name in scope.variables:
                yield from (("name", 4, partial(filled, text)) for text in ("0", "1"))
                if name in scope.attributes:
                    yield "name", 2, partial(filled, f"self.{name}")
        case ast.Attribute(value=ast.Name(id="self"), attr=name):
            yield from (
                ("name", 2, partial(filled, f"self.{other}")) for other in scope.attributes if other != name
            )
        case ast.Attribute(attr="size" | "shape") if not is_called:
            yield "arguments", 2, partial(filled, "len(_)", node.value)
        case ast.Constant(value=int() | float() | None):
            yield from (
                ("constant", 3, partial(filled, other))
                for other in (*scope.variables[:10], "0", "True", "False")
            )
            yield from (("constant", 4, partial(filled, f"len({name})")) for name in scope.parameters[:4])
        case ast.Subscript(value=whole):
            yield "extra", 2, _just(whole)
        case ast.Tuple(elts=parts) | ast.List(elts=parts):
            orders = list(permutations(parts))[1:] if len(parts) == 3 else []
            yield from (("order", 2, partial(with_fields, node, elts=list(order))) for order in orders)
            if isinstance(node.ctx, ast.Load):
                other = ast.List if isinstance(node, ast.Tuple) else ast.Tuple
                yield "type", 2, partial(other, parts, ast.Load())
                yield from (("extra", 2, _just(part)) for part in parts[:2] if len(parts) < 3)
        case ast.BoolOp(values=parts):
            yield from (("condition", 2, _just(part)) for part in parts)
        case ast.Call():
            yield from _other_calls(node, scope)
    if isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call | ast.Compare):
        yield from (("brackets", 2, make) for make in _other_brackets(node))


def _other_calls(call: ast.Call, scope: Scope) -> Iterator[Proposal]:
    function = call.func
    name = function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")
    alike = [other for row in map(str.split, _ALSO_ALIKE) if name in row for other in row if other != name]
    for other in alike:
        renamed = with_fields(function, **{"attr" if isinstance(function, ast.Attribute) else "id": other})
        yield "function", 2, partial(with_fields, call, func=renamed)
    is_for_numbers = isinstance(function, ast.Name) or ast.unparse(function).startswith("math.")
    library = scope.library("np", "torch")
    if library and is_for_numbers and name not in scope.outer:
        for other in (name, *alike[:1]):
            yield "function", 1, partial(with_fields, call, func=filled(f"{library}.{other}"))
    given = {keyword.arg for keyword in call.keywords}
    if name in _ALONG_AN_AXIS:
        axes: list[dict[str, Any]] = (
            [{}] if given & {"axis", "dim"} else [{"axis": axis} for axis in (-1, 0, 1)]
        )
        kept = [] if given & {"keepdims", "keepdim"} or name not in _REDUCTIONS else [{"keepdims": True}]
        for added in filter(None, [*axes, *(axis | keep for axis in [*axes, {}] for keep in kept)]):
            keywords = [ast.keyword(key, ast.Constant(value)) for key, value in added.items()]
            yield "axis", 1, partial(with_fields, call, keywords=[*call.keywords, *keywords])
    if call.args:
        yield "arguments", 2 + (len(call.args) == 1), partial(with_fields, call, args=call.args[:-1])
    if len(call.args) > 1:
        yield from (("extra", 2, _just(argument)) for argument in call.args[:2])
    yield from (
        ("arguments", 4, partial(with_fields, call, args=[*call.args, filled(own)]))
        for own in scope.variables[:4]
    )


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


def _is_value(node: ast.expr, parent: ast.AST, key: Any, scope: Scope) -> bool:
    """Whether it is something that is computed, as opposed to a library, a target or a piece of syntax."""
    if isinstance(node, ast.Name):
        return isinstance(node.ctx, ast.Load) and node.id in scope.variables
    is_syntax = isinstance(node, ast.Constant | ast.Slice | ast.Starred | ast.Lambda) or isinstance(
        parent, ast.Expr
    )
    return not is_syntax and not isinstance(getattr(node, "ctx", None), ast.Store)


def _wrappings(node: ast.expr, parent: ast.AST, key: Any, scope: Scope) -> Iterator[tuple[str, int, str]]:
    """Templates around the node. A statement's whole value is the likeliest to lack something."""
    late = 0 if isinstance(parent, ast.stmt | ast.Lambda) else 2
    library = scope.library("np", "torch")
    if key == "iter":
        yield from (
            ("loop", 2, text)
            for text in ("range(len(_))", "enumerate(_)", "range(_)", "list(_)", "reversed(_)")
        )
        return
    if isinstance(node, ast.Attribute):
        yield "call", 1, "_()"
    if key == "test" or isinstance(node, ast.Compare | ast.BoolOp):
        yield "condition", 3, "not _"
        return
    if isinstance(node, ast.Tuple | ast.List):
        return
    yield from (("off_by_one", 3 + late // 2, text) for text in ("_ + 1", "_ - 1"))
    yield "sign", 3 + late // 2, "-_"
    if isinstance(node, ast.Name | ast.Subscript | ast.Attribute):
        yield "copy", 3 + late, "_.copy()"
        yield from (("index", 4 if not library else 6, text) for text in ("_[0]", "_[1]", "[_]", "len(_)"))
    yield from (("type", 4 + late if not library else 7, text) for text in ("list(_)", "tuple(_)"))
    if not library:
        return
    yield "transpose", 3, "_.T"
    arrays = scope.parameters[:3]
    yield from (
        ("factor", 4 + late, text) for text in ("2 * _", "_ / 2", *(f"_ / len({own})" for own in arrays))
    )
    yield from (("reduction", 4 + late, text) for text in ("_.sum()", "_.mean()"))
    shapes = (
        "_[:, None]",
        "_.ravel()",
        *(f"_.reshape({own}.shape)" for own in scope.variables[:4]),
        "_.reshape(len(_), -1)",
    )
    yield from (("shape", 4 + late, text) for text in shapes)
    functions = (f"{library}.{name}(_)" for name in ("sqrt", "abs", "exp", "log"))
    yield from (("missing", 4 + late, text) for text in ("1 - _", "_ ** 2", "1 / _", "_ > 0", *functions))
    yield from (
        ("missing", 5 + late, f"_ {operator} {own}") for own in scope.variables[:8] for operator in "+-*/"
    )
    if isinstance(node, ast.Name | ast.Attribute):
        yield from (("missing", 7, f"_ ** {own}") for own in scope.variables[-4:])
    if scope.library("torch"):
        yield from (
            ("missing", 5 + late, f"_.{name}()") for name in ("item", "detach", "sigmoid", "relu", "tanh")
        )
