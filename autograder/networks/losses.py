"""The losses that a training exercise can name, and those that students take by mistake. Imports PyTorch."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from autograder.checks.losses import Loss
from autograder.networks.models import evaluate
from autograder.values.native import native

# The models are tiny, and a process that has used a second thread cannot be forked safely.
torch.set_num_threads(1)

Function = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


def _mse(output: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    return ((output - y) ** 2).mean()


def _bce(p: torch.Tensor, y: torch.Tensor) -> torch.Tensor:
    return -(y * p.log().clamp(min=-100) + (1 - y) * (1 - p).log().clamp(min=-100)).mean()


def guarded_bce(p: torch.Tensor, y: torch.Tensor, epsilon: float = 1e-5) -> torch.Tensor:
    """As it is written by hand, to avoid log(0). The default is the largest epsilon that passes."""
    return -(y * (p + epsilon).log() + (1 - y) * (1 - p + epsilon).log()).mean()


def _clamped_bce(p: torch.Tensor, y: torch.Tensor, epsilon: float) -> torch.Tensor:
    return _bce(p.clamp(epsilon, 1 - epsilon), y)


RIGHT: dict[Loss, Function] = {"mse": _mse, "bce": _bce, "cross_entropy": functional.cross_entropy}
WRONG: dict[Loss, list[tuple[str, Function]]] = {
    "mse": [
        ("broadcast", lambda output, y: _mse(output, y.flatten())),
        ("root_of_loss", lambda output, y: _mse(output, y).sqrt()),
        ("root_of_loss", lambda output, y: (output - y).norm()),
        ("absolute_error", lambda output, y: (output - y).abs().mean()),
        ("extra_sigmoid", lambda output, y: _mse(output.sigmoid(), y)),
        ("not_squared", lambda output, y: (output - y).mean()),
        ("square_outside", lambda output, y: (output - y).mean() ** 2),
    ],
    "bce": [
        ("sigmoid_twice", lambda p, y: _bce(p.sigmoid(), y)),
        ("mse_for_bce", _mse),
        ("broadcast", lambda p, y: _bce(p, y.flatten())),
        ("one_term", lambda p, y: -(y * p.log()).mean()),
        ("one_term", lambda p, y: -((1 - y) * (1 - p).log()).mean()),
        ("loss_sign", lambda p, y: (-y * p.log() + (1 - y) * (1 - p).log()).mean()),
        ("swapped_labels", lambda p, y: _bce(p, 1 - y)),
        *(("large_epsilon", partial(guarded_bce, epsilon=epsilon)) for epsilon in (1e-4, 1e-3, 1e-2)),
        ("large_epsilon", partial(_clamped_bce, epsilon=1e-2)),
    ],
    "cross_entropy": [
        ("softmax_twice", lambda logits, y: functional.cross_entropy(logits.softmax(1), y)),
        ("nll_on_logits", functional.nll_loss),
    ],
}


class Landscape:
    """A case's loss as a function of the model's flattened weights, in double precision."""

    def __init__(self, args: list[Any], loss: Loss) -> None:
        network, x, y = native(args[:3])
        self._steps, self._x = network["steps"], x.double()
        self._y = y.double() if y.is_floating_point() else y
        self._shapes = [parameter.shape for parameter in network["parameters"]]
        self._loss = RIGHT[loss]

    def is_saturated(self, weights: np.ndarray) -> bool:
        """Where a probability is this near 0 or 1, float32 no longer gives the true gradient."""
        return self._loss is _bce and self.loss(weights, lambda p, y: torch.minimum(p, 1 - p).min()) < 1e-5

    def _at(self, weights: torch.Tensor, loss: Function | None) -> torch.Tensor:
        parts = weights.split([shape.numel() for shape in self._shapes])
        parameters = [part.view(shape) for part, shape in zip(parts, self._shapes, strict=True)]
        return (loss or self._loss)(evaluate(self._steps, parameters, self._x), self._y)

    def loss(self, weights: np.ndarray, loss: Function | None = None) -> float:
        return self._at(torch.tensor(weights), loss).item()

    def gradient(self, weights: np.ndarray, loss: Function | None = None) -> np.ndarray:
        return _value_and_gradient(partial(self._at, loss=loss), weights)[1]

    def descend(
        self, weights: np.ndarray, rate: float, epochs: int, loss: Function | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Plain SGD's last weights, and its loss before each update."""
        losses = []
        for _ in range(epochs):
            value, gradient = _value_and_gradient(partial(self._at, loss=loss), weights)
            losses.append(value)
            weights = weights - rate * gradient
        return weights, np.array(losses)

    def minimum(self, start: np.ndarray) -> float:
        """The true optimum of a convex problem; otherwise the one that lies downhill from the start."""
        return _minimum(partial(self._at, loss=None), start)


def best_linear_loss(x: np.ndarray, y: np.ndarray, shape: tuple[int, ...], loss: Loss) -> float:
    """The optimum of an affine model whose outputs have this shape."""
    design = torch.from_numpy(np.column_stack([x, np.ones(len(x))]))
    targets = torch.from_numpy(y) if loss == "cross_entropy" else torch.from_numpy(y).double().reshape(shape)

    def objective(weights: torch.Tensor) -> torch.Tensor:
        scores = (design @ weights.view(design.shape[1], -1)).reshape(shape)
        return RIGHT[loss](scores.sigmoid() if loss == "bce" else scores, targets)

    return _minimum(objective, np.zeros(design.shape[1] * int(np.prod(shape[1:]))))


def _value_and_gradient(
    objective: Callable[[torch.Tensor], torch.Tensor], weights: np.ndarray
) -> tuple[float, np.ndarray]:
    point = torch.tensor(weights, requires_grad=True)
    with torch.enable_grad():
        value = objective(point)
        return value.item(), torch.autograd.grad(value, point)[0].numpy()


def _minimum(objective: Callable[[torch.Tensor], torch.Tensor], start: np.ndarray) -> float:
    from scipy.optimize import minimize

    values = []

    def recorded(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = _value_and_gradient(objective, weights)
        values.append(value)
        return value, gradient

    minimize(
        recorded,
        start,
        jac=True,
        method="L-BFGS-B",
        tol=1e-12,
        options={"maxiter": 500},
    )
    # On separable data the search ends in NaN, once a probability rounds to 1.
    return float(np.nanmin(values))
