"""Opens what the instructor gave as SUBMISSIONS, and finds out what it is."""

import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from autograder.config import Config
from autograder.errors import UsageError
from autograder.lms.canvas import Canvas
from autograder.lms.download import Download, Request, printable
from autograder.lms.ilias import Ilias
from autograder.lms.moodle import Moodle
from autograder.lms.plain import list_plain
from autograder.lms.table import MAX_MB
from autograder.submissions import archive
from autograder.submissions.archive import ArchiveError, Entry
from autograder.submissions.folder import Listing, list_folder

_ADAPTERS: dict[str, type[Download]] = {"moodle": Moodle, "canvas": Canvas, "ilias": Ilias}
_MOST_WRAPPERS = 4


@dataclass(frozen=True)
class Source:
    listing: Listing
    download: Download | None = None

    def lines(self) -> Iterator[str]:
        """What was found, for the instructor."""
        if download := self.download:
            count = len(self.listing.submissions)
            yield f"Found a download from {download.lms} with {count} submission{'s' * (count != 1)}."
            if download.target:
                yield printable(f"Worksheet: {download.target}.")


@contextmanager
def open_source(
    path: Path,
    assignment: str,
    config: Config,
    worksheet: Path | None = None,
    column: str | None = None,
    lms: str | None = None,
    *,
    ignore: Path | None = None,
) -> Iterator[Source]:
    """A folder or a zip. Its submissions can be loaded until this is left.

    `lms` is "moodle", "canvas", "ilias" or "none" where it is not to be guessed. `ignore` is the output folder.
    """
    with ExitStack() as stack:
        try:
            entries = (
                _list_folder(path, ignore)
                if path.is_dir()
                else _list_zip(stack.enter_context(io.FileIO(path)))
            )
            request = Request(assignment, _read_worksheet(worksheet), column)
            download = None if lms == "none" else _recognise(entries, request, lms)
            if download:
                archive.check_size(entries)
        except ArchiveError as error:
            raise UsageError(f"{path} {printable(str(error))}. Nothing was graded.") from None
        except OSError as error:
            raise UsageError(f"{error.filename or path} cannot be read: {error.strerror}.") from None
        if column and not (worksheet and isinstance(download, Canvas)):
            raise UsageError("--column applies only to a download from Canvas with its --worksheet.")
        if download:
            download.check()
            yield Source(Listing([hand_in.lazy(config.limits) for hand_in in download.graded], []), download)
        elif worksheet:
            raise UsageError(
                f"--worksheet needs a download from Moodle, Canvas or ILIAS, and the names in {path} are not"
                " those of one. Give the zip as it came, or name the system with --lms."
            )
        else:
            listing = (
                list_folder(path, assignment, config, ignore)
                if path.is_dir()
                else list_plain(path, entries, assignment, config)
            )
            if not lms and len(listing.submissions) == 1 and any(map(Ilias.resembles, _levels(entries))):
                raise UsageError(
                    f"{path} would be graded as one student's work, but the folders in it are named as ILIAS"
                    " names a class. Add --lms ilias, or --lms none if it is one student's."
                )
            yield Source(listing)


def _list_folder(folder: Path, ignore: Path | None) -> list[Entry]:
    entries = islice(archive.walk(folder, ignore, archive.is_made_by_a_tool), archive.MAX_ENTRIES + 1)
    return sorted(entries, key=lambda entry: entry.path)


def _list_zip(file: io.FileIO) -> list[Entry]:
    entries = archive.list_zip(file)
    archive.check_size(entries)
    if link := next((entry for entry in entries if entry.kind == "link"), None):
        raise ArchiveError(f"holds a link, which no LMS writes: {link.name}")
    return archive.without_litter(entries, archive.is_made_by_a_tool)


def _read_worksheet(path: Path | None) -> tuple[str, bytes] | None:
    if path and path.stat().st_size > MAX_MB * 2**20:
        raise UsageError(f"{path} is larger than {MAX_MB} MB, so it is not a worksheet.")
    return (str(path), path.read_bytes()) if path else None


def _levels(entries: list[Entry]) -> list[list[Entry]]:
    """The entries as seen from the top, and from each folder that wraps them all."""
    levels = [entries]
    while len(levels) <= _MOST_WRAPPERS and (folder := archive.sole_folder(levels[-1])):
        levels.append(archive.below(levels[-1], folder))
    return levels


def _recognise(entries: list[Entry], request: Request, lms: str | None) -> Download | None:
    adapters, levels = [_ADAPTERS[lms]] if lms else list(_ADAPTERS.values()), _levels(entries)
    for level in levels:
        for adapter in adapters:
            if adapter.recognises(level):
                return adapter(level, request)
    if not lms:
        return None
    downloads = (adapters[0](level, request) for level in levels)
    return next((download for download in downloads if download.graded), None) or adapters[0](
        entries, request
    )
