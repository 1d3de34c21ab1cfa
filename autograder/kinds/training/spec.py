"""The frozen check of a training loop."""

from collections.abc import Sequence

from autograder.checks.code import CallCase, CodeSpec
from autograder.checks.losses import Loss
from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Score, Spec


class TrainingSpec(CodeSpec):
    """A case's args are a described network, X, y, the rate and the number of epochs."""

    kind: str = "training"
    cases: list[CallCase]
    loss: Loss

    def score(self, observations: Sequence[Observation], context: Context) -> Score:
        from autograder.kinds.training.score import score

        return score(self, observations, context)

    def judge_imports(self) -> Sequence[str]:
        return ["autograder.kinds.training.faults"]

    def for_comparison(self) -> tuple[Spec, float]:
        """A long search in a network magnifies float32's rounding without bound, but decides no verdict."""
        cases = [
            case.model_copy(update={"expected": case.expected | {"optimum": None}}) for case in self.cases
        ]
        return self.model_copy(update={"cases": cases}), 1e-4


SPEC = TrainingSpec
