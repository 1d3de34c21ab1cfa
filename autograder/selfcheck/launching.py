"""The processes that run a student's own code on their own computer: limited, but not confined."""

import os
import sys
from contextlib import suppress
from importlib.util import find_spec

from autograder.engine.checks import Checks
from autograder.errors import UsageError
from autograder.sandbox import Child, Launcher, LauncherError, SubprocessLauncher, open_launcher


class HeadStart(SubprocessLauncher):
    """For a single check. Its first child starts at once, while the judge is still loading."""

    def __init__(self, checks: Checks) -> None:
        super().__init__((), checks.limits)
        self._first: Child | None = super().start()

    def start(self) -> Child:
        first, self._first = self._first, None
        return first or super().start()


def warm_launcher(checks: Checks) -> Launcher:
    """For many checks. It waits until the course's libraries are imported."""
    libraries = [name for name in checks.libraries if find_spec(name.partition(".")[0])]
    # A fork is ready at once, whereas a spare process needs some seconds after each check.
    if sys.platform == "linux" and hasattr(os, "fork"):
        with suppress(ImportError, OSError, LauncherError, UsageError):
            return _when_ready(open_launcher(libraries, checks.limits, trusted=True))
    return _when_ready(SubprocessLauncher(libraries, checks.limits, keep_warm=True))


def _when_ready(launcher: Launcher) -> Launcher:
    try:
        launcher.wait_until_ready()
    except BaseException:
        launcher.close()
        raise
    return launcher
