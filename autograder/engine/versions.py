"""A tutor's choice among several versions that a student has handed in."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.engine.answer_files import files_named
from autograder.engine.checks import Checks
from autograder.submissions.choosing import rivals_among
from autograder.submissions.given import without_given
from autograder.submissions.model import Submission


def versions(checks: Checks, submission: Submission) -> dict[str, set[str]]:
    """The files that can be chosen, each with those that are then left out."""
    own = without_given(submission.files, checks.files)
    found = rivals_among(own, checks.handout)
    for check in checks.exercises:
        named = files_named(check.spec.answer_file, own) if check.spec.answer_file else {}
        found |= {file: named.keys() - {file} for file in named}
    return {file: rivals for file, rivals in sorted(found.items()) if rivals}


def with_chosen(checks: Checks, submission: Submission, chosen: Sequence[str]) -> Submission:
    """The submission without the rivals of these files. Helpers and other parts of the work stay."""
    if not chosen:
        return submission
    rivals = versions(checks, submission)
    left_out = {rival for file in chosen for rival in rivals.get(file, ())} - set(chosen)
    return replace(submission, files={n: data for n, data in submission.files.items() if n not in left_out})
