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
_LITTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "Thumbs.db", "desktop.ini"}
MARKS_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")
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


def walk(folder: Path, ignore: Path | None = None) -> Iterator[Entry]:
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
            yield Entry((*path, "?"), "link")
            continue
        if path and any(child.name in MARKS_OF_AN_ENVIRONMENT for child, _ in children):
            continue
        if path:
            yield Entry(path, "folder")
        for child, status in children:
            own = (*path, _composed(os.fsencode(child.name).decode(errors="backslashreplace")))
            if is_litter(child.name) or child.path == ignored:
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


def is_litter(name: str) -> bool:
    """Whether a file or folder of this name was put there by a tool, not by the student."""
    return name.startswith(".") or name in _LITTER


def without_litter(entries: Iterable[Entry]) -> list[Entry]:
    """In the order of their paths."""
    kept = [entry for entry in entries if not any(map(is_litter, entry.path))]
    environments = {
        entry.path[:depth]
        for entry in kept
        for depth, part in enumerate(entry.path)
        if depth and part in MARKS_OF_AN_ENVIRONMENT
    }
    depths = {len(folder) for folder in environments}
    kept = [entry for entry in kept if not any(entry.path[:depth] in environments for depth in depths)]
    return sorted(kept, key=lambda entry: entry.path)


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
