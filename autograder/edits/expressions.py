"""Edits of a function's expressions: the changes that make mutants, and what a student may have left out."""

import ast
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, permutations
from types import FunctionType
from typing import Any

from autograder.edits import changes
from autograder.edits.changes import with_fields
from autograder.edits.edit import Edit, filled, outline
from autograder.edits.scopes import Function, Scope

Proposal = tuple[str, float, Callable[[], Any]]
"""The slip, the rank, and what makes the node's replacement."""

_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div, ast.MatMult, ast.Pow, ast.FloorDiv)
_COMPARISONS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq, ast.In, ast.NotIn)
_ORDERINGS = {ast.Lt, ast.LtE, ast.Gt, ast.GtE}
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
_FORGOTTEN: dict[str, Sequence[str]] = {
    "reset_index": ["drop=True"],
    "dropout": ["training=self.training"],
    "Conv2d": ["padding=1"],
    "DataLoader": ["shuffle=True"],
    **dict.fromkeys(
        ["std", "var"],
        (
            "ddof=0",
            "ddof=1",
            "correction=0",
        ),
    ),
    **dict.fromkeys(["array", "asarray", "zeros_like", "empty_like"], ("dtype=float",)),
}
"""By function, the keyword arguments that it is often called without."""
_DOWNWARDS: dict[str, Sequence[str]] = {
    "sorted": ["reverse=True"],
    "sort": ["reverse=True", "descending=True"],
    "argsort": ["descending=True"],
    **dict.fromkeys(["sort_values", "sort_index"], ("ascending=False",)),
}
"""By function that sorts, the keyword arguments that turn it round."""
_STATISTICS = ("mean", "median", "sum", "min", "max", "count")
"""As pandas takes them by name."""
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
    *("MaxPool2d AvgPool2d", "max_pool2d avg_pool2d", "Dropout Dropout2d", "sum prod", "sign heaviside"),
    *(
        "xlabel ylabel",
        "set_xlabel set_ylabel",
        "plot scatter",
        "dropna fillna",
        "loc iloc",
        "count size nunique",
    ),
    *("Sigmoid Softmax", "Parameter Tensor", "view reshape", "step zero_grad"),
]


def expression_edits(function: Function, scope: Scope) -> Iterator[Edit]:
    variables = set(scope.variables)
    holder = ast.Module(function.body if isinstance(function.body, list) else [], [])
    found = list(changes.places(holder, top_level=True))
    if isinstance(function, ast.Lambda):
        found = [(function, function, "body", function.body), *changes.places(function.body)]
    called = {id(node.func) for _, _, _, node in found if isinstance(node, ast.Call)}
    for parent, owner, key, node in found:
        if _is_stored(node) and not isinstance(node, ast.Tuple | ast.Name | ast.Subscript):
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
    found = [entry for entry in changes.places(statement) if not _is_stored(entry[3])]
    names = [entry for entry in found if getattr(entry[3], "id", None) in scope.variables]
    numbers = [entry for entry in found if changes.number(entry[3]) is not None]
    for leaves in (names[:6], numbers[:6]):
        for (_, *here, one), (_, *there, other) in combinations(leaves, 2):
            if ast.dump(one) != ast.dump(other):
                yield Edit("order", 3, statement, _just([(*here, other), (*there, one)]))


def _is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)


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
        yield slip, rank, _just(new)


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
                yield "constant", 0 if other in scope.unused else 3.5, partial(filled, other)
            if isinstance(parent, ast.Assign):
                # The best so far. Another number may do for the public cases by chance.
                rank = 0.5 if ast.unparse(parent.targets[0]) in scope.compared else 2
                yield from (("constant", rank, partial(filled, f"float('{own}')")) for own in ("-inf", "inf"))
            yield from (("constant", 4, partial(filled, f"len({name})")) for name in scope.parameters[:4])
        case ast.Subscript(whole, index):
            if not _is_stored(node):
                yield "extra", 2, _just(whole)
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
                yield from (("extra", 2, _just(part)) for part in parts[:2] if len(parts) < 3)
            else:
                yield "assignment", 2, partial(with_fields, node, elts=[*parts, ast.Name("_", ast.Store())])
            for at in range(len(parts)) if 2 < len(parts) < 7 else ():
                slip = "assignment" if _is_stored(node) else "extra"
                yield slip, 2, partial(with_fields, node, elts=[*parts[:at], *parts[at + 1 :]])
        case ast.BoolOp(values=parts):
            yield from (("condition", 2, _just(part)) for part in parts)
        case ast.Call():
            yield from _other_calls(node, scope)
    if isinstance(node, ast.BinOp | ast.UnaryOp | ast.Call | ast.Compare):
        yield from (("brackets", 2, make) for make in _other_brackets(node))
    if isinstance(node, ast.BinOp | ast.Call) and isinstance(parent, ast.Assign | ast.Return | ast.keyword):
        inside = dict.fromkeys(getattr(own, "id", "") for own in ast.walk(node))
        yield from (("extra", 3, partial(filled, own)) for own in inside if own in scope.variables)
        yield from (("name", 1, partial(filled, own)) for own in scope.unused)


def _other_calls(call: ast.Call, scope: Scope) -> Iterator[Proposal]:
    function, name = call.func, _called(call)
    alike = [other for row in map(str.split, _ALSO_ALIKE) if name in row for other in row if other != name]
    for other in alike:
        renamed = with_fields(function, **{"attr" if isinstance(function, ast.Attribute) else "id": other})
        yield "function", 2, partial(with_fields, call, func=renamed)
    is_for_numbers = isinstance(function, ast.Name) or ast.unparse(function).startswith("math.")
    library = scope.library
    if name in scope.variables and isinstance(function, ast.Name) and len(call.args) == 1:
        yield "operator", 0, partial(ast.BinOp, function, ast.Mult(), call.args[0])
    if scope.uses_torch and name[:1].isupper():
        yield from _other_layers(call, name, scope)
    if library and is_for_numbers and name not in scope.outer:
        for other in (name, *alike[:1]):
            yield "function", 1, partial(with_fields, call, func=filled(f"{library}.{other}"))
    given = {keyword.arg for keyword in call.keywords}
    for slip, table in (("arguments", _FORGOTTEN), ("direction", _DOWNWARDS)):
        for keyword in (filled(f"f({own})").keywords[0] for own in table.get(name, ())):
            if keyword.arg not in given:
                yield slip, 0, partial(with_fields, call, keywords=[*call.keywords, keyword])
    if scope.numpy and name in ("sort", "argsort"):
        yield "direction", 0, partial(filled, "_[::-1]", call)
    if name in _ALONG_AN_AXIS:
        axes: list[dict[str, Any]] = (
            [{}] if given & {"axis", "dim"} else [{"axis": axis} for axis in (-1, 0, 1)]
        )
        kept = [] if given & {"keepdims", "keepdim"} or name not in _REDUCTIONS else [{"keepdims": True}]
        for added in filter(None, [*axes, *(axis | keep for axis in [*axes, {}] for keep in kept)]):
            keywords = [ast.keyword(key, ast.Constant(value)) for key, value in added.items()]
            yield "axis", len(added), partial(with_fields, call, keywords=[*call.keywords, *keywords])
    if call.args:
        yield "arguments", 2 + (len(call.args) == 1), partial(with_fields, call, args=call.args[:-1])
    if len(call.args) > 1:
        yield from (("extra", 2, _just(argument)) for argument in call.args[:2])
    yield from (
        ("arguments", 4, partial(with_fields, call, args=[*call.args, filled(own)]))
        for own in scope.variables[:4]
    )


def _called(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")


def _other_layers(call: ast.Call, name: str, scope: Scope) -> Iterator[Proposal]:
    """A layer's class is called in place of a layer, or a `Sequential` has one too many, too few or out of order."""
    layers = call.args
    if name != "Sequential":
        yield "call", 1, partial(with_fields, call, func=ast.Call(call.func, [], []))
        return
    for at, layer in enumerate(layers):
        before, after = layers[:at], layers[at + 1 :]
        yield "extra", 1, partial(with_fields, call, args=[*before, *after])
        if after:
            yield "order", 1, partial(with_fields, call, args=[*before, after[0], layer, *after[1:]])
        for added in (filled(f"{scope.library}.nn.{own}()") for own in ("ReLU", "Tanh", "Sigmoid")):
            yield "layer", 2, partial(with_fields, call, args=[*before, layer, added, *after])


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
    if isinstance(parent, ast.Expr) or _is_stored(node):
        return False
    is_of_library = isinstance(parent, ast.Attribute) and ast.unparse(node).partition(".")[0] in scope.outer
    is_syntax = isinstance(node, ast.Constant | ast.Slice | ast.Starred | ast.Lambda)
    return not is_syntax and not (is_of_library and isinstance(node, ast.Attribute))


def _wrappings(node: ast.expr, parent: ast.AST, key: Any, scope: Scope) -> Iterator[tuple[str, float, str]]:
    """Templates around the node. A statement's whole value is the likeliest to lack something."""
    late = 0 if isinstance(parent, ast.stmt | ast.Lambda) else 2
    # What a helper's result lacks, the helper is likely to lack.
    late += isinstance(scope.outer.get(_called(node)), FunctionType)
    library = scope.library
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
    yield "sign", 1.6 + late, "-_"
    for own in (own for own in scope.unused if own not in scope.layers):
        yield from (("missing", 1 + late // 2, f"_ {operator} {own}") for operator in "+-*/")
    for layer in scope.layers:
        yield "layer", (0 if layer in scope.unused else 2) + late, f"{layer}(_)"
    if scope.words and getattr(node, "id", "") in scope.parameters:
        yield from (("missing", 3, f"_.{step}()") for step in ("lower", "strip", "split"))
    if "pd" in scope.outer:
        steps = ("reset_index(drop=True)", "dropna()", "drop_duplicates()")
        yield from (("missing", 1 + 2 * late, f"_.{step}") for step in steps)
    if isinstance(node, ast.Name | ast.Subscript | ast.Attribute):
        # Any arithmetic on a second name makes a copy too, and must not get the credit for that.
        is_second_name = isinstance(parent, ast.Assign) and isinstance(node, ast.Name)
        yield "copy", 0.5 if is_second_name else 3 + late, "_.clone()" if scope.uses_torch else "_.copy()"
        yield from (("index", 4 if not library else 6, text) for text in ("_[0]", "_[1]", "[_]", "len(_)"))
    yield from (("type", 4 + late if not library else 7, text) for text in ("list(_)", "tuple(_)"))
    if not library:
        return
    is_factor = isinstance(getattr(parent, "op", None), ast.MatMult) or _called(parent) in ("dot", "matmul")
    yield "transpose", 1 if is_factor else 3 + late / 2, "_.T"
    if isinstance(node, ast.ListComp | ast.BinOp) and not scope.uses_torch:
        yield "type", 3 + late, f"{library}.asarray(_)"
    if isinstance(node, ast.Name):
        yield "condition", 4, "~_"
    arrays = scope.parameters[:3]
    yield from (
        ("factor", 2.5 + late, text) for text in ("2 * _", "_ / 2", *(f"_ / len({own})" for own in arrays))
    )
    yield from (("reduction", 3 + late, text) for text in ("_.sum()", "_.mean()"))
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
        yield from (("missing", 7, f"_ ** {own}") for own in (*scope.variables[-4:], *scope.entries))
    if scope.uses_torch:
        yield from (("layer", 2.5 + late, f"_.{name}()") for name in ("sigmoid", "relu", "tanh"))
        yield from (("type", 4 + late, f"_.{name}()") for name in ("item", "detach", "float"))
        yield from (("shape", 4, text) for text in ("_.unsqueeze(1)", "_.squeeze(-1)", "_.flatten(1)"))
        is_reshaped = getattr(parent, "attr", "") in ("view", "reshape", "flatten", "contiguous")
        yield from (("transpose", 1 if is_reshaped else 4, text) for text in ("_.transpose(1, 2)", "_.mT"))
        if isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Attribute):
            yield "parameter", 2, f"{library}.nn.Parameter(_)"
