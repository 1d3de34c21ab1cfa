"""The files that student code finds in its working directory: the given ones, and the student's own.

In a fast run a given file is a link to the one copy that all submissions share. Code that writes to it gets a copy
of its own, which lasts until the statement or call ends. A faithful run has copies from the start, and what the
code does to them stays. See `autograder.engine.doubts`.
"""

import os
import re
import shutil
import sys
from collections.abc import Mapping
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from autograder.runner.failures import Failure

_WRITING = os.O_WRONLY | os.O_RDWR
_NO_FILE = re.compile(
    r"No such file|not found|not exist|not find|unable to open|No module named", re.IGNORECASE
)


class Workspace:
    def __init__(self, given: Mapping[str, str], own: Mapping[str, bytes], faithful: bool) -> None:
        """`given` maps each file's path here to the path of the shared copy."""
        self._root, self._faithful = Path.cwd(), faithful
        self._given = {str(self._root / path): source for path, source in given.items()}
        self._unread = {str(self._root / path) for path, content in own.items() if not content}
        self._stamps: dict[str, object] = {}
        self._touched: set[str] = set()
        self._noted: dict[str, None] = {}
        for path in self._given:
            self._place(path)
        for path, content in own.items():
            # A name may be too long, or be taken by a given file or folder.
            with suppress(OSError, ValueError):
                if content and not (self._root / path).exists():
                    (self._root / path).parent.mkdir(parents=True, exist_ok=True)
                    (self._root / path).write_bytes(content)
        if self._given or self._unread:
            sys.addaudithook(self._audit)

    def modules(self) -> dict[str, str]:
        """The source of each given module, by the name under which it is imported."""
        paths = (Path(path).relative_to(self._root) for path in self._given if path.endswith(".py"))
        return {
            ".".join(parts).removesuffix(".__init__"): decode_source(path.read_bytes())
            for path in paths
            if all(map(str.isidentifier, parts := path.with_suffix("").parts))
        }

    def tidy(self, failure: Failure | None = None) -> list[str]:
        """After a statement or call. Returns the causes of doubt, if it has met with files other than at home."""
        touched, self._touched = self._touched, set()
        error = failure["message"] if failure else ""
        if failure and failure.get("is_closed_library"):
            self._noted["library_closed"] = None
        if not self._faithful:
            for path in touched:
                if _stamp(path) != self._stamps[path]:
                    self._noted["file_restored"] = None
                    with suppress(OSError):
                        self._place(path)
            # A library that writes without Python's help is refused, and names the file.
            # A file that is missing may be one that a statement which was left out would have made.
            if _NO_FILE.search(error) or (error and any(Path(path).name in error for path in self._given)):
                self._noted["file_restored"] = None
        self._touched.clear()
        noted, self._noted = list(self._noted), {}
        return noted

    def _place(self, path: str) -> None:
        file, source = Path(path), self._given[path]
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink(missing_ok=True)
        # Without a sandbox, nothing may keep code from writing through a link.
        if self._faithful or os.name != "posix" or os.access(source, os.W_OK):
            shutil.copyfile(source, path)
        else:
            file.symlink_to(source)
        self._stamps[path] = _stamp(path)

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "open":
            if (path := _absolute(args[0])) in self._given and args[2] & _WRITING:
                self._unlink(path, keep_content=not args[2] & os.O_TRUNC)
            elif path in self._unread and not args[2] & _WRITING and not os.path.lexists(path):
                self._noted["file_unread"] = None
        elif event == "sqlite3.connect" and (path := _absolute(args[0])) in self._given:
            self._unlink(path, keep_content=True)
        elif event in ("os.remove", "os.rename", "shutil.rmtree", "shutil.move"):
            self._touched.update(self._given)

    def _unlink(self, path: str, keep_content: bool) -> None:
        """Puts a file of the student's own in a link's place."""
        self._touched.add(path)
        if (file := Path(path)).is_symlink():
            file.unlink()
            if keep_content:
                shutil.copyfile(self._given[path], path)


def _absolute(path: object) -> str:
    return os.path.abspath(os.fsdecode(path)) if isinstance(path, str | bytes | os.PathLike) else ""  # noqa: PTH100


def _stamp(path: str) -> object:
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return status.st_ino, status.st_mode, status.st_size, status.st_mtime_ns
