"""The files that were released with a sheet, and recognising them in a hand-in."""

import hashlib
import posixpath
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Self

from autograder.files import digest_of
from autograder.results import Data
from autograder.submissions.model import SUFFIXES


class GivenFile(Data):
    path: str
    """As student code opens it."""
    sha256: str
    size: int

    @classmethod
    def of(cls, folder: Path, path: str) -> Self:
        return cls(path=path, sha256=digest_of(folder / path), size=(folder / path).stat().st_size)


def without_given(files: Mapping[str, bytes], given: Sequence[GivenFile]) -> dict[str, bytes]:
    """The student's own files. A given module that they have changed is theirs only if they have no other code."""
    if not given:
        return dict(files)
    paths, digests = {file.path for file in given}, {file.sha256 for file in given}
    names = {posixpath.basename(path) for path in paths if not path.lower().endswith(SUFFIXES)}
    changed = {
        name: content
        for name, content in files.items()
        if not content or hashlib.sha256(content).hexdigest() not in digests
    }
    # A zip stands for a folder of its name, and an LMS may flatten folders.
    own = {
        name: content
        for name, content in changed.items()
        if given_path(name, paths) is None and names.isdisjoint(name.split("/"))
    }
    code = {name: content for name, content in changed.items() if name.lower().endswith(SUFFIXES)}
    return own if own.keys() & code.keys() else own | code


def changed_modules(files: Mapping[str, bytes], given: Sequence[GivenFile]) -> list[str]:
    """The given modules that were handed in with other content. Line ends do not count."""
    digests = {file.path: file.sha256 for file in given if file.path.endswith(".py")}
    found = set()
    for name, content in files.items():
        if path := given_path(name, set(digests)):
            plain = content.replace(b"\r\n", b"\n")
            forms = (content, plain, plain.replace(b"\n", b"\r\n"))
            if all(hashlib.sha256(form).hexdigest() != digests[path] for form in forms):
                found.add(path)
    return sorted(found)


def given_path(name: str, paths: set[str]) -> str | None:
    """The one of these paths that a handed-in file has, from any of the folders that it lies in."""
    parts = name.split("/")
    return next((path for at in range(len(parts)) if (path := "/".join(parts[at:])) in paths), None)


def own_data(files: Mapping[str, bytes], program: str, given: Sequence[GivenFile]) -> dict[str, bytes]:
    """The files other than code, by their path from the program's folder or, outside that, from the top."""
    home, found = PurePosixPath(program).parent, {}
    for name, content in sorted(files.items(), key=lambda item: PurePosixPath(item[0]).is_relative_to(home)):
        path = PurePosixPath(name)
        if not name.lower().endswith(SUFFIXES) and ".." not in path.parts and not path.is_absolute():
            found[str(path.relative_to(home) if path.is_relative_to(home) else path)] = content
    for file in given:
        found.pop(file.path, None)
    return found
