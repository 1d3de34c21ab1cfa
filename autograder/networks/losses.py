"""The losses that an exercise can name, on arrays and on tensors alike, so that a judge needs no PyTorch."""

import sys
from typing import Any, Literal

import numpy as np

Loss = Literal["mse", "bce", "cross_entropy", "bce_with_logits", "nll", "mae"]
LARGEST_EPSILON = 1e-5
"""That a loop may add inside the logarithms of a binary cross-entropy."""


def mean_loss(loss: Loss, outputs: Any, y: Any, epsilon: float = 0.0) -> Any:
    """`outputs` are probabilities for "bce", their logarithms for "nll", and logits for the other two entropies."""
    library: Any = np if isinstance(outputs, np.ndarray) else sys.modules["torch"]
    if loss == "cross_entropy":
        shifted = outputs - library.amax(outputs, axis=1, keepdims=True)
        outputs = shifted - library.log(library.exp(shifted).sum(axis=1, keepdims=True))
    if loss in ("cross_entropy", "nll"):
        if y.shape == outputs.shape:
            return -(y * outputs).sum(axis=1).mean()
        rows = library.moveaxis(outputs, 1, -1).reshape(-1, outputs.shape[1])
        return -rows[library.arange(len(rows)), y.reshape(-1)].mean()
    y = y.reshape(outputs.shape)
    if loss == "bce":
        hit, miss = (library.log(p + epsilon).clip(-100) for p in (outputs, 1 - outputs))
        return -(y * hit + (1 - y) * miss).mean()
    if loss == "bce_with_logits":
        return (library.logaddexp(outputs, 0 * outputs) - y * outputs).mean()
    return (abs(outputs - y) if loss == "mae" else (outputs - y) ** 2).mean()
