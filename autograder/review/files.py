"""A student's files, as a tutor reads them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from autograder.submissions.bundles import without_bundle
from autograder.submissions.model import SUFFIXES
from autograder.submissions.notebooks import NotebookCell, read_cells

_MOST_CHARACTERS = 500_000
_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")


@dataclass(frozen=True)
class Block:
    kind: Literal["code", "text", "picture"]
    content: str
    """Of a picture, its `data:` address."""


def blocks_of(name: str, content: bytes) -> list[Block]:
    """Empty for a file that is neither code nor plain text."""
    if not name.lower().endswith((*SUFFIXES, ".txt", ".md")):
        return []
    content = without_bundle(content)
    cells = read_cells(content) if name.lower().endswith(".ipynb") or b'"nbformat"' in content else None
    if cells is None:
        text = content.decode("utf-8-sig", errors="replace")
        return [Block("code", text[:_MOST_CHARACTERS] + "…" * (len(text) > _MOST_CHARACTERS))]
    return [block for cell in cells for block in _cell(cell)]


def _cell(cell: NotebookCell) -> Iterator[Block]:
    if cell.text.strip():
        yield Block("code" if cell.cell_type == "code" else "text", cell.text.strip("\n"))
    attached = cell.attachments.values() if isinstance(cell.attachments, dict) else ()
    outputs = cell.outputs if isinstance(cell.outputs, list) else ()
    for bundle in (*attached, *(output.get("data") for output in outputs if isinstance(output, dict))):
        yield from _picture(bundle)


def _picture(bundle: Any) -> Iterator[Block]:
    for kind in _PICTURES if isinstance(bundle, dict) else ():
        data = bundle.get(kind)
        data = "".join(map(str, data)) if isinstance(data, list) else data
        if isinstance(data, str) and re.fullmatch(r"[A-Za-z0-9+/=\s]+", data, re.ASCII):
            yield Block("picture", f"data:{kind};base64,{''.join(data.split())}")
            return
