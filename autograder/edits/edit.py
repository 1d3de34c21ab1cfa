"""One small edit of a syntax tree, which can be undone."""

import ast
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from autograder.edits.changes import put
from autograder.edits.proposals import called_name
from autograder.parsing import parse_python

MOST_PLACES = 3

Slot = tuple[Any, Any, Any]
"""A node or a list, a field's name, an index or a slice, and what to put there."""


@dataclass(slots=True)
class Edit:
    slip: str
    """The kind of slip that it mends. `fault-<slip>` is the message."""
    rank: float
    """Lower is likelier. An edit that adds something comes late, since it can make up for a fault elsewhere."""
    place: Any
    """The node to point at."""
    slots: Callable[[], list[Slot]]
    pattern: Hashable = None
    """Equal for edits that do the same to like code."""
    further_places: Sequence[Any] = ()
    _made: list[Slot] | None = None
    """Kept, since the edits that follow this one refer to its new nodes."""

    def apply(self) -> Callable[[], None]:
        """Changes the tree, and returns what undoes that."""
        slots = self._made = self._made or self.slots()
        before = [(at, key, at[key] if isinstance(at, list) else getattr(at, key)) for at, key, _ in slots]
        for holder, key, new in slots:
            for node in new if isinstance(new, list) else [new]:
                if not hasattr(node, "lineno") or not isinstance(new, list):
                    _locate(node, self.place)
            put(holder, key, new)

        def undo() -> None:
            for slot in reversed(before):
                put(*slot)

        return undo


def repeated(edits: Iterable[Edit]) -> Iterator[Edit]:
    """One edit at all the like places together, since a misconception shows wherever it can."""
    alike: dict[Hashable, list[Edit]] = {}
    for edit in edits:
        if edit.pattern:
            alike.setdefault(edit.pattern, []).append(edit)
    for first, *others in alike.values():
        starts = {(own.place.lineno, own.place.col_offset) for own in (first, *others)}
        if 1 < len(starts) == 1 + len(others) <= MOST_PLACES:
            slots = partial(_all_slots, [first, *others])
            yield Edit(first.slip, first.rank + 1, first.place, slots, None, [own.place for own in others])


def _all_slots(edits: list[Edit]) -> list[Slot]:
    return [slot for edit in edits for slot in edit.slots()]


def outline(node: ast.AST) -> Hashable:
    """Equal for nodes that look alike, apart from their names and numbers."""
    if isinstance(node, ast.Call):
        return called_name(node), len(node.args)
    return type(node), *map(type, ast.iter_child_nodes(node))


def _locate(node: ast.AST, place: Any) -> None:
    """New nodes take the position of what they mend."""
    for part in ast.walk(node):
        if "lineno" in part._attributes and not hasattr(part, "lineno"):
            ast.copy_location(part, place)
        if isinstance(part, ast.Name | ast.Attribute | ast.Subscript | ast.Tuple | ast.List) and not hasattr(
            part, "ctx"
        ):
            part.ctx = ast.Load()


def filled(template: str, hole: Any = None) -> Any:
    """The expression or statement of this source, with `hole` in place of `_`, and with no position."""

    def copied(node: Any) -> Any:
        if isinstance(node, list):
            return [copied(item) for item in node]
        if isinstance(node, ast.Name) and node.id == "_":
            return hole
        if not isinstance(node, ast.AST):
            return node
        return type(node)(**{name: copied(value) for name, value in ast.iter_fields(node)})

    return copied(_parsed(template))


@cache
def _parsed(template: str) -> ast.AST:
    (statement,) = parse_python(template).body
    return statement.value if isinstance(statement, ast.Expr) else statement
