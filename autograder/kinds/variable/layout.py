"""A value as columns of entries, in a form that is the same for all right ways to hold it."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from autograder.values import types
from autograder.values.numbers import as_array

_EXACT_IN_A_FLOAT = 2**53
_LARGEST_DENSE = 10**6


@dataclass(frozen=True)
class Flat:
    """Entries taken apart into their numbers and everything else."""

    skeleton: str
    """The structure and the texts, with a mark for each number."""
    numbers: np.ndarray
    whole: np.ndarray
    """For each number, whether its type is one of whole numbers."""


Column = np.ndarray | list[Any]
"""An array if it holds only numbers that a float can hold."""


@dataclass(frozen=True)
class Layout:
    form: str
    shape: tuple[int, ...]
    columns: list[Column]
    """A value without rows is one column with one entry."""
    names: list[str]
    index: Column | None = None

    @property
    def has_plain_index(self) -> bool:
        index = self.index
        return index is None or (
            isinstance(index, np.ndarray) and np.array_equal(index, np.arange(len(index)))
        )

    def with_rows(self, order: np.ndarray) -> "Layout":
        def taken(column: Column) -> Column:
            return column[order] if isinstance(column, np.ndarray) else [column[at] for at in order]

        index = None if self.index is None else taken(self.index)
        return replace(self, columns=list(map(taken, self.columns)), index=index)


def layout_of(value: Any) -> Layout:
    match value:
        case types.DataFrame():
            columns = [_column(column.entries) for column in value.columns]
            shape = (len(value.index), len(columns))
            return Layout(
                "DataFrame", shape, columns, list(map(repr, value.names)), _column(value.index.entries)
            )
        case types.Series():
            return Layout(
                "Series",
                (len(value.index),),
                [_column(value.column.entries)],
                [],
                _column(value.index.entries),
            )
        case types.Stream():
            return layout_of(value.items)
        case types.Sparse() if math.prod(value.shape) <= _LARGEST_DENSE:
            return layout_of(value.dense())
        case types.Tensor():
            return layout_of(value.array)
        case np.ndarray() if not value.ndim:
            return layout_of(value.item())
        case np.ndarray() | types.ObjectArray():
            return Layout("array", value.shape, [_column(value)], [])
        case list() | tuple():
            column = _column(value)
            return Layout(
                "array", column.shape if isinstance(column, np.ndarray) else (len(column),), [column], []
            )
        case dict() | types.Mapping():
            return Layout("dict", (len(_entries(value)),), [[value]], [])
        case types.Set():
            return Layout("set", (len(value.items),), [[value]], [])
    form = (
        "text"
        if isinstance(value, str)
        else "number"
        if isinstance(value, int | float | complex)
        else "other"
    )
    return Layout(form, (), [[value]], [])


def _column(entries: Any) -> Column:
    items = entries.rows() if isinstance(entries, types.ObjectArray) else entries
    # In a tuple such as (count, mean), each keeps its own way of being compared.
    is_mixed = isinstance(entries, tuple) and {float, int} <= set(map(type, entries))
    array = None if is_mixed else as_array(entries)
    if array is not None and _fits_floats(array):
        return array
    return list(items.tolist() if isinstance(items, np.ndarray) else items)


def _fits_floats(array: np.ndarray) -> bool:
    kind = array.dtype.kind
    return kind in "bf" or (kind in "iu" and bool((np.abs(array.astype(float)) < _EXACT_IN_A_FLOAT).all()))


def _entries(value: dict[str, Any] | types.Mapping) -> list[tuple[Any, Any]]:
    pairs = value.items() if isinstance(value, dict) else zip(value.keys, value.values, strict=True)
    return sorted(pairs, key=lambda pair: types.sort_key(pair[0]))


def flatten(column: Any) -> Flat:
    if isinstance(column, np.ndarray) and column.ndim == 1 and _fits_floats(column):
        return Flat(
            f"[{'#' * len(column)}]", column.astype(float), np.full(len(column), column.dtype.kind != "f")
        )
    marks: list[str] = []
    numbers: list[float] = []
    _walk(column, marks, numbers)
    whole = np.array([not isinstance(number, float) for number in numbers], bool)
    return Flat("".join(marks), np.array(numbers, float), whole)


def _walk(value: Any, marks: list[str], numbers: list[float]) -> None:
    match value:
        case int() if abs(value) >= _EXACT_IN_A_FLOAT:
            marks.append(f"<{value:x}>")
        case int() | float():
            marks.append("#")
            numbers.append(value)
        case str() | bytes() | None:
            marks.append(ascii(value))
        case list() | tuple():
            marks.append("[")
            for item in value:
                _walk(item, marks, numbers)
            marks.append("]")
        case np.ndarray():
            _walk(value.tolist(), marks, numbers)
        case _:
            mark, content = _opened(value)
            marks.append(mark)
            _walk(content, marks, numbers)


def _opened(value: Any) -> tuple[str, Any]:
    """A mark for its type, unless a list would do as well, and its content."""
    match value:
        case complex():
            return ("complex", [value.real, value.imag]) if value.imag else ("", value.real)
        case types.Tensor():
            return "", value.array
        case types.ObjectArray():
            return "", value.rows()
        case types.Stream():
            return "", value.items
        case types.Set():
            return "set", sorted(value.items, key=types.sort_key)
        case dict() | types.Mapping():
            return "dict", _entries(value)
        case types.Series() if layout_of(value).has_plain_index:
            return "", value.column.entries
        case types.Series() | types.DataFrame():
            return "table", types.contents(value)
        case types.Sparse():
            return "sparse", [
                value.shape,
                value.positions[value.entries != 0],
                value.entries[value.entries != 0],
            ]
    return "unknown", None


def row_order(columns: list[Column], tolerance: float) -> np.ndarray:
    """An order that depends on the rows' content alone, and that rounding errors do not upset."""
    texts: list[np.ndarray] = []
    numbers: list[np.ndarray] = []
    for column in columns:
        if not isinstance(column, np.ndarray) and set(map(type, column)) <= {str}:
            ranks = {text: rank for rank, text in enumerate(sorted(set(column), key=ascii))}
            texts.append(np.array([ranks[text] for text in column], int))
            continue
        if not isinstance(column, np.ndarray):
            flats = [flatten([entry]) for entry in column]
            ranks = {text: rank for rank, text in enumerate(sorted({flat.skeleton for flat in flats}))}
            texts.append(np.array([ranks[flat.skeleton] for flat in flats], int))
            width = min(max((flat.numbers.size for flat in flats), default=0), 16)
            column = np.array(
                [[*flat.numbers[:width], *[0.0] * (width - flat.numbers.size)] for flat in flats]
            )
        numbers += list(column.astype(float).reshape(len(column), -1).T) if column.size else []
    keys = [*texts, *(_ranks(own, tolerance) for own in numbers), *numbers]
    return np.lexsort(keys[::-1]) if keys else np.arange(len(columns[0]) if columns else 0)


def _ranks(numbers: np.ndarray, tolerance: float) -> np.ndarray:
    """Numbers that are as good as equal share a rank, so that the next column decides between their rows."""
    order = np.argsort(numbers)
    lower, higher = numbers[order][:-1], numbers[order][1:]
    scale = min(np.max(np.abs(numbers), initial=0, where=np.isfinite(numbers)), 1)
    is_near = np.isclose(lower, higher, tolerance, tolerance * scale, equal_nan=True)
    ranks = np.zeros(len(numbers), int)
    ranks[order[1:]] = np.cumsum(~is_near)
    return ranks
