"""The setting of a comparison: the names that may be used, and the points where formulas are evaluated."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from autograder.formulas import tree
from autograder.formulas.balls import PRECISION, Evaluator, Value, affordable, magnitude
from autograder.formulas.calculus import expand
from autograder.formulas.domains import DomainName, Domains, Point, points, read_domains
from autograder.formulas.parser import read, read_definitions
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import Vocabulary

_MAX_LANDMARKS = 6
_NUDGE = Fraction(2**40 + 987_654_321, 2**40)


class Space:
    def __init__(self, domains: Domains, definitions: tuple[str, ...]) -> None:
        self.domains = dict(domains)
        self.names = tuple(self.domains)
        self.vocabulary = Vocabulary(self.names, read_definitions(definitions))
        self.points = self.batch(0)
        self.evaluate = self.evaluator(self.points)
        self.typical = [i for i, point in enumerate(self.points) if point.generic and not point.far] or [
            i for i, point in enumerate(self.points) if not point.far
        ]
        """The indices of the points of moderate size that are nothing special."""

    def read(self, text: str) -> Node:
        return read(text, self.vocabulary).node

    def expand(self, node: Node) -> Node:
        return expand(node, self.vocabulary)

    def batch(self, number: int) -> tuple[Point, ...]:
        return points(tuple(self.domains.values()), number)

    def evaluator(self, where: Sequence[Point], bits: int = PRECISION) -> Evaluator:
        return Evaluator.at(self.names, [point.values for point in where], bits)

    def value(self, expanded: Node, point: Point, bits: int) -> Value:
        return self.evaluator([point], bits)(expanded)[0]

    def finer(self, nodes: Sequence[Node], bits: int) -> list[int]:
        """The higher precisions to try where `bits` were too few."""
        return [higher for higher in (bits * 3, bits * 10) if affordable(nodes, higher)]

    def span(self, nodes: Iterable[Node]) -> int:
        """How many bits lie between 1 and the largest or smallest part of these expanded formulas."""
        span = 0
        for part in {part for node in nodes for part in node.walk()}:
            if part.op in tree.NUMBERS:
                span = max(span, tree.bit_length(part.value))
            elif part.args:
                value = self.evaluate(part)[self.typical[0]]
                if value is not None and value.is_finite() and value != 0:
                    span = max(span, abs(magnitude(value)))
        return span

    def near_landmarks(self, nodes: Iterable[Node]) -> list[Point]:
        """Points around the numbers in these formulas: `|x - 5000|` has its kink where no fixed point lies."""
        numbers = {abs(value) for node in nodes for part in node.walk() if (value := tree.rational(part))}
        landmarks = sorted(numbers, key=lambda value: (-tree.bit_length(value), value))[:_MAX_LANDMARKS]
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


def space_of(variables: Mapping[str, DomainName], definitions: Iterable[str] = ()) -> Space:
    return _space(read_domains(variables), tuple(definitions))


_space = lru_cache(maxsize=32)(Space)
