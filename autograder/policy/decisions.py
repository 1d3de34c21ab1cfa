"""The instructor's decisions, as pure functions from the engine's result to the one that counts.

Store the engine's result and call `decide` whenever it is needed: then no penalty outlives its reason.
"""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field

from autograder.errors import UsageError
from autograder.fields import MAY_BE_BLANK, Points, Settings
from autograder.policy.deadlines import Moment, Schedule, in_zone
from autograder.results import NEEDS_A_PERSON, Detail, ExerciseResult, Message, Result, Status, Timing, say


def _decimal_point(value: Any) -> Any:
    return value.replace(",", ".") if isinstance(value, str) else value


def _as_list(value: Any) -> Any:
    return [value] * bool(value) if isinstance(value, str) else value


DECIMAL_COMMA = BeforeValidator(_decimal_point)
Score = Annotated[Points, DECIMAL_COMMA]
OneOrMore = Annotated[list[str], BeforeValidator(_as_list)]


class Override(Settings):
    score: Score
    comment: str = ""
    rubric: dict[str, float] = Field(default_factory=dict)
    """The items that the answer got, with their points."""
    follows_rubric: bool = False
    """The score is their sum, and changes with them."""
    answer: str = ""
    """A digest of the answer that the tutor saw, by which the desk notices a new one."""


class StudentDecisions(Settings):
    extension: Moment | None = None
    """This student's own deadline. It never makes the deadline earlier."""
    submitted_at: Moment | None = None
    """Replaces the time that came with the submission."""
    overrides: Annotated[dict[str, Override], MAY_BE_BLANK] = Field(default_factory=dict)
    """By exercise."""
    total: Override | None = None
    """The final score: no late deduction is taken off it."""
    file: OneOrMore = Field(default_factory=list)
    """Of several versions, the one that is graded. The engine's result depends on it."""

    def check(self, max_scores: Mapping[str, float]) -> None:
        """Raises UsageError unless the overrides fit exercises that are worth these points."""
        for exercise, override in self.overrides.items():
            if exercise not in max_scores:
                raise UsageError(f"there is no exercise {exercise!r}. There are: {', '.join(max_scores)}")
            if override.score > max_scores[exercise] and not override.follows_rubric:
                raise UsageError(
                    f"{exercise} is worth {max_scores[exercise]:g}, so it cannot get {override.score:g}"
                )
        most = round(sum(max_scores.values()), 6)
        if self.total and self.total.score > most:
            raise UsageError(f"the assignment is worth {most:g}, so the total cannot be {self.total.score:g}")


def deadline_of(
    assignment: str, schedule: Schedule, decisions: StudentDecisions | None = None
) -> datetime | None:
    """The deadline that holds for the student whom these decisions concern."""
    deadline = schedule.deadline_for(assignment)
    if deadline and decisions and decisions.extension:
        return max(deadline, in_zone(decisions.extension, schedule.timezone))
    return deadline


def decide(
    result: Result,
    schedule: Schedule,
    submitted_at: datetime | None = None,
    decisions: StudentDecisions | None = None,
) -> Result:
    """Applies overrides, then the late policy. Call it on the engine's result, before `localise`.

    An override above an exercise's points gives those points; `StudentDecisions.check` refuses it beforehand.
    """
    decisions = decisions or StudentDecisions()
    if decisions.file and result.file in decisions.file:
        notes = [say("decision-file", file=result.file), *result.notes]
        result = result.model_copy(update={"notes": notes})
    if decisions.overrides:
        exercises = [_overridden(e, decisions.overrides.get(e.id)) for e in result.exercises]
        score = round(sum(exercise.score for exercise in exercises), 6)
        result = result.model_copy(update={"exercises": exercises, "score": score})
    if decisions.total:
        return _with_total(result, decisions.total)
    deadline = deadline_of(result.assignment, schedule, decisions)
    if deadline is None:
        return result
    submitted_at = decisions.submitted_at or submitted_at
    return _with_timing(result, schedule, deadline, submitted_at and in_zone(submitted_at, schedule.timezone))


def _comment(override: Override) -> list[Message]:
    comment = " ".join(override.comment.split())
    items = [
        say(
            "decision-item",
            "good" if points > 0 else "bad",
            sign="+" if points > 0 else "−",
            points=abs(points),
            comment=item,
        )
        if points
        else say("decision-comment", "hint", comment=item)
        for item, points in override.rubric.items()
    ]
    return [*items, say("decision-comment", "hint", comment=comment)] if comment else items


def _overridden(exercise: ExerciseResult, override: Override | None) -> ExerciseResult:
    if override is None:
        return exercise
    score = min(override.score, exercise.max_score)
    status: Status = "passed" if score == exercise.max_score else "partial" if score else "failed"
    findings: list[Detail] = exercise.details
    if exercise.status in NEEDS_A_PERSON:
        # The check's own words only said that a person would look, and now one has.
        findings = [detail for detail in findings if not isinstance(detail, Message)]
    key = "decision-settled" if exercise.status in NEEDS_A_PERSON else "decision-override"
    details = [say(key, score=score, max=exercise.max_score), *_comment(override), *findings]
    update: dict[str, Any] = {"score": score, "status": status, "details": details, "overridden": True}
    if status == "passed":
        update |= {"mistake": None, "behaviour": None, "fault": None}
    return exercise.model_copy(update=update)


def _with_total(result: Result, total: Override) -> Result:
    score = min(total.score, result.max_score)
    notes = [say("decision-total", score=score, max=result.max_score), *_comment(total), *result.notes]
    return result.model_copy(update={"score": score, "notes": notes, "overridden": True})


def _clock(moment: datetime, zone: ZoneInfo | None) -> str:
    local = moment.astimezone(zone) if zone else moment
    return f"{local:%Y-%m-%d %H:%M:%S} {local.tzname()}" if local.second else f"{local:%Y-%m-%d %H:%M %Z}"


def _with_timing(
    result: Result, schedule: Schedule, deadline: datetime, submitted_at: datetime | None
) -> Result:
    policy = schedule.late_policy_for(result.assignment)
    days = policy.days_late(submitted_at, deadline) if submitted_at else 0
    percent = policy.percent_lost(days)
    deduction = result.score if percent == 100 else min(round(result.score * percent / 100, 2), result.score)
    due = _clock(deadline, schedule.timezone)
    notes = []
    if deadline != schedule.deadline_for(result.assignment):
        notes.append(say("decision-extension", deadline=due))
    if submitted_at is None:
        notes.append(say("decision-time-unknown", deadline=due))
    else:
        submitted = _clock(submitted_at.astimezone(deadline.tzinfo), schedule.timezone)
        if deduction:
            cost = {"days": days, "percent": percent, "deduction": deduction, "earned": result.score}
            notes.append(say("decision-late-deduction", "bad", submitted=submitted, deadline=due, **cost))
        elif days:
            notes.append(say("decision-late", submitted=submitted, deadline=due))
        elif notes:
            notes.append(say("decision-on-time", "good", submitted=submitted))
    timing = Timing(
        deadline=deadline.astimezone(UTC),
        submitted_at=submitted_at and submitted_at.astimezone(UTC),
        days_late=days,
        deduction=deduction,
    )
    score = round(result.score - deduction, 6)
    return result.model_copy(update={"score": score, "timing": timing, "notes": [*notes, *result.notes]})
