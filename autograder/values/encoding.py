"""Any object as JSON values, in which every JSON object is one tag and its content."""

import base64
import datetime
import math
import numbers
import sys
from collections import abc, deque
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from autograder.values import types

MAX_DEPTH = 100
MAX_ELEMENTS = 250_000
DECIMAL_BITS = 4096
"""Longer whole numbers go in hexadecimal, which Python reads in linear time."""

DTYPES = {
    name: np.dtype(name).newbyteorder("<")
    for name in (
        *("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
        *("float16", "float32", "float64", "complex64", "complex128"),
    )
}
_DTYPE_NAMES = {dtype: name for name, dtype in DTYPES.items()}
_WIDEST = {"f": "float64", "c": "complex128", "i": "int64", "u": "uint64"}
_Path = tuple[int, ...]
"""The ids of the containers around a value."""


@dataclass(frozen=True)
class Snapshot:
    """An object as it was at one moment, encoded already."""

    encoded: Any


def snapshot(value: Any) -> Snapshot:
    return Snapshot(encode(value, within=(0, 0, 0)))


def encode(value: Any, within: _Path = ()) -> Any:
    """What is not plain data, is too large or deep, or holds itself, becomes `Opaque`. An iterator is used up."""
    kind = type(value)
    if value is None or kind is bool or kind is str or (kind is float and math.isfinite(value)):
        return value
    if kind is int and value.bit_length() <= DECIMAL_BITS:
        return value
    if kind is Snapshot:
        return value.encoded
    common = _COMMON.get(kind) or (_tensor if kind is _loaded("torch", "Tensor") else None)
    if common is None and (scalar := _scalar(value)) is not None:
        return scalar
    if len(within) >= MAX_DEPTH - 3 or id(value) in within:
        return _opaque(value)
    return (common or _container)(value, (*within, id(value)))


def _scalar(value: Any) -> Any:
    if isinstance(value, np.generic) and value.dtype.kind in "biufc":
        value = value.astype(_WIDEST.get(value.dtype.kind, bool)).item()
    if isinstance(value, bool):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else {"float": repr(float(value))}
    if isinstance(value, int):
        return int(value) if value.bit_length() <= DECIMAL_BITS else {"int": hex(value)}
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, bytes):
        return {"bytes": base64.b64encode(value).decode()}
    if isinstance(value, complex):
        return {"complex": [repr(value.real), repr(value.imag)]}
    if isinstance(value, np.datetime64 | np.timedelta64 | datetime.date | datetime.timedelta):
        return _moment(value)
    if isinstance(value, numbers.Number):  # Fraction, Decimal, SymPy's numbers
        is_whole = isinstance(value, numbers.Rational) and value.denominator == 1
        return _scalar(int(value) if is_whole else float(value))  # type: ignore[arg-type, call-overload]
    return None


def _moment(value: Any) -> Any:
    """A date or a duration as text that does not depend on its unit."""
    if value != value:
        return _scalar(math.nan)
    if isinstance(value, np.timedelta64 | datetime.timedelta):
        return f"{np.timedelta64(value) / np.timedelta64(1, 's'):.15g} s"
    if getattr(value, "tzinfo", None):
        return value.isoformat()
    return str(np.datetime_as_string(np.datetime64(value, "us"), unit="auto"))


def _opaque(value: Any, remark: str = "") -> Any:
    return {"opaque": types.type_name(value) + remark}


def _too_large(value: Any) -> Any:
    return _opaque(value, f" of more than {MAX_ELEMENTS} elements")


def _loaded(module: str, name: str) -> Any:
    """A library's class, or for `isinstance` nothing. Another thread may be halfway through the import."""
    return getattr(sys.modules.get(module), name, ())


def _container(value: Any, within: _Path) -> Any:
    def each(items: abc.Iterable[Any]) -> list[Any]:
        return [encode(item, within) for item in items]

    if isinstance(value, list | tuple):
        return _sequence(value, within)
    if isinstance(value, np.ndarray):
        return _array(value, within)
    if isinstance(value, abc.Mapping):
        return _mapping(value, within)
    if isinstance(value, types.Tensor):
        return _numeric("tensor", value.array)
    if isinstance(value, _loaded("torch", "Tensor")):
        return _tensor(value, within)
    if isinstance(value, abc.Set) and len(value) > MAX_ELEMENTS:
        return _too_large(value)
    if isinstance(value, abc.Set | types.Set):
        # In one order, whatever the seed of Python's hashes.
        return {"set": sorted(each(value.items if isinstance(value, types.Set) else value), key=repr)}
    if isinstance(value, abc.Iterator | abc.ValuesView | range | deque):
        items = each(islice(value, MAX_ELEMENTS + 1))
        return _too_large(value) if len(items) > MAX_ELEMENTS else {"stream": [type(value).__name__, items]}
    return _record(_as_record(value), within)


def _sequence(value: list[Any] | tuple[Any, ...], within: _Path) -> Any:
    if len(value) > MAX_ELEMENTS:
        return _too_large(value)
    items = [encode(item, within) for item in value]
    return items if isinstance(value, list) else {"tuple": items}


def _mapping(value: abc.Mapping[Any, Any], within: _Path) -> Any:
    if len(value) > MAX_ELEMENTS:
        return _too_large(value)
    if all(isinstance(key, str) for key in value):
        return {"dict": {key: encode(item, within) for key, item in value.items()}}
    return {"mapping": [[encode(item, within) for item in part] for part in (value.keys(), value.values())]}


def _tensor(tensor: Any, within: _Path) -> Any:
    if tensor.numel() > MAX_ELEMENTS:
        return _too_large(tensor)
    torch = sys.modules["torch"]
    dense = tensor if tensor.layout is torch.strided else tensor.to_dense()
    array = (dense.float() if dense.dtype is torch.bfloat16 else dense).numpy(force=True)
    return _numeric("tensor", np.asarray(array))


def _array(array: np.ndarray, within: _Path) -> Any:
    if array.size > MAX_ELEMENTS:
        return _too_large(array)
    if isinstance(array, _loaded("numpy.ma", "MaskedArray")) and array.dtype.kind in "biuf":
        array = np.ma.filled(array.astype(float), np.nan)  # a masked element is no number
    if array.dtype.kind in "biufc":
        return _numeric("array", array)
    return _record(_objects(np.asarray(array)), within) if array.ndim else encode(array[()], within)


def _numeric(tag: str, array: np.ndarray) -> Any:
    if array.dtype not in _DTYPE_NAMES:
        array = array.astype(_WIDEST[array.dtype.kind])
    content = base64.b64encode(np.asarray(array).tobytes()).decode()
    return {tag: [_DTYPE_NAMES[array.dtype], array.shape, content]}


_COMMON: dict[type, abc.Callable[[Any, _Path], Any]] = {
    list: _sequence,
    tuple: _sequence,
    dict: _mapping,
    np.ndarray: _array,
}
"""Most values have exactly one of these types, which spares them the slow tests for all others."""


def _objects(array: np.ndarray) -> types.ObjectArray:
    kind = array.dtype.kind
    items = list(array.flat) if kind in "Mm" else array.ravel().tolist()
    return types.ObjectArray(
        array.shape, items, "str" if kind in "UT" else str(array.dtype) if kind == "M" else "object"
    )


def _as_record(value: Any) -> Any:
    """An object of SciPy or pandas as one of `types`, and anything else as it is."""
    if isinstance(value, (_loaded("scipy.sparse", "spmatrix"), _loaded("scipy.sparse", "sparray"))):
        matrix = value.tocoo(copy=True)
        matrix.sum_duplicates()
        positions = np.ravel_multi_index(
            getattr(matrix, "coords", None) or (matrix.row, matrix.col), matrix.shape
        )
        order = np.argsort(positions)
        return types.Sparse(matrix.shape, positions[order], matrix.data[order])
    if isinstance(value, _loaded("pandas", "DataFrame")):
        return types.DataFrame(_index(value.index), [_column(*named) for named in value.items()])
    if isinstance(value, _loaded("pandas", "Series")):
        return types.Series(_index(value.index), _column(value.name, value))
    arrays = (_loaded("pandas", "Index"), _loaded("pandas.api.extensions", "ExtensionArray"))
    if isinstance(value, arrays):
        return _column(None, value).entries
    return math.nan if value is getattr(sys.modules.get("pandas"), "NA", None) else value


def _index(index: Any) -> types.Column:
    return _column(tuple(index.names) if index.nlevels > 1 else index.name, index)


def _column(name: Any, entries: Any) -> types.Column:
    if isinstance(entries.dtype, np.dtype) and entries.dtype.kind in "biufc":
        return types.Column(name, np.asarray(entries), "")
    dtype, categories = str(entries.dtype), None
    if dtype == "category":
        dtype = "ordered" if entries.dtype.ordered else "category"
        categories = _cells(entries.dtype.categories)
    elif dtype in ("object", "str") or dtype.startswith(("interval", "period", "timedelta")):
        dtype = ""
    items = _cells(entries)
    return types.Column(name, types.ObjectArray((len(items),), items, "object"), dtype, categories)


def _cells(entries: Any) -> list[Any]:
    pandas = sys.modules["pandas"]
    items = [math.nan if pandas.isna(item) is True else item for item in islice(entries, MAX_ELEMENTS + 1)]
    return [str(item) if isinstance(item, pandas.Interval | pandas.Period) else item for item in items]


def _record(value: Any, within: _Path) -> Any:
    def each(*items: Any) -> list[Any]:
        return [encode(item, within) for item in items]

    match value:
        case np.ndarray() | float():
            return encode(value, within)
        case types.ObjectArray():
            return (
                {"objects": [value.dtype, value.shape, each(*value.items)]}
                if len(value.items) <= MAX_ELEMENTS
                else _too_large(value)
            )
        case types.Mapping():
            return {"mapping": [each(*value.keys), each(*value.values)]}
        case types.Stream():
            return {"stream": [value.type_name, each(*value.items)]}
        case types.Sparse() if value.entries.size <= MAX_ELEMENTS:
            return {
                "sparse": [[int(length) for length in value.shape], *each(value.positions, value.entries)]
            }
        case types.Series() | types.DataFrame() if len(value.index) <= MAX_ELEMENTS:
            columns = [value.column] if isinstance(value, types.Series) else value.columns
            parts = [each(*vars(column).values()) for column in (value.index, *columns)]
            return {"series" if isinstance(value, types.Series) else "frame": parts}
        case types.Sparse() | types.Series() | types.DataFrame():
            return _too_large(value)
    return _opaque(value)
