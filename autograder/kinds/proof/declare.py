"""Exercises whose answer is a proof. See docs/proofs.md."""

from collections.abc import Mapping, Sequence

from autograder.exercises.base import Seeds, bilingual
from autograder.formulas.domains import DomainName
from autograder.i18n import translate
from autograder.kinds.formula.declare import Chain, Expression, WrittenExercise, formula_texts
from autograder.kinds.proof.spec import ProofSpec
from autograder.results import Language, Text


class Proof(WrittenExercise):
    def __init__(
        self,
        model: Chain,
        points: float,
        text: Text,
        variables: Mapping[str, DomainName] | None,
        definitions: Sequence[str],
        claims: list[str],
        lemmas: list[str],
        intermediate: bool,
    ) -> None:
        super().__init__(model, points, text, variables, definitions)
        self.claims, self.lemmas, self.intermediate = claims, lemmas, intermediate

    def stub(self, language: Language) -> str:
        return f'# {translate("proof-stub", language)}\n{self.id} = r"""\n\n"""\n'

    def freeze(self, seeds: Seeds) -> ProofSpec:
        from autograder.kinds.proof.freezing import freeze_proof

        with self._blaming_the_author():
            return freeze_proof(self.claims, self.variables, self.definitions, self.lemmas, self.intermediate)


def proof(
    claim: "Expression | Sequence[Expression]",
    *,
    model: "Expression | Sequence[Expression]",
    points: float,
    variables: Mapping[str, DomainName] | None = None,
    definitions: Sequence[str] = (),
    lemmas: Sequence[Expression] = (),
    intermediate: bool = True,
    en: str | None = None,
    de: str | None = None,
) -> Proof:
    """An exercise that asks for a chain of equal expressions between the two sides of `claim`.

    With several claims, proving any one counts. `model` is your own chain; only `autograder verify` uses it.
    With `intermediate=False`, writing out a definition is proof enough.
    """
    model = model if isinstance(model, str) else formula_texts("model", model)
    claims, allowed = formula_texts("claim", claim), formula_texts("lemmas", lemmas)
    return Proof(model, points, bilingual(en, de), variables, definitions, claims, allowed, intermediate)
