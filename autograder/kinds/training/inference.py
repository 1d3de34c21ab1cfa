"""Works out, from runs of one of the author's loops, what an answer has to do to count as the same loop."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from autograder.errors import AuthorError
from autograder.kinds.training import batches
from autograder.kinds.training.replay import Problem, Replay
from autograder.kinds.training.runs import LOSS_TOLERANCE, WEIGHT_TOLERANCE, Seen, shaped_like
from autograder.kinds.training.spec import Outcome, Plan, Recipe, Reported, Settings, Target
from autograder.networks.losses import LARGEST_EPSILON, Loss, mean_loss
from autograder.values.compare import matches
from autograder.values.numbers import as_numbers, with_numbers
from autograder.values.types import Tensor, first_opaque

_SEEDS = 4
_PASS_A_LOADER = "Pass a DataLoader in the case instead: then any loop can be judged"
UNSTABLE = (
    "the case magnifies rounding errors, so two right loops could differ. Lower the rate or the epochs. With Adam, "
    "give a layer that feeds batch normalisation bias=False"
)


def infer(run: Callable[[int], Seen], inputs: list[Any], losses: Sequence[Loss]) -> Target:
    """`run` runs the loop on the case under a seed. `losses` are those that it may be minimising."""
    runs = [run(0), run(1)]
    if opaque := first_opaque(runs[0].returned):
        raise AuthorError(f"a loop may return its model and plain data, but not a {opaque.type_name}")
    if draws := _as_sets(runs[0]) != _as_sets(runs[1]):
        runs += map(run, range(2, _SEEDS))
    elif not agree(outcome_of(runs[0]), outcome_of(runs[1]), 1):
        raise AuthorError(
            "the loop's result depends on random numbers other than those of dropout layers, or of batches of "
            "rows that reach the model unchanged"
        )
    problem, plan = Problem(inputs), _plan(runs, draws)
    runs = runs if draws else runs[:1]
    if draws and not problem.rows.are_distinct:
        raise AuthorError(f"the data holds a row twice, so shuffled batches cannot be told. {_PASS_A_LOADER}")
    if draws and (runs[0].rate_follows_loss or any(_plan([own, *runs], draws) != plan for own in runs)):
        raise AuthorError(
            f"the loop shuffles, and its rate or length depends on its losses. {_PASS_A_LOADER}"
        )
    for own_plan, recipe in _candidates(runs[0], plan, inputs, losses):
        if replays := _replays(problem, own_plan, recipe, runs):
            return _target(problem, own_plan, recipe, runs, replays)
    if draws:
        raise AuthorError(
            "the loop shuffles, so the grader has to repeat it on each student's batches, and cannot. It can repeat "
            f"one torch.optim optimiser on a mean loss ({', '.join(losses)}), with a schedule and clipping by norm. "
            f"{_PASS_A_LOADER}. If the loop is of that kind, {UNSTABLE}"
        )
    return Target(outcome=outcome_of(runs[0]), plan=plan)


def outcome_of(seen: Seen) -> Outcome:
    return Outcome(weights=seen.weights, buffers=seen.buffers, returned=_plain(seen.returned))


def agree(a: Outcome, b: Outcome, share: float = 1 / 3) -> bool:
    """Within this share of the tolerances."""
    return matches(a.weights, b.weights, WEIGHT_TOLERANCE * share, nan_alike=True) and matches(
        shaped_like(a.returned, b.returned), b.returned, LOSS_TOLERANCE * share, nan_alike=True
    )


def _plain(returned: Any) -> Any:
    """With each list of numbers as one array, and each single number as a float."""
    if not isinstance(returned, tuple | dict | bool) and (numbers := as_numbers(returned)) is not None:
        if numbers.ndim == 0:
            return numbers.item()
        if numbers.size == len(numbers) or isinstance(returned, np.ndarray | Tensor):
            return numbers.ravel() if numbers.size == len(numbers) else numbers
    if isinstance(returned, dict):
        return {key: _plain(own) for key, own in returned.items()}
    return type(returned)(map(_plain, returned)) if isinstance(returned, list | tuple) else returned


def _as_sets(seen: Seen) -> list[list[int]]:
    return [sorted(batch.tolist()) for batch in seen.batch_of_each_update]


def _plan(runs: Sequence[Seen], draws: bool) -> Plan:
    """That of the first run. The others show what is due to chance."""
    seen, own = runs[0], runs[0].batch_of_each_update
    epochs = batches.epochs_in(own)
    repeats = any(
        batches.epochs_in(other.batch_of_each_update) != epochs
        or any(len(np.unique(batch)) < len(batch) for batch in other.batches)
        for other in runs
    )
    epochs = [1] * len(own) if repeats else epochs
    sizes = [len(batch) for batch in own]
    is_evident = bool(own) and batches.rules_out_chance(sizes if repeats else sizes[: epochs[0]])
    return Plan(
        sizes=sizes,
        modes=seen.modes,
        epochs=epochs,
        sources=seen.sources,
        draws_batches=draws,
        shuffles=batches.shuffling(own, epochs) if is_evident else "never",
        repeats_rows=repeats,
        accumulates=seen.accumulates,
        measures_in_training_mode=seen.measures_in_training_mode,
        optimiser=seen.events.optimiser,
        optimisers=seen.optimisers,
        settings=seen.settings,
    )


def _candidates(
    seen: Seen, plan: Plan, inputs: list[Any], losses: Sequence[Loss]
) -> Iterator[tuple[Plan, Recipe]]:
    network, arguments = inputs
    if not plan.sizes or any((batch < 0).any() for batch in seen.batches):
        return
    plans, groups = [plan], seen.groups
    if not plan.optimiser:
        # Updates by hand may be plain SGD, at a rate among the arguments.
        groups = [list(range(len(network["parameters"])))]
        plans = [
            plan.model_copy(
                update={"optimiser": "SGD", "settings": [Settings(update=0, groups=[{"lr": rate}])]}
            )
            for rate in (argument["value"] for argument in arguments)
            if isinstance(rate, int | float)
        ]
    for own in plans:
        yield from (
            (own, Recipe(loss=loss, groups=groups, largest_norm=seen.largest_norm)) for loss in losses
        )


def _replays(problem: Problem, plan: Plan, recipe: Recipe, runs: Sequence[Seen]) -> list[Replay]:
    """One for each run, if the recipe explains the weights of all."""
    replays = []
    for seen in runs:
        replay = None
        # Most recipes do not even fit the shapes.
        with suppress(RuntimeError, LookupError, TypeError, ValueError, AttributeError):
            replay = Replay(problem, plan, recipe, seen.batch_of_each_update)
        if replay is None or not matches(seen.weights, replay.weights, WEIGHT_TOLERANCE / 3):
            return []
        replays.append(replay)
    return replays


def parts_by_path(returned: Any) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    with_numbers(returned, parts.setdefault)
    return parts


def explain_part(
    path: str, values: Sequence[Any], replays: Sequence[Replay], tolerance: float
) -> Reported | None:
    """The statistic that gives each of these values in its replay."""
    indices = [int(index) for index in re.findall(r"\[(\d+)\]", path)]
    for statistic in replays[0].statistics():
        length = len(replays[0].series(statistic))
        epochs: list[Any] = [None] if np.ndim(values[0]) else [*(at for at in indices if at < length), -1]
        for epoch in epochs:
            wanted = (replay.series(statistic)[slice(None) if epoch is None else epoch] for replay in replays)
            if all(matches(own, right, tolerance) for own, right in zip(values, wanted, strict=True)):
                return Reported(path=path, statistic=statistic, epoch=epoch)
    return None


def _target(
    problem: Problem, plan: Plan, recipe: Recipe, runs: Sequence[Seen], replays: Sequence[Replay]
) -> Target:
    parts = [parts_by_path(_plain(seen.returned)) for seen in runs]
    report = []
    for path in parts[0]:
        values = [own.get(path) for own in parts]
        if explained := explain_part(path, values, replays, LOSS_TOLERANCE / 3):
            report.append(explained)
        elif not all(matches(own, values[0], 1e-9) for own in values):
            raise AuthorError(
                f"the loop shuffles, and the grader cannot tell how its result{path} follows from the batches. It "
                f"knows losses, accuracies and rates, of each epoch or of the last. {_PASS_A_LOADER}"
            )
    recipe = recipe.model_copy(update={"report": report})
    own, returned = runs[0].batch_of_each_update, _plain(runs[0].returned)
    guarded = None
    if recipe.loss == "bce":
        loss = partial(mean_loss, "bce", epsilon=LARGEST_EPSILON)
        guarded = Replay(problem, plan, recipe, own, loss=loss).outcome(returned)
    return Target(outcome=replays[0].outcome(returned, report), guarded=guarded, plan=plan, recipe=recipe)
