"""Converts a score to another maximum, as a gradebook or a changed assignment needs it."""

from decimal import Decimal
from typing import Protocol

from autograder.results import ExerciseResult


class Scored(Protocol):
    @property
    def score(self) -> float: ...

    @property
    def max_score(self) -> float: ...


def rescale(scored: Scored, maximum: Decimal | float = 1) -> Decimal:
    """The same share of `maximum`, unrounded. It is a decimal, so that 2.675 is not 2.67499…"""
    maximum = Decimal(str(maximum))
    if scored.max_score:
        return Decimal(str(scored.score)) * maximum / Decimal(str(scored.max_score))
    return maximum if isinstance(scored, ExerciseResult) and scored.status == "passed" else Decimal()
