"""What the desk needs of the place where a class and its decisions are kept."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from autograder.policy.decisions import Override, StudentDecisions
from autograder.policy.rubrics import Rubric
from autograder.results import Message, Result, Text
from autograder.review.cases import WHOLE, Case
from autograder.submissions.model import Submission

if TYPE_CHECKING:
    from autograder.engine import Checks

_UNDECIDED = StudentDecisions()


@dataclass(frozen=True)
class State:
    """A class at one moment."""

    cases: Mapping[str, Case]
    decisions: Mapping[str, StudentDecisions]
    """By case."""
    rubrics: Mapping[str, Rubric]
    """By exercise, those that tutors have used or changed."""

    def decided(self, case: str) -> StudentDecisions:
        return self.decisions.get(case, _UNDECIDED)

    def override(self, case: str, exercise: str) -> Override | None:
        return self.decided(case).total if exercise == WHOLE else self.decided(case).overrides.get(exercise)


@dataclass(frozen=True)
class Progress:
    """How far the saved decisions have reached the students' pages and the grades."""

    message: Message
    is_busy: bool = False


class Books(ABC):
    checks: Checks
    tasks: Mapping[str, Text]
    """By exercise, what the sheet asks."""

    @abstractmethod
    def state(self) -> State: ...

    @abstractmethod
    def result(self, case: str) -> Result:
        """The engine's, before any decision."""

    @abstractmethod
    def submission(self, case: str) -> Submission | None:
        """None if the files that were graded are no longer there."""

    @abstractmethod
    def locked(self, cases: Sequence[str]) -> AbstractContextManager[object]:
        """In here, no other tutor changes a rubric or the decisions on these cases."""

    @abstractmethod
    def write(self, decisions: Mapping[str, StudentDecisions], rubrics: Mapping[str, Rubric]) -> None:
        """Stores them durably, all or none, and sees to the grades. Call it in `locked`."""

    @abstractmethod
    def progress(self) -> Progress: ...

    def points(self, exercise: str) -> float:
        own = [check.points for check in self.checks.exercises if exercise in (check.id, WHOLE)]
        return round(sum(own), 6)

    def authors_rubric(self, exercise: str) -> Rubric:
        own = (check.spec.guidance.rubric for check in self.checks.exercises if check.id == exercise)
        return Rubric.of(next(own, {}), self.points(exercise))

    def rubric(self, state: State, exercise: str) -> Rubric:
        return state.rubrics.get(exercise) or self.authors_rubric(exercise)
