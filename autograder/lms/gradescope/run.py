"""Runs in Gradescope's container: `python -m autograder.lms.gradescope.run /autograder [--self-test]`."""

import sys
from datetime import datetime
from pathlib import Path

from pydantic import AwareDatetime

from autograder.engine import Checks, grade
from autograder.engine.released import CHECKS_NAME, read_checks
from autograder.errors import UsageError
from autograder.files import write_atomically
from autograder.lms.gradescope.model import DATA, SETTINGS, Settings, results_json
from autograder.policy.decisions import StudentDecisions, decide
from autograder.results import Data
from autograder.sandbox import Launcher, open_launcher, sandbox_problem
from autograder.submissions.archive import walk
from autograder.submissions.gathering import read_submission
from autograder.submissions.model import Submission

_METADATA = "submission_metadata.json"


class _Dates(Data):
    due_date: AwareDatetime | None = None


class _User(Data):
    assignment: _Dates | None = None


class _Metadata(Data):
    created_at: AwareDatetime | None = None
    assignment: _Dates | None = None
    users: list[_User] = []

    @property
    def extension(self) -> datetime | None:
        """A due date that Gradescope has moved for one of these students."""
        common = self.assignment and self.assignment.due_date
        dates = (user.assignment.due_date for user in self.users if user.assignment)
        return max((date for date in dates if date and common and date > common), default=None)


def _launcher(root: Path, checks: Checks) -> Launcher:
    """Closes all that is secret to other users first, for a container that has no Landlock."""
    private = [
        path for name in ("source", "results", "submission", _METADATA) if (path := root / name).exists()
    ]
    for path in private:
        path.chmod(path.stat().st_mode & 0o700)
    user = "nobody" if sandbox_problem() else None
    return open_launcher(checks.libraries, checks.limits, protect=private, user=user)


def grade_submission(root: Path) -> None:
    settings = Settings.model_validate_json((root / "source" / SETTINGS).read_bytes())
    checks = read_checks(root / "source" / CHECKS_NAME)
    checks = checks.model_copy(update={"folder": str(root / "source" / DATA)})
    with _launcher(root, checks) as launcher:
        submission = read_submission(Submission("student"), walk(root / "submission"), checks.limits)
        launcher.wait_until_ready()
        result = grade(checks, submission, launcher)
    if settings.config.deadline_for(checks.assignment):
        path = root / _METADATA
        metadata = _Metadata.model_validate_json(path.read_bytes()) if path.exists() else _Metadata()
        decisions = StudentDecisions(extension=metadata.extension)
        result = decide(result, settings.config, metadata.created_at, decisions)
    write_atomically(root / "results" / "results.json", results_json(result, settings))


def self_test(root: Path) -> None:
    """Lets the image's build fail, and not the first student's run."""
    with _launcher(root, read_checks(root / "source" / CHECKS_NAME)) as launcher:
        launcher.wait_until_ready()


if __name__ == "__main__":
    try:
        (self_test if "--self-test" in sys.argv else grade_submission)(Path(sys.argv[1]).resolve())
    except UsageError as error:
        sys.exit(f"sigmagrade: {error}")
