"""Which of a student's attempts counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from autograder.policy.scaling import rescale
from autograder.results import NEEDS_A_PERSON, Result


@dataclass(frozen=True)
class CountedAttempt:
    index: int
    """Of the attempt that counts. If that one needs a person, there is no score to send."""
    needs_a_person: bool
    """A tutor's decision on some attempt could still change the score."""


def counted_attempt(results: Sequence[Result], counts: Literal["best", "last"]) -> CountedAttempt:
    """The attempt that counts. `results` are decided, and in the order in which they were handed in."""
    if counts == "last":
        return CountedAttempt(len(results) - 1, results[-1].needs_a_person)

    def share(index: int) -> Decimal:
        return _share(results[index])

    # Of equal scores the earliest counts, as it is the least likely to be late.
    best = max((i for i, result in enumerate(results) if not result.needs_a_person), key=share, default=None)
    rivals = [
        i
        for i, result in enumerate(results)
        if result.needs_a_person and (best is None or _highest_share(result) > share(best))
    ]
    if not rivals:
        assert best is not None
        return CountedAttempt(best, False)
    rival = max(reversed(rivals), key=share)
    # A zero, or less than is already earned, must not stand in for work that is still open.
    if best is None or share(best) == 0 or share(best) < share(rival):
        return CountedAttempt(rival, True)
    return CountedAttempt(best, True)


def _share(result: Result) -> Decimal:
    """The part of the points that was earned. An assignment's points can change between two attempts."""
    return round(rescale(result), 9)


def _highest_share(result: Result) -> Decimal:
    still_open = sum(e.max_score - e.score for e in result.exercises if e.status in NEEDS_A_PERSON)
    return _share(result.model_copy(update={"score": result.score + still_open}))
