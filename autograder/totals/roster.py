"""Tells which people of different assignments are the same. Where that is unclear, it stops and says so."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.batch.people import People, Person
from autograder.errors import UsageError
from autograder.lms.table import folded, read_table

_STUDENT = ("student", "id")
_NAME = ("name", "full name", "vollständiger name")
_EMAIL = ("email", "e-mail", "email address", "e-mail-adresse")


@dataclass(eq=False)
class Student:
    id: str
    name: str = ""
    email: str = ""
    team: str = ""
    ids: dict[str, str] = field(default_factory=dict)
    """By assignment, where the roster gives one."""
    submissions: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """By assignment."""


def read_roster(path: Path, assignments: Sequence[str]) -> list[Student]:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path} cannot be read: {error.strerror}.") from None
    expected = 'a roster, with a column "student" or "email"'
    table = read_table(str(path), content, lambda header: not header.isdisjoint(_STUDENT + _EMAIL), expected)
    columns = [table.column(*titles) for titles in (_STUDENT, _NAME, _EMAIL, ("team",), *zip(assignments))]
    students: dict[str, Student] = {}
    for row in table.rows:
        own, name, email, team, *ids = ("" if at is None else row.cells[at].strip() for at in columns)
        if not (own := own or email) or own in students:
            raise table.error(f"{own!r} is there twice" if own else "this row names no student", row)
        students[own] = Student(own, name, email, team, dict(zip(assignments, ids, strict=True)))
    return list(students.values())


def _name_key(name: str) -> str:
    """The same for "Lovelace, Ada" and "Ada Lovelace"."""
    return " ".join(sorted(re.findall(r"\w+", folded(name).replace("'", "").replace("_", " "))))


class Joiner:
    """Matches each person by the roster's id for the assignment, or else by address, id or name."""

    def __init__(self, roster: Sequence[Student] | None) -> None:
        self.students = list(roster or ())
        self._has_roster = roster is not None
        self.by_name: set[str] = set()
        self.unlisted: list[str] = []

    def join(self, classes: Sequence[tuple[str, People]]) -> None:
        self._namesakes = {
            key
            for names in (
                [s.name for s in self.students],
                *([p.name for p in own.people] for _, own in classes),
            )
            for key, count in Counter(map(_name_key, names)).items()
            if key and count > 1
        }
        self._is_alone = len(classes) == 1 and not self._has_roster
        # Those with addresses first, so that a name is matched last of all.
        for assignment, people in sorted(classes, key=lambda own: not any(p.email for p in own[1].people)):
            self._add(assignment, people)
        teams: dict[str, list[Student]] = defaultdict(list)
        for student in (student for student in self.students if student.team):
            teams[folded(student.team)].append(student)
        for members in teams.values():
            for assignment, _ in classes:
                shared = set().union(*(member.submissions[assignment] for member in members))
                for member in members:
                    member.submissions[assignment] = member.submissions[assignment] or shared

    def _index(self, key: Callable[[Student], str]) -> dict[str, list[Student]]:
        index: dict[str, list[Student]] = defaultdict(list)
        for student in self.students:
            index[key(student)].append(student)
        return {key: found for key, found in index.items() if key}

    def _add(self, assignment: str, people: People) -> None:
        given, ids = self._index(lambda s: s.ids.get(assignment, "")), self._index(lambda s: s.id)
        emails, names = self._index(lambda s: folded(s.email)), self._index(lambda s: _name_key(s.name))
        teams = self._index(lambda s: folded(s.team))
        for person in people.people:
            name = _name_key(person.name)
            same_id = ids.get(person.id, []) if people.ids_last else []
            found = (
                given.get(person.id)
                or emails.get(folded(person.email or person.id))
                or [
                    own
                    for own in same_id
                    if self._has_roster or not (name and own.name) or _name_key(own.name) == name
                ]
                or teams.get(folded(person.id if people.ids_last else ""))
                or teams.get(folded(person.name))
                or self._by_name(person, names.get(name, []), assignment, people.ids_last)
                or [self._new(person, people.ids_last, ids)]
            )
            for student in found:
                student.name, student.email = student.name or person.name, student.email or person.email
                student.submissions[assignment] |= {person.submission} if person.submission else set()

    def _by_name(
        self, person: Person, named: list[Student], assignment: str, ids_last: bool
    ) -> list[Student]:
        candidates = [own for own in named if not (own.email and person.email)]
        is_anonymous = not (ids_last or person.name or person.email)
        is_ambiguous = _name_key(person.name) in self._namesakes and (
            candidates or not (ids_last or person.email)
        )
        if (is_anonymous or is_ambiguous) and not self._is_alone:
            why = (
                "has no name, as in blind marking"
                if is_anonymous
                else f"is one of several called {person.name}"
            )
            raise UsageError(
                f"In {assignment}, {person.id} {why}, and so cannot be matched with the other assignments. Grade "
                f'it with a --worksheet that has addresses, or give a --roster whose column "{assignment}" has that id.'
            )
        self.by_name.update(own.name for own in candidates)
        return candidates

    def _new(self, person: Person, ids_last: bool, by_id: dict[str, list[Student]]) -> Student:
        """Under what will still mean them in the next assignment."""
        own = person.id if ids_last else person.email or (person.id if self._is_alone else person.name)
        student = Student(f"{own} ({person.name})" if own in by_id else own, person.name, person.email)
        by_id[student.id] = [student]
        self.students.append(student)
        self.unlisted += [student.id] if self._has_roster else []
        return student
