"""Values as the objects that they stand for."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.values import types
from autograder.values.encoding import encode


def native(value: Any, *, tensors: bool = True) -> Any:
    """A fresh copy, built from Python's and the libraries' own types. Without `tensors`, those are arrays."""

    def each(items: Any) -> Iterator[Any]:
        return (native(item, tensors=tensors) for item in items)

    match value:
        case float() | int() | str() | None:
            return value
        case np.ndarray():
            return value.copy()
        case list() | tuple():
            return type(value)(each(value))
        case dict():
            return dict(zip(value, each(value.values()), strict=True))
        case types.Tensor() if tensors:
            import torch

            return torch.from_numpy(value.array.copy())
        case types.Tensor():
            return value.array.copy()
        case types.Mapping():
            return dict(zip(map(_hashable, value.keys), each(value.values), strict=True))
        case types.Set():
            return set(map(_hashable, value.items))
        case types.Stream():
            return iter(list(each(value.items)))
        case types.ObjectArray():
            return _array(value, list(each(value.items)))
        case types.Sparse():
            from scipy.sparse import csr_matrix

            return csr_matrix(
                (value.entries, np.divmod(value.positions, value.shape[-1])), (1, *value.shape)[-2:]
            )
        case types.Series() | types.DataFrame():
            return _pandas(value)
    return value


def _hashable(value: Any) -> Any:
    if isinstance(value, types.Set):
        return frozenset(map(_hashable, value.items))
    return tuple(map(_hashable, value)) if isinstance(value, tuple) else value


def _array(value: types.ObjectArray, items: list[Any]) -> np.ndarray:
    array = np.fromiter(items, object, len(items)).reshape(value.shape)
    # An array of strings gives each the room of the longest.
    is_padded = value.dtype == "str" and len(items) * max(map(len, items), default=0) > 10**7
    return (
        array if is_padded or not value.dtype.startswith(("str", "datetime64")) else array.astype(value.dtype)
    )


def _pandas(value: types.Series | types.DataFrame) -> Any:
    import pandas as pd

    def entries(column: types.Column) -> Any:
        if isinstance(column.entries, np.ndarray):
            return pd.Series(column.entries, copy=True)
        series = pd.Series(native(column.entries.items), dtype=None if len(column) else object)
        if column.categories is not None:
            return series.astype(pd.CategoricalDtype(column.categories, column.dtype == "ordered"))
        if column.dtype.startswith("datetime64"):
            series = pd.to_datetime(series, format="ISO8601", utc="," in column.dtype)
        return series.astype(column.dtype) if column.dtype else series

    labels, name = entries(value.index), value.index.name
    if isinstance(name, tuple):
        index = pd.MultiIndex.from_tuples(list(labels), names=name)
    else:
        index = pd.Index(labels).rename(name)
    if isinstance(value, types.Series):
        return entries(value.column).set_axis(index).rename(value.column.name)
    frame = pd.DataFrame(dict(enumerate(map(entries, value.columns))), index=range(len(index)))
    return frame.set_axis(index).set_axis(pd.Index(value.names), axis="columns")


def state_of(argument: Any) -> Any:
    """Equal before and after a call exactly if the call has left this object as it was."""
    if type(argument) is np.ndarray and not argument.dtype.hasobject:
        return argument.shape, argument.dtype, argument.tobytes()
    if isinstance(argument, (list, tuple)):
        return [state_of(item) for item in argument]
    if isinstance(argument, (float, int, str, Iterator)):
        return [argument]  # in a list, NaN equals itself
    if isinstance(argument, dict):
        return {key: state_of(item) for key, item in argument.items()}
    return encode(argument)
