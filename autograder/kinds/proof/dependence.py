"""What a step needs to be true of the functions that a proof is about.

Each value of such a function, like σ(x) or σ'(-x), is treated as an unknown. Nudging the unknowns one by one
shows how a line depends on them. The difference between two lines is the *demand* of the step: none for
plain algebra, and a combination of the demands of some equations if the step follows from those equations.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice, product

from flint import arb

from autograder.formulas import tree
from autograder.formulas.balls import PRECISION, Column, Evaluator, precision
from autograder.formulas.calculus import expand
from autograder.formulas.space import Space
from autograder.formulas.tree import Node

Unknown = tuple[str, int, tuple[float, ...]]
"""A function, its number of primes, and the values of its arguments."""
Demand = dict[Unknown, arb]
Equation = tuple[Node, Node]

_NUDGE = arb(2) ** -150
_NEGLIGIBLE = arb(2) ** -100
_MAX_UNKNOWNS = 24
_MAX_INSTANCES = 64


class Undecided(Exception):
    """The dependence cannot be worked out."""


class Dependence:
    def __init__(self, space: Space, subjects: frozenset[str], index: int) -> None:
        """`index` is that of a generic point of the space."""
        self.space, self.subjects = space, subjects
        self.evaluate = Evaluator.at(space.names, [space.points[index].values])
        self.of_line = lru_cache(maxsize=2048)(self._of_line)
        self.calls = lru_cache(maxsize=2048)(self._calls)
        self.key = lru_cache(maxsize=4096)(self._key)
        self._instances = lru_cache(maxsize=512)(self._find_instances)

    def value(self, node: Node) -> arb:
        (value,) = self.evaluate(self.space.expand(node))
        if value is None or not value.is_finite():
            raise Undecided
        return value

    def _key(self, node: Node) -> float:
        """Equal for equal values."""
        value = self.value(node)
        return float(value) if value != 0 else 0.0

    def unknown(self, call: Node) -> Unknown:
        return call.name, call.primes, tuple(map(self.key, call.args))

    def _calls(self, line: Node) -> dict[Unknown, Node]:
        """The outermost calls of the subjects, once derivatives are carried out."""
        found: dict[Unknown, Node] = {}
        pending = [expand(line, self.space.vocabulary, self.subjects)]
        while pending:
            node = pending.pop()
            if node.op == "call" and node.name in self.subjects:
                found.setdefault(self.unknown(node), node)
            else:
                pending += node.args
        if len(found) > _MAX_UNKNOWNS:
            raise Undecided
        return found

    def _of_line(self, line: Node) -> Demand:
        calls = self.calls(line)
        if not calls:
            return {}

        def with_unknowns(node: Node) -> Node:
            if node.op == "call" and node.name in self.subjects:
                return tree.variable(repr(self.unknown(node)))
            return node.map(with_unknowns)

        count = len(calls) + 1
        columns: dict[str, Column] = {
            name: column * count for name, column in self.evaluate.variables.items()
        }
        with precision(PRECISION):
            for row, (unknown, call) in enumerate(calls.items(), 1):
                value = self.value(call)
                columns[repr(unknown)] = [value + _NUDGE if i == row else value for i in range(count)]
            values = Evaluator(columns, count)(
                with_unknowns(expand(line, self.space.vocabulary, self.subjects))
            )
            sharp = [value for value in values if value is not None and value.rad() < _NUDGE * _NEGLIGIBLE]
            if len(sharp) < count:
                raise Undecided
            slopes = [((value - sharp[0]) / _NUDGE).mid() for value in sharp[1:]]
            return _significant(dict(zip(calls, slopes, strict=True)))

    def of_step(self, before: Node, after: Node) -> Demand:
        return _subtract(self.of_line(before), self.of_line(after), arb(1))

    def instances(self, equations: Iterable[Equation], lines: Iterable[Node]) -> list[Demand]:
        """The demands of the equations, and of their derivatives, at the arguments in the lines."""
        calls = [call for line in lines for call in self.calls(line).values()]
        arguments = tuple({self.key(arg): arg for call in calls for arg in call.args}.values())
        order = max((call.primes for call in calls), default=0)
        return [demand for equation in equations for demand in self._instances(equation, arguments, order)]

    def _find_instances(self, equation: Equation, arguments: tuple[Node, ...], order: int) -> list[Demand]:
        difference = expand(
            tree.add(equation[0], tree.neg(equation[1])), self.space.vocabulary, self.subjects
        )
        names = sorted(difference.free)
        candidates = [*map(tree.variable, self.space.names), *arguments]
        if len(names) == 1:
            patterns = {arg for call in self.calls(difference).values() for arg in call.args}
            candidates += [_solved(p, names[0], arg) for p in sorted(patterns, key=repr) for arg in arguments]
        else:
            candidates += map(tree.neg, arguments)
        forms = [difference]
        for _ in range(order if len(names) == 1 else 0):
            forms.append(expand(tree.derivative(forms[-1], names[0]), self.space.vocabulary, self.subjects))
        demands = []
        for values in islice(product(self._distinct(candidates), repeat=len(names)), _MAX_INSTANCES):
            for form in forms:
                try:
                    line = tree.substitute(form, dict(zip(names, values, strict=True)))
                    if self.key(line) == 0:
                        demands.append(self.of_line(line))
                except Undecided:
                    continue
        return demands

    def _distinct(self, candidates: list[Node]) -> list[Node]:
        found: dict[float, Node] = {}
        for candidate in candidates:
            try:
                found.setdefault(self.key(candidate), candidate)
            except Undecided:
                continue
        return list(found.values())


def _solved(pattern: Node, name: str, value: Node) -> Node:
    """Where `pattern` has this value, if it is linear. If it is not, the result is just one more instance."""
    at_zero, at_one = (tree.substitute(pattern, {name: place}) for place in (tree.ZERO, tree.ONE))
    return tree.div(tree.add(value, tree.neg(at_zero)), tree.add(at_one, tree.neg(at_zero)))


def follows(demand: Demand, known: Iterable[Demand]) -> bool:
    """Whether `demand` is a linear combination of the known ones."""
    if not demand:
        return True
    pivots: list[tuple[Unknown, Demand]] = []
    for row in known:
        if row := _eliminate(row, pivots):
            pivots.append((max(row, key=lambda unknown: abs(float(row[unknown]))), row))
    return not _eliminate(demand, pivots)


def _eliminate(row: Demand, pivots: list[tuple[Unknown, Demand]]) -> Demand:
    with precision(PRECISION):
        for unknown, pivot in pivots:
            if unknown in row:
                row = _subtract(row, pivot, row[unknown] / pivot[unknown])
    return row


def _subtract(row: Demand, other: Demand, factor: arb) -> Demand:
    with precision(PRECISION):
        return _significant({key: row.get(key, 0) - factor * other.get(key, 0) for key in row | other})


def _significant(row: Demand) -> Demand:
    return {unknown: slope for unknown, slope in row.items() if abs(slope) > _NEGLIGIBLE}
