"""What the judge knows of a formula exercise. Formulas stand here as the author typed them."""

from collections.abc import Iterator, Sequence

from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Score, Spec
from autograder.checks.reading import unread
from autograder.results import Data, Text


class Fingerprint(Data):
    """Salted digests of a formula's values, by the index of the point. See `fingerprints`."""

    exact: dict[int, str]
    near: dict[int, tuple[int, int, str]]
    """For answers with floats: the tolerance's power of ten, the grid's offset, and the digest."""

    def indices(self, floats: bool) -> list[int]:
        return sorted(self.near if floats else self.exact)


class KnownMistake(Data):
    id: str
    hint: Text
    fingerprint: Fingerprint
    shape: tuple[str, str] | None = None


class Form(Data):
    """Each entry is a function's name or one of `form.FORMS`."""

    forbid: list[str] = []
    require: list[str] = []
    only: list[str] | None = None
    """If given, the only functions that may appear beside arithmetic."""


class FormulaSpec(Spec):
    kind: str = "formula"
    variables: dict[str, str] = {}
    definitions: list[str] = []
    form: Form = Form()
    salt: str
    fingerprint: Fingerprint
    fine: dict[int, str]
    """A digest of far more digits at one point, for answers with very large or small numbers in them."""
    delicate: bool = False
    """Whether the reference has such numbers in it."""
    multiples: Fingerprint | None = None
    """Shared by all constant multiples of the answer."""
    rounded: dict[int, str] = {}
    """By the index of the point or, for a formula with many cells, of the cell at the point `shown_at`."""
    shown_at: int | None = None
    """Which of the space's simple points that is."""
    shape: tuple[str, str] | None = None
    """None where all formulas are numbers."""
    antiderivative: str = ""
    """The variable of integration, where answers count up to a constant."""
    on_diagonal: dict[str, tuple[Fingerprint, Fingerprint]] = {}
    """Of the cases i = j and i ≠ j alone."""
    written: str = ""
    """A digest of the solution's form, where its values are too extreme to go by."""
    mistakes: list[KnownMistake] = []
    answer: str | None = None
    """Left out of a release."""

    @property
    def expects(self) -> str:
        return f"autograder.kinds.formula.probe:{'FORMULA' if self.variables else 'VALUE'}"

    def score(self, observations: Sequence[Observation], context: Context) -> Score:
        from autograder.kinds.formula.score import score_formula

        return unread(observations[0], context) or score_formula(self, observations[0].value)

    def texts(self) -> Iterator[tuple[str, Text]]:
        return ((f"the mistake {known.id}", known.hint) for known in self.mistakes)


SPEC = FormulaSpec
