"""Confines a whole program, such as a Jupyter kernel, that needs a shell, the network and the machine's data.

Unlike the runner it may read everything except what is protected. It can write only in its own folders.
"""

import errno
import json
import os
import shutil
import site
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from autograder.sandbox import filesystem, libc
from autograder.sandbox.interpreter import python_command

_MARKS_OF_A_COURSE = ("grading_config.yml", "nbgrader_config.py", "gradebook.db")
_DEVICES = ("null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts", "shm", "nvidia*", "dri", "kfd")
_LOGIN_VARIABLES = (
    "JUPYTERHUB_",
    "JPY_API_TOKEN",
    "JUPYTER_TOKEN",
    "PGPASS",
    "SSH_AUTH_SOCK",
    "DBUS_",
    "XDG_",
)


def confined_command(
    command: Sequence[str],
    scratch: Path,
    *,
    protect: Iterable[Path],
    readable: Iterable[Path],
    writable: Iterable[Path],
) -> list[str]:
    """A command that runs `command` confined. `readable` stays so even where it lies in something protected."""
    settings = {
        "command": list(command),
        "writable": [str(path.resolve()) for path in writable],
        "scratch": str(scratch.resolve()),
        "protect": [str(path.resolve()) for path in protect],
        "readable": [str(path.resolve()) for path in readable],
    }
    return python_command("programs", settings)


def main() -> NoReturn:
    settings = json.loads(sys.argv.pop())
    command, scratch, home = settings["command"], Path(settings["scratch"]), Path.home().resolve()
    protected = {Path(path) for path in settings["protect"] if os.path.lexists(path)}
    # Keys and tokens lie in hidden files, other programs' data in the temporary folder, and whole disks in /dev.
    protected |= {path.resolve() for path in home.glob(".*") if path.name != ".cache"}
    protected |= {Path(tempfile.gettempdir()).resolve(), Path("/dev")}
    roots = [Path("/"), home, *map(Path, settings["readable"]), *_installation(command[0])]
    readable = [path for root in {root.resolve() for root in roots} for path in _unprotected(root, protected)]
    devices = [path for pattern in _DEVICES for path in Path("/dev").glob(pattern)]
    environment = _environment(scratch, home, readable)
    libc.prctl(libc.PR_SET_NO_NEW_PRIVS, 1)
    filesystem.restrict_program(readable, [*map(Path, settings["writable"]), scratch, *devices])
    libc.drop_capabilities()
    _forbid_truncating()
    os.execvpe(command[0], command, environment)


def _installation(program: str) -> Iterator[Path]:
    """Python's folders and the program's, which may lie in a course or in a hidden folder."""
    yield from filesystem.readable_paths([])
    executable = Path(shutil.which(program) or program).absolute()
    users = Path(site.getuserbase())
    for prefix in {
        *map(Path, (sys.prefix, sys.base_prefix)),
        users,
        *(p.parent.parent for p in (executable, executable.resolve())),
    }:
        yield from (prefix / part for part in ("bin", "lib", "lib64", "pyvenv.cfg"))
        # The rest of the user's own prefix holds the data of all their programs.
        if prefix != users:
            yield prefix


def _unprotected(path: Path, protected: set[Path]) -> Iterator[Path]:
    """The largest parts of `path` that hold nothing protected. Landlock can allow a folder only as a whole."""
    is_course = any(os.path.lexists(path / mark) for mark in _MARKS_OF_A_COURSE)
    if path in protected or (is_course and path != path.parent):
        return
    if not any(other.is_relative_to(path) for other in protected):
        yield path
        return
    with suppress(OSError):
        for child in path.iterdir():
            if not child.is_symlink():
                yield from _unprotected(child, protected)


def _environment(scratch: Path, home: Path, readable: list[Path]) -> dict[str, str]:
    """With a home folder that can be written, and in which the readable parts of the real one appear."""
    own = Path(tempfile.mkdtemp(dir=scratch))
    (own / ".cache").mkdir()
    for path in (*home.glob("[!.]*"), *home.glob(".cache/*")):
        # A link in .cache could be moved elsewhere with its folder, so it must lead to nothing protected.
        is_readable = any(path.resolve().is_relative_to(allowed) for allowed in readable)
        if (path.parent == home or is_readable) and path.name not in ("matplotlib", "fontconfig"):
            (own / path.relative_to(home)).symlink_to(path)
    kept = {name: value for name, value in os.environ.items() if not name.startswith(_LOGIN_VARIABLES)}
    changed = {
        "HOME": own,
        "TMPDIR": scratch,
        "IPYTHONDIR": own / ".ipython",
        "MPLCONFIGDIR": own / ".matplotlib",
    }
    return kept | {name: str(path) for name, path in changed.items()} | {"PYTHONUSERBASE": site.getuserbase()}


def _forbid_truncating() -> None:
    """Before Linux 6.2, Landlock lets a program empty a file that it may not write."""
    import pyseccomp as seccomp

    if filesystem.covers_truncating():
        return
    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    refuse = seccomp.ERRNO(errno.EPERM)
    rules.add_rule(refuse, "truncate")
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "openat2")
    for name, flags in (("open", 1), ("openat", 2)):
        rules.add_rule(
            refuse, name, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC)
        )
    rules.load()
