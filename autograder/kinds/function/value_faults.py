"""Faults that any numeric function can have. Each is named only if it explains every case."""

from collections.abc import Callable, Sequence

import numpy as np

from autograder.checks.exceptions import Diagnosis, named
from autograder.checks.trials import Trial, failing
from autograder.kinds.function.spec import FunctionSpec
from autograder.values.compare import as_numbers, close, matches, numbers_in, show, type_name

_LARGE = 30.0
Pair = tuple[np.ndarray, np.ndarray]


def diagnose(spec: FunctionSpec, trials: Sequence[Trial]) -> Diagnosis | None:
    wrong = failing(trials)
    finished = [trial for trial in trials if trial.seen.finished]
    if finished and all(trial.value is None for trial in finished):
        return named("prints_result" if any(t.seen.printed for t in finished) else "no_return", "code")
    if found := _by_kind_of_input(trials) or _not_finite(spec, wrong):
        return found
    pairs = [(as_numbers(trial.value), as_numbers(trial.case.expected)) for trial in trials]
    if len(finished) < len(trials) or any(wanted is None for _, wanted in pairs):
        return None
    if all(as_numbers(trial.value) is None for trial in wrong):
        public = [type_name(trial.value) for trial in wrong if not trial.case.hidden]
        return named("wrong_type", "code", type=public[0]) if public else None
    numeric = [(given, wanted) for given, wanted in pairs if given is not None and wanted is not None]
    if len(numeric) < len(pairs):
        return None
    if any(given.shape != wanted.shape for given, wanted in numeric):
        return _shape_fault(numeric, spec.tolerance)
    return _value_fault(spec, trials, numeric)


def changed_input(spec: FunctionSpec, trials: Sequence[Trial]) -> Diagnosis:
    index = min(index for trial in trials for index in trial.seen.changed)
    return named("changes_input", "code", name=spec.parameters[min(index, len(spec.parameters) - 1)])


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
            or not (close(given, wanted, spec.tolerance) | ~np.isfinite(given)).all()
        ):
            return None
    if not all(spec.groups[trial.case.group].edge or _largest(trial) > _LARGE for trial in wrong):
        return None
    return named("overflow" if any(_largest(trial) > _LARGE for trial in wrong) else "not_finite", "code")


def _largest(trial: Trial) -> float:
    return max((float(np.abs(part).max(initial=0)) for part in numbers_in(trial.case.args)), default=0.0)


def _holds(
    pairs: Sequence[Pair], relation: Callable[[np.ndarray, np.ndarray], Pair], tolerance: float
) -> bool:
    related = (relation(given, wanted) for given, wanted in pairs)
    return all(matches(np.asarray(given), np.asarray(wanted), tolerance) for given, wanted in related)


def _shape_fault(pairs: Sequence[Pair], tolerance: float) -> Diagnosis | None:
    relations: dict[str, Callable[[np.ndarray, np.ndarray], Pair]] = {
        "transposed": lambda given, wanted: (given.T, wanted),
        "wrong_shape": lambda given, wanted: (given.ravel(), wanted.ravel()),
        "summed": lambda given, wanted: (given, wanted.sum()),
        "averaged": lambda given, wanted: (given, wanted.mean()),
        "not_averaged": lambda given, wanted: (given.sum() / max(given.size, 1), wanted),
        "not_summed": lambda given, wanted: (given.sum(), wanted),
    }
    for mistake, relation in relations.items():
        if _holds(pairs, relation, tolerance):
            return named(mistake, "code")
    return None


def _value_fault(spec: FunctionSpec, trials: Sequence[Trial], pairs: Sequence[Pair]) -> Diagnosis | None:
    given, wanted = (np.concatenate([pair[side].ravel() for pair in pairs]) for side in (0, 1))

    def is_like(values: np.ndarray, tolerance: float = 10 * spec.tolerance) -> bool:
        return bool(close(given, values, tolerance).all())

    if not np.isfinite(given).all():
        return None
    if _holds(pairs, lambda given, wanted: (given.T, wanted), spec.tolerance):
        return named("transposed", "code")
    if is_like(-wanted):
        return named("wrong_sign", "code")
    if is_like(given[:1]):
        return named("constant", "code")
    # Numbers in a message come from public cases alone.
    public = [pair for pair, trial in zip(pairs, trials, strict=True) if not trial.case.hidden]
    seen, right = (np.concatenate([pair[side].ravel() for pair in public]) for side in (0, 1))
    largest, smallest = np.argmax(np.abs(right)), np.argmin(np.abs(right))
    factor, offset = seen[largest] / right[largest], seen[smallest] - right[smallest]
    if np.isfinite(factor) and abs(factor - 1) > 1e-3 and is_like(factor * wanted):
        return named("constant_factor", "code", factor=show(float(factor), 4))
    if abs(offset) > 1e-3 and is_like(wanted + offset):
        return named("constant_offset", "code", offset=show(float(offset), 4))
    wrong = failing(trials)
    if all(isinstance(t.value, np.ndarray) and t.value.dtype.kind in "iu" for t in wrong) and all(
        matches(trial.value, np.trunc(trial.case.expected), 0) for trial in wrong
    ):
        return named("integer_result", "code")
    if not is_like(wanted, spec.tolerance) and is_like(wanted, 5e-3):
        return named("imprecise", "code", tolerance=f"{spec.tolerance:g}")
    off, middle = ~close(given, wanted, spec.tolerance), np.median(wanted)
    falls_short = (given[off] - middle) * (wanted[off] - given[off]) > 0
    if all(spec.groups[trial.case.group].edge for trial in wrong) and off.any() and falls_short.all():
        return named("levels_off", "code")
    return None
