"""A digest of the software that a verdict depends on, on the judge's side and on the student's."""

import hashlib
import os
import site
import stat
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import autograder

_NEVER_RUN = ("__pycache__", ".h", ".hpp", ".cuh")
"""Bytecode follows its source, and three of PyTorch's four files are C headers."""


def environment_digest(libraries: Iterable[str]) -> str:
    """Of Python, our own code, the version of every installed package, and the files of `libraries`.

    A student may import any installed package. One in `libraries` may be edited without a new version.
    """
    folders = {
        *site.getsitepackages(),
        *(p for p in sys.path if Path(p).name in ("site-packages", "dist-packages")),
    }
    installed = sorted({path.name for folder in folders for path in Path(folder).glob("*-info")})
    files = sorted(stamp for library in libraries for place in _places(library) for stamp in _stamps(place))
    return hashlib.sha256(ascii((sys.version, _own_code(), installed, files)).encode()).hexdigest()


@cache
def _own_code() -> list[str]:
    files = sorted(Path(autograder.__file__).parent.rglob("*.py"))
    return [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]


def _places(library: str) -> list[str]:
    spec = find_spec(library.partition(".")[0])
    if spec is None:
        return []
    return list(spec.submodule_search_locations or ([str(spec.origin)] if spec.has_location else []))


def _stamps(place: str) -> Iterator[tuple[str, int, int]]:
    """Each file's path, size and time of change, since reading all of PyTorch would take seconds."""
    pending, seen = [place], set()
    while pending:
        path = pending.pop()
        try:
            status = os.stat(path)  # noqa: PTH116 (there are tens of thousands)
            if not stat.S_ISDIR(status.st_mode):
                yield path, status.st_size, status.st_mtime_ns
            elif (identity := (status.st_dev, status.st_ino)) not in seen:
                seen.add(identity)
                pending += sorted(own.path for own in os.scandir(path) if not own.name.endswith(_NEVER_RUN))
        except OSError:
            continue
