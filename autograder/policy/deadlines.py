"""Points in time as instructors type them, and what it costs to miss one."""

import math
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Protocol
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field

from autograder.fields import Settings

Percent = Annotated[float, Field(ge=0, le=100)]


def _read_moment(value: Any) -> datetime:
    if isinstance(value, datetime):
        return value
    text = str(value).strip()
    try:
        # A bare date is refused, as some take it for the day's start and others for its end.
        if ":" in text:
            return datetime.fromisoformat(text)
    except ValueError:
        pass
    raise ValueError(f"{text!r} must be a date with a time of day, such as 2027-01-15 23:59")


Moment = Annotated[datetime, BeforeValidator(_read_moment)]


def in_zone(moment: datetime, zone: ZoneInfo | None) -> datetime:
    """The moment on the clocks of `zone`, which also places a moment that has no UTC offset of its own."""
    if moment.tzinfo is not None:
        return moment.astimezone(zone) if zone else moment
    typed = f"{moment:%Y-%m-%d %H:%M}"
    if zone is None:
        raise ValueError(
            f"{typed} has no time zone: set `timezone` (such as Europe/Berlin) in grading_config.yml,"
            f" or add an offset ({typed}+01:00)"
        )
    placed = moment.replace(tzinfo=zone)
    if placed.utcoffset() != placed.replace(fold=1).utcoffset():
        raise ValueError(f"the clocks in {zone} change at {typed}: add an offset ({typed}+01:00)")
    return placed


class LatePolicy(Settings):
    """The default marks late work and deducts nothing."""

    percent_per_day: Percent = 0
    """Of the score earned, for every 24 hours begun."""
    max_percent: Percent = 100
    grace_minutes: int = Field(default=0, ge=0, le=1_000_000)
    zero_after_days: int | None = Field(default=None, ge=0)
    """Work that is later than this earns nothing, whatever `max_percent` says."""

    def days_late(self, submitted_at: datetime, deadline: datetime) -> int:
        # In UTC, since Python subtracts two times of one zone by their clock readings.
        delay = submitted_at.astimezone(UTC) - deadline.astimezone(UTC)
        return 0 if delay <= timedelta(minutes=self.grace_minutes) else math.ceil(delay / timedelta(days=1))

    def percent_lost(self, days_late: int) -> float:
        if self.zero_after_days is not None and days_late > self.zero_after_days:
            return 100
        return min(self.percent_per_day * days_late, self.max_percent)


class Schedule(Protocol):
    """A course's deadlines and late policies, as its config has them."""

    @property
    def timezone(self) -> ZoneInfo | None: ...

    def deadline_for(self, assignment: str) -> datetime | None: ...

    def late_policy_for(self, assignment: str) -> LatePolicy: ...
