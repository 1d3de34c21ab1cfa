"""Whether the batches that a loop learnt from are those of a plan, in whatever order it drew them."""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Literal

import numpy as np

from autograder.kinds.training.spec import Plan

_LOG_OF_NO_CHANCE = 20.0
Batches = Sequence[np.ndarray]


def epochs_in(batches: Batches) -> list[int]:
    """The number of batches in each epoch. A new one begins where a row comes again."""
    lengths: list[int] = []
    seen: set[int] = set()
    for batch in batches:
        if not lengths or seen & set(batch.tolist()):
            lengths.append(0)
            seen = set()
        seen |= set(batch.tolist())
        lengths[-1] += 1
    return lengths


def spans(epochs: Sequence[int]) -> list[slice]:
    """The updates of each epoch."""
    return [slice(*ends) for ends in pairwise([0, *accumulate(epochs)])]


def shuffling(batches: Batches, epochs: Sequence[int]) -> Literal["never", "once", "each_epoch"]:
    """Judged by which rows share a batch, so that another order of the same batches is no shuffle."""
    if all(np.ptp(batch) == len(batch) - 1 for batch in batches):
        return "never"
    partitions = [{frozenset(batch.tolist()) for batch in batches[span]} for span in spans(epochs)]
    return "each_epoch" if len(epochs) > 1 and all(a != b for a, b in pairwise(partitions)) else "once"


def rules_out_chance(sizes: Sequence[int]) -> bool:
    """Whether there are so many ways to cut an epoch into such batches that no shuffle hits a given one."""
    ways = math.lgamma(sum(sizes) + 1) - sum(math.lgamma(size + 1) for size in sizes)
    return ways - math.lgamma(len(sizes) + 1) > _LOG_OF_NO_CHANCE


def fault(plan: Plan, batches: Batches, sources: Sequence[int]) -> str | None:
    if not set(sources) <= set(plan.sources):
        return "trains_on_validation"
    if any((batch < 0).any() for batch in batches):
        return "other_rows"
    if (sizes := [len(batch) for batch in batches]) != plan.sizes:
        return _size_fault(plan, sizes)
    epochs = [np.concatenate(batches[span]) for span in spans(plan.epochs)]
    if not plan.repeats_rows and any(len(np.unique(rows)) < len(rows) for rows in epochs):
        return "repeats_rows"
    if plan.shuffles == "never" or (own := shuffling(batches, plan.epochs)) in (plan.shuffles, "each_epoch"):
        return None
    return "not_shuffled" if own == "never" else "shuffled_once"


def _size_fault(plan: Plan, sizes: list[int]) -> str:
    full = max(plan.sizes, default=0)
    if set(sizes) == {1} and full > 1:
        return "update_per_sample"
    if sizes and sizes == [size for size in plan.sizes if size == full]:
        return "drops_last_batch"
    if sizes == [sum(plan.sizes[span]) for span in spans(plan.epochs)]:
        return "update_per_epoch"
    shared = min(len(sizes), len(plan.sizes))
    return "update_count" if sizes[:shared] == plan.sizes[:shared] else "batch_size"
