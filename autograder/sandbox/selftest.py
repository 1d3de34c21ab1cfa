"""Runs in a child before any student's code does, and tries what must work and what must fail."""

import json
import os
import socket
import sys
from collections.abc import Callable
from pathlib import Path
from typing import IO

from autograder.values import wire


def serve(reader: IO[bytes], writer: IO[bytes]) -> None:
    request = json.loads(wire.read_frame(reader) or b"")
    wire.write_frame(writer, json.dumps(_faults(**request)).encode())


def _faults(libraries: list[str], protect: list[str], landlock: bool, seccomp: bool) -> list[str]:
    faults = []
    for name in ("json", "autograder", *libraries):
        source = getattr(sys.modules[name], "__file__", None)
        if source and not _works(_open, source):
            faults.append(f"cannot read {source}, which it needs (check the permissions along that path)")
    if not _works(Path("probe").absolute().write_bytes, b"probe"):
        faults.append(f"cannot write in {Path.cwd()} (set TMPDIR to a folder that it can reach)")
    for path in protect:
        # Without Landlock, a folder that can be entered gives away every file whose name is known.
        if _works(_open, path) or (not landlock and os.access(path, os.X_OK)):
            faults.append(f"can read {path}" + ("" if landlock else " (make it private: chmod go-rwx)"))
    if _works(Path("..", "probe").write_bytes, b"probe"):
        faults.append("can write outside its scratch folder")
    if _works(os.kill, os.getppid(), 0):
        faults.append("can signal other processes")
    if seccomp and _works(socket.socket):
        faults.append("can open network sockets")
    return faults


def _open(path: str) -> None:
    os.close(os.open(path, os.O_RDONLY | os.O_NONBLOCK))


def _works(action: Callable[..., object], *arguments: object) -> bool:
    try:
        action(*arguments)
    except OSError:
        return False
    return True
