"""The code of a hand-in that is not in the notebook which formgrader shows, as further cells of that notebook."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from autograder.submissions.notebooks import plain_text, read_cells

_MOST_FILES = 50
_MOST_CHARACTERS = 100_000


def other_code(files: Mapping[str, bytes], shown: Sequence[NotebookNode], source: Path) -> list[NotebookNode]:
    """One cell for each script, and for each other notebook's differing code. `source` is the instructor's folder."""
    known = {cell.source.strip() for cell in shown}
    given = {_script(path.read_bytes()) for path in source.rglob("*.py") if path.is_file()}
    cells = []
    for name in sorted(files):
        if text := "\n\n".join(_code_in(name, files[name], known, given)):
            text = text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]}\n…"
            cells.append(new_code_cell(f"# ===== {plain_text(' '.join(name.split()))} =====\n{text}"))
    return cells[:_MOST_FILES]


def _script(content: bytes) -> str:
    return plain_text(content.decode("utf-8-sig", "replace")).strip()


def _code_in(name: str, content: bytes, known: set[str], given: set[str]) -> Iterator[str]:
    if name.lower().endswith(".py") and _script(content) not in given:
        yield _script(content)
    elif name.lower().endswith(".ipynb"):
        texts = (cell.text.strip() for cell in read_cells(content) or () if cell.cell_type == "code")
        yield from (text for text in texts if text and text not in known)
