"""Says what is wrong with a module, with a call that shows it and the operations that it carries out."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from autograder.checks.code import KnownMistake
from autograder.checks.exceptions import Diagnosis, named
from autograder.checks.protocol import Context, Explanation
from autograder.checks.trials import Trial, diagnose_exceptions, explain_trials, failing, shown_trial
from autograder.kinds.module import plain
from autograder.kinds.module.findings import (
    MISMATCH,
    TOLERANCE,
    UNKNOWN_LAYOUT,
    UNKNOWN_RANDOMNESS,
    Finding,
    common_fault,
)
from autograder.kinds.module.spec import ModuleCase, ModuleSpec
from autograder.results import Detail, Example, say
from autograder.values.compare import matches
from autograder.values.numbers import shape_of
from autograder.values.show import show
from autograder.values.types import Tensor

_ABOUT_PARAMETERS = ("parameter_count", "not_registered", "frozen", "no_bias", "shared_bias")


def explain(
    spec: ModuleSpec, context: Context, trials: Sequence[Trial], known: KnownMistake | None
) -> Explanation:
    return explain_trials(
        spec,
        context,
        trials,
        shown=shown_trial(trials, lambda trial: not (trial.value and _plain_difference(trial.value))),
        example=partial(_example, context.name),
        diagnose=partial(_diagnose, spec, trials),
        known=known,
    )


def _diagnose(spec: ModuleSpec, trials: Sequence[Trial]) -> Diagnosis | None:
    if found := diagnose_exceptions(trials):
        return found
    findings: list[Finding] = [trial.value for trial in failing(trials)]
    if not all(findings):
        return None
    fault = common_fault(findings)
    if spec.activation is None and fault == MISMATCH:
        return Diagnosis(None, say("module-other-outputs", "hint"))
    if fault == "output_shape" and [len(shape) for shape in findings[0].case.shapes] != [2]:
        return Diagnosis(fault, say("module-other-shape", "hint"))
    if fault == "not_a_tensor" and findings[0].seen.shapes:
        return Diagnosis(fault, say("module-output_count", "hint"))
    return (
        None if fault in (None, MISMATCH, UNKNOWN_LAYOUT, UNKNOWN_RANDOMNESS) else named(str(fault), "module")
    )


def _example(name: str, trial: Trial) -> list[Detail]:
    case: ModuleCase = trial.case
    found: Finding | None = trial.value
    build = f"model = {name}({', '.join(map(show, case.arguments))})"
    is_one_row = found is not None and found.fault == "batch_of_one"
    call = f"{build}\nmodel({', '.join(_input(own, is_one_row) for own in case.batch)})"
    example = partial(Example, printed="" if trial.seen.stop else trial.seen.printed)
    if found is None:
        return [example(call=call)]
    seen = found.seen
    if is_one_row:
        expected, actual = [(1, *shape[1:]) for shape in case.shapes], list(map(shape_of, seen.one_row or ()))
        shown = example(call=call, expected=_shapes(expected), actual=_shapes(actual))
    elif seen.shapes and seen.shapes != case.shapes:
        shown = example(call=call, expected=_shapes(case.shapes), actual=_shapes(seen.shapes))
    elif found.fault in ("no_return", "not_a_tensor", "not_a_module"):
        return [example(call=call, actual=seen.built or seen.returned)]
    elif found.fault in _ABOUT_PARAMETERS:
        call = f"{build}\nsum(p.numel() for p in model.parameters() if p.requires_grad)"
        shown = example(call=call, expected=str(case.parameter_count), actual=str(seen.parameter_count))
    elif (at := _plain_difference(found)) is not None:
        inputs = ", ".join(_input(own, is_plain=True) for own in case.batch)
        setting = f"for p in model.parameters():\n    nn.init.constant_(p, {plain.WEIGHT})"
        call = f"{build}.eval()\n{setting}\nmodel({inputs})"
        call += f"[{at[0]}]" if len(case.shapes) > 1 else ""
        shown = example(
            call=call, expected=show(case.plain_output[at[0]], 4), actual=show(seen.plain_output[at[0]], 4)
        )
    else:
        return [example(call=call), *_values_under_own_weights(found), *_operations(found)]
    return [shown, *_operations(found)]


def _plain_difference(found: Finding) -> tuple[int] | None:
    """Which tensor of the output differs in the example that a student can repeat."""
    own, right = found.seen.plain_output, found.case.plain_output
    # With equal weights, a right affine map in an unusual layout gives other values too.
    if not isinstance(own, list) or right is None or found.seen.parameter_count != found.case.parameter_count:
        return None
    pairs = enumerate(zip(own, right, strict=False))
    return next(((at,) for at, pair in pairs if not matches(*pair, 10 * TOLERANCE)), None)


def _values_under_own_weights(found: Finding) -> list[Detail]:
    pairs = [(a, b) for a in found.responses for b in found.case.responses if a.period == b.period]
    for mode in ("evaluating", "training"):
        outputs = [
            (getattr(a, mode)[0], getattr(b, mode)[0])
            for a, b in pairs
            if getattr(a, mode) and getattr(b, mode)
        ]
        if outputs and not any(matches(*pair, TOLERANCE) for pair in outputs):
            own, right = (side if isinstance(side, list) else [side] for side in outputs[0])
            for a, b in zip(own, right, strict=False):
                due = b.array if isinstance(b, Tensor) else b
                if (
                    isinstance(a, Tensor)
                    and not matches(a, b, TOLERANCE)
                    and a.array.shape == getattr(due, "shape", None)
                ):
                    at = abs(a.array.astype(float) - due).argmax()
                    values = {"actual": f"{a.array.flat[at]:.4g}", "expected": f"{due.flat[at]:.4g}"}
                    return [say("module-values", mode=mode, **values)]
    return []


def _operations(found: Finding) -> list[Detail]:
    steps = [f"`{re.sub(r'[^A-Za-z0-9_]', '', name)} {shape}`" for name, shape in found.seen.operations]
    return [say("module-operations", steps=" → ".join(steps))] if steps else []


def _shapes(shapes: Sequence[Any]) -> str:
    return ", ".join(f"shape {shape}" for shape in shapes)


def _input(value: Any, is_one_row: bool = False, is_plain: bool = False) -> str:
    """Code that makes such an input."""
    if not isinstance(value, Tensor):
        return show(value)
    array = value.array[:1] if is_one_row and value.array.ndim else value.array
    if not plain.is_replaced(array):
        return f"torch.tensor({show(array.tolist())})"
    return (
        f"torch.linspace(-1, 2, {array.size}).reshape{array.shape}"
        if is_plain
        else f"torch.randn{array.shape}"
    )
