"""What every child does around its entry point, whichever launcher made it."""

import os
from collections.abc import Callable
from typing import IO, NoReturn

from autograder.sandbox.base import OUT_OF_MEMORY

Entry = Callable[[IO[bytes], IO[bytes]], object]


def point_at_null(*descriptors: int) -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(null, descriptor)
    os.close(null)


def run(entry: Entry, read_fd: int, write_fd: int) -> NoReturn:
    """Call `entry` on the channel, then exit without waiting for threads or running exit handlers."""
    if hasattr(os, "register_at_fork"):
        # Otherwise a fork by student code would answer the judge as well.
        os.register_at_fork(after_in_child=lambda: point_at_null(read_fd, write_fd))
    code = 1
    try:
        writer = os.fdopen(write_fd, "wb", closefd=False)
        entry(os.fdopen(read_fd, "rb", closefd=False), writer)
        writer.flush()
        code = 0
    except MemoryError:
        code = OUT_OF_MEMORY
    except SystemExit as request:
        code = request.code & 0xFF if isinstance(request.code, int) else int(request.code is not None)
    finally:
        os._exit(code)
