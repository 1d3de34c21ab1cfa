"""Where variables range, and the fixed points at which formulas are compared."""

import math
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

DomainName = str | Sequence[float]
"""`real`, `positive`, `integer`, `unit`, an interval such as "(0, 2]", or the ends of an open one.

Also `natural`, `binary`, `vector(n)`, `matrix(n, d)` and `index(K)`: see `array_domains`.
"""

_NAMED = {"real": "(-inf, inf)", "integer": "(-inf, inf)", "positive": "(0, inf)", "unit": "(0, 1)"}
_NAMED |= {"natural": "[1, inf)", "binary": "[0, 1]"}
_SIMPLE = [Fraction(value) for value in (1, 2, -1, 0, 0.5, -2, 3, -0.5, 0.25, -3, 1.5, 4)]
_SIMPLE_SHARES = [Fraction(value) for value in (0.25, 0.75, 0.5, 0.125, 0.875, 0, 1)]
_SCALES = [Fraction(scale) for scale in (1, 1, 2, 2, 4, 4, 0.5, 0.5, 8, 8, 0.125, 0.125)]
_FAR_SCALES = [Fraction(2) ** power for power in (5, 5, -8, -8, 7, 7, -20, -20, 10, 10)]
SIMPLE_POINTS = len(_SIMPLE)


@dataclass(frozen=True)
class Domain:
    low: Fraction | None
    high: Fraction | None
    ends: str = "()"
    whole: bool = False

    def __contains__(self, value: Fraction) -> bool:
        above = self.low is None or value > self.low or (value == self.low and self.ends[0] == "[")
        below = self.high is None or value < self.high or (value == self.high and self.ends[1] == "]")
        return above and below and (not self.whole or value.denominator == 1)

    def simple(self) -> list[Fraction]:
        values = _SIMPLE
        if self.low is not None and self.high is not None:
            values = [self.low + share * (self.high - self.low) for share in _SIMPLE_SHARES] + values
        elif (end := self.high if self.low is None else self.low) is not None:
            values = [end + value for value in values]
        return [value for value in dict.fromkeys(values) if value in self]

    def place(self, value: Fraction) -> Fraction:
        """Maps any number but 0 into the domain: large and small ones come to lie near its ends."""
        if self.whole and self.low is not None:
            return self.low + (abs(round(value * 4)) if self.high is None else value > 0)
        if self.whole:
            return Fraction(round(value * 4))
        if self.low is not None and self.high is not None:
            share = abs(value) / (1 + abs(value))
            share = Fraction(round((share if value > 0 else 1 - share) * 2**60), 2**60)
            return self.low + share * (self.high - self.low)
        if self.low is not None:
            return self.low + abs(value)
        return value if self.high is None else self.high - abs(value)


class Point(NamedTuple):
    values: tuple[Fraction, ...]
    """In the order of the variables. For arrays, what their entries are drawn from: see `array_space`."""
    generic: bool
    """False for round numbers, at which a formula may well have an isolated gap."""
    far: bool = False


def domain_text(name: DomainName) -> str:
    if isinstance(name, str):
        return name
    return f"({', '.join(map(str, name))})" if isinstance(name, Sequence) else repr(name)


@lru_cache(maxsize=256)
def read_domain(text: str) -> Domain:
    try:
        match = re.fullmatch(r"([(\[])(.+),(.+)([)\]])", _NAMED.get(text, text.strip()))
        if match:
            low, high = _read_end(match[2], "-"), _read_end(match[3], "")
            if low is None or high is None or low < high:
                return Domain(low, high, match[1] + match[4], text in ("integer", "natural", "binary"))
    except (ValueError, ZeroDivisionError):
        pass
    raise ValueError(
        f"{text!r} is no domain: use real, positive, unit, integer, natural, binary, an interval such as (0, 2], "
        "vector(n), matrix(n, d) or index(n)"
    )


def _read_end(text: str, sign: str) -> Fraction | None:
    text = text.strip().removeprefix("+")
    return None if text in ("None", *(sign + word for word in ("inf", "oo", "∞"))) else Fraction(text)


@lru_cache(maxsize=256)
def points(domains: tuple[Domain, ...], batch: int = 0) -> tuple[Point, ...]:
    """Round numbers, the simplest first; then arbitrary ones of moderate size; then very large and small ones.

    Later batches are for formulas that are real in few places. Released fingerprints rest on batch 0.
    """
    if not domains:
        return (Point((), generic=True),)
    # Only `random()` is promised to give the same numbers in every version of Python.
    draw = random.Random(batch).random
    simple = [domain.simple() for domain in domains]
    rows = []
    for row in range(SIMPLE_POINTS * min(len(domains), 2)):
        in_turn = row < SIMPLE_POINTS and not batch
        picks = [row + i if in_turn else math.floor(draw() * 1000) for i in range(len(domains))]
        rows.append(Point(tuple(s[pick % len(s)] for s, pick in zip(simple, picks, strict=True)), False))
    scales = _SCALES * min(len(domains), 2) + _FAR_SCALES
    generic = not all(domain.whole for domain in domains)
    for row, scale in enumerate(scales):
        values = []
        for i, domain in enumerate(domains):
            negative = row % 2 if i == 0 else draw() < 0.5
            if len(domains) > 1 and row % 6 == 0:
                negative = False
            own_scale = scale if i == 0 or draw() < 0.5 else _SCALES[math.floor(draw() * len(_SCALES))]
            size = Fraction(2**39 + math.floor(draw() * 2**40), 2**40) * own_scale
            values.append(domain.place(-size if negative else size))
        rows.append(Point(tuple(values), generic, scale in _FAR_SCALES))
    return tuple(dict.fromkeys(rows))
