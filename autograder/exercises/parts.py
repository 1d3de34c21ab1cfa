"""What a sheet is made of. Each part notes where it was made, so that none that lacks a name is lost."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType

from autograder.results import Language

_made: ContextVar[list["Part"] | None] = ContextVar("made", default=None)


class Part:
    def __init__(self) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        self.file, self.line = (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)
        """Of the top-level statement that made it."""
        if (made := _made.get()) is not None:
            made.append(self)

    def given_code(self, language: Language) -> list[str]:
        """Top-level statements that the sheet must hold before this part, unless it holds them already."""
        return []


@contextmanager
def collecting_parts() -> Iterator[list[Part]]:
    made: list[Part] = []
    token = _made.set(made)
    try:
        yield made
    finally:
        _made.reset(token)
