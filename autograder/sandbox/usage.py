"""Measures what a child's processes use: time, tasks, memory and disk."""

import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

import psutil

LOOK_SECONDS = 0.05
"""Nearly all replies come sooner than this, and so cost no measurement."""
ENTRY_BYTES = 4096
"""The least that a file or folder counts for, which also limits their number."""


def group_members(leader: int) -> list[int]:
    """The ids in a process group. Linux only.

    Going through all processes is costly, so it is repeated only once a second or when one has been started.
    """
    newest = Path("/proc/loadavg").read_bytes().split()[-1]
    return list({leader, *_process_groups((newest, int(time.monotonic()))).get(leader, ())})


@lru_cache(maxsize=1)
def _process_groups(moment: object) -> dict[int, list[int]]:
    groups: dict[int, list[int]] = {}
    for pid in psutil.pids():
        try:
            group = os.getpgid(pid)
        except OSError:
            continue
        groups.setdefault(group, []).append(pid)
    return groups


def living(pids: list[int]) -> list[psutil.Process]:
    processes = []
    for pid in pids:
        with suppress(psutil.Error):
            processes.append(psutil.Process(pid))
    return processes


class Stopwatch:
    """The CPU time and the idle time of some processes during one wait for them."""

    def __init__(
        self, processes: Callable[[], list[psutil.Process]], cpu_seconds: float, idle_seconds: float
    ) -> None:
        self._processes = processes
        self._cpu_left = cpu_seconds
        self._idle_left = idle_seconds
        self._cpu_by_pid: dict[int, float] | None = None
        self._last_look = time.monotonic()
        self._next_look = self._last_look + LOOK_SECONDS

    def seconds_to_next_look(self) -> float:
        return max(0.0, self._next_look - time.monotonic())

    def exceeded(self) -> Literal["time", "idle"] | None:
        """Measures, if that is due, and names the limit that has been passed."""
        now = time.monotonic()
        if now < self._next_look:
            return None
        processes = self._processes()
        cpu_by_pid = _cpu_seconds(processes)
        if (before := self._cpu_by_pid) is not None:
            used = sum(max(0.0, seconds - before.get(pid, 0.0)) for pid, seconds in cpu_by_pid.items())
            # One look says little about a long gap, as when the judge itself was suspended.
            elapsed = min(now - self._last_look, 4 * LOOK_SECONDS)
            self._cpu_left -= used
            self._idle_left -= max(0.0, elapsed - used) * _idle_share(processes)
        self._cpu_by_pid = cpu_by_pid
        self._last_look = now
        self._next_look = time.monotonic() + LOOK_SECONDS
        if self._cpu_left < 0:
            return "time"
        return "idle" if self._idle_left < 0 else None


def _cpu_seconds(processes: list[psutil.Process]) -> dict[int, float]:
    seconds = {}
    for process in processes:
        with suppress(psutil.Error):
            times = process.cpu_times()
            seconds[process.pid] = times.user + times.system
    return seconds


def _idle_share(processes: list[psutil.Process]) -> float:
    """How much of the time off the CPU was the processes' own choice, and not a wait for a free CPU."""
    if psutil.LINUX:
        return 0.0 if any(map(_is_runnable, processes)) else 1.0
    # Other systems do not tell the two apart, so the clock runs slowly while every CPU is busy.
    return 0.1 if psutil.cpu_percent() > 90 else 1.0


def _is_runnable(process: psutil.Process) -> bool:
    with suppress(OSError):
        for task in Path(f"/proc/{process.pid}/task").iterdir():
            with suppress(OSError):
                if (task / "stat").read_bytes().rpartition(b") ")[2].startswith(b"R"):
                    return True
    return False


@dataclass(frozen=True)
class Quota:
    """What a child may hold at any one moment."""

    memory_mb: int
    tasks: int
    disk_mb: int

    def exceeded(
        self, processes: list[psutil.Process], scratch: Path, library_bytes: int, spare_bytes: int = 0
    ) -> Literal["processes", "memory", "disk"] | None:
        """`library_bytes` of each process's resident memory, and `spare_bytes` of disk, are free of charge."""
        tasks = memory = 0
        for process in processes:
            with suppress(psutil.Error):
                tasks += process.num_threads()
                memory += max(0, process.memory_info().rss - library_bytes)
        if tasks > self.tasks:
            return "processes"
        if memory > self.memory_mb * 2**20:
            return "memory"
        return "disk" if self._disk_is_exceeded(processes, scratch, spare_bytes) else None

    def _disk_is_exceeded(self, processes: list[psutil.Process], scratch: Path, spare_bytes: int) -> bool:
        left = self.disk_mb * 2**20 + spare_bytes - _unlinked_bytes(processes)
        try:
            for size in _entry_sizes(scratch):
                left -= max(size, ENTRY_BYTES)
                if left < 0:
                    break
        except OSError:
            # A folder that was made unreadable, or too deep to name, could hold anything.
            # On Windows, though, a file that is just being deleted gives the same error.
            return not psutil.WINDOWS
        return left < 0


def _entry_sizes(root: Path) -> Iterator[int]:
    folders = [str(root)]
    while folders:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                with suppress(FileNotFoundError):
                    yield entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)


def _unlinked_bytes(processes: list[psutil.Process]) -> int:
    """The size of open files that have no name, such as `tempfile.TemporaryFile`. Only Linux shows them."""
    sizes = {}
    for process in processes:
        with suppress(OSError), os.scandir(f"/proc/{process.pid}/fd") as descriptors:
            for descriptor in descriptors:
                with suppress(OSError):
                    status = descriptor.stat()
                    if stat.S_ISREG(status.st_mode) and status.st_nlink == 0:
                        sizes[status.st_ino] = status.st_size
    return sum(sizes.values())
