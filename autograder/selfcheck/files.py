"""Checks the student's saved file, just as grading would if it were handed in now."""

import os
import sys
import threading
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from autograder.engine import Checks, grade, unjudged, warm_up
from autograder.engine.answer_files import with_answer_files
from autograder.report.text import localise
from autograder.results import Message, Result, say
from autograder.runner.stand_ins import DISPLAY_LIBRARIES
from autograder.runner.statements import split
from autograder.sandbox import Launcher
from autograder.selfcheck.data import answer_files, as_on_disk, own_files
from autograder.selfcheck.release import Release, refusal
from autograder.submissions.aligning import choose_notebooks
from autograder.submissions.archive import is_litter
from autograder.submissions.choosing import NothingToGradeError, choose_program
from autograder.submissions.model import SUFFIXES, Submission
from autograder.submissions.notebooks import read_cells
from autograder.submissions.reading import Cell, Program, attempted


def check_file(
    release: Release, file: Path | None, launcher: Launcher, only: Collection[str] | None = None
) -> Result:
    """Without a file, it takes the one in the released folder that has been worked on."""
    checks, on_files = as_on_disk(release)
    if checks.notebooks:
        return _check_notebooks(release, file, launcher, only)
    submission = _submission(release, file)
    try:
        program = choose_program(submission.files, checks.handout)
    except NothingToGradeError as nothing:
        reason, *advice = [submission.refusal] if submission.refusal else _reworded(nothing.message)
        status = "review" if submission.refusal else nothing.status
        result, student = unjudged(checks, submission, status, reason, only), submission.student
    else:
        advice = list(_advice_on_imports(program, checks))
        code = "\n".join([*(cell.source for cell in program.cells), *program.helpers.values()])
        if own := own_files(release, code.encode()):
            advice.append(say("data-hand-in-too", "hint", files=", ".join(list(own)[:5])))
            submission = replace(submission, files={**submission.files, **own})
        _warm_up_meanwhile(checks, program, only)
        result, student = grade(checks, submission, launcher, only), Path(program.file).stem
    result = with_answer_files(checks, answer_files(release), result)
    result = result.model_copy(update={"student": student, "notes": [*on_files, *result.notes, *advice]})
    return localise(result, release.language)


def _check_notebooks(
    release: Release, file: Path | None, launcher: Launcher, only: Collection[str] | None
) -> Result:
    """For an assignment that was imported from nbgrader. A file restricts the result to that notebook's cells."""
    checks, on_files = as_on_disk(release)
    submission = _submission(release, file)
    if file and only is None and (chosen := choose_notebooks(submission.files, checks.notebooks)):
        elsewhere = {
            c.id for o in checks.notebooks if o.file not in chosen for c, _ in checks.cells_of(o.file)
        }
        only = [name for name in release.exercises if name not in elsewhere]
    cells = (cell for content in submission.files.values() for cell in read_cells(content) or ())
    code = "\n".join(cell.text for cell in cells if cell.cell_type == "code")
    files = {**own_files(release, code.encode()), **answer_files(release), **submission.files}
    result = grade(checks, replace(submission, files=files), launcher, only)
    return localise(result.model_copy(update={"notes": [*on_files, *result.notes]}), release.language)


def code_files(folder: Path) -> list[Path]:
    paths = (path for path in folder.iterdir() if not is_litter(path.name))
    return sorted(path for path in paths if path.suffix.lower() in SUFFIXES and path.is_file())


def _warm_up_meanwhile(checks: Checks, program: Program, only: Collection[str] | None) -> None:
    """To explain a wrong training loop the judge needs PyTorch. It can load that while the runner does."""
    loops = [c.id for c in checks.exercises if c.spec.judge_imports() and (only is None or c.id in only)]
    cells = [cell for cell in program.cells if any(name in cell.source for name in loops)]
    if "torch" not in sys.modules and attempted(cells, loops):
        threading.Thread(target=try_warm_up, args=[checks]).start()


def try_warm_up(checks: Checks) -> None:
    """If PyTorch is missing or broken, the answers that need it will say so."""
    with suppress(Exception):
        warm_up(checks)


def _submission(release: Release, file: Path | None) -> Submission:
    if file is None:
        if not (paths := code_files(release.folder)):
            raise refusal(say("check-no-code", folder=str(release.folder)), release.language)
        return _read(release, release.checks.assignment, paths)
    if not file.is_file():
        raise refusal(say("check-no-file", file=str(file)), release.language)
    if file.suffix.lower() not in SUFFIXES:
        raise refusal(say("check-not-code", file=str(file)), release.language)
    alone = _read(release, file.stem, [file])
    try:
        program = choose_program(alone.files, release.checks.handout)
    except NothingToGradeError:
        return alone
    scripts = {path.stem: path for path in code_files(release.folder) if path.suffix == ".py"}
    helpers = {
        name: path.read_text("utf-8-sig", "replace")
        for name, path in scripts.items()
        if path.name != file.name
    }
    imported = _imported(program.cells, helpers)
    return _read(release, file.stem, [file, *(scripts[name] for name in helpers if name in imported)])


def _read(release: Release, student: str, paths: list[Path]) -> Submission:
    limit = release.checks.limits.submission_mb
    try:
        if sum(path.stat().st_size for path in paths) > limit * 2**20:
            return Submission(student, refusal=say("folder-too-large", "bad", limit=limit))
        return Submission(
            student, {os.fsencode(path.name).decode(errors="replace"): path.read_bytes() for path in paths}
        )
    except OSError as error:
        return Submission(student, refusal=say("folder-unreadable", "bad", reason=error.strerror or ""))


def _reworded(reason: Message) -> list[Message]:
    """Grading speaks of what was handed in."""
    if reason.key == "file-untouched":
        return [say("check-untouched", "hint", **reason.args)]
    return [reason, say("check-choose", "hint")] if reason.key == "file-several" else [reason]


def _imported(cells: list[Cell], helpers: Mapping[str, str]) -> set[str]:
    """The top-level modules that these cells import, also by way of the student's own files."""
    found: set[str] = set()
    pending = [cell for cell in cells if "import" in cell.source]
    while pending:
        cell = pending.pop()
        new = {name for statement in split(cell.source, cell.number) for name in statement.libraries} - found
        pending += [Cell(None, helpers[name]) for name in new if name in helpers]
        found |= new
    return found


def _advice_on_imports(program: Program, checks: Checks) -> Iterator[Message]:
    """What would make this computer and the grader's differ."""
    provided = list(dict.fromkeys(library.partition(".")[0] for library in checks.libraries))
    given = {file.path.partition("/")[0].removesuffix(".py") for file in checks.files}
    everywhere = {"autograder", *given, *DISPLAY_LIBRARIES, *sys.stdlib_module_names}
    for name in sorted(_imported(program.cells, program.helpers)):
        if name in program.helpers:
            yield say("check-helper", "hint", file=f"{name}.py")
        elif name in provided and find_spec(name) is None:
            yield say("check-not-installed", "bad", name=name)
        elif name not in provided and name not in everywhere:
            yield say("check-foreign-library", "hint", name=name, libraries=", ".join(provided))
