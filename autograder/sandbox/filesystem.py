"""Which files a child may open, enforced by Landlock."""

import importlib.util
import os
import site
import struct
import sys
import sysconfig
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import autograder
from autograder.sandbox import libc

_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/etc/localtime", "/usr/share/zoneinfo", "/usr/share/fonts"),
    *("/dev/urandom", "/dev/random", "/dev/zero"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu"),
)
_ABOUT_ITSELF = ("/proc/self/maps", "/proc/self/stat", "/proc/self/statm", "/proc/self/status")

# From <linux/landlock.h>. The calls have the same numbers on every common architecture.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_QUERY_VERSION = _RULE_PATH_BENEATH = 1
_RULE = struct.Struct("=Qi")
_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << bit for bit in range(1, 6))
_MAKE_DIR, _MAKE_REG, _MAKE_SYM, _REFER, _TRUNCATE = (1 << bit for bit in (7, 8, 12, 13, 14))
_EXECUTE, _MAKE_SOCK, _MAKE_FIFO, _IOCTL_DEV, _RESOLVE_UNIX = (1 << bit for bit in (0, 9, 10, 15, 16))
_SCOPE_SOCKETS_AND_SIGNALS = 3
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15, 5: 16, 6: 16, 7: 16, 8: 16, 9: 17}
"""How many of the bits each version of Landlock knows."""
_USE_FILE = _READ_FILE | _WRITE_FILE | _TRUNCATE
_USE_FOLDER = _USE_FILE | _READ_DIR | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_REG | _MAKE_SYM | _REFER


def problem() -> str | None:
    try:
        _version()
    except OSError:
        return "Landlock is missing from the kernel, switched off, or blocked by the container"
    return None


def _version() -> int:
    return libc.syscall(_CREATE_RULESET, 0, 0, _QUERY_VERSION)


def _known_rights() -> int:
    return (1 << _RIGHTS_BY_VERSION[min(_version(), max(_RIGHTS_BY_VERSION))]) - 1


def covers_truncating() -> bool:
    return bool(_known_rights() & _TRUNCATE)


def readable_paths(libraries: Sequence[str]) -> list[Path]:
    """Python, its packages and the system's libraries. Not all of sys.path, which may hold the course."""
    paths = [
        *_SYSTEM,
        *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib")),
        *(f"{prefix}/lib" for prefix in (sys.base_prefix, sys.base_exec_prefix)),
        *site.getsitepackages(),
        *(entry for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")),
        *autograder.__path__,
    ]
    for library in libraries:
        if spec := importlib.util.find_spec(library.partition(".")[0]):
            paths += spec.submodule_search_locations or ([str(spec.origin)] if spec.has_location else [])
    return sorted({Path(path).resolve() for path in paths if os.access(path, os.F_OK)})


class Rules:
    """Prepared in the warm process, since in a fresh fork every line of Python costs page faults."""

    def __init__(self, readable: Sequence[str], unlisted: Path) -> None:
        self._known = _known_rights()
        self._shared = [self._rule(os.devnull, _USE_FILE), self._rule(str(unlisted), _READ_FILE)]
        for path in readable:
            listing = _READ_DIR if Path(path).is_dir() else 0
            self._shared.append(self._rule(path, _READ_FILE | listing))

    def restrict(self) -> None:
        """Confine this thread, and what it starts, to the readable paths and its working directory.

        The caller closes the descriptors that this leaves open.
        """
        own = [self._rule(".", _USE_FOLDER)]
        for path in _ABOUT_ITSELF:
            with suppress(OSError):
                own.append(self._rule(path, _READ_FILE))
        ruleset = libc.syscall(_CREATE_RULESET, struct.pack("=Q", self._known), 8, 0)
        for rule in self._shared + own:
            libc.syscall(_ADD_RULE, ruleset, _RULE_PATH_BENEATH, rule, 0)
        libc.syscall(_RESTRICT_SELF, ruleset, 0)

    def _rule(self, path: str, rights: int) -> bytes:
        return _RULE.pack(rights & self._known, os.open(path, os.O_PATH))


def restrict_program(readable: Sequence[Path], writable: Sequence[Path]) -> None:
    """Confine this process and the programs that it runs. Where Landlock can, signals and sockets too.

    It cannot make symbolic links, which whoever handles its files afterwards would follow.
    """
    known = _known_rights()
    scope = _SCOPE_SOCKETS_AND_SIGNALS if _version() >= 6 else 0
    ruleset = libc.syscall(_CREATE_RULESET, struct.pack("=QQQ", known, 0, scope), 24, 0)
    read = _EXECUTE | _READ_FILE | _READ_DIR
    write = read | (_USE_FOLDER & ~_MAKE_SYM) | _MAKE_SOCK | _MAKE_FIFO | _IOCTL_DEV | _RESOLVE_UNIX
    for paths, rights in ((readable, read), (writable, write)):
        for path in paths:
            with suppress(FileNotFoundError, PermissionError):
                descriptor = os.open(path, os.O_PATH)
                allowed = rights if path.is_dir() else rights & (_EXECUTE | _USE_FILE | _IOCTL_DEV)
                libc.syscall(
                    _ADD_RULE, ruleset, _RULE_PATH_BENEATH, _RULE.pack(allowed & known, descriptor), 0
                )
                os.close(descriptor)
    libc.syscall(_RESTRICT_SELF, ruleset, 0)
