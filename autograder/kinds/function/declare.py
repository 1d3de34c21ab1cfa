"""Exercises that ask for a function, judged by its results."""

import ast
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from autograder.checks.code import CallCase
from autograder.errors import AuthorError
from autograder.exercises.base import Sample, Seeds, bilingual, number
from autograder.exercises.code import CodeExercise, Decorated, expecting, with_brackets
from autograder.exercises.source import definition, self_contained, standalone
from autograder.kinds.function.score import unmet_requirement
from autograder.kinds.function.spec import FollowThrough, FunctionSpec, Requirement
from autograder.values import wire
from autograder.values.compare import matches, numbers_in, shape_of, show_call

_PLOT_POINTS = 41


@dataclass(frozen=True)
class Condition:
    requirement: Requirement
    counterexamples: list[Any] = field(default_factory=list)

    def counterexample(self, implementation: Decorated) -> Decorated:
        """Decorates a wrong answer that `verify` expects to fail on this requirement."""
        self.counterexamples.append(implementation)
        return implementation


class FunctionExercise(CodeExercise):
    kind = "function"

    def __init__(self, *args: Any, tolerance: float) -> None:
        super().__init__(*args)
        self.tolerance = number("tolerance", tolerance)
        self._probe: str | None = None
        self._conditions: list[Condition] = []

    @property
    def _requirements(self) -> list[Requirement]:
        return [condition.requirement for condition in self._conditions]

    def probe(self, function: Decorated) -> Decorated:
        """Decorates `f(answer, *case)`, which runs beside the answer and returns the data to judge."""
        self._require_own_name(function)
        parameters = list(inspect.signature(function).parameters.values())
        if self._probe or not parameters:
            raise AuthorError("an exercise has one probe, which takes the answer and then a case's values")
        self._probe, self._signature = self_contained(function), inspect.Signature(parameters[1:])
        return function

    def requirement(
        self, en: str | None = None, de: str | None = None
    ) -> Callable[[Callable[..., Any]], Condition]:
        """Decorates `f(result, *case) -> bool`. Requirements replace the comparison with the solution."""
        if callable(en) or not (text := bilingual(en, de)):
            raise AuthorError("a requirement needs a hint: @name.requirement(en=..., de=...)")

        def register(holds: Callable[..., Any]) -> Condition:
            requirement = Requirement(id=self._new_cause(holds), text=text, source=self_contained(holds))
            self._conditions.append(Condition(requirement))
            return self._conditions[-1]

        return register

    def samples(self) -> list[Sample]:
        return super().samples() + [
            Sample("mistake", condition.requirement.id, standalone(implementation, self.id))
            for condition in self._conditions
            for implementation in condition.counterexamples
        ]

    def probe_options(self) -> dict[str, Any]:
        return {"source": self._probe}

    def freeze(self, seeds: Seeds) -> FunctionSpec:
        cases = [self._solved(case) for case in self.generate_cases(seeds)]
        cases += self._sweep(cases)
        return FunctionSpec(
            **self.common_fields(cases, _as_it_is),
            tolerance=self.tolerance,
            follow_throughs=list(self._follow_throughs(cases)),
            probe=self._probe,
            requirements=self._requirements,
        )

    def _solved(self, case: CallCase) -> CallCase:
        expected = self.observe(self.solution, case)
        is_data = expected is not None and b'{"opaque":' not in wire.dumps(expected)
        if not is_data or any(np.isnan(part).any() for part in numbers_in(expected)):
            fault = "must return plain data without NaN, but does not"
        elif unmet := unmet_requirement(self._requirements, case, expected):
            fault = f"does not meet the requirement {unmet.id}, or that raises an exception,"
        else:
            return expecting(case, None if self._requirements else expected)
        raise AuthorError(f"the solution {fault} for {show_call(self.id, self.parameters, case.args)}")

    def _sweep(self, cases: Sequence[CallCase]) -> list[CallCase]:
        """For an element-wise function of one variable: a case across the ordinary range, to plot."""
        ordinary = [case for case in cases if not case.hidden and not self._cases[case.group].group.edge]
        if len(self.parameters) != 1 or self._probe or self._requirements:
            return []
        arrays = [case for case in ordinary if isinstance(case.args[0], np.ndarray)]
        has_floats = any(isinstance(case.args[0], float) for case in ordinary)
        if not arrays or not has_floats or any(np.shape(c.args[0]) != shape_of(c.expected) for c in arrays):
            return []
        inputs = np.concatenate([np.ravel(case.args[0]) for case in ordinary])
        x = np.linspace(inputs.min(), inputs.max(), _PLOT_POINTS)
        sweep = CallCase(args=[x], group=arrays[0].group, plotted=True)
        (y,) = self.outputs(self.solution, [sweep], _as_it_is)
        return [expecting(sweep, y)] if isinstance(y, np.ndarray) and np.isfinite(y).all() else []

    def _follow_throughs(self, cases: Sequence[CallCase]) -> Iterator[FollowThrough]:
        """Each of the author's right answers that calls an earlier exercise, with that one's mistakes put in."""
        for form in () if self._requirements else (self.solution, *self.alternatives):
            for earlier in _exercises_called_by(form):
                for mistake, implementation in earlier._faulty_versions():
                    with earlier._standing_in(implementation):
                        outputs = self.outputs(form, cases, _as_it_is)
                    # Without a single number, nothing shows that the later answer is right in itself.
                    has_numbers = any(np.isfinite(part).any() for part in numbers_in(outputs))
                    if has_numbers and not matches(
                        outputs, [case.expected for case in cases], self.tolerance
                    ):
                        yield FollowThrough(exercise=earlier.id, mistake=mistake, outputs=outputs)

    def _faulty_versions(self) -> list[tuple[str, Any]]:
        solution = self.solution
        return [
            *((mistake.id, version) for mistake in self.mistakes for version in mistake.implementations),
            ("wrong_sign", lambda *args: -solution(*args)),
            ("scalar_only", lambda *args: solution(*map(float, args))),
        ]

    @contextmanager
    def _standing_in(self, implementation: Any) -> Iterator[None]:
        solution = self.solution

        def stand_in(*args: Any, **kwargs: Any) -> Any:
            self.solution = solution  # a mistake that builds on the solution must get the real one
            try:
                return implementation(*args, **kwargs)
            finally:
                self.solution = stand_in

        self.solution = stand_in
        try:
            yield
        finally:
            self.solution = solution


def _as_it_is(case: CallCase, value: Any) -> Any:
    return value


def _exercises_called_by(function: Any) -> list[FunctionExercise]:
    found: list[FunctionExercise] = []
    for node in ast.walk(definition(function, "_")):
        value = function.__globals__.get(node.id) if isinstance(node, ast.Name) else None
        if isinstance(value, FunctionExercise) and value.solution is not function:
            found += [value, *_exercises_called_by(value.solution)]
    return list(dict.fromkeys(found))


@with_brackets
def exercise(
    *,
    points: float = 1,
    en: str | None = None,
    de: str | None = None,
    tolerance: float = 1e-6,
    forbid: Sequence[str] = (),
    seconds: float | None = None,
) -> Callable[[Callable[..., Any]], FunctionExercise]:
    """Decorates a solution. Its signature becomes the stub, and its docstring the task."""
    return lambda solution: FunctionExercise(solution, points, en, de, forbid, seconds, tolerance=tolerance)
