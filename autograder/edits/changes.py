"""The changes of one node that turn a right program into a plausible wrong one, and back."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Div,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
_ALIKE = [
    *("mean sum", "max min", "maximum minimum", "amax amin", "argmax argmin", "any all", "std var"),
    *("exp exp2", "log log2 log10", "log1p expm1", "sqrt square", "sin cos", "floor ceil", "cumsum cumprod"),
    *("zeros ones", "zeros_like ones_like", "column_stack vstack hstack", "dot multiply"),
    *("rand randn", "normal uniform", "sigmoid tanh relu", "Sigmoid Tanh ReLU", "softmax log_softmax"),
    *("mse_loss l1_loss", "MSELoss L1Loss", "cross_entropy nll_loss", "CrossEntropyLoss NLLLoss", "SGD Adam"),
    *("binary_cross_entropy binary_cross_entropy_with_logits", "BCELoss BCEWithLogitsLoss"),
]
_SWAPS = {name: [other for other in row if other != name] for row in map(str.split, _ALIKE) for name in row}
_SWAPPED_BUILTINS = {"max", "min", "any", "all"}
_SYMMETRIC = {"max", "min", "maximum", "minimum", "logaddexp", "add", "multiply", "mse_loss", "l1_loss"}
# No valid input reaches these, so no case could tell a change in them.
_GUARDS = ast.Assert | ast.Raise
_KEPT_STATEMENTS = ast.Pass | ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom


def places(parent: ast.AST, top_level: bool = False) -> Iterator[tuple[ast.AST, Any, Any, ast.AST]]:
    """Each node, last, after its parent, the node or list that holds it, and its key there."""
    for name, value in ast.iter_fields(parent):
        if name in ("annotation", "returns", "decorator_list", "bases"):
            continue
        held = (
            [(value, *item) for item in enumerate(value)]
            if isinstance(value, list)
            else [(parent, name, value)]
        )
        for holder, key, node in held:
            if isinstance(node, ast.AST) and not _is_guard(node):
                if top_level or not isinstance(parent, ast.Module):
                    yield parent, holder, key, node
                if number(node) is None:
                    yield from places(node)


def _is_guard(node: ast.AST) -> bool:
    only_raises = isinstance(node, ast.If) and not node.orelse and isinstance(node.body[0], ast.Raise)
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return only_raises or is_docstring or isinstance(node, _GUARDS | ast.JoinedStr)


def put(holder: Any, key: Any, node: ast.AST) -> None:
    if isinstance(holder, list):
        holder[key] = node
    else:
        setattr(holder, key, node)


def changes(node: ast.AST, parent: ast.AST, variables: set[str]) -> Iterator[ast.AST]:
    if (value := number(node)) is not None:
        is_axis = isinstance(parent, ast.keyword) and parent.arg in ("axis", "dim")
        yield from map(_expression, _other_numbers(value, is_axis))
        return
    yield from (operator() for operator in OPERATORS.get(type(node), ()))
    if isinstance(node, ast.stmt) and not isinstance(node, _KEPT_STATEMENTS):
        yield ast.Pass()
    match node:
        case ast.Constant(value=bool(truth)):
            yield ast.Constant(not truth)
        case ast.Constant(value="mean" | "sum" as reduction):
            yield from map(ast.Constant, _SWAPS[reduction])
        case ast.BinOp(left, operator, right):
            yield from (left, right)
            is_signed = isinstance(operator, ast.Sub) and not _drops_the_sign(parent)
            if is_signed or isinstance(operator, ast.Div | ast.MatMult | ast.Pow):
                yield ast.BinOp(right, operator, left)
        case ast.UnaryOp(operand=inner) | ast.Attribute(value=inner, attr="T"):
            yield inner
        case ast.List([first, second], ast.Load()) | ast.Tuple([first, second], ast.Load()):
            yield with_fields(node, elts=[second, first])
        case ast.If(test=test) | ast.IfExp(test=test):
            yield with_fields(node, test=ast.UnaryOp(ast.Not(), test))
        case ast.Call():
            yield from _other_calls(node)
            if not isinstance(parent, ast.Expr):  # there it would be the same as dropping the statement
                yield from _without_call(node, variables)


def _drops_the_sign(node: ast.AST) -> bool:
    match node:
        case ast.BinOp(op=ast.Pow(), right=ast.Constant(value=2)):
            return True
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) | ast.Attribute(attr=name):
            return name in ("abs", "square", "norm")
    return False


def _without_call(call: ast.Call, variables: set[str]) -> Iterator[ast.AST]:
    """`x.f(...)` and `f(x)` become `x`."""
    owner = call.func
    while isinstance(owner, ast.Attribute):
        owner = owner.value
    if isinstance(call.func, ast.Attribute) and (not isinstance(owner, ast.Name) or owner.id in variables):
        yield call.func.value
    elif len(call.args) == 1 and not isinstance(call.args[0], ast.Starred):
        yield call.args[0]


def _other_calls(call: ast.Call) -> Iterator[ast.AST]:
    function, args = call.func, call.args
    name = function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")
    for other in _SWAPS.get(name, ()):
        if isinstance(function, ast.Attribute):
            yield with_fields(call, func=with_fields(function, attr=other))
        elif name in _SWAPPED_BUILTINS:
            yield with_fields(call, func=ast.Name(other))
    for dropped in call.keywords:
        yield with_fields(call, keywords=[keyword for keyword in call.keywords if keyword is not dropped])
    if any(isinstance(argument, ast.Starred) for argument in args):
        return
    stop = min(len(args), 2) - 1
    if name == "range" and args and number(args[stop]) is None:
        for operator in (ast.Sub(), ast.Add()):
            yield with_fields(
                call, args=[*args[:stop], ast.BinOp(args[stop], operator, ast.Constant(1)), *args[stop + 1 :]]
            )
    elif len(args) > 1 and name not in _SYMMETRIC:
        yield with_fields(call, args=[args[1], args[0], *args[2:]])
    if name == "Linear" and len(args) == 2 and not call.keywords:
        yield with_fields(call, keywords=[ast.keyword("bias", ast.Constant(False))])


def number(node: ast.AST) -> int | float | None:
    match node:
        case ast.Constant(value=int(value) | float(value)) if not isinstance(value, bool):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant() as inner) if (size := number(inner)) is not None:
            return -size
    return None


def _other_numbers(number: int | float, is_axis: bool) -> list[int | float]:
    if is_axis:
        return [0, 1, -1, -2]
    if isinstance(number, int):
        return [number + 1, number - 1]
    return [number * 2, number / 2, -number] if number else [1.0, -1.0]


def _expression(number: int | float) -> ast.expr:
    """With a sign of its own, so that a negative number gets its brackets."""
    return ast.UnaryOp(ast.USub(), ast.Constant(-number)) if number < 0 else ast.Constant(number)


def with_fields(node: Any, **fields: Any) -> Any:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
