"""The values that the judge holds, beside None, numbers, strings, bytes, lists, tuples, dicts with string
keys and NumPy's numeric arrays.

Each is an inert record. Nothing here hashes a student's keys or fills in what they left out, since either
could cost far more than the reply's size.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Tensor:
    """A PyTorch tensor's values, for code that has not imported PyTorch."""

    array: np.ndarray


@dataclass(frozen=True, eq=False)
class ObjectArray:
    """A NumPy array of strings, dates or other objects."""

    shape: tuple[int, ...]
    items: list[Any]
    dtype: str
    """Without a length: "str", "object", or one such as "datetime64[D]"."""

    def rows(self) -> list[Any]:
        """What lies along the first axis."""
        if len(self.shape) == 1:
            return self.items
        size = len(self.items) // (self.shape[0] or 1)
        pieces = (self.items[row * size : (row + 1) * size] for row in range(self.shape[0]))
        return [ObjectArray(self.shape[1:], piece, self.dtype) for piece in pieces]


@dataclass(frozen=True, eq=False)
class Set:
    items: list[Any]


@dataclass(frozen=True, eq=False)
class Mapping:
    """A dict that has other keys than strings."""

    keys: list[Any]
    values: list[Any]


@dataclass(frozen=True, eq=False)
class Stream:
    """What a generator, a range or another iterable without indices gave."""

    type_name: str
    items: list[Any]


@dataclass(frozen=True, eq=False)
class Sparse:
    """A sparse matrix. `positions` count through it row by row, and ascend."""

    shape: tuple[int, ...]
    positions: np.ndarray
    entries: np.ndarray

    def dense(self) -> np.ndarray:
        """Only for a shape that is known to be small."""
        array = np.zeros(self.shape, self.entries.dtype)
        array.flat[self.positions] = self.entries
        return array


@dataclass(frozen=True, eq=False)
class Column:
    """One column of a pandas object, or its index. A missing entry is NaN."""

    name: Any
    entries: np.ndarray | ObjectArray
    dtype: str
    """pandas' name for it, where that is needed to build the column again."""
    categories: list[Any] | None = None

    def __len__(self) -> int:
        return self.entries.shape[0]

    def tolist(self) -> list[Any]:
        return self.entries.items if isinstance(self.entries, ObjectArray) else self.entries.tolist()


@dataclass(frozen=True, eq=False)
class Series:
    index: Column
    column: Column


@dataclass(frozen=True, eq=False)
class DataFrame:
    index: Column
    columns: list[Column]

    @property
    def names(self) -> list[Any]:
        return [column.name for column in self.columns]


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is none of these, or is too large. It equals nothing."""

    type_name: str


def type_name(value: Any) -> str:
    """As the student knows the type."""
    if isinstance(value, Opaque | Stream):
        return value.type_name
    names = {ObjectArray: "ndarray", Set: "set", Mapping: "dict", Sparse: "sparse matrix"}
    return names.get(type(value), type(value).__name__)


def contents(value: Any) -> list[Any] | tuple[Any, ...]:
    """The values directly inside this one."""
    match value:
        case list() | tuple():
            return value
        case dict():
            return list(value.values())
        case ObjectArray() | Set() | Stream():
            return value.items
        case Mapping():
            return [*value.keys, *value.values]
        case Sparse():
            return [value.entries]
        case Series():
            return [value.index.entries, value.column.entries]
        case DataFrame():
            return [value.index.entries, value.names, *(column.entries for column in value.columns)]
    return ()


def first_opaque(value: Any) -> Opaque | None:
    return (
        value if isinstance(value, Opaque) else next(filter(None, map(first_opaque, contents(value))), None)
    )


def sort_key(value: Any) -> tuple[Any, ...]:
    """Puts the members of a set, or the keys of a dict, in one order whatever their types."""
    if isinstance(value, int | float):
        return (0, value) if value == value else (1,)
    if isinstance(value, complex):
        return (0, value.real, value.imag)
    if isinstance(value, str | bytes):
        return (2, isinstance(value, str), value)
    if isinstance(value, Set):
        return (3, sorted(map(sort_key, value.items)))
    return (4, [sort_key(item) for item in value]) if isinstance(value, tuple) else (5,)
