"""Exercises that ask for a function, judged by its results."""

import ast
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from autograder import wire
from autograder.authoring.base import Seeds, bilingual
from autograder.authoring.code import CodeExercise, expecting
from autograder.authoring.source import definition
from autograder.checks.specs import Case, FollowThrough, FunctionSpec, Requirement
from autograder.checks.values import as_numbers, matches, numbers_in, show_call
from autograder.errors import AuthorError

_PLOT_POINTS = 41


class FunctionExercise(CodeExercise):
    probe_name = "function"

    def __init__(self, *args: Any, tolerance: float) -> None:
        super().__init__(*args)
        if not 0 <= tolerance < math.inf:
            raise AuthorError("tolerance must be a number from 0 up")
        self.tolerance = tolerance
        self._probe: str | None = None
        self._requirements: list[Requirement] = []

    def probe(self, function: Callable[..., Any]) -> None:
        """Decorates `f(answer, *args)`, which runs beside the answer and returns the data to judge."""
        self._probe = _self_contained(function)

    def requirement(
        self, en: str | None = None, de: str | None = None
    ) -> Callable[[Callable[..., Any]], None]:
        """Decorates `f(result, *args) -> bool`. Requirements replace the comparison with the solution."""
        if callable(en) or not (text := bilingual(en, de)):
            raise AuthorError("a requirement needs a hint: @name.requirement(en=..., de=...)")
        return lambda f: self._requirements.append(
            Requirement(id=f.__name__, text=text, source=_self_contained(f))
        )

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

    def _solved(self, case: Case) -> Case:
        expected = self.observe(self.solution, case)
        is_data = expected is not None and b'{"opaque":' not in wire.dumps(expected)
        if not is_data or any(np.isnan(part).any() for part in numbers_in(expected)):
            call = show_call(self.id, self.parameters, case.args)
            raise AuthorError(f"the solution must return plain data without NaN, but does not for {call}")
        return expecting(case, None if self._requirements else expected)

    def _sweep(self, cases: Sequence[Case]) -> list[Case]:
        """For an element-wise function of one variable: a case across the ordinary range, to plot."""
        ordinary = [case for case in cases if not case.hidden and not self._cases[case.group].group.edge]
        if len(self.parameters) != 1 or self._probe or self._requirements:
            return []
        arrays = [case for case in ordinary if isinstance(case.args[0], np.ndarray)]
        has_floats = any(isinstance(case.args[0], float) for case in ordinary)
        if (
            not arrays
            or not has_floats
            or any(np.shape(c.args[0]) != np.shape(as_numbers(c.expected)) for c in arrays)
        ):
            return []
        inputs = np.concatenate([np.ravel(case.args[0]) for case in ordinary])
        x = np.linspace(inputs.min(), inputs.max(), _PLOT_POINTS)
        sweep = Case(args=[x], group=arrays[0].group, plotted=True)
        (y,) = self.outputs(self.solution, [sweep], _as_it_is)
        return [expecting(sweep, y)] if isinstance(y, np.ndarray) and np.isfinite(y).all() else []

    def _follow_throughs(self, cases: Sequence[Case]) -> Iterator[FollowThrough]:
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
        solution, self.solution = self.solution, implementation
        try:
            yield
        finally:
            self.solution = solution


def _as_it_is(case: Case, value: Any) -> Any:
    return value


def _exercises_called_by(function: Any) -> list[FunctionExercise]:
    found: list[FunctionExercise] = []
    for node in ast.walk(definition(function, "_")):
        value = function.__globals__.get(node.id) if isinstance(node, ast.Name) else None
        if isinstance(value, FunctionExercise) and value.solution is not function:
            found += [value, *_exercises_called_by(value.solution)]
    return list(dict.fromkeys(found))


def _self_contained(function: Callable[..., Any]) -> str:
    """It is released as source, so it may use only `np`, built-ins and what it imports itself."""
    node = definition(function, function.__name__)
    names = {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}
    own = {*function.__code__.co_varnames, *function.__code__.co_cellvars, "np", "_"}
    if foreign := sorted(names.intersection(vars(sys.modules[function.__module__])) - own):
        raise AuthorError(
            f"{function.__name__} must stand alone, but uses {foreign[0]}: import or define it inside"
        )
    return ast.unparse(node)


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
