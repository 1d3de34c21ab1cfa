"""The files in a zip or a folder, as one list. Nothing is extracted, and content is read on demand."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Literal, Self

from autograder.submissions.model import SUFFIXES

MAX_ENTRIES = 200_000
MAX_GB = 50
"""Unpacked."""
UNLISTED = "?"
"""Stands for the content of a folder that cannot be listed."""
_MADE_BY_A_TOOL = re.compile(
    r"__MACOSX|__pycache__|node_modules|site-packages|Thumbs\.db|desktop\.ini|\.(?:DS_Store|Trash.*|[~#].*|\w+_cache"
    r"|git(?:hub|ignore|keep|attributes)?|hg|svn|venv|conda|cache|local|config|idea|vscode|history|directory"
    r"|ipynb_checkpoints|virtual_documents|sigmagrade)"
)
_VENV = {"pyvenv.cfg", "bin", "Scripts", "include", "Include", "lib64", "share", "etc"}
_ENVIRONMENTS = {
    "pyvenv.cfg": _VENV,
    "conda-meta": _VENV | {"conda-meta", "lib", "Lib", "libs", "Library", "DLLs", "Tools", "man", "ssl"},
}
"""By the name that marks one, what belongs to a Python environment. The student's work may lie beside that."""
_MAX_INDEX_BYTES = 400 * MAX_ENTRIES
_INDEX_RECORD = b"PK\x01\x02"
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError, OSError)


class ArchiveError(Exception):
    """Its text completes "The archive ..."."""


@dataclass(frozen=True, slots=True)
class Entry:
    path: tuple[str, ...]
    kind: Literal["file", "folder", "link"] = "file"
    size: int = 0
    read: Callable[[], bytes] = bytes
    """Raises OSError."""

    @property
    def name(self) -> str:
        return "/".join(self.path)

    @property
    def suffix(self) -> str:
        return "." + self.path[-1].rpartition(".")[2].lower() if "." in self.path[-1] else ""

    @property
    def is_code(self) -> bool:
        return self.kind == "file" and self.suffix in SUFFIXES

    @property
    def folders(self) -> tuple[str, ...]:
        return self.path if self.kind == "folder" else self.path[:-1]

    def at(self, *path: str) -> Self:
        return replace(self, path=path)


Litter = Callable[[str, bool], bool]


def is_made_by_a_tool(name: str, is_folder: bool = False) -> bool:
    """What to pass over among a class's hand-ins. A student's name may begin with a dot."""
    return bool(_MADE_BY_A_TOOL.fullmatch(name)) or (name.startswith("._") and not is_folder)


def is_litter(name: str, is_folder: bool = False) -> bool:
    """What to pass over within one hand-in: also whatever is hidden, unless it is a script or a notebook."""
    return is_made_by_a_tool(name, is_folder) or (
        name.startswith(".") and not name.lower().endswith(SUFFIXES)
    )


def environment_among(names: Iterable[str]) -> set[str]:
    """The names that belong to a Python environment, in a folder that holds these."""
    return {part for name in names for part in _ENVIRONMENTS.get(name, ())}


class _Source(io.BufferedReader):
    """zipfile reads an archive's whole index at once, and takes seconds to parse a million records."""

    is_opening = True

    def read(self, size: int | None = -1) -> bytes:
        if self.is_opening and size and size > _MAX_INDEX_BYTES:
            raise _too_many()
        data = super().read(size)
        if self.is_opening and data.count(_INDEX_RECORD) > MAX_ENTRIES:
            raise _too_many()
        return data


def _too_many() -> ArchiveError:
    return ArchiveError(f"holds more than {MAX_ENTRIES:,} files and folders")


def list_zip(file: io.RawIOBase | io.BytesIO) -> list[Entry]:
    """The entries can be read for as long as `file` is open."""
    source = _Source(file)
    try:
        archive = zipfile.ZipFile(source)
    except _DAMAGE:
        raise ArchiveError("is not a zip file, or its download was cut short") from None
    source.is_opening = False
    entries = (_zip_entry(archive, info) for info in archive.infolist())
    return [entry for entry in entries if entry.path]


def _zip_entry(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Entry:
    name = info.filename.replace("\\", "/")
    if not info.flag_bits & _UTF8_NAME:
        # macOS writes UTF-8 without saying so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    path = tuple(part for part in _composed(name).split("/") if part not in ("", "."))
    if ".." in path or re.match(r"/.|[A-Za-z]:/", name):
        raise ArchiveError(f"holds a path that leads out of it: {name}")
    if stat.S_ISLNK(info.external_attr >> 16):
        return Entry(path, "link")
    if name.endswith("/"):
        return Entry(path, "folder")
    if info.flag_bits & _ENCRYPTED:
        raise ArchiveError("is protected by a password")
    # Only for these two does zipfile keep to the size that we ask for.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ArchiveError("is not compressed with Deflate, the usual method")
    return Entry(path, "file", info.file_size, partial(_unpack, archive, info))


def _unpack(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    try:
        with archive.open(info) as member:
            return member.read(info.file_size + 1)
    except _DAMAGE as error:
        raise OSError(0, "damaged in the zip file") from error


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def text_of(name: str) -> str:
    """A file's name as valid Unicode, whatever bytes it is made of, and however its accents are spelt."""
    return _composed(os.fsencode(name).decode(errors="backslashreplace"))


def walk(folder: Path, ignore: Path | None = None, litter: Litter = is_litter) -> Iterator[Entry]:
    """Leaves out litter and follows no link. A folder that cannot be listed counts as one."""
    ignored = str(ignore.resolve()) if ignore else None
    unread: list[tuple[str, tuple[str, ...]]] = [(str(folder.resolve()), ())]
    while unread:
        place, path = unread.pop()
        try:
            children = [(child, child.stat(follow_symlinks=False)) for child in list(os.scandir(place))]
        except OSError:
            if not path:
                raise
            yield Entry((*path, UNLISTED), "link")
            continue
        environment = environment_among(child.name for child, _ in children)
        if path:
            yield Entry(path, "folder")
        for child, status in children:
            own = (*path, text_of(child.name))
            if (
                litter(child.name, stat.S_ISDIR(status.st_mode))
                or child.name in environment
                or child.path == ignored
            ):
                continue
            if stat.S_ISDIR(status.st_mode):
                unread.append((child.path, own))
            elif stat.S_ISREG(status.st_mode):
                yield Entry(own, "file", status.st_size, Path(child.path).read_bytes)
            else:
                yield Entry(own, "link")


def check_size(entries: list[Entry]) -> None:
    if len(entries) > MAX_ENTRIES:
        raise _too_many()
    if sum(entry.size for entry in entries) > MAX_GB * 2**30:
        raise ArchiveError(f"unpacks to more than {MAX_GB} GB")


def without_litter(entries: Iterable[Entry], litter: Litter = is_litter) -> list[Entry]:
    """In the order of their paths."""
    entries = list(entries)
    marks: dict[tuple[str, ...], set[str]] = {}
    for entry in entries:
        for depth, part in enumerate(entry.path):
            if part in _ENVIRONMENTS:
                marks.setdefault(entry.path[:depth], set()).update(_ENVIRONMENTS[part])
    depths = {len(folder) for folder in marks}

    def is_kept(entry: Entry) -> bool:
        folders = len(entry.folders)
        return not any(
            litter(part, depth < folders) or (depth in depths and part in marks.get(entry.path[:depth], ()))
            for depth, part in enumerate(entry.path)
        )

    return sorted(filter(is_kept, entries), key=lambda entry: entry.path)


def below(entries: Iterable[Entry], *folder: str) -> list[Entry]:
    """What lies in this folder, with paths that start there."""
    depth = len(folder)
    return [e.at(*e.path[depth:]) for e in entries if len(e.path) > depth and e.path[:depth] == folder]


def by_top(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """By the first part of their paths."""
    groups: dict[str, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.path[0], []).append(entry)
    return groups


def sole_folder(entries: list[Entry]) -> str | None:
    """The folder that holds everything, as after unpacking a zip or packing a folder."""
    tops = {entry.path[0] for entry in entries if entry.folders or entry.is_code}
    return tops.pop() if len(tops) == 1 and any(entry.folders for entry in entries) else None
