"""Each student's points over several assignments, and whether they are enough."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from autograder.batch.people import People, read_people
from autograder.batch.store import Store
from autograder.errors import UsageError
from autograder.results import NEEDS_A_PERSON, Language, Result
from autograder.totals.roster import Joiner, Student, read_roster


@dataclass(frozen=True)
class Points:
    """The least and the most that a score can still become."""

    least: Decimal = Decimal()
    most: Decimal = Decimal()
    is_open: bool = False
    page: Path | None = None

    @classmethod
    def of(cls, result: Result, page: Path) -> "Points":
        undecided = [
            own for own in result.exercises if own.status in NEEDS_A_PERSON and result.needs_a_person
        ]
        score = _exact(result.score)
        least = max(score - sum(_exact(own.score) for own in undecided), Decimal())
        most = score + sum(_exact(own.max_score) - _exact(own.score) for own in undecided)
        return cls(least, most, bool(undecided), page)


@dataclass(frozen=True)
class Row:
    student: Student
    points: dict[str, Points]
    total: Points
    admitted: Literal["yes", "no", "open", ""]


@dataclass(frozen=True)
class Term:
    maxima: dict[str, Decimal]
    """By assignment."""
    needed: Decimal | None
    rows: list[Row]
    warnings: list[str]
    language: Language

    @property
    def max_score(self) -> Decimal:
        return sum(self.maxima.values(), Decimal())


def _exact(points: float) -> Decimal:
    """As grades.csv has it, so that exactly half is not missed by a float's rounding."""
    return Decimal(f"{points:.2f}")


def add_up(folders: Sequence[Path], admit: str | None = None, roster: Path | None = None) -> Term:
    """Several folders of one assignment, such as one for each tutorial, make one column."""
    maxima: dict[str, Decimal] = {}
    points: dict[tuple[str, str], Points] = {}
    classes: list[tuple[str, People]] = []
    for folder in dict.fromkeys(folder.resolve() for folder in folders):
        store = Store(folder)
        people = read_people(store)
        for submission in dict.fromkeys(filter(None, (person.submission for person in people.people))):
            result = _result(store, submission)
            if maxima.setdefault(result.assignment, _exact(result.max_score)) != _exact(result.max_score):
                raise UsageError(
                    f"{result.assignment} is out of different points in its results. Grade {folder} again."
                )
            points[result.assignment, f"{folder}/{submission}"] = Points.of(result, store.page(submission))
        own = [
            p.model_copy(update={"submission": p.submission and f"{folder}/{p.submission}"})
            for p in people.people
        ]
        classes.append((result.assignment, people.model_copy(update={"people": own})))
    joiner = Joiner(read_roster(roster, list(maxima)) if roster else None)
    joiner.join(classes)
    needed = None if admit is None else _threshold(admit, sum(maxima.values(), Decimal()))
    rows = [_row(student, list(maxima), points, needed) for student in joiner.students]
    rows = rows if roster else sorted(rows, key=lambda row: row.student.id)
    twice = [f"{s.id} in {name}" for s in joiner.students for name in maxima if len(s.submissions[name]) > 1]
    warnings = [
        f"{what}: {', '.join(who)}"
        for what, who in [
            (
                "Matched by name alone, which a --roster or a --worksheet with addresses would avoid",
                sorted(joiner.by_name),
            ),
            ("Not on the roster, and listed at the end", joiner.unlisted),
            ("Part of two submissions, so open if those differ", twice),
        ]
        if who
    ]
    return Term(maxima, needed, rows, warnings, result.language)


def _result(store: Store, submission: str) -> Result:
    try:
        return store.result(submission)
    except (OSError, ValidationError):
        raise UsageError(
            f"The result of {submission} is missing from {store.root}. Grade into it again."
        ) from None


def _threshold(admit: str, max_score: Decimal) -> Decimal:
    if match := re.fullmatch(r"(\d+(?:[.,]\d+)?) ?(%?)", admit.strip(), re.ASCII):
        number = Decimal(match[1].replace(",", "."))
        # A bare 0.5 is more likely meant as a share than as half a point.
        if (needed := number * max_score / 100 if match[2] else number) <= max_score and (
            match[2] or number >= 1
        ):
            return needed
    raise UsageError(
        f"--admit takes a share such as 50%, or points from 1 to {max_score.normalize():f}, not {admit!r}."
    )


def _row(
    student: Student, assignments: list[str], points: dict[tuple[str, str], Points], needed: Decimal | None
) -> Row:
    own = {
        name: _either([points[name, key] for key in sorted(student.submissions[name])])
        for name in assignments
    }
    least, most = (
        sum(bounds, Decimal()) for bounds in zip(*((p.least, p.most) for p in own.values()), strict=True)
    )
    total = Points(least, most, any(one.is_open for one in own.values()))
    return Row(
        student,
        own,
        total,
        "" if needed is None else "yes" if least >= needed else "open" if most >= needed else "no",
    )


def _either(candidates: list[Points]) -> Points:
    """Zero for no submission. Which of two counts is for a person to say."""
    if len(candidates) < 2:
        return candidates[0] if candidates else Points()
    least, most = min(own.least for own in candidates), max(own.most for own in candidates)
    return Points(least, most, least != most, candidates[0].page)
