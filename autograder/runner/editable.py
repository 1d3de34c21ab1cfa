"""An answer's code with its possible edits, each of which can be applied for a while."""

import ast
import difflib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from types import CodeType
from typing import Any

from autograder.edits.edit import Edit, repeated
from autograder.edits.expressions import expression_edits
from autograder.edits.scopes import NUMPY, TORCH, Scope
from autograder.edits.statements import PARENTS_CONSTRUCTOR, statement_edits
from autograder.runner.sources import Source

Path = tuple[int, ...]
"""The numbers of one or more edits, each in the list of those that can follow the ones before it."""


@dataclass(frozen=True)
class Leads:
    """What the judge knows that bears on which edits to try, and in which order. It holds nothing secret."""

    given: Sequence[str] = ()
    """The sheet's own lines."""
    numeric: bool = False
    words: Sequence[str] = ()
    likely: Sequence[str] = ()
    """The slips that suit the cause which was named."""
    raised: Sequence[int] = ()
    """The lines of the traceback."""


class Editable:
    def __init__(self, sources: list[Source], leads: Leads) -> None:
        self._sources, self._leads, self._given = sources, leads, set(leads.given) - {""}
        self.files = {source.file for source in sources}
        self._lists: dict[Path, list[tuple[Source, Edit]]] = {}
        self._compiled: tuple[Path, list[tuple[Source, CodeType]]] = ((), [])
        """For the last path, which may be run on many cases."""

    def has(self, path: Path) -> bool:
        with ExitStack() as undo:
            self._edit_trees(path[:-1], undo)
            return not path or path[-1] < len(self._following(path[:-1]))

    def apply(self, path: Path, undo: ExitStack) -> None:
        """Until `undo` is closed, the trees have these edits, and the functions run with them."""
        edited = dict.fromkeys(source for source, _ in self._edit_trees(path, undo))
        if self._compiled[0] != path:
            self._compiled = path, [(source, source.compiled()) for source in edited if source.function]
        for source, code in self._compiled[1]:
            source.run_as(code, undo)

    def describe(self, path: Path) -> dict[str, Any]:
        with ExitStack() as undo:
            made = self._edit_trees(path, undo)
            edited = list(dict.fromkeys(source for source, _ in made))
            after = _unparsed(edited)
            places = [
                source.excerpt(place) | {"slip": edit.slip}
                for source, edit in made
                for place in (edit.place, *edit.further_places)
            ]
        lines = list(difflib.unified_diff(_unparsed(edited), after, n=0))[2:]
        repair = "\n".join(f"{line[0]} {line[1:].strip()}" for line in lines if line[0] in "+-")
        for written, usual in ((NUMPY, "np"), (TORCH, "torch"), (PARENTS_CONSTRUCTOR, "super().__init__()")):
            repair = repair.replace(written, usual)
        return {"places": places, "repair": repair[:1000]}

    def _edit_trees(self, path: Path, undo: ExitStack) -> list[tuple[Source, Edit]]:
        made = []
        for depth, number in enumerate(path):
            source, edit = self._following(path[:depth])[number]
            undo.callback(edit.apply())
            made.append((source, edit))
        return made

    def _following(self, path: Path) -> list[tuple[Source, Edit]]:
        """The likeliest first. The edits of this path must be applied."""
        if path not in self._lists:
            found = [(source, edit) for source in self._sources for edit in self._edits_of(source)]
            self._lists[path] = sorted(found, key=self._rank)
        return self._lists[path]

    def _rank(self, entry: tuple[Source, Edit]) -> tuple[float, int]:
        """Of two lines the later comes first, since an edit further up may only make up for its fault.

        What is left out is missed from the first place on at which it would do.
        """
        (source, edit), leads = entry, self._leads
        line = edit.place.lineno
        is_likely = edit.slip in leads.likely
        rank = edit.rank + 3 * source.is_other_answer - 2.5 * is_likely - 0.5 * (line in leads.raised)
        return rank, line if edit.slip in ("layer", "statement_missing") else -line

    def _edits_of(self, source: Source) -> Iterator[Edit]:
        node, leads = source.node, self._leads
        fellows = [own.node for own in self._sources if own is not source]
        scope = Scope.of(node, source.namespace, fellows, leads.words, leads.numeric)
        edits = list(expression_edits(node, scope))
        if isinstance(node, ast.FunctionDef):
            edits += statement_edits(node, scope)
        lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
        given = {line for line in lines if source.line(line).strip() in self._given}
        edits = [
            edit
            for edit in edits
            if edit.place.lineno not in source.foreign_lines
            and (source.function or edit.slip not in ("return", "empty"))
            and (edit.place.lineno not in given or edit.slip in ("statement_missing", "return"))
        ]
        yield from edits
        yield from repeated(edits)


def _unparsed(sources: list[Source]) -> list[str]:
    return [line for source in sources for line in ast.unparse(source.node).split("\n")]
