"""The output folder: each student's files, and the records that let a later run skip what is unchanged."""

import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from filelock import FileLock, Timeout
from pydantic import ValidationError

from autograder.config import Config
from autograder.errors import UsageError
from autograder.files import write_atomically
from autograder.policy.decisions import StudentDecisions, decide
from autograder.results import Data, Language, Result

STATE = ".sigmagrade"
GRADES = "grades.csv"
REPORT = "report.html"
CHANGES = "changes.log"
RESULT = "result.json"
PAGE = "feedback.html"

_UNSAFE = re.compile(
    r'[/\\<>:"|?*\x00-\x1f]|^\.|[. ]$|^(?=(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))'
    if os.name == "nt"
    else r"[/\x00]|^\."
)


def _sha(data: str | bytes) -> str:
    return hashlib.sha256(data.encode() if isinstance(data, str) else data).hexdigest()


@cache
def _presentation_digest() -> str:
    """Of our pages and texts, which can change while every verdict stays."""
    package = Path(__file__).parent.parent
    paths = sorted(path for part in ("report", "locales") for path in (package / part).rglob("*.*"))
    return _sha(b"".join(path.read_bytes() for path in paths if path.is_file() and path.suffix != ".pyc"))


def _appearance(decided: Result) -> str:
    return _sha(_presentation_digest() + decided.model_dump_json())


class Record(Data):
    """What the engine found for a student, before any decision, and what it was found from."""

    version: Literal[1] = 1
    submission: str
    checks: str
    digests: dict[str, str] = {}
    """Of each exercise's check."""
    trusted: bool
    result: Result
    kept: list[str]
    """The exercises whose regrade failed, and which keep their earlier result."""
    shown: str
    """A digest of all that the student's files were made from."""
    files: dict[str, str]
    """Their digests."""
    chosen: list[str] = []
    """The versions that a tutor had chosen to be graded."""

    @property
    def is_complete(self) -> bool:
        return not self.kept and all(exercise.status != "grader_error" for exercise in self.result.exercises)


@dataclass(frozen=True)
class Rendered:
    student: str
    record: str
    files: dict[str, bytes]
    has_grader_error: bool


@dataclass(frozen=True)
class Renderer:
    """Turns the engine's result into one student's files. It is picklable, so that workers can do this."""

    config: Config
    language: Language
    decisions: StudentDecisions | None
    submitted_at: datetime | None
    name: str
    submission: str
    checks: str
    digests: dict[str, str]
    trusted: bool

    @property
    def chosen(self) -> list[str]:
        return self.decisions.file if self.decisions else []

    def _decided(self, result: Result) -> Result:
        named = result.model_copy(update={"name": self.name, "language": self.language})
        return decide(named, self.config, self.submitted_at, self.decisions)

    def can_reuse(self, record: Record) -> bool:
        is_alike = (record.checks, record.trusted) == (self.checks, self.trusted)
        return record.is_complete and is_alike and self.has_same_files(record)

    def has_same_files(self, record: Record) -> bool:
        return (record.submission, record.chosen) == (self.submission, self.chosen)

    def standing(self, record: Record | None) -> Result | None:
        """The exercises whose check is unchanged, as are those of all the answers that they build on."""
        if (
            not record
            or not record.is_complete
            or not self.has_same_files(record)
            or record.trusted != self.trusted
        ):
            return None
        exercises = record.result.exercises
        # Whether a person is needed may have depended on the time that the other exercises took.
        changed = {
            own.id
            for own in exercises
            if own.status == "review" or record.digests.get(own.id, "") != self.digests.get(own.id)
        }
        while more := {own.id for own in exercises if changed.intersection(own.uses)} - changed:
            changed |= more
        return record.result.model_copy(
            update={"exercises": [own for own in exercises if own.id not in changed]}
        )

    def would_change(self, record: Record) -> bool:
        return record.shown != _appearance(self._decided(record.result))

    def __call__(self, result: Result, kept: Iterable[str] = ()) -> Rendered:
        from autograder.report.page import feedback_page
        from autograder.report.text import localise

        decided = self._decided(result)
        final = localise(decided, self.language)
        files = {PAGE: feedback_page(final).encode(), RESULT: final.to_json().encode()}
        record = Record(
            submission=self.submission,
            checks=self.checks,
            digests=self.digests,
            trusted=self.trusted,
            result=result,
            kept=list(kept),
            chosen=self.chosen,
            shown=_appearance(decided),
            files={name: _sha(content) for name, content in files.items()},
        )
        return Rendered(result.student, record.model_dump_json(), files, not record.is_complete)


class Store:
    """One assignment's output folder. Writing needs `lock`; reading does not, as every write is atomic."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.state = root / STATE
        self._clashing: set[str] = set()

    @contextmanager
    def lock(self, assignment: str, students: Iterable[str], on_wait: Callable[[], None]) -> Iterator[None]:
        """Takes the folder for one run, after any other run has finished with it."""
        self.state.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.state / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            on_wait()
            lock.acquire()
        try:
            self._claim(assignment)
            self._remove_drafts()
            if (self.root / STATE.upper()).exists():
                # This file system takes Ada and ada for the same name.
                counts = Counter(map(_folded, students))
                self._clashing = {name for name, count in counts.items() if count > 1}
            yield
        finally:
            lock.release()

    def _claim(self, assignment: str) -> None:
        mark = self.state / "assignment"
        if not mark.exists():
            write_atomically(mark, assignment)
        elif (owner := mark.read_text(encoding="utf-8")) != assignment:
            raise UsageError(f"{self.root} holds the results of {owner}. Give {assignment} another --out.")

    def _remove_drafts(self) -> None:
        """A run that was killed while writing leaves a hidden draft behind."""
        draft = "." + "[0-9a-f]" * 32 + ".tmp"
        for pattern in (draft, f"*/{draft}", f"{STATE}/*/{draft}"):
            for path in self.root.glob(pattern):
                path.unlink()

    def folder(self, student: str) -> Path:
        """Named after the student, unless no folder here can have that name."""
        taken = _folded(student) in {GRADES, REPORT, CHANGES, "", *self._clashing}
        if not taken and not _UNSAFE.search(student) and len(student.encode()) <= 255:
            return self.root / student
        return self.root / f"{_UNSAFE.sub('_', student)[:50]}~{_sha(student)[:8]}"

    def page(self, student: str) -> Path:
        return self.folder(student) / PAGE

    def link(self, student: str) -> str:
        """From the class report to the student's page."""
        return f"{quote(self.folder(student).name, safe='')}/{PAGE}"

    def _record_path(self, student: str) -> Path:
        return self.state / "records" / f"{_sha(student)[:32]}.json"

    def has_records(self) -> bool:
        return any(self.state.glob("records/*.json"))

    def record(self, student: str) -> Record | None:
        with suppress(FileNotFoundError, ValidationError):
            return Record.model_validate_json(self._record_path(student).read_bytes())
        return None

    def has_files_of(self, record: Record) -> bool:
        folder = self.folder(record.result.student)
        try:
            return all(
                _sha((folder / name).read_bytes()) == record.files.get(name) for name in (PAGE, RESULT)
            )
        except FileNotFoundError:
            return False

    def write(self, rendered: Rendered) -> None:
        # The record goes first: from it, the next run can make the others without grading again.
        write_atomically(self._record_path(rendered.student), rendered.record)
        for name, content in rendered.files.items():
            write_atomically(self.folder(rendered.student) / name, content)

    def result(self, student: str) -> Result:
        """As the student has it, and with the repairs, which are for staff."""
        result = Result.model_validate_json((self.folder(student) / RESULT).read_bytes())
        if not any(own.fault for own in result.exercises) or not (record := self.record(student)):
            return result
        repairs = {own.id: own.repair for own in record.result.exercises}
        exercises = [own.model_copy(update={"repair": repairs.get(own.id, "")}) for own in result.exercises]
        return result.model_copy(update={"exercises": exercises})


def _folded(name: str) -> str:
    return unicodedata.normalize("NFD", name).casefold()
