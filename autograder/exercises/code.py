"""What all exercises in code share: a solution, generators of cases, known mistakes and alternatives."""

import ast
import functools
import inspect
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeVar

import numpy as np

from autograder.checks.code import Group, KnownMistake
from autograder.errors import AuthorError
from autograder.exercises import scaffold
from autograder.exercises.base import Exercise, Sample, Seeds, bilingual, number
from autograder.exercises.source import (
    definition,
    has_markers,
    helpers_of,
    needed_by,
    source_text,
    standalone,
)
from autograder.i18n import translate
from autograder.results import Language, Message, Text, say
from autograder.runner import surroundings
from autograder.runner.probing import run_probe
from autograder.values import wire
from autograder.values.compare import matches
from autograder.values.types import first_opaque

Generator = Callable[[np.random.Generator], Iterable[Any]]
Decorated = TypeVar("Decorated", bound=Callable[..., Any])


@dataclass(frozen=True)
class _Cases:
    group: Group
    generate: Generator
    costly: bool


@dataclass(frozen=True)
class DrawnCase:
    """What a generator yielded, as plain data."""

    args: list[Any]
    group: int
    hidden: bool


@dataclass(frozen=True)
class Mistake:
    id: str
    text: Text
    implementations: list[Any] = field(default_factory=list)
    credit: float | None = None

    def variant(self, implementation: Decorated) -> Decorated:
        """Decorates another way to make this mistake, which gives other results."""
        self.implementations.append(implementation)
        return implementation


@dataclass(frozen=True)
class Equivalence:
    """The author's word that a change to the solution leaves it right."""

    old: str
    new: str | None
    reason: str


class CodeExercise(Exercise):
    kind: ClassVar[str]
    has_mutants: ClassVar[bool] = True
    """Whether `verify` expects a small change to make the solution wrong."""

    def __init__(
        self,
        solution: Any,
        points: float,
        en: str | None,
        de: str | None,
        forbid: Sequence[str] = (),
        seconds: float | None = None,
    ) -> None:
        self._require_answer(solution)
        super().__init__(points, bilingual(en, de, solution.__doc__))
        if isinstance(vars(sys.modules[solution.__module__]).get(solution.__name__), Exercise):
            raise AuthorError(f"two exercises are called {solution.__name__}")
        if isinstance(forbid, str) or not all("." in path for path in forbid):
            raise AuthorError('forbid takes a list of dotted names, such as ["scipy.special.expit"]')
        self.solution, self._docstring_is_task = solution, en is None or de is None
        if inspect.isclass(solution):
            solution.__exercise__ = self  # type: ignore[attr-defined]
        self._signature = inspect.signature(solution)
        self.forbid = list(forbid)
        self.seconds = None if seconds is None else number("seconds", seconds, above_zero=True)
        self.mistakes: list[Mistake] = []
        self.alternatives: list[Any] = []
        self.equivalences: list[Equivalence] = []
        self._cases: list[_Cases] = []

    @property
    def parameters(self) -> list[str]:
        return list(self._signature.parameters)

    @property
    def groups(self) -> list[Group]:
        return [cases.group for cases in self._cases]

    def __mro_entries__(self, bases: Any) -> tuple[type]:
        """A later solution, or a mistake, may inherit from this one."""
        return (self.solution,)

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
        weight = number("weight", weight, above_zero=True)
        group = Group(name=bilingual(en, de) or say("code-all-cases"), weight=weight, edge=edge)

        def register(generate: Generator) -> Generator:
            self._require_own_name(generate)
            if not callable(generate) or len(inspect.signature(generate).parameters) < 1:
                raise AuthorError("a generator of cases is a function of one argument, the rng")
            self._cases.append(_Cases(group, generate, costly))
            return generate

        return register

    def mistake(
        self, en: str | None = None, de: str | None = None, *, credit: float | None = None
    ) -> Callable[[Any], Mistake]:
        """Decorates a wrong answer. Its name is the mistake's id, and the text is the student's hint."""
        if callable(en) or not (text := bilingual(en, de)):
            raise AuthorError("a mistake needs a hint: @name.mistake(en=..., de=...)")
        if credit is not None and number("credit", credit) >= 1:
            raise AuthorError(f"credit is a share of the points, from 0 to below 1, not {credit!r}")

        def register(implementation: Any) -> Mistake:
            self._require_answer(implementation)
            self.mistakes.append(Mistake(self._new_cause(implementation), text, [implementation], credit))
            return self.mistakes[-1]

        return register

    def alternative(self, implementation: Decorated) -> Decorated:
        """Decorates another right answer."""
        self._require_answer(implementation)
        self._require_own_name(implementation)
        self.alternatives.append(implementation)
        return implementation

    def equivalent_mutant(self, old: str, new: str | None = None, *, reason: str) -> None:
        """Declares that the solution stays right with `new` in place of `old`, a piece of its source.

        Without `new`, this covers every mutant that changes only `old` and passes.
        """
        if not (isinstance(old, str) and isinstance(new, str | None) and old.strip() and reason.strip()):
            raise AuthorError('write it as equivalent_mutant("old code", "new code", reason="why")')
        self.equivalences.append(Equivalence(old, new, inspect.cleandoc(reason)))

    def _require_answer(self, implementation: Any) -> None:
        is_function = inspect.isfunction(implementation) and implementation.__name__ != "<lambda>"
        if not is_function and not inspect.isclass(implementation):
            raise AuthorError("this takes a function or a class, written with `def` or `class`")

    def _require_own_name(self, decorated: Any) -> None:
        """Otherwise it would push the exercise out of its file without a word."""
        if (name := getattr(decorated, "__name__", None)) == self.solution.__name__:
            raise AuthorError(f"{name} is the exercise's name: give what you add to it another one")

    def _new_cause(self, decorated: Any) -> str:
        """The id under which results name a mistake."""
        self._require_own_name(decorated)
        if (name := str(decorated.__name__)).startswith("_"):
            raise AuthorError(f"results will name this as the cause, so give it a telling name, not {name}")
        if any(mistake.id == name for mistake in self.mistakes):
            raise AuthorError(f"{name} is a mistake already. For another way to make it, use @{name}.variant")
        return name

    def stub(self, language: Language) -> str:
        comment, source = translate("sheet-your-code", language), source_text(self.solution, self.id)
        if not has_markers(source):
            return "\n".join(self.outline(comment)).rstrip()
        return scaffold.without_solutions(
            scaffold.without_docstring(source) if self._docstring_is_task else source, comment
        )

    def outline(self, comment: str) -> list[str]:
        """The lines of the stub of a solution that has no markers."""
        node = definition(self.solution, self.id)
        return (
            scaffold.class_outline(node, comment)
            if isinstance(node, ast.ClassDef)
            else scaffold.outline(node, comment)
        )

    def given_code(self, language: Language) -> list[str]:
        """What the stub uses, and the scaffolds of the solution's helpers that have markers."""
        statements = []
        for helper in helpers_of(self.solution):
            if has_markers(source := source_text(helper)):
                stub = scaffold.without_solutions(source, translate("sheet-your-code", language))
                statements += [*needed_by(stub, helper), stub]
        return [*statements, *needed_by(self.stub(language), self.solution)]

    def rules(self) -> list[Message]:
        return (
            [say("sheet-forbidden", names=", ".join(f"`{path}`" for path in self.forbid))]
            if self.forbid
            else []
        )

    def solution_object(self) -> object:
        return self.solution

    def checking_code(self) -> list[Any]:
        """The author's functions that run beside an answer, and may call the answers to other exercises."""
        return []

    def as_submission(self, implementation: Any) -> str:
        return standalone(implementation, self.id, self.checking_code())

    def samples(self) -> list[Sample]:
        return [
            Sample("reference", self.id, self.as_submission(self.solution)),
            *(
                Sample("alternative", other.__name__, self.as_submission(other))
                for other in self.alternatives
            ),
            *(
                Sample("mistake", mistake.id, self.as_submission(implementation))
                for mistake in self.mistakes
                for implementation in mistake.implementations
            ),
        ]

    def generate_cases(self, seeds: Seeds) -> list[DrawnCase]:
        """Public and hidden cases come from the same generators, with different seeds."""
        if all(cases.group.edge for cases in self._cases):
            raise AuthorError(f"it needs a group of ordinary cases: add a generator under @{self.id}.cases")
        found: dict[bytes, DrawnCase] = {}
        for hidden, seed in enumerate(
            [seeds.public] if seeds.hidden is None else [seeds.public, seeds.hidden]
        ):
            for group, cases in enumerate(self._cases):
                for position, encoded in enumerate(self._generate(cases, [seed, group])):
                    # Of costly cases, grading runs each second one hidden instead of public, not as well.
                    if not (cases.costly and seeds.hidden is not None and position % 2 != hidden):
                        case = DrawnCase(args=wire.loads(encoded), group=group, hidden=bool(hidden))
                        found.setdefault(encoded + bytes([group]), case)
        return list(found.values())

    def _generate(self, cases: _Cases, seed: list[int]) -> Iterator[bytes]:
        rng = np.random.default_rng(seed)
        surroundings.reset(int(rng.integers(2**32)))
        generated = list(cases.generate(rng) or ())
        if not generated:
            raise AuthorError("a generator of cases yields nothing")
        for yielded in generated:
            encoded = wire.dumps(self.arguments(yielded, rng))
            if b'{"opaque":' in encoded and (opaque := first_opaque(wire.loads(encoded))):
                raise AuthorError(
                    f"a case may hold only plain data, not a {opaque.type_name}. Yield the numbers that it is "
                    "made from, and build it in the exercise's steps"
                )
            yield encoded

    def arguments(self, yielded: Any, rng: np.random.Generator) -> list[Any]:
        """What the probe is given for something that a generator yielded."""
        args = list(yielded) if isinstance(yielded, tuple) and len(self.parameters) != 1 else [yielded]
        try:
            self._signature.bind(*args)
        except TypeError as error:
            raise AuthorError(f"a case does not fit ({', '.join(self.parameters)}): {error}") from None
        return args

    def observe(self, implementation: Any, inputs: list[Any], *, seed: int = 0, **options: Any) -> Any:
        """What the judge would get from the runner for this answer."""
        surroundings.reset(seed)
        seen = run_probe(f"autograder.kinds.{self.kind}.probe", implementation, inputs, options, {})
        if seen["changed"] and implementation is self.solution:
            raise AuthorError("the solution changes one of its arguments")
        return wire.as_received(seen["value"])

    def known_mistakes(self, outputs_of: Callable[[Any], list[Any]], nothing: Any) -> list[KnownMistake]:
        """`outputs_of` gives an answer's output on each case, and `nothing` where it raises."""
        mistakes = [
            KnownMistake(id=mistake.id, text=mistake.text, credit=mistake.credit, outputs=outputs_of(answer))
            for mistake in self.mistakes
            for answer in mistake.implementations
        ]
        for mistake in mistakes:
            if all(matches(output, nothing, 0) for output in mistake.outputs):
                raise AuthorError(
                    f"the mistake {mistake.id} gives no result on any case, so it would match any crash"
                )
        return mistakes


def with_brackets(decorator: Decorated) -> Decorated:
    """Explains the error of `@exercise` in place of `@exercise(...)`."""

    @functools.wraps(decorator)
    def checked(*positional: Any, **options: Any) -> Any:
        if positional:
            raise AuthorError(f"write @{decorator.__name__}(points=...), with brackets and named arguments")
        return decorator(**options)

    return checked  # type: ignore[return-value]
