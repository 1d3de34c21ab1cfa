"""The frozen check of an nn.Module."""

from collections.abc import Sequence
from typing import Any

from pydantic import Field

from autograder.checks.code import CodeSpec, KnownMistake
from autograder.checks.observations import Count, Numbers, Observation
from autograder.checks.protocol import Case, Context, Score, Spec
from autograder.results import Data, Message, say


class Response(Data):
    """What a module does under the grader's weights. Each list has an entry for each draw of them."""

    period: Count = 0
    """See `autograder.kinds.module.weights.tied`."""
    training: list[Any] = Field(max_length=2)
    evaluating: list[Any] = Field(default=[], max_length=2)
    """After that pass in training mode, so that running statistics show."""
    gradients: list[Numbers] = Field(default=[], max_length=2)
    """Quantiles of the entries of all gradients, which depend on no layout."""
    dropping: list[Any] = Field(default=[], max_length=10)
    """The outputs as the random numbers rise, so that each dropout passes from keeping all to dropping all."""
    random_numbers: Count = 0
    """How many one pass in training mode draws."""


class Weights(Data):
    """Those that the grader sets."""

    shapes: list[tuple[int, ...]] = []
    """Of the solution's trainable parameters."""
    seed: int = 0
    periods: list[int] = []
    given: list[Any] = []
    """Values in place of drawn ones, from a release in format 1."""


class Traits(Data):
    """What the solution does, and an answer therefore may."""

    depends_on_mode: bool = False
    is_random_in_training: bool = False
    is_random_in_evaluation: bool = False
    resets_seed: bool = False


class ModuleCase(Case):
    arguments: list[Any]
    """The constructor's."""
    batch: list[Any]
    """The arguments of `forward`."""
    weights: Weights | None = None
    """None for one affine map, unless there are known mistakes to compare with."""
    affine_draws: int = 0
    """For one affine map: the random settings of the parameters from which it is recognised."""
    tries_one_row: bool = True
    shapes: list[tuple[int, ...]] = []
    """Of each tensor in the output."""
    is_wrapped: bool = False
    """Whether the output is a tuple, a list or a dict."""
    parameter_count: int = 0
    traits: Traits = Traits()
    responses: list[Response] = []
    """The solution's, one for each period."""
    plain_output: Any = None
    """With every weight at 0.1, which a student can repeat."""

    def inputs(self) -> list[Any]:
        weights = self.weights and dict(self.weights)
        return [self.arguments, self.batch, weights, self.affine_draws, self.tries_one_row]


class ModuleMistake(KnownMistake):
    outputs: list[list[Response] | None]


class ModuleSpec(CodeSpec):
    kind: str = "module"
    cases: list[ModuleCase]
    mistakes: list[ModuleMistake] = []
    activation: str | None
    """For one affine map, what follows it. None for any other module, which is given the grader's weights."""

    @property
    def expects(self) -> str:
        return "autograder.runner.answers:TORCH_MODULE"

    def score(self, observations: Sequence[Observation], context: Context) -> Score:
        from autograder.kinds.module.score import score

        return score(self, observations, context)

    def wrong_type(self, name: str, type_name: str) -> Message:
        return say("answer-not-a-module", "hint", name=name, type=type_name)

    @property
    def search_budget(self) -> int:
        return 300 if self.activation else 125

    @property
    def glance(self) -> dict[str, Any]:
        return {} if self.activation else {"glancing": True}

    def progress(self, index: int, seen: Observation) -> float:
        from autograder.kinds.module.score import progress

        return progress(self, index, seen)

    def for_comparison(self) -> tuple[Spec, float]:
        return self, 1e-3

    @classmethod
    def from_format_1(cls, stored: dict[str, Any]) -> dict[str, Any]:
        def responses(output: Any) -> list[Response] | None:
            return None if output is None else [Response(training=[output])]

        def named(case: dict[str, Any]) -> dict[str, Any]:
            (arguments, x, draws, given), expected = case["args"], case["expected"]
            weights = Weights(shapes=[own.array.shape for own in given], given=given)
            return case | {
                "arguments": arguments,
                "batch": [x],
                "weights": weights if given else None,
                "affine_draws": draws if stored["activation"] else 0,
                "shapes": [expected["shape"]],
                "parameter_count": expected["parameters"],
                "responses": responses(expected.get("output")) or [],
            }

        mistakes = [
            known | {"outputs": list(map(responses, known["outputs"]))} for known in stored["mistakes"]
        ]
        return stored | {"cases": list(map(named, stored["cases"])), "mistakes": mistakes}


SPEC = ModuleSpec
