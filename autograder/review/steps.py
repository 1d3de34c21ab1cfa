"""What a tutor can save.

Each step names what it replaces. So one tutor never overwrites another unawares, and swapping `before` and
`after` undoes a step.
"""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from autograder.engine.versions import versions
from autograder.fields import Settings
from autograder.policy.decisions import Override, Score, StudentDecisions
from autograder.policy.rubrics import Mark, Rubric, Worth
from autograder.results import Argument, say
from autograder.review.books import Books, State
from autograder.review.cases import WHOLE

COMMENT_CHARACTERS = 2000

Changed = tuple[dict[str, StudentDecisions], dict[str, Rubric]]


class Refused(Exception):
    def __init__(self, key: str, *, is_conflict: bool = False, **args: Argument) -> None:
        self.message, self.is_conflict = say(key, "bad", **args), is_conflict


def _expect(now: object, *known: object) -> None:
    """`after` is as good as `before`, since a request may be sent twice."""
    if now not in known:
        raise Refused("review-conflict", is_conflict=True)


def _with(decisions: StudentDecisions, exercise: str, override: Override | None) -> StudentDecisions:
    if exercise == WHOLE:
        return decisions.model_copy(update={"total": override})
    overrides = {name: own for name, own in {**decisions.overrides, exercise: override}.items() if own}
    return decisions.model_copy(update={"overrides": overrides})


class Marking(Settings):
    cases: list[str]
    before: Mark | None
    after: Mark | None


class Marks(Settings):
    """Scores an answer, for some or all who gave it."""

    kind: Literal["marks"]
    exercise: str
    changes: list[Marking]

    def cases(self, state: State) -> list[str]:
        return [case for change in self.changes for case in change.cases]

    def apply(self, books: Books, state: State) -> Changed:
        rubric, decisions = books.rubric(state, self.exercise), {}
        for change in self.changes:
            override = (
                self._scored(change.after, rubric, books.points(self.exercise)) if change.after else None
            )
            for case in change.cases:
                _expect(case in state.cases, True)
                _expect(Mark.of(state.override(case, self.exercise)), change.before, change.after)
                decisions[case] = _with(state.decided(case), self.exercise, override)
        is_used = any(change.after and change.after.rubric for change in self.changes)
        return decisions, {self.exercise: rubric} if is_used and self.exercise not in state.rubrics else {}

    @staticmethod
    def _scored(mark: Mark, rubric: Rubric, most: float) -> Override:
        if mark.score is not None and mark.score > most:
            raise Refused("review-bad-points", max=most)
        if len(mark.comment) > COMMENT_CHARACTERS or "\0" in mark.comment:
            raise Refused("review-bad-comment", limit=COMMENT_CHARACTERS)
        if not rubric.items.keys() >= set(mark.rubric):
            raise Refused("review-rubric-changed", is_conflict=True)
        return mark.scored(rubric, most)


class _RubricStep(Settings):
    exercise: Annotated[str, Field(pattern=r"^[^*]")]

    def cases(self, state: State) -> list[str]:
        """Those who got an item."""
        overrides = ((case, own.overrides.get(self.exercise)) for case, own in state.decisions.items())
        return [case for case, override in overrides if override and override.rubric]

    def _rescored(self, books: Books, state: State, rubric: Rubric, renamed: Mapping[str, str]) -> Changed:
        decisions = {}
        for case in self.cases(state):
            old = state.override(case, self.exercise)
            mark = Mark.of(old)
            assert mark
            mark = mark.model_copy(update={"rubric": [renamed.get(item, item) for item in mark.rubric]})
            if not rubric.items.keys() >= set(mark.rubric):
                raise Refused("review-item-in-use")
            if (new := mark.scored(rubric, books.points(self.exercise))) != old:
                decisions[case] = _with(state.decided(case), self.exercise, new)
        return decisions, {self.exercise: rubric}


class Item(Settings):
    text: Annotated[str, StringConstraints(min_length=1, pattern=r"^[^\x00]*$")]
    points: Worth


class ItemChange(_RubricStep):
    """Adds, changes or removes an item of a rubric."""

    kind: Literal["item"]
    position: int = Field(ge=0)
    before: Item | None
    after: Item | None

    def apply(self, books: Books, state: State) -> Changed:
        rubric, most = books.rubric(state, self.exercise), books.points(self.exercise)
        before, after = self.before, self.after
        items, position = list(rubric.items.items()), self.position
        if before:
            if rubric.items.get(before.text) != before.points:
                raise Refused("review-rubric-changed", is_conflict=True)
            position = list(rubric.items).index(before.text)
            del items[position]
        if after:
            if after.text in dict(items):
                raise Refused("review-item-twice")
            if abs(after.points) > most or len(after.text) > COMMENT_CHARACTERS:
                raise Refused("review-bad-item", max=most)
            items.insert(position, (after.text, after.points))
        renamed = {before.text: after.text} if before and after else {}
        return self._rescored(books, state, Rubric(start=rubric.start, items=dict(items)), renamed)


class StartChange(_RubricStep):
    """Has a rubric count up from zero, or down from full marks."""

    kind: Literal["start"]
    before: Score
    after: Score

    def apply(self, books: Books, state: State) -> Changed:
        rubric = books.rubric(state, self.exercise)
        _expect(rubric.start, self.before, self.after)
        if self.after > (most := books.points(self.exercise)):
            raise Refused("review-bad-points", max=most)
        return self._rescored(books, state, Rubric(start=self.after, items=rubric.items), {})


class FileChoice(Settings):
    """Says which of several versions counts."""

    kind: Literal["file"]
    exercise: Literal["*"]
    case: str
    before: list[str]
    after: list[str]

    def cases(self, state: State) -> list[str]:
        return [self.case]

    def apply(self, books: Books, state: State) -> Changed:
        _expect(self.case in state.cases, True)
        _expect(state.decided(self.case).file, self.before, self.after)
        if state.cases[self.case].is_being_graded:
            raise Refused("review-being-graded")
        submission = books.submission(self.case)
        if submission is None or not versions(books.checks, submission).keys() >= set(self.after):
            raise Refused("review-files-gone")
        return {self.case: state.decided(self.case).model_copy(update={"file": self.after})}, {}


Step = Annotated[Marks | ItemChange | StartChange | FileChoice, Field(discriminator="kind")]


def save(books: Books, step: Step) -> None:
    """Raises Refused, and then nothing has changed."""
    if step.exercise != WHOLE and step.exercise not in books.tasks:
        raise Refused("review-bad-request")
    with books.locked(step.cases(books.state())):
        books.write(*step.apply(books, books.state()))
