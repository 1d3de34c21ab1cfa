"""Edits that add something around a value: what a student may have left out."""

import ast
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from autograder.edits.proposals import called_name, is_stored
from autograder.edits.scopes import Scope


def is_value(node: ast.expr, parent: ast.AST, scope: Scope) -> bool:
    """Whether it is something that is computed, as opposed to a library, a target or a piece of syntax."""
    if isinstance(node, ast.Name):
        return isinstance(node.ctx, ast.Load) and node.id in scope.variables
    if isinstance(parent, ast.Expr) or is_stored(node):
        return False
    is_of_library = isinstance(parent, ast.Attribute) and ast.unparse(node).partition(".")[0] in scope.outer
    is_syntax = isinstance(node, ast.Constant | ast.Slice | ast.Starred | ast.Lambda)
    return not is_syntax and not (is_of_library and isinstance(node, ast.Attribute))


def wrappings(node: ast.expr, parent: ast.AST, key: Any, scope: Scope) -> Iterator[tuple[str, float, str]]:
    """Templates around the node. A statement's whole value is the likeliest to lack something."""
    late = 0 if isinstance(parent, ast.stmt | ast.Lambda) else 2
    # What a helper's result lacks, the helper is likely to lack.
    late += isinstance(scope.outer.get(called_name(node)), FunctionType)
    # And what a variable lacks when it is returned, it lacked when it was computed.
    late += isinstance(node, ast.Name) and isinstance(parent, ast.Return)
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
    is_factor = isinstance(getattr(parent, "op", None), ast.MatMult) or called_name(parent) in (
        "dot",
        "matmul",
    )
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
