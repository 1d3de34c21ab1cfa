"""The frozen check of a function."""

from collections.abc import Iterator, Sequence
from typing import Any

from autograder.checks.code import CallCase, CodeSpec
from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Score
from autograder.results import Data, Text


class FollowThrough(Data):
    """What a right answer gives if it calls an earlier answer that has this mistake."""

    exercise: str
    mistake: str
    outputs: list[Any]


class Requirement(Data):
    id: str
    text: Text
    source: str


class FunctionSpec(CodeSpec):
    kind: str = "function"
    cases: list[CallCase]
    tolerance: float = 1e-6
    follow_throughs: list[FollowThrough] = []
    probe: str | None = None
    requirements: list[Requirement] = []

    def probe_options(self, indices: Sequence[int], seconds: float) -> dict[str, Any]:
        return {"source": self.probe} if self.probe else {}

    def score(self, observations: Sequence[Observation], context: Context) -> Score:
        from autograder.kinds.function.score import score

        return score(self, observations, context)

    def texts(self) -> Iterator[tuple[str, Text]]:
        yield from super().texts()
        yield from ((f"the requirement {own.id}", own.text) for own in self.requirements)


SPEC = FunctionSpec
