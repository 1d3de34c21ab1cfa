"""The files that come with an assignment: data, images and given modules. See docs/data.md."""

import ast
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path, PurePosixPath

from autograder.errors import AuthorError
from autograder.parsing import parse_python
from autograder.submissions.archive import is_litter

MOST_FILES = 1000
"""Each is linked for every submission, and students may hand them all back."""


@dataclass
class DataFiles:
    """What an assignment has declared, by POSIX path from its folder."""

    folder: Path
    named: dict[str, bool] = field(default_factory=dict)
    """Each file or folder that `data` was called with, and whether it is hidden."""

    @property
    def hidden(self) -> list[str]:
        return self._files(hidden=True)

    @property
    def released(self) -> list[str]:
        """What is hidden stays so in a folder that is released."""
        return sorted(set(self._files(hidden=False)).difference(self.hidden))

    def _files(self, hidden: bool) -> list[str]:
        paths = (self.folder / name for name, is_hidden in self.named.items() if is_hidden == hidden)
        return sorted({file.relative_to(self.folder).as_posix() for path in paths for file in _within(path)})

    def check(self, reserved: list[str]) -> None:
        """`reserved` are the names of the files that the release has anyway."""
        released = self.released
        if len(released) > MOST_FILES:
            raise AuthorError(
                f"{len(released)} files would be released, and the limit is {MOST_FILES}. Pack them into one, "
                "such as an .npz or a .zip"
            )
        hidden = {(self.folder / name).resolve() for name in self.hidden}
        for name in released:
            path = self.folder / name
            if name.lower() in map(str.lower, reserved):
                raise AuthorError(f"the release has a {name} of its own. Give the data file another name")
            if path.resolve() in hidden:
                raise AuthorError(f"{name} would be released, but it is a link to a hidden file")
            if path.suffix == ".py" and b"autograder.authoring" in path.read_bytes():
                raise AuthorError(
                    f"{name} declares exercises, so releasing it would give away their solutions"
                )


_declared: ContextVar[DataFiles | None] = ContextVar("declared", default=None)


class DataPath(type(Path())):  # type: ignore[misc]
    """A path that `data` returned, or that was made from one."""


def data(name: str, *, hidden: bool = False) -> Path:
    """Declares a file or folder that lies in the assignment's folder, and returns its path.

    It is released, and students open it as `name`. With `hidden`, it stays with the judge.
    """
    if (files := _declared.get()) is None:
        raise AuthorError("call data(...) at the top level of your file, and use the path that it returns")
    relative = PurePosixPath(name)
    if relative.is_absolute() or ".." in relative.parts or not relative.parts or "\\" in str(name):
        raise AuthorError(f'data takes a path inside {files.folder}, such as "train.csv" or "images/cat.png"')
    path = files.folder / relative
    if not any(_within(path)):
        raise AuthorError(f"there is no file {path}")
    if files.named.setdefault(relative.as_posix(), bool(hidden)) != bool(hidden):
        raise AuthorError(f"{name} is declared both as hidden and as released")
    found: Path = DataPath(path)
    return found


def _within(path: Path) -> Iterator[Path]:
    if path.is_dir():
        for entry in sorted(path.iterdir()):
            if not is_litter(entry.name, entry.is_dir()):
                yield from _within(entry)
    elif path.is_file():
        yield path


_by_folder: dict[Path, DataFiles] = {}


@contextmanager
def collecting_data(folder: Path) -> Iterator[DataFiles]:
    files = _by_folder[folder] = DataFiles(folder)
    token = _declared.set(files)
    try:
        yield files
    finally:
        _declared.reset(token)


def place_of(path: Path) -> tuple[str, bool]:
    """Of a path from `data`: the path from its assignment's folder, and whether it is hidden."""
    for folder, files in _by_folder.items():
        if path.is_relative_to(folder):
            name = path.relative_to(folder)
            hidden = (own for own, is_hidden in files.named.items() if is_hidden)
            return name.as_posix(), any(map(name.is_relative_to, hidden))
    raise AuthorError(f"{path} lies outside the assignment's folder. Declare the file with data(...)")


def students_path(path: Path) -> str:
    """How students name a path from `data`."""
    name, is_hidden = place_of(path)
    if is_hidden:
        raise AuthorError(f"{name} is hidden, so no solution and no code that students get can use it")
    return name


def named_in_source(folder: Path) -> set[str]:
    """What the assignment's files call `data` with, as far as their text shows. Nothing is run."""
    return {name for file in folder.glob("[!.]*.py") for name in _arguments(file.read_bytes())}


@lru_cache(maxsize=64)
def _arguments(source: bytes) -> list[str]:
    if b"data(" not in source or b"autograder" not in source:
        return []
    try:
        calls = [node for node in ast.walk(parse_python(source)) if isinstance(node, ast.Call) and node.args]
    except (SyntaxError, ValueError):
        return []
    ours = ("data", "authoring.data", "autograder.authoring.data")
    return [str(getattr(call.args[0], "value", "")) for call in calls if ast.unparse(call.func) in ours]


@contextmanager
def among_data(folder: Path) -> Iterator[None]:
    """Lets an author's code open data files and import given modules as a student's does."""
    if str(folder) in sys.path or not named_in_source(folder):
        yield
        return
    known, writes_none = set(sys.modules), sys.dont_write_bytecode
    sys.path.append(str(folder))
    sys.dont_write_bytecode = True
    try:
        with chdir(folder):
            yield
    finally:
        sys.dont_write_bytecode = writes_none
        # Another assignment may give another module of the same name.
        for name in [name for name in sys.modules.keys() - known if _is_from(folder, name)]:
            del sys.modules[name]
        sys.path.remove(str(folder))
        sys.path_importer_cache.pop(str(folder), None)


def _is_from(folder: Path, module: str) -> bool:
    top = module.partition(".")[0]
    spec = getattr(sys.modules.get(top), "__spec__", None)
    places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
    return str(folder / top) in places or str(folder / f"{top}.py") in places
