"""Declares an open fit: training by any means, to an optimum."""

import ast
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from autograder.checks.code import CallCase
from autograder.checks.losses import Loss
from autograder.errors import AuthorError
from autograder.exercises.base import Sample, Seeds, number
from autograder.exercises.code import expecting, with_brackets
from autograder.exercises.loops import LoopExercise, as_tensor
from autograder.kinds.fit.spec import FitSpec


class FitExercise(LoopExercise):
    kind = "fit"

    def __init__(self, *args: Any, loss: Loss, within: float, linear: bool, optimum: float | None) -> None:
        super().__init__(*args, loss=loss)
        if len(self.parameters) < 2:
            raise AuthorError("a fit takes X and y, and then whatever else you choose")
        if linear and optimum is not None:
            raise AuthorError("the optimum of a linear fit is worked out for each case: leave out optimum=")
        self.within, self.linear = number("within", within, above_zero=True), linear
        self.optimum = None if optimum is None else number("optimum", optimum)

    def source_for_round(self, sample: Sample, number: int) -> str:
        """The runner gives every call the same random state. An unused draw stands for a student's other start."""
        if not number:
            return sample.source
        tree = ast.parse(sample.source)
        answer = tree.body[-1]
        assert isinstance(answer, ast.FunctionDef)
        draws = f"__import__('torch').rand({1000 * number}); __import__('numpy').random.rand({1000 * number})"
        answer.body[:0] = ast.parse(draws).body
        return ast.unparse(tree)

    def probe_options(self) -> dict[str, Any]:
        """A solution whose own loss sets the mark is trained once, so that the mark is a typical one."""
        if self.optimum is None:
            return {}
        return {"retry": {"loss": self.loss, "goal": self.optimum + self.within, "seconds": math.inf}}

    def arguments(self, yielded: Any, rng: np.random.Generator) -> list[Any]:
        x, y, *rest = super().arguments(yielded, rng)
        return [as_tensor(x), as_tensor(y), *rest]

    def freeze(self, seeds: Seeds) -> FitSpec:
        if self.mistakes:
            raise AuthorError("an open fit has no known mistakes, since no two runs need to agree")
        fields = self.common_fields(
            [self._solved(case) for case in self.generate_cases(seeds)], lambda *_: None
        )
        return FitSpec(**fields, loss=self.loss, within=self.within, linear=self.linear)

    def _solved(self, case: CallCase) -> CallCase:
        from autograder.kinds.fit.score import mean_loss
        from autograder.networks.losses import best_linear_loss

        seen = self.observe(self.solution, case)
        if not seen.get("is_module"):
            raise AuthorError("the solution must return an nn.Module")
        x, y = case.args[0].array, case.args[1].array
        outputs = seen["outputs"].array[: len(x)].astype(float)
        reached = mean_loss(self.loss, outputs, y)
        x = x.reshape(len(x), -1)
        linear_loss = best_linear_loss(x, y, outputs.shape, self.loss)
        optimum = linear_loss if self.linear else reached if self.optimum is None else self.optimum
        if not reached <= optimum + self.within:
            raise AuthorError(f"the solution's loss is {reached:.4g}, but the optimum is {optimum:.4g}")
        expected = {
            "shape": list(outputs.shape),
            "optimum": round(optimum, 6),
            "constant_loss": round(best_linear_loss(x[:, :0], y, outputs.shape, self.loss), 6),
            "losses": np.round(seen["losses"], 5),
            "stride": seen["stride"],
        }
        if not self.linear:
            expected["linear_loss"] = round(linear_loss, 6)
        return expecting(case, expected)


@with_brackets
def fit(
    *,
    loss: Loss,
    within: float,
    linear: bool = False,
    optimum: float | None = None,
    points: float = 1,
    en: str | None = None,
    de: str | None = None,
    forbid: Sequence[str] = (),
    seconds: float | None = None,
) -> Callable[[Callable[..., Any]], FitExercise]:
    """Decorates `f(X, y, ...)`, which returns a trained nn.Module whose loss must be `within` of the optimum.

    With `linear`, the model must be affine, and its optimum is worked out. For any other model the optimum is
    `optimum`, or else the loss that the solution reaches.
    """
    return lambda solution: FitExercise(
        solution, points, en, de, forbid, seconds, loss=loss, within=within, linear=linear, optimum=optimum
    )
