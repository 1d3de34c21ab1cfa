"""Which files a child may open, enforced by Landlock."""

import ctypes
import importlib.util
import os
import site
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path

import landlock
from landlock import FSAccess

import autograder

_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/etc/localtime", "/usr/share/zoneinfo", "/usr/share/fonts"),
    *("/dev/urandom", "/dev/random", "/dev/zero"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/sys/devices/system/cpu"),
)
_ABOUT_ITSELF = ("/proc/self/maps", "/proc/self/stat", "/proc/self/statm", "/proc/self/status")
_NEVER = FSAccess.EXECUTE | FSAccess.MAKE_CHAR | FSAccess.MAKE_BLOCK | FSAccess.MAKE_SOCK


def problem() -> str | None:
    # The landlock package judges a call by errno alone, even by one that an earlier call left.
    ctypes.set_errno(0)
    try:
        landlock.landlock_abi_version()
    except (OSError, ValueError):
        return "Landlock is missing from the kernel, switched off, or blocked by the container"
    return None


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


def restrict(readable: Sequence[str], scratch: Path) -> None:
    """From now on this thread, and what it starts, can open only `readable` and `scratch`."""
    ctypes.set_errno(0)
    rules = landlock.Ruleset()
    for path in map(Path, (*readable, *_ABOUT_ITSELF)):
        if path.is_dir():
            rules.allow(path, rules=FSAccess.READ_FILE | FSAccess.READ_DIR)
        elif path.exists():
            rules.allow(path, rules=FSAccess.READ_FILE)
    rules.allow(os.devnull, rules=FSAccess.all_file() & ~_NEVER)
    rules.allow(scratch, rules=FSAccess.all() & ~_NEVER)
    rules.apply()
