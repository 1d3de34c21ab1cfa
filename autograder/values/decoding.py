"""JSON values as the values of `types`. It builds nothing else, whoever wrote them."""

import base64
import math
from typing import Any

import numpy as np

from autograder.values import types
from autograder.values.encoding import DTYPES, MAX_DEPTH, MAX_ELEMENTS

_PLAIN = frozenset({float, int, bool, type(None)})


class Decoder:
    """For one message. Raises ValueError, TypeError or KeyError on what `encode` does not write."""

    def __init__(self) -> None:
        self._empty_rows_left = MAX_ELEMENTS
        """An array of shape (n, 0) takes no bytes, but work on its rows does take time."""

    def decode(self, node: Any, depth: int = 0) -> Any:
        kind = type(node)
        if kind is str:
            # Half a surrogate pair is legal JSON, but no file or page can hold it.
            return node if node.isascii() else node.encode(errors="replace").decode()
        if kind is not list and kind is not dict:
            return node
        if depth > MAX_DEPTH:
            raise ValueError(f"nested deeper than {MAX_DEPTH} levels")
        if kind is list:
            return [item if type(item) in _PLAIN else self.decode(item, depth + 1) for item in node]
        ((tag, content),) = node.items()
        match tag, content:
            case "dict", dict():
                return {self.decode(key): self.decode(item, depth + 1) for key, item in content.items()}
            case "array", [str(dtype), list(shape), str(data)]:
                return self._array(dtype, shape, data)
            case "tensor", [str(dtype), list(shape), str(data)]:
                return types.Tensor(self._array(dtype, shape, data))
            case "tuple", list():
                return tuple(self.decode(content, depth))
            case "float", str():
                return float(content)
            case "int", str():
                return int(content, 16)
            case "complex", [str(real), str(imaginary)]:
                return complex(float(real), float(imaginary))
            case "bytes", str():
                return base64.b64decode(content)
            case "opaque", str():
                return types.Opaque(self.decode(content[:80]))
            case str(), list():
                return self._record(tag, content, depth)
        raise ValueError("unknown tag")

    def _record(self, tag: str, content: list[Any], depth: int) -> Any:
        match tag, self.decode(content, depth if tag == "set" else depth - 1):
            case "set", items:
                return types.Set(items)
            case "mapping", [list(keys), list(values)] if len(keys) == len(values):
                return types.Mapping(keys, values)
            case "stream", [str(name), list(items)]:
                return types.Stream(name[:80], items)
            case "objects", [str(dtype), list(shape), list(items)] if shape and self._size(shape) == len(
                items
            ):
                return types.ObjectArray(tuple(shape), items, dtype[:80])
            case "sparse", [list(shape), np.ndarray() as positions, np.ndarray() as entries]:
                return _sparse(shape, positions, entries)
            case "series", [index, column]:
                return types.Series(*_columns([index, column]))
            case "frame", [_, *_] as parts:
                index, *columns = _columns(parts)
                return types.DataFrame(index, columns)
        raise ValueError("unknown tag")

    def _size(self, shape: list[Any]) -> int:
        room = 1
        for length in shape:
            if type(length) is not int or not 0 <= length <= MAX_ELEMENTS or len(shape) > 32:
                raise ValueError("impossible shape")
            room *= length or 1
        size = math.prod(shape)
        self._empty_rows_left -= 0 if size else room - 1
        if room > MAX_ELEMENTS or self._empty_rows_left < 0:
            raise ValueError(f"more than {MAX_ELEMENTS} elements")
        return size

    def _array(self, dtype: str, shape: list[int], data: str) -> np.ndarray:
        self._size(shape)
        return np.frombuffer(bytearray(base64.b64decode(data)), DTYPES[dtype]).reshape(shape)


def _sparse(shape: list[Any], positions: np.ndarray, entries: np.ndarray) -> types.Sparse:
    has_shape = 0 < len(shape) <= 2 and all(type(length) is int and 0 <= length < 2**31 for length in shape)
    if (
        not has_shape
        or positions.dtype != np.int64
        or positions.ndim != 1
        or positions.shape != entries.shape
    ):
        raise ValueError("impossible sparse matrix")
    bounded = np.concatenate([[-1], positions, [math.prod(shape)]])
    if (bounded[1:] <= bounded[:-1]).any():
        raise ValueError("impossible positions in a sparse matrix")
    return types.Sparse(tuple(shape), positions, entries)


def _columns(parts: list[Any]) -> list[types.Column]:
    columns = [types.Column(*part) for part in parts]
    for column in columns:
        is_array = (
            isinstance(column.entries, np.ndarray | types.ObjectArray) and len(column.entries.shape) == 1
        )
        is_typed = isinstance(column.dtype, str) and isinstance(column.categories, list | None)
        if not is_array or len(column) != len(columns[0]) or not is_typed:
            raise ValueError("impossible column")
    return columns
