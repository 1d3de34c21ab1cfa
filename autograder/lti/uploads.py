"""Whether a student may hand in, and storing what they hand in."""

import hashlib
import io
import math
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import PurePosixPath

from autograder.lti.answerless import check_for_answers
from autograder.lti.models import Attempt, Student, Upload
from autograder.lti.refusals import Refusal, printable
from autograder.lti.site import catalogue, site
from autograder.lti.standing import locked
from autograder.policy.decisions import StudentDecisions, deadline_of
from autograder.submissions.archive import Entry
from autograder.submissions.gathering import read_submission
from autograder.submissions.model import SUFFIXES, Submission

_MINUTE = timedelta(minutes=1)


@dataclass(frozen=True)
class Terms:
    """What holds for an upload by this student at this moment."""

    deadline: datetime | None
    days_late: int
    percent_lost: float
    used: int
    allowed: int | None

    @property
    def obstacle(self) -> str | None:
        # Work that could earn nothing is refused: where the last attempt counts, it would wipe out the score.
        if self.days_late and self.percent_lost >= 100:
            return "lti-closed"
        return "lti-no-attempts-left" if self.allowed is not None and self.used >= self.allowed else None


def terms_for(student: Student, now: datetime) -> Terms:
    config, assignment = catalogue().config, student.activity.assignment
    deadline = deadline_of(assignment, config, StudentDecisions(extension=student.extension))
    policy, limit = config.late_policy_for(assignment), config.settings_for(assignment).attempts
    days_late = policy.days_late(now, deadline) if deadline else 0
    used = student.attempts.filter(is_free=False).count()
    return Terms(
        deadline, days_late, policy.percent_lost(days_late), used, limit and limit + student.extra_attempts
    )


def hand_in(student: Student, name: str, content: bytes, now: datetime) -> tuple[Attempt, bool]:
    """The attempt, committed, and whether it is new. A double click or a resent form costs no attempt."""
    name = _checked_name(name, content, student.activity.assignment)
    digest = hashlib.sha256(PurePosixPath(name).suffix.lower().encode() + content).hexdigest()
    with locked(student.pk) as student:
        last = student.attempts.last()
        if last and last.digest == digest and not last.is_free:
            return last, False
        if obstacle := terms_for(student, now).obstacle:
            raise Refusal(403, obstacle)
        _check_rate(student, now)
        attempt = student.attempts.create(
            number=last.number + 1 if last else 1, filename=name, digest=digest, submitted_at=now
        )
        Upload.objects.create(attempt=attempt, content=content)
    return attempt, True


def as_one_file(files: Sequence[tuple[str, bytes]]) -> tuple[str, bytes]:
    """Several files are kept as a zip, named after the main one. The same files give the same zip."""
    if len(files) == 1:
        return files[0]
    named = {printable(name, 200): content for name, content in files}
    if len(named) < len(files) or not named:
        raise Refusal(400, "lti-same-name" if named else "lti-no-file")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in sorted(named.items()):
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    main = max(named, key=lambda name: (name.endswith(".ipynb"), name.endswith(".py"), len(named[name])))
    return f"{PurePosixPath(main).stem}+{len(named) - 1}.zip", packed.getvalue()


def as_submission(student: str, name: str, content: bytes) -> Submission:
    """A zip stands for the files in it."""
    if not name.lower().endswith(".zip"):
        return Submission(student, {name: content})
    entry = Entry(("upload.zip",), "file", len(content), lambda: content)
    unzipped = read_submission(Submission(student), [entry], catalogue().config.limits)
    files = {path.removeprefix(f"{entry.name}/"): own for path, own in unzipped.files.items()}
    return replace(unzipped, files=files)


def too_large() -> Refusal:
    return Refusal(413, "lti-too-large", limit=catalogue().config.limits.submission_mb)


def _checked_name(name: str, content: bytes, assignment: str) -> str:
    """Refuses what plainly cannot be graded, before it uses up an attempt. Nothing is run."""
    name = printable(name, 255)
    if len(content) > catalogue().upload_bytes:
        raise too_large()
    if not name.lower().endswith((*SUFFIXES, ".zip")):
        raise Refusal(400, "lti-wrong-type", file=name)
    if not content.strip():
        raise Refusal(400, "lti-empty", file=name)
    if (submission := as_submission("", name, content)).refusal:
        raise Refusal(400, submission.refusal)
    check_for_answers(name, submission.files, assignment)
    return name


def _check_rate(student: Student, now: datetime) -> None:
    limit = site().uploads_per_minute
    recent = list(
        student.attempts.filter(submitted_at__gt=now - _MINUTE).values_list("submitted_at", flat=True)
    )
    if len(recent) >= limit:
        seconds = math.ceil((recent[-limit] + _MINUTE - now).total_seconds())
        raise Refusal(429, "lti-too-fast", limit=limit, seconds=seconds)
