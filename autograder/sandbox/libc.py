"""The Linux calls that the standard library lacks."""

import ctypes
import os
from pathlib import Path

PR_SET_PDEATHSIG = 1
PR_SET_NAME = 15
PR_GET_NAME = 16
PR_SET_SECCOMP = 22
PR_SET_CHILD_SUBREAPER = 36
PR_SET_NO_NEW_PRIVS = 38
SECCOMP_MODE_FILTER = 2
_CAPABILITY_VERSION_3 = 0x20080522
_MADV_COLLAPSE = 25
_HUGE_PAGE = 2**21

_libc = ctypes.CDLL(None, use_errno=True)
_NO_CAPABILITIES = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)()


def syscall(number: int, *arguments: int | bytes) -> int:
    words = [value if isinstance(value, bytes) else ctypes.c_long(value) for value in (number, *arguments)]
    return _check(_libc.syscall(*words))


def prctl(option: int, first: int, second: int = 0) -> None:
    _check(_libc.prctl(option, *map(ctypes.c_ulong, (first, second, 0, 0))))


def drop_capabilities() -> None:
    _check(_libc.capset(*_NO_CAPABILITIES))


def use_huge_pages() -> None:
    """Where the kernel can (Linux 6.1), move the heap to huge pages. That halves the cost of a fork."""
    for line in Path("/proc/self/maps").read_bytes().splitlines():
        span, permissions, _, _, _, *name = line.split()
        if permissions == b"rw-p" and name in ([], [b"[heap]"]):
            start, end = (int(address, 16) for address in span.split(b"-"))
            for page in range(start + -start % _HUGE_PAGE, end - _HUGE_PAGE + 1, _HUGE_PAGE):
                _libc.madvise(ctypes.c_void_p(page), ctypes.c_size_t(_HUGE_PAGE), _MADV_COLLAPSE)


def _check(result: int) -> int:
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code))
    return result
