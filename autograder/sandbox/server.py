"""The warm process: imports the libraries once, forks a child on request, and watches and clears up.

A request is one packet on the control socket, carrying two sockets: the child's channel, and a status
socket. On the latter the judge is told that the child has started or why not, and later why it ended.
When the judge's end of it closes, the child is killed. The server reads nothing from a channel, so no
fork inherits anything of another submission.
"""

import json
import os
import pkgutil
import selectors
import signal
import socket
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

import psutil

from autograder.errors import UsageError
from autograder.runner.warmup import warm_up
from autograder.sandbox import confinement, inside, libc, scratch, selftest
from autograder.sandbox.base import COPIES_OF_SHARED_FILES, Stopped
from autograder.sandbox.interpreter import FIXED_ENVIRONMENT
from autograder.sandbox.protocol import CHILD_ENVIRONMENT, SELF_TEST, SHARED, report
from autograder.sandbox.usage import LOOK_SECONDS, Quota, group_members, living

CHANNEL_FD = 3
REST_SECONDS = 0.5
"""How often a server without children checks that the judge is alive."""


@dataclass
class Fork:
    pid: int
    """Of the child, and of its process group."""
    status: socket.socket
    folder: Path
    spare_bytes: int


class Server:
    def __init__(self, control: socket.socket, settings: dict[str, Any]) -> None:
        self._control = control
        self._judge = settings["judge"]
        self._root = Path(settings["root"])
        self._quota = Quota(**settings["quota"])
        self._policy = confinement.Policy(**settings["policy"])
        self._refusal: str | None = None
        self._running: dict[int, Fork] = {}
        self._dying: list[Fork] = []
        self._selector = selectors.PollSelector()
        self._entry: inside.Entry = pkgutil.resolve_name(settings["entry"])
        try:
            warm_up(settings["libraries"], announce=print)
        except UsageError as error:
            self._refusal = str(error)
        libc.use_huge_pages()
        self._memory = psutil.Process().memory_info()
        self._shared = self._root / SHARED
        self._shared.mkdir()
        self._shared.chmod(0o711)
        self._confinement = confinement.Confinement(self._policy, self._quota, self._memory.vms, self._shared)

    def serve(self) -> None:
        libc.prctl(libc.PR_SET_CHILD_SUBREAPER, 1)
        wakeup, alarm = os.pipe2(os.O_NONBLOCK)
        signal.set_wakeup_fd(alarm, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        # From here on there may be children to clear up after, so the server ends only with the judge.
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        self._selector.register(wakeup, selectors.EVENT_READ)
        self._selector.register(self._control, selectors.EVENT_READ)
        next_look = 0.0
        while os.getppid() == self._judge:
            busy = self._running or self._dying
            for key, _ in self._selector.select(next_look - time.monotonic() if busy else REST_SECONDS):
                if key.data:
                    self._end(key.data)
                elif key.fd == wakeup:
                    os.read(wakeup, 4096)
                elif not self._accept():
                    return
            self._reap()
            if time.monotonic() >= next_look:
                self._look()
                next_look = time.monotonic() + LOOK_SECONDS

    def end_all(self) -> None:
        for child in list(self._running.values()):
            self._end(child)
        deadline = time.monotonic() + 5
        while (self._dying or psutil.Process().children()) and time.monotonic() < deadline:
            self._kill_strays()
            self._reap()
            time.sleep(0.002)

    def _accept(self) -> bool:
        """Handle one request. False if there will be no more."""
        request, descriptors, _, _ = socket.recv_fds(self._control, 16, 2)
        sockets = [socket.socket(fileno=descriptor) for descriptor in descriptors]
        if len(sockets) == 2:
            channel, status = sockets
            try:
                if self._refusal:
                    report(status, "refused", self._refusal)
                else:
                    self._fork(selftest.serve if request == SELF_TEST else self._entry, channel, status)
                    sockets.remove(status)
            except OSError as error:
                report(status, "failed", str(error))
        for unused in sockets:
            unused.close()
        return bool(request)

    def _fork(self, entry: inside.Entry, channel: socket.socket, status: socket.socket) -> None:
        folder = self._root / os.urandom(8).hex()
        shared_bytes = sum(file.stat().st_size for file in self._shared.glob("[!.]*"))
        spare_bytes = COPIES_OF_SHARED_FILES * shared_bytes
        folder.mkdir(0o700)
        try:
            pid = os.fork()
        except OSError:
            folder.rmdir()
            raise
        if pid == 0:
            self._become_child(entry, channel, status, folder, spare_bytes)
        self._running[pid] = Fork(pid, status, folder, spare_bytes)
        self._selector.register(status, selectors.EVENT_READ, self._running[pid])

    def _become_child(
        self,
        entry: inside.Entry,
        channel: socket.socket,
        status: socket.socket,
        folder: Path,
        spare_bytes: int,
    ) -> NoReturn:
        try:
            os.setsid()
            signal.set_wakeup_fd(-1)
            for number in (signal.SIGCHLD, signal.SIGTERM):
                signal.signal(number, signal.SIG_DFL)
            _move_into(folder)
            inside.point_at_null(0, 1, 2)
            self._confinement.apply(spare_bytes)
            report(status, "started", os.getpid())
            os.dup2(channel.fileno(), CHANNEL_FD)
            os.closerange(CHANNEL_FD + 1, 2**31 - 1)
        except BaseException as error:
            report(status, "failed", repr(error))
        else:
            os._exit(inside.run(entry, CHANNEL_FD, CHANNEL_FD))
        finally:
            os._exit(1)

    def _end(self, child: Fork, why: Stopped | None = None) -> None:
        if not self._running.pop(child.pid, None):
            return
        if why:
            report(child.status, "stopped", why.reason, why.detail)
        # The child first, since it may not have made its group yet.
        for kill in (os.kill, os.killpg):
            with suppress(ProcessLookupError):
                kill(child.pid, signal.SIGKILL)
        self._selector.unregister(child.status)
        child.status.close()
        self._dying.append(child)

    def _reap(self) -> None:
        with suppress(ChildProcessError):
            # WNOWAIT keeps the id from being reused before its group has been killed.
            while ended := os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                if child := self._running.get(ended.si_pid):
                    code = ended.si_status if ended.si_code == os.CLD_EXITED else -ended.si_status
                    self._end(child, Stopped.from_exit(code))
                os.waitpid(ended.si_pid, 0)
                if not self._policy.seccomp:
                    self._kill_strays()
        for child in [child for child in self._dying if _is_gone(child.pid)]:
            self._dying.remove(child)
            scratch.remove(child.folder)

    def _kill_strays(self) -> None:
        """Kill orphans that have left their group, as they can where there is no seccomp filter."""
        for process in psutil.Process().children():
            with suppress(ProcessLookupError):
                if process.pid not in self._running and os.getpgid(process.pid) not in self._running:
                    os.kill(process.pid, signal.SIGKILL)

    def _look(self) -> None:
        for child in list(self._running.values()):
            processes = living(group_members(child.pid))
            if reason := self._quota.exceeded(processes, child.folder, self._memory.rss, child.spare_bytes):
                self._end(child, Stopped(reason))


def _is_gone(pid: int) -> bool:
    for probe in (os.kill, os.killpg):
        with suppress(ProcessLookupError, PermissionError):
            probe(pid, 0)
            return False
    return True


def _move_into(folder: Path) -> None:
    os.chdir(folder)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(folder)


def main() -> NoReturn:
    control = socket.socket(fileno=os.dup(0))
    inside.point_at_null(0)
    settings = json.loads(sys.argv.pop())
    for name in os.environ.keys() - FIXED_ENVIRONMENT.keys() - CHILD_ENVIRONMENT.keys():
        del os.environ[name]
    root = Path(settings["root"])
    try:
        root.mkdir()
        root.chmod(0o711 if settings["policy"]["user"] else 0o700)
        _move_into(root)
        server = Server(control, settings)
        try:
            server.serve()
        finally:
            server.end_all()
    except BaseException:
        traceback.print_exc()
    finally:
        scratch.remove(root)
        os._exit(0)
