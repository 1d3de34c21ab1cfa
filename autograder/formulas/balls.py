"""Ball arithmetic: each value comes with a rigorous bound on its error.

A value is None where the formula is certainly not real, and a ball that is not finite where this precision
cannot tell.
"""

import operator
import random
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import cache

from flint import arb, ctx, fmpq

from autograder.formulas import tree
from autograder.formulas.tree import Node

Value = arb | None
Column = list[Value]

PRECISION = 384
MAX_PRECISION = 2**15
_MAX_CACHED_COLUMNS = 3000
_MAX_SUM_WORK = 20_000
"""The terms of a sum, times their size."""
_MAX_VARYING_TERMS = 100
_WORK_LIMIT = 4 * 10**7
LARGEST_ARGUMENT = arb(2) ** 256
_UNKNOWN = arb("nan")
_ZERO, _ONE = arb(0), arb(1)
_precision_lock = threading.RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """FLINT has one precision for the whole process."""
    with _precision_lock:
        before, ctx.prec = ctx.prec, bits
        try:
            yield
        finally:
            ctx.prec = before


def ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def magnitude(value: arb) -> int:
    """About log2 of the size of the ball's midpoint."""
    mantissa, exponent = value.mid().man_exp()
    return int(exponent) + mantissa.bit_length()


def affordable(nodes: Sequence[Node], bits: int) -> bool:
    """Whether one point may be evaluated at this precision. Work is bounded by size, never by the clock."""
    weights = {"call": 10, "pow": 10, "over": 2000}
    parts = {part for node in nodes for part in node.parts}
    work = sum(1000 if part.name in ("Gamma", "erf") else weights.get(part.op, 1) for part in parts)
    return bits <= MAX_PRECISION and work * (bits // 64) ** 2 <= _WORK_LIMIT


def sum_work(node: Node) -> int:
    """What one sum may take at one point. Without variables there is only that one."""
    return _MAX_SUM_WORK // 10 if node.free else _MAX_SUM_WORK


def _divide(numerator: arb, denominator: arb) -> Value:
    return None if denominator.is_zero() else numerator / denominator


def _power(base: arb, exponent: arb) -> Value:
    if not (base.is_finite() and abs(exponent) < LARGEST_ARGUMENT):
        return _UNKNOWN
    if base.is_zero():
        return _ZERO if exponent > 0 else None if exponent <= 0 else _UNKNOWN
    whole = exponent.unique_fmpz() if exponent.is_exact() else None
    if whole is not None and 0 < whole < 1024 and base.contains(0):  # FLINT's own power gives up on these.
        return base.abs_upper() ** whole * arb(0, 1)
    if whole is not None and abs(whole) < 1024:
        return base**whole
    if base > 0:
        return (base.log() * exponent).exp()
    if base < 0 and whole is not None:
        return ((-base).log() * exponent).exp() * (-1 if whole % 2 else 1)
    if base < 0:
        return _UNKNOWN if exponent.contains_integer() else None
    # A power of what may be 0, such as sqrt(1 - sin(pi/2)).
    return (base.abs_upper().log() * exponent).exp() * arb(0, 1) if exponent > 0 else _UNKNOWN


def _arcsin(value: arb) -> Value:
    size = abs(value)
    if size > 1 or size <= 1:
        return None if size > 1 else value.asin()
    return size.lower().max(_ZERO).asin().union(arb.pi() / 2) * value.sgn()


def _gamma(value: arb) -> Value:
    if value.is_integer() and value <= 0:
        return None
    return value.gamma() if abs(value) < LARGEST_ARGUMENT else _UNKNOWN


def _moderate(function: Callable[[arb], arb]) -> Callable[[arb], Value]:
    return lambda value: function(value) if value.is_zero() or magnitude(value) < 4096 else _UNKNOWN


_FUNCTIONS: dict[str, Callable[[arb], Value]] = {
    "ln": lambda value: None if value <= 0 else value.log(),
    "sin": _moderate(arb.sin),
    "cos": _moderate(arb.cos),
    "arcsin": _arcsin,
    "arctan": arb.atan,
    "abs": abs,
    "sign": arb.sgn,
    "floor": _moderate(arb.floor),
    "Gamma": _gamma,
    "erf": _moderate(arb.erf),
    # The determinant of a singular matrix never comes out as exactly 0.
    "nonzero": lambda value: None if value.contains(0) and value.rad() < arb(2) ** -200 else value,
}
_RELATIONS: dict[str, tuple[Callable[[arb, arb], bool], Callable[[arb, arb], bool]]] = {
    "=": (operator.eq, operator.ne),
    "≠": (operator.ne, operator.eq),
    "<": (operator.lt, operator.ge),
    "≤": (operator.le, operator.gt),
    ">": (operator.gt, operator.le),
    "≥": (operator.ge, operator.lt),
}
"""Each with its opposite, since a comparison of balls is true only where it holds for certain."""
_OPERATORS: dict[str, Callable[[arb, arb], Value]] = {
    "add": operator.add,
    "mul": operator.mul,
    "div": _divide,
    "pow": _power,
}


@cache
def _weight(place: int) -> int:
    return 2**29 + int(random.Random(place).random() * 2**30)


def _chosen(value: Value, condition: Value, otherwise: Value) -> Value:
    if condition is None:
        return None
    return otherwise if condition.is_zero() else value if condition != 0 else _UNKNOWN


class Evaluator:
    """Evaluates expanded trees at many points at once, and remembers every part."""

    def __init__(
        self,
        variables: Mapping[str, Column],
        count: int,
        bits: int = PRECISION,
        sum_work: int = _MAX_SUM_WORK,
    ) -> None:
        self.variables, self.count, self.bits, self.sum_work = variables, count, bits, sum_work
        self._columns: dict[Node, Column] = {}

    @classmethod
    def at(
        cls, names: Sequence[str], rows: Sequence[Sequence[Fraction]], bits: int = PRECISION
    ) -> "Evaluator":
        with precision(bits):
            return cls(
                {name: [ball(row[i]) for row in rows] for i, name in enumerate(names)}, len(rows), bits
            )

    def __call__(self, node: Node) -> Column:
        if column := self._columns.get(node):
            return column
        with precision(self.bits):
            if len(self._columns) > _MAX_CACHED_COLUMNS:
                self._columns.clear()
            return self._column(node)

    def _column(self, node: Node) -> Column:
        column = self._columns.get(node)
        if column is None:
            column = self._columns[node] = self._evaluate(node)
        return column

    def _evaluate(self, node: Node) -> Column:
        if node.op == "variable":
            return self._variable(node.name)
        if node.op == "constant":
            values = {"pi": arb.pi(), "e": _ONE.exp(), tree.UNKNOWN.name: _UNKNOWN}
            return [values.get(node.name)] * self.count
        # Exact arithmetic on numbers keeps an exponent such as 3 * (1/3) a whole number.
        if (exact := node.rational) is not None:
            return [ball(exact)] * self.count
        if node.op == "neg":
            return [None if value is None else -value for value in self._column(node.args[0])]
        if node.op == "call" or (node.op == "pow" and node.args[0] == tree.E):
            function = _FUNCTIONS[node.name] if node.op == "call" else arb.exp
            operands = self._column(node.args[-1])
            return [None if v is None else function(v) if v.is_finite() else _UNKNOWN for v in operands]
        if node.op not in _OPERATORS:
            return self._compound(node)
        combine, column = _OPERATORS[node.op], self._column(node.args[0])
        for arg in node.args[1:]:
            pairs = zip(column, self._column(arg), strict=True)
            column = [None if a is None or b is None else combine(a, b) for a, b in pairs]
        return column

    def _variable(self, name: str) -> Column:
        """The index of a sum has no value outside it."""
        try:
            return self.variables[name]
        except KeyError:
            return [_UNKNOWN] * self.count

    def _compound(self, node: Node) -> Column:
        match node.op:
            case "table":
                return self._column(node.args[0])
            case "cells":
                return self._mixture(node.args)
            case "cases":
                return list(map(_chosen, *map(self._column, node.args)))
            case "compare":
                holds, fails = _RELATIONS[node.name]
                return [
                    None
                    if a is None or b is None
                    else _ONE
                    if holds(a, b)
                    else _ZERO
                    if fails(a, b)
                    else _UNKNOWN
                    for a, b in zip(*map(self._column, node.args), strict=True)
                ]
            case "over":
                return [self._sum(node, point) for point in range(self.count)]
        return [_UNKNOWN] * self.count

    def _mixture(self, cells: Sequence[Node]) -> Column:
        """One number that stands for all entries: their sum, with fixed and arbitrary weights."""
        weights: dict[Node, int] = {}
        for place, cell in enumerate(cells):
            if cell != tree.UNDEFINED:
                weights[cell] = weights.get(cell, 0) + _weight(place)
        total: Column = [_ZERO if weights else None] * self.count
        for cell, weight in weights.items():
            pairs, factor = zip(total, self._column(cell), strict=True), arb(weight) / 2**30
            total = [None if a is None or b is None else a + b * factor for a, b in pairs]
        return total

    def _sum(self, node: Node, point: int) -> Value:
        """A sum or product with limits that vary. It has a value where they are whole and in order."""
        body, index, *limits = node.args
        low, high = (self._column(limit)[point] for limit in limits)
        if (
            low is None
            or high is None
            or not (low.contains_integer() and high.contains_integer())
            or high < low
        ):
            return None
        most = min(self.sum_work, sum_work(node)) // body.size
        most = min(most, _MAX_VARYING_TERMS) if node.args[3].free else most
        if not (low.is_integer() and high.is_integer() and high - low < most):
            return _UNKNOWN
        count = round(float(high - low)) + 1
        columns = {name: [self._variable(name)[point]] * count for name in body.free}
        columns[index.name] = [low + step for step in range(count)]
        total = _ONE if node.name == "prod" else _ZERO
        for term in Evaluator(
            columns, count, self.bits, min(self.sum_work, 4 * sum_work(node)) // count
        )._column(body):
            if term is None:
                return None
            total = total * term if node.name == "prod" else total + term
        return total
