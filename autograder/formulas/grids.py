"""Linear algebra on grids: vectors and matrices whose entries are expanded trees."""

from collections.abc import Callable, Sequence
from functools import cache, reduce

from autograder.formulas import tree
from autograder.formulas.calculus import product, total
from autograder.formulas.tree import ONE, ZERO, Node

Grid = tuple[tuple[Node, ...], ...]
"""Row by row. A number is a grid of one entry."""


def built(rows: int, columns: int, entry: Callable[[int, int], Node]) -> Grid:
    return tuple([tuple([entry(row, column) for column in range(columns)]) for row in range(rows)])


def column(entries: Sequence[Node]) -> Grid:
    return tuple([(entry,) for entry in entries])


def entries(grid: Grid) -> list[Node]:
    return [entry for row in grid for entry in row]


def count(grid: Grid) -> int:
    return len(grid) * len(grid[0])


def transposed(grid: Grid) -> Grid:
    return tuple(zip(*grid, strict=True))


def each(function: Callable[..., Node], *grids: Grid) -> Grid:
    """Entry by entry. A single row or column is repeated."""
    rows, columns = max([len(grid) for grid in grids]), max([len(grid[0]) for grid in grids])
    return built(
        rows, columns, lambda i, j: function(*[grid[i % len(grid)][j % len(grid[0])] for grid in grids])
    )


def identity(size: int) -> Grid:
    return built(size, size, lambda i, j: ONE if i == j else ZERO)


def times(*factors: Node) -> Node:
    """A product in which two variables come in one order, so that wᵀx and xᵀw are the same tree."""
    if (
        len(factors) == 2
        and factors[0].op == factors[1].op == "variable"
        and factors[0].name > factors[1].name
    ):
        factors = factors[::-1]
    return tree.mul(*[factor for factor in factors if factor is not ONE])


def matmul(left: Grid, right: Grid) -> Grid:
    def entry(i: int, j: int) -> Node:
        return total(
            *[times(a, row[j]) for a, row in zip(left[i], right, strict=True) if ZERO not in (a, row[j])]
        )

    return built(len(left), len(right[0]), entry)


def _minors(grid: Grid) -> Callable[[tuple[int, ...], tuple[int, ...]], Node]:
    """Laplace's expansion divides by nothing, so it has a value wherever the entries have."""

    @cache
    def minor(rows: tuple[int, ...], columns: tuple[int, ...]) -> Node:
        terms = [
            _signed(product(grid[rows[0]][own], minor(rows[1:], _without(columns, own))), place)
            for place, own in enumerate(columns)
        ]
        return total(*terms) if rows else ONE

    return minor


def _signed(term: Node, place: int) -> Node:
    return tree.neg(term) if place % 2 and term != ZERO else term


def _without(places: tuple[int, ...], place: int) -> tuple[int, ...]:
    return tuple(other for other in places if other != place)


def determinant(grid: Grid) -> Node:
    return _minors(grid)(tuple(range(len(grid))), tuple(range(len(grid))))


def inverse(grid: Grid) -> Grid:
    minor, every = _minors(grid), tuple(range(len(grid)))
    divisor = tree.call("nonzero", minor(every, every))
    return built(
        len(grid),
        len(grid),
        lambda i, j: tree.div(_signed(minor(_without(every, j), _without(every, i)), i + j), divisor),
    )


def pseudoinverse(grid: Grid) -> Grid:
    """Of a matrix of full rank."""
    if len(grid) < len(grid[0]):
        return transposed(pseudoinverse(transposed(grid)))
    return matmul(inverse(matmul(transposed(grid), grid)), transposed(grid))


def combined(name: str, values: Sequence[Node]) -> Node:
    """The sum, prod, mean, max or min."""
    if name in ("max", "min"):
        sign = "≥" if name == "max" else "≤"
        values = [value for value in values if value != tree.UNDEFINED] or [tree.UNDEFINED]
        return reduce(lambda a, b: a if a == b else tree.cases(a, tree.relation(sign, a, b), b), values)
    if name == "prod":
        return times(*values)
    return total(*values) if name == "sum" else tree.div(total(*values), tree.number(len(values)))


def softmax(grid: Grid) -> Grid:
    """Of each row."""
    powers = each(lambda entry: tree.power(tree.E, entry), grid)
    return each(tree.div, powers, column([tree.add(*row) for row in powers]))


def sum_of_squares(grid: Grid) -> Node:
    return tree.add(*[tree.power(entry, tree.TWO) for entry in entries(grid)])


def norm(grid: Grid, order: Node = tree.TWO) -> Node:
    sizes = [tree.call("abs", entry) for entry in entries(grid)]
    if order in (ONE, tree.INFINITY, ZERO):
        counts = [tree.relation("≠", entry, ZERO) for entry in entries(grid)]
        return combined("max" if order == tree.INFINITY else "sum", counts if order == ZERO else sizes)
    powers = (
        sum_of_squares(grid) if order == tree.TWO else tree.add(*[tree.power(size, order) for size in sizes])
    )
    return tree.power(powers, tree.div(ONE, order))
