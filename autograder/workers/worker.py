"""A judging process, and the handle by which an executor talks to it.

Workers start from a fresh interpreter, since the caller may have threads and must not be forked. On Linux
one such process, the template, opens the sandbox and is then forked for each worker. Both ends are ours, so
they exchange pickles; nothing that a student made arrives here as one.
"""

from __future__ import annotations

import gc
import os
import pickle
import signal
import socket
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeVar

from autograder.errors import UsageError
from autograder.results import say
from autograder.submissions.model import Submission
from autograder.workers.executor import ONE_THREAD, YOUNG_OBJECTS, Job, Setup

if TYPE_CHECKING:
    from autograder.engine import Checks
    from autograder.sandbox import Launcher

T = TypeVar("T")

_JUDGES_IMPORTS = {"torch": "torch", "sympy": "autograder.formulas.symbolic.proving"}
"""By a course's library, the slow import that freezing and judging its exercises will most likely need."""
JUDGE_CPU_SECONDS = 300
"""For the judge's own work on one submission. Past this it is stuck, and is ended like a crash."""


class WorkerDied(Exception):
    pass


class Worker:
    """One request at a time goes to the process, and each gets a reply."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes], known: dict[str, str]) -> None:
        self._requests, self._replies = requests, replies
        self._known = known
        """The digest and folder of the checks that the process holds, by assignment."""

    def _ask(self, *request: Any) -> Any:
        data = pickle.dumps(request)
        try:
            self._requests.write(data)
            self._requests.flush()
            reply = pickle.load(self._replies)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
            raise WorkerDied from error
        if isinstance(reply, Exception):
            raise reply
        return reply

    def learn(self, checks: Checks) -> None:
        if self._known.get(checks.assignment) != checks.digest + checks.folder:
            self._ask("learn", checks)
            self._known[checks.assignment] = checks.digest + checks.folder

    def run(self, job: Job) -> Any:
        self.learn(job.checks)
        return self._ask("grade", job.checks.assignment, job.submission, job.finish, job.standing)

    def compute(self, function: Callable[[], T]) -> T:
        value: T = self._ask("compute", pickle.dumps(function), sys.path)
        return value

    def stop(self) -> None:
        """Ends the process even in the middle of a job. Any thread may call this."""

    def close(self) -> None:
        for stream in (self._requests, self._replies):
            with suppress(OSError):
                stream.close()


class Interpreter(Worker):
    """A worker started afresh. If it `can_fork`, it serves as the template of others."""

    def __init__(self, setup: Setup) -> None:
        self._sockets, theirs = socket.socketpair()
        shared = [theirs.fileno()] if sys.platform == "linux" else []
        with theirs:
            self._process = subprocess.Popen(
                # -P keeps the working directory, which may hold submissions, off the judge's import path.
                [sys.executable, "-P", "-c", f"from {__name__} import main; main()", *map(str, shared)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                pass_fds=shared,
                env=os.environ | ONE_THREAD,
                start_new_session=True,
            )
        assert self._process.stdin and self._process.stdout
        super().__init__(self._process.stdin, self._process.stdout, {})
        self._setup = setup
        self.can_fork = False

    def open_sandbox(self) -> None:
        self.can_fork = self._ask("open_sandbox", self._setup)

    def wait_until_ready(self) -> None:
        self._ask("wait_until_ready")

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def fork(self) -> Worker:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            try:
                socket.send_fds(self._sockets, [b"."], [theirs.fileno()])
            except OSError as error:
                raise WorkerDied from error
            self._ask("fork")
            return Worker(ours.makefile("wb"), ours.makefile("rb"), dict(self._known))

    def stop(self) -> None:
        self._process.terminate()

    def close(self) -> None:
        self.stop()
        try:
            self._process.wait(5)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        super().close()
        self._sockets.close()


class _Server:
    """The process's side: each public method answers the request of its name."""

    launcher: Launcher

    def __init__(self) -> None:
        self.checks: dict[str, Checks] = {}

    def serve(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        with suppress(EOFError, ConnectionError):
            while True:
                name, *arguments = pickle.load(requests)
                try:
                    reply = getattr(self, name)(*arguments)
                except UsageError as error:
                    reply = UsageError(str(error))
                replies.write(pickle.dumps(reply))
                replies.flush()

    def open_sandbox(self, setup: Setup) -> bool:
        from autograder.sandbox import open_launcher

        gc.disable()  # collections would make the imports a third slower, and find nothing
        protect = [Path(path) for path in setup.protect]
        self.launcher = open_launcher(
            list(setup.libraries), setup.limits, protect=protect, trusted=setup.trusted
        )
        # While the sandbox warms up, and once for all forks.
        for module in ("autograder.engine", "autograder.report.page", *setup.preload):
            import_module(module)
        for library, module in _JUDGES_IMPORTS.items():
            if library in setup.libraries:
                with suppress(ImportError):
                    import_module(module)
        gc.freeze()
        gc.enable()
        return sys.platform == "linux" and self.launcher.shareable

    def wait_until_ready(self) -> None:
        self.launcher.wait_until_ready()

    def compute(self, function: bytes, path: list[str]) -> Any:
        sys.path[:] = path
        try:
            return pickle.loads(function)()
        except Exception:
            return WorkerDied()

    def learn(self, checks: Checks) -> None:
        from autograder.engine import unjudged
        from autograder.engine.grading import rehearse
        from autograder.report.markup import mathml
        from autograder.report.page import feedback_page

        rehearse(checks)
        mathml("x")
        # Compiles the templates and the titles' maths, which each fork would otherwise do for itself.
        feedback_page(unjudged(checks, Submission(""), "grader_error", say("class-worker-died")))
        self.checks[checks.assignment] = checks

    def grade(self, assignment: str, submission: Submission, finish: Any, standing: Any) -> Any:
        from autograder.engine.grading import regrade

        _allow_cpu(JUDGE_CPU_SECONDS)
        job = Job(self.checks[assignment], submission, finish)
        return job.finished(regrade(job.checks, submission, self.launcher, standing))

    def fork(self) -> None:
        with socket.socket(fileno=os.dup(int(sys.argv[1]))) as sockets:
            _, (descriptor,), _, _ = socket.recv_fds(sockets, 1, 1)
        with suppress(ChildProcessError):
            for pid in list(_forks):
                if os.waitpid(pid, os.WNOHANG)[0]:
                    _forks.remove(pid)
        gc.freeze()
        template = os.getpid()
        with socket.socket(fileno=descriptor) as channel:
            channel.set_inheritable(False)
            if pid := os.fork():
                _forks.append(pid)
                return
            try:
                _leave(template)
                self.serve(channel.makefile("rb"), channel.makefile("wb"))
            except Exception:
                traceback.print_exc()
            finally:
                os._exit(0)


_forks: list[int] = []
_pipes: list[IO[bytes]] = []


def _leave(template: int) -> None:
    """In a fork: let go of the template's pipes, so that its death is noticed, and end when it does."""
    import ctypes

    for pipe in _pipes:
        pipe.close()
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # the sandbox clears up after a worker that has gone
    pr_set_pdeathsig = 1
    ctypes.CDLL(None).prctl(pr_set_pdeathsig, signal.SIGTERM)
    if os.getppid() != template:
        raise SystemExit


def _allow_cpu(seconds: int) -> None:
    if sys.platform == "linux":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_CPU)
        if hard == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + seconds, hard))


def main() -> None:
    _pipes[:] = [os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")]
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    gc.set_threshold(YOUNG_OBJECTS)
    server = _Server()
    try:
        with suppress(SystemExit):
            server.serve(*_pipes)
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        for pid in _forks:
            os.kill(pid, signal.SIGTERM)
        for pid in _forks:
            os.waitpid(pid, 0)
        if hasattr(server, "launcher"):
            server.launcher.close()
    os._exit(0)  # the caller is waiting, and taking torch apart in good order takes half a second
