"""The frozen check of a training loop."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np

from autograder.checks.code import CodeSpec, KnownMistake
from autograder.checks.observations import Count, Numbers, Observation
from autograder.checks.protocol import Case, Context, Score, Spec
from autograder.networks.losses import Loss
from autograder.results import Data


class Argument(Data):
    """See `autograder.kinds.training.arguments`, which describes and builds them."""

    role: Literal["model", "value", "dataset", "loader", "optimiser", "scheduler", "criterion", "name"]
    value: Any = None


class Outcome(Data):
    """What a loop leaves behind."""

    weights: Numbers
    buffers: Numbers = np.zeros(0)
    returned: Any = None


class Settings(Data):
    """An optimiser's settings for each group of parameters, from one update on."""

    update: Count
    groups: list[dict[str, bool | float | tuple[float, ...]]]


class Plan(Data):
    """How a loop goes through its data."""

    sizes: list[int]
    """The rows of each update."""
    modes: list[bool]
    """For each update, whether the model is in training mode."""
    epochs: list[int]
    """The updates of each epoch."""
    sources: list[int] = [0]
    """The data sets that it learns from."""
    draws_batches: bool = False
    """With random numbers of its own, so that each right answer has other batches."""
    shuffles: Literal["never", "once", "each_epoch"] = "never"
    """As far as chance is ruled out."""
    repeats_rows: bool = False
    """Within an epoch."""
    accumulates: bool = False
    """Gradients are left over from one update to the next."""
    measures_in_training_mode: bool = False
    optimiser: str = ""
    optimisers: int = 1
    settings: list[Settings] = []

    @property
    def rates(self) -> np.ndarray:
        return rates_of(self.settings, len(self.sizes))


def rates_of(settings: Sequence[Settings], updates: int) -> np.ndarray:
    """The first group's learning rate at each update."""
    rates = np.full(updates, np.nan)
    for change in settings:
        rate = change.groups[0].get("lr") if change.groups else None
        rates[change.update :] = rate if isinstance(rate, float) else np.nan
    return rates


class Statistic(Data):
    """A number that a loop can work out in each epoch."""

    measure: Literal["loss", "accuracy", "percent", "rate"] = "loss"
    source: int | None = None
    """The data set on which it is measured after the epoch. None for the epoch's batches, as they were trained."""
    reduction: Literal["mean", "batch_means", "sum", "summed_batch_means", "last_batch", "each_batch"] = (
        "mean"
    )
    batch_size: int = 0
    """In which `source` is gone through. 0 for all at once."""
    training: bool = False


class Reported(Data):
    """A part of what a loop returns."""

    path: str = ""
    statistic: Statistic = Statistic()
    epoch: int | None = None
    """None for a list of all."""


class Recipe(Data):
    """What it takes, beside the plan, to repeat a loop on any batches."""

    loss: Loss
    groups: list[list[int]]
    """The parameters in each of the optimiser's groups."""
    largest_norm: float | None = None
    """To which gradients are clipped."""
    report: list[Reported] = []


class Target(Data):
    """What one of the author's loops does on a case."""

    outcome: Outcome
    guarded: Outcome | None = None
    """With the largest epsilon that a binary cross-entropy may have."""
    plan: Plan
    recipe: Recipe | None = None
    """There is one wherever the plan draws batches."""


class TrainingCase(Case):
    network: dict[str, Any]
    """An `autograder.networks.models.Network`."""
    arguments: list[Argument]
    target: Target
    curve: Numbers
    """The solution's loss at each update."""
    optimum: float | None = None
    """Known for plain descent on all rows, which is diagnosed update by update. Its curve has the last loss too."""

    def inputs(self) -> list[Any]:
        return [self.network, [dict(argument) for argument in self.arguments]]


class TrainingMistake(KnownMistake):
    outputs: list[Target | None]


class TrainingSpec(CodeSpec):
    kind: str = "training"
    cases: list[TrainingCase]
    mistakes: list[TrainingMistake] = []

    def probe_options(self, indices: Sequence[int], seconds: float) -> dict[str, Any]:
        return {"most_updates": 1200 + 3 * max(len(case.target.plan.sizes) for case in self.cases)}

    def score(self, observations: Sequence[Observation], context: Context) -> Score:
        from autograder.kinds.training.score import score

        return score(self, observations, context)

    def judge_imports(self) -> Sequence[str]:
        return ["autograder.kinds.training.faults"]

    @property
    def search_budget(self) -> int:
        return 200

    def progress(self, index: int, seen: Observation) -> float:
        from autograder.kinds.training.score import progress

        return progress(self.cases[index], seen)

    def simplest_first(self, indices: list[int]) -> list[int]:
        """A single update hides what one epoch leaves to the next."""
        updates = {at: len(self.cases[at].target.plan.sizes) for at in indices}
        return sorted(indices, key=lambda at: (updates[at] < 2, updates[at]))

    def for_comparison(self) -> tuple[Spec, float]:
        """A long search in a network magnifies float32's rounding without bound, but decides no verdict."""
        cases = [case.model_copy(update={"optimum": None}) for case in self.cases]
        return self.model_copy(update={"cases": cases}), 1e-4

    @classmethod
    def from_format_1(cls, stored: dict[str, Any]) -> dict[str, Any]:
        """Every loop was `f(model, X, y, lr, epochs)`: plain gradient descent that returns its losses."""
        cases = [_case_from_format_1(case, stored["loss"]) for case in stored["cases"]]

        def with_targets(known: dict[str, Any]) -> dict[str, Any]:
            targets = [
                own and {"outcome": {"weights": own[0], "returned": own[1]}, "plan": case["target"]["plan"]}
                for own, case in zip(known["outputs"], cases, strict=True)
            ]
            return known | {"outputs": targets}

        return stored | {"cases": cases, "mistakes": list(map(with_targets, stored["mistakes"]))}


def _case_from_format_1(case: dict[str, Any], loss: Loss) -> dict[str, Any]:
    (network, x, y, rate, epochs), expected = case["args"], case["expected"]
    plan = Plan(
        sizes=[len(x.array)] * epochs,
        modes=[True] * epochs,
        epochs=[1] * epochs,
        optimiser="SGD",
        settings=[Settings(update=0, groups=[{"lr": rate}])],
    )
    target = {
        "outcome": Outcome(weights=expected["weights"], returned=expected["losses"]),
        "plan": plan,
        "recipe": Recipe(loss=loss, groups=[list(range(len(network["parameters"])))], report=[Reported()]),
    }
    if "guarded_weights" in expected:
        target["guarded"] = Outcome(weights=expected["guarded_weights"], returned=expected["guarded_losses"])
    values = [Argument(role="value", value=value) for value in (x, y, rate, epochs)]
    return case | {
        "network": network | {"training_steps": None, "frozen": [], "buffers": [], "training": True},
        "arguments": [Argument(role="model"), *values],
        "target": target,
        "curve": np.append(expected["losses"], expected["final_loss"]),
        "optimum": expected["optimum"],
    }


SPEC = TrainingSpec
