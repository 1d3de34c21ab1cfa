"""The frozen check of a tutor's item."""

from collections.abc import Sequence

from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Guidance, Score, Spec


class ManualSpec(Spec):
    kind: str = "manual"
    is_manual = True

    plot: bool = False
    rubric: dict[str, float] = {}
    """Left out of a release, as the model answer is."""
    model_answer: str = ""

    @property
    def expects(self) -> str:
        return "autograder.runner.answers:FUNCTION" if self.plot else "autograder.kinds.manual.probe:TEXT"

    @property
    def display_libraries(self) -> Sequence[str]:
        return ["matplotlib"] if self.plot else []

    @property
    def guidance(self) -> Guidance:
        return Guidance(self.rubric, self.model_answer)

    def score(self, observations: Sequence[Observation], context: Context) -> Score:
        from autograder.kinds.manual.score import score

        return score(self, observations[0], context)


SPEC = ManualSpec
