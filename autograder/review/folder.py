"""The desk's books for an output folder of `autograder grade`, with its decisions file."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from autograder.batch.decisions_editor import DecisionsEditor
from autograder.batch.decisions_file import DecisionsFile, default_path
from autograder.batch.manifest import Manifest, manifest_path, read_manifest
from autograder.batch.run import applying_decisions
from autograder.batch.store import Record, Store
from autograder.course import Course
from autograder.errors import UsageError
from autograder.lms.source import Source, open_source
from autograder.lms.upload import write_upload
from autograder.policy.decisions import StudentDecisions
from autograder.policy.rubrics import Rubric
from autograder.results import Result, say
from autograder.review.books import Books, Progress, State
from autograder.review.cases import Case
from autograder.review.publishing import Publisher
from autograder.submissions.model import Submission

_GRADE_AGAIN = "Run `autograder grade` again first."


class FolderBooks(Books):
    """It grades nobody again, except with a file that a tutor has chosen. Call `close` when done."""

    def __init__(self, out: Path, course_folder: Path | None = None) -> None:
        self._store = Store(out)
        self.manifest = manifest = read_manifest(self._store)
        if not manifest.origin.submissions.exists():
            raise UsageError(
                f"The submissions are no longer in {manifest.origin.submissions}. {_GRADE_AGAIN}"
            )
        self._course = course = Course.find(course_folder or manifest.course)
        self.checks = course.checks(manifest.assignment)
        self.tasks = course.assignment(manifest.assignment).tasks
        self._points = {check.id: check.points for check in self.checks.exercises}
        self.decisions_path = manifest.decisions or default_path(course.root, manifest.assignment)
        self._editor = DecisionsEditor(self.decisions_path, course.config, self._points)
        self._mutex, self._opened = threading.RLock(), ExitStack()
        self._loaded: int | None = None
        self._cases: dict[str, Case] = {}
        self._chosen: dict[str, list[str]] = {}
        """The files from which each case was graded."""
        self._to_grade: set[str] = set()
        self._seen: DecisionsFile | None = None
        self._published: tuple[Manifest, DecisionsFile] | None = None
        self._load()
        self._editor.read()
        self._publisher = Publisher(self._publish)
        # The last desk may have been killed before it had brought the files up to date.
        self.state()

    def close(self) -> None:
        self._publisher.close()
        self._opened.close()
        if problem := self._publisher.problem:
            raise UsageError(f"The decisions are saved, but {self._store.root} is not up to date: {problem}")

    def _open_source(self, manifest: Manifest) -> AbstractContextManager[Source]:
        origin, config = manifest.origin, self._course.config
        options = (origin.worksheet, origin.column, origin.lms)
        return open_source(origin.submissions, manifest.assignment, config, *options, ignore=self._store.root)

    def _load(self) -> None:
        """Reads the class, at first and after `autograder grade` has run beside the desk."""
        stamp = manifest_path(self._store).stat().st_mtime_ns
        if stamp == self._loaded:
            return
        self.manifest = read_manifest(self._store)
        self._opened.close()
        listing = self._opened.enter_context(self._open_source(self.manifest)).listing
        self._submissions = {lazy.student: lazy for lazy in listing.submissions}
        self._cases = {student: self._case(student) for student in self.manifest.students}
        self._loaded, self._seen = stamp, None

    def _record(self, student: str) -> Record:
        if (record := self._store.record(student)) is None:
            raise UsageError(f"{self._store.root} has lost the result of {student}. {_GRADE_AGAIN}")
        return record

    def _case(self, student: str) -> Case:
        record = self._record(student)
        result, self._chosen[student] = record.result, record.chosen
        if {exercise.id: exercise.max_score for exercise in result.exercises} != self._points:
            raise UsageError(
                f"The exercises or their points have changed. {_GRADE_AGAIN} Then start the desk anew."
            )
        return Case.of(student, f"{result.name} ({student})" if result.name else student, result)

    def state(self) -> State:
        with self._mutex:
            self._load()
            decisions = self._editor.read()
            if decisions is not self._seen:
                self._seen = decisions
                self._publisher.request()
            return State(self._cases, decisions.students, decisions.rubrics)

    def result(self, case: str) -> Result:
        return self._record(case).result

    def submission(self, case: str) -> Submission | None:
        with self._mutex:
            submission = self._submissions[case].load() if case in self._submissions else None
        return submission if submission and submission.digest == self._record(case).submission else None

    @contextmanager
    def locked(self, cases: Sequence[str]) -> Iterator[None]:
        with self._mutex, self._editor.locked():
            yield
            chosen, self._to_grade = self._to_grade, set()
        if chosen:
            # The tutor's next page depends on what the chosen file holds.
            self._publish(only=chosen)

    def write(self, decisions: Mapping[str, StudentDecisions], rubrics: Mapping[str, Rubric]) -> None:
        before = self.state()
        self._editor.write(decisions, rubrics)
        self._to_grade |= {case for case, own in decisions.items() if own.file != before.decided(case).file}
        self.state()

    def progress(self) -> Progress:
        if problem := self._publisher.problem:
            return Progress(say("review-files-failed", "bad", reason=problem), is_busy=True)
        is_busy = self._publisher.is_busy
        return Progress(say("review-files-busy") if is_busy else say("review-files-fresh", "good"), is_busy)

    def _publish(self, only: set[str] | None = None) -> None:
        """Applies the decisions to these students, or to all and to the class's files."""
        store = Store(self._store.root)
        with store.lock(self.manifest.assignment, self.manifest.students, lambda: None):
            with self._mutex:
                self._load()
                manifest, decisions = self.manifest, self._editor.read()
            run = applying_decisions(self._course, self.checks, manifest, decisions, store)
            for student in only or self._outdated(manifest, decisions):
                run.apply(student, manifest.students[student], self.submission)
                if self._chosen[student] != decisions.students.get(student, StudentDecisions()).file:
                    with self._mutex:
                        self._cases = self._cases | {student: self._case(student)}
            if only:
                return
            run.summarise()
            if manifest.origin.is_download:
                with self._open_source(manifest) as source:
                    students = {lazy.student for lazy in source.listing.submissions}
                    if not source.download or students != manifest.students.keys():
                        raise UsageError(f"{manifest.origin.submissions} has changed. {_GRADE_AGAIN}")
                    write_upload(source.download, run.graded.results, store.page, store.root)
            self._published = manifest, decisions

    def _outdated(self, manifest: Manifest, decisions: DecisionsFile) -> list[str]:
        # A run that fails half-way leaves nothing to compare with.
        published, self._published = self._published, None
        if published is None or published[0] is not manifest:
            return list(manifest.students)
        before, after = published[1].students, decisions.students
        return [student for student in manifest.students if before.get(student) is not after.get(student)]
