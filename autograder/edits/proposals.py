"""What the sources of edits to an expression share."""

import ast
from collections.abc import Callable
from typing import Any

Proposal = tuple[str, float, Callable[[], Any]]
"""The slip, the rank, and what makes the node's replacement."""


def is_stored(node: ast.AST) -> bool:
    return isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)


def just(node: Any) -> Callable[[], Any]:
    return lambda: node


def called_name(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")
