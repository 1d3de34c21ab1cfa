"""How a page sums up an exercise, so that its words, its sign and its points agree."""

from dataclasses import dataclass

from autograder.results import NEEDS_A_PERSON, ExerciseResult, Groups, Message, say

_SIGNS = {"passed": "✓", "partial": "◐", "failed": "✗", "error": "✗", "limit": "✗", "missing": "–"}


@dataclass(frozen=True)
class Verdict:
    words: Message
    sign: str
    """Says what the colour says."""
    stands_for_points: str = ""
    """Where there are none to show."""


def verdict(exercise: ExerciseResult, has_total: bool = False) -> Verdict:
    """`has_total` says that a tutor has set the total, so that nobody will look at an open exercise."""
    if exercise.status in NEEDS_A_PERSON and has_total:
        return Verdict(say("status-in-total"), "–", "–")
    if (
        exercise.status == "partial"
        and exercise.mistake == "follow_through"
        and exercise.score == exercise.max_score
    ):
        return Verdict(say("status-follow-through"), "(✓)")
    sign = _SIGNS.get(exercise.status, "?")
    return Verdict(say(f"status-{exercise.status}"), sign, "?" if sign == "?" else "")


def needs_a_word_on_credit(exercise: ExerciseResult) -> bool:
    """Whether it has some of the points though every check that it lists has failed."""
    outcomes = {group.outcome for own in exercise.details if isinstance(own, Groups) for group in own.groups}
    is_told = exercise.says("answer-follows-in-part")
    is_partial = 0 < exercise.score < exercise.max_score
    return outcomes == {"failed"} and is_partial and not is_told and not exercise.overridden
