"""The executor that grades on a Dask cluster. Each Dask worker runs a local executor of its own."""

import math
import pickle
import shutil
import threading
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Future, InvalidStateError, wait
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import distributed

from autograder import __version__
from autograder.errors import UsageError
from autograder.files import write_atomically
from autograder.workers.executor import SLOW_JOBS_PER_SLOT, Executor, Job, Setup
from autograder.workers.local import LocalExecutor

CONNECT_SECONDS = 10


class ClusterExecutor(Executor):
    def __init__(self, setup: Setup, address: str) -> None:
        self._setup = pickle.dumps(setup)
        self._address = address
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise UsageError(f"No Dask scheduler answers at {address}: {error}") from error
        self._tasks: dict[Future[Any], distributed.Future] = {}
        self._closed = False
        self._shipped: dict[str, str] = {}
        """By the digest of checks, the name under which the workers hold their data files."""
        self._shipping = threading.Lock()
        self._threads, self._counted_at = 0, -math.inf

    @property
    def capacity(self) -> int:
        # Asked again now and then, so that workers that join later are kept busy too.
        if time.monotonic() > self._counted_at + 2:
            self._counted_at = time.monotonic()
            try:
                self._threads = sum(self._client.nthreads().values())
            except Exception as error:
                raise self._failure(error) from error
        return max(1, self._threads) * (SLOW_JOBS_PER_SLOT + 2)

    def wait_until_ready(self) -> None:
        """Waits, however long it takes, for a first worker, and tries its sandbox."""
        self._send(None).result()

    def _start(self, job: Job) -> Future[Any]:
        return self._send(job)

    def _send(self, job: Job | None) -> Future[Any]:
        if self._closed:
            raise RuntimeError("The executor is closed.")
        future: Future[Any] = Future()
        try:
            # As bytes, so that only a worker unpickles them, and only after it has checked its version.
            arguments = (__version__, self._setup, pickle.dumps(job), self._ship_data(job))
            task = self._client.submit(_grade_here, *arguments, key=f"grade-{uuid.uuid4().hex}")
        except Exception as error:
            future.set_exception(self._failure(error))
            return future
        self._tasks[future] = task
        task.add_done_callback(lambda task: self._collect(task, job, future))
        return future

    def _ship_data(self, job: Job | None) -> str | None:
        """Sends the data files once, to every worker that there is or will be. Returns their folder's name."""
        if job is None or not (checks := job.checks).files:
            return None
        with self._shipping:
            if checks.digest not in self._shipped:
                files = {file.path: Path(checks.folder, file.path).read_bytes() for file in checks.files}
                plugin = _DataFiles(files)
                self._client.register_plugin(plugin)
                self._shipped[checks.digest] = plugin.name
            return self._shipped[checks.digest]

    def _collect(self, task: distributed.Future, job: Job | None, future: Future[Any]) -> None:
        with suppress(InvalidStateError):
            try:
                try:
                    outcome = pickle.loads(task.result())
                except distributed.KilledWorker:
                    outcome = job and job.abandoned()
            except Exception as error:
                future.set_exception(self._failure(error))
            else:
                future.set_result(outcome)
        self._tasks.pop(future, None)

    def _failure(self, error: Exception) -> UsageError:
        if isinstance(error, UsageError):
            return error
        return UsageError(
            f"The cluster at {self._address} failed ({type(error).__name__}: {error}). Its scheduler must"
            f" keep running, and it and every worker need sigmagrade {__version__}."
        )

    def close(self) -> None:
        self._closed = True
        for future in list(self._tasks):
            if future.cancel():
                future.set_running_or_notify_cancel()
        with suppress(Exception):  # the scheduler may be gone
            while self._shipped and self._client.status == "running":
                self._client.unregister_worker_plugin(self._shipped.popitem()[1])
        self._client.close()


class _DataFiles(distributed.WorkerPlugin):
    def __init__(self, files: dict[str, bytes]) -> None:
        self.name, self._files = f"sigmagrade-data-{uuid.uuid4().hex}", files

    def setup(self, worker: Any) -> None:
        for path, content in self._files.items():
            write_atomically(Path(worker.local_directory, self.name, path), content)
        self._files = {}

    def teardown(self, worker: Any) -> None:
        shutil.rmtree(Path(worker.local_directory, self.name), ignore_errors=True)


_executors: dict[bytes, LocalExecutor] = {}
_users: Counter[bytes] = Counter()
_lock = threading.Lock()


@contextmanager
def _local_executor(setup: bytes, threads: int) -> Iterator[LocalExecutor]:
    """This Dask worker's executor for a course. It stays warm until another course needs the room."""
    with _lock:
        if setup not in _executors:
            for unused in [other for other in _executors if not _users[other]]:
                _executors.pop(unused).close()
            _executors[setup] = LocalExecutor(pickle.loads(setup), threads)
        _users[setup] += 1
    try:
        yield _executors[setup]
    finally:
        with _lock:
            _users[setup] -= 1


def _grade_here(version: str, setup: bytes, job: bytes, data: str | None) -> bytes:
    worker = distributed.get_worker()
    try:
        if version != __version__:
            raise UsageError(f"It has sigmagrade {__version__}, but {version} is needed.")
        with _local_executor(setup, worker.state.nthreads) as executor:
            executor.wait_until_ready()
            task: Job | None = pickle.loads(job)
            if task is None:
                return pickle.dumps(None)
            if data:
                folder = str(Path(worker.local_directory, data).absolute())
                task = replace(task, checks=task.checks.model_copy(update={"folder": folder}))
            future = executor._start(task)
            if not wait([future], executor.slow_seconds).done and _users[setup] < executor.capacity:
                distributed.secede()
            return pickle.dumps(future.result())
    except UsageError as error:
        raise UsageError(f"The worker {worker.address} cannot grade. {error}") from None
