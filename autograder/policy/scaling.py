"""Converts a score to another maximum, as a gradebook or a changed assignment needs it."""

from decimal import Decimal

from autograder.results import ExerciseResult, Result


def rescale(scored: Result | ExerciseResult, maximum: Decimal | float = 1) -> Decimal:
    """The same share of `maximum`, unrounded. It is a decimal, so that 2.675 is not 2.67499…"""
    maximum = Decimal(str(maximum))
    if scored.max_score:
        return Decimal(str(scored.score)) * maximum / Decimal(str(scored.max_score))
    return maximum if isinstance(scored, ExerciseResult) and scored.status == "passed" else Decimal()
