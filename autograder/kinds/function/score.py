"""Judges a function by its results on each case."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from autograder.checks.code import CallCase
from autograder.checks.exceptions import Diagnosis
from autograder.checks.figures import curve
from autograder.checks.observations import Observation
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
from autograder.kinds.function import value_faults
from autograder.kinds.function.probe import function_from
from autograder.kinds.function.spec import FunctionSpec, Requirement
from autograder.results import Detail, Example, Hint, Plot, say
from autograder.values.compare import as_numbers, close, matches, numbers_in, show, show_call
from autograder.values.wire import Tensor


def score(spec: FunctionSpec, observations: Sequence[Observation], context: Context) -> Score:
    trials = make_trials(spec, observations, partial(_is_right, spec))
    changes_input = _only_changes_input(spec, trials)
    known = None if changes_input else known_mistake(spec, trials, partial(_behaves_like, spec))

    def explain() -> Explanation:
        return explain_trials(
            spec,
            context,
            trials,
            shown=shown_trial(trials, partial(_size, spec)),
            example=partial(_example, spec, context.name),
            diagnose=partial(_diagnose, spec, trials),
            known=known,
            figures=_plots(spec, trials),
        )

    minor_fault = changes_input or _only_loses_an_axis(spec, trials)
    found = score_trials(spec, trials, explain=explain, known=known, minor_fault=minor_fault)
    if found.status in ("passed", "limit") or found.mistake == "ready_made":
        return found
    for follow in spec.follow_throughs:
        if (
            follow.exercise in context.earlier
            and context.earlier[follow.exercise].mistake == follow.mistake
            and all(_behaves_like(spec, trial, follow.outputs[trial.index]) for trial in trials)
            and not any(trial.seen.changed or trial.seen.stop for trial in trials)
        ):
            return as_follow_through(found, follow.exercise)
    used = [name for name, earlier in context.earlier.items() if earlier.credit < 1]
    notes = [say("code-uses-wrong-answer", name=name) for name in used]
    diagnosis = None if found.mistake or spec.requirements else value_faults.diagnose(spec, trials)
    inheritable = (
        diagnosis.mistake if diagnosis and diagnosis.mistake in ("wrong_sign", "scalar_only") else None
    )
    return replace(found, mistake=found.mistake or inheritable, details=[*found.details, *notes])


def _is_right(spec: FunctionSpec, case: CallCase, value: Any) -> bool:
    if spec.requirements:
        return unmet_requirement(spec.requirements, case, value) is None
    return matches(value, case.expected, spec.tolerance)


def unmet_requirement(requirements: Sequence[Requirement], case: CallCase, value: Any) -> Requirement | None:
    """A requirement that cannot even be evaluated on the student's value is not met."""
    for requirement in requirements:
        try:
            if not _predicate(requirement.source)(*_with_arrays([value, *case.args])):
                return requirement
        except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
            return requirement
    return None


_predicate = cache(function_from)


def _with_arrays(value: Any) -> Any:
    """A copy, in which each tensor is a NumPy array."""
    if isinstance(value, Tensor | np.ndarray):
        return (value.array if isinstance(value, Tensor) else value).copy()
    if isinstance(value, dict):
        return {key: _with_arrays(item) for key, item in value.items()}
    return type(value)(map(_with_arrays, value)) if isinstance(value, list | tuple) else value


def _behaves_like(spec: FunctionSpec, trial: Trial, output: Any) -> bool:
    """Where NumPy gives NaN or infinity, Python's own floats raise: both are the same mistake."""

    def is_no_number(value: Any) -> bool:
        return value is None or not all(np.isfinite(part).all() for part in numbers_in(value))

    if trial.seen.failure:
        is_arithmetic = trial.seen.failure.type in ("ZeroDivisionError", "OverflowError", "ValueError")
        return output is None or (is_arithmetic and is_no_number(output))
    if output is None:
        return trial.value is not None and is_no_number(trial.value)
    return matches(trial.value, output, spec.tolerance, nan_alike=True)


def _only_changes_input(spec: FunctionSpec, trials: Sequence[Trial]) -> bool:
    wrong = failing(trials)
    return bool(wrong) and all(
        t.seen.changed and t.seen.finished and _is_right(spec, t.case, t.value) for t in wrong
    )


def _only_loses_an_axis(spec: FunctionSpec, trials: Sequence[Trial]) -> bool:
    """Right, except where an axis has length 1, as after a bare `squeeze()`."""

    def is_squeezed(trial: Trial) -> bool:
        given, wanted = as_numbers(trial.value), as_numbers(trial.case.expected)
        if given is None or wanted is None or given.ndim >= wanted.ndim or trial.seen.changed:
            return False
        return matches(given.squeeze(), wanted.squeeze(), spec.tolerance)

    wrong = failing(trials)
    return 0 < len(wrong) < len(trials) == len(spec.cases) and all(map(is_squeezed, wrong))


def _diagnose(spec: FunctionSpec, trials: Sequence[Trial]) -> Diagnosis | None:
    if _only_changes_input(spec, trials):
        return value_faults.changed_input(spec, trials)
    raised = diagnose_exceptions(trials)
    if raised and raised.mistake not in ("array_as_condition", "array_as_number"):
        return raised
    if not spec.requirements:
        # Where single numbers work, it can say more than those two exceptions do.
        return value_faults.diagnose(spec, trials) or raised
    finished = [trial for trial in failing(trials) if trial.seen.finished]
    unmet = next(
        filter(None, (unmet_requirement(spec.requirements, trial.case, trial.value) for trial in finished)),
        None,
    )
    return Diagnosis(unmet.id, Hint(text=unmet.text)) if unmet else raised


def _size(spec: FunctionSpec, trial: Trial) -> tuple[bool, int, int]:
    """An ordinary case comes before one at an edge, which may fail for a second reason."""
    numbers = [part for argument in trial.case.args for part in numbers_in(argument)]
    # An array of one element looks like a number, and so hides what is particular to arrays.
    count = sum(7 if part.ndim and part.size == 1 else part.size for part in numbers)
    return spec.groups[trial.case.group].edge, count, trial.case.group


def _example(spec: FunctionSpec, name: str, trial: Trial) -> list[Detail]:
    call, expected = show_call(name, spec.parameters, trial.case.args), trial.case.expected
    if spec.probe:
        # The results are the probe's, so students need to see it in order to repeat them.
        before, _, arguments = call.rpartition(f"{name}(")
        call = f"{spec.probe}\n\n{before}{_predicate(spec.probe).__name__}({name}, {arguments}"
    if not trial.seen.finished:
        # How far stopped code got depends on the machine.
        return [Example(call=call, printed="" if trial.seen.stop else trial.seen.printed)]
    if spec.requirements:
        return [Example(call=call, actual=show(trial.value), printed=trial.seen.printed)]
    given, wanted = as_numbers(trial.value), as_numbers(expected)
    notes: list[Detail] = []
    digits = 6
    if given is not None and wanted is not None:
        if given.shape != wanted.shape:
            notes.append(say("code-shapes", expected=str(wanted.shape), actual=str(given.shape)))
        elif not (agree := close(given, wanted, spec.tolerance)).all():
            digits = 10 if close(given, wanted, 1e-3).all() else 6
            if wanted.size > 6:
                at = tuple(np.argwhere(~agree)[0].tolist())
                values = {
                    "expected": show(float(wanted[at]), digits),
                    "actual": show(float(given[at]), digits),
                }
                notes.append(say("code-first-difference", index=str(list(at)), **values))
    changed = [spec.parameters[index] for index in trial.seen.changed if index < len(spec.parameters)]
    notes += [say("code-changed", name=parameter) for parameter in changed[:1]]
    shown = {"expected": show(expected, digits), "actual": show(trial.value, digits)}
    return [Example(call=call, printed=trial.seen.printed, **shown), *notes]


def _plots(spec: FunctionSpec, trials: Sequence[Trial]) -> list[Detail]:
    for trial in failing(trials):
        given, wanted = as_numbers(trial.value), trial.case.expected
        if not trial.case.plotted or given is None or given.shape != wanted.shape:
            continue
        if not (np.abs(given - wanted) < np.ptp(wanted) / 100).all():
            x = trial.case.args[0]
            curves = [curve("reference", x, wanted), curve("student", x, given)]
            return [Plot(title=say("code-plot"), x_label=spec.parameters[0], curves=curves)]
    return []
