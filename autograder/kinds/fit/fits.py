"""The model that came out of one run, as the judge reads it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from autograder.checks.observations import Count, Numbers, Words
from autograder.kinds.fit.queries import query_points
from autograder.kinds.fit.spec import FitCase, FitSpec
from autograder.networks.events import Events
from autograder.networks.losses import mean_loss
from autograder.results import Data
from autograder.values.numbers import as_numbers


class Seen(Data):
    returned: Words
    events: Events
    losses: Numbers
    stride: Count
    is_module: bool = False
    is_affine: bool = False
    stacks_layers: bool = False
    returned_more: bool = False
    """The module came in a tuple or a list, beside other things."""
    outputs: Any = None
    """At the `query_points`."""
    nearby: Any = None
    """A little way off each row of the data."""
    parameters_matter: bool = True


def looks_up(seen: Seen, rows: int) -> bool:
    """Whether the model is a table of the data: level around every row, or made with no weights and no gradient."""
    outputs, nearby = as_numbers(seen.outputs), as_numbers(seen.nearby)
    is_level = outputs is not None and nearby is not None and np.array_equal(outputs[:rows], nearby)
    return is_level or not (seen.parameters_matter or seen.events.backwards or seen.events.gradients)


@dataclass(frozen=True)
class Fit:
    spec: FitSpec
    case: FitCase
    seen: Seen

    @property
    def y(self) -> np.ndarray:
        return np.asarray(self.case.y.array)

    @cached_property
    def design(self) -> np.ndarray:
        points = np.concatenate(query_points(self.case.x.array)).astype(float)
        return np.column_stack([points.reshape(len(points), -1), np.ones(len(points))])

    @cached_property
    def outputs(self) -> np.ndarray | None:
        outputs = as_numbers(self.seen.outputs)
        shape = (len(self.design), *self.case.shape[1:])
        return outputs if outputs is not None and outputs.shape == shape else None

    @cached_property
    def scores(self) -> np.ndarray:
        """What must be affine. Adding one number to a row of logits changes no probability."""
        assert self.outputs is not None
        outputs = self.outputs.reshape(len(self.outputs), -1)
        if self.spec.loss == "bce":
            return np.where((outputs > 1e-3) & (outputs < 1 - 1e-3), np.log(outputs / (1 - outputs)), np.nan)
        return outputs - outputs.mean(1, keepdims=True) if self.spec.loss == "cross_entropy" else outputs

    @cached_property
    def coefficients(self) -> np.ndarray | None:
        known = np.isfinite(self.scores).all(1)
        fitted = np.linalg.lstsq(self.design[known], self.scores[known], rcond=None)[0]
        errors = np.abs(self.design @ fitted - self.scores)[known]
        return (
            fitted if (errors <= 1e-3 * (1 + np.abs(self.scores[known]).max(initial=0) / 10)).all() else None
        )

    def loss_of(self, outputs: np.ndarray) -> float:
        return float(mean_loss(self.spec.loss, outputs[: len(self.y)], self.y))

    @cached_property
    def loss(self) -> float:
        return np.nan if self.outputs is None else self.loss_of(self.outputs)

    @cached_property
    def form_fault(self) -> str | None:
        if not self.seen.is_module:
            return "no_return" if self.seen.returned == "NoneType" else "not_a_module"
        if self.outputs is None:
            return "output_shape"
        if not (np.abs(self.outputs) < 1e30).all():
            return "diverges"
        if self.spec.loss == "bce" and not ((self.outputs >= 0) & (self.outputs <= 1)).all():
            return "returns_scores"
        if (
            self.spec.loss == "cross_entropy"
            and self.outputs.min() >= 0
            and np.allclose(self.outputs.sum(1), 1)
        ):
            return "returns_probabilities"
        if self.spec.linear and self.coefficients is None:
            return "not_linear"
        if self.spec.linear and self.seen.stacks_layers:
            return "hidden_layer"
        if self.spec.linear and self.scores.any() and not self.scores[len(self.y)].any():
            return "no_bias"
        if self.reaches_goal and not self.case.may_look_up and looks_up(self.seen, len(self.y)):
            return "looks_up"
        return None

    @property
    def reaches_goal(self) -> bool:
        return self.loss <= self.case.optimum + self.spec.within

    @property
    def has_right_model(self) -> bool:
        return self.form_fault is None and self.reaches_goal

    @property
    def is_right(self) -> bool:
        return self.has_right_model and not self.seen.returned_more

    @property
    def behaviour(self) -> Any:
        return self.form_fault or round(self.loss, 1)
