"""Declares an open fit: training by any means, to an optimum."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from autograder.errors import AuthorError
from autograder.exercises.base import Seeds, number
from autograder.exercises.code import DrawnCase, with_brackets
from autograder.exercises.loops import LoopExercise
from autograder.kinds.fit.spec import STARTS, FitCase, FitSpec
from autograder.networks.losses import Loss, mean_loss
from autograder.results import Message, say


class FitExercise(LoopExercise):
    kind = "fit"

    def __init__(self, *args: Any, loss: Loss, within: float, linear: bool, optimum: float | None) -> None:
        super().__init__(*args, loss=loss, losses=("mse", "bce", "cross_entropy"))
        self.loss: Loss = loss
        if len(self.parameters) < 2:
            raise AuthorError("a fit takes X and y, and then whatever else you choose")
        if linear and optimum is not None:
            raise AuthorError("the optimum of a linear fit is worked out for each case: leave out optimum=")
        self.within, self.linear = number("within", within, above_zero=True), linear
        self.optimum = None if optimum is None else number("optimum", optimum)

    def rules(self) -> list[Message]:
        return [
            *super().rules(),
            say("fit-rule-evaluation"),
            *([] if self.linear else [say("fit-rule-learnt")]),
        ]

    def arguments(self, yielded: Any, rng: np.random.Generator) -> list[Any]:
        from autograder.networks.models import as_tensor

        x, y, *rest = super().arguments(yielded, rng)
        return [as_tensor(x), as_tensor(y), *rest]

    def freeze(self, seeds: Seeds) -> FitSpec:
        if self.mistakes:
            raise AuthorError("an open fit has no known mistakes, since no two runs need to agree")
        return FitSpec(
            parameters=self.parameters,
            groups=self.groups,
            cases=[self._solved(case) for case in self.generate_cases(seeds)],
            forbid=self.forbid,
            loss=self.loss,
            within=self.within,
            linear=self.linear,
        )

    def _solved(self, drawn: DrawnCase) -> FitCase:
        from autograder.kinds.fit.fits import Seen, looks_up
        from autograder.networks.optimum import best_linear_loss

        x, y = drawn.args[0].array, drawn.args[1].array
        # A solution whose own loss sets the mark is trained once, so that the mark is a typical one.
        for start in range(1 if self.optimum is None else STARTS):
            seen = Seen.model_validate(self.observe(self.solution, drawn.args, start=start))
            if not seen.is_module or seen.returned_more:
                raise AuthorError("the solution must return an nn.Module")
            outputs = seen.outputs.array[: len(x)].astype(float)
            reached = float(mean_loss(self.loss, outputs, y))
            if self.optimum is None or reached <= self.optimum + self.within:
                break
        rows = x.reshape(len(x), -1)
        linear_loss = best_linear_loss(rows, y, outputs.shape, self.loss)
        optimum = linear_loss if self.linear else reached if self.optimum is None else self.optimum
        if not reached <= optimum + self.within:
            raise AuthorError(f"the solution's loss is {reached:.4g}, but the optimum is {optimum:.4g}")
        return FitCase(
            group=drawn.group,
            hidden=drawn.hidden,
            x=drawn.args[0],
            y=drawn.args[1],
            further=drawn.args[2:],
            shape=outputs.shape,
            optimum=round(optimum, 6),
            constant_loss=round(best_linear_loss(rows[:, :0], y, outputs.shape, self.loss), 6),
            linear_loss=round(linear_loss, 6),
            losses=np.round(seen.losses, 5),
            stride=seen.stride,
            may_look_up=self.linear or looks_up(seen, len(x)),
        )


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
