from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest

from autograder.config import Config
from autograder.lms.source import open_source
from autograder.lms.upload import write_upload
from autograder.results import ExerciseResult, Result
from tests.lms.samples import from_csv, refusal_of, to_csv, unzipped, zipped

CONFIG = Config(secret_seed="for the tests", limits={"submission_mb": 1}, timezone="Europe/Berlin")


@dataclass
class Trip:
    lms: str | None
    submissions: dict
    warnings: list
    folder: Path
    remarks: dict

    @property
    def grades(self):
        return from_csv((self.folder / "grades.csv").read_bytes())

    @property
    def feedback(self):
        return unzipped((self.folder / "feedback.zip").read_bytes())

    def listed(self, words):
        return [name for sentence, names in self.remarks.items() if words in sentence for name in names]


def result_of(submission):
    """The adapters read only results. Here a file's text is its score out of 3."""
    file, text = next(((name, text) for name, text in submission.files.items() if text), (None, b"0"))
    is_open = bool(refusal_of(submission)) or text in (b"review", b"grader_error")
    score = 0 if is_open else float(text)
    status = "grader_error" if text == b"grader_error" else "review" if is_open else "partial"
    exercise = ExerciseResult(id="task", status=status, score=score, max_score=3, feedback=f"Worth {score}")
    return Result(
        assignment="starter",
        student=submission.student,
        file=file,
        score=score,
        max_score=3,
        exercises=[exercise],
    )


@pytest.fixture
def trip(tmp_path):
    """From a download, given as a path, a zip's bytes or its files, to the upload, without the engine."""

    def run(download, sheet=None, result_of=result_of, **options):
        if not isinstance(download, Path):
            content = download if isinstance(download, bytes) else zipped(download)
            (download := tmp_path / "download.zip").write_bytes(content)
        worksheet = None if sheet is None else tmp_path / "sheet.csv"
        if worksheet:
            worksheet.write_bytes(sheet if isinstance(sheet, bytes) else to_csv(sheet))

        def page(student):
            return SimpleNamespace(read_bytes=f"page of {student}".encode)

        out = tmp_path / "out"
        with open_source(download, "starter", CONFIG, worksheet, ignore=out, **options) as source:
            submissions = {lazy.student: lazy.load() for lazy in source.listing.submissions}
        lms, remarks = None, {}
        if source.download:
            upload = write_upload(source.download, lambda: map(result_of, submissions.values()), page, out)
            lms, remarks = upload.lms, upload.remarks
        return Trip(lms, submissions, source.listing.warnings, out / "upload", remarks)

    return run


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    from autograder.course.scaffold import create_course

    create_course(folder := tmp_path_factory.mktemp("course"))
    return folder
