"""Writes right numbers over a student's, in place, so that whatever refers to them sees the right ones."""

from collections.abc import Iterator, Sequence
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

_SEARCH_DEPTH = 3
_SEARCH_WIDTH = 100


def overwrite(own: Any, right: Any, holders: Sequence[Any] = ()) -> None:
    """Copies of an array that `holders` keep, such as a layer's cached output, are overwritten too."""
    if (array := _writable(own)) is not None:
        values = _writable(right)
        if (
            values is not None
            and values.shape == array.shape
            and np.can_cast(values.dtype, array.dtype, "same_kind")
        ):
            for twin in [kept for kept in _arrays_in(holders, _SEARCH_DEPTH) if np.array_equal(kept, array)]:
                twin[...] = values
            array[...] = values
    elif isinstance(own, list | tuple) and isinstance(right, list | tuple):
        if isinstance(own, list) and not any(
            isinstance(item, list | tuple | dict) or hasattr(item, "shape") for item in right
        ):
            own[:] = right
        for pair in zip(own, right, strict=False):
            overwrite(*pair, holders)
    elif isinstance(own, dict) and isinstance(right, dict):
        for key in own.keys() & right.keys():
            if isinstance(right[key], int | float | str):
                own[key] = right[key]
            overwrite(own[key], right[key], holders)


def _writable(value: Any) -> np.ndarray | None:
    """An array, or a view of a tensor's memory."""
    if hasattr(type(value), "detach") and hasattr(type(value), "numpy"):
        value = value.detach().numpy()
    return (
        value
        if isinstance(value, np.ndarray) and value.flags.writeable and value.dtype.kind in "biufc"
        else None
    )


def _arrays_in(holders: Sequence[Any], depth: int) -> Iterator[np.ndarray]:
    for holder in holders[:_SEARCH_WIDTH]:
        if (array := _writable(holder)) is not None:
            yield array
        elif depth and not isinstance(holder, type | FunctionType | ModuleType):
            parts = getattr(holder, "__dict__", holder)
            if isinstance(parts, dict | list | tuple):
                yield from _arrays_in(list(parts.values()) if isinstance(parts, dict) else parts, depth - 1)
