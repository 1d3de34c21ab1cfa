"""Children as plain subprocesses, on every system. They are limited but not confined."""

from __future__ import annotations

import importlib.util
import json
import os
import queue
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from io import BufferedReader
from typing import IO, TYPE_CHECKING

import psutil

from autograder.errors import UsageError
from autograder.runner.warmup import missing_library
from autograder.sandbox import scratch
from autograder.sandbox.base import (
    COLD_GRACE_SECONDS,
    RUNNER,
    WARM_GRACE_SECONDS,
    Child,
    Launcher,
    LauncherError,
    Stopped,
)
from autograder.sandbox.interpreter import FIXED_ENVIRONMENT, python_command, search_paths
from autograder.sandbox.usage import LOOK_SECONDS, Quota

if TYPE_CHECKING:
    from autograder.config import Limits

GREETING = b"sigmagrade child ready "
"""Ends a child's start-up. Whatever Python printed before it is not part of any frame."""
LIBRARY_BYTES = 768 * 2**20
"""An estimate, since here the libraries are imported in the midst of student code."""
SYSTEM_TASKS = 16
"""For threads that macOS and Windows start by themselves, and Windows' redirector in a venv."""


class SubprocessChild(Child):
    """Threads carry the bytes, because Windows cannot wait for a pipe with a time-out."""

    def __init__(self, warm_libraries: Sequence[str], limits: Limits, entry: str) -> None:
        super().__init__(limits)
        self._quota = Quota(limits.memory_mb, limits.processes + SYSTEM_TASKS, limits.disk_mb)
        self._next_look = 0.0
        self._incoming: queue.Queue[bytes] = queue.Queue(maxsize=256)
        self._outgoing: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._start_up_ended = threading.Event()
        self._start_up_failure: str | None = None
        self._refusal: str | None = None
        self._channel_is_open = True
        self._folder = scratch.new_path()
        self._folder.mkdir(0o700)
        temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self._folder))
        try:
            self._process = subprocess.Popen(
                python_command("standalone", {"libraries": list(warm_libraries), "entry": entry}),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd=self._folder,
                env=os.environ | search_paths() | FIXED_ENVIRONMENT | temporary,
            )
        except OSError:
            scratch.remove(self._folder)
            raise
        # On Windows this is a venv's redirector, and the interpreter is its child.
        self._root = psutil.Process(self._process.pid)
        self._family = {self._root}
        self._released = threading.Event()
        self.clearing_up = threading.Thread(target=self._clear_up, daemon=True)
        self.clearing_up.start()
        threading.Thread(target=self._carry_in, args=(self._process.stdout,), daemon=True).start()
        threading.Thread(target=self._carry_out, args=(self._process.stdin,), daemon=True).start()

    def wait_until_ready(self) -> None:
        self._start_up_ended.wait()
        if problem := self._start_up_failure or self._refusal:
            raise UsageError(problem)

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def receive(self, cpu_seconds: float) -> bytes:
        # Start-up is not the student's time.
        self._start_up_ended.wait()
        if self._start_up_failure:
            raise LauncherError(self._start_up_failure)
        return super().receive(cpu_seconds)

    def _carry_in(self, pipe: BufferedReader) -> None:
        with suppress(OSError), pipe:
            self._await_greeting(pipe)
            while data := pipe.read1(2**16):
                self._deliver(data)
        self._start_up_ended.set()
        self._deliver(b"")

    def _await_greeting(self, pipe: BufferedReader) -> None:
        output = ""
        for line in pipe:
            _, greeted, refusal = line.partition(GREETING)
            if greeted:
                self._refusal = json.loads(refusal)
                break
            output = line.decode(errors="replace").strip()
        else:
            self._start_up_failure = f"Python ended while it was starting. Its last output was: {output}"
        self._start_up_ended.set()

    def _deliver(self, data: bytes) -> None:
        while not self._closed:
            with suppress(queue.Full):
                return self._incoming.put(data, timeout=LOOK_SECONDS)

    def _carry_out(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while (data := self._outgoing.get()) is not None:
                pipe.write(data)
                pipe.flush()

    def _write(self, data: bytes) -> None:
        self._outgoing.put(data)

    def _read(self, timeout: float) -> bytes:
        if time.monotonic() >= self._next_look:
            if reason := self._quota.exceeded(
                self._processes(), self._folder, LIBRARY_BYTES, self.spare_bytes
            ):
                raise Stopped(reason)
            self._next_look = time.monotonic() + LOOK_SECONDS
        if self._channel_is_open:
            try:
                data = self._incoming.get(timeout=timeout)
            except queue.Empty:
                if self.has_ended():
                    # What it started may be holding the channel open.
                    self._kill()
                return b""
            self._channel_is_open = bool(data)
            return data
        with suppress(subprocess.TimeoutExpired):
            raise Stopped.from_exit(self._process.wait(timeout))
        return b""

    def _processes(self) -> list[psutil.Process]:
        # Those seen once are remembered, since an orphan is no longer anyone's descendant.
        with suppress(psutil.Error):
            self._family.update(self._root.children(recursive=True))
        self._family = {process for process in self._family if process.is_running()}
        return list(self._family)

    def _kill(self) -> list[psutil.Process]:
        processes = self._processes()
        for process in processes:
            with suppress(psutil.Error):
                process.kill()
        return processes

    def _release(self) -> None:
        self._released.set()

    def _clear_up(self) -> None:
        self._released.wait()
        descendants = [process for process in self._kill() if process != self._root]
        self._outgoing.put(None)
        self._process.wait()
        if psutil.WINDOWS:
            # It keeps a folder for as long as a process is in it.
            psutil.wait_procs(descendants, timeout=2)
        scratch.remove(self._folder)


class SubprocessLauncher(Launcher):
    """With `keep_warm`, one spare child always has `libraries` imported. Otherwise none is imported."""

    shareable = False

    def __init__(
        self, libraries: Sequence[str], limits: Limits, *, keep_warm: bool = False, entry: str = RUNNER
    ) -> None:
        self.grace_seconds = WARM_GRACE_SECONDS if keep_warm else COLD_GRACE_SECONDS
        self._libraries = libraries
        self._limits = limits
        self._keep_warm = keep_warm
        self._entry = entry
        self._lock = threading.Lock()
        self._closed = False
        self._children: list[SubprocessChild] = []
        self._spare = self._spawn() if keep_warm else None

    def start(self) -> Child:
        with self._lock:
            if self._closed:
                raise LauncherError("The launcher has been closed.")
            if self._spare is None:
                return self._spawn()
            child, self._spare = self._spare, self._spawn()
            if child.has_ended():
                child.close()
                child, self._spare = self._spare, self._spawn()
            return child

    def wait_until_ready(self) -> None:
        if self._spare:
            return self._spare.wait_until_ready()
        for library in self._libraries:
            if importlib.util.find_spec(library.partition(".")[0]) is None:
                raise missing_library(library, "it is not installed")

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for child in self._children:
                child.close()
            for child in self._children:
                child.clearing_up.join()

    def _spawn(self) -> SubprocessChild:
        child = SubprocessChild(self._libraries if self._keep_warm else (), self._limits, self._entry)
        self._children = [other for other in self._children if other.clearing_up.is_alive()] + [child]
        return child
