"""The frozen check of an open fit."""

from collections.abc import Sequence
from typing import Any

from autograder.checks.code import CallCase, CodeSpec
from autograder.checks.losses import Loss
from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Score, Spec


class FitSpec(CodeSpec):
    """A case's args begin with X and y."""

    kind: str = "fit"
    cases: list[CallCase]
    loss: Loss
    within: float
    linear: bool

    def probe_options(self, indices: Sequence[int], seconds: float) -> dict[str, Any]:
        if self.linear:
            return {}
        goal = min(self.cases[index].expected["optimum"] for index in indices) + self.within
        return {"retry": {"loss": self.loss, "goal": goal, "seconds": seconds}}

    def score(self, observations: Sequence[Observation], context: Context) -> Score:
        from autograder.kinds.fit.score import score

        return score(self, observations, context)

    def for_comparison(self) -> tuple[Spec, float]:
        """A long search in a network magnifies float32's rounding without bound, but decides no verdict."""
        cases = [
            case.model_copy(update={"expected": case.expected | {"losses": None}}) for case in self.cases
        ]
        return self.model_copy(update={"cases": cases}), 1e-4


SPEC = FitSpec
