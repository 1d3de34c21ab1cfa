"""Tells a result that is small from one that is zero up to rounding. See `Tolerance.slack`.

A likelihood of 1e-20 must be right in its first digits, while a residual of 1e-17 has none to be right in.
Moving the inputs by their last bit tells the two apart.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from autograder.kinds.function.spec import FunctionCase, FunctionSpec, Step
from autograder.values.compare import Tolerance, paired_parts, parts_of, scale_of
from autograder.values.numbers import as_array, as_floats, with_numbers

Outputs = dict[str, Any]
"""By the key of each step."""
_NUDGES = 3
_NUDGES_NEAR_ZERO = 12
"""Rounding errors take few values, so such a result often stays the same by chance."""
_MARGIN = 10


def with_slack(
    spec: FunctionSpec,
    case: FunctionCase,
    solve: Callable[[list[Any]], Outputs],
    also_right: Iterable[Outputs],
) -> FunctionCase:
    """`also_right` holds what the author's other right answers give. It is gone through only if need be."""
    small = {step.key: _small_parts(spec, step) for step in case.steps}
    if not any(small.values()):
        return case
    least = min(scale for scales in small.values() for scale in scales.values())
    nudged = [solve(args) for args in _nudged(case.args, _NUDGES_NEAR_ZERO if least < 1e-6 else _NUDGES)]
    others = list(also_right)
    steps = []
    for step in case.steps:
        noise, spread = _largest_changes(step, nudged), _largest_changes(step, others)
        slack = {}
        for path, scale in small[step.key].items():
            needed = max(_MARGIN * noise.get(path, 0), _MARGIN * spread.get(path, 0))
            if needed > scale / _MARGIN:
                needed = spec.tolerance
            if spec.groups[case.group].edge:
                needed = max(needed, _ordinary_slack(spec, step.label, path))
            if needed > Tolerance(spec.tolerance).absolute_for(path, scale):
                slack[path] = min(spec.tolerance, 10.0 ** math.ceil(math.log10(needed)))
        steps.append(step.model_copy(update={"slack": slack}))
    return case.model_copy(update={"steps": steps})


def _scales(value: Any) -> dict[str, float]:
    arrays = {path: as_array(part) for path, part in parts_of(value).items()}
    return {path: scale_of(own) for path, own in arrays.items() if own is not None and own.dtype.kind in "fc"}


def _small_parts(spec: FunctionSpec, step: Step) -> dict[str, float]:
    """The scale of each part whose absolute tolerance shrinks with it."""
    tolerance = Tolerance(spec.tolerance, spec.atol)
    scales = {} if spec.atol is not None else _scales(step.expected)
    return {
        path: scale for path, scale in scales.items() if tolerance.absolute_for(path, scale) < spec.tolerance
    }


def _ordinary_slack(spec: FunctionSpec, label: str, path: str) -> float:
    """At an edge, such as σ(-40), a function is near a limit of its range, which ordinary cases span."""
    ordinary = [case for case in spec.cases if not case.hidden and not spec.groups[case.group].edge]
    steps = [step for case in ordinary for step in case.steps if step.label == label]
    scale = max((_scales(step.expected).get(path, 0.0) for step in steps), default=0.0)
    return Tolerance(spec.tolerance).absolute_for(path, scale) if scale else 0.0


def _nudged(args: list[Any], count: int) -> Iterator[list[Any]]:
    """In each second one, whole numbers are nudged too. A solution that cannot take that just raises."""
    rng = np.random.default_rng(0)

    def nudge(numbers: Any, whole_too: bool) -> Any:
        array = np.asarray(numbers)
        if array.dtype.kind not in ("fciu" if whole_too else "fc"):
            return numbers
        dtype: Any = array.dtype if array.dtype.kind in "fc" else np.dtype(float)
        moved = np.asarray(array * (1 + float(np.finfo(dtype).eps) * rng.choice([-1, 1], array.shape)), dtype)
        return moved if isinstance(numbers, np.ndarray) else moved.item()

    for _ in range(count):
        yield with_numbers(args, lambda path, numbers: nudge(numbers, False))
        yield with_numbers(args, lambda path, numbers: nudge(numbers, True))


def _largest_changes(step: Step, runs: list[Outputs]) -> dict[str, float]:
    largest: dict[str, float] = {}
    for outputs in runs:
        for part in paired_parts(outputs.get(step.key), step.expected):
            given, wanted = as_array(part.actual), as_array(part.expected)
            if given is not None and wanted is not None and given.shape == wanted.shape:
                change = scale_of(as_floats(given) - as_floats(wanted))
                largest[part.path] = max(largest.get(part.path, 0.0), change)
    return largest
