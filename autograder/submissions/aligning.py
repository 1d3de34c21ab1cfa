"""Lays a student's notebook beside the instructor's, however its cells were copied, deleted or stripped of metadata."""

import posixpath
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from autograder.results import Message, say
from autograder.submissions.notebooks import NotebookCell, read_cells
from autograder.submissions.outline import Outline, OutlineCell, text_digest
from autograder.submissions.reading import MAX_CODE_CHARACTERS

MOST_CELLS = 5000


@dataclass(frozen=True)
class AlignedCell:
    number: int
    """Counts the student's cells from 1. A cell that was put back has the number of the one after it."""
    text: str
    is_code: bool
    original: OutlineCell | None = None
    is_restored: bool = False
    copy_of: str = ""
    """The grade id that it carries, where another cell counts as the original."""

    @property
    def is_untouched(self) -> bool:
        return self.original is not None and text_digest(self.text) == self.original.digest

    @property
    def is_work(self) -> bool:
        """Whether it holds something that the student wrote, and that counts."""
        is_given = self.original is not None and (self.original.is_instructors or self.is_untouched)
        return bool(self.text.strip()) and not is_given


@dataclass(frozen=True)
class AlignedNotebook:
    file: str
    cells: list[AlignedCell]

    @property
    def work(self) -> list[str]:
        return [cell.text for cell in self.cells if cell.is_work]

    def position(self, grade_id: str) -> int:
        return next(at for at, c in enumerate(self.cells) if c.original and c.original.grade_id == grade_id)

    def work_at(self, grade_id: str) -> list[AlignedCell]:
        """What the student wrote in that cell, in copies of it, and in the cells that they added below it."""
        at = self.position(grade_id)
        added = takewhile(lambda cell: cell.original is None, self.cells[at + 1 :])
        above = takewhile(lambda cell: cell.original is None, reversed(self.cells[:at]))
        instead = list(above)[::-1] if self.cells[at].is_restored else []
        near = {id(cell) for cell in (*instead, self.cells[at], *added)}
        return [
            cell for cell in self.cells if (id(cell) in near or cell.copy_of == grade_id) and cell.is_work
        ]


def grade_id_of(metadata: object) -> str:
    match metadata:
        case {"nbgrader": {"grade_id": str(grade_id)}}:
            return grade_id
    return ""


def align(outline: Outline, cells: Sequence[NotebookCell]) -> list[AlignedCell]:
    """The student's cells in their order, with each of the instructor's marked cells exactly once."""
    digests = [text_digest(cell.text) for cell in cells]
    places, spare = _places(outline, cells, digests)
    originals = {at: outline.cells[index] for index, at in places.items()}
    restored: dict[int, list[OutlineCell]] = defaultdict(list)
    for index, original in enumerate(outline.cells):
        if index not in places and original.role != "plain":
            restored[_gap(index, places, outline, len(cells))].append(original)
    aligned = []
    for at in range(len(cells) + 1):
        for own in restored[at]:
            aligned.append(AlignedCell(at + 1, own.source * own.is_instructors, own.is_code, own, True))
        if at == len(cells) or at in spare:
            continue
        known, text, is_code = originals.get(at), cells[at].text, cells[at].cell_type == "code"
        if known and known.role != "plain":
            text, is_code = known.source if known.is_instructors else text, known.is_code
        aligned.append(
            AlignedCell(
                at + 1, text, is_code, known, copy_of="" if known else grade_id_of(cells[at].metadata)
            )
        )
    return aligned


def _places(
    outline: Outline, cells: Sequence[NotebookCell], digests: list[str]
) -> tuple[dict[int, int], set[int]]:
    """Where each of the outline's cells is, and which of the student's are needless copies of one."""
    by_grade_id = {cell.grade_id: index for index, cell in enumerate(outline.cells) if cell.grade_id}
    by_jupyter_id = {cell.jupyter_id: index for index, cell in enumerate(outline.cells) if cell.jupyter_id}
    copies: dict[int, list[int]] = defaultdict(list)
    for at, cell in enumerate(cells):
        if (index := by_grade_id.get(grade_id_of(cell.metadata))) is not None:
            copies[index].append(at)
    marked, taken = set(copies), {at for own in copies.values() for at in own}
    by_text: dict[str, list[int]] = defaultdict(list)
    for at, cell in enumerate(cells):
        if at not in taken:
            index = by_jupyter_id.get(str(cell.id))
            if index is not None and index not in marked:
                copies[index].append(at)
            else:
                by_text[digests[at]].append(at)
    places: dict[int, int] = {}
    spare: set[int] = set()
    last = -1
    for index, original in enumerate(outline.cells):
        if found := copies.get(index):
            same = [at for at in found if digests[at] == original.digest]
            changed = [at for at in found if digests[at] != original.digest]
            last = places[index] = ((same or changed) if original.is_instructors else (changed or same))[-1]
            spare.update(at for at in same if at != last and original.role != "plain")
        # Stubs are all alike, so their text does not tell which is which.
        elif original.role not in ("solution", "manual"):
            later = [at for at in by_text.get(original.digest, ()) if at > last]
            if later and cells[later[0]].text.strip():
                last = places[index] = later[0]
                by_text[original.digest].remove(last)
    return places, spare


def _gap(index: int, places: Mapping[int, int], outline: Outline, end: int) -> int:
    """As late as its neighbours allow, so that what the student wrote for it has run."""
    before = next((places[own] for own in range(index, -1, -1) if own in places), -1)
    later = (places[own] for own in range(index, len(outline.cells)) if own in places)
    return next((at for at in later if at > before), end)


def choose_notebooks(
    files: Mapping[str, bytes], outlines: Sequence[Outline]
) -> dict[str, AlignedNotebook | Message]:
    """By the instructor's file name, the student's version, or why a person has to look. Some may be absent."""
    found: dict[str, list[AlignedNotebook]] = defaultdict(list)
    unreadable: list[Message] = []
    chosen: dict[str, AlignedNotebook | Message] = {}
    for file in sorted(
        (name for name in files if name.lower().endswith(".ipynb")), key=lambda n: (len(n), n)
    ):
        cells = read_cells(files[file])
        named = next((own for own in outlines if own.file == posixpath.basename(file)), None)
        if cells is None or _is_too_long(cells):
            problem = (
                say("file-too-much-code", "bad", file=file, limit=MAX_CODE_CHARACTERS)
                if cells
                else say("file-not-a-notebook", "bad", file=file)
            )
            unreadable.append(problem)
            if named:
                chosen[named.file] = problem
        elif outline := _likeliest(outlines, cells, named):
            found[outline.file].append(AlignedNotebook(file, align(outline, cells)))
    for outline in outlines:
        worked = [own for own in found[outline.file] if own.work]
        if outline.file in chosen:
            continue
        if any(own.work != worked[0].work for own in worked):
            exact = [own for own in worked if posixpath.basename(own.file) == outline.file]
            names = ", ".join(own.file for own in worked[:8])
            chosen[outline.file] = exact[0] if len(exact) == 1 else say("file-several", "bad", files=names)
        elif unreadable and not worked:
            chosen[outline.file] = unreadable[0]
        elif found[outline.file]:
            chosen[outline.file] = (worked or found[outline.file])[0]
    return chosen


def _is_too_long(cells: Sequence[NotebookCell]) -> bool:
    code = sum(len(cell.text) for cell in cells if cell.cell_type == "code")
    return len(cells) > MOST_CELLS or code > MAX_CODE_CHARACTERS


def _likeliest(
    outlines: Sequence[Outline], cells: Sequence[NotebookCell], named: Outline | None
) -> Outline | None:
    """By its content first, since students rename and swap files."""
    ids = {grade_id_of(cell.metadata) for cell in cells} - {""}
    digests = {text_digest(cell.text) for cell in cells if cell.text.strip()}

    def likeness(outline: Outline) -> tuple[int, bool]:
        own = outline.cells
        shared = len(ids & {cell.grade_id for cell in own}) + len(digests & {cell.digest for cell in own})
        return shared, outline is named

    best = max(outlines, key=likeness)
    return best if likeness(best)[0] or len(outlines) == 1 else named
