"""What scoring finds out about a proof, for explaining to put into words."""

from dataclasses import dataclass
from typing import Literal

from autograder.formulas.compare import Counterexample
from autograder.formulas.domains import Point
from autograder.formulas.reading import Reading


@dataclass(frozen=True)
class Step:
    mark: Literal["ok", "false", "gap", "undecided"]
    counterexample: Counterexample | None = None
    unreal_at: Point | None = None
    objection: str | None = None
    """Why a true step is not justified."""


@dataclass(frozen=True)
class Findings:
    lines: list[Reading]
    steps: list[Step]
    """The first leads from the first line to the second."""
    joins_the_ends: bool
    credit: float
    remarks: list[str]
