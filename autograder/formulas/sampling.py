"""Evaluating expanded formulas at fixed points, and finding the points that a formula calls for."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache

from flint import arb

from autograder.formulas import tree
from autograder.formulas.balls import LARGEST_ARGUMENT, PRECISION, Column, Value, affordable, magnitude
from autograder.formulas.domains import Point
from autograder.formulas.tree import Node

Evaluate = Callable[[Node], Column]
Coordinate = Fraction | tuple[Fraction, ...] | tuple[tuple[Fraction, ...], ...]
"""A number, a vector, or the rows of a matrix."""

_MAX_LANDMARKS = 6


class Sampler(ABC):
    names: tuple[str, ...]

    def __init__(self) -> None:
        self.points = self.batch(0)
        self.evaluate = self.evaluator(self.points)
        self._own_span = lru_cache(maxsize=4096)(self._measure_span)

    @abstractmethod
    def batch(self, number: int) -> tuple[Point, ...]:
        """Later batches are for formulas that are real in few places."""

    @abstractmethod
    def evaluator(self, where: Sequence[Point], bits: int = PRECISION) -> Evaluate: ...

    @abstractmethod
    def coordinates(self, point: Point) -> dict[str, Coordinate]: ...

    @abstractmethod
    def near_landmarks(self, nodes: Iterable[Node]) -> list[Point]:
        """Points around the formulas' constants: `|x - 5000|` has its kink where no fixed point lies."""

    @cached_property
    def typical(self) -> list[int]:
        """The indices of the points of moderate size that are nothing special."""
        near = [i for i, point in enumerate(self.points) if not point.far]
        return [i for i in near if self.points[i].generic] or near

    @cached_property
    def has_generic(self) -> bool:
        """False where all variables are whole numbers."""
        return any(point.generic for point in self.points)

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

    def landmarks(self, nodes: Iterable[Node]) -> list[Fraction]:
        """The sizes of the formulas' constants, the oddest first."""
        constants = [part for node in nodes for part in node.parts if not part.free]
        numbers = {
            abs(part.rational or Fraction(float(self._typical_value(part))))
            for part in constants
            if part != tree.E and self._own_span(part) < 1000
        }
        return sorted(numbers - {0}, key=lambda value: (-tree.bit_length(value), value))[:_MAX_LANDMARKS]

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
