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


def _limit(quota: Quota, mapped_bytes: int) -> None:
    for kind, wanted in (
        (resource.RLIMIT_AS, mapped_bytes + quota.memory_mb * 2**20),
        (resource.RLIMIT_FSIZE, quota.disk_mb * 2**20),
        (resource.RLIMIT_NOFILE, OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        value = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        resource.setrlimit(kind, (value, value))
    # Python ignores this signal. Dying of it ends one large file the same way as many small ones.
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)


def confine(policy: Policy, scratch: Path, compiled_filter: bytes, quota: Quota, mapped_bytes: int) -> None:
    """Apply `quota` and `policy` to this process, which must have only one thread."""
    # If the whole machine runs out of memory, the kernel should pick a child before the judge.
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_bytes(b"1000")
    if policy.confines:
        libc.prctl(libc.PR_SET_NO_NEW_PRIVS, 1)
    if policy.user:
        os.chown(scratch, *policy.user)
    if policy.readable is not None:
        filesystem.restrict(policy.readable, scratch)
    _limit(quota, mapped_bytes)
    if policy.user:
        uid, gid = policy.user
        os.setgroups([])
        os.setgid(gid)
        os.setuid(uid)
    if policy.confines:
        libc.drop_capabilities()
    # Only now, because a change of user resets it.
    libc.prctl(libc.PR_SET_PDEATHSIG, signal.SIGKILL)
    if policy.seccomp:
        syscalls.restrict(compiled_filter)
