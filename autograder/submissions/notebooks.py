"""Reads a notebook's cells, for grading and for showing it to a tutor."""

import json
from typing import Any

from autograder.results import Data


class NotebookCell(Data):
    """Apart from the source, a field may hold anything."""

    cell_type: Any = "code"
    source: str | list[str] = ""
    id: Any = None
    metadata: Any = None
    outputs: Any = None
    attachments: Any = None

    @property
    def text(self) -> str:
        return plain_text("".join(self.source))


class _Notebook(Data):
    """Duplicated ids and damaged metadata, which nbformat refuses, cost nothing."""

    cells: list[NotebookCell]


def plain_text(text: str) -> str:
    """With Python's newlines, and without the lone surrogates that an escape can spell."""
    return text.encode(errors="replace").decode().replace("\r\n", "\n").replace("\r", "\n")


def read_cells(content: bytes) -> list[NotebookCell] | None:
    """None if this is no notebook, or a damaged one."""
    try:
        notebook = json.loads(content)
        if "cells" not in notebook:
            import nbformat  # slow, and needed only for the formats before 4

            notebook = nbformat.convert(nbformat.reader.reads(content), 4)
        return _Notebook.model_validate(notebook).cells
    except Exception:  # nbformat passes on whatever a damaged file makes it raise
        return None
