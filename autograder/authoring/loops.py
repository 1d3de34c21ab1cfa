"""Exercises that ask for training: with plain SGD on the grader's model, or with any means to an optimum."""

import math
from collections.abc import Callable, Sequence
from typing import Any, get_args

import numpy as np

from autograder.authoring.base import Seeds, number
from autograder.authoring.code import CodeExercise, expecting, with_brackets
from autograder.checks.runs import LOSS_TOLERANCE, WEIGHT_TOLERANCE, read_run
from autograder.checks.specs import Case, FitSpec, Loss, TrainingSpec
from autograder.checks.values import matches
from autograder.errors import AuthorError


class _LoopExercise(CodeExercise):
    def __init__(self, *args: Any, loss: Loss) -> None:
        super().__init__(*args)
        if loss not in get_args(Loss):
            raise AuthorError(f"loss must be one of {', '.join(get_args(Loss))}, not {loss!r}")
        self.loss: Loss = loss


class TrainingExercise(_LoopExercise):
    probe_name = "training"

    def arguments(self, yielded: Any, rng: np.random.Generator) -> list[Any]:
        from torch import nn

        from autograder.runner.networks import describe_network

        if len(self.parameters) != 5:
            raise AuthorError(
                "a training loop takes five arguments: the model, X, y, the rate and the epochs"
            )
        model, x, y, rate, epochs = super().arguments(yielded, rng)
        if not isinstance(model, nn.Module):
            raise AuthorError("a case of a training loop begins with the model, an instance of nn.Module")
        return [describe_network(model), _tensor(x), _tensor(y), float(rate), int(epochs)]

    def freeze(self, seeds: Seeds) -> TrainingSpec:
        def summarise(case: Case, seen: Any) -> Any:
            run = read_run(case, seen)
            return [run.weights, run.losses]

        cases = [self._solved(case) for case in self.generate_cases(seeds)]
        return TrainingSpec(**self.common_fields(cases, summarise), loss=self.loss)

    def _solved(self, case: Case) -> Case:
        """Plain SGD is worked out in double precision, so that no rounding of the solution's is binding."""
        from autograder.checks.losses import Landscape, guarded_bce

        run, landscape = read_run(case, self.observe(self.solution, case)), Landscape(case.args, self.loss)
        weights, losses = landscape.descend(run.start, run.rate, run.epochs)
        if not (
            matches(run.weights, weights, WEIGHT_TOLERANCE / 3)
            and matches(run.losses, losses, LOSS_TOLERANCE / 3)
        ):
            raise AuthorError(
                f"with rate {run.rate} and {run.epochs} epochs, the solution does not match full-batch plain SGD on "
                f"{self.loss} that returns each loss before its update. If it is that, the case magnifies "
                "rounding errors: lower the rate"
            )
        expected = {"weights": weights, "losses": losses, "final_loss": landscape.loss(weights)}
        if self.loss == "bce":
            guarded = landscape.descend(run.start, run.rate, run.epochs, guarded_bce)
            expected["guarded_weights"], expected["guarded_losses"] = guarded
        return expecting(case, {**expected, "optimum": round(landscape.minimum(weights), 6)})


class FitExercise(_LoopExercise):
    probe_name = "fit"

    def __init__(self, *args: Any, loss: Loss, within: float, linear: bool, optimum: float | None) -> None:
        super().__init__(*args, loss=loss)
        if len(self.parameters) < 2:
            raise AuthorError("a fit takes X and y, and then whatever else you choose")
        if linear and optimum is not None:
            raise AuthorError("the optimum of a linear fit is worked out for each case: leave out optimum=")
        self.within, self.linear = number("within", within, above_zero=True), linear
        self.optimum = None if optimum is None else number("optimum", optimum)

    def probe_options(self) -> dict[str, Any]:
        """A solution whose own loss sets the mark is trained once, so that the mark is a typical one."""
        if self.optimum is None:
            return {}
        return {"retry": {"loss": self.loss, "goal": self.optimum + self.within, "seconds": math.inf}}

    def arguments(self, yielded: Any, rng: np.random.Generator) -> list[Any]:
        x, y, *rest = super().arguments(yielded, rng)
        return [_tensor(x), _tensor(y), *rest]

    def freeze(self, seeds: Seeds) -> FitSpec:
        if self.mistakes:
            raise AuthorError("an open fit has no known mistakes, since no two runs need to agree")
        fields = self.common_fields(
            [self._solved(case) for case in self.generate_cases(seeds)], lambda *_: None
        )
        return FitSpec(**fields, loss=self.loss, within=self.within, linear=self.linear)

    def _solved(self, case: Case) -> Case:
        from autograder.checks.fit import mean_loss
        from autograder.checks.losses import best_linear_loss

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


def _tensor(values: Any) -> Any:
    """Authors may yield arrays; students get float32 or int64 tensors."""
    import torch

    tensor = torch.as_tensor(values)
    return tensor.float() if tensor.is_floating_point() else tensor.long()


@with_brackets
def training(
    *,
    loss: Loss,
    points: float = 1,
    en: str | None = None,
    de: str | None = None,
    forbid: Sequence[str] = (),
    seconds: float | None = None,
) -> Callable[[Callable[..., Any]], TrainingExercise]:
    """Decorates `f(model, X, y, lr, epochs)`: full-batch plain SGD that returns each epoch's loss."""
    return lambda solution: TrainingExercise(solution, points, en, de, forbid, seconds, loss=loss)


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
