"""The figures by which predictions are scored, and how coarsely they are told."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

_SUREST = 1e-15


@dataclass(frozen=True)
class Metric:
    of: Callable[[np.ndarray, np.ndarray], float]
    """From the truth and the predictions. Classes go by their number."""
    takes: Literal["classes", "scores", "probabilities", "numbers"]
    is_error: bool = False
    """Less is better."""
    is_binary: bool = False

    def reaches(self, figure: float, threshold: float) -> bool:
        margin = 1e-12 * abs(threshold)
        return figure <= threshold + margin if self.is_error else figure >= threshold - margin

    def rounded(self, figure: float) -> float:
        """To two digits, for the worse. All the digits of one log loss could spell out every label."""
        if not self.is_error:
            return math.floor(round(figure * 100, 9)) / 100
        step = 10.0 ** (math.floor(math.log10(figure)) - 1) if figure > 0 else 1
        return float(f"{math.ceil(round(figure / step, 9)) * step:.2g}")

    def baseline(self, truth: np.ndarray) -> float:
        """The figure of the best prediction that is the same for all rows."""
        constants = np.unique(truth) if self.takes == "classes" else [truth.mean(), np.median(truth)]
        return (min if self.is_error else max)(self.of(truth, np.full(len(truth), own)) for own in constants)


def _balanced_accuracy(truth: np.ndarray, given: np.ndarray) -> float:
    return float(np.mean([np.mean(given[truth == label] == label) for label in np.unique(truth)]))


def _f1(truth: np.ndarray, given: np.ndarray) -> float:
    return float(2 * np.sum(truth * given) / (truth.sum() + given.sum()))


def _roc_auc(truth: np.ndarray, given: np.ndarray) -> float:
    negatives, positives = np.sort(given[truth == 0]), given[truth == 1]
    below = negatives.searchsorted(positives, "left") + negatives.searchsorted(positives, "right")
    return float(below.mean() / (2 * len(negatives)))


def _log_loss(truth: np.ndarray, given: np.ndarray) -> float:
    return float(-np.log(np.clip(np.where(truth == 1, given, 1 - given), _SUREST, 1)).mean())


def _mse(truth: np.ndarray, given: np.ndarray) -> float:
    return float(np.mean((truth - given) ** 2))


METRICS = {
    "accuracy": Metric(lambda truth, given: float(np.mean(truth == given)), "classes"),
    "balanced_accuracy": Metric(_balanced_accuracy, "classes"),
    "f1": Metric(_f1, "classes", is_binary=True),
    "roc_auc": Metric(_roc_auc, "scores", is_binary=True),
    "log_loss": Metric(_log_loss, "probabilities", is_error=True, is_binary=True),
    "mse": Metric(_mse, "numbers", is_error=True),
    "rmse": Metric(lambda truth, given: math.sqrt(_mse(truth, given)), "numbers", is_error=True),
    "mae": Metric(lambda truth, given: float(np.mean(np.abs(truth - given))), "numbers", is_error=True),
    "r2": Metric(lambda truth, given: 1 - _mse(truth, given) / float(truth.var()), "numbers"),
}
