"""Edits of a call: another function, other arguments, or other layers."""

import ast
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from autograder.edits.changes import with_fields
from autograder.edits.edit import filled
from autograder.edits.proposals import Proposal, called_name, just
from autograder.edits.scopes import Scope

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


def other_calls(call: ast.Call, scope: Scope) -> Iterator[Proposal]:
    function, name = call.func, called_name(call)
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
        yield from (("extra", 2, just(argument)) for argument in call.args[:2])
    yield from (
        ("arguments", 4, partial(with_fields, call, args=[*call.args, filled(own)]))
        for own in scope.variables[:4]
    )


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
