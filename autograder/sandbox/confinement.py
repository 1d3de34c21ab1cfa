"""Decides how children are confined, and confines a fresh fork."""

import os
import pwd
import resource
import signal
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from autograder.errors import UsageError
from autograder.sandbox import filesystem, libc, syscalls
from autograder.sandbox.usage import Quota

OPEN_FILES = 256


@dataclass(frozen=True)
class Policy:
    """The mechanisms in use. The default is none, for trusted code."""

    readable: list[str] | None = None
    """What Landlock lets a child read."""
    seccomp: bool = False
    user: tuple[int, int] | None = None
    """The user and group to change to."""

    @classmethod
    def strictest(cls, libraries: Sequence[str], protect: Sequence[Path], user: str | None) -> Self:
        """Without a user to change to, Landlock and seccomp are both required."""
        readable = None
        if user is None or not filesystem.problem():
            paths = filesystem.readable_paths(libraries)
            _refuse_exposed(protect, paths)
            readable = [str(path) for path in paths]
        if user is None:
            return cls(readable, seccomp=True)
        return cls(readable, seccomp=not syscalls.problem(), user=_look_up(user))

    @property
    def confines(self) -> bool:
        return self != Policy()


def _refuse_exposed(protect: Sequence[Path], readable: Sequence[Path]) -> None:
    for path in protect:
        for folder in readable:
            if path.resolve().is_relative_to(folder):
                raise UsageError(
                    f"Student code could read {path}, because it lies in {folder}, which Python needs. "
                    "Move it out of that folder."
                )


def _look_up(user: str) -> tuple[int, int]:
    try:
        account = pwd.getpwnam(user)
    except KeyError:
        raise UsageError(f"There is no user {user!r} to run student code as.") from None
    if account.pw_uid == 0:
        raise UsageError(f"Student code cannot run as {user!r}: name a user without privileges.")
    return account.pw_uid, account.pw_gid


class Confinement:
    """A policy and a quota, made ready in the warm process once it has reached its full size."""

    def __init__(self, policy: Policy, quota: Quota, mapped_bytes: int, shared: Path) -> None:
        self._confines = policy.confines
        self._user = policy.user
        self._rules = None if policy.readable is None else filesystem.Rules(policy.readable, shared)
        self._filter = syscalls.compile_filter() if policy.seccomp else None
        self._limits = {
            resource.RLIMIT_AS: mapped_bytes + quota.memory_mb * 2**20,
            resource.RLIMIT_FSIZE: quota.disk_mb * 2**20,
            resource.RLIMIT_NOFILE: OPEN_FILES,
            resource.RLIMIT_CORE: 0,
        }

    def apply(self, spare_bytes: int) -> None:
        """Confine this process, which must have one thread and be in its scratch folder."""
        # If the whole machine runs out of memory, the kernel should pick a child before the judge.
        with suppress(OSError):
            os.write(os.open("/proc/self/oom_score_adj", os.O_WRONLY), b"1000")
        if self._confines:
            libc.prctl(libc.PR_SET_NO_NEW_PRIVS, 1)
        if self._rules:
            self._rules.restrict()
        self._limits[resource.RLIMIT_FSIZE] += spare_bytes
        self._set_limits()
        if self._user:
            uid, gid = self._user
            os.chown(".", uid, gid)
            os.setgroups([])
            os.setgid(gid)
            os.setuid(uid)
        if self._confines:
            libc.drop_capabilities()
        # Only now, because a change of user resets it.
        libc.prctl(libc.PR_SET_PDEATHSIG, signal.SIGKILL)
        if self._filter:
            syscalls.restrict(self._filter)

    def _set_limits(self) -> None:
        for kind, wanted in self._limits.items():
            hard = resource.getrlimit(kind)[1]
            value = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(kind, (value, value))
        # Python ignores this signal. Dying of it ends one large file the same way as many small ones.
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
