"""What all exercises in code share: a solution, generators of cases, known mistakes and alternatives."""

import ast
import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from autograder import wire
from autograder.authoring.base import Exercise, Sample, Seeds, bilingual
from autograder.authoring.source import definition, standalone
from autograder.checks.specs import Case, Group, KnownMistake
from autograder.errors import AuthorError
from autograder.i18n import translate
from autograder.results import Language, Text, say
from autograder.runner import surroundings
from autograder.runner.probes import run_probe

Generator = Callable[[np.random.Generator], Iterable[Any]]


@dataclass(frozen=True)
class _Cases:
    group: Group
    generate: Generator
    costly: bool


@dataclass(frozen=True)
class Mistake:
    id: str
    text: Text
    implementations: list[Any] = field(default_factory=list)

    def variant(self, implementation: Any) -> None:
        """Decorates another way to make this mistake, which gives other results."""
        self.implementations.append(implementation)


class CodeExercise(Exercise):
    probe_name: ClassVar[str]

    def __init__(
        self,
        solution: Any,
        points: float,
        en: str | None,
        de: str | None,
        forbid: Sequence[str] = (),
        seconds: float | None = None,
    ) -> None:
        super().__init__(points, bilingual(en, de, solution.__doc__))
        if isinstance(forbid, str) or not all("." in path for path in forbid):
            raise AuthorError('forbid takes a list of dotted names, such as ["scipy.special.expit"]')
        self.solution = solution
        self.parameters = list(inspect.signature(solution).parameters)
        self.forbid = list(forbid)
        self.seconds = seconds
        self.mistakes: list[Mistake] = []
        self.alternatives: list[Any] = []
        self._cases: list[_Cases] = []

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """A later solution calls an earlier one by its name, as a student's does."""
        return self.solution(*args, **kwargs)

    def cases(
        self,
        en: str | Generator | None = None,
        de: str | None = None,
        *,
        weight: float = 1,
        edge: bool = False,
        costly: bool = False,
    ) -> Any:
        """Decorates a generator of one group of cases: it takes an rng and yields each call's arguments."""
        if callable(en):
            return self.cases()(en)
        if not weight > 0:
            raise AuthorError("a group's weight must be above 0")
        group = Group(name=bilingual(en, de) or say("code-all-cases"), weight=weight, edge=edge)
        return lambda generate: self._cases.append(_Cases(group, generate, costly))

    def mistake(self, en: str | None = None, de: str | None = None) -> Callable[[Any], Mistake]:
        """Decorates a wrong answer. Its name is the mistake's id, and the text is the student's hint."""
        if callable(en) or not (text := bilingual(en, de)):
            raise AuthorError("a mistake needs a hint: @name.mistake(en=..., de=...)")

        def register(implementation: Any) -> Mistake:
            self.mistakes.append(Mistake(implementation.__name__, text, [implementation]))
            return self.mistakes[-1]

        return register

    def alternative(self, implementation: Any) -> None:
        """Decorates another right answer."""
        self.alternatives.append(implementation)

    def stub(self, language: Language) -> str:
        return "\n".join(self._stub_lines(definition(self.solution, self.id), language))

    def _stub_lines(self, function: Any, language: Language) -> list[str]:
        returns = f" -> {ast.unparse(function.returns)}" if function.returns else ""
        return [
            f"def {function.name}({ast.unparse(function.args)}){returns}:",
            f"    # {translate('sheet-your-code', language)}",
            "    raise NotImplementedError",
        ]

    def samples(self) -> list[Sample]:
        return [
            Sample("reference", self.id, standalone(self.solution, self.id)),
            *(
                Sample("alternative", other.__name__, standalone(other, self.id))
                for other in self.alternatives
            ),
            *(
                Sample("mistake", mistake.id, standalone(implementation, self.id))
                for mistake in self.mistakes
                for implementation in mistake.implementations
            ),
        ]

    def generate_cases(self, seeds: Seeds) -> list[Case]:
        """Public and hidden cases come from the same generators, with different seeds."""
        if all(cases.group.edge for cases in self._cases):
            raise AuthorError(f"it needs a group of ordinary cases: add a generator under @{self.id}.cases")
        found: dict[bytes, Case] = {}
        for hidden, seed in enumerate(
            [seeds.public] if seeds.hidden is None else [seeds.public, seeds.hidden]
        ):
            for number, cases in enumerate(self._cases):
                for position, encoded in enumerate(self._generate(cases, [seed, number])):
                    # Of costly cases, grading runs each second one hidden instead of public, not as well.
                    if not (cases.costly and seeds.hidden is not None and position % 2 != hidden):
                        case = Case(args=wire.loads(encoded), group=number, hidden=bool(hidden))
                        found.setdefault(encoded + bytes([number]), case)
        return list(found.values())

    def _generate(self, cases: _Cases, seed: list[int]) -> Iterator[bytes]:
        rng = np.random.default_rng(seed)
        surroundings.reset(int(rng.integers(2**32)))
        generated = list(cases.generate(rng) or ())
        if not generated:
            raise AuthorError("a generator of cases yields nothing")
        for yielded in generated:
            encoded = wire.dumps(self.arguments(yielded, rng))
            if b'{"opaque":' in encoded:
                raise AuthorError("a case may hold only numbers, strings, arrays, tensors, lists and dicts")
            yield encoded

    def arguments(self, yielded: Any, rng: np.random.Generator) -> list[Any]:
        """What the probe is given for something that a generator yielded."""
        args = list(yielded) if isinstance(yielded, tuple) and len(self.parameters) != 1 else [yielded]
        try:
            inspect.signature(self.solution).bind(*args)
        except TypeError as error:
            raise AuthorError(f"a case does not fit ({', '.join(self.parameters)}): {error}") from None
        return args

    def probe_options(self) -> dict[str, Any]:
        return {}

    def observe(self, implementation: Any, case: Case) -> Any:
        """What the judge would get from the runner for this answer."""
        surroundings.reset()
        seen = run_probe(self.probe_name, implementation, case.args, self.probe_options())
        if seen["changed"] and implementation is self.solution:
            raise AuthorError("the solution changes one of its arguments")
        return wire.loads(wire.dumps(seen["value"]))

    def outputs(
        self, implementation: Any, cases: Sequence[Case], summarise: Callable[[Case, Any], Any]
    ) -> list[Any]:
        """Of an answer that may be wrong: None where it raises."""
        outputs = []
        for case in cases:
            try:
                outputs.append(summarise(case, self.observe(implementation, case)))
            except Exception:
                outputs.append(None)
        return outputs

    def common_fields(self, cases: list[Case], summarise: Callable[[Case, Any], Any]) -> dict[str, Any]:
        mistakes = [
            KnownMistake(
                id=mistake.id, text=mistake.text, outputs=self.outputs(implementation, cases, summarise)
            )
            for mistake in self.mistakes
            for implementation in mistake.implementations
        ]
        for mistake in mistakes:
            if all(output is None for output in mistake.outputs):
                raise AuthorError(
                    f"the mistake {mistake.id} gives no result on any case, so it would match any crash"
                )
        groups = [cases.group for cases in self._cases]
        return dict(
            parameters=self.parameters, groups=groups, cases=cases, mistakes=mistakes, forbid=self.forbid
        )


def expecting(case: Case, expected: Any) -> Case:
    return case.model_copy(update={"expected": expected})
