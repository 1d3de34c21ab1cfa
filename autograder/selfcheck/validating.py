"""A check cell while nbgrader runs the notebook, which counts a cell as failed only if it writes to stderr.

The verdict comes from the saved notebook, as in grading: the kernel has not seen the cells further down yet.
"""

import sys
import textwrap
from contextlib import suppress
from functools import cache
from pathlib import Path

from autograder.report.text import message_text
from autograder.results import ExerciseResult, Result, say
from autograder.selfcheck.cell_errors import running_shell
from autograder.selfcheck.files import check_file, code_files
from autograder.selfcheck.launching import HeadStart
from autograder.selfcheck.release import Release, open_release
from autograder.submissions.reading import Handout, UnreadableError, read_program

_WIDTH = 82
"""nbgrader cuts off longer lines."""


def report_to_nbgrader(release: Release, name: str) -> None:
    result = _result(release.folder, release.language, _running_notebook(release))
    (exercise,) = (exercise for exercise in result.exercises if exercise.id == name)
    if not exercise.is_done:
        sys.stderr.write(failure_text(exercise, result))


def failure_text(exercise: ExerciseResult, result: Result) -> str:
    status = message_text(say(f"status-{exercise.status}"), result.language)
    lines = [f"{exercise.id}: {status}", *exercise.feedback.split("\n")]
    return "\n".join(
        textwrap.fill(line, _WIDTH, subsequent_indent=line.removesuffix(line.lstrip())) for line in lines
    )


@cache
def _result(folder: Path, language: str, notebook: Path | None) -> Result:
    release = open_release(folder, language)
    with HeadStart(release.checks) as launcher:
        return check_file(release, notebook, launcher)


def _running_notebook(release: Release) -> Path | None:
    """nbgrader does not tell the kernel. It is the one that holds the most of the cells run so far."""
    shell = running_shell()
    run = {cell.strip() for cell in shell.history_manager.input_hist_raw} if shell else set()
    shared = {}
    for path in code_files(release.folder):
        if path.suffix == ".ipynb":
            with suppress(OSError, UnreadableError):
                cells = read_program(path.name, path.read_bytes(), Handout()).cells
                shared[path] = len(run & {cell.source.strip() for cell in cells})
    return max(shared, key=lambda path: (shared[path], -len(path.name)), default=None)
