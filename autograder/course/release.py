"""What students get: the sheet and the public checks."""

from pathlib import Path
from typing import Any

import numpy as np

from autograder import wire
from autograder.checks.values import matches
from autograder.course import sheet
from autograder.course.course import Course
from autograder.engine.released import CHECKS_NAME, dump_checks
from autograder.files import write_atomically

# Results differ in their last digits from one processor to the next, and more so in float32.
_SAME_NUMBER = 1e-12
_SAME_TENSOR = 1e-4
# A long search in a network magnifies those differences without bound. These results of one decide no verdict.
_ONLY_SHOWN = {"training": "optimum", "fit": "losses"}


def release_files(course: Course, name: str) -> dict[str, bytes]:
    assignment = course.assignment(name)
    cells = sheet.sheet_cells(assignment, course.config)
    return {
        f"{name}.ipynb": sheet.notebook(cells).encode(),
        f"{name}.py": sheet.script(cells).encode(),
        CHECKS_NAME: dump_checks(assignment.freeze(course.config, secret=None)),
    }


def stale_files(course: Course, name: str) -> dict[Path, bytes]:
    """The released files that differ from what the source gives now, with their new content."""
    files = {
        course.release_folder(name) / file: content for file, content in release_files(course, name).items()
    }
    return {path: content for path, content in files.items() if not _is_current(path, content)}


def build(course: Course, name: str) -> Path:
    for path, content in stale_files(course, name).items():
        write_atomically(path, content)
    return course.release_folder(name)


def _is_current(path: Path, content: bytes) -> bool:
    if not path.is_file():
        return False
    if path.name != CHECKS_NAME:
        return path.read_bytes() == content
    try:
        with np.errstate(all="ignore"):
            return _is_same(wire.loads(path.read_bytes()), wire.loads(content))
    except wire.WireError:
        return False


def _is_same(old: Any, new: Any, tolerance: float = _SAME_NUMBER) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        if (shown := _ONLY_SHOWN.get(str(new.get("kind")))) and old.get("kind") == new["kind"]:
            for case in (*old["cases"], *new["cases"]):
                case["expected"].pop(shown, None)
        in_float32 = ("cases", "mistakes") if new.get("kind") in ("module", "training", "fit") else ()
        return old.keys() == new.keys() and all(
            _is_same(old[key], new[key], _SAME_TENSOR if key in in_float32 else tolerance) for key in new
        )
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        return len(old) == len(new) and all(_is_same(a, b, tolerance) for a, b in zip(old, new, strict=True))
    return matches(old, new, tolerance, nan_alike=True)
