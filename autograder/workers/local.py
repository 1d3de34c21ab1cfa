"""The executor that grades in processes on this machine."""

import math
import os
import queue
import statistics
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, InvalidStateError
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

import psutil

from autograder.errors import UsageError
from autograder.workers.executor import SLOW_JOBS_PER_SLOT, SLOW_SECONDS, Executor, Job, Setup
from autograder.workers.worker import Interpreter, Worker, WorkerDied

T = TypeVar("T")

ATTEMPTS = 3
REFUSAL_SECONDS = 30
"""For this long, a sandbox that could not be opened is not tried again."""


def usable_processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """Starts workers as they are needed and keeps them for the next job."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._starting = threading.Lock()
        self._template: Interpreter | None = None
        self._early: Interpreter | None = None
        """The template to be, until its sandbox is known to work."""
        self._refusal, self._refused_until = "", -math.inf
        self._lists = threading.Lock()
        self._all: set[Worker] = set()
        self._idle: list[Worker] = []
        self._closed = False

    def wait_until_ready(self) -> None:
        for _ in range(ATTEMPTS):
            with self._starting, suppress(WorkerDied):
                if self._template is None:
                    self._template = self._ready(self._first())
                    if not self._template.can_fork:
                        self._idle.append(self._template)
                return
        raise UsageError("The grading process ended as soon as it was started.")

    def begin(self) -> None:
        """Starts the first process, and waits for its own imports but not for its sandbox."""
        with self._starting:
            self._early = self._early or (None if self._template else self._interpreter())

    def _first(self) -> Interpreter:
        early, self._early = self._early, None
        return early or self._interpreter()

    def compute(self, function: Callable[[], T]) -> T:
        """In a fork that does nothing else. Raises WorkerDied if it fails, or if nothing can be forked."""
        self.begin()
        with self._starting:
            template = self._template or self._early
            if not template or not template.can_fork:
                raise WorkerDied
            worker = self._adopt(template.fork())
        try:
            return worker.compute(function)
        finally:
            self._discard(worker)

    @contextmanager
    def borrow(self, job: Job) -> Iterator[Worker]:
        self.wait_until_ready()
        with self._lists:
            # The one used last has the warmest caches.
            worker = self._idle.pop() if self._idle else None
        worker = worker or self._new_worker(job)
        try:
            yield worker
        except BaseException:
            # What ended this worker may have ended the idle ones too, and must not use up the job's attempts.
            with self._lists:
                suspects, self._idle = [worker, *self._idle], []
            self._discard(*suspects)
            raise
        with self._lists:
            self._idle.append(worker)

    def _new_worker(self, job: Job) -> Worker:
        with self._starting:
            assert self._template
            if self._template.can_fork:
                if not self._template.is_alive():
                    self._discard(self._template)
                    self._template = self._ready(self._interpreter())
                try:
                    self._template.learn(job.checks)
                    return self._adopt(self._template.fork())
                except WorkerDied:
                    self._discard(self._template)
                    raise
        return self._ready(self._interpreter())

    def _interpreter(self) -> Interpreter:
        if time.monotonic() < self._refused_until:
            raise UsageError(self._refusal)
        if self._closed:
            raise CancelledError
        interpreter = Interpreter(self._setup)
        self._adopt(interpreter)
        with self._discarding_on_failure(interpreter):
            interpreter.open_sandbox()
        return interpreter

    def _ready(self, interpreter: Interpreter) -> Interpreter:
        with self._discarding_on_failure(interpreter):
            interpreter.wait_until_ready()
        return interpreter

    @contextmanager
    def _discarding_on_failure(self, interpreter: Interpreter) -> Iterator[None]:
        try:
            yield
        except (UsageError, WorkerDied) as error:
            if isinstance(error, UsageError):
                self._refusal, self._refused_until = str(error), time.monotonic() + REFUSAL_SECONDS
            self._discard(interpreter)
            raise

    def _adopt(self, worker: Worker) -> Worker:
        with self._lists:
            if not self._closed:
                self._all.add(worker)
                return worker
        worker.close()
        raise CancelledError

    def _discard(self, *workers: Worker) -> None:
        with self._lists:
            self._all.difference_update(workers)
        for worker in workers:
            worker.close()

    def close(self) -> None:
        with self._lists:
            self._closed = True
            workers, self._idle = list(self._all), []
        for worker in workers:
            worker.stop()
        self._discard(*workers)


class LocalExecutor(Executor):
    """Runs `jobs` submissions at a time, in the order given, not counting those that have become slow."""

    def __init__(self, setup: Setup, jobs: int | None = None) -> None:
        self._jobs = jobs or usable_processors()
        # As many as could all use their memory limit at once.
        affordable = psutil.virtual_memory().available // (setup.limits.memory_mb * 2**20) - self._jobs
        self._most = self._jobs + max(1, min(SLOW_JOBS_PER_SLOT * self._jobs, affordable))
        self._counted = threading.Semaphore(self._jobs)
        self._running = threading.Semaphore(self._most)
        self._waiting: queue.SimpleQueue[tuple[Job, Future[Any]] | None] = queue.SimpleQueue()
        self._unfinished: set[Future[Any]] = set()
        self._durations: deque[float] = deque(maxlen=25)
        self._lock = threading.Lock()
        self._closed = False
        self._workers = Workers(setup)
        threading.Thread(target=self._dispatch, name="grading dispatcher", daemon=True).start()

    @property
    def capacity(self) -> int:
        return self._most + self._jobs

    @property
    def slow_seconds(self) -> float:
        """Where all jobs take long, none is slow: more of them at once would only crowd the machine."""
        with self._lock:
            return max(SLOW_SECONDS, 2 * statistics.median_low(self._durations or [0]))

    def wait_until_ready(self) -> None:
        self._workers.wait_until_ready()

    def compute(self, function: Callable[[], T]) -> T:
        if sys.platform == "linux":
            with suppress(WorkerDied, UsageError):
                return self._workers.compute(function)
        # Here, a fault of the function's own comes with its traceback.
        return function()

    def _start(self, job: Job) -> Future[Any]:
        future: Future[Any] = Future()
        with self._lock:
            if self._closed:
                raise RuntimeError("The executor is closed.")
            self._unfinished.add(future)
        future.add_done_callback(self._forget)
        self._waiting.put((job, future))
        return future

    def _forget(self, future: Future[Any]) -> None:
        with self._lock:
            self._unfinished.discard(future)

    def _dispatch(self) -> None:
        # Whoever waits for a job hears of the failure.
        with suppress(UsageError, CancelledError, WorkerDied):
            self._workers.begin()
        while waiting := self._waiting.get():
            self._running.acquire()
            self._counted.acquire()
            threading.Thread(target=self._complete, args=waiting, name="grading job", daemon=True).start()

    def _complete(self, job: Job, future: Future[Any]) -> None:
        once = threading.Lock()

        def stop_counting() -> None:
            if once.acquire(blocking=False):
                self._counted.release()

        slow = threading.Timer(self.slow_seconds, stop_counting)
        slow.daemon = True
        with suppress(InvalidStateError):
            try:
                try:
                    outcome = None if future.cancelled() else self._run(job, slow)
                finally:
                    slow.cancel()
                    stop_counting()
                    self._running.release()
            except Exception as error:
                future.set_exception(error)
            else:
                future.set_result(outcome)

    def _run(self, job: Job, slow: threading.Timer) -> Any:
        for _ in range(ATTEMPTS):
            with suppress(WorkerDied), self._workers.borrow(job) as worker:
                if slow.ident is None:
                    slow.start()
                started = time.monotonic()
                outcome = worker.run(job)
                with self._lock:
                    self._durations.append(time.monotonic() - started)
                return outcome
        return job.abandoned()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            unfinished = list(self._unfinished)
        for future in unfinished:
            if future.cancel():
                future.set_running_or_notify_cancel()
        self._waiting.put(None)
        self._workers.close()
