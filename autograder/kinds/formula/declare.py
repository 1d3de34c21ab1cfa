"""Exercises whose answer is a formula or a value. See docs/formulas.md."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

from autograder.errors import AuthorError
from autograder.exercises.base import Exercise, Sample, Seeds, bilingual
from autograder.formulas.domains import DomainName, domain_text
from autograder.i18n import translate
from autograder.kinds.formula.spec import Form, FormulaSpec
from autograder.results import Language, Text

if TYPE_CHECKING:
    import sympy

Expression: TypeAlias = "str | sympy.Basic | sympy.MatrixBase"
Chain = str | Sequence[str]


class WrittenExercise(Exercise):
    """What formula and proof exercises share."""

    def __init__(
        self,
        answer: Chain,
        points: float,
        text: Text,
        variables: Mapping[str, DomainName] | None,
        definitions: Sequence[str],
    ) -> None:
        super().__init__(points, text)
        if not isinstance(variables, Mapping | None):
            raise AuthorError(f'variables must be like {{"x": "real"}}, not {variables!r}')
        self.answer = answer
        self.variables = {name: domain_text(domain) for name, domain in (variables or {}).items()}
        self.definitions = formula_texts("definitions", definitions)
        self._others: list[tuple[Sample, Chain]] = []

    def alternative(self, answer: "Expression | Sequence[Expression]", name: str = "") -> None:
        """Another right answer, which `autograder verify` expects to pass."""
        answer = (
            type(answer)(map(_as_typed, answer)) if isinstance(answer, list | tuple) else _as_typed(answer)
        )
        self._others.append(
            (Sample("alternative", name or f"alternative_{len(self._others) + 1}", ""), answer)
        )

    def samples(self) -> list[Sample]:
        samples = [(Sample("reference", self.id, ""), self.answer)]
        samples += sorted(self._others, key=lambda other: other[0].role)
        return [Sample(sample.role, sample.name, f"{self.id} = {answer!r}\n") for sample, answer in samples]

    def solution_object(self) -> object:
        return self.answer

    def written_answer(self) -> str:
        return self.answer if isinstance(self.answer, str) else "=".join(self.answer)

    @contextmanager
    def _blaming_the_author(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            raise AuthorError(f"{self.id}: {error}") from error


class Formula(WrittenExercise):
    def __init__(
        self,
        answer: str,
        points: float,
        text: Text,
        variables: Mapping[str, DomainName] | None,
        definitions: Sequence[str],
        form: Form,
    ) -> None:
        super().__init__(answer, points, text, variables, definitions)
        self.form = form
        self._mistakes: dict[str, tuple[str, Text]] = {}

    def mistake(self, name: str, answer: Expression, *, en: str | None = None, de: str | None = None) -> None:
        """A wrong answer with its own hint. It is recognised by its value, in any form."""
        if name in self._mistakes or not (hint := bilingual(en, de)):
            raise AuthorError(f"the mistake {name!r} needs a name of its own and a hint: en= or de=")
        self._mistakes[name] = (formula_text("a mistake", answer), hint)
        self._others.append((Sample("mistake", name, ""), self._mistakes[name][0]))

    def stub(self, language: Language) -> str:
        return f'{self.id} = r""  # {translate("formula-stub", language)}\n'

    def freeze(self, seeds: Seeds) -> FormulaSpec:
        from autograder.kinds.formula.freezing import freeze_formula

        with self._blaming_the_author():
            return freeze_formula(
                str(self.answer),
                salt=self.id,
                variables=self.variables,
                definitions=self.definitions,
                form=self.form,
                mistakes=self._mistakes,
                release=seeds.hidden is None,
            )


def formula(
    answer: Expression,
    *,
    points: float,
    variables: Mapping[str, DomainName] | None = None,
    definitions: Sequence[str] = (),
    forbid: Sequence[str] = (),
    require: Sequence[str] = (),
    only: Sequence[str] | None = None,
    en: str | None = None,
    de: str | None = None,
) -> Formula:
    """An exercise that asks for an expression equal to `answer`, or for a value if there are no variables.

    `forbid` and `require` name functions or forms. `only` lists the functions that may appear beside
    arithmetic, so `only=[]` asks for numbers and arithmetic alone.
    """
    form = Form(
        forbid=formula_texts("forbid", forbid),
        require=formula_texts("require", require),
        only=None if only is None else formula_texts("only", only),
    )
    return Formula(
        formula_text("the answer", answer), points, bilingual(en, de), variables, definitions, form
    )


def _as_typed(answer: Any) -> Any:
    return formula_text("an alternative", answer) if _is_sympy(answer) else answer


def _is_sympy(value: object) -> bool:
    return type(value).__module__.partition(".")[0] == "sympy"


def formula_text(what: str, value: object) -> str:
    """A string as it is, and a SymPy expression or equation as text that reads back as the same formula."""
    if isinstance(value, str):
        return value
    if not _is_sympy(value):
        raise AuthorError(
            f'{what} must be a string such as "1/3", which is exact, or a SymPy expression, not {value!r}'
        )
    from autograder.formulas.described import as_text

    try:
        return as_text(value)
    except ValueError as error:
        raise AuthorError(f"{what}, {value}: {error}") from error


def formula_texts(what: str, values: object) -> list[str]:
    return [formula_text(what, value) for value in (values if isinstance(values, list | tuple) else [values])]
