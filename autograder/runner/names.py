"""The names that a statement binds, and the modules that code imports. Nothing is run."""

import ast
from collections.abc import Iterator


def bound_names(statement: ast.AST) -> Iterator[str]:
    """The names that it binds in its own scope. `from module import *` counts as binding `*`."""
    pending = [statement]
    while pending:
        match node := pending.pop():
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield node.name
            case ast.alias():
                yield node.asname or node.name.partition(".")[0]
            case ast.Name(ctx=ast.Store()):
                yield node.id
            case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                yield name
                pending.extend(ast.iter_child_nodes(node))
            case ast.Lambda() | ast.comprehension():
                pass
            case _:
                pending.extend(ast.iter_child_nodes(node))


def imported_modules(code: ast.AST) -> set[str]:
    """The top-level modules that it imports by their absolute names, also inside functions and blocks."""
    found: set[str] = set()
    pending = [code]
    while pending:
        match node := pending.pop():
            case ast.Import():
                found.update(alias.name for alias in node.names)
            case ast.ImportFrom(module=str(module), level=0):
                found.add(module)
            case _:
                pending.extend(part for part in ast.iter_child_nodes(node) if not isinstance(part, ast.expr))
    return {name.partition(".")[0] for name in found}


def root_name(node: ast.AST) -> str | None:
    """The name that a chain of attributes, items and calls starts from: `a` for `a.b[0].c()`."""
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else None
