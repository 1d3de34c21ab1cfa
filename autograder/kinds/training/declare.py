"""Declares a training loop on the grader's model."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from typing import Any, get_args

import numpy as np

from autograder.errors import AuthorError
from autograder.exercises.base import Seeds
from autograder.exercises.code import DrawnCase, with_brackets
from autograder.exercises.loops import LoopExercise
from autograder.kinds.training.runs import Seen
from autograder.kinds.training.spec import Reported, Target, TrainingCase, TrainingMistake, TrainingSpec
from autograder.networks.losses import Loss
from autograder.results import Message, say
from autograder.values.numbers import numbers_in
from autograder.values.types import Tensor


class TrainingExercise(LoopExercise):
    kind = "training"

    def __init__(self, *args: Any, loss: Loss | None) -> None:
        super().__init__(*args, loss=loss, losses=(None, *get_args(Loss)))
        self._losses: Sequence[Loss] = [loss] if loss else get_args(Loss)

    def arguments(self, yielded: Any, rng: np.random.Generator) -> list[Any]:
        from torch import nn

        from autograder.kinds.training.arguments import describe
        from autograder.networks.models import describe_network

        values = super().arguments(yielded, rng)
        models = [own for own in values if isinstance(own, nn.Module) and list(own.parameters())]
        if len(models) != 1:
            raise AuthorError(
                "a case of a training loop holds exactly one model, an nn.Module with parameters"
            )
        try:
            network = describe_network(models[0])
        except Exception as error:
            raise AuthorError(
                f"the case's model must be one that torch.fx can trace through all its layers, but: {error}"
            ) from None
        arguments = [describe(value, models[0]) for value in values]
        roles = [argument["role"] for argument in arguments]
        if "scheduler" in roles and roles.count("optimiser") != 1:
            raise AuthorError("a case that holds a scheduler must hold its optimiser too, and no other")
        return [network, arguments]

    def rules(self) -> list[Message]:
        target = self._sample
        rules = [*super().rules(), say("training-rule-data")]
        if any(numbers.size for numbers in numbers_in(target.outcome.returned)):
            rules.append(say("training-rule-digits"))
        return rules + ([say("training-rule-guard")] if target.guarded else [])

    @cached_property
    def _sample(self) -> Target:
        return self._target(self.solution, self.generate_cases(Seeds(0, None))[0])

    def freeze(self, seeds: Seeds) -> TrainingSpec:
        drawn = self.generate_cases(seeds)
        cases = [self._solved(case) for case in drawn]
        plans = [case.target.plan for case in cases if case.target.plan.draws_batches]
        if plans and all(plan.shuffles == "never" for plan in plans):
            raise AuthorError(
                "the loop shuffles, but no case has enough rows to tell a shuffle from none. Take 40 or more"
            )
        mistakes = self.known_mistakes(lambda answer: [self._of_mistake(answer, own) for own in drawn], None)
        return TrainingSpec(
            parameters=self.parameters,
            groups=self.groups,
            cases=cases,
            mistakes=[TrainingMistake(**dict(mistake)) for mistake in mistakes],
            forbid=self.forbid,
        )

    def _run(self, answer: Any, inputs: list[Any], seed: int = 0) -> Seen:
        return Seen.model_validate(self.observe(answer, inputs, seed=seed))

    def _target(self, answer: Any, case: DrawnCase) -> Target:
        from autograder.kinds.training.inference import infer

        losses = self._losses if answer is self.solution else get_args(Loss)
        return infer(lambda seed: self._run(answer, case.args, seed), case.args, losses)

    def _of_mistake(self, answer: Any, case: DrawnCase) -> Target | None:
        try:
            return self._target(answer, case)
        except AuthorError as error:
            raise AuthorError(f"the mistake {answer.__name__} cannot be recognised: {error}") from None
        except Exception:
            return None

    def _solved(self, drawn: DrawnCase) -> TrainingCase:
        from autograder.kinds.training.descent import LossSurface
        from autograder.kinds.training.inference import UNSTABLE, agree, infer, outcome_of

        run = cache(partial(self._run, self.solution, drawn.args))
        (network, arguments), target = drawn.args, infer(run, drawn.args, self._losses)
        if not np.isfinite(target.outcome.weights).all():
            raise AuthorError("the solution diverges on a case: lower the rate")
        if target.recipe is None:
            nudged = [network | {"parameters": list(map(_nudged, network["parameters"]))}, arguments]
            if not agree(outcome_of(self._run(self.solution, nudged)), target.outcome):
                raise AuthorError(UNSTABLE)
        case = TrainingCase(
            group=drawn.group,
            hidden=drawn.hidden,
            network=network,
            arguments=arguments,
            target=target,
            curve=run(0).losses.round(5),
        )
        if not _is_plain_descent(case):
            return case
        surface, weights = LossSurface(case), target.outcome.weights
        curve = np.append(target.outcome.returned, surface.loss(weights))
        return case.model_copy(update={"curve": curve, "optimum": round(surface.minimum(weights), 6)})


def _nudged(parameter: Tensor) -> Tensor:
    """By about one rounding error."""
    signs = np.random.default_rng(0).choice([-1, 1], parameter.array.shape)
    return Tensor(np.asarray(parameter.array * (1 + 1e-7 * signs), parameter.array.dtype))


def _is_plain_descent(case: TrainingCase) -> bool:
    """One update of plain SGD an epoch, on all rows and parameters, and each epoch's loss as the result."""
    plan, recipe, network = case.target.plan, case.target.recipe, case.network
    if recipe is None or plan.optimiser != "SGD" or len(plan.settings) != 1 or plan.sources != [0]:
        return False
    extras = [own for group in plan.settings[0].groups for name, own in group.items() if name != "lr"]
    return (
        set(plan.epochs) == {1}
        and not (any(extras) or plan.draws_batches or plan.accumulates or recipe.largest_norm)
        and not (network["training_steps"] or network["frozen"])
        and not any(argument.role not in ("model", "value") for argument in case.arguments)
        and list(map(sorted, recipe.groups)) == [list(range(len(network["parameters"])))]
        and recipe.report == [Reported()]
    )


@with_brackets
def training(
    *,
    loss: Loss | None = None,
    points: float = 1,
    en: str | None = None,
    de: str | None = None,
    forbid: Sequence[str] = (),
    seconds: float | None = None,
) -> Callable[[Callable[..., Any]], TrainingExercise]:
    """Decorates a loop that trains the model among its arguments. `loss` is worked out if it is left out."""
    return lambda solution: TrainingExercise(solution, points, en, de, forbid, seconds, loss=loss)
