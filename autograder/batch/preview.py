"""What grading into an output folder would change, with nothing written there."""

import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from autograder.batch.changes import Change
from autograder.batch.run import Options, Progress, grade_class
from autograder.batch.store import Store
from autograder.course import Course
from autograder.errors import UsageError
from autograder.submissions.model import LazySubmission


def preview(
    course: Course,
    assignment: str,
    submissions: Sequence[LazySubmission],
    out: Path,
    options: Options,
    progress: Progress,
) -> tuple[list[Change], list[str]]:
    """The scores that would move, and the run's warnings. It grades into a copy of the folder's records."""
    if not Store(out).has_records():
        raise UsageError(f"Nothing has been graded into {out} yet, so there is nothing to compare with.")
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(Store(out).state, Store(Path(copy)).state, ignore=shutil.ignore_patterns("lock"))
        options = replace(options, protect=[*options.protect, out])
        graded = grade_class(course, assignment, submissions, Path(copy), options, progress)
    return graded.changes, graded.warnings
