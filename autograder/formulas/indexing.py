"""Resolves subscripts, and the sums and products that run over them."""

from typing import TYPE_CHECKING

from autograder.formulas import tree
from autograder.formulas.errors import ReadError
from autograder.formulas.printing import maths, text_name
from autograder.formulas.shapes import Shaped, ShapeError, size_node, size_of
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import size_name

if TYPE_CHECKING:
    from autograder.formulas.resolving import Resolver, Scope


def roots(by: Node) -> list[Node]:
    """The variables or abbreviations of which a resolved tree is a part. Empty if it is anything else."""
    if by.op in ("entry", "transpose"):
        return roots(by.args[0])
    found = by.args if by.op == "matrix" else [by]
    return list(found) if all(part.op in ("variable", "named") for part in found) else []


def entry(resolve: "Resolver", node: Node, scope: "Scope") -> Shaped:
    """The node's `name` tells `x[i]` and `x^(i)` from `x_i`."""
    written, *indices = node.args
    letter = written.name if written.op == "variable" else ""
    matrix = scope.vocabulary.matrix_of(letter) if letter else None
    base = resolve(written, scope)
    if matrix and not base.is_matrix and (len(indices) == 2 or base.is_number):
        base = resolve(tree.variable(matrix), scope)
    if letter == "delta" and len(indices) == 2 and not base.is_matrix:
        return resolve(tree.relation("=", *indices), scope)
    if base.is_number and node.name and tree.ALL not in indices and len(indices) == 1:
        return resolve((tree.power if node.name == "^" else tree.mul)(written, indices[0]), scope)
    if base.is_matrix and len(indices) == 1 and indices[0].op == "number" and len(indices[0].name) == 2:
        indices = [tree.number(int(digit)) for digit in indices[0].name if digit.isdigit()]
    if base.is_number or len(indices) > 1 + base.is_matrix:
        raise ShapeError("index-count", **resolve.sizes.described(part=base))
    if not base.is_matrix:
        index = _index(resolve, indices[0], base, not base.is_column, scope)
        return base if index == tree.ALL else Shaped(Node("entry", (base.node, index)))
    is_loose = len(indices) == 1
    if is_loose:
        indices.insert(not _picks_column(resolve, indices[0], base, scope), tree.ALL)
    row, column = (_index(resolve, index, base, axis, scope) for axis, index in enumerate(indices))
    shape = (base.shape[0] if row == tree.ALL else "1", base.shape[1] if column == tree.ALL else "1")
    found = Shaped(Node("entry", (base.node, row, column)), shape, node.name == "[" and shape[0] != "1")
    if is_loose and matrix:
        return Shaped(Node("entry", found.node.args, letter), (shape[row != tree.ALL], "1"))
    if column == tree.ALL != row and (node.name == "[" or (is_loose and resolve.doubt("row"))):
        return found.transposed()._replace(flat=node.name == "[")
    return found


def _picks_column(resolve: "Resolver", index: Node, matrix: Shaped, scope: "Scope") -> bool:
    """A single index picks a row, unless it fits only the columns."""
    size = scope.ranges.get(index.name, "?")
    if resolve.sizes.is_open(size):
        size = scope.vocabulary.ranges.get(index.name, size)
    rows, columns = (resolve.sizes[size] == resolve.sizes[own] for own in matrix.shape)
    return columns if rows != columns else resolve.doubt(f"axis {matrix.node.name}")


def _index(resolve: "Resolver", written: Node, array: Shaped, axis: int, scope: "Scope") -> Node:
    if written == tree.ZERO:
        raise ShapeError("index-zero", "index_from_zero")
    if written.op == "variable" and not scope.knows(written.name):
        raise ShapeError("index-unbound", "missing_sum", name=maths(written))
    sizes, index = resolve.sizes, resolve.number(written, scope)
    own, due = scope.ranges.get(index.name) if index.op == "variable" else None, array.shape[axis]
    if own and not sizes.fit([own], [due]) and size_name(sizes[own]) not in ("", size_name(sizes[due])):
        described = sizes.described(part=array)
        raise ShapeError("index-range", index=maths(index), size=maths(size_node(sizes[own])), **described)
    return index


def over(resolve: "Resolver", node: Node, scope: "Scope") -> Shaped:
    """A sum or the like, or an abbreviation that is given entry by entry."""
    written, index, *limits = node.args
    if clash := [name for name in sorted(written.free) if name.partition("_")[2] == index.name]:
        raise ReadError("not-a-vector", name=text_name(clash[0]))
    *lower, high = (limit if limit == tree.ALL else resolve.number(limit, scope) for limit in limits)
    sizes = resolve.sizes
    size = sizes.new() if high == tree.ALL else size_of(high, scope.vocabulary.sizes)
    body = resolve(written, scope.binding(index.name, size))
    if lower == [tree.ZERO] and any(part.op == "entry" and index in part.args[1:] for part in written.parts):
        raise ShapeError("index-zero", "index_from_zero")
    if high == tree.ALL and size:
        partners = [
            arg.name
            for part in body.node.parts
            if part.op == "compare" and index in part.args
            for arg in part.args
        ]
        for name in (index.name, *partners):
            if sizes.is_open(size) and name in scope.ranges:
                sizes.fit([size], [scope.ranges[name]])
        high = size_node(size)
    found = node.with_args((body.node, index, *lower, high))
    if node.name == "mean":
        found = tree.div(Node("over", found.args, "sum"), high)
    if node.op == "over":
        return body._replace(node=found)
    if body.is_matrix or not size:
        raise ShapeError("shapes-number", **sizes.described(part=body))
    return Shaped(found, (size, body.shape[not body.is_column]))


def with_implied_indices(name: str, body: Node, scope: "Scope", declared: bool) -> Node | None:
    """`Σ x_i y_i` as the sum over i. With `declared`, an index that has a meaning outside may be meant too."""
    found = _indices_in(body)
    indices = [index for index in found if not scope.knows(index)]
    if declared and not indices:
        found = [index for index in found if index in scope.ranges]
        indices = [index for index in found if index not in scope.shapes] or found
        if len(indices) > 1:
            raise ShapeError("index-open")
    for index in reversed(indices):
        body = tree.over(name, body, index)
    return body if indices else None


def _indices_in(node: Node) -> list[str]:
    if node.op == "array" and node.name in ("sum", "prod", "mean", "max", "min"):
        return []
    own = [index.name for index in node.args[1:] if index.op == "variable"] if node.op == "entry" else []
    found = dict.fromkeys([*own, *(name for arg in node.args for name in _indices_in(arg))])
    return [name for name in found if name in node.free]
