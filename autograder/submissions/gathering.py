"""From the files that one student or team uploaded to the submission that the engine grades."""

import io
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from autograder.config import Limits
from autograder.results import Message, say
from autograder.submissions.archive import UNLISTED, ArchiveError, Entry, list_zip, without_litter
from autograder.submissions.model import SUFFIXES, Submission, is_archive

MAX_FILES = 2000
"""In one hand-in, litter aside."""
MAX_ZIP_MB = 200
"""Of the zip files within one submission, together."""
MAX_DATA_MB = 5
"""Of one data file of the student's own. All of them share `limits.submission_mb` with the code."""
_NEVER_OPENED = (".pdf", ".html", ".docx", ".odt", ".whl", "checks.json")
_ZIP_DEPTH = 2
_ADDED_SUFFIX = re.compile(r"(?i)(?:(?<=\.py)|(?<=\.ipynb))\.(?:txt|json)$")
"""As Notepad or a browser's "Save as" appends one."""
_RENAMED_MODULE = re.compile(r"(?:.+[ _]-[ _])?([^\W\d]\w*)(?:-\d+|-[0-9a-f-]{36}| ?\(\d+\))*\.py")


class _RefusedError(Exception):
    def __init__(self, message: Message) -> None:
        self.message = message


def read_submission(blank: Submission, entries: Iterable[Entry], limits: Limits) -> Submission:
    """`blank` with these files. Whatever is wrong with them costs no one else their result."""
    try:
        files = _read(_Unzipper().unzip(without_litter(entries), _ZIP_DEPTH), limits)
        return replace(blank, files=_with_module_names(files))
    except _RefusedError as refused:
        return replace(blank, refusal=refused.message)
    except OSError as error:
        return replace(blank, refusal=say("folder-unreadable", "bad", reason=error.strerror or ""))


def student_behind(file: str) -> str | None:
    """Whose hand-in a file is that lies among the students' folders, or None if it is not one."""
    path = PurePosixPath(_ADDED_SUFFIX.sub("", file))
    if is_archive(file):
        return path.stem.removesuffix(".tar")
    return path.stem if path.suffix.lower() in (*SUFFIXES, ".pdf") else None


class _Unzipper:
    def __init__(self) -> None:
        self._bytes_left = MAX_ZIP_MB * 2**20
        self._files_left = MAX_FILES

    def unzip(self, entries: list[Entry], depth: int) -> list[Entry]:
        """The files, with each zip replaced by a folder of its name."""
        files = [entry for entry in entries if entry.kind != "folder"]
        self._files_left -= len(files)
        if self._files_left < 0:
            raise _RefusedError(say("folder-too-many-files", "bad", limit=MAX_FILES))
        found = []
        for file in files:
            if file.kind == "file" and file.suffix == ".zip" and depth:
                listed = self._list(file)
                # A data set must not count against the limit. A few of its names are enough for the feedback.
                may_hold_code = any(entry.is_code or is_archive(entry.name) for entry in listed)
                inner = self.unzip(listed if may_hold_code else listed[:10], depth - 1)
                found += [entry.at(*file.path, *entry.path) for entry in inner] or [file]
            else:
                found.append(file)
        return found

    def _list(self, file: Entry) -> list[Entry]:
        self._bytes_left -= file.size
        if self._bytes_left < 0:
            raise _RefusedError(say("folder-zip-too-large", "bad", limit=MAX_ZIP_MB))
        try:
            return without_litter(list_zip(io.BytesIO(file.read())))
        except ArchiveError:
            raise _RefusedError(say("folder-zip-unreadable", "bad", file=file.name)) from None


def _read(entries: list[Entry], limits: Limits) -> dict[str, bytes]:
    entries = [entry.at(*entry.path[:-1], _ADDED_SUFFIX.sub("", entry.path[-1])) for entry in entries]
    code = [entry for entry in entries if entry.is_code]
    for entry in entries:
        if entry.kind == "link" and (not code or entry.suffix in SUFFIXES or entry.path[-1] == UNLISTED):
            raise _RefusedError(say("folder-link", "bad", file=entry.name))
    if sum(entry.size for entry in code) > limits.submission_mb * 2**20:
        raise _RefusedError(say("folder-too-large", "bad", limit=limits.submission_mb))
    data = small_data(entries, limits.submission_mb * 2**20 - sum(entry.size for entry in code))
    files: dict[str, bytes] = {}
    for entry in entries:
        if entry.kind == "file":
            content, path = entry.read() if entry.is_code else data.get(entry, b""), PurePosixPath(entry.name)
            name, copy = entry.name, 1
            while files.setdefault(name, content) != content:
                copy += 1
                name = str(path.with_stem(f"{path.stem} ({copy})"))
    return files


def small_data(entries: list[Entry], bytes_left: int) -> dict[Entry, bytes]:
    """The content of the files that code may open, smallest first, as far as there is room."""
    found = {}
    for entry in sorted(entries, key=lambda entry: (entry.size, entry.path)):
        is_data = entry.kind == "file" and not (entry.is_code or entry.name.lower().endswith(_NEVER_OPENED))
        if is_data and entry.size <= min(bytes_left, MAX_DATA_MB * 2**20):
            with suppress(OSError):
                found[entry] = entry.read()
                bytes_left -= entry.size
    return found


def _with_module_names(files: dict[str, bytes]) -> dict[str, bytes]:
    """An LMS turns helper.py into helper-1.py or "Late - helper.py". If it is imported, undo that."""
    renamed: dict[PurePosixPath, list[str]] = {}
    for name in files:
        path = PurePosixPath(name)
        if match := _RENAMED_MODULE.fullmatch(path.name):
            renamed.setdefault(path.with_stem(match[1]), []).append(name)
    candidates = {names[0]: path for path, names in renamed.items() if len(names) == 1}
    candidates = {name: path for name, path in candidates.items() if name != str(path)}
    if not candidates:
        return files
    code = (content for name, content in files.items() if name.lower().endswith(SUFFIXES))
    lines = re.findall(rb"(?:from|import) [\w., ]+", b"\n".join(code))
    imported = set(re.findall(rb"\w+", b" ".join(lines)))
    restored = {name: str(path) for name, path in candidates.items() if path.stem.encode() in imported}
    return {restored.get(name, name): content for name, content in files.items()}
