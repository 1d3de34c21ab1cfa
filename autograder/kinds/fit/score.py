"""Judges an open training task by the model that comes out: its form, and its gap to the optimum."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from autograder.checks.code import CallCase
from autograder.checks.exceptions import Diagnosis, named
from autograder.checks.figures import curve, loss_plot
from autograder.checks.losses import Loss
from autograder.checks.observations import Count, Events, Numbers, Observation, Words
from autograder.checks.protocol import Context, Explanation, Score
from autograder.checks.trials import (
    Trial,
    diagnose_exceptions,
    explain_trials,
    failing,
    make_trials,
    score_trials,
    shown_trial,
)
from autograder.kinds.fit.queries import query_points
from autograder.kinds.fit.spec import FitSpec
from autograder.results import Data, Detail, Example, say
from autograder.values.numbers import as_numbers, shape_of
from autograder.values.show import show
from autograder.values.types import Tensor

_AS_IN_ANY_LOOP = frozenset(
    {"no_backward", "no_step", "other_model", "gradient_gone_at_step", "step_outside_loop"}
    | {"softmax_twice", "nll_on_logits", "diverges"}
)


def mean_loss(loss: Loss, outputs: np.ndarray, y: np.ndarray) -> float:
    """Of logits for cross_entropy, of probabilities for bce."""
    if loss == "cross_entropy":
        return float((np.logaddexp.reduce(outputs, axis=1) - outputs[np.arange(len(y)), y]).mean())
    y = y.reshape(outputs.shape)
    if loss == "mse":
        return float(((outputs - y) ** 2).mean())
    return float(-(y * np.log(outputs).clip(-100) + (1 - y) * np.log(1 - outputs).clip(-100)).mean())


class _Seen(Data):
    returned: Words
    events: Events
    losses: Numbers
    stride: Count
    is_module: bool = False
    is_affine: bool = False
    stacks_layers: bool = False
    outputs: Any = None


@dataclass(frozen=True)
class _Fit:
    spec: FitSpec
    case: CallCase
    seen: _Seen

    @property
    def y(self) -> np.ndarray:
        return np.asarray(self.case.args[1].array)

    @cached_property
    def design(self) -> np.ndarray:
        points = np.concatenate(query_points(self.case.args[0].array)).astype(float)
        return np.column_stack([points.reshape(len(points), -1), np.ones(len(points))])

    @cached_property
    def outputs(self) -> np.ndarray | None:
        outputs = as_numbers(self.seen.outputs)
        shape = (len(self.design), *self.case.expected["shape"][1:])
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
        return mean_loss(self.spec.loss, outputs[: len(self.y)], self.y)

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
        return None

    @property
    def is_right(self) -> bool:
        return self.form_fault is None and self.loss <= self.case.expected["optimum"] + self.spec.within

    @property
    def behaviour(self) -> Any:
        return self.form_fault or round(self.loss, 1)


def score(spec: FitSpec, observations: Sequence[Observation], context: Context) -> Score:
    def read(case: CallCase, value: Any) -> _Fit:
        return _Fit(spec, case, _Seen.model_validate(value))

    trials = make_trials(spec, observations, lambda case, fit: fit.is_right, read, may_change_input=True)
    return score_trials(spec, trials, explain=partial(_explain, spec, context, trials))


def _explain(spec: FitSpec, context: Context, trials: Sequence[Trial]) -> Explanation:
    shown = shown_trial(trials)
    return explain_trials(
        spec,
        context,
        trials,
        shown=shown,
        example=partial(_example, spec, context.name),
        diagnose=partial(_diagnose, trials),
        figures=_figures(shown or (None if failing(trials) else trials[0])),
    )


def _diagnose(trials: Sequence[Trial]) -> Diagnosis | None:
    fits: list[_Fit] = [trial.value for trial in failing(trials)]
    if not all(fits):
        return diagnose_exceptions(trials)
    if faults := {fit.form_fault for fit in fits} - {None}:
        return _named(str(faults.pop())) if len(faults) == 1 else None
    rules: dict[str, Callable[[_Fit, Events], object]] = {
        "least_squares": lambda fit, events: _is_least_squares(fit),
        "no_training": lambda fit, events: not events.backwards and not events.steps and _is_useless(fit),
        "no_backward": lambda fit, events: events.steps and not events.backwards and _is_useless(fit),
        "no_step": lambda fit, events: not events.steps and _is_useless(fit) and _is_flat(fit),
        "other_model": lambda fit, events: events.steps and not events.optimises_model and _is_useless(fit),
        "gradient_gone_at_step": lambda fit, events: (
            events.steps and events.gradient_at_step == "none" and _is_flat(fit)
        ),
        "step_outside_loop": lambda fit, events: events.steps == 1 and events.backwards > 1 and _is_flat(fit),
        "single_update": lambda fit, events: events.steps == events.backwards == 1,
        "no_zero_grad": lambda fit, events: events.steps > 1 and events.backwards > 1 and not events.clears,
        "softmax_twice": lambda fit, events: events.loss_got_probabilities,
        "nll_on_logits": lambda fit, events: events.loss_got_logits,
        "class_weights": lambda fit, events: events.loss_is_weighted and not _is_still_falling(fit),
        "label_smoothing": lambda fit, events: events.loss_is_smoothed and _gains_by_scaling(fit),
        "only_linear": lambda fit, events: not fit.spec.linear and _is_linear_in_vain(fit),
        "weight_decay": lambda fit, events: (
            events.weight_decay > 0.01 and _gains_by_scaling(fit) and _has_settled(fit)
        ),
        "ignores_features": lambda fit, events: (
            fit.spec.linear and _has_settled(fit) and _is_near_best_constant(fit)
        ),
        "stops_early": lambda fit, events: _is_still_falling(fit),
        "diverges": lambda fit, events: fit.loss > 3 * fit.case.expected["constant_loss"],
    }
    mistake = next(
        (name for name, rule in rules.items() if all(rule(fit, fit.seen.events) for fit in fits)), None
    )
    if mistake == "stops_early" and not fits[0].spec.linear:
        return Diagnosis(mistake, say("fit-network-stops_early", "hint"))
    return _named(mistake) if mistake else None


def _named(mistake: str) -> Diagnosis:
    return named(mistake, "training" if mistake in _AS_IN_ANY_LOOP else "fit")


def _is_useless(fit: _Fit) -> bool:
    return bool(fit.loss > 0.75 * fit.case.expected["constant_loss"])


def _is_linear_in_vain(fit: _Fit) -> bool:
    expected = fit.case.expected
    return fit.seen.is_affine and bool(expected["linear_loss"] > expected["optimum"] + fit.spec.within)


def _is_near_best_constant(fit: _Fit) -> bool:
    assert fit.outputs is not None
    rows = fit.outputs[: len(fit.y)]
    averaged = fit.loss_of(np.broadcast_to(rows.mean(0), rows.shape))
    return all(abs(loss / fit.case.expected["constant_loss"] - 1) < 0.1 for loss in (fit.loss, averaged))


def _thirds(fit: _Fit) -> list[float]:
    """The mean of the student's own loss over each third of the training."""
    losses = fit.seen.losses.ravel()
    return [float(part.mean()) for part in np.array_split(losses, 3)] if losses.size >= 3 else [np.nan] * 3


def _is_flat(fit: _Fit) -> bool:
    first, _, last = _thirds(fit)
    return abs(first - last) < 0.01 * abs(first)


def _has_settled(fit: _Fit) -> bool:
    _, middle, last = _thirds(fit)
    return abs(middle - last) < 0.005 * abs(middle)


def _is_still_falling(fit: _Fit) -> bool:
    """It minimises the right loss, steadily, and has not arrived."""
    first, middle, last = _thirds(fit)
    return (
        first > middle > last
        and not _has_settled(fit)
        and abs(fit.seen.losses.ravel()[-1] / fit.loss - 1) < 0.25
    )


def _gains_by_scaling(fit: _Fit) -> bool:
    return fit.spec.loss == "cross_entropy" and fit.loss_of(1.1 * fit.scores) < fit.loss


def _is_least_squares(fit: _Fit) -> bool:
    if fit.spec.loss != "cross_entropy" or fit.outputs is None:
        return False
    design, targets = fit.design[: len(fit.y)], np.eye(fit.outputs.shape[1])[fit.y]
    best = design @ np.linalg.lstsq(design, targets, rcond=None)[0]
    return bool(np.abs(fit.outputs[: len(fit.y)] - best).mean() < 0.03)


def _example(spec: FitSpec, name: str, trial: Trial) -> list[Detail]:
    named_args = list(zip(spec.parameters, trial.case.args, strict=False))
    args = [parameter if isinstance(value, Tensor) else show(value) for parameter, value in named_args]
    shapes = [
        f"{parameter}: {value.array.shape}" for parameter, value in named_args if isinstance(value, Tensor)
    ]
    call = f"model = {name}({', '.join(args)})  # {', '.join(shapes)}"
    fit: _Fit | None = trial.value
    if fit is None:
        return [Example(call=call, printed="" if trial.seen.stop else trial.seen.printed)]
    if not fit.seen.is_module:
        return [Example(call=call, expected="nn.Module", actual=fit.seen.returned)]
    if fit.outputs is None:
        shape = (len(fit.y), *(shape_of(fit.seen.outputs) or ())[1:])
        expected = str(tuple(trial.case.expected["shape"]))
        return [
            Example(call=f"{call}\nmodel({spec.parameters[0]}).shape", expected=expected, actual=str(shape))
        ]
    return [Example(call=call)]


def _figures(trial: Trial | None) -> list[Detail]:
    if trial is None or trial.value is None or trial.value.form_fault not in (None, "diverges"):
        return []
    fit: _Fit = trial.value
    expected = trial.case.expected
    amounts = {"loss": fit.loss, "optimum": expected["optimum"], "within": fit.spec.within}
    figures: list[Detail] = [say("fit-gap", **{name: f"{amount:.4g}" for name, amount in amounts.items()})]
    losses = fit.seen.losses.ravel()[:100]
    if losses.size > 1:
        own = curve("student", np.arange(losses.size) * fit.seen.stride, losses)
        reference = curve(
            "reference", np.arange(len(expected["losses"])) * expected["stride"], expected["losses"]
        )
        figures.append(loss_plot(own, reference, expected["optimum"]))
    return figures
