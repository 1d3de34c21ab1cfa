"""Judges an nn.Module by its behaviour, whatever its attributes are called and however it stores its weights."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from pydantic import Field

from autograder.checks import affine
from autograder.checks.exceptions import Diagnosis, named
from autograder.checks.observations import Count, Numbers, Observation, Words
from autograder.checks.specs import Case, ModuleSpec
from autograder.checks.trials import (
    Setting,
    Trial,
    as_follow_through,
    conclude,
    diagnose_exceptions,
    diagnose_known,
    failing,
    make_trials,
    shown_trial,
)
from autograder.checks.values import matches, shape_of, show, type_name
from autograder.results import Data, Detail, Example, Judgement, say
from autograder.wire import Tensor

TOLERANCE = 1e-4
_MISMATCH = "mismatch"
_UNKNOWN_LAYOUT = "unknown_layout"
# The map is right, so these cost half; they are also the faults that a subclass inherits unchanged.
_MINOR = frozenset({"no_bias", "shared_bias", "shared_weights", "batch_of_one", "changes_input"})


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


def judge_module(spec: ModuleSpec, observations: Sequence[Observation], setting: Setting) -> Judgement:
    def inspect(case: Case, value: Any) -> _Finding:
        seen = _Seen.model_validate(value)
        return _Finding(seen=seen, fault=_fault(spec, case, seen))

    trials = make_trials(
        spec, observations, lambda case, found: found.fault is None, inspect, may_change_input=True
    )
    wrong = failing(trials)
    if wrong and all(trial.value and trial.value.fault == _UNKNOWN_LAYOUT for trial in wrong):
        return Judgement(status="review", details=[say("module-unknown_layout")])
    is_minor = all(trial.value and trial.value.fault in _MINOR for trial in wrong)
    judgement = conclude(
        spec,
        setting,
        trials,
        shown=shown_trial(trials),
        example=partial(_example, setting.name),
        diagnose=partial(_diagnose, spec, trials),
        least_credit=0.5 if is_minor and wrong and wrong[0].value.fault != "changes_input" else 0.0,
    )
    earlier = [name for name, mistake in setting.inherited.items() if mistake == judgement.mistake]
    return as_follow_through(judgement, earlier[0]) if earlier and is_minor else judgement


def _fault(spec: ModuleSpec, case: Case, seen: _Seen) -> str | None:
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


def _deep_fault(case: Case, seen: _Seen) -> str | None:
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
    def behaves_like(trial: Trial, output: Any) -> bool:
        return trial.value is not None and any(
            matches(own, output, TOLERANCE) for own in trial.value.seen.layouts
        )

    if found := diagnose_known(spec, trials, behaves_like) or diagnose_exceptions(trials):
        return found
    wrong = failing(trials)
    if any(trial.value is None for trial in wrong):
        return None
    faults = {trial.value.fault for trial in wrong}
    # With one output, or one input, different faults look alike: the wider cases decide.
    if len(faults) > 1:
        faults = {
            t.value.fault
            for t in wrong
            if min(t.case.args[1].array.shape[-1], t.case.expected["shape"][-1]) > 1
        }
    if spec.activation is None and faults == {_MISMATCH}:
        return Diagnosis(None, say("module-other-outputs", "hint"))
    if len(faults) != 1 or (fault := faults.pop()) in (_MISMATCH, _UNKNOWN_LAYOUT):
        return None
    return named(fault, "module")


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
