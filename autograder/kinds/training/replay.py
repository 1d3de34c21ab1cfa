"""Repeats a loop on given batches, in double precision, so that no rounding of the solution's is binding."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import torch

from autograder.kinds.training.arguments import data_sets
from autograder.kinds.training.batches import Batches, spans
from autograder.kinds.training.rows import Rows
from autograder.kinds.training.spec import Outcome, Plan, Recipe, Reported, Statistic
from autograder.networks.losses import mean_loss
from autograder.networks.models import evaluate
from autograder.runner.eager import defer_compiler
from autograder.values.native import native
from autograder.values.numbers import with_numbers

LossFunction = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]

_REDUCTIONS: dict[str, Callable[[np.ndarray, np.ndarray], Any]] = {
    "mean": lambda values, rows: values @ rows / rows.sum(),
    "batch_means": lambda values, rows: values.mean(),
    "sum": lambda values, rows: values @ rows,
    "summed_batch_means": lambda values, rows: values.sum(),
    "last_batch": lambda values, rows: values[-1],
    "each_batch": lambda values, rows: values,
}


class Problem:
    """A case's model and data."""

    def __init__(self, inputs: list[Any]) -> None:
        self.network, arguments = native(inputs)
        self.rows = Rows(data_sets(arguments))
        loaders = [own["value"]["batch_size"] for own in arguments if own["role"] == "loader"]
        self.batch_sizes: list[int] = list(dict.fromkeys(loaders))

    def start(self, name: str) -> list[torch.Tensor]:
        """Copies of the "parameters" or "buffers"."""
        return [own.double() if own.is_floating_point() else own.clone() for own in self.network[name]]


@dataclass(frozen=True)
class _Measured:
    rows: int
    loss: float
    accuracy: float


class Replay:
    """`loss` replaces the recipe's. `labels` are the rows whose targets each batch gets, if not its own."""

    def __init__(
        self,
        problem: Problem,
        plan: Plan,
        recipe: Recipe,
        batches: Batches,
        *,
        loss: LossFunction | None = None,
        labels: Batches | None = None,
    ) -> None:
        self._problem, self._plan, self._recipe = problem, plan, recipe
        self._loss: LossFunction = loss or partial(mean_loss, recipe.loss)
        self._parameters = [own.requires_grad_() for own in problem.start("parameters")]
        self._buffers = problem.start("buffers")
        self._batches: list[_Measured] = []
        self._after_epoch: list[tuple[int, list[torch.Tensor], list[torch.Tensor]]] = []
        self._passes: dict[tuple[int, int, bool], list[list[_Measured]]] = {}
        with torch.enable_grad():
            self._train(batches, labels or batches)

    def _train(self, batches: Batches, labels: Batches) -> None:
        plan, rows, network = self._plan, self._problem.rows, self._problem.network
        for at in network["frozen"]:
            self._parameters[at].requires_grad_(False)
        defer_compiler()
        groups = [{"params": [self._parameters[at] for at in group]} for group in self._recipe.groups]
        optimiser = getattr(torch.optim, plan.optimiser)(groups)
        changes = {change.update: change.groups for change in plan.settings}
        ends = {span.stop for span in spans(plan.epochs)}
        for update, (numbers, training) in enumerate(zip(batches, plan.modes, strict=True)):
            for group, settings in zip(optimiser.param_groups, changes.get(update, ()), strict=False):
                group.update(settings)
            if not plan.accumulates:
                optimiser.zero_grad()
            x, y = rows.batch(numbers)
            y = y if labels is batches else rows.batch(labels[update])[1]
            noise = rows.noise(update, numbers) if training else None
            output = evaluate(network, self._parameters, self._buffers, [x], noise)
            loss = self._loss(output, y)
            loss.backward()
            if self._recipe.largest_norm is not None:
                torch.nn.utils.clip_grad_norm_(self._parameters, self._recipe.largest_norm)
            optimiser.step()
            self._batches.append(_Measured(len(x), loss.item(), self._accuracy(output, y)))
            if update + 1 in ends:
                self._after_epoch.append((update + 1, _copies(self._parameters), _copies(self._buffers)))

    def _accuracy(self, output: torch.Tensor, y: torch.Tensor) -> float:
        if output.numel() == y.numel():
            hits = (output.flatten() > (0.5 if self._recipe.loss == "bce" else 0)) == (y.flatten() > 0.5)
        else:
            hits = output.argmax(1) == y
        return hits.double().mean().item()

    @property
    def weights(self) -> np.ndarray:
        return _flat(self._parameters)

    def outcome(self, returned: Any, report: Sequence[Reported] = ()) -> Outcome:
        """`returned` is what the loop gave on other batches. Each part that is reported is replaced."""
        parts = {part.path: part for part in (*self._recipe.report, *report)}

        def replayed(path: str, numbers: Any) -> Any:
            if path not in parts:
                return numbers
            series, epoch = self.series(parts[path].statistic), parts[path].epoch
            return series if epoch is None else float(series[epoch])

        buffers = _flat([own for own in self._buffers if own.is_floating_point()])
        return Outcome(weights=self.weights, buffers=buffers, returned=with_numbers(returned, replayed))

    def statistics(self) -> Iterator[Statistic]:
        """All that a loop is likely to report, the likeliest first."""
        sets = sorted(self._problem.rows.sets, key=lambda source: source in self._plan.sources)
        sizes = self._problem.batch_sizes or [max(self._plan.sizes)]
        reductions: Any = ("mean", "batch_means", "sum", "summed_batch_means", "last_batch", "each_batch")
        measures: Any = ("loss", "accuracy", "percent")
        for training, reduction, measure in product((False, True), reductions, measures):
            common = partial(Statistic, measure=measure, reduction=reduction)
            if not training:
                yield common()
            for source, size in product(sets, [0, *sizes]):
                yield common(source=source, batch_size=size, training=training)
        yield Statistic(measure="rate")

    def series(self, statistic: Statistic) -> np.ndarray:
        if statistic.measure == "rate":
            return self._plan.rates[[span.start for span in spans(self._plan.epochs)]]
        if statistic.source is None:
            epochs = [self._batches[span] for span in spans(self._plan.epochs)]
        else:
            epochs = self._measured(statistic.source, statistic.batch_size, statistic.training)
        return np.concatenate([_reduced(statistic, epoch) for epoch in epochs])

    def _measured(self, source: int, size: int, training: bool) -> list[list[_Measured]]:
        rows, key = self._problem.rows, (source, size, training)
        every = rows.of_set(source)

        def measure(update: int, parameters: Any, buffers: Any, numbers: np.ndarray) -> _Measured:
            (x, y), noise = rows.batch(numbers), rows.noise(update, numbers) if training else None
            try:
                output = evaluate(self._problem.network, parameters, _copies(buffers), [x], noise)
            except ValueError:  # batch normalisation in training mode, on one row
                return _Measured(len(x), np.nan, np.nan)
            return _Measured(len(x), self._loss(output, y).item(), self._accuracy(output, y))

        if key not in self._passes:
            batches = np.split(every, range(size, len(every), size)) if size else [every]
            self._passes[key] = [[measure(*state, own) for own in batches] for state in self._after_epoch]
        return self._passes[key]


def _reduced(statistic: Statistic, batches: Sequence[_Measured]) -> np.ndarray:
    values = np.array([own.loss if statistic.measure == "loss" else own.accuracy for own in batches])
    values *= 100 if statistic.measure == "percent" else 1
    rows = np.array([own.rows for own in batches])
    return np.atleast_1d(_REDUCTIONS[statistic.reduction](values, rows))


def _copies(tensors: Sequence[torch.Tensor]) -> list[torch.Tensor]:
    return [tensor.detach().clone() for tensor in tensors]


def _flat(tensors: Sequence[torch.Tensor]) -> np.ndarray:
    return np.concatenate([np.zeros(0), *(tensor.detach().numpy().ravel() for tensor in tensors)])
