"""A zip of what a submissions folder holds: `<student>/<file>`, `<student>.py`, or nbgrader's layout."""

from functools import partial
from pathlib import Path

from autograder.config import Config
from autograder.errors import UsageError
from autograder.submissions.archive import Entry, below, by_top, sole_folder
from autograder.submissions.folder import TIMESTAMP, Listing, parse_timestamp
from autograder.submissions.gathering import read_submission, student_behind
from autograder.submissions.model import LazySubmission, Submission


def list_plain(archive: Path, entries: list[Entry], assignment: str, config: Config) -> Listing:
    students: dict[str, list[Entry]] = {}
    passed_over = []
    for top, group in by_top(_unwrapped(archive, entries)).items():
        if not group[0].folders and (student := student_behind(top)):
            students.setdefault(student, []).extend(group)
        elif group[0].folders and (own := _for_assignment(below(group, top), assignment)) is not None:
            students.setdefault(top, []).extend(own)
        else:
            passed_over.append(top)
    if not students:
        raise UsageError(
            f"There are no submissions in {archive}. Expected a download from Moodle, Canvas or ILIAS,"
            " or <student>/<file>, <student>.py or <student>.ipynb."
        )
    submissions = [
        LazySubmission(student, partial(_read, student, files, config))
        for student, files in sorted(students.items())
    ]
    reason = f"Not graded, being no script, notebook or folder for {assignment}"
    return Listing(submissions, [f"{reason}: {', '.join(passed_over)}"] if passed_over else [])


def _unwrapped(archive: Path, entries: list[Entry]) -> list[Entry]:
    """A zip's only folder is either one student's or the class's."""
    folder = sole_folder(entries)
    if folder is None:
        return entries
    inner = below(entries, folder)
    code = [entry for entry in inner if entry.is_code]
    several = len(by_top(code)) > 1
    is_class = folder.casefold() in ("submissions", "submitted") or (
        several and (folder == archive.stem or all(entry.folders for entry in code))
    )
    return inner if is_class else entries


def _for_assignment(files: list[Entry], assignment: str) -> list[Entry] | None:
    """In nbgrader's layout, a student's folder holds one with a timestamp for each assignment."""
    stamped = {entry.path[0] for entry in files if entry.path[1:] == (TIMESTAMP,)}
    if assignment in stamped:
        return below(files, assignment)
    if not stamped or any(entry.is_code and not entry.folders for entry in files):
        return files
    return below(files, assignment) or None


def _read(student: str, entries: list[Entry], config: Config) -> Submission:
    stamp = next((entry for entry in entries if entry.path == (TIMESTAMP,) and entry.size <= 100), None)
    try:
        time = parse_timestamp(stamp.read(), config.timezone) if stamp else None
    except OSError:
        time = None
    files = [entry for entry in entries if entry is not stamp]
    return read_submission(Submission(student, submitted_at=time), files, config.limits)
