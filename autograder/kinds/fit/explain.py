"""Says why a fit misses its goal, from the model's form and from what the training called."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from autograder.checks.exceptions import Diagnosis, named
from autograder.checks.figures import curve, loss_plot
from autograder.checks.protocol import Context, Explanation
from autograder.checks.trials import Trial, diagnose_exceptions, explain_trials, failing, shown_trial
from autograder.kinds.fit.fits import Fit
from autograder.kinds.fit.spec import FitSpec
from autograder.networks.events import Events
from autograder.results import Detail, Example, say
from autograder.values.numbers import shape_of
from autograder.values.show import show
from autograder.values.types import Tensor

_AS_IN_ANY_LOOP = frozenset(
    {"no_backward", "no_step", "other_model", "gradient_gone_at_step", "step_outside_loop"}
    | {"softmax_twice", "nll_on_logits", "diverges"}
)


def explain(spec: FitSpec, context: Context, trials: Sequence[Trial], only_printing: bool) -> Explanation:
    shown = shown_trial(trials)
    return explain_trials(
        spec,
        context,
        trials,
        shown=shown,
        example=partial(_example, spec, context.name),
        diagnose=lambda: named("print_fails", "training") if only_printing else _diagnose(trials),
        figures=_figures(shown or (None if failing(trials) else trials[0])),
    )


def _diagnose(trials: Sequence[Trial]) -> Diagnosis | None:
    fits: list[Fit] = [trial.value for trial in failing(trials)]
    if not all(fits):
        return diagnose_exceptions(trials)
    if all(fit.has_right_model for fit in fits):
        return _named("not_a_module")
    if faults := {fit.form_fault for fit in fits} - {None}:
        return _named(str(faults.pop())) if len(faults) == 1 else None
    rules: dict[str, Callable[[Fit, Events], object]] = {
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
        "diverges": lambda fit, events: fit.loss > 3 * fit.case.constant_loss,
    }
    mistake = next(
        (name for name, rule in rules.items() if all(rule(fit, fit.seen.events) for fit in fits)), None
    )
    if mistake == "stops_early" and not fits[0].spec.linear:
        return Diagnosis(mistake, say("fit-network-stops_early", "hint"))
    return _named(mistake) if mistake else None


def _named(mistake: str) -> Diagnosis:
    return named(mistake, "training" if mistake in _AS_IN_ANY_LOOP else "fit")


def _is_useless(fit: Fit) -> bool:
    return bool(fit.loss > 0.75 * fit.case.constant_loss)


def _is_linear_in_vain(fit: Fit) -> bool:
    return fit.seen.is_affine and bool(fit.case.linear_loss > fit.case.optimum + fit.spec.within)


def _is_near_best_constant(fit: Fit) -> bool:
    assert fit.outputs is not None
    rows = fit.outputs[: len(fit.y)]
    averaged = fit.loss_of(np.broadcast_to(rows.mean(0), rows.shape))
    return all(abs(loss / fit.case.constant_loss - 1) < 0.1 for loss in (fit.loss, averaged))


def _thirds(fit: Fit) -> list[float]:
    """The mean of the student's own loss over each third of the training."""
    losses = fit.seen.losses.ravel()
    return [float(part.mean()) for part in np.array_split(losses, 3)] if losses.size >= 3 else [np.nan] * 3


def _is_flat(fit: Fit) -> bool:
    first, _, last = _thirds(fit)
    return abs(first - last) < 0.01 * abs(first)


def _has_settled(fit: Fit) -> bool:
    _, middle, last = _thirds(fit)
    return abs(middle - last) < 0.005 * abs(middle)


def _is_still_falling(fit: Fit) -> bool:
    """It minimises the right loss, steadily, and has not arrived."""
    first, middle, last = _thirds(fit)
    return (
        first > middle > last
        and not _has_settled(fit)
        and abs(fit.seen.losses.ravel()[-1] / fit.loss - 1) < 0.25
    )


def _gains_by_scaling(fit: Fit) -> bool:
    return fit.spec.loss == "cross_entropy" and fit.loss_of(1.1 * fit.scores) < fit.loss


def _is_least_squares(fit: Fit) -> bool:
    if fit.spec.loss != "cross_entropy" or fit.outputs is None:
        return False
    design, targets = fit.design[: len(fit.y)], np.eye(fit.outputs.shape[1])[fit.y]
    best = design @ np.linalg.lstsq(design, targets, rcond=None)[0]
    return bool(np.abs(fit.outputs[: len(fit.y)] - best).mean() < 0.03)


def _example(spec: FitSpec, name: str, trial: Trial) -> list[Detail]:
    named_args = list(zip(spec.parameters, trial.case.inputs(), strict=False))
    args = [parameter if isinstance(value, Tensor) else show(value) for parameter, value in named_args]
    shapes = [
        f"{parameter}: {value.array.shape}" for parameter, value in named_args if isinstance(value, Tensor)
    ]
    call = f"model = {name}({', '.join(args)})  # {', '.join(shapes)}"
    fit: Fit | None = trial.value
    if fit is None:
        return [Example(call=call, printed="" if trial.seen.stop else trial.seen.printed)]
    if not fit.seen.is_module or fit.seen.returned_more:
        return [Example(call=call, expected="nn.Module", actual=fit.seen.returned)]
    if fit.outputs is None:
        shape = (len(fit.y), *(shape_of(fit.seen.outputs) or ())[1:])
        expected = str(tuple(trial.case.shape))
        return [
            Example(call=f"{call}\nmodel({spec.parameters[0]}).shape", expected=expected, actual=str(shape))
        ]
    return [Example(call=call)]


def _figures(trial: Trial | None) -> list[Detail]:
    if trial is None or trial.value is None or trial.value.form_fault not in (None, "diverges"):
        return []
    fit: Fit = trial.value
    amounts = {"loss": fit.loss, "optimum": fit.case.optimum, "within": fit.spec.within}
    figures: list[Detail] = [say("fit-gap", **{name: f"{amount:.4g}" for name, amount in amounts.items()})]
    losses = fit.seen.losses.ravel()[:100]
    if losses.size > 1:
        own = curve("student", np.arange(losses.size) * fit.seen.stride, losses)
        reference = curve("reference", np.arange(len(fit.case.losses)) * fit.case.stride, fit.case.losses)
        figures.append(loss_plot(own, reference, fit.case.optimum))
    return figures
