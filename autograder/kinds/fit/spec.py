"""The frozen check of an open fit."""

from collections.abc import Sequence
from typing import Any

from pydantic import InstanceOf

from autograder.checks.code import CodeSpec
from autograder.checks.observations import Numbers, Observation
from autograder.checks.protocol import Case, Context, Score, Spec
from autograder.networks.losses import Loss
from autograder.values.types import Tensor

STARTS = 3
"""The random starts that a network gets."""


class FitCase(Case):
    x: InstanceOf[Tensor]
    y: InstanceOf[Tensor]
    further: list[Any] = []
    """The arguments after those two."""
    shape: tuple[int, ...]
    """Of the model's outputs on `x`."""
    optimum: float
    constant_loss: float
    """The optimum of a model that ignores its input."""
    linear_loss: float
    losses: Numbers
    """The solution's, at every `stride`-th update."""
    stride: int
    may_look_up: bool = False
    """Whether a model passes that has not learnt weights: it is linear anyway, or the solution's has not."""

    def inputs(self) -> list[Any]:
        return [self.x, self.y, *self.further]


class FitSpec(CodeSpec):
    kind: str = "fit"
    cases: list[FitCase]
    loss: Loss
    within: float
    linear: bool

    def score(self, observations: Sequence[Observation], context: Context) -> Score:
        from autograder.kinds.fit.score import score

        return score(self, observations, context)

    def for_comparison(self) -> tuple[Spec, float]:
        """A long search in a network magnifies float32's rounding without bound, but decides no verdict."""
        cases = [case.model_copy(update={"losses": None}) for case in self.cases]
        return self.model_copy(update={"cases": cases}), 1e-4

    @classmethod
    def from_format_1(cls, stored: dict[str, Any]) -> dict[str, Any]:
        def named(case: dict[str, Any]) -> dict[str, Any]:
            x, y, *further = case["args"]
            found = {"linear_loss": case["expected"]["optimum"], "may_look_up": stored["linear"]}
            return case | found | case["expected"] | {"x": x, "y": y, "further": further}

        return stored | {"cases": list(map(named, stored["cases"]))}


SPEC = FitSpec
