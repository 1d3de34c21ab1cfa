"""What all launchers share: frames to and from a child, under limits on its time."""

from __future__ import annotations

import math
import signal
import time
from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from autograder.sandbox.usage import Stopwatch
from autograder.values import wire

if TYPE_CHECKING:
    import psutil

    from autograder.config import Limits

RUNNER = "autograder.runner.main:serve"
WARM_GRACE_SECONDS = 6.0
COLD_GRACE_SECONDS = 30.0
COPIES_OF_SHARED_FILES = 2
"""A child may write this much beyond its limit, so that writing over a data file costs it nothing."""
OUT_OF_MEMORY = 211
"""The exit code of a child whose entry point ended with a MemoryError."""

Reason = Literal["time", "idle", "memory", "processes", "disk", "died", "protocol"]


class Stopped(Exception):
    """The child is gone, through the doing of the code that it ran."""

    def __init__(self, reason: Reason, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}" if self.detail else self.reason

    @classmethod
    def from_exit(cls, code: int) -> Stopped:
        """From an exit code as `subprocess` gives it: negative for a signal."""
        if code == OUT_OF_MEMORY:
            return cls("memory")
        if code >= 0:
            return cls("died", f"exit code {code}")
        name = next((known.name for known in signal.Signals if known == -code), f"signal {-code}")
        return cls("disk") if name == "SIGXFSZ" else cls("died", name)


class LauncherError(RuntimeError):
    """The launcher itself failed. No student is to blame."""


class OvertimeError(Exception):
    """A submission has used up its time as a whole. That says nothing about the code that was running."""


class Deadline:
    """The wall-clock time that all of one submission's children may take."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._end = seconds, math.inf

    def started(self) -> Self:
        """The time runs from the first call, so that waiting for the launcher does not count."""
        self._end = min(self._end, time.monotonic() + self._seconds)
        return self

    def enforce(self) -> None:
        if time.monotonic() > self._end:
            raise OvertimeError


class Child(ABC):
    """One process that runs student code, with all that it starts. For use by one thread at a time."""

    def __init__(self, limits: Limits) -> None:
        self.deadline = Deadline(math.inf)
        self.spare_bytes = 0
        """Of disk, beyond the limit. A fork gets its own from the size of the shared files."""
        self.idle_seconds = limits.idle_seconds
        self._limits = limits
        self._received = bytearray()
        self._stopped: Stopped | None = None
        self._closed = False

    def send(self, payload: bytes) -> None:
        """Send one frame. If the child has died meanwhile, the next `receive` says so."""
        self._require_running()
        try:
            self._write(wire.HEADER.pack(len(payload)) + payload)
        except Stopped as stopped:
            self._stop(stopped)
            raise

    def receive(self, cpu_seconds: float) -> bytes:
        """The next frame, for which the child may use `cpu_seconds` from now on. May raise OvertimeError."""
        self._require_running()
        stopwatch = self._stopwatch(cpu_seconds)
        try:
            while (frame := self._take_frame()) is None:
                self._received += self._read(stopwatch.seconds_to_next_look())
                self._enforce(stopwatch)
        except Stopped as stopped:
            self._stop(stopped)
            raise
        return frame

    def close(self) -> None:
        """Kill the child and all that it started, and remove its scratch folder, without waiting."""
        if not self._closed:
            self._closed = True
            self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _take_frame(self) -> bytes | None:
        if len(self._received) < wire.HEADER.size:
            return None
        (length,) = wire.HEADER.unpack_from(self._received)
        if length > wire.MAX_BYTES:
            raise Stopped("protocol", f"a reply above {wire.MAX_BYTES} bytes")
        end = wire.HEADER.size + length
        if len(self._received) < end:
            return None
        frame = bytes(self._received[wire.HEADER.size : end])
        del self._received[:end]
        return frame

    def _stopwatch(self, cpu_seconds: float) -> Stopwatch:
        return Stopwatch(self._processes, cpu_seconds, self.idle_seconds)

    def _enforce(self, stopwatch: Stopwatch) -> None:
        if reason := stopwatch.exceeded():
            raise Stopped(reason)
        self.deadline.enforce()

    def _stop(self, stopped: Stopped) -> None:
        self._stopped = stopped
        self.close()

    def _require_running(self) -> None:
        if self._stopped:
            raise Stopped(self._stopped.reason, self._stopped.detail)
        if self._closed:
            raise LauncherError("The child has been closed.")

    @abstractmethod
    def _read(self, timeout: float) -> bytes:
        """What arrives within `timeout`, if anything. Raises `Stopped` after a dead child's last bytes."""

    @abstractmethod
    def _write(self, data: bytes) -> None: ...

    @abstractmethod
    def _processes(self) -> list[psutil.Process]: ...

    @abstractmethod
    def _release(self) -> None: ...


class Launcher(ABC):
    """A source of children. Threads may share it."""

    grace_seconds: float
    """The CPU time to allow, on top of a limit, for imports by student code."""
    shareable: bool
    """Whether processes forked from the launcher's creator may use it too."""

    @abstractmethod
    def start(self) -> Child: ...

    def share(self, file: Path, sha256: str) -> Path:
        """Where every child can read this file, whose content has this digest."""
        return file

    @abstractmethod
    def wait_until_ready(self) -> None:
        """Raises UsageError if a library cannot be imported or the sandbox fails its self-test."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
