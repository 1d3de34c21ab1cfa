"""What scoring finds out about a proof, for explaining to put into words."""

from dataclasses import dataclass
from typing import Literal

from autograder.formulas.compare import Counterexample
from autograder.formulas.domains import Point
from autograder.formulas.shapes import ShapeError
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import Vocabulary


@dataclass(frozen=True)
class Line:
    node: Node
    written: Node
    doubts: tuple[str, ...] = ()
    misfit: ShapeError | None = None
    """Where its own shapes do not fit, `node` is only the line as it is written."""


@dataclass(frozen=True)
class Step:
    mark: Literal["ok", "false", "gap", "undecided"]
    counterexample: Counterexample | None = None
    unreal_at: Point | None = None
    misfit: bool = False
    """Whether the shapes of the two lines differ, or those within one do not fit."""
    objection: str | None = None
    """Why a true step is not justified."""


@dataclass(frozen=True)
class Findings:
    lines: list[Line]
    vocabulary: Vocabulary
    """With the proof's own abbreviations."""
    steps: list[Step]
    """The first leads from the first line to the second."""
    joins_the_ends: bool
    credit: float
    remarks: list[str]
    one_slip: bool = False
