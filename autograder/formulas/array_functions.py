"""Resolves the functions of whole arrays, and vectors and matrices that are written out."""

from typing import TYPE_CHECKING

from autograder.formulas import tree
from autograder.formulas.errors import ReadError, UnknownNotation
from autograder.formulas.indexing import with_implied_indices
from autograder.formulas.printing import maths
from autograder.formulas.shapes import Shaped, ShapeError, size_node, size_of
from autograder.formulas.tree import Node

if TYPE_CHECKING:
    from autograder.formulas.resolving import Resolver, Scope

REDUCTIONS = ("sum", "prod", "mean", "max", "min")


def written_out(resolve: "Resolver", node: Node, scope: "Scope") -> Shaped:
    """A flat list is a column, and a list of lists has one row for each."""
    if node.op == "matrix":
        entries, columns = node.args, int(node.name)
    else:
        rows = [item.args if item.op == "list" else (item,) for item in node.args]
        if len(set(map(len, rows))) != 1:
            raise ReadError("ragged")
        entries, columns = tuple(entry for row in rows for entry in row), len(rows[0])
    parts = [resolve(entry, scope) for entry in entries]
    if block := next((part for part in parts if not part.is_number), None):
        raise UnknownNotation("block", part=maths(block.node))
    if len(parts) == 1:
        return parts[0]
    found = Node("matrix", tuple(part.node for part in parts), str(columns))
    return Shaped(found, (str(len(parts) // columns), str(columns)), node.op == "list" and columns == 1)


def applied(resolve: "Resolver", node: Node, scope: "Scope") -> Shaped:
    name, sizes = node.name, resolve.sizes
    if name in ("eye", "ones", "zeros", "basis"):
        return _generated(resolve, node, scope)
    if name in REDUCTIONS:
        return _reduced(resolve, node, scope)
    if name == "inner":
        return resolve(tree.array("sum", tree.signed_product(node.args, "⊙")), scope)
    operand = resolve(node.args[0], scope)
    rows, columns = operand.shape
    found = tree.array(name, operand.node)
    match name:
        case "len":
            return Shaped(size_node(rows))
        case "row" | "column":
            turn = not operand.is_matrix and operand.is_column == (name == "row")
            return operand.transposed() if turn else operand._replace(flat=False)
        case "pinv":
            return Shaped(found, (columns, rows))
        case "softmax" if not operand.is_number:
            axis = node.args[1:] if operand.is_matrix and node.args[1:] == (tree.ZERO,) else ()
            return operand._replace(node=tree.array(name, operand.node, *axis))
        case "bars":
            is_square = operand.is_matrix and sizes[rows] == sizes[columns]
            if operand.is_number or is_square == resolve.doubt("bars"):
                return operand._replace(node=tree.call("abs", operand.node))
            return Shaped(tree.array("det" if is_square else "norm", operand.node))
        case "norm":
            order = [resolve.number(arg, scope) for arg in node.args[1:]]
            if operand.is_matrix and order and order != [tree.ONE]:
                raise UnknownNotation("matrix-norm", part=maths(operand.node))
            return Shaped(tree.array(name, operand.node, *(item for item in order if item != tree.TWO)))
        case "diag" if not operand.is_matrix:
            length = rows if operand.is_column else columns
            return Shaped(found, (length, length))
        case "diag" | "trace" | "det":
            if not sizes.fit([rows], [columns]):
                raise ShapeError("shapes-square", **sizes.described(part=operand))
            return Shaped(found, (rows if name == "diag" else "1", "1"))
    raise ShapeError("shapes-vector", name=name, part=maths(operand.node))


def _generated(resolve: "Resolver", node: Node, scope: "Scope") -> Shaped:
    """I, 𝟙, 𝟘 and e_i, with a size that is open unless it is given."""
    args = [resolve.number(arg, scope) for arg in node.args]
    if node.name == "basis":
        size = scope.ranges.get(args[0].name) or resolve.sizes.new()
        return Shaped(tree.array("basis", size_node(size), args[0]), (size, "1"))
    given = [size_of(arg, scope.vocabulary.sizes) for arg in args] or [resolve.sizes.new()]
    known = [size for size in given if size]
    if len(known) < len(given) or len(known) > 2:
        raise ShapeError("size-open")
    shape = (known[0], known[0] if node.name == "eye" else known[1] if known[1:] else "1")
    return Shaped(tree.array(node.name, *map(size_node, known[:1] if node.name == "eye" else known)), shape)


def _reduced(resolve: "Resolver", node: Node, scope: "Scope") -> Shaped:
    """`sum(x)` adds up the entries of an array, and `sum(x_i y_i)` runs over the index."""
    written, *axis = node.args
    is_sign = axis == [tree.ALL]
    if implied := with_implied_indices(node.name, written, scope, declared=is_sign):
        return resolve(implied, scope)
    operand = resolve(written, scope)
    if operand.is_number:
        if implied := with_implied_indices(node.name, written, scope, declared=True):
            return resolve(implied, scope)
        raise ShapeError("shapes-vector", name=node.name, part=maths(operand.node))
    if is_sign or not axis or not operand.is_matrix:
        return Shaped(tree.array(node.name, operand.node))
    return Shaped(
        tree.array(node.name, operand.node, *axis), (operand.shape[axis == [tree.ZERO]], "1"), flat=True
    )
