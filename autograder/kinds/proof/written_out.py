"""A line of a proof without its abbreviations, so that it can be held against the sides of the claim."""

from functools import lru_cache

from autograder.formulas import tree
from autograder.formulas.tree import Node


@lru_cache(maxsize=4096)
def written_out(node: Node) -> Node:
    """An abbreviation stays only where something is differentiated by it."""
    match node.op, node.args:
        case "partial", (_, by) if any(part.op == "named" for part in by.parts):
            return node
        case "named", (body,):
            return written_out(body)
        case "applied", (body, *args) if not tree.has_derivative(body):
            parameters = node.name.partition("(")[2].removesuffix(")").split(",")
            return tree.substitute(
                written_out(body), dict(zip(parameters, map(written_out, args), strict=True))
            )
    node = node.map(written_out)
    if node.op == "entry" and node.args[0].op == "tabulate" and node.args[1] != tree.ALL:
        table, index, *others = node.args
        row = tree.substitute(table.args[0], {table.args[1].name: index})
        return written_out(Node("entry", (row, *others))) if others else row
    return node
