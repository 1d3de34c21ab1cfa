"""Recognising a formula by digests of its values, so that a release need not hold the formula.

A value is put into a cell of a fine grid, and only a salted digest of the cell's number is kept. For exact
answers the cells are 2^-128 wide and the grid is shifted by the salt, so no round value lies on a border.
For answers with floats the grid is shifted until one cell is the right value give or take the tolerance.
"""

import hashlib
import math
from collections.abc import Iterable

from flint import arb

from autograder.formulas.balls import PRECISION, Value, affordable, precision
from autograder.formulas.space import Space
from autograder.formulas.tree import Node
from autograder.kinds.formula.spec import Fingerprint

FINE_BITS = 4096
_EXACT_BITS = 128
_FLOAT_DIGITS = 12
_SMALL_FLOAT_DIGITS = 6
"""Fewer, since a small float is often a difference such as 1 - σ(20), which has lost digits."""
_OFFSETS = 10_000
_GUARD_BITS = 60
_LARGE = 1234.56789


class Values:
    """A formula's values at the points of its space, each as precise as the grid needs it."""

    def __init__(self, expanded: Node, space: Space, salt: str) -> None:
        self.node, self.space, self.salt = expanded, space, salt
        self.column = space.evaluate(expanded)
        self.shift = arb(int(self.digest("shift"), 16)) / 2**48
        self._refined: dict[int, Value] = {}

    def __getitem__(self, index: int) -> Value:
        value = self.column[index]
        if value is None or self._is_settled(value):
            return value
        if index not in self._refined:
            for bits in self.space.finer([self.node], PRECISION):
                value = self.space.value(self.node, self.space.points[index], bits)
                if value is None or self._is_settled(value):
                    break
            self._refined[index] = value
        return self._refined[index]

    def _is_settled(self, value: arb) -> bool:
        """A number such as 1 - σ(500) must also be told from 0, since its size sets the tolerance of floats."""
        is_told = value.is_zero() or value.rel_accuracy_bits() > _GUARD_BITS
        return _is_sharp(value) and (is_told or bool(self.space.names))

    def known(self, indices: Iterable[int]) -> dict[int, arb]:
        return {index: value for index in indices if (value := self[index]) is not None and _is_sharp(value)}

    def digest(self, *parts: object) -> str:
        return hashlib.sha256(repr((self.salt, *parts)).encode()).hexdigest()[:12]

    def exact_digest(self, index: int, value: arb, bits: int = _EXACT_BITS) -> str | None:
        # Large values are compared by their leading digits.
        scaled = value if abs(value) < _LARGE else (abs(value).log() + _LARGE) * value.sgn()
        cell = (scaled * (1 << bits) + self.shift).floor().unique_fmpz()
        return None if cell is None else self.digest(index, bits, hex(int(cell)))

    def near_digest(self, index: int, value: arb, power: int, offset: int) -> str | None:
        if not abs(value) < arb(10) ** (power + 2 * _FLOAT_DIGITS):
            return "far" if value.is_finite() else None
        cell = (value / (2 * arb(10) ** power) - arb(offset) / _OFFSETS).floor().unique_fmpz()
        return None if cell is None else self.digest(index, "near", int(cell))

    def fine_digest(self, index: int) -> str | None:
        bits = 2 * FINE_BITS
        value = (
            self.space.value(self.node, self.space.points[index], bits)
            if affordable([self.node], bits)
            else None
        )
        with precision(bits):
            return None if value is None else self.exact_digest(index, value, FINE_BITS)

    def fingerprint(self, indices: Iterable[int], unit: Value = None) -> Fingerprint:
        """Of the values divided by `unit`, at those of the points where they are known."""
        exact, near = {}, {}
        with precision(PRECISION):
            known = {i: own if unit is None else own / unit for i, own in self.known(indices).items()}
            loosest = self._loosest_power([i for i in known if not self.space.points[i].far], unit)
            for index, value in known.items():
                if digest := self.exact_digest(index, value):
                    exact[index] = digest
                if not self.space.points[index].far and abs(value) < 1e300:
                    size = abs(float(value))
                    power = (len(str(int(size))) - 1 if size >= 100 else 0) - _FLOAT_DIGITS
                    power = power if loosest is None else min(power, loosest)
                    steps = (value / (2 * arb(10) ** power) - 0.5) * _OFFSETS + self.shift
                    offset = int(steps.mid().floor().fmpz()) % _OFFSETS
                    near[index] = (power, offset, self.near_digest(index, value, power, offset) or "")
        return Fingerprint(exact=exact, near=near)

    def _loosest_power(self, indices: list[int], unit: Value) -> int | None:
        """The tolerance's power of ten for a formula that is small everywhere. None if it is 0, or not small."""
        sizes = [
            abs(value if unit is None else value / unit)
            for index in indices
            if (value := self[index]) is not None
        ]
        largest = max((size for size in sizes if size > 0), key=arb.mid, default=None)
        if largest is None or not largest < 1:
            return None
        return math.floor(float(largest.log() / arb(10).log())) - _SMALL_FLOAT_DIGITS

    def agrees(self, fingerprint: Fingerprint, index: int, floats: bool, unit: Value = None) -> bool | None:
        """None where the value is not known, or not real."""
        if (value := self[index]) is None:
            return None
        with precision(PRECISION):
            value = value if unit is None else value / unit
            if floats:
                power, offset, expected = fingerprint.near[index]
                digest = self.near_digest(index, value, power, offset)
            else:
                expected, digest = fingerprint.exact[index], self.exact_digest(index, value)
        return None if digest is None else digest == expected

    def matches(self, fingerprint: Fingerprint, floats: bool, unit: Value = None) -> bool:
        indices = fingerprint.indices(floats)
        return bool(indices) and all(self.agrees(fingerprint, index, floats, unit) for index in indices)

    def on_diagonal(self, diagonal: str, inside: bool) -> "Values":
        return Values(self.space.on_diagonal(self.node, diagonal, inside), self.space, self.salt)

    def behaviour(self) -> str:
        """Equal for formulas that have the same values."""
        values = [self.column[index] for index in self.space.typical[:6]]
        return self.digest([None if value is None else rounded(value, 10) for value in values])


def _is_sharp(value: arb) -> bool:
    return value.is_finite() and value.rel_one_accuracy_bits() > _EXACT_BITS + _GUARD_BITS


def rounded(value: arb | float, digits: int = 3) -> str:
    number = 0.0 if isinstance(value, arb) and value.is_finite() and value.contains(0) else float(value)
    return f"{number + 0.0:.{digits}g}" if math.isfinite(number) else "-∞" if number < 0 else "∞"
