"""What every LMS's adapter provides."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import ClassVar

from autograder.batch.people import People, Person
from autograder.config import Limits
from autograder.errors import UsageError
from autograder.lms.table import Row, Table, folded
from autograder.results import Result, say
from autograder.submissions.archive import Entry
from autograder.submissions.gathering import read_submission
from autograder.submissions.model import LazySubmission, Submission

GRADES = "grades.csv"
FEEDBACK = "feedback.zip"
PAGE = "feedback.html"


@dataclass(frozen=True)
class Request:
    """What the instructor has asked for."""

    assignment: str
    worksheet: tuple[str, bytes] | None = None
    """Its name and content."""
    column: str | None = None


@dataclass
class Member:
    """A worksheet's row for one person or team."""

    id: str
    name: str
    row: Row
    locked: str = ""
    """Why the row must stay as it is."""
    alias: str = ""
    """What the LMS calls them while it hides their name."""

    @property
    def email(self) -> str:
        """Each LMS and language titles that column in its own way."""
        return next(
            (cell.strip() for cell in self.row.cells if re.fullmatch(r"[^@\s]+@[^@\s]+", cell.strip())), ""
        )


@dataclass
class HandIn:
    """What one student or team uploaded."""

    id: str
    name: str
    files: list[Entry] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    """The LMS's names for it in the download, by which it also assigns feedback."""
    members: list[Member] = field(default_factory=list)
    is_late: bool = False
    is_typed: bool = False
    """It includes a text or a link that was typed into the LMS."""

    @property
    def is_empty(self) -> bool:
        return not self.is_typed and all(entry.kind == "folder" for entry in self.files)

    def lazy(self, limits: Limits) -> LazySubmission:
        blank = Submission(self.id, name=self.name)
        if self.is_typed and not any(entry.is_code or entry.suffix == ".zip" for entry in self.files):
            return LazySubmission(
                self.id, partial(Submission, self.id, name=self.name, refusal=say("lms-typed", "bad"))
            )
        return LazySubmission(self.id, partial(read_submission, blank, self.files, limits))


def label(someone: HandIn | Member) -> str:
    name = someone.name or (someone.alias if isinstance(someone, Member) else "")
    if re.search(rf"(?<!\d){re.escape(someone.id)}$", name):
        return name
    return f"{name} ({someone.id})" if name else someone.id


def is_same_name(one: str, other: str) -> bool:
    """A file's name may have another order and no punctuation. For warnings, since only ids match people."""
    return sorted(filter(str.isalnum, folded(one))) == sorted(filter(str.isalnum, folded(other)))


def printable(line: str) -> str:
    """A name from a download must not steer the terminal."""
    return line if line.isprintable() else repr(line)[1:-1]


class Download(ABC):
    """A bulk download, matched to its worksheet if there is one. A subclass's `__init__` reads both."""

    lms: ClassVar[str]
    ids_last: ClassVar[bool] = True
    """Whether an id means the same person in another assignment."""

    def __init__(self, entries: list[Entry], request: Request) -> None:
        self.request = request
        self.hand_ins: list[HandIn] = []
        self.table: Table | None = None
        self.members: list[Member] = []
        self.remarks: dict[str, list[str]] = {}
        """For the instructor: sentences, each with those whom it concerns."""

    @staticmethod
    @abstractmethod
    def recognises(entries: list[Entry]) -> bool:
        """Whether the download's top is here. A plain folder of submissions must not pass."""

    @abstractmethod
    def fill(self, member: Member, result: Result) -> bool:
        """Writes the result into the row, and says whether that replaced a different grade or comment."""

    @abstractmethod
    def steps(self) -> list[str]:
        """How to upload, with the traps."""

    def feedback(self, hand_in: HandIn, result: Result, page: bytes) -> dict[str, bytes]:
        """One hand-in's part of feedback.zip."""
        return {f"{place}/{PAGE}": page for place in hand_in.places}

    def tables(self, results: Iterable[Result]) -> Iterator[tuple[str, bytes, str | None]]:
        """Once the rows are filled: each file's name and content, and any path for it in feedback.zip."""
        if self.table:
            yield GRADES, self.table.to_csv(), None

    @property
    def target(self) -> str:
        """Where the grades go."""
        return f"{len(self.members)} rows in {self.table.name}" if self.table else ""

    @property
    def graded(self) -> list[HandIn]:
        return [hand_in for hand_in in self.hand_ins if not hand_in.is_empty]

    def people(self) -> People:
        """Each member of each team, and with a worksheet also those who handed in nothing."""
        handed_in = {member.id: hand_in.id for hand_in in self.graded for member in hand_in.members}
        listed = [
            Person(submission=handed_in.get(own.id), id=own.id, name=own.name, email=own.email)
            for own in self.members
        ]
        others = [
            Person(submission=own.id, id=own.id, name=own.name) for own in self.graded if not own.members
        ]
        return People(people=[*listed, *others], ids_last=self.ids_last)

    def remark(self, sentence: str, *concerned: str) -> None:
        self.remarks.setdefault(sentence, []).extend(concerned)

    def pass_over(self, name: str) -> None:
        self.remark(f"Not graded, since {self.lms} does not name a submission like this", name)

    def check(self) -> None:
        """Raises UsageError if grading would be in vain."""
        if not self.graded:
            raise UsageError(f"This {self.lms} download holds no submission.")
        if self.table and not any(hand_in.members for hand_in in self.graded):
            raise self.table.error(
                f"none of the submissions, such as {label(self.graded[0])!r}, has a row here. The download and"
                " the worksheet must come from the same course and assignment"
            )


def outnumber(ours: int, entries: Iterable[Entry]) -> bool:
    """Whether the LMS's hand-ins are more than those that `entries`, which it did not name, would be."""
    return ours > len({entry.path[0] for entry in entries if entry.is_code})
