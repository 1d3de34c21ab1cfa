"""Plain data as bytes: between judge and runner, and in released checks."""

import json
import struct
from typing import IO, Any

from autograder.values.decoding import Decoder
from autograder.values.encoding import encode

MAX_BYTES = 8 * 2**20
HEADER = struct.Struct(">I")
"""A frame is this header, holding a length, and then that many bytes."""

_JSON = json.JSONEncoder(separators=(",", ":"), check_circular=False)


class WireError(ValueError):
    """Bytes that are not our format, or that exceed its limits."""


def dumps(value: Any) -> bytes:
    return _JSON.encode(encode(value)).encode()


def loads(data: bytes) -> Any:
    try:
        return Decoder().decode(json.loads(data.decode()))
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise WireError(str(error)[:200]) from error


def as_received(value: Any) -> Any:
    """What the other end would hold."""
    return loads(dumps(value))


def write_frame(stream: IO[bytes], payload: bytes) -> None:
    stream.write(HEADER.pack(len(payload)) + payload)
    stream.flush()


def read_frame(stream: IO[bytes]) -> bytes | None:
    """The next frame from a trusted sender, or None at the end of the stream."""
    header = stream.read(HEADER.size)
    return stream.read(HEADER.unpack(header)[0]) if len(header) == HEADER.size else None
