"""The processes that run student code, and their limits. See docs/sandbox.md.

This package can be imported on every system. What needs Linux is loaded on demand.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.errors import UsageError
from autograder.sandbox.base import RUNNER, Child, Launcher, LauncherError, Stopped
from autograder.sandbox.subprocesses import SubprocessLauncher

if TYPE_CHECKING:
    from autograder.config import Limits

__all__ = [
    "Child",
    "Launcher",
    "LauncherError",
    "Stopped",
    "SubprocessLauncher",
    "open_launcher",
    "sandbox_problem",
]


def sandbox_problem() -> str | None:
    """Why this machine has no sandbox, or None if it has one."""
    if sys.platform != "linux":
        return "the sandbox needs Linux"
    from autograder.sandbox import filesystem, syscalls

    return filesystem.problem() or syscalls.problem()


def open_launcher(
    libraries: Sequence[str],
    limits: Limits,
    *,
    protect: Sequence[Path] = (),
    trusted: bool = False,
    user: str | None = None,
    entry: str = RUNNER,
) -> Launcher:
    """A launcher for grading. It returns at once and imports `libraries` in the background.

    `protect` lists what student code must not read. `trusted` keeps the limits but confines nothing.
    `user` lets root run student code as that user, which stands in for a missing Landlock or seccomp.
    `entry` is the "module:function" that a child calls with its reader and writer.
    """
    if sys.platform != "linux" or os.geteuid() != 0:
        user = None
    if not trusted and user is None and (problem := sandbox_problem()):
        raise UsageError(
            f"Student code cannot be confined on this machine: {problem}. Grade on Linux 5.13 or newer "
            "or, if you trust every submission, pass --no-sandbox."
        )
    if sys.platform != "linux":
        return SubprocessLauncher(libraries, limits, keep_warm=True, entry=entry)

    from autograder.sandbox.confinement import Policy
    from autograder.sandbox.forks import ForkLauncher

    policy = Policy() if trusted else Policy.strictest(libraries, protect, user)
    return ForkLauncher(libraries, limits, policy, protect, entry)
