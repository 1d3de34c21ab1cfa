"""What all executors share: their interface, a job, and what a worker is set up with."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypeVar, overload

from autograder.config import Limits
from autograder.results import Result, say
from autograder.submissions.model import Submission

if TYPE_CHECKING:
    from autograder.engine import Checks

T = TypeVar("T")

SLOW_SECONDS = 1.5
"""A job that has run this long, and twice as long as is usual, makes room for another."""
SLOW_JOBS_PER_SLOT = 8
"""How many such jobs may linger for each one that counts."""
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
"""The judge's arrays are small, and the idle threads of these libraries spin."""
YOUNG_OBJECTS = 50_000
"""Between the judge's garbage collections. At Python's default, they keep going through the libraries."""


@dataclass(frozen=True)
class Setup:
    """What a worker needs to open its sandbox."""

    libraries: tuple[str, ...]
    limits: Limits
    protect: tuple[str, ...]
    trusted: bool
    preload: tuple[str, ...] = ()


@dataclass(frozen=True)
class Job:
    checks: Checks
    submission: Submission
    finish: Callable[[Result], Any] | None = None
    standing: Result | None = None
    """The exercises that need not run again."""

    def finished(self, result: Result) -> Any:
        return self.finish(result) if self.finish else result

    def abandoned(self) -> Any:
        """The outcome when every worker that took this job has died."""
        from autograder.engine import unjudged

        message = say("class-worker-died", "info")
        return self.finished(unjudged(self.checks, self.submission, "grader_error", message))


class Executor(ABC):
    """Grades the submissions of one course, for any of its assignments. Threads may share it."""

    @overload
    def submit(self, checks: Checks, submission: Submission) -> Future[Result]: ...
    @overload
    def submit(
        self,
        checks: Checks,
        submission: Submission,
        finish: Callable[[Result], T],
        standing: Result | None = None,
    ) -> Future[T]: ...
    def submit(
        self, checks: Checks, submission: Submission, finish: Any = None, standing: Result | None = None
    ) -> Future[Any]:
        """The engine's result, or what the picklable `finish` makes of it while still in the worker.

        A job whose worker dies is run again, and at last gives `grader_error`. The future raises UsageError
        if nothing can be graded (no sandbox, a missing library, the cluster gone), and `close` cancels it.
        """
        return self._start(Job(checks, submission, finish, standing))

    @abstractmethod
    def _start(self, job: Job) -> Future[Any]: ...

    def compute(self, function: Callable[[], T]) -> T:
        """What a picklable function without side effects returns, such as the one that freezes the checks.

        It may run in a process that has imported the course's libraries already, so that the caller need not.
        """
        return function()

    @property
    @abstractmethod
    def capacity(self) -> int:
        """How many unfinished jobs keep every worker busy. More are accepted, and wait in memory."""

    @abstractmethod
    def wait_until_ready(self) -> None:
        """Raises UsageError if nothing can be graded."""

    @abstractmethod
    def close(self) -> None:
        """Cancels what is unfinished and ends the workers."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
