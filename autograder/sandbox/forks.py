"""The judge's side of grading on Linux: children are forks of a warm process."""

from __future__ import annotations

import json
import os
import select
import shutil
import signal
import site
import socket
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil

from autograder.errors import UsageError
from autograder.files import digest_of
from autograder.sandbox import scratch
from autograder.sandbox.base import (
    COLD_GRACE_SECONDS,
    WARM_GRACE_SECONDS,
    Child,
    Launcher,
    LauncherError,
    Stopped,
)
from autograder.sandbox.confinement import Policy
from autograder.sandbox.interpreter import FIXED_ENVIRONMENT, python_command, search_paths
from autograder.sandbox.protocol import CHILD_ENVIRONMENT, RUN, SELF_TEST, SHARED, read_report
from autograder.sandbox.usage import Quota, group_members, living

if TYPE_CHECKING:
    from autograder.config import Limits


class _ServerGone(LauncherError):
    def __init__(self) -> None:
        super().__init__("The process that starts student code has ended.")


class ForkedChild(Child):
    def __init__(self, pid: int, channel: socket.socket, status: socket.socket, limits: Limits) -> None:
        super().__init__(limits)
        self._pid = pid
        self._channel = channel
        self._status = status
        self._end_was_reported = False
        channel.setblocking(False)
        self._incoming = select.poll()
        # In this order, so that a poll which finds the child's end also finds its last bytes.
        self._incoming.register(status, select.POLLIN)
        self._incoming.register(channel, select.POLLIN)

    def _read(self, timeout: float) -> bytes:
        ready = dict(self._incoming.poll(timeout * 1000))
        if self._channel.fileno() in ready:
            with suppress(ConnectionError):
                if data := self._channel.recv(2**16):
                    return data
            # The child may live on without its channel. Then the clocks go on running.
            self._incoming.unregister(self._channel)
        if self._status.fileno() in ready:
            raise self._why_it_ended()
        return b""

    def _why_it_ended(self) -> Exception:
        if report := read_report(self._status):
            self._end_was_reported = True
            return Stopped(*report[1:])
        self.close()
        return _ServerGone()

    def _write(self, data: bytes) -> None:
        rest = self._write_some(memoryview(data))
        if not rest:
            return
        outgoing = select.poll()
        outgoing.register(self._channel, select.POLLOUT)
        stopwatch = self._stopwatch(self._limits.cpu_seconds + WARM_GRACE_SECONDS)
        while rest:
            outgoing.poll(stopwatch.seconds_to_next_look() * 1000)
            self._enforce(stopwatch)
            rest = self._write_some(rest)

    def _write_some(self, data: memoryview) -> memoryview:
        try:
            return data[self._channel.send(data, socket.MSG_NOSIGNAL) :]
        except BlockingIOError:
            return data
        except ConnectionError:
            return data[:0]

    def _processes(self) -> list[psutil.Process]:
        return living(group_members(self._pid))

    def _release(self) -> None:
        with suppress(OSError):
            if not self._end_was_reported and not self._status.recv(1, socket.MSG_DONTWAIT):
                # The warm process is gone, and cannot do this.
                os.killpg(self._pid, signal.SIGKILL)
        # Closing alone would go unnoticed while a fork of the judge holds a copy.
        with suppress(OSError):
            self._status.shutdown(socket.SHUT_RDWR)
        self._status.close()
        self._channel.close()


class _Server:
    """A handle on one warm process."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self.passed_self_test = False
        self._owner = os.getpid()
        self._root = scratch.new_path()
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (lives until close)
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._control.setblocking(True)
        with theirs:
            self._process = subprocess.Popen(
                python_command("server", settings | {"root": str(self._root)}),
                stdin=theirs.fileno(),
                stdout=self._log,
                stderr=self._log,
                cwd="/",
                env=_server_environment(),
                # So that Ctrl-C, or a kill of the judge's group, leaves it to clear up.
                start_new_session=True,
            )

    def start(self, request: bytes, limits: Limits) -> ForkedChild:
        with ExitStack() as unless_started:
            with ExitStack() as theirs:
                channel, their_channel = socket.socketpair()
                unless_started.enter_context(channel)
                theirs.enter_context(their_channel).setblocking(True)
                status, their_status = socket.socketpair(type=socket.SOCK_SEQPACKET)
                unless_started.enter_context(status).setblocking(True)
                theirs.enter_context(their_status).setblocking(True)
                with suppress(ConnectionError):
                    socket.send_fds(self._control, [request], [their_channel.fileno(), their_status.fileno()])
            match self._first_report(status):
                case ["started", pid]:
                    unless_started.pop_all()
                    return ForkedChild(pid, channel, status, limits)
                case ["refused", why]:
                    raise UsageError(why)
                case None:
                    raise _ServerGone
                case other:
                    raise LauncherError(f"A process for student code could not be started: {other[-1]}")

    def share(self, file: Path, sha256: str) -> Path:
        """One copy serves all children, and all forks of the judge."""
        shared = self._root / SHARED / sha256
        if not shared.exists():
            draft = shared.with_name(f".{os.urandom(8).hex()}")
            try:
                shutil.copyfile(file, draft)
                if digest_of(draft) != sha256:
                    raise LauncherError(f"{file} has changed since the checks were made.")
                draft.chmod(0o444)
                with suppress(FileExistsError):
                    shared.hardlink_to(draft)
            finally:
                draft.unlink(missing_ok=True)
        return shared

    def _first_report(self, status: socket.socket) -> list[Any] | None:
        # A fork of the judge may have caught a copy of the far end, so watch the control socket too.
        events = select.poll()
        events.register(status, select.POLLIN)
        events.register(self._control, select.POLLIN)
        return read_report(status) if status.fileno() in dict(events.poll()) else None

    def last_output(self) -> str:
        size = os.fstat(self._log.fileno()).st_size
        tail = os.pread(self._log.fileno(), 2000, max(0, size - 2000))
        return tail.decode(errors="replace").strip().rpartition("\n")[2]

    def hang_up(self) -> None:
        if os.getpid() == self._owner:
            with suppress(OSError):
                self._control.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.hang_up()
        if os.getpid() == self._owner:
            # This ends it at once while it is still importing. Later it ignores the signal and clears up.
            self._process.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(30)
            self._process.kill()
            self._process.wait()
            scratch.remove(self._root)
        self._control.close()
        self._log.close()


def _server_environment() -> dict[str, str]:
    """Of the judge's environment, only what Python needs to find its packages. No child keeps even that."""
    environment = FIXED_ENVIRONMENT | CHILD_ENVIRONMENT | search_paths()
    if site.ENABLE_USER_SITE:
        return environment | {"PYTHONUSERBASE": site.getuserbase()}
    return environment | {"PYTHONNOUSERSITE": "1"}


class ForkLauncher(Launcher):
    grace_seconds = WARM_GRACE_SECONDS
    shareable = True

    def __init__(
        self, libraries: Sequence[str], limits: Limits, policy: Policy, protect: Sequence[Path], entry: str
    ) -> None:
        self._limits = limits
        self._policy = policy
        self._libraries = list(libraries)
        self._protect = [str(path.resolve()) for path in protect]
        self._settings = {
            "libraries": self._libraries,
            "entry": entry,
            "policy": asdict(policy),
            "quota": asdict(Quota(limits.memory_mb, limits.processes, limits.disk_mb)),
        }
        self._locks: dict[int, threading.Lock] = {}
        self._closed = False
        self._server: _Server | None = _Server(self._settings)

    def start(self) -> Child:
        """Waits until the launcher is ready. A warm process that has died is replaced."""
        server = self._ready_server()
        try:
            return server.start(RUN, self._limits)
        except (_ServerGone, OSError, ValueError) as error:
            with self._lock():
                if self._server is server:
                    if not isinstance(error, _ServerGone):
                        raise
                    self._discard_server()
        return self._ready_server().start(RUN, self._limits)

    def share(self, file: Path, sha256: str) -> Path:
        return self._ready_server().share(file, sha256)

    def wait_until_ready(self) -> None:
        self._ready_server()

    def close(self) -> None:
        """In a fork of the launcher's creator, this leaves the shared warm process running."""
        self._closed = True
        if server := self._server:
            # Another thread may be holding the lock while it waits for the imports.
            server.hang_up()
        with self._lock():
            self._discard_server()

    def _lock(self) -> threading.Lock:
        # One for each process, since a fork may inherit a lock that another thread was holding.
        return self._locks.setdefault(os.getpid(), threading.Lock())

    def _discard_server(self) -> None:
        server, self._server = self._server, None
        if server:
            server.close()

    def _ready_server(self) -> _Server:
        with self._lock():
            if self._closed:
                raise LauncherError("The launcher has been closed.")
            server = self._server = self._server or _Server(self._settings)
            if not server.passed_self_test:
                try:
                    self._self_test(server)
                except _ServerGone as error:
                    output = server.last_output()
                    self._discard_server()
                    raise UsageError(f"{error} Its last output was: {output}") from None
                except (LauncherError, Stopped) as error:
                    raise UsageError(f"The sandbox failed its self-test. {error}") from error
                server.passed_self_test = True
            return server

    def _self_test(self, server: _Server) -> None:
        # The paths go to a child that runs no student code, so that the warm process never learns them.
        request = {
            "libraries": self._libraries,
            "protect": self._protect,
            "landlock": self._policy.readable is not None,
            "seccomp": self._policy.seccomp,
        }
        with server.start(SELF_TEST, self._limits) as child:
            if self._policy.confines:
                child.send(json.dumps(request).encode())
                if faults := json.loads(child.receive(COLD_GRACE_SECONDS)):
                    raise LauncherError(f"Student code {'; it '.join(faults)}.")
