"""Whose score has moved since the last finished run, and why."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from pydantic import ValidationError

from autograder.files import write_atomically
from autograder.results import NEEDS_A_PERSON, Data, Result

_HEADER = '{"version": 1}'


class Standing(Data):
    """As much of a student's result as a later run needs to explain a difference."""

    student: str
    submission: str
    checks: str
    score: float | None
    """None while it needs a person."""
    deduction: float
    total_by_tutor: bool
    exercises: dict[str, float | str]
    """The score, or the status where there is none yet."""
    by_tutor: list[str]

    @classmethod
    def of(cls, result: Result, submission: str, checks: str) -> "Standing":
        return cls(
            student=result.student,
            submission=submission,
            checks=checks,
            score=None if result.needs_a_person else result.score,
            deduction=result.timing.deduction if result.timing else 0,
            total_by_tutor=result.overridden,
            exercises={e.id: e.status if e.status in NEEDS_A_PERSON else e.score for e in result.exercises},
            by_tutor=[exercise.id for exercise in result.exercises if exercise.overridden],
        )


@dataclass(frozen=True)
class Change:
    student: str
    before: float | None
    after: float | None
    reasons: list[str]

    def __str__(self) -> str:
        before, after = ("open" if score is None else _show(score) for score in (self.before, self.after))
        return f"{self.student}: {before} → {after}; {'; '.join(self.reasons)}"


def log_changes(path: Path, changes: list[Change]) -> None:
    if changes:
        earlier = path.read_bytes() if path.exists() else b""
        lines = [
            f"{datetime.now().astimezone():%Y-%m-%d %H:%M:%S %z}",
            *(f"  {change}" for change in changes),
        ]
        write_atomically(path, earlier + "".join(f"{line}\n" for line in lines).encode())


class Standings:
    """The class as the last finished run left it, a line of JSON for each student."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lines: dict[str, str] = {}
        with suppress(FileNotFoundError, ValueError, KeyError):
            header, *lines = path.read_text(encoding="utf-8").split("\n")
            if header == _HEADER:
                self._lines = {json.loads(line)["student"]: line for line in lines}

    def others(self, students: Iterable[str]) -> list[str]:
        return sorted(self._lines.keys() - students)

    def update(self, after: Standing, result: Result) -> Change | None:
        line, self._lines[after.student] = self._lines.get(after.student), after.model_dump_json()
        with suppress(ValidationError):
            return _compare(Standing.model_validate_json(line), after, result) if line else None
        return None

    def save(self) -> None:
        write_atomically(self._path, "\n".join([_HEADER, *self._lines.values()]))


def _show(value: float | str | None) -> str:
    return "none" if value is None else value if isinstance(value, str) else f"{value:g}"


def _compare(before: Standing, after: Standing, result: Result) -> Change | None:
    resubmitted = before.submission != after.submission
    cause = (
        "new submission"
        if resubmitted
        else "checks changed"
        if before.checks != after.checks
        else "graded again"
    )
    mistakes = {exercise.id: exercise.mistake for exercise in result.exercises}
    moves: dict[str, list[str]] = {}
    for exercise in before.exercises | after.exercises:
        old, new = before.exercises.get(exercise), after.exercises.get(exercise)
        if old != new:
            why = "override removed" if exercise in before.by_tutor else cause
            mistake = f" ({mistakes[exercise]})" if mistakes.get(exercise) else ""
            moves.setdefault("override" if exercise in after.by_tutor else why, []).append(
                f"{exercise} {_show(old)} → {_show(new)}{mistake}"
            )
    reasons = [f"{why}: {', '.join(moved)}" for why, moved in moves.items()]
    if before.deduction != after.deduction:
        reasons.append(f"late deduction {_show(before.deduction)} → {_show(after.deduction)}")
    if before.score != after.score and (before.total_by_tutor or after.total_by_tutor):
        reasons.append("total set by a tutor" if after.total_by_tutor else "tutor's total removed")
    if resubmitted and all(standing.by_tutor or standing.total_by_tutor for standing in (before, after)):
        reasons.append("a tutor's score for the earlier submission still applies")
    return Change(after.student, before.score, after.score, reasons) if reasons else None
