"""Takes each case's observation apart into one trial for each step."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from pydantic import ValidationError

from autograder.checks.observations import NOT_RUN, Count, Failure, Observation, Stop
from autograder.checks.trials import Trial
from autograder.kinds.function.probe import function_from
from autograder.kinds.function.spec import FunctionCase, FunctionSpec, Requirement, Step
from autograder.results import Data
from autograder.values.compare import Tolerance, differences, matches, parts_of
from autograder.values.native import native
from autograder.values.numbers import numbers_in
from autograder.values.types import Opaque

NOT_REACHED = Opaque("nothing: the step was not reached")
TOO_OFTEN = Opaque("more values than the solution gives")


class SeenStep(Data):
    label: str
    statement: Count
    value: Any = None
    changed: list[Count] = []
    failure: Failure | None = None
    after: Failure | None = None
    """An earlier statement raised, and may have left unfinished what this step looks at."""


class SeenSteps(Data):
    steps: dict[str, SeenStep]
    failure: Failure | None = None
    calls: dict[str, Any] = {}
    borrowed: list[str] = []


@dataclass(frozen=True)
class StepCase:
    """One step of one case: what a `Trial` of this kind has as its `case`."""

    group: int
    hidden: bool
    args: list[Any]
    step: Step
    expected: Any
    tolerance: Tolerance


def planned_by_label(spec: FunctionSpec) -> dict[str, list[int]]:
    """For each label, the group of each step that has it."""
    planned: dict[str, list[int]] = {label.name: [] for label in spec.labels}
    for case in spec.cases:
        for step in case.steps:
            planned[step.label].append(case.group)
    return planned


def trials_by_label(spec: FunctionSpec, observations: Sequence[Observation]) -> dict[str, list[Trial]]:
    by_label: dict[str, list[Trial]] = {label.name: [] for label in spec.labels}
    for index, seen in enumerate(observations):
        for trial in () if seen is NOT_RUN else trials_of(spec, index, seen):
            by_label[trial.case.step.label].append(trial)
    return by_label


def trials_of(spec: FunctionSpec, index: int, seen: Observation) -> list[Trial]:
    case = spec.cases[index]
    trials = []
    for step, own in zip(case.steps, _by_step(spec, case, seen), strict=True):
        unasked = [at for at in own.changed if at not in case.may_change and at not in spec.in_place]
        if own.changed and (changed := [] if spec.may_change_arguments else unasked) != own.changed:
            own = own.model_copy(update={"changed": changed})
        view = StepCase(case.group, case.hidden, case.args, step, step.expected, spec.tolerance_of(step))
        passed = own.finished and not own.forbidden and not own.changed and is_right(spec, view, own.value)
        trials.append(Trial(index, view, own, own.value if own.finished else None, passed))
    return trials


def _by_step(spec: FunctionSpec, case: FunctionCase, seen: Observation) -> list[Observation]:
    if not spec.steps or not seen.finished:
        return [seen] * len(case.steps)
    try:
        reply = SeenSteps.model_validate(seen.value)
    except ValidationError:
        return [Observation(stop=Stop(reason="protocol"))] * len(case.steps)
    keys = {step.key for step in case.steps}
    too_often = {own.label for key, own in reply.steps.items() if key not in keys}
    found = []
    update: dict[str, Any]
    for step in case.steps:
        own = reply.steps.get(step.key)
        if own is None:
            update = {"value": NOT_REACHED, "failure": reply.failure, "changed": []}
        elif own.after and not own.failure and not matches(own.value, step.expected, spec.tolerance_of(step)):
            update = {"failure": own.after, "changed": []}
        else:
            value = TOO_OFTEN if step.label in too_often else own.value
            update = {"value": value, "failure": own.failure, "changed": own.changed}
        found.append(seen.model_copy(update=update))
    return found


def is_right(spec: FunctionSpec, case: StepCase, value: Any) -> bool:
    if spec.requirements:
        return unmet_requirement(spec.requirements, case.args, value) is None
    return matches(value, case.expected, case.tolerance)


def unmet_requirement(requirements: Sequence[Requirement], args: list[Any], value: Any) -> Requirement | None:
    """A requirement that cannot even be evaluated on the student's value is not met."""
    for requirement in requirements:
        try:
            if not authors_function(requirement.source)(*native([value, *args], tensors=False)):
                return requirement
        except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError, AssertionError):
            return requirement
    return None


authors_function = cache(function_from)


def behaves_like(trial: Trial, outputs: dict[str, Any]) -> bool:
    """Whether the answer does here what a mistake with these outputs does.

    Where NumPy gives NaN or infinity, Python's own floats raise: both are the same mistake.
    """
    key = trial.case.step.key
    if trial.seen.failure:
        is_arithmetic = trial.seen.failure.type in ("ZeroDivisionError", "OverflowError", "ValueError")
        return key not in outputs or (is_arithmetic and _is_no_number(outputs[key]))
    if key not in outputs:
        return _is_no_number(trial.value)
    return matches(trial.value, outputs[key], trial.case.tolerance, nan_alike=True)


def _is_no_number(value: Any) -> bool:
    return not all(np.isfinite(part).all() for part in numbers_in(value))


def complexity(spec: FunctionSpec, group: int, args: list[Any]) -> tuple[bool, int, int]:
    """An ordinary case comes before one at an edge, which may fail for a second reason."""
    # An array of one element looks like a number, and so hides what is particular to arrays.
    parts = [part for argument in args for part in numbers_in(argument)]
    count = sum(7 if part.ndim and part.size == 1 else part.size for part in parts)
    return spec.groups[group].edge, count, group


def progress(trial: Trial) -> float:
    """1 if it has passed. Otherwise a value counts for more than an exception, and each right part for more still."""
    if trial.passed or not trial.seen.finished:
        return float(trial.passed)
    parts = len(parts_of(trial.case.expected))
    wrong = [
        0.8 if own.aspect == "value" else 1
        for own in differences(trial.value, trial.case.expected, trial.case.tolerance)
    ]
    return 0.9 - 0.8 * min(sum(wrong) / max(parts, 1), 1) + 0.05 * _nearness(trial.value, trial.case.expected)


def _nearness(actual: Any, expected: Any) -> float:
    """1 if only a factor and an offset are wrong, as when one of two slips is mended. Else by the digits that agree."""
    given, wanted = (np.concatenate([[], *map(np.ravel, numbers_in(own))]) for own in (actual, expected))
    if len(given) != len(wanted) or not len(given):
        return 0.0
    own, right = given - given.mean(), wanted - wanted.mean()
    if (
        len(set(wanted[:20].tolist())) > 2
        and (own @ right) ** 2 > (1 - 1e-9) * (own @ own) * (right @ right) > 0
    ):
        return 1.0
    error = abs(given - wanted).max() / abs(wanted).max()
    return min(int(-2 * np.log10(error + 1e-9)), 9) / 10 if error < 1 else 0.0
