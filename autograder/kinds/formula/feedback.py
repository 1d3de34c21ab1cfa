"""Pieces of feedback that formulas and proofs share."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction

from autograder.checks.protocol import Explanation, Score
from autograder.formulas.balls import ball
from autograder.formulas.described import Malformed
from autograder.formulas.errors import ReadError
from autograder.formulas.printing import latex_digits, latex_name, text_name
from autograder.kinds.formula.fingerprints import rounded
from autograder.results import Maths, Message, say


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


def guarded(score: Callable[[], Score]) -> Score:
    """The score, also of an answer that cannot be read or whose description was forged."""
    try:
        return score()
    except ReadError as error:
        explanation = Explanation(error.messages(), error.mistake, error.problem)
        return Score("failed", explain=lambda: explanation)
    except Malformed:
        return Score("error", details=[say("formula-malformed", "bad")])
