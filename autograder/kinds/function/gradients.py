"""Gradients among an exercise's results, and whether a student's fit their own forward pass.

Authors declare nothing. When the check is frozen, an argument is moved a little in one direction. A part of a
result is its gradient if it predicts how an output of the solution then changes. The same test, on the
student's code, tells whether a wrong gradient at least belongs to their own output.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from pydantic import ValidationError

from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Request
from autograder.checks.trials import Trial, failing
from autograder.kinds.function.spec import FunctionCase, FunctionSpec, Gradient
from autograder.kinds.function.trials import SeenSteps
from autograder.results import Detail, say
from autograder.values.compare import differences, parts_of
from autograder.values.numbers import as_numbers, with_numbers

Values = dict[tuple[str, str], np.ndarray]
"""Each array that a run gave, by the key of its step or call and by its path there."""
_MOST_ARGUMENTS = 12
_MOST_REMARKS = 6


def find(spec: FunctionSpec, case: FunctionCase, run: Callable[[list[Any]], Observation]) -> list[Gradient]:
    """`run` observes the solution on these arguments, with its calls traced."""
    arrays = _arrays(case.args)
    results = {
        (step.key, path): part for step in case.steps for path, part in _numbers(step.expected).items()
    }
    found: dict[tuple[str, str], Gradient] = {}
    for argument, array in list(arrays.items())[:_MOST_ARGUMENTS] if spec.steps or len(results) > 1 else ():
        candidates = [
            place for place, part in results.items() if part.shape == array.shape and place not in found
        ]
        slopes = _slopes(spec, case.args, argument, run) if candidates else {}
        for (output, output_path), slope in slopes.items():
            weights = [path for path, own in arrays.items() if own.shape == slope.shape and path != argument]
            for upstream in [None] if slope.size == 1 and not weights else weights:
                for step, path in candidates:
                    gradient = Gradient(
                        step=step,
                        path=path,
                        argument=argument,
                        output=output,
                        output_path=output_path,
                        upstream=upstream,
                    )
                    if _fits(gradient, case.args, results[step, path], slope):
                        found.setdefault((step, path), gradient)
    return list(found.values())


def remarks(spec: FunctionSpec, context: Context, trials: Sequence[Trial]) -> Iterator[Detail]:
    """On the first public case that has wrong gradients: which they are, and whether each fits."""
    for trial in failing(trials):
        if trial.case.hidden or not trial.seen.finished or trial.seen.forbidden:
            continue
        wrong = {own.path for own in differences(trial.value, trial.case.expected, trial.case.tolerance)}
        gradients = [
            g for g in spec.cases[trial.index].gradients if g.step == trial.case.step.key and g.path in wrong
        ]
        by_verdict: dict[str, list[str]] = {}
        for gradient in gradients[:_MOST_REMARKS]:
            name = re.sub(r"^\[(\d+)\]", lambda match: spec.parameters[int(match[1])], gradient.argument)
            by_verdict.setdefault(_verdict(spec, context, trial, gradient), []).append(name)
        for verdict, (name, *others) in by_verdict.items():
            yield say(f"code-gradient-{verdict}", "hint", name=name)
            if others:
                yield say("code-gradient-likewise", names=", ".join(others))
        if gradients:
            return


def _verdict(spec: FunctionSpec, context: Context, trial: Trial, gradient: Gradient) -> str:
    def run(args: list[Any]) -> Observation:
        options = spec.probe_options() | ({"trace": True} if spec.steps else {})
        return context.observe(Request([args], options))[0]

    args = trial.case.args
    own = _numbers(trial.value).get(gradient.path)
    if own is None or own.shape != _arrays(args)[gradient.argument].shape:
        return "shape"
    slope = _slopes(spec, args, gradient.argument, run).get((gradient.output, gradient.output_path))
    shape = () if gradient.upstream is None else _arrays(args)[gradient.upstream].shape
    if slope is None or slope.squeeze().shape != np.empty(shape).squeeze().shape or not slope.any():
        return "wrong"
    fits = _fits(gradient, args, own, slope.reshape(shape))
    return "fits" if fits else "misfits"


def _arrays(args: list[Any]) -> dict[str, np.ndarray]:
    """The arguments' arrays of floats, by path."""
    found: dict[str, Any] = {}
    with_numbers(args, found.setdefault)
    return {
        path: own
        for path, own in found.items()
        if isinstance(own, np.ndarray) and own.dtype.kind == "f" and own.size
    }


def _numbers(value: Any) -> dict[str, np.ndarray]:
    return {path: own for path, part in parts_of(value).items() if (own := as_numbers(part)) is not None}


def _direction(array: np.ndarray) -> np.ndarray:
    # The legacy generator, whose numbers are the same in every version of NumPy.
    return np.random.RandomState(0).standard_normal(array.shape)


def _slopes(
    spec: FunctionSpec, args: list[Any], argument: str, run: Callable[[list[Any]], Observation]
) -> Values:
    """How fast each output changes as the argument moves along its direction."""
    array = _arrays(args)[argument]
    step = 1e-6 if array.dtype.itemsize == 8 else 3e-3

    def moved(sign: int) -> Values:
        shifted = np.asarray(array + sign * step * _direction(array), array.dtype)
        return _values(spec, run(with_numbers(args, lambda path, own: shifted if path == argument else own)))

    after, before = moved(1), moved(-1)
    places = [place for place in after if place in before and before[place].shape == after[place].shape]
    return {place: (after[place] - before[place]) / (2 * step) for place in places}


def _values(spec: FunctionSpec, seen: Observation) -> Values:
    by_key = {"": seen.value}
    if spec.steps:
        try:
            reply = SeenSteps.model_validate(seen.value)
        except ValidationError:
            return {}
        by_key = {key: own.value for key, own in reply.steps.items()} | reply.calls
    return {(key, path): part for key, value in by_key.items() for path, part in _numbers(value).items()}


def _fits(gradient: Gradient, args: list[Any], values: np.ndarray, slope: np.ndarray) -> bool:
    arrays = _arrays(args)
    array = arrays[gradient.argument]
    measured = float(np.sum(slope * (1 if gradient.upstream is None else arrays[gradient.upstream])))
    predicted = float(np.sum(values * _direction(array)))
    tolerance = 1e-4 if array.dtype.itemsize == 8 else 1e-2
    return abs(measured) > 1e-6 and abs(measured - predicted) <= tolerance * abs(measured)
