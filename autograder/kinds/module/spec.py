"""The frozen check of an nn.Module."""

from collections.abc import Sequence

from autograder.checks.code import CallCase, CodeSpec
from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Score, Spec
from autograder.results import Message, say


class ModuleSpec(CodeSpec):
    """A case's args are the constructor's arguments, a batch, a number of draws, and weights."""

    kind: str = "module"
    cases: list[CallCase]
    activation: str | None
    """For one affine map, what follows it. None for a deeper network, which is compared weight by weight."""

    @property
    def expects(self) -> str:
        return "autograder.runner.answers:TORCH_MODULE"

    def score(self, observations: Sequence[Observation], context: Context) -> Score:
        from autograder.kinds.module.score import score

        return score(self, observations, context)

    def wrong_type(self, name: str, type_name: str) -> Message:
        return say("answer-not-a-module", "hint", name=name, type=type_name)

    def for_comparison(self) -> tuple[Spec, float]:
        return self, 1e-4


SPEC = ModuleSpec
