"""The setting of a comparison with vectors, matrices or indices, which is decided at several sizes.

A point's `values` are the number of its setting, and the seed and scale from which its entries are drawn.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import combinations, groupby, product

from autograder.formulas import grids, tree
from autograder.formulas.array_domains import ArrayDomain, Rows, drawn, length, settings
from autograder.formulas.balls import PRECISION, Column, Evaluator, ball
from autograder.formulas.domains import Domain, Point
from autograder.formulas.sampling import Coordinate, Evaluate, Sampler
from autograder.formulas.space import Place, Space, entry_at
from autograder.formulas.tree import Node
from autograder.formulas.unrolling import OutOfRange, Unroller
from autograder.formulas.vocabulary import SCALAR, Shape, Vocabulary

_POINTS = 8
"""In a batch, at each of four settings."""
_MAX_CHOICES = 1000
"""Of values for all the indices together."""


class _Columns(dict[str, Column]):
    def __init__(self, make: Callable[[str], Column]) -> None:
        self.make = make

    def __missing__(self, name: str) -> Column:
        return self.make(name)


class Setting(Sampler):
    """One value for each size. The entries of the arrays are then plain variables."""

    def __init__(self, number: int, sizes: dict[str, int], domains: Mapping[str, ArrayDomain]) -> None:
        self.number, self.sizes = number, sizes
        indices = {name: own for name, own in domains.items() if own.index_of and own.shape == SCALAR}
        self.domains = {
            name: own for name, own in domains.items() if name not in indices and name not in sizes
        }
        self.names = tuple(self.domains)
        ranges = [range(1, length(own.index_of, sizes) + 1) for own in indices.values()]
        self.choices = [
            dict(zip(indices, values, strict=True))
            for values, _ in zip(product(*ranges), range(_MAX_CHOICES + 1), strict=False)
        ]
        if len(self.choices) > _MAX_CHOICES:
            raise ValueError(f"these are too many indices to try all their values: {', '.join(indices)}")
        super().__init__()

    def point(self, seed: int, scale: Fraction | int = 1) -> Point:
        return Point(
            (Fraction(self.number), Fraction(seed), Fraction(scale)), scale == 1 and seed >= 0, scale != 1
        )

    def batch(self, number: int) -> tuple[Point, ...]:
        count = _POINTS if self.sizes else 3 * _POINTS
        seeds = range(number * count, (number + 1) * count)
        return tuple(self.point(seed, 4 if seed % _POINTS == _POINTS - 1 else 1) for seed in seeds)

    def rows(self, name: str, point: Point) -> Rows:
        domain = self.domains[name]
        rows, columns, classes = (
            length(size or "1", self.sizes) for size in (*domain.shape, domain.index_of)
        )
        seed = int(point.values[1])
        # A number is drawn anew in each setting, as the entries of an array are.
        return drawn(f"{name} {self.number}", domain, rows, columns, classes, seed, point.values[2])

    def evaluator(self, where: Sequence[Point], bits: int = PRECISION) -> Evaluate:
        arrays: dict[str, list[Rows]] = {}

        def column(variable: str) -> Column:
            name, _, place = variable.removesuffix("]").partition("[")
            if name not in arrays:
                arrays[name] = [self.rows(name, point) for point in where]
            row, column = map(int, (place or "1,1").split(","))
            return [ball(rows[row - 1][column - 1]) for rows in arrays[name]]

        return Evaluator(_Columns(column), len(where), bits)

    def coordinates(self, point: Point) -> dict[str, Coordinate]:
        found: dict[str, Coordinate] = {name: Fraction(size) for name, size in self.sizes.items()}
        for name, domain in self.domains.items():
            rows = self.rows(name, point)
            vector = tuple(row[0] for row in rows)
            found[name] = (
                vector[0]
                if domain.shape == SCALAR
                else vector
                if domain.shape[1] == "1"
                else tuple(map(tuple, rows))
            )
        return found

    def near_landmarks(self, nodes: Iterable[Node]) -> list[Point]:
        return [
            self.point(seed, size)
            for size in self.landmarks(nodes)
            if not 1 / 4 < size < 2
            for seed in (1, 2)
        ]


class ArraySpace(Space):
    """Every formula expands to a `table`. Its one value at a point is a mixture of all its cells there."""

    def __init__(self, domains: Mapping[str, Domain | ArrayDomain], vocabulary: Vocabulary) -> None:
        arrays = {
            name: own if isinstance(own, ArrayDomain) else ArrayDomain(SCALAR, own)
            for name, own in domains.items()
        }
        self._settings = [Setting(*pair, arrays) for pair in enumerate(settings(vocabulary.sizes))]
        super().__init__({name: own for name, own in domains.items() if isinstance(own, Domain)}, vocabulary)

    @property
    def settings(self) -> Sequence[Setting]:
        return self._settings

    @property
    def simple_points(self) -> Sequence[Point]:
        return [setting.point(seed) for setting in self.settings[:2] for seed in (-1, -2)]

    def setting_of(self, point: Point) -> Setting:
        return self.settings[int(point.values[0])]

    def _expand(self, node: Node) -> Node:
        return Node("table", tuple(self._cells(node, setting) for setting in self.settings))

    def _cells(self, node: Node, setting: Setting) -> Node:
        unroller = Unroller(self.vocabulary, self.domains, setting.sizes)
        found: list[grids.Grid | None] = []
        for choice in setting.choices:
            try:
                found.append(
                    unroller.formula(node, {name: ((tree.number(k),),) for name, k in choice.items()})
                )
            except OutOfRange:
                found.append(None)
        known = [grid for grid in found if grid]
        like = max(known, key=grids.count, default=((tree.UNDEFINED,),))
        unroller.spend(len(found) * grids.count(like))
        filled = [grids.each(lambda own, _: own, grid or ((tree.UNDEFINED,),), like) for grid in found]
        cells = tuple(entry for grid in filled for entry in grids.entries(grid))
        return Node("cells", cells, f"{len(like)},{len(like[0])}")

    def shape(self, expanded: Node) -> Shape:
        """By the names of the sizes, from the numbers of rows and columns in each setting."""
        pairs = [
            (cells.name.split(","), setting.sizes)
            for cells, setting in zip(expanded.args, self.settings, strict=True)
            if set(cells.args) != {tree.UNDEFINED}
        ] or [(list(SCALAR), {})]

        def size(axis: int) -> str:
            for name in self.vocabulary.sizes if len({counts[axis] for counts, _ in pairs}) > 1 else ():
                if len(offsets := {int(counts[axis]) - sizes[name] for counts, sizes in pairs}) == 1:
                    return f"{name}{offset:+}" if (offset := offsets.pop()) else name
            return pairs[0][0][axis]

        return size(0), size(1)

    def cells(self, expanded: Node, point: Point) -> Sequence[Node]:
        return expanded.args[int(point.values[0])].args

    def place(self, expanded: Node, point: Point, cell: int) -> Place:
        setting = self.setting_of(point)
        rows, columns = map(int, expanded.args[setting.number].name.split(","))
        indices = {name: Fraction(value) for name, value in setting.choices[cell // (rows * columns)].items()}
        return Place(self.coordinates(point) | indices, entry_at(cell, rows, columns))

    def diagonals(self, shape: Shape) -> list[str]:
        indices = [
            (name, size) for name, size in self.vocabulary.indices if name not in self.vocabulary.shapes
        ]
        return [
            f"{a} {b}" for (a, own), (b, size) in combinations(indices, 2) if own == size
        ] + super().diagonals(shape)

    def indices(self, cells: Node, setting: int, cell: int) -> dict[str, int]:
        choices = self.settings[setting].choices
        return super().indices(cells, setting, cell) | choices[cell * len(choices) // len(cells.args)]

    def coordinates(self, point: Point) -> dict[str, Coordinate]:
        return self.setting_of(point).coordinates(point)

    def batch(self, number: int) -> tuple[Point, ...]:
        return tuple(point for setting in self.settings for point in setting.batch(number))

    def evaluator(self, where: Sequence[Point], bits: int = PRECISION) -> Evaluate:
        runs = [(setting, tuple(points)) for setting, points in groupby(where, self.setting_of)]
        parts = [
            (
                own.number,
                own.evaluate if (points, bits) == (own.points, PRECISION) else own.evaluator(points, bits),
            )
            for own, points in runs
        ]
        return lambda table: [value for number, evaluate in parts for value in evaluate(table.args[number])]

    def span(self, nodes: Iterable[Node]) -> int:
        return self.settings[0].span(table.args[0] for table in nodes)

    def overflows(self, expanded: Node) -> bool:
        return self.settings[0].overflows(expanded.args[0])

    def near_landmarks(self, nodes: Iterable[Node]) -> list[Point]:
        return self.settings[0].near_landmarks([table.args[0] for table in nodes])
