"""What grading keeps of an instructor's nbgrader notebook: its cells in order, without the solutions."""

import hashlib
from typing import Literal

from autograder.results import Data

Role = Literal["plain", "locked", "solution", "test", "manual", "task"]


def text_digest(text: str) -> str:
    """Equal for cells that differ only in their spacing at the ends of lines."""
    lines = (line.rstrip() for line in text.strip().split("\n"))
    return hashlib.sha256("\n".join(lines).encode(errors="replace")).hexdigest()[:16]


class OutlineCell(Data):
    role: Role
    grade_id: str = ""
    jupyter_id: str = ""
    is_code: bool
    digest: str
    """Of the text that is released."""
    source: str = ""
    """The code that is released."""
    with_hidden: str | None = None
    """That code with its hidden tests, if it has any. Left out of a release."""

    @property
    def is_instructors(self) -> bool:
        """Whether a student's copy of it never counts."""
        return self.role in ("locked", "test", "task")


class Outline(Data):
    file: str
    cells: list[OutlineCell]
    seconds: float
    """CPU time for one cell."""

    def answers_to(self, test: str) -> list[OutlineCell]:
        """The solution cells that a test is most likely about: the last run of them before it."""
        found: list[OutlineCell] = []
        is_closed = False
        for cell in self.cells:
            if cell.grade_id == test:
                break
            if cell.is_code and cell.role in ("solution", "manual"):
                found, is_closed = [cell] if is_closed else [*found, cell], False
            is_closed = is_closed or cell.role == "test"
        return found
