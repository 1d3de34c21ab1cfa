"""The setting of a comparison: the names that may be used, and the points where formulas are evaluated."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from autograder.formulas import grids, tree
from autograder.formulas.balls import PRECISION, Evaluator, Value
from autograder.formulas.calculus import expand
from autograder.formulas.domains import Domain, Point, points
from autograder.formulas.reading import read
from autograder.formulas.sampling import Coordinate, Evaluate, Sampler
from autograder.formulas.tree import Node
from autograder.formulas.unrolling import OutOfRange, Unroller
from autograder.formulas.vocabulary import SCALAR, Shape, Vocabulary

_NUDGE = Fraction(2**40 + 987_654_321, 2**40)


class Place(NamedTuple):
    """Where one of a formula's values is taken."""

    point: dict[str, Coordinate]
    """With the sizes and the indices."""
    entry: tuple[int, ...] = ()
    """The row of a vector, or the row and column of a matrix, from 1."""


class Space(Sampler):
    """For variables that are numbers. A formula in them may still be a vector or matrix.

    Such a formula expands to a `table`, which has one node of `cells` for each setting of the sizes. Those
    are the entries row by row, once for each choice of the indices, and their `name` is `rows,columns`.
    """

    def __init__(self, domains: Mapping[str, Domain], vocabulary: Vocabulary) -> None:
        self.domains, self.vocabulary, self.names = dict(domains), vocabulary, vocabulary.variables
        self.expand = lru_cache(maxsize=256)(self._expand)
        super().__init__()

    @property
    def settings(self) -> Sequence[Sampler]:
        return [self]

    @property
    def simple_points(self) -> Sequence[Point]:
        """With round numbers, to show."""
        return self.points[:4]

    def read(self, text: str) -> Node:
        return read(text, self.vocabulary).node

    def _expand(self, node: Node) -> Node:
        if tree.is_scalar(node) and not self.vocabulary.antiderivative:
            return expand(node, self.vocabulary)
        try:
            grid = Unroller(self.vocabulary, self.domains, {}).formula(node, {})
        except OutOfRange:
            return tree.UNDEFINED
        cells = Node("cells", tuple(grids.entries(grid)), f"{len(grid)},{len(grid[0])}")
        return Node("table", (cells,)) if grids.count(grid) > 1 else grid[0][0]

    def shape(self, expanded: Node) -> Shape:
        rows, _, columns = expanded.args[0].name.partition(",") if expanded.op == "table" else "1,1"
        return (rows, columns) if columns else SCALAR

    def cells(self, expanded: Node, point: Point) -> Sequence[Node]:
        return expanded.args[0].args if expanded.op == "table" else [expanded]

    def cell_values(self, expanded: Node, point: Point) -> list[Value]:
        evaluate = self.setting_of(point).evaluator([point])
        return [evaluate(cell)[0] for cell in self.cells(expanded, point)]

    def setting_of(self, point: Point) -> Sampler:
        return self

    def place(self, expanded: Node, point: Point, cell: int) -> Place:
        rows, columns = map(int, self.shape(expanded))
        return Place(self.coordinates(point), entry_at(cell, rows, columns))

    def diagonals(self, shape: Shape) -> list[str]:
        """The ways to tell cells apart by i = j: `i j` for two indices, and the empty text for a square's diagonal."""
        return [""] if shape[0] == shape[1] != "1" else []

    def on_diagonal(self, expanded: Node, diagonal: str, inside: bool) -> Node:
        """The formula with 0 in the cells that are not inside, or not outside, one of the `diagonals`."""

        def masked(setting: int, cells: Node) -> Node:
            places = (self.indices(cells, setting, cell) for cell in range(len(cells.args)))
            kept = [
                len({place[name] for name in diagonal.split() or ("row", "column")}) == 1 for place in places
            ]
            return cells.with_args(
                tuple(c if own == inside else tree.ZERO for c, own in zip(cells.args, kept, strict=True))
            )

        return expanded.with_args(tuple(masked(*pair) for pair in enumerate(expanded.args)))

    def indices(self, cells: Node, setting: int, cell: int) -> dict[str, int]:
        """What a cell stands for: its `row` and `column`, and the value of each index."""
        rows, columns = map(int, cells.name.split(","))
        return {"row": cell // columns % rows + 1, "column": cell % columns + 1}

    def coordinates(self, point: Point) -> dict[str, Coordinate]:
        return dict(zip(self.names, point.values, strict=True))

    def batch(self, number: int) -> tuple[Point, ...]:
        return points(tuple(self.domains.values()), number)

    def evaluator(self, where: Sequence[Point], bits: int = PRECISION) -> Evaluate:
        return Evaluator.at(self.names, [point.values for point in where], bits)

    def near_landmarks(self, nodes: Iterable[Node]) -> list[Point]:
        landmarks = self.landmarks(nodes)
        base = self.points[self.typical[0]].values
        found = []
        for i, domain in enumerate(self.domains.values()):
            for size in landmarks:
                around = [
                    size * _NUDGE,
                    size / _NUDGE,
                    size * 3 * _NUDGE,
                    size**2 * _NUDGE,
                    _NUDGE / size / 2,
                ]
                for value in (size, size + 1, *around) if domain.whole else (size, *around):
                    found += [
                        Point((*base[:i], signed, *base[i + 1 :]), value in around, far=True)
                        for signed in (value, -value)
                        if signed in domain
                    ]
        return found


def entry_at(cell: int, rows: int, columns: int) -> tuple[int, ...]:
    row, column = cell // columns % rows + 1, cell % columns + 1
    return (row, column) if columns > 1 else (row,) if rows > 1 else ()
