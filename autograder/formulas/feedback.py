"""Pieces of feedback that formulas and proofs share."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

from autograder.formulas.balls import ball
from autograder.formulas.errors import ReadError
from autograder.formulas.fingerprints import rounded
from autograder.formulas.printing import latex_digits, latex_name, text_name
from autograder.results import Judgement, Maths, Message, say


def number_maths(digits: str) -> Maths:
    return Maths(latex=latex_digits(digits).replace("∞", r"\infty"), text=digits)


def point_maths(point: Mapping[str, Fraction]) -> Maths:
    digits = {name: _digits(value) for name, value in point.items()}
    return Maths(
        latex=r",\; ".join(f"{latex_name(name)} = {latex_digits(value)}" for name, value in digits.items()),
        text=", ".join(f"{text_name(name)} = {value}" for name, value in digits.items()),
    )


def _digits(value: Fraction) -> str:
    return rounded(ball(value), 8)


def doubt_notes(doubts: Iterable[str]) -> list[Message]:
    return [say(f"formula-doubt-{doubt}") for doubt in dict.fromkeys(doubts)]


def unreadable(error: ReadError, *more: Message) -> Judgement:
    details = [*error.messages(), *more]
    return Judgement(status="failed", mistake=error.mistake, details=details, behaviour=error.problem)
