"""The check of an exercise that is one cell of an instructor's notebook, and is judged at its place there."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Score, Spec


@dataclass(frozen=True)
class Shown:
    """From a process that has met no hidden test, so that its text may go into the feedback."""

    seen: Observation | None = None
    earlier: Sequence[tuple[int, Observation]] = ()
    """The cells that the exercise may rest on and that did not finish, each after its number."""


@dataclass(frozen=True)
class CellEvidence:
    seen: Observation
    """Of the cell with its hidden tests. It decides the score, and none of its text may be shown."""
    work: str
    """What the student wrote for this exercise."""
    is_untouched: bool
    """They have left the cells for it as they were released."""
    has_work_elsewhere: bool
    shown: Callable[[], Shown] = field(default=Shown)
    """Only for explaining."""


class CellSpec(Spec):
    notebook: str
    grade_id: str
    assertions: int = 0
    judged: int = 0
    """How many of those have a form that the judge decides."""

    @property
    def expects(self) -> str:
        return "autograder.runner.answers:VALUE"

    @property
    def probe_options(self) -> dict[str, Any]:
        """The keyword arguments of the probe's `observe(cell, **options)`. See `autograder.runner.cells`."""
        return {}

    @abstractmethod
    def score_cell(self, evidence: CellEvidence, context: Context) -> Score: ...

    def score(self, observations: Sequence[Observation], context: Context) -> Score:
        raise TypeError("a cell is judged in a run of its whole notebook")
