"""Tells from outputs alone whether a model is one free affine map and an activation, in any layout."""

from collections.abc import Callable

import numpy as np

_TOLERANCE = 2e-4
Map = Callable[[np.ndarray], np.ndarray]


def sigmoid(z: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -z))


def _logit(p: np.ndarray) -> np.ndarray:
    """NaN near 0 and 1, where float32 has lost the score."""
    return np.where((p > 1e-3) & (p < 1 - 1e-3), np.log(p / (1 - p)), np.nan)


# Each activation, and its inverse: NaN where the score cannot be recovered.
ACTIVATIONS: dict[str, tuple[Map, Map]] = {
    "identity": (lambda z: z, lambda y: y),
    "sigmoid": (sigmoid, _logit),
    "tanh": (np.tanh, lambda y: _logit((y + 1) / 2) / 2),
    "relu": (lambda z: np.maximum(z, 0), lambda y: np.where(y > 0, y, np.nan)),
    "sigmoid_twice": (lambda z: sigmoid(sigmoid(z)), lambda y: _logit(_logit(y))),
}


def coefficients(x: np.ndarray, outputs: np.ndarray, activation: str) -> np.ndarray | None:
    """For outputs of shape (draws, n, k): each draw's weights and, last, its bias, as (draws, k, d + 1).

    None if no affine map gives these outputs.
    """
    forward, inverse = ACTIVATIONS[activation]
    design = np.column_stack([x, np.ones(len(x))])
    wanted = outputs.transpose(0, 2, 1)
    scores = inverse(wanted)
    known = np.isfinite(scores)
    if not np.isfinite(wanted).all() or np.abs(wanted).max() > 1e30:
        return None
    # Least squares for each column, over the rows whose score is known.
    normal = (known[..., None, :] * design.T) @ design + 1e-10 * np.eye(design.shape[1])
    fitted = np.linalg.solve(normal, (np.where(known, scores, 0) @ design)[..., None])[..., 0]
    # A column with too few recoverable scores fixes no map; it counts neither for nor against.
    determined = known.sum(-1) > 2 * design.shape[1]
    errors = np.abs(forward(fitted @ design.T) - wanted) / (1 + np.abs(wanted))
    return fitted if determined.mean() >= 0.5 and (errors[determined] <= _TOLERANCE).all() else None


def fault(x: np.ndarray, outputs: np.ndarray, activation: str, parameter_count: int) -> str | None:
    """`outputs` come from random parameters, of which the third set is the mean of the first two."""
    if (np.abs(outputs.sum(-1) - 1) <= 1e-4).all():
        return "softmax_output"
    fitted = coefficients(x, outputs, activation)
    outputs_count, free = outputs.shape[2], (x.shape[1] + 1) * outputs.shape[2]
    if fitted is None:
        return _other_map(x, outputs, activation, has_more=parameter_count > free)
    changes = fitted[1:] - fitted[0]
    if _rank(changes) == free:
        is_one_layer = np.abs(fitted[2] - (fitted[0] + fitted[1]) / 2).max() <= 1e-2
        return None if is_one_layer or parameter_count <= free + outputs_count else "hidden_layer"
    weights_are_free = _rank(changes[..., :-1]) == free - outputs_count
    if weights_are_free and np.abs(fitted[..., -1]).max() < 1e-3:
        return "no_bias"
    if weights_are_free and _rank(changes[..., -1]) == 1 and np.ptp(fitted[..., -1], axis=1).max() < 1e-3:
        return "shared_bias"
    if _rank(changes[..., -1]) == 0 or _rank(changes[..., :-1]) == 0:
        return "not_registered"
    return "hidden_layer" if parameter_count > free else "mismatch"


def _rank(changes: np.ndarray) -> int:
    return int(np.linalg.matrix_rank(changes.reshape(len(changes), -1), tol=2e-3))


def _other_map(x: np.ndarray, outputs: np.ndarray, activation: str, has_more: bool) -> str:
    if np.isin(outputs, (0, 1)).all():
        return "rounded_output"
    for other in ACTIVATIONS:
        if other != activation and coefficients(x, outputs, other) is not None:
            if other == "identity":
                return "no_activation"
            if activation == "identity":
                return "extra_activation"
            return "activation_twice" if other == f"{activation}_twice" else "other_activation"
    if (
        activation != "identity"
        and coefficients(ACTIVATIONS[activation][0](x), outputs, "identity") is not None
    ):
        return "activation_first"
    return "hidden_layer" if has_more else "mismatch"
