"""Grading a class into an output folder, doing only what has changed since the last time."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.batch.changes import Change, Standing, Standings, log_changes
from autograder.batch.class_report import class_report
from autograder.batch.decisions_file import DecisionsFile, default_path, read_decisions
from autograder.batch.manifest import Manifest, Origin, Receipt, write_manifest
from autograder.batch.people import People, of_submissions, write_people
from autograder.batch.spreadsheet import grades_csv
from autograder.batch.store import CHANGES, GRADES, REPORT, Record, Rendered, Renderer, Store
from autograder.errors import UsageError
from autograder.files import write_atomically
from autograder.policy.regrading import keep_earlier_results
from autograder.results import Language, Result
from autograder.submissions.model import LazySubmission, Submission
from autograder.workers import Executor, open_executor

if TYPE_CHECKING:
    from autograder.course import Course
    from autograder.engine import Checks


@dataclass(frozen=True)
class Options:
    language: Language | None = None
    jobs: int | None = None
    cluster: str | None = None
    trusted: bool = False
    use_cache: bool = True
    decisions: Path | None = None
    """By default decisions/<assignment>.yml in the course."""
    people: People | None = None
    """Who stands behind the submissions, where an LMS has told."""
    protect: Sequence[Path] = ()
    """What student code must not read, besides the course and the output: where the submissions came from."""
    origin: Origin | None = None
    """Where that is, for `autograder review`."""


class Progress:
    """Is told how a run goes. This one keeps quiet."""

    def stage(self, text: str) -> None: ...

    def advance(self) -> None: ...


@dataclass
class GradedClass:
    store: Store
    students: list[str]
    decisions: Path
    reused: int = 0
    """How many students were not graded again."""
    has_new_checks: bool = False
    """Whether somebody was graded again because the checks have changed."""
    changes: list[Change] = field(default_factory=list)
    kept: dict[str, list[str]] = field(default_factory=dict)
    """By student, the exercises whose regrade failed and which keep their earlier result."""
    warnings: list[str] = field(default_factory=list)

    @property
    def desk_command(self) -> str:
        return f"autograder review {shlex.quote(str(self.store.root))}"

    def results(self) -> Iterator[Result]:
        """The results that count, in the order of the submissions, read from disk one at a time."""
        return map(self.store.result, self.students)

    def page(self, student: str) -> Path:
        return self.store.page(student)


def grade_class(
    course: Course,
    assignment: str,
    submissions: Sequence[LazySubmission],
    out: Path,
    options: Options | None = None,
    progress: Progress | None = None,
) -> GradedClass:
    """Writes each student's result and page, grades.csv and report.html into `out`."""
    options, progress = options or Options(), progress or Progress()
    students = [submission.student for submission in submissions]
    if twice := [student for student, count in Counter(students).items() if count > 1]:
        raise UsageError(f"There is more than one submission by {', '.join(twice)}.")
    path = options.decisions or default_path(course.root, assignment)
    graded = GradedClass(Store(out), students, _as_typed(path))
    waiting = f"Waiting for another run to finish with {out}"
    try:
        with graded.store.lock(assignment, students, lambda: progress.stage(waiting)):
            # Only now, since a tutor may have saved more while this run was waiting.
            decisions = read_decisions(path, course.config)
            graded.warnings += decisions.warnings(
                set(students), course.config.deadline_for(assignment) is not None
            )
            run = Run(course, assignment, options, decisions, graded, progress)
            run.grade(submissions)
            run.summarise()
            run.note_origin()
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        raise UsageError(
            f"Grading into {out} stopped: {error.strerror or error}{where}."
            " Finished results are kept, and the same command goes on from there."
        ) from error
    return graded


def applying_decisions(
    course: Course, checks: Checks, manifest: Manifest, decisions: DecisionsFile, store: Store
) -> Run:
    """A run over a class that is graded already. Lock the store, `apply` to students, and `summarise`."""
    origin = manifest.origin
    protect = [origin.submissions, *filter(None, [origin.worksheet])]
    options = Options(manifest.language, jobs=1, trusted=manifest.trusted, protect=protect)
    graded = GradedClass(store, list(manifest.students), _as_typed(decisions.path))
    run = Run(course, manifest.assignment, options, decisions, graded, Progress())
    run.checks = checks
    return run


def _as_typed(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


class Run:
    checks: Checks

    def __init__(
        self,
        course: Course,
        assignment: str,
        options: Options,
        decisions: DecisionsFile,
        graded: GradedClass,
        progress: Progress,
    ) -> None:
        self.course, self.assignment, self.options = course, assignment, options
        self.decisions, self.graded, self.progress = decisions, graded, progress
        self.store = graded.store
        self.language = options.language or course.config.language
        self.pending: dict[Future[Rendered], Renderer] = {}
        self.receipts: dict[str, Receipt] = {}

    def grade(self, submissions: Iterable[LazySubmission]) -> None:
        with ExitStack() as stack:
            # In a first run, the executor warms up while the reference runs. A rerun may not need one.
            is_rerun = self.options.use_cache and self.store.has_records()
            executor = None if is_rerun else self._open_executor(stack)
            self.progress.stage("Running the reference")
            freeze = partial(self.course.checks, self.assignment)
            self.checks = executor.compute(freeze) if executor else freeze()
            self.decisions.check({exercise.id: exercise.points for exercise in self.checks.exercises})
            self.progress.stage("Reading")
            is_ready = False
            for lazy in submissions:
                submission = lazy.load()
                renderer = self._renderer(submission)
                self.receipts[submission.student] = Receipt(
                    digest=submission.digest, submitted_at=submission.submitted_at
                )
                if missing := [file for file in renderer.chosen if file not in submission.files]:
                    self.graded.warnings.append(
                        f"{self.decisions.path} chooses {missing[0]} for {submission.student}, who has no such file."
                    )
                record = self.store.record(submission.student) if is_rerun else None
                if record and renderer.can_reuse(record):
                    self._reuse(record, renderer)
                    self._collect(timeout=0)
                    continue
                self.graded.has_new_checks |= bool(record and record.checks != self.checks.digest)
                executor = executor or self._open_executor(stack)
                if not is_ready:
                    self._wait_for(executor)
                    is_ready = True
                self._submit(executor, submission, renderer, renderer.standing(record))
                self._collect(timeout=0)
                while len(self.pending) >= executor.capacity:
                    self._collect()
            while self.pending:
                self._collect()

    def apply(self, student: str, receipt: Receipt, load: Callable[[str], Submission | None]) -> None:
        """Brings a student's files in line with the decisions. It grades only where another version was chosen."""
        record = self.store.record(student)
        if record is None or record.submission != receipt.digest:
            raise UsageError(
                f"The last run into {self.store.root} did not finish. Run `autograder grade` again."
            )
        blank = Submission(student, name=record.result.name, submitted_at=receipt.submitted_at)
        renderer = replace(self._renderer(blank), submission=record.submission)
        if renderer.has_same_files(record):
            renderer = replace(renderer, checks=record.checks, digests=record.digests, trusted=record.trusted)
            if renderer.would_change(record) or not self.store.has_files_of(record):
                self.store.write(renderer(record.result, record.kept))
            return
        if (submission := load(student)) is None:
            raise UsageError(f"The files of {student} have changed. Run `autograder grade` again.")
        with ExitStack() as stack:
            self._submit(self._open_executor(stack), submission, renderer)
            self._collect()

    def _submit(
        self, executor: Executor, submission: Submission, renderer: Renderer, standing: Result | None = None
    ) -> None:
        from autograder.engine.versions import with_chosen

        submission = with_chosen(self.checks, submission, renderer.chosen)
        self.pending[executor.submit(self.checks, submission, renderer, standing)] = renderer

    def _renderer(self, submission: Submission) -> Renderer:
        return Renderer(
            config=self.course.config,
            language=self.language,
            decisions=self.decisions.students.get(submission.student),
            submitted_at=submission.submitted_at,
            name=submission.name,
            submission=submission.digest,
            checks=self.checks.digest,
            digests=self.checks.digests,
            trusted=self.options.trusted,
        )

    def _open_executor(self, stack: ExitStack) -> Executor:
        options = self.options
        protect = [self.course.root, self.store.root, self.decisions.path, *options.protect]
        executor = stack.enter_context(
            open_executor(
                self.course.config,
                protect=[path for path in protect if path.exists()],
                assignment=self.assignment,
                jobs=options.jobs,
                cluster=options.cluster,
                trusted=options.trusted,
                preload=[Renderer.__module__],
            )
        )
        stack.callback(self._save_finished)
        return executor

    def _wait_for(self, executor: Executor) -> None:
        self.progress.stage("Waiting for a worker of the cluster" if self.options.cluster else "Starting")
        executor.wait_until_ready()
        self.progress.stage("Grading")

    def _reuse(self, record: Record, renderer: Renderer) -> None:
        if renderer.would_change(record) or not self.store.has_files_of(record):
            self.store.write(renderer(record.result))
        self.graded.reused += 1
        self.progress.advance()

    def _collect(self, timeout: float | None = None) -> None:
        for future in wait(self.pending, timeout, FIRST_COMPLETED).done:
            self._save(future)

    def _save_finished(self) -> None:
        """When a run is cut short, what has already come back is not thrown away."""
        for future in [future for future in self.pending if future.done() and not future.exception()]:
            self._save(future)

    def _save(self, future: Future[Rendered]) -> None:
        rendered = future.result()
        if rendered.has_grader_error:
            rendered = self._with_earlier_results(rendered, self.pending[future])
        self.store.write(rendered)
        del self.pending[future]
        self.progress.advance()

    def _with_earlier_results(self, failed: Rendered, renderer: Renderer) -> Rendered:
        """Where we failed on files that we have judged before, that judgement stands."""
        earlier = self.store.record(failed.student)
        if earlier is None or not renderer.has_same_files(earlier):
            return failed
        result, kept = keep_earlier_results(Record.model_validate_json(failed.record).result, earlier.result)
        if kept:
            self.graded.kept[failed.student] = kept
        return renderer(result, kept)

    def note_origin(self) -> None:
        """Writes what `totals` and `review` need to know of this run."""
        options = self.options
        write_people(self.store, options.people or of_submissions(self.graded.students))
        if options.origin:
            manifest = Manifest(
                assignment=self.assignment,
                course=self.course.root,
                decisions=options.decisions,
                origin=options.origin,
                language=self.language,
                trusted=options.trusted,
                students=self.receipts,
            )
            write_manifest(self.store, manifest)

    def _digests(self, student: str) -> tuple[str, str]:
        """Of the submission and the checks behind a result."""
        if student in self.receipts:
            return self.receipts[student].digest, self.checks.digest
        record = self.store.record(student)
        assert record
        if record.kept:
            self.graded.kept[student] = record.kept
        return record.submission, record.checks

    def summarise(self) -> None:
        self.progress.stage("Writing the class report")
        graded, store = self.graded, self.store
        standings = Standings(store.state / "standings.jsonl")

        def compared(result: Result) -> Result:
            standing = Standing.of(result, *self._digests(result.student))
            if change := standings.update(standing, result):
                graded.changes.append(change)
            return result

        write_atomically(store.root / GRADES, grades_csv(map(compared, graded.results())))
        report = class_report(
            graded.results(),
            lambda result: store.link(result.student),
            self.language,
            given=self.checks.given_code,
            kept=graded.kept,
            desk_command=graded.desk_command,
        )
        write_atomically(store.root / REPORT, report)
        log_changes(store.root / CHANGES, graded.changes)
        standings.save()
        if gone := [name for name in standings.others(graded.students) if store.folder(name).exists()]:
            graded.warnings.append(
                f"Graded earlier, but without a submission now: {', '.join(gone)}. Their folders stay in"
                f" {store.root}; {GRADES} and {REPORT} leave them out."
            )
