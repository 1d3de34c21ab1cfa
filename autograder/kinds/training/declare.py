"""Declares a training loop on the grader's model."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from autograder.checks.code import CallCase
from autograder.checks.losses import Loss
from autograder.errors import AuthorError
from autograder.exercises.base import Seeds
from autograder.exercises.code import expecting, with_brackets
from autograder.exercises.loops import LoopExercise, as_tensor
from autograder.kinds.training.runs import LOSS_TOLERANCE, WEIGHT_TOLERANCE, read_run
from autograder.kinds.training.spec import TrainingSpec
from autograder.values.compare import matches


class TrainingExercise(LoopExercise):
    kind = "training"

    def arguments(self, yielded: Any, rng: np.random.Generator) -> list[Any]:
        from torch import nn

        from autograder.networks.models import describe_network

        if len(self.parameters) != 5:
            raise AuthorError(
                "a training loop takes five arguments: the model, X, y, the rate and the epochs"
            )
        model, x, y, rate, epochs = super().arguments(yielded, rng)
        if not isinstance(model, nn.Module):
            raise AuthorError("a case of a training loop begins with the model, an instance of nn.Module")
        return [describe_network(model), as_tensor(x), as_tensor(y), float(rate), int(epochs)]

    def freeze(self, seeds: Seeds) -> TrainingSpec:
        def summarise(case: CallCase, seen: Any) -> Any:
            run = read_run(case, seen)
            return [run.weights, run.losses]

        cases = [self._solved(case) for case in self.generate_cases(seeds)]
        return TrainingSpec(**self.common_fields(cases, summarise), loss=self.loss)

    def _solved(self, case: CallCase) -> CallCase:
        """Plain SGD is worked out in double precision, so that no rounding of the solution's is binding."""
        from autograder.networks.losses import Landscape, guarded_bce

        run, landscape = read_run(case, self.observe(self.solution, case)), Landscape(case.args, self.loss)
        weights, losses = landscape.descend(run.start, run.rate, run.epochs)
        if not (
            matches(run.weights, weights, WEIGHT_TOLERANCE / 3)
            and matches(run.losses, losses, LOSS_TOLERANCE / 3)
        ):
            raise AuthorError(
                f"with rate {run.rate} and {run.epochs} epochs, the solution does not match full-batch plain SGD on "
                f"{self.loss} that returns each loss before its update. If it is that, the case magnifies "
                "rounding errors: lower the rate"
            )
        expected = {"weights": weights, "losses": losses, "final_loss": landscape.loss(weights)}
        if self.loss == "bce":
            guarded = landscape.descend(run.start, run.rate, run.epochs, guarded_bce)
            expected["guarded_weights"], expected["guarded_losses"] = guarded
        return expecting(case, {**expected, "optimum": round(landscape.minimum(weights), 6)})


@with_brackets
def training(
    *,
    loss: Loss,
    points: float = 1,
    en: str | None = None,
    de: str | None = None,
    forbid: Sequence[str] = (),
    seconds: float | None = None,
) -> Callable[[Callable[..., Any]], TrainingExercise]:
    """Decorates `f(model, X, y, lr, epochs)`: full-batch plain SGD that returns each epoch's loss."""
    return lambda solution: TrainingExercise(solution, points, en, de, forbid, seconds, loss=loss)
