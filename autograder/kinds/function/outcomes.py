"""What scoring has found under one label, and hands on to explaining."""

from dataclasses import dataclass
from typing import Literal

from autograder.checks.code import KnownMistake
from autograder.checks.trials import Trial, failing


@dataclass(frozen=True)
class LabelOutcome:
    label: str
    trials: list[Trial]
    planned: list[int]
    """The group of each step with this label, also of those that did not run."""
    credit: float
    changes_input: bool = False
    """The values are right, but an argument was changed."""
    known: KnownMistake | None = None
    follows: str | None = None
    """The exercise or label whose fault alone makes these steps wrong."""

    @property
    def mark(self) -> Literal["passed", "failed", "not_run"]:
        if failing(self.trials):
            return "failed"
        return "passed" if len(self.trials) == len(self.planned) else "not_run"
