"""Pieces of feedback that formulas and proofs share."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction

from autograder.checks.protocol import Explanation, Score
from autograder.formulas.balls import ball
from autograder.formulas.described import Malformed
from autograder.formulas.errors import ReadError, UnknownNotation
from autograder.formulas.printing import latex_digits, latex_matrix, latex_name, text_name
from autograder.formulas.sampling import Coordinate
from autograder.kinds.formula.fingerprints import rounded
from autograder.results import Maths, Message, Status, say


def number_maths(digits: str) -> Maths:
    return Maths(latex=latex_digits(digits).replace("∞", r"\infty"), text=digits)


def point_maths(point: Mapping[str, Coordinate]) -> Maths:
    shown = {name: _coordinate_maths(value) for name, value in point.items()}
    return Maths(
        latex=r",\; ".join(f"{latex_name(name)} = {value.latex}" for name, value in shown.items()),
        text=", ".join(f"{text_name(name)} = {value.text}" for name, value in shown.items()),
    )


def entry_maths(entry: tuple[int, ...]) -> Maths:
    written = str(entry[0]) if len(entry) == 1 else str(entry)
    return Maths(latex=written, text=written)


def _coordinate_maths(value: Coordinate) -> Maths:
    if isinstance(value, Fraction):
        return number_maths(_digits(value))
    rows = [
        [rounded(float(entry), 4) for entry in (row if isinstance(row, tuple) else [row])] for row in value
    ]
    lines = (row[0] if len(row) == 1 else f"[{', '.join(row)}]" for row in rows)
    return Maths(
        latex=latex_matrix([list(map(latex_digits, row)) for row in rows]), text=f"[{', '.join(lines)}]"
    )


def _digits(value: Fraction) -> str:
    return rounded(ball(value), 8)


def doubt_notes(doubts: Iterable[str]) -> list[Message]:
    return [say(f"formula-doubt-{doubt}") for doubt in dict.fromkeys(doubt.split()[0] for doubt in doubts)]


def status_of(error: ReadError) -> Status:
    """What may be right in a notation that we lack is for a person to judge."""
    return "review" if isinstance(error, UnknownNotation) else "failed"


def guarded(score: Callable[[], Score]) -> Score:
    """The score, also of an answer that cannot be read or whose description was forged."""
    try:
        return score()
    except ReadError as error:
        explanation = Explanation(error.messages(), error.mistake, error.problem)
        return Score(status_of(error), explain=lambda: explanation)
    except Malformed:
        return Score("error", details=[say("formula-malformed", "bad")])
