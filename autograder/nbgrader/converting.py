"""What our versions of nbgrader's converters share."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, partial
from logging import Logger
from pathlib import Path

from nbgrader.converters import BaseConverter, NbGraderException

from autograder.errors import UsageError
from autograder.nbgrader.folders import origins_of, student_folders
from autograder.nbgrader.origin import Origin


@contextmanager
def refusing(log: Logger) -> Iterator[None]:
    """Stops a command as nbgrader does, with the cause and no traceback."""
    try:
        yield
    except UsageError as error:
        log.error("%s", error)
        raise NbGraderException(str(error)) from None


@dataclass(frozen=True)
class HandIn:
    """One student's folder for an assignment of ours."""

    assignment: str
    student: str
    folder: Path
    origins: dict[str, Origin]


def find_work(converter: BaseConverter, step: str, find_ordinary: Callable[[], None]) -> list[HandIn]:
    """Fills the converter's list of notebooks, and returns the folders that are ours.

    Such a folder counts whatever its files are called, since we choose among them later.
    """
    coursedir = converter.coursedir
    origins = cache(partial(origins_of, coursedir))
    folders = student_folders(coursedir, step)
    with refusing(converter.log):
        ours = {
            folder: HandIn(assignment, student, Path(folder), origins(assignment))
            for folder, (assignment, student) in folders.items()
            if any(is_wanted(converter, name) for name in origins(assignment))
        }
    converter.assignments = {}
    if not ours or len(ours) < len(folders):
        find_ordinary()
    for folder, hand_in in ours.items():
        names = {path.stem for path in hand_in.folder.glob("*.ipynb")} | hand_in.origins.keys()
        wanted = sorted(name for name in names if is_wanted(converter, name))
        converter.assignments[folder] = [f"{folder}{os.sep}{name}.ipynb" for name in wanted]
    return list(ours.values())


def is_wanted(converter: BaseConverter, notebook: str) -> bool:
    pattern = converter.coursedir.notebook_id
    return notebook == pattern or fnmatchcase(notebook, pattern)
