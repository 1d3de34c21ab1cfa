"""What scoring finds out about the answer to a formula exercise, for explaining to put into words."""

from dataclasses import dataclass
from typing import Literal

from autograder.formulas.compare import Verdict
from autograder.formulas.domains import Point
from autograder.formulas.reading import Reading
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import Vocabulary
from autograder.kinds.formula.fingerprints import Values
from autograder.results import Message, Status


@dataclass(frozen=True)
class ValueFinding:
    outcome: Literal["right", "differs", "unreal", "undecided", "shape"]
    agreeing: int = 0
    """At how many of the released points the answer is right."""
    differs_at: int | None = None
    """The index of a released point."""
    unreal_at: Point | None = None
    verdict: Verdict | None = None
    """Of the comparison with the reference, which only grading has."""


@dataclass(frozen=True)
class Findings:
    status: Status
    reading: Reading
    vocabulary: Vocabulary
    """With the answer's own abbreviations."""
    values: Values
    floats: bool
    value: ValueFinding
    wrong_form: list[Message]
    false_part: Node | None = None
    """An expression before the answer that is not equal to it."""
