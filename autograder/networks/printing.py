"""Runs a function past its `print` statements that raise, to see whether the rest of it is right."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from types import FunctionType
from typing import Any

from autograder.parsing import parse_python


class _Guarded(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        match node.value:
            case ast.Call(func=ast.Name(id="print")):
                handler = ast.ExceptHandler(ast.Name("Exception", ast.Load()), None, [ast.Pass()])
                return ast.Try([node], [handler], [], [])
        return node


def past_failing_prints(function: Any) -> Callable[..., Any]:
    """A copy of a plain function. Anything else, such as a decorated one, stays as it is."""
    if not isinstance(function, FunctionType) or function.__closure__:
        return function
    tree = _Guarded().visit(parse_python(textwrap.dedent(inspect.getsource(function))))
    scope: dict[str, Any] = {}
    exec(compile(ast.fix_missing_locations(tree), "<guarded>", "exec"), function.__globals__, scope)
    return scope.popitem()[1]
