"""The setting of a comparison: the names that may be used, and the points where formulas are evaluated."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from flint import arb

from autograder.formulas import tree
from autograder.formulas.balls import LARGEST_ARGUMENT, PRECISION, Evaluator, Value, affordable, magnitude
from autograder.formulas.calculus import expand
from autograder.formulas.domains import DomainName, Domains, Point, points, read_domains
from autograder.formulas.reading import read, read_definitions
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
        self._own_span = lru_cache(maxsize=4096)(self._measure_span)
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
        return max(self._own_span(part) for node in nodes for part in node.parts)

    def overflows(self, expanded: Node) -> bool:
        """Whether a power or function has an argument beyond what is evaluated, as in 9^9^9^9."""
        arguments = [part.args[-1] for part in expanded.parts if part.op in ("pow", "call")]
        return any(abs(self._typical_value(argument)) >= LARGEST_ARGUMENT for argument in arguments)

    def _typical_value(self, part: Node) -> arb:
        """0 if it has none."""
        value = self.evaluate(part)[self.typical[0]]
        return value if value is not None and value.is_finite() and value != 0 else arb(0)

    def _measure_span(self, part: Node) -> int:
        if part.op in tree.NUMBERS:
            return tree.bit_length(part.value)
        if part.op == "call" and part.name == "erf":  # It is within e^(-x²) of ±1.
            return int(2 * min(abs(float(self._typical_value(part.args[0]))), 1e6) ** 2)
        return abs(magnitude(self._typical_value(part)))

    def near_landmarks(self, nodes: Iterable[Node]) -> list[Point]:
        """Points around the formulas' constants: `|x - 5000|` has its kink where no fixed point lies."""
        constants = [part for node in nodes for part in node.parts if not tree.variables_in(part)]
        numbers = {
            abs(part.rational or Fraction(float(self._typical_value(part))))
            for part in constants
            if part != tree.E and self._own_span(part) < 1000
        }
        by_oddness = sorted(numbers - {0}, key=lambda value: (-tree.bit_length(value), value))
        landmarks = by_oddness[:_MAX_LANDMARKS]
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
