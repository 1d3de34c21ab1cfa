"""Small changes to a formula as it is written, and trying whether one of them makes it right."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from autograder.formulas import tree
from autograder.formulas.errors import ReadError
from autograder.formulas.reading import read
from autograder.formulas.space import Space
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import Shape, Vocabulary
from autograder.results import Message

_MAX_TRIED = 400
_MAX_WORK = 40_000
"""Nodes that are written out and evaluated in one search."""


class Cause(NamedTuple):
    mistake: str
    message: Message


Edit = tuple[Cause, Node]
Change = Callable[[Node], Iterable[Edit]]
"""Gives each thing that may have gone wrong at the top of a tree, with the tree that would be there otherwise."""


def anywhere(node: Node, change: Change) -> Iterator[Edit]:
    """The formula with the change made at one place."""
    yield from change(node)
    for place, arg in enumerate(node.args):
        if (node.op not in (*tree.BINDERS, "entry", "partial") or not place) and arg.op not in tree.NUMBERS:
            for cause, changed in anywhere(arg, change):
                yield cause, node.with_args((*node.args[:place], changed, *node.args[place + 1 :]))


def everywhere(node: Node, change: Change) -> Iterator[Edit]:
    """The formula with one kind of change made at every place that it fits."""
    firsts: dict[str, Cause] = {}
    for cause, _ in islice(anywhere(node, change), _MAX_TRIED):
        firsts.setdefault(cause.mistake, cause)

    def changed(part: Node, mistake: str) -> Node:
        part = part.map(lambda arg: changed(arg, mistake))
        return next((result for cause, result in change(part) if cause.mistake == mistake), part)

    return ((cause, changed(node, mistake)) for mistake, cause in firsts.items())


def sign_changes(node: Node) -> Iterator[tuple[Node, Node]]:
    """The formula with one minus put in or taken out, after the part in which that is."""
    for place, arg in enumerate(node.args):
        is_signed = (
            node.op in ("add", "cases")
            or arg.op == "neg"
            or (node.op, place) == ("pow", 1)
            or node.op == "call"
        )
        changes = [(node, negated(arg))] if is_signed else []
        for part, changed in (*changes, *sign_changes(arg)):
            yield part, node.with_args((*node.args[:place], changed, *node.args[place + 1 :]))


def negated(node: Node) -> Node:
    return node.args[0] if node.op == "neg" else tree.neg(node)


class Search:
    """Tries edits until one gives a formula that `is_right`. Its work is counted, not timed."""

    def __init__(
        self, space: Space, vocabulary: Vocabulary, shape: Shape, is_right: Callable[[Node], bool]
    ) -> None:
        self.space, self.vocabulary, self.shape, self.is_right = space, vocabulary, shape, is_right
        self.tried: set[Node] = set()
        self.work = 0

    def expanded(self, written: Node) -> Node | None:
        """None if it has been tried, has another shape, or is beyond the budget."""
        if written in self.tried or len(self.tried) > _MAX_TRIED or self.work > _MAX_WORK:
            return None
        self.tried.add(written)
        try:
            reading = read(written, self.vocabulary)
            if reading.shape != self.shape or _needs_a_process(reading.node):
                return None
            found = self.space.expand(reading.node)
        except ReadError as error:
            self.work += _MAX_WORK // 4 * (error.problem == "too-complex")
            return None
        self.work += len(found.parts) * (1 if found.unrolled else 4)
        return found

    def first(self, edits: Iterable[Edit]) -> Cause | None:
        try:
            for count, (cause, written) in enumerate(edits):
                if count > 4 * _MAX_TRIED or self.work > _MAX_WORK:
                    break
                if (found := self.expanded(written)) and self.is_right(found):
                    return cause
        except ReadError:  # An edit has made the tree too large.
            pass
        return None


def _needs_a_process(node: Node) -> bool:
    return tree.INFINITY in node.parts or any(part.op in ("integral", "limit") for part in node.parts)
