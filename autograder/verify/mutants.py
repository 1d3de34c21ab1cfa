"""Copies of a solution with one small change each."""

import ast
from collections.abc import Collection

from autograder.edits.changes import changes, places, put
from autograder.exercises.source import free_names
from autograder.runner.names import bound_names


def own_part(source: str, others: Collection[str]) -> tuple[str, str]:
    """Splits a sample into what it takes from imports and other exercises, and what is its own.

    Its own are the answer, which stands last, and the helpers and constants that only the answer needs.
    """
    statements = ast.parse(source).body
    by_name = {name: node for node in statements for name in bound_names(node)}

    def needed_by(roots: list[ast.stmt]) -> list[ast.stmt]:
        for node in roots:
            roots += [by_name[n] for n in free_names(node) if n in by_name and by_name[n] not in roots]
        return roots

    given = needed_by([by_name[name] for name in others if name in by_name])
    given += [node for node in statements if isinstance(node, ast.Import | ast.ImportFrom) or _is_path(node)]
    own = [node for node in statements if node not in given or node is statements[-1]]
    return "\n".join(ast.unparse(node) for node in statements if node not in own), "\n".join(
        map(ast.unparse, own)
    )


def _is_path(node: ast.stmt) -> bool:
    """As the path of a data file is written in a sample."""
    return isinstance(node, ast.Assign) and ast.unparse(node.value).startswith("Path(")


def mutate(source: str) -> list[str]:
    """The source must be as `ast.unparse` writes it, so that each mutant differs in one place only."""
    tree = ast.parse(source)
    found = {source: None}
    bound = {part.arg for part in ast.walk(tree) if isinstance(part, ast.arg)}
    variables = bound.union(*(bound_names(part) for part in ast.walk(tree) if isinstance(part, ast.Assign)))
    for parent, holder, key, node in list(places(tree)):
        for replacement in changes(node, parent, variables - {"self"}):
            put(holder, key, replacement)
            found[ast.unparse(ast.fix_missing_locations(tree))] = None
        put(holder, key, node)
    return list(found)[1:]
