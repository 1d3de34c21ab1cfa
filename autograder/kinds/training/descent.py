"""A run of what should be plain gradient descent, beside the true loss at each point of its path."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import torch

from autograder.kinds.training.replay import LossFunction, Problem
from autograder.kinds.training.runs import Run, Seen
from autograder.kinds.training.spec import TrainingCase
from autograder.networks.losses import Loss, mean_loss
from autograder.networks.models import evaluate
from autograder.networks.optimum import minimum, value_and_gradient


class LossSurface:
    """A case's loss as a function of the model's flattened weights, in double precision."""

    def __init__(self, case: TrainingCase) -> None:
        assert case.target.recipe is not None
        problem = Problem(case.inputs())
        self._network, self._buffers = problem.network, problem.start("buffers")
        self._x, self._y = problem.rows.batch(problem.rows.of_set(0))
        self.name: Loss = case.target.recipe.loss

    def is_saturated(self, weights: np.ndarray) -> bool:
        """Where a probability is this near 0 or 1, float32 no longer gives the true gradient."""
        return self.name == "bce" and self.loss(weights, lambda p, y: torch.minimum(p, 1 - p).min()) < 1e-5

    def _at(self, weights: torch.Tensor, loss: LossFunction | None = None) -> torch.Tensor:
        shapes = [parameter.shape for parameter in self._network["parameters"]]
        parts = weights.split([shape.numel() for shape in shapes])
        parameters = [part.view(shape) for part, shape in zip(parts, shapes, strict=True)]
        function: LossFunction = loss or partial(mean_loss, self.name)
        return function(evaluate(self._network, parameters, self._buffers, [self._x]), self._y)

    def loss(self, weights: np.ndarray, loss: LossFunction | None = None) -> float:
        return self._at(torch.tensor(weights), loss).item()

    def gradient(self, weights: np.ndarray, loss: LossFunction | None = None) -> np.ndarray:
        return value_and_gradient(partial(self._at, loss=loss), weights)[1]

    def minimum(self, start: np.ndarray) -> float:
        return minimum(self._at, start)


@dataclass(frozen=True)
class Descent:
    run: Run

    @property
    def seen(self) -> Seen:
        return self.run.seen

    @cached_property
    def surface(self) -> LossSurface:
        return LossSurface(self.run.case)

    @cached_property
    def rate(self) -> float:
        return float(self.run.target.plan.rates[0])

    @property
    def epochs(self) -> int:
        return len(self.run.target.plan.sizes)

    @property
    def rows(self) -> int:
        return self.run.target.plan.sizes[0]

    @property
    def in_matrix(self) -> np.ndarray:
        """For each weight, whether it is part of a matrix, and so no bias."""
        arrays = [parameter.array for parameter in self.run.case.network["parameters"]]
        return np.concatenate([np.full(array.size, array.ndim > 1) for array in arrays])

    @property
    def losses(self) -> Any:
        """What the loop returned, if that is a sequence of single numbers, or else None."""
        returned = self.run.returned
        return returned if isinstance(returned, np.ndarray) and returned.ndim == 1 else None

    @cached_property
    def path(self) -> np.ndarray:
        """The weights that the model was called with, without repeats, and then its last ones."""
        start, last = self.run.start, self.seen.weights
        trace = self.seen.trace.reshape(-1, start.size) if self.seen.trace.size else start[None]
        return trace if np.array_equal(trace[-1], last, equal_nan=True) else np.vstack([trace, last])

    def true_losses(self) -> list[float]:
        """Before each epoch and after the last, from the weights and not from what the loop reports."""
        losses = [self.surface.loss(weights) for weights in self.path[: self.epochs]]
        return losses + [self.surface.loss(self.seen.weights)] * (self.epochs + 1 - len(losses))
