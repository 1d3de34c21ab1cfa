"""Copies of a solution with one small change each."""

import ast
from collections.abc import Collection, Iterator

from autograder.edits.changes import changes, number, places, put
from autograder.exercises.source import free_names
from autograder.parsing import parse_python
from autograder.runner.names import bound_names

_WHOLE = ("argmax", "argmin", "count_nonzero", "len", "round", "floor", "ceil")


def own_part(source: str, others: Collection[str]) -> tuple[str, str]:
    """Splits a sample into what it takes from imports and other exercises, and what is its own.

    Its own are the answer, which stands last, and the helpers and constants that only the answer needs.
    """
    statements = parse_python(source).body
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
    return list(dict.fromkeys(mutant for mutant, *_ in _mutants(source) if mutant != source))


def _mutants(source: str) -> Iterator[tuple[str, ast.AST, ast.AST, ast.AST]]:
    """Each with the parent of the node that is changed, that node, and its replacement."""
    tree = parse_python(source)
    bound = {part.arg for part in ast.walk(tree) if isinstance(part, ast.arg)}
    variables = bound.union(*(bound_names(part) for part in ast.walk(tree) if isinstance(part, ast.Assign)))
    for parent, holder, key, node in list(places(tree)):
        for replacement in changes(node, parent, variables - {"self"}):
            put(holder, key, replacement)
            yield ast.unparse(ast.fix_missing_locations(tree)), parent, node, replacement
        put(holder, key, node)


def of_another_type(source: str, survivors: Collection[str]) -> set[str]:
    """Those that only leave out a conversion which keeps every value. No case could tell them from the source."""
    return {
        mutant
        for mutant, _, node, replacement in _mutants(source)
        if mutant in survivors and replacement is _converted(node)
    }


def _converted(node: ast.AST) -> ast.AST | None:
    match node:
        case (
            ast.Call(ast.Name("float"), [inner], [])
            | ast.Call(ast.Attribute(inner, "item" | "tolist"), [], [])
            | ast.Call(ast.Attribute(ast.Compare() as inner, "astype"), [ast.Name("int" | "float")], [])
            | ast.Call(
                ast.Name("dict"), [ast.Call(ast.Name("Counter") | ast.Attribute(attr="Counter")) as inner], []
            )
        ):
            return inner
        # Anywhere else, `int` may cut off a fraction that the cases happen to lack.
        case ast.Call(ast.Name("int"), [ast.Call(ast.Name(name) | ast.Attribute(attr=name)) as inner], []):
            return inner if name in _WHOLE else None
    return None


def with_axis_from_the_end(source: str, survivors: Collection[str]) -> set[str]:
    """Those that name the same axis from the other end, as far as the cases show.

    An axis has one other name, so a second survivor at its place shows weak cases. So may one where the source
    counts from the end, which allows for any number of axes, or where the first axis is also the last.
    """
    by_place: dict[ast.AST, list[tuple[str, bool]]] = {}
    for mutant, parent, node, replacement in _mutants(source):
        if mutant in survivors and getattr(parent, "arg", "") in ("axis", "dim"):
            old, new = number(node), number(replacement)
            is_other_name = old is not None and new is not None and new < 0 <= old and (old, new) != (0, -1)
            by_place.setdefault(parent, []).append((mutant, is_other_name))
    return {mutant for (mutant, is_other_name), *others in by_place.values() if is_other_name and not others}
