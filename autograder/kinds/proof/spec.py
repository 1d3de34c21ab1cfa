"""What the judge knows of a proof exercise."""

from collections.abc import Sequence

from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Score, Spec
from autograder.checks.reading import unread


class ProofSpec(Spec):
    kind: str = "proof"
    variables: dict[str, str] = {}
    claims: list[tuple[str, str]]
    """The pairs of ends that a chain may join."""
    definitions: list[str] = []
    lemmas: list[tuple[str, str]] = []
    intermediate: bool = True
    """Whether the ends with their definitions written out still need a form between them."""
    shape: tuple[str, str] | None = None
    """Of the claim's sides. None where all formulas are numbers."""
    antiderivative: str = ""
    """The variable of integration, where lines count up to a constant."""

    @property
    def expects(self) -> str:
        return "autograder.kinds.proof.probe:PROOF"

    def score(self, observations: Sequence[Observation], context: Context) -> Score:
        from autograder.kinds.proof.score import score_proof

        return unread(observations[0], context) or score_proof(self, observations[0].value)


SPEC = ProofSpec
