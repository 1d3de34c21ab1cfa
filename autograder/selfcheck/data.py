"""The data files in a released folder, which the student may have changed, deleted or added to."""

import os
from functools import lru_cache
from pathlib import Path

from autograder.engine import Checks
from autograder.results import Message, say
from autograder.selfcheck.release import Release, stamp
from autograder.submissions.archive import Entry, walk
from autograder.submissions.gathering import MAX_FILES, small_data
from autograder.submissions.given import GivenFile


def as_on_disk(release: Release) -> tuple[Checks, list[Message]]:
    """The checks with the given files as they are now, and a note on each that grading will see otherwise."""
    files, notes = [], []
    for given in release.checks.files:
        try:
            files.append(_described(release.folder, given.path, stamp(release.folder / given.path)))
        except OSError:
            notes.append(say("data-file-missing", "bad", file=given.path))
        else:
            notes += [say("data-file-changed", "bad", file=given.path)] if files[-1] != given else []
    return release.checks.model_copy(update={"files": files}), notes[:5]


@lru_cache(maxsize=2000)
def _described(folder: Path, path: str, version: object) -> GivenFile:
    return GivenFile.of(folder, path)


def own_files(release: Release, code: bytes) -> dict[str, bytes]:
    """The student's data files that their code names, or whose folder it names. The rest may be anything."""
    given = {file.path for file in release.checks.files}
    entries: list[Entry] = []
    for path in sorted(release.folder.iterdir()):
        if path.is_file() and os.fsencode(path.name) in code:
            entries.append(Entry((path.name,), "file", path.stat().st_size, path.read_bytes))
        elif path.is_dir() and any(quote + os.fsencode(path.name) in code for quote in (b'"', b"'", b"./")):
            entries += [
                entry.at(path.name, *entry.path)
                for entry, _ in zip(walk(path), range(MAX_FILES), strict=False)
            ]
    own = [entry for entry in entries if entry.name not in given]
    read = small_data(own, release.checks.limits.submission_mb * 2**20)
    return {entry.name: content for entry, content in read.items()}


def answer_files(release: Release) -> dict[str, bytes]:
    """Those files in the folder that are answers themselves."""
    paths = (release.folder / name for check in release.checks.exercises if (name := check.spec.answer_file))
    entries = [
        Entry((path.name,), "file", path.stat().st_size, path.read_bytes) for path in paths if path.is_file()
    ]
    read = small_data(entries, release.checks.limits.submission_mb * 2**20)
    return {entry.name: read.get(entry, b"") for entry in entries}
