"""The shapes of formulas, and what it takes for two to fit together."""

from collections.abc import Sequence
from typing import NamedTuple

from autograder.formulas import tree
from autograder.formulas.errors import ReadError
from autograder.formulas.printing import maths, shape_maths, side_by_side
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import SCALAR, Shape, size_name
from autograder.results import Argument, Message, say


class Shaped(NamedTuple):
    node: Node
    shape: Shape = SCALAR
    flat: bool = False
    """A column that people also use as a row, as they do NumPy's `X[i]` or a gradient in the chain rule."""

    @property
    def is_number(self) -> bool:
        return self.shape == SCALAR

    @property
    def is_column(self) -> bool:
        return self.shape[1] == "1" != self.shape[0]

    @property
    def is_matrix(self) -> bool:
        return "1" not in self.shape

    def transposed(self) -> "Shaped":
        return self if self.is_number else Shaped(tree.transpose(self.node), (self.shape[1], self.shape[0]))


class ShapeError(ReadError):
    """The text can be read, but its shapes or indices do not fit together."""

    def __init__(self, problem: str, mistake: str = "shape_mismatch", /, **args: Argument) -> None:
        super().__init__(problem, "", None, mistake, **args)
        self.written: Node | None = None

    def messages(self) -> list[Message]:
        read = [say("formula-read", formula=maths(side_by_side(self.written)))] if self.written else []
        return [*read, Message(key=f"formula-{self.problem}", args=self.arguments, tone="bad")]


class Sizes:
    """Works out the sizes that a formula leaves open, such as that of `I`, from what they must fit."""

    def __init__(self) -> None:
        self.found: dict[str, str] = {}
        self.open: list[str] = []

    def new(self) -> str:
        self.open.append(f"?{len(self.open)}")
        return self.open[-1]

    def __getitem__(self, size: str) -> str:
        while size in self.found:
            size = self.found[size]
        return size

    def is_open(self, size: str) -> bool:
        return self[size].startswith("?")

    def fit(self, left: Sequence[str], right: Sequence[str]) -> bool:
        """Whether the sizes are the same, pair by pair. If they can be made so, they are."""
        before = dict(self.found)
        for pair in zip(left, right, strict=True):
            first, second = sorted((self[size] for size in pair), key=self.is_open)
            if first != second and (first == "1" or not self.is_open(second)):
                self.found = before
                return False
            if first != second:
                self.found[second] = first
        return True

    def described(self, **parts: Shaped) -> dict[str, Argument]:
        """A message's arguments for these parts and their shapes."""
        arguments: dict[str, Argument] = {}
        for name, part in parts.items():
            rows, columns = ("?" if self.is_open(size) else self[size] for size in part.shape)
            arguments |= {name: maths(part.node), f"{name}_shape": shape_maths((rows, columns))}
        return arguments

    def elementwise(
        self, parts: Sequence[Shaped], problem: str, repeats: str = ""
    ) -> tuple[tuple[Node, ...], Shape]:
        """The parts, ready to be combined entry by entry, and the shape of the result.

        `repeats` is `+` if a vector may be repeated along a matrix, and `*` for all of NumPy's broadcasting.
        """
        whole = max(parts, key=lambda part: (part.is_matrix, not part.is_number))
        shape, nodes = whole.shape, []
        for part in parts:
            rows, columns = part.shape
            if part.is_number or self.fit(part.shape, shape) or self.fit(part.shape, whole.shape):
                pass
            elif (
                repeats == "*"
                and not whole.is_matrix
                and not part.is_matrix
                and part.is_column != whole.is_column
            ):
                shape = (rows, shape[1]) if part.is_column else (shape[0], columns)
            elif not repeats or part.is_matrix or not whole.is_matrix:
                raise ShapeError(problem, **self.described(left=whole, right=part))
            elif not part.is_column:
                if not self.fit([columns], shape[1:]):
                    raise ShapeError(problem, **self.described(left=whole, right=part))
            elif (part.flat or not self.fit([rows], shape[:1])) and self.fit([rows], shape[1:]):
                part = part.transposed()
            elif not self.fit([rows], shape[:1]):
                raise ShapeError(problem, **self.described(left=whole, right=part))
            nodes.append(part.node)
        return tuple(nodes), shape


def size_node(size: str) -> Node:
    name = size_name(size)
    if name in ("", size):
        return tree.variable(name) if name else tree.number(int(size))
    return tree.add(tree.variable(name), tree.number(int(size[len(name) :])))


def size_of(node: Node, sizes: Sequence[str]) -> str | None:
    """The size that a tree such as `n`, `3` or `d+1` spells, if any."""
    match node:
        case Node(op="variable", name=name) if name in sizes or name.startswith("?"):
            return name
        case Node(op="add", args=(Node(op="variable", name=name), Node(rational=offset))) if name in sizes:
            return f"{name}{int(offset):+}" if offset and offset.denominator == 1 else None
    value = node.rational
    return str(value) if value and value.denominator == 1 and 0 < value < 100 else None
