"""A picture from the student's process, as a detail of the feedback."""

import base64
import struct
from typing import Any

from autograder.results import Picture

_MOST_BYTES = 1_000_000
_MOST_PIXELS = 2000
_HEADER = struct.Struct(">16sII")
_PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def pictures_in(reply: Any) -> list[Picture]:
    """The reply's `picture`, if that is a PNG of a size that a page can hold. It is never decoded here."""
    content = reply.get("picture") if isinstance(reply, dict) else None
    if not isinstance(content, bytes) or not _HEADER.size <= len(content) <= _MOST_BYTES:
        return []
    start, width, height = _HEADER.unpack_from(content)
    if start != _PNG or not (0 < width <= _MOST_PIXELS and 0 < height <= _MOST_PIXELS):
        return []
    return [Picture(png=base64.b64encode(content).decode(), width=width, height=height)]
