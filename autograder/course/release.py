"""What students get: the sheet, the public checks and the data files."""

from pathlib import Path
from typing import Any

import numpy as np

from autograder import __version__
from autograder.course import sheet
from autograder.course.bundle import bundle_cell
from autograder.course.course import Course
from autograder.course.imported_release import released_notebooks
from autograder.course.libraries import optional_libraries
from autograder.course.solutions import require_solutions_to_pass
from autograder.engine import Checks, ExerciseCheck
from autograder.engine.released import CHECKS_NAME, as_plain_data, dump_checks
from autograder.errors import UsageError
from autograder.files import write_atomically
from autograder.values import wire
from autograder.values.compare import matches


def release_files(course: Course, name: str, earlier: Path | None = None) -> dict[str, bytes]:
    """The checks in the folder of an `earlier` release are kept if they differ by rounding alone."""
    assignment = course.assignment(name)
    cells = sheet.sheet_cells(assignment, course.config)
    checks = dump_checks(assignment.freeze(course.config, secret=None))
    if earlier and (kept := _content(earlier / CHECKS_NAME)) and _are_same_checks(kept, checks):
        checks = kept
    files = {
        CHECKS_NAME: checks,
        **{file: (assignment.folder / file).read_bytes() for file in assignment.data.released},
    }
    if assignment.notebooks:
        if course.config.settings_for(name).self_contained:
            raise UsageError(f"{name} was imported from nbgrader, and so cannot be self_contained.")
        return released_notebooks(assignment.notebooks, cells) | files
    script = sheet.script(cells)
    if course.config.settings_for(name).self_contained:
        first_code = next(at for at, cell in enumerate(cells) if cell.role != "text")
        cells.insert(
            first_code, bundle_cell(files, optional_libraries(assignment.folder.glob("*.py")), course.config)
        )
    return {f"{name}.ipynb": sheet.notebook(cells).encode(), f"{name}.py": script.encode(), **files}


def stale_files(course: Course, name: str) -> dict[Path, bytes]:
    """The released files that differ from what the source gives now, with their new content."""
    folder = course.release_folder(name)
    return _stale(folder, release_files(course, name, folder))


def warnings(course: Course, name: str) -> list[str]:
    """For a regrade: whether students check their work against something else than it is now graded by."""
    if not course.release_folder(name).is_dir() or not (stale := stale_files(course, name)):
        return []
    return [
        f"The released {', '.join(path.name for path in stale)} in {course.release_folder(name)} no longer "
        "matches these checks, so the self-check may disagree with grading. Run: autograder build"
    ]


def _stale(folder: Path, files: dict[str, bytes]) -> dict[Path, bytes]:
    return {folder / file: content for file, content in files.items() if _content(folder / file) != content}


def build(course: Course, name: str) -> Path:
    folder = course.release_folder(name)
    files = release_files(course, name, folder)
    require_solutions_to_pass(course.root / "reference" / name, files[CHECKS_NAME])
    stale = _stale(folder, files)
    write_files(course, name, folder, {file: own for file, own in files.items() if folder / file in stale})
    return folder


def write_files(course: Course, name: str, folder: Path, files: dict[str, bytes]) -> None:
    """Also removes the copy that an earlier release has left of a file that is hidden now."""
    try:
        for file, content in files.items():
            write_atomically(folder / file, content)
        for file in course.assignment(name).data.hidden:
            (folder / file).unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"{folder} cannot be written: {error.strerror}") from None


def _content(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def _are_same_checks(earlier: bytes, content: bytes) -> bool:
    if earlier == content:
        return True
    try:
        old, new = (Checks.model_validate(wire.loads(data)) for data in (earlier, content))
    except ValueError:
        return False
    same_version = wire.loads(earlier).get("made_with") == __version__
    return (
        same_version and _outline(old) == _outline(new) and all(map(_is_same, old.exercises, new.exercises))
    )


def _outline(checks: Checks) -> dict[str, Any]:
    return checks.model_dump(exclude={"exercises": {"__all__": {"spec"}}})


def _is_same(old: ExerciseCheck, new: ExerciseCheck) -> bool:
    """Results differ in their last digits from one processor to the next, and more so in float32."""
    (before, _), (now, tolerance) = old.spec.for_comparison(), new.spec.for_comparison()
    settings = [
        {name: own for name, own in dict(spec).items() if isinstance(own, float)} for spec in (before, now)
    ]
    with np.errstate(all="ignore"):
        return settings[0] == settings[1] and matches(
            as_plain_data(before), as_plain_data(now), tolerance, nan_alike=True
        )
