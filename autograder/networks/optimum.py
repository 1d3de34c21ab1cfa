"""The least value of a loss, in double precision."""

from collections.abc import Callable

import numpy as np
import torch

from autograder.networks.losses import Loss, mean_loss

Objective = Callable[[torch.Tensor], torch.Tensor]


def best_linear_loss(x: np.ndarray, y: np.ndarray, shape: tuple[int, ...], loss: Loss) -> float:
    """The optimum of an affine model whose outputs have this shape."""
    design = torch.from_numpy(np.column_stack([x, np.ones(len(x))]))

    def objective(weights: torch.Tensor) -> torch.Tensor:
        scores = (design @ weights.view(design.shape[1], -1)).reshape(shape)
        value: torch.Tensor = mean_loss(loss, scores.sigmoid() if loss == "bce" else scores, torch.tensor(y))
        return value

    return minimum(objective, np.zeros(design.shape[1] * int(np.prod(shape[1:]))))


def value_and_gradient(objective: Objective, weights: np.ndarray) -> tuple[float, np.ndarray]:
    point = torch.tensor(weights, requires_grad=True)
    with torch.enable_grad():
        value = objective(point)
        return value.item(), torch.autograd.grad(value, point)[0].numpy()


def minimum(objective: Objective, start: np.ndarray) -> float:
    """The true optimum of a convex problem; otherwise the one that lies downhill from the start."""
    from scipy.optimize import minimize

    values = []

    def recorded(weights: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = value_and_gradient(objective, weights)
        values.append(value)
        return value, gradient

    minimize(recorded, start, jac=True, method="L-BFGS-B", tol=1e-12, options={"maxiter": 500})
    # On separable data the search ends in NaN, once a probability rounds to 1.
    return float(np.nanmin(values))
