"""Which of a student's attempts counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from autograder.results import NEEDS_A_PERSON, Result


@dataclass(frozen=True)
class Choice:
    index: int
    """Of the attempt that counts. If that one needs a person, there is no score to send."""
    needs_a_person: bool
    """A tutor's decision on some attempt could still change the score."""


def choose(results: Sequence[Result], counts: Literal["best", "last"]) -> Choice:
    """`results` are decided, and in the order in which they were handed in."""
    if counts == "last":
        return Choice(len(results) - 1, results[-1].needs_a_person)

    def share(index: int) -> float:
        return _share(results[index].score, results[index])

    # Of equal scores the earliest counts, as it is the least likely to be late.
    best = max((i for i, result in enumerate(results) if not result.needs_a_person), key=share, default=None)
    rivals = [
        i
        for i, result in enumerate(results)
        if result.needs_a_person and (best is None or _highest_share(result) > share(best))
    ]
    if not rivals:
        assert best is not None
        return Choice(best, False)
    rival = max(reversed(rivals), key=share)
    # A zero, or less than is already earned, must not stand in for work that is still open.
    if best is None or share(best) == 0 or share(best) < share(rival):
        return Choice(rival, True)
    return Choice(best, True)


def _share(points: float, result: Result) -> float:
    """Attempts are compared by this, since an assignment's points can change between two of them."""
    return round(points / result.max_score, 9) if result.max_score else 0


def _highest_share(result: Result) -> float:
    still_open = sum(e.max_score - e.score for e in result.exercises if e.status in NEEDS_A_PERSON)
    return _share(result.score + still_open, result)
