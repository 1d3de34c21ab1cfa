"""Judges equal observations once. Most of a class's answers are right, or wrong in a few common ways.

A key is made of digests that the judge has taken itself, and of all else that a score depends on. So whatever a
runner forges, it only gets the score that these very replies would get from anybody.
"""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Generic, TypeVar

from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Explanation, Request, Score

T = TypeVar("T")


class Memo(Generic[T]):
    """Forgets what was used least recently. Threads may share it."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.Lock()
        self._entries: OrderedDict[Hashable, T] = OrderedDict()

    def get(self, key: Hashable) -> T | None:
        with self._lock:
            if (value := self._entries.get(key)) is not None:
                self._entries.move_to_end(key)
            return value

    def put(self, key: Hashable, value: T) -> None:
        with self._lock:
            self._entries[key] = value
            if len(self._entries) > self._size:
                self._entries.popitem(last=False)


_scores: Memo[tuple[object, Score]] = Memo(1000)


def scored_once(
    spec: object, digests: Hashable, context: Context, score: Callable[[Context], Score]
) -> Score:
    """`score(context)`. It is kept once it has been explained, unless either step ran the answer again."""
    earlier = tuple((name, own.status, own.credit, own.mistake) for name, own in context.earlier.items())
    key = id(spec), digests, context.name, context.limits, context.seconds, earlier, tuple(context.parameters)
    if known := _scores.get(key):
        return known[1]
    has_run_again = False

    def observe(request: Request) -> list[Observation]:
        nonlocal has_run_again
        has_run_again = True
        return context.observe(request)

    def explain() -> Explanation:
        explanation = fresh.explain()
        if not has_run_again:
            # While the spec is held, no other can get its id.
            _scores.put(key, (spec, replace(fresh, explain=partial(replace, explanation))))
        return explanation

    fresh = score(replace(context, observe=observe))
    return replace(fresh, explain=explain)
