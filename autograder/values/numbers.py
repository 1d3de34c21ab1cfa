"""The numbers in a value, as arrays."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.values import types

_LARGEST = int(sys.float_info.max)


def as_array(value: Any) -> np.ndarray | None:
    """A number, or evenly nested numbers, with nothing rounded: Python's own where NumPy's types would round.

    None for anything else.
    """
    match value:
        case np.ndarray():
            return value
        case float() | complex():
            return np.array(value)
        case int():
            return np.array(value, np.int64 if -(2**63) <= value < 2**63 else object)
        case types.Tensor():
            return value.array
        case list() | tuple():
            return _stacked(value)
        case types.ObjectArray() if (flat := _stacked(value.items)) is not None and flat.ndim + len(
            value.shape
        ) < 30:
            return flat.reshape(value.shape + flat.shape[1:])
        case types.Series():
            return as_array(value.column.entries)
        case types.DataFrame() if (columns := _stacked([c.entries for c in value.columns])) is not None:
            return columns.T
    return None


def _stacked(items: list[Any] | tuple[Any, ...]) -> np.ndarray | None:
    kinds = set(map(type, items))
    if kinds <= {float}:
        return np.array(items, float)
    if kinds <= {int, bool, float}:
        is_small = all(abs(item) < 2**53 for item in items if type(item) is int)
        return np.array(items, None if is_small else object)
    arrays: list[np.ndarray] = []
    for item in items:
        array = as_array(item)
        if array is None or array.ndim >= 30 or (arrays and array.shape != arrays[0].shape):
            return None
        arrays.append(array)
    dtypes = {array.dtype.kind for array in arrays}
    would_round = len(dtypes) > 1 and any(a.dtype.kind in "iu" and (np.abs(a) >= 2**53).any() for a in arrays)
    return np.stack([array.astype(object) for array in arrays] if would_round else arrays)


def as_floats(array: np.ndarray) -> np.ndarray:
    """As float64, or complex128 if need be. A whole number beyond their range becomes the largest one."""
    if array.dtype.kind == "O":
        items = [
            max(-_LARGEST, min(item, _LARGEST)) + 0.0 if isinstance(item, int) else item
            for item in array.flat
        ]
        array = np.array(items).reshape(array.shape)
    return array.astype(complex if array.dtype.kind == "c" else float, copy=False)


def as_numbers(value: Any) -> np.ndarray | None:
    """Real numbers as float64. None for anything else."""
    if (array := as_array(value)) is None:
        return None
    array = as_floats(array)
    return array if array.dtype.kind == "f" else None if array.imag.any() else array.real


def shape_of(value: Any) -> tuple[int, ...] | None:
    if isinstance(value, types.ObjectArray | types.Sparse):
        return value.shape
    return None if (array := as_array(value)) is None else array.shape


def numbers_in(value: Any) -> Iterator[np.ndarray]:
    """As float64, with a complex array as its real and its imaginary part."""
    if isinstance(value, list | tuple) and set(map(type, value)) <= {float, int, bool}:
        value = _stacked(value)
    if isinstance(value, np.ndarray | types.Tensor | int | float | complex):
        array = as_floats(np.asarray(as_array(value)))
        yield from (array.real, array.imag) if array.dtype.kind == "c" else (array,)
    else:
        for item in types.contents(value):
            yield from numbers_in(item)


def with_numbers(value: Any, change: Callable[[str, Any], Any], path: str = "") -> Any:
    """A copy in which `change(path, numbers)` has replaced each number and each numeric array."""
    match value:
        case np.ndarray() | float() | int() | complex():
            return change(path, value)
        case types.Tensor():
            return types.Tensor(change(path, value.array))
        case list() | tuple():
            return type(value)(with_numbers(item, change, f"{path}[{at}]") for at, item in enumerate(value))
        case dict():
            return {key: with_numbers(item, change, f"{path}[{key!r}]") for key, item in value.items()}
        case types.Mapping():
            return replace(value, values=with_numbers(value.values, change, path))
        case types.Column() | types.Sparse():
            return replace(value, entries=with_numbers(value.entries, change, path))
        case types.Series():
            return replace(value, column=with_numbers(value.column, change, path))
        case types.DataFrame():
            return replace(value, columns=with_numbers(value.columns, change, path))
    return value
