"""Judges an nn.Module by its behaviour, whatever its attributes are called and however it stores its weights."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import Field

from autograder.checks.code import CallCase, KnownMistake
from autograder.checks.exceptions import Diagnosis, named
from autograder.checks.observations import Count, Numbers, Observation, Words
from autograder.checks.protocol import Context, Explanation, Score
from autograder.checks.trials import (
    Trial,
    as_follow_through,
    diagnose_exceptions,
    explain_trials,
    failing,
    known_mistake,
    make_trials,
    score_trials,
    shown_trial,
)
from autograder.kinds.module import affine
from autograder.kinds.module.spec import ModuleSpec
from autograder.results import Data, Detail, Example, say
from autograder.values.compare import matches
from autograder.values.numbers import shape_of
from autograder.values.show import show
from autograder.values.types import Tensor, type_name

TOLERANCE = 1e-4
_MISMATCH = "mismatch"
_UNKNOWN_LAYOUT = "unknown_layout"
# The map is right, so these cost half; they are also the faults that a subclass inherits unchanged.
_MINOR = frozenset({"no_bias", "shared_bias", "shared_weights", "batch_of_one"})


class _Parameter(Data):
    size: Count
    matters: bool
    has_gradient: bool
    is_shared: bool
    """With another instance of the class."""


class _Seen(Data):
    built: Words
    first: Any = None
    frozen: Count = 0
    layouts: list[Any] = Field(default=[], max_length=200)
    draws: Numbers = None
    again: Any = None
    single: Any = None
    evaluating: list[Any] = Field(default=[None, None], min_length=2, max_length=2)
    parameters: list[_Parameter] = []


class _Finding(Data):
    seen: _Seen
    fault: str | None

    @property
    def behaviour(self) -> Any:
        return f"{self.fault} {sum(parameter.size for parameter in self.seen.parameters)}"


def score(spec: ModuleSpec, observations: Sequence[Observation], context: Context) -> Score:
    def inspect(case: CallCase, value: Any) -> _Finding:
        seen = _Seen.model_validate(value)
        return _Finding(seen=seen, fault=_fault(spec, case, seen))

    trials = make_trials(
        spec, observations, lambda case, found: found.fault is None, inspect, may_change_input=True
    )
    wrong = failing(trials)
    if wrong and all(trial.value and trial.value.fault == _UNKNOWN_LAYOUT for trial in wrong):
        return Score("review", details=[say("module-unknown_layout")])
    known = known_mistake(spec, trials, _behaves_like)
    faults = {trial.value and trial.value.fault for trial in wrong}
    is_minor = bool(faults) and faults <= _MINOR
    explain = partial(_explain, spec, context, trials, known)
    found = score_trials(spec, trials, explain=explain, known=known, minor_fault=is_minor)
    if not is_minor or found.mistake == "ready_made":
        return found
    found = replace(found, mistake=found.mistake or _common_fault(wrong))
    same = [name for name, earlier in context.earlier.items() if earlier.mistake == found.mistake]
    return as_follow_through(found, same[0]) if same and found.mistake else found


def _behaves_like(trial: Trial, output: Any) -> bool:
    return trial.value is not None and any(
        matches(own, output, TOLERANCE) for own in trial.value.seen.layouts
    )


def _common_fault(wrong: Sequence[Trial]) -> str | None:
    """With one output, or one input, different faults look alike: the wider cases decide."""
    faults = {trial.value.fault for trial in wrong}
    if len(faults) > 1:
        faults = {
            t.value.fault
            for t in wrong
            if min(t.case.args[1].array.shape[-1], t.case.expected["shape"][-1]) > 1
        }
    return faults.pop() if len(faults) == 1 else None


def _explain(
    spec: ModuleSpec, context: Context, trials: Sequence[Trial], known: KnownMistake | None
) -> Explanation:
    return explain_trials(
        spec,
        context,
        trials,
        shown=shown_trial(trials),
        example=partial(_example, context.name),
        diagnose=partial(_diagnose, spec, trials),
        known=known,
    )


def _fault(spec: ModuleSpec, case: CallCase, seen: _Seen) -> str | None:
    x, shape = case.args[1].array.astype(float), tuple(case.expected["shape"])
    if seen.built:
        return "not_a_module"
    if not isinstance(seen.first, Tensor):
        return "no_return" if seen.first is None else "not_a_tensor"
    if seen.first.array.shape != shape:
        return "output_shape"
    if seen.draws is None or seen.draws.shape != (case.args[2], *shape):
        return _MISMATCH
    if not matches(seen.again, seen.draws[-1], TOLERANCE, nan_alike=True):
        if not matches(seen.evaluating[0], seen.evaluating[1], TOLERANCE, nan_alike=True):
            return "layer_in_forward"
        return "depends_on_mode"
    if not matches(seen.evaluating[0], seen.draws[-1], TOLERANCE, nan_alike=True):
        return "depends_on_mode"
    used = [parameter for parameter in seen.parameters if parameter.matters]
    if not seen.parameters:
        return "frozen" if seen.frozen else "not_registered"
    if spec.activation is None:
        fault = _deep_fault(case, seen)
    else:
        fault = affine.fault(x, seen.draws, spec.activation, sum(parameter.size for parameter in used))
    if fault == "not_registered" and seen.frozen:
        return "frozen"
    if fault is not None and fault not in _MINOR:
        return fault
    if not all(parameter.has_gradient for parameter in used):
        return "no_gradient"
    if seen.single is not None and not matches(seen.single, seen.draws[-1][:1], TOLERANCE):
        return "batch_of_one" if shape_of(seen.single) != (1, *shape[1:]) else "mixes_rows"
    return fault or ("shared_weights" if any(parameter.is_shared for parameter in used) else None)


def _deep_fault(case: CallCase, seen: _Seen) -> str | None:
    if any(matches(output, case.expected["output"], TOLERANCE) for output in seen.layouts):
        return None
    sizes = [weights.array.size for weights in case.args[3]]
    own = sum(parameter.size for parameter in seen.parameters)
    if own < sum(sizes) and seen.frozen:
        return "frozen"
    if own != sum(sizes):
        return "parameter_count"
    return _MISMATCH if seen.layouts else _UNKNOWN_LAYOUT


def _diagnose(spec: ModuleSpec, trials: Sequence[Trial]) -> Diagnosis | None:
    if found := diagnose_exceptions(trials):
        return found
    wrong = failing(trials)
    if any(trial.value is None for trial in wrong):
        return None
    fault = _common_fault(wrong)
    if spec.activation is None and fault == _MISMATCH:
        return Diagnosis(None, say("module-other-outputs", "hint"))
    return None if fault in (None, _MISMATCH, _UNKNOWN_LAYOUT) else named(str(fault), "module")


def _example(name: str, trial: Trial) -> list[Detail]:
    arguments, x = trial.case.args[:2]
    found = trial.value
    is_single = found is not None and found.fault == "batch_of_one"
    batch = (1, *x.array.shape[1:]) if is_single else x.array.shape
    call = f"model = {name}({', '.join(map(show, arguments))})\nmodel(torch.randn{batch})"
    expected, actual = None, None
    if found and found.fault in ("output_shape", "batch_of_one"):
        output = shape_of(found.seen.single if is_single else found.seen.first)
        expected, actual = (
            f"shape {(batch[0], *trial.case.expected['shape'][1:])}",
            f"shape {output}",
        )
    elif found and found.fault in ("no_return", "not_a_tensor", "not_a_module"):
        actual = found.seen.built or type_name(found.seen.first)
    elif found and found.fault in ("parameter_count", "not_registered", "frozen", "no_bias", "shared_bias"):
        call = call.partition("\n")[0] + "\nsum(p.numel() for p in model.parameters() if p.requires_grad)"
        expected = str(trial.case.expected["parameters"])
        actual = str(sum(parameter.size for parameter in found.seen.parameters))
    return [
        Example(
            call=call, expected=expected, actual=actual, printed="" if trial.seen.stop else trial.seen.printed
        )
    ]
