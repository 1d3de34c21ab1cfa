"""What every child does around its entry point, whichever launcher made it."""

import os
from collections.abc import Callable
from typing import IO

from autograder.sandbox.base import OUT_OF_MEMORY

Entry = Callable[[IO[bytes], IO[bytes]], object]


def point_at_null(*descriptors: int) -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(null, descriptor)
    os.close(null)


def run(entry: Entry, read_fd: int, write_fd: int) -> int:
    """Call `entry` on the channel. Returns the code to exit with."""
    if hasattr(os, "register_at_fork"):
        # Otherwise a fork by student code would answer the judge as well.
        os.register_at_fork(after_in_child=lambda: point_at_null(read_fd, write_fd))
    try:
        writer = os.fdopen(write_fd, "wb", closefd=False)
        entry(os.fdopen(read_fd, "rb", closefd=False), writer)
        writer.flush()
    except MemoryError:
        return OUT_OF_MEMORY
    except SystemExit as request:
        return request.code & 0xFF if isinstance(request.code, int) else int(request.code is not None)
    except BaseException:
        return 1
    return 0
