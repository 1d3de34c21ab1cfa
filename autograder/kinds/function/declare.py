"""Declares an exercise that asks for a function or a class, judged by its results."""

import ast
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from autograder.checks.protocol import Spec
from autograder.errors import AuthorError
from autograder.exercises.base import Sample, Seeds, bilingual, number
from autograder.exercises.code import CodeExercise, Decorated, with_brackets
from autograder.exercises.source import definition, released_with_helpers, self_contained
from autograder.exercises.substitution import exercises_used_by, standing_in
from autograder.kinds.function.freezing import Bench
from autograder.kinds.function.spec import (
    FollowThrough,
    FunctionCase,
    FunctionSpec,
    Label,
    Requirement,
    Steps,
)
from autograder.results import Message, say
from autograder.values import types
from autograder.values.compare import matches, parts_of
from autograder.values.numbers import as_array, numbers_in

_TOLERANCE = 1e-6
_TOLERANCE_IN_FLOAT32 = 1e-4


@dataclass(frozen=True)
class Condition:
    requirement: Requirement
    counterexamples: list[Any] = field(default_factory=list)

    def counterexample(self, implementation: Decorated) -> Decorated:
        """Decorates a wrong answer that `verify` expects to fail on this requirement."""
        self.counterexamples.append(implementation)
        return implementation


@dataclass(frozen=True)
class _DeclaredSteps:
    function: Any
    weights: Mapping[str, float]
    german: Mapping[str, str]


class FunctionExercise(CodeExercise):
    kind = "function"
    spec_class = FunctionSpec

    def __init__(
        self,
        *args: Any,
        tolerance: float | None = None,
        atol: float | None = None,
        may_change_arguments: bool = False,
    ) -> None:
        super().__init__(*args)
        self.tolerance = None if tolerance is None else number("tolerance", tolerance)
        self.atol = None if atol is None else number("atol", atol)
        self.may_change_arguments = bool(may_change_arguments)
        self._steps: _DeclaredSteps | None = None
        self._probe: str | None = None
        self._conditions: list[Condition] = []

    def steps(
        self,
        function: Any = None,
        *,
        weights: Mapping[str, float] | None = None,
        de: Mapping[str, str] | None = None,
    ) -> Any:
        """Decorates a generator `f(answer, *case)` that yields pairs of a label and a value to compare."""
        if function is None:
            return lambda function: self.steps(function, weights=weights, de=de)
        if not inspect.isgeneratorfunction(function):
            raise AuthorError('steps are a function that yields pairs, as in: yield "mean", answer(x)')
        self._take_cases_for(function)
        shares = {
            label: number("a weight", weight, above_zero=True) for label, weight in (weights or {}).items()
        }
        self._steps = _DeclaredSteps(function, shares, de or {})
        return function

    def probe(self, function: Decorated) -> Decorated:
        """Decorates `f(answer, *case)`, which runs beside the answer and returns the data to judge."""
        self._take_cases_for(function)
        self._probe = self_contained(function)
        return function

    def _take_cases_for(self, function: Any) -> None:
        self._require_own_name(function)
        parameters = list(inspect.signature(function).parameters.values())
        if self._probe or self._steps or not parameters:
            raise AuthorError(
                "an exercise has steps or a probe, once, which takes the answer and then a case's values"
            )
        self._signature = inspect.Signature(parameters[1:])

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
            Sample("mistake", condition.requirement.id, self.as_submission(implementation))
            for condition in self._conditions
            for implementation in condition.counterexamples
        ]

    def comparable_solutions(self) -> list[str]:
        """Not where requirements take the place of one right result, nor for the kinds that build on this one."""
        if self._conditions or self.kind != FunctionExercise.kind:
            return []
        return list(map(self.as_submission, [self.solution, *self.alternatives]))

    def checking_code(self) -> list[Any]:
        return [self._steps.function] if self._steps else []

    def rules(self) -> list[Message]:
        spec, cases = self._contract
        rules = super().rules()
        if spec.in_place:
            rules.append(
                say("sheet-in-place", names=", ".join(f"`{self.parameters[at]}`" for at in spec.in_place))
            )
        free = {at for case in cases for at in case.may_change}
        can_change = any(
            _is_mutable(own) for case in cases for at, own in enumerate(case.args) if at not in free
        )
        if can_change and not self.may_change_arguments:
            rules.append(say("sheet-others-unchanged" if free else "sheet-unchanged"))
        return rules

    @cached_property
    def _contract(self) -> tuple[FunctionSpec, list[FunctionCase]]:
        """The check without cases, as the solution's behaviour on a sample of them defines it, and that sample."""
        if inspect.isclass(self.solution) and not (self._steps or self._probe):
            raise AuthorError(
                f"a class is judged by what its objects do: add a generator under @{self.id}.steps"
            )
        if self._steps and self._conditions:
            raise AuthorError("steps are compared with the solution's. For requirements, use a probe instead")
        spec = self.spec_class(
            parameters=self.parameters,
            groups=self.groups,
            cases=[],
            forbid=self.forbid,
            is_class=inspect.isclass(self.solution),
            atol=self.atol,
            may_change_arguments=self.may_change_arguments,
            steps=self._released_steps(),
            probe=self._probe,
            requirements=[condition.requirement for condition in self._conditions],
            result_names=[] if self._steps or self._probe else _result_names(self.solution),
        )
        sample = self._solved(spec, Seeds(0, None))
        results = [step.expected for case in sample for step in case.steps]
        found: dict[str, Any] = {"tolerance": self.tolerance}
        if self.tolerance is None:
            found["tolerance"] = _TOLERANCE_IN_FLOAT32 if any(map(_holds_float32, results)) else _TOLERANCE
        if not (self._steps or self._probe or self.may_change_arguments):
            found["in_place"] = sorted({at for case in sample for at in case.may_change})
            found["returns"] = bool(spec.requirements) or any(result is not None for result in results)
        if not (found.get("in_place") or spec.requirements or any(map(_says_something, results))):
            raise AuthorError(
                "the solution gives only None or NaN, on every case. Does it return its result?"
            )
        return spec.model_copy(update=found), sample

    def _released_steps(self) -> Steps | None:
        if self._steps is None:
            return None
        source, preamble, others = released_with_helpers(self._steps.function, self)
        return Steps(source=source, preamble=preamble, own_name=self.id, others=others)

    def _bench(self, spec: FunctionSpec) -> Bench:
        return Bench(self.id, spec, self._steps.function.__globals__ if self._steps else {})

    def _solved(self, spec: FunctionSpec, seeds: Seeds) -> list[FunctionCase]:
        cases = [
            FunctionCase(args=own.args, group=own.group, hidden=own.hidden)
            for own in self.generate_cases(seeds)
        ]
        return [self._bench(spec).solved(self.solution, case) for case in cases]

    def freeze(self, seeds: Seeds) -> Spec:
        spec = self._contract[0]
        cases = self._solved(spec, seeds)
        cases += self._bench(spec).sweep(self.solution, cases)
        bench = self._bench(spec := spec.model_copy(update={"cases": cases}))
        if not spec.requirements:
            cases = [bench.settled(self.solution, self.alternatives, case) for case in cases]
            cases = bench.with_gradients(self.solution, cases)
        mistakes = self.known_mistakes(
            lambda answer: [bench.outputs(answer, case.args) for case in cases], {}
        )
        follow_throughs = [] if spec.requirements else list(self._follow_throughs(bench, cases))
        found = {"cases": cases, "labels": self._labels(cases), "mistakes": mistakes}
        return spec.model_copy(update=found | {"follow_throughs": follow_throughs})

    def _labels(self, cases: Sequence[FunctionCase]) -> list[Label]:
        if self._steps is None:
            return [Label()]
        public, every = (
            dict.fromkeys(step.label for case in chosen for step in case.steps)
            for chosen in (self._contract[1], cases)
        )
        if odd := sorted(public.keys() ^ every.keys()):
            raise AuthorError(
                f"the label {odd[0]!r} depends on what a case draws. Labels must be the same under every seed"
            )
        if unknown := sorted({*self._steps.weights, *self._steps.german} - every.keys()):
            raise AuthorError(f"the steps yield no label {unknown[0]!r}. They yield: {', '.join(every)}")
        german, weights = self._steps.german, self._steps.weights
        return [
            Label(
                name=name,
                text={"en": _literally(name), "de": _literally(german.get(name, name))},
                weight=weights.get(name, 1),
            )
            for name in every
        ]

    def _follow_throughs(self, bench: Bench, cases: Sequence[FunctionCase]) -> Iterator[FollowThrough]:
        """Each of the author's right answers that uses an earlier exercise, with that one's mistakes put in."""
        right = [{step.key: step.expected for step in case.steps} for case in cases]
        for form in (self.solution, *self.alternatives):
            for earlier in exercises_used_by(form):
                for mistake, version in _faulty_versions(earlier) if earlier is not self else ():
                    with standing_in(earlier, version, form):
                        outputs = [bench.outputs(form, case.args) for case in cases]
                    # Without a single number, nothing shows that the later answer is right in itself.
                    has_numbers = any(np.isfinite(part).any() for part in numbers_in(outputs))
                    if has_numbers and not matches(
                        outputs, right, bench.spec.tolerance_of(cases[0].steps[0])
                    ):
                        yield FollowThrough(exercise=earlier.id, mistake=mistake, outputs=outputs)


def _faulty_versions(earlier: CodeExercise) -> list[tuple[str, Any]]:
    solution = earlier.solution
    versions = [(mistake.id, version) for mistake in earlier.mistakes for version in mistake.implementations]
    if inspect.isfunction(solution) and earlier.kind == "function":
        versions.append(("wrong_sign", lambda *args: -solution(*args)))
        versions.append(("scalar_only", lambda *args: solution(*map(float, args))))
    return versions if earlier.kind in ("function", "module") else []


def _literally(label: str) -> str:
    """As Markdown that shows it unchanged."""
    return "".join(f"\\{character}" if character in "\\`*_$[]<&" else character for character in label)


def _is_mutable(value: Any) -> bool:
    if isinstance(value, tuple):
        return any(map(_is_mutable, value))
    return not isinstance(value, int | float | complex | str | bytes | types.Stream | None)


def _says_something(result: Any) -> bool:
    array = as_array(result)
    return result is not None and (array is None or not array.size or not np.all(array != array))


def _holds_float32(result: Any) -> bool:
    arrays = (as_array(part) for part in parts_of(result).values())
    return any(array is not None and array.dtype in (np.float32, np.complex64) for array in arrays)


def _result_names(solution: Any) -> list[str]:
    """`dx, dw` for a function that ends in `return dx, dw`."""
    match definition(solution).body[-1]:
        case ast.Return(value=ast.Tuple(elts=parts)):
            return [part.id if isinstance(part, ast.Name) else f"[{at}]" for at, part in enumerate(parts)]
    return []


@with_brackets
def exercise(
    *,
    points: float = 1,
    en: str | None = None,
    de: str | None = None,
    tolerance: float | None = None,
    atol: float | None = None,
    may_change_arguments: bool = False,
    forbid: Sequence[str] = (),
    seconds: float | None = None,
) -> Callable[[Any], FunctionExercise]:
    """Decorates a solution: a function or a class. Its outline becomes the stub, and its docstring the task."""
    options: dict[str, Any] = {
        "tolerance": tolerance,
        "atol": atol,
        "may_change_arguments": may_change_arguments,
    }
    return lambda solution: FunctionExercise(solution, points, en, de, forbid, seconds, **options)
