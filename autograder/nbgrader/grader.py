"""Runs our engine for nbgrader, which asks for one student after the other, on several at a time."""

from collections import deque
from collections.abc import Iterable
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

from nbgrader.coursedir import CourseDirectory

from autograder.course import Course
from autograder.engine import Checks
from autograder.errors import UsageError
from autograder.nbgrader.converting import HandIn
from autograder.nbgrader.folders import private_paths, source_folder
from autograder.nbgrader.origin import Origin
from autograder.nbgrader.settings import Sigmagrade
from autograder.report.text import localise
from autograder.results import Result
from autograder.sandbox import sandbox_problem
from autograder.submissions.folder import read_submission
from autograder.submissions.model import Submission
from autograder.workers import Executor, open_executor


@dataclass(frozen=True)
class Outcome:
    submission: Submission
    result: Result


@dataclass(frozen=True)
class _Engine:
    course: Course
    checks: Checks
    executor: Executor


def _of_notebook(checks: Checks, origin: Origin) -> Checks:
    """nbgrader asks for an imported assignment's notebooks one at a time. Workers know checks by their assignment."""
    if not origin.notebook:
        return checks
    elsewhere = {
        own.id
        for outline in checks.notebooks
        if outline.file != origin.notebook
        for own, _ in checks.cells_of(outline.file)
    }
    named = {own.id for own in checks.without_cells().exercises}
    exercises = [
        own for own in checks.exercises if own.id not in elsewhere | (named - origin.exercises.keys())
    ]
    return checks.model_copy(
        update={"exercises": exercises, "assignment": f"{checks.assignment}/{origin.notebook}"}
    )


class LookaheadGrader:
    def __init__(self, coursedir: CourseDirectory, settings: Sigmagrade) -> None:
        self._coursedir, self._settings = coursedir, settings
        self._stack = ExitStack()
        self._engines: dict[tuple[str, str], _Engine] = {}
        self._checks: dict[tuple[str, str], Checks] = {}
        self._expected: deque[tuple[HandIn, str]] = deque()
        self._started: dict[tuple[Path, str], tuple[Submission, Future[Result]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stack.close()

    def expect(self, notebooks: Iterable[tuple[HandIn, str]]) -> None:
        """Names what will be asked for, in order. Raises UsageError if it cannot be graded."""
        self._expected.extend(notebooks)
        for hand_in, name in self._expected:
            self._engine(hand_in.origins[name])

    def grade(self, hand_in: HandIn, name: str) -> Outcome:
        if (hand_in, name) in self._expected:
            self._expected.remove((hand_in, name))
        started = self._started.pop((hand_in.folder, name), None)
        submission, future = started or self._start(hand_in, name)
        capacity = self._engine(hand_in.origins[name]).executor.capacity
        while self._expected and len(self._started) < capacity:
            coming, notebook = self._expected.popleft()
            self._started[coming.folder, notebook] = self._start(coming, notebook)
        result = future.result()
        return Outcome(submission, localise(result, result.language))

    def forget(self, hand_in: HandIn) -> None:
        """For a student whom nbgrader has passed over after all."""
        for name in hand_in.origins:
            if (hand_in, name) in self._expected:
                self._expected.remove((hand_in, name))
            if started := self._started.pop((hand_in.folder, name), None):
                started[1].cancel()

    def course(self, origin: Origin) -> Course:
        folder = Path(self._coursedir.root, origin.course)
        try:
            course = Course.find(folder)
            course.resolve(origin.assignment)
        except UsageError as error:
            raise UsageError(
                f"{error}\nIf the sigmagrade course has moved, run this again: "
                f"autograder nbgrader {origin.assignment} --course DIR"
            ) from None
        return course

    def checks(self, origin: Origin, executor: Executor | None = None) -> Checks:
        key = (origin.course, origin.assignment)
        if key not in self._checks:
            freeze = partial(self.course(origin).checks, origin.assignment)
            self._checks[key] = executor.compute(freeze) if executor else freeze()
        return self._checks[key]

    def _start(self, hand_in: HandIn, name: str) -> tuple[Submission, Future[Result]]:
        engine = self._engine(hand_in.origins[name])
        submission = read_submission(hand_in.student, [hand_in.folder], engine.course.config)
        source = source_folder(self._coursedir, hand_in.assignment)
        # The assignment's other notebooks and its data came from the instructor, and hold none of these answers.
        given = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.suffix != ".py"}
        others = given - {f"{name}.ipynb"}
        files = {file: content for file, content in submission.files.items() if file not in others}
        submission = replace(submission, files=files)
        return submission, engine.executor.submit(
            _of_notebook(engine.checks, hand_in.origins[name]), submission
        )

    def _engine(self, origin: Origin) -> _Engine:
        key = (origin.course, origin.assignment)
        if key not in self._engines:
            self._engines[key] = self._open(origin)
        return self._engines[key]

    def _open(self, origin: Origin) -> _Engine:
        course = self.course(origin)
        if self._settings.sandbox and (problem := sandbox_problem()):
            raise UsageError(
                f"Student code cannot be confined on this machine: {problem}. Grade on Linux 5.13 or newer or, "
                "if you trust every submission, add to nbgrader_config.py: c.Sigmagrade.sandbox = False"
            )
        for warning in course.warnings:
            self._settings.log.warning("%s", warning)
        executor = open_executor(
            course.config,
            protect=[course.root, *private_paths(self._coursedir, self._settings.config)],
            jobs=self._settings.jobs,
            trusted=not self._settings.sandbox,
        )
        self._stack.enter_context(executor)
        checks = self.checks(origin, executor)
        executor.wait_until_ready()
        return _Engine(course, checks, executor)
