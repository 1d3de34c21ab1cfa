"""Faults that any function can have. Each is named only if it explains every case."""

import math
from collections.abc import Callable, Sequence
from itertools import islice, permutations

import numpy as np

from autograder.checks.exceptions import Diagnosis, named
from autograder.checks.trials import Trial, failing
from autograder.kinds.function.spec import FunctionSpec
from autograder.values.compare import close, first_difference, matches, unlabelled
from autograder.values.numbers import as_array, as_numbers, numbers_in, shape_of
from autograder.values.show import show
from autograder.values.types import type_name

_LARGE = 30.0
_BETWEEN_LOGARITHMS = [math.log(base) ** power for base in (2, 10) for power in (1, -1)]
Pair = tuple[np.ndarray, np.ndarray]


def diagnose(spec: FunctionSpec, trials: Sequence[Trial]) -> Diagnosis | None:
    wrong = failing(trials)
    finished = [trial for trial in trials if trial.seen.finished]
    expects_something = any(trial.case.expected is not None for trial in finished)
    if expects_something and all(trial.value is None for trial in finished):
        return named("prints_result" if any(t.seen.printed for t in finished) else "no_return", "code")
    if wrong and all(
        trial.seen.finished and trial.value is None and not trial.seen.changed for trial in wrong
    ):
        return named("path_without_return", "code")
    if found := _by_kind_of_input(trials) or _not_finite(spec, wrong):
        return found
    if len(finished) < len(trials):
        return None
    if found := _structure_fault(trials):
        return found
    if (pairs := _number_pairs(trials)) is None:
        return None
    if any(given.shape != wanted.shape for given, wanted in pairs):
        return _shape_fault(trials, pairs)
    return _value_fault(spec, trials, pairs)


def is_scalar_only(trials: Sequence[Trial]) -> bool:
    found = _by_kind_of_input(trials)
    return found is not None and found.mistake == "scalar_only"


def has_wrong_sign(trials: Sequence[Trial]) -> bool:
    pairs = _number_pairs(trials)
    return pairs is not None and _holds(trials, pairs, lambda given, wanted: (-given, wanted))


def _number_pairs(trials: Sequence[Trial]) -> list[Pair] | None:
    """Each result beside the right one, if all of them are real numbers."""
    pairs = []
    for trial in trials:
        given, wanted = as_numbers(trial.value), as_numbers(trial.case.expected)
        if given is None or wanted is None:
            return None
        pairs.append((given, wanted))
    return pairs


def _structure_fault(trials: Sequence[Trial]) -> Diagnosis | None:
    wrong = failing(trials)
    found = [first_difference(trial.value, trial.case.expected, trial.case.tolerance) for trial in wrong]
    public = next((trial for trial in wrong if not trial.case.hidden), None)
    if public and all(own and own.aspect == "type" and not own.path for own in found):
        expected, given = public.case.expected, type_name(public.value)
        if shape_of(expected) is not None and as_numbers(expected) is not None:
            return named("wrong_type", "code", type=given)
        if len(wrong) == len(trials):
            return named("other_type", "code", type=given, expected=type_name(expected))
    is_of_labels = all(own and own.aspect in ("labels", "columns", "index") and not own.path for own in found)
    if is_of_labels and all(
        matches(unlabelled(t.value), unlabelled(t.case.expected), t.case.tolerance) for t in wrong
    ):
        return named("wrong_labels", "code")
    sizes = {len(own) if isinstance(own, tuple) else 0 for t in wrong for own in (t.value, t.case.expected)}
    for order in (
        islice(permutations(range(max(sizes))), 1, None) if len(sizes) == 1 and max(sizes) <= 4 else ()
    ):
        if all(matches([t.value[at] for at in order], t.case.expected, t.case.tolerance) for t in wrong):
            return named("wrong_order", "code")
    return None


def _by_kind_of_input(trials: Sequence[Trial]) -> Diagnosis | None:
    def arrays(trial: Trial) -> list[np.ndarray]:
        return [argument for argument in trial.case.args if isinstance(argument, np.ndarray)]

    def raises(trial: Trial, *types: str) -> bool:
        return trial.seen.failure is not None and trial.seen.failure.type in types

    scalars = [trial for trial in trials if not arrays(trial)]
    several = [trial for trial in trials if any(array.size > 1 for array in arrays(trial))]
    if not scalars or not several:
        return None
    # math.exp raises where NumPy overflows: that belongs to code for single numbers.
    scalars_work = all(trial.passed or raises(trial, "OverflowError") for trial in scalars)
    if scalars_work and all(raises(trial, "TypeError", "ValueError") for trial in several):
        return named("scalar_only", "code")
    if all(raises(trial, "TypeError", "AttributeError", "IndexError") for trial in scalars) and all(
        trial.passed for trial in several
    ):
        return named("array_only", "code")
    flat = [trial for trial in trials if all(array.ndim < 2 for array in arrays(trial))]
    deep = [
        trial for trial in several if any(array.ndim > 1 and array.shape[-1] > 1 for array in arrays(trial))
    ]
    if deep and not failing(flat) and all(raises(trial, "TypeError", "ValueError") for trial in deep):
        return named("one_dimension_only", "code")
    return None


def _not_finite(spec: FunctionSpec, wrong: Sequence[Trial]) -> Diagnosis | None:
    """Right wherever it gives a number at all."""
    for trial in wrong:
        given, wanted = as_numbers(trial.value), as_numbers(trial.case.expected)
        if failure := trial.seen.failure:
            if (
                failure.type not in ("OverflowError", "ZeroDivisionError")
                and "math domain" not in failure.message
            ):
                return None
        elif (
            given is None
            or wanted is None
            or given.shape != wanted.shape
            or np.isfinite(given).all()
            or not (
                close(given, wanted, spec.tolerance, trial.case.tolerance.absolute_for("", wanted))
                | ~np.isfinite(given)
            ).all()
        ):
            return None
    if not all(spec.groups[trial.case.group].edge or largest_input(trial) > _LARGE for trial in wrong):
        return None
    return named(
        "overflow" if any(largest_input(trial) > _LARGE for trial in wrong) else "not_finite", "code"
    )


def largest_input(trial: Trial) -> float:
    return max((float(np.abs(part).max(initial=0)) for part in numbers_in(trial.case.args)), default=0.0)


def _holds(
    trials: Sequence[Trial], pairs: Sequence[Pair], relation: Callable[[np.ndarray, np.ndarray], Pair]
) -> bool:
    related = zip((relation(*pair) for pair in pairs), trials, strict=True)
    return all(matches(np.asarray(a), np.asarray(b), trial.case.tolerance) for (a, b), trial in related)


def _shape_fault(trials: Sequence[Trial], pairs: Sequence[Pair]) -> Diagnosis | None:
    relations: dict[str, Callable[[np.ndarray, np.ndarray], Pair]] = {
        "transposed": lambda given, wanted: (given.T, wanted),
        "wrong_shape": lambda given, wanted: (given.ravel(), wanted.ravel()),
        "summed": lambda given, wanted: (given, wanted.sum()),
        "averaged": lambda given, wanted: (given, wanted.mean()),
        "not_averaged": lambda given, wanted: (given.sum() / max(given.size, 1), wanted),
        "not_summed": lambda given, wanted: (given.sum(), wanted),
    }
    for mistake, relation in relations.items():
        if _holds(trials, pairs, relation):
            return named(mistake, "code")
    return None


def _value_fault(spec: FunctionSpec, trials: Sequence[Trial], pairs: Sequence[Pair]) -> Diagnosis | None:
    given, wanted = (np.concatenate([pair[side].ravel() for pair in pairs]) for side in (0, 1))

    is_whole = all(np.asarray(as_array(trial.case.expected)).dtype.kind in "biuO" for trial in trials)
    relative = 1e-13 if is_whole else spec.tolerance
    absolute = np.concatenate(
        [
            np.full(right.size, 1e-9 if is_whole else trial.case.tolerance.absolute_for("", right))
            for (_, right), trial in zip(pairs, trials, strict=True)
        ]
    )

    def near(values: np.ndarray, times: float) -> np.ndarray:
        """Within so many times the tolerance."""
        return close(given, values, times * relative, times * absolute)

    def is_like(values: np.ndarray) -> bool:
        return bool(near(values, 10).all())

    wrong = failing(trials)
    if is_whole and is_like(wanted) and np.abs(wanted).max(initial=0) >= 2**53:
        return (
            named("inexact_whole_number", "code") if any(isinstance(t.value, float) for t in wrong) else None
        )
    if not (np.abs(given) < 1e308).all() or not (np.abs(wanted) < 1e308).all() or near(wanted, 1).all():
        return None
    if _holds(trials, pairs, lambda given, wanted: (given.T, wanted)):
        return named("transposed", "code")
    if is_like(-wanted):
        return named("wrong_sign", "code")
    if is_like(given[:1]) and np.ptp(wanted):
        return named("constant", "code")
    # Numbers in a message come from public cases alone.
    public = [pair for pair, trial in zip(pairs, trials, strict=True) if not trial.case.hidden]
    # A single value, such as a condition that holds, is a multiple of any other.
    if not any(right.size for _, right in public) or not np.ptp(wanted):
        return None
    seen, right = (np.concatenate([pair[side].ravel() for pair in public]) for side in (0, 1))
    largest, smallest = np.argmax(np.abs(right)), np.argmin(np.abs(right))
    factor, offset = seen[largest] / right[largest], seen[smallest] - right[smallest]
    if np.isfinite(factor) and abs(factor - 1) > 1e-3 and is_like(factor * wanted):
        if any(math.isclose(abs(factor), own, rel_tol=1e-4) for own in _BETWEEN_LOGARITHMS):
            return named("logarithm_base", "code")
        return named("constant_factor", "code", factor=show(float(factor), 4))
    if abs(offset) > 1e-3 and is_like(wanted + offset):
        return named("constant_offset", "code", offset=show(float(offset), 4))
    if all(isinstance(t.value, np.ndarray) and t.value.dtype.kind in "iu" for t in wrong) and all(
        matches(trial.value, np.trunc(np.asarray(as_numbers(trial.case.expected))), 0) for trial in wrong
    ):
        return named("integer_result", "code")
    off, middle = ~near(wanted, 1), np.median(wanted)
    falls_short = (given[off] - middle) * (wanted[off] - given[off]) > 0
    if all(spec.groups[trial.case.group].edge for trial in wrong) and off.any() and falls_short.all():
        return named("levels_off", "code")
    scales = np.where(absolute < relative, 1e4 * absolute, 1).clip(max=1)  # of each result, where it is small
    if not is_whole and close(given, wanted, 5e-3, 5e-3 * scales).all():
        return named("imprecise", "code", tolerance=f"{spec.tolerance:g}")
    return None
