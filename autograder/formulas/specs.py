"""What the judge knows of a formula or proof exercise. Formulas stand here as the author typed them."""

from typing import Literal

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


class Form(Data):
    """Each entry is a function's name or one of `form.FORMS`."""

    forbid: list[str] = []
    require: list[str] = []
    only: list[str] | None = None
    """If given, the only functions that may appear beside arithmetic."""


class FormulaSpec(Data):
    kind: Literal["formula"] = "formula"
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
    mistakes: list[KnownMistake] = []
    answer: str | None = None
    """Left out of a release."""


class ProofSpec(Data):
    kind: Literal["proof"] = "proof"
    variables: dict[str, str] = {}
    claims: list[tuple[str, str]]
    """The pairs of ends that a chain may join."""
    definitions: list[str] = []
    lemmas: list[tuple[str, str]] = []
    intermediate: bool = True
    """Whether the ends with their definitions written out still need a form between them."""
