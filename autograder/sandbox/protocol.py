"""What the judge and the warm process agree on."""

import json
import socket
from contextlib import suppress
from typing import Any

RUN = b"run"
SELF_TEST = b"self-test"
SHARED = "shared"
"""The folder of the files that children may read. They cannot list it, so they find only those named to them."""

CHILD_ENVIRONMENT = {
    "PATH": "/usr/local/bin:/usr/bin:/bin",
    "LANG": "C.UTF-8",
    # For libraries that ask who is running them: the list of users is not readable.
    "USER": "student",
    # Each further arena would take 64 MB of the address space that a child may use.
    "MALLOC_ARENA_MAX": "1",
}


def report(status: socket.socket, *message: object) -> None:
    with suppress(OSError):
        status.send(json.dumps(message).encode())


def read_report(status: socket.socket) -> list[Any] | None:
    """The next report, or None if the warm process is gone."""
    try:
        packet = status.recv(2**16)
    except ConnectionError:
        return None
    return json.loads(packet) if packet else None
