"""A class's hand-ins in a folder: `<student>/<file>`, `<student>.py`, or nbgrader's `submitted/`."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from itertools import islice
from pathlib import Path
from zoneinfo import ZoneInfo

from autograder.config import Config
from autograder.errors import UsageError
from autograder.submissions import gathering
from autograder.submissions.archive import Entry, environment_among, is_made_by_a_tool, text_of, walk
from autograder.submissions.model import SUFFIXES, LazySubmission, Submission

TIMESTAMP = "timestamp.txt"


@dataclass(frozen=True)
class Listing:
    submissions: list[LazySubmission]
    warnings: list[str]
    """What was passed over, for the instructor."""


def list_folder(folder: Path, assignment: str, config: Config, ignore: Path | None = None) -> Listing:
    """One submission per student, none read yet. `ignore` is the output folder, should it lie here."""
    sources: dict[str, list[Path]] = {}
    strays, absent = [], []
    for path in _entries(folder):
        if ignore and path.resolve() == ignore.resolve():
            continue
        if _is_folder(path):
            if source := _folder_to_grade(path, assignment):
                sources.setdefault(text_of(path.name), []).append(source)
            else:
                absent.append(text_of(path.name))
        elif student := gathering.student_behind(text_of(path.name)):
            sources.setdefault(student, []).append(path)
        elif path.is_symlink():
            sources.setdefault(text_of(path.name), []).append(path)
        else:
            strays.append(text_of(path.name))
    if not sources:
        expected = (
            f"<student>/{assignment}/" if absent else "<student>/<file>, <student>.py or <student>.ipynb"
        )
        raise UsageError(f"There are no submissions in {folder}. Expected {expected} there.")
    warnings = [
        f"{reason}: {', '.join(names)}"
        for reason, names in [
            ("Not graded, being neither a folder, a script nor a notebook", strays),
            (f"Handed in other assignments, but not {assignment}", absent),
        ]
        if names
    ]
    submissions = [
        LazySubmission(student, partial(read_submission, student, paths, config))
        for student, paths in sorted(sources.items())
    ]
    return Listing(submissions, warnings)


def read_submission(student: str, sources: list[Path], config: Config) -> Submission:
    """Gathers the files and folders of one student. Links are never followed."""
    times = (_read_timestamp(source / TIMESTAMP, config.timezone) for source in sources if _is_folder(source))
    entries = (entry for source in sources for entry in _files(source, is_alone=len(sources) == 1))
    # One more than the limit is enough to refuse.
    listed = islice(entries, gathering.MAX_FILES + 1)
    return gathering.read_submission(
        Submission(student, submitted_at=next(times, None)), listed, config.limits
    )


def _is_folder(path: Path) -> bool:
    return not path.is_symlink() and path.is_dir()


def _is_code(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def _entries(folder: Path) -> list[Path]:
    paths = sorted(folder.iterdir())
    environment = environment_among(path.name for path in paths)
    return [p for p in paths if p.name not in environment and not is_made_by_a_tool(p.name, _is_folder(p))]


def _files(source: Path, is_alone: bool) -> Iterator[Entry]:
    name = text_of(source.name)
    if _is_folder(source):
        # Beside ada.py, the folder keeps its name, so that ada/ada.py is not taken for the same file.
        for entry in walk(source):
            if entry.kind != "folder" and entry.path != (TIMESTAMP,):
                yield entry if is_alone else entry.at(name, *entry.path)
    elif source.is_symlink() or not source.is_file():
        yield Entry((name,), "link")
    else:
        yield Entry((name,), "file", source.stat().st_size, source.read_bytes)


def _folder_to_grade(home: Path, assignment: str) -> Path | None:
    """The student's folder, or in nbgrader's layout its part for this assignment, if there is one."""
    try:
        entries = _entries(home)
    except OSError:
        return home
    stamped = [path for path in entries if _is_folder(path) and os.path.lexists(path / TIMESTAMP)]
    own = next((path for path in entries if text_of(path.name) == text_of(assignment)), None)
    if own in stamped:
        return own
    if any(_is_code(path) for path in entries):
        return home
    if own in entries and (stamped or home.parent.resolve().name == "submitted"):
        return own
    return None if stamped else home


def _read_timestamp(path: Path, zone: ZoneInfo | None) -> datetime | None:
    try:
        if path.is_symlink() or not path.is_file() or path.stat().st_size > 100:
            return None
        return parse_timestamp(path.read_bytes(), zone)
    except OSError:
        return None


def parse_timestamp(content: bytes, zone: ZoneInfo | None) -> datetime | None:
    """nbgrader's time of submission, or None where there is none that can be read without guessing."""
    try:
        words = content.decode("utf-8-sig").split()
        label = words.pop() if words and words[-1].isalpha() else "UTC"
        moment = datetime.fromisoformat(" ".join(words[:2]) + "".join(words[2:]))
        if ":" not in "".join(words):
            return None
        # An abbreviation such as CST has several meanings, so only the course's own are understood.
        readings = [moment.replace(tzinfo=tz, fold=fold) for tz in (UTC, zone) if tz for fold in (0, 1)]
        if not moment.tzinfo:
            moment = next(reading for reading in readings if reading.tzname() == label)
        return moment.astimezone(UTC) if 1970 < moment.year < 9999 else None
    except (ValueError, StopIteration):
        return None
