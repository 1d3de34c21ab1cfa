"""Plain data as bytes: between judge and runner, and in released checks.

It is JSON in which every object is one tag and its content, so that tuples, NaN, arrays and tensors
survive. Decoding builds nothing but these types, whoever wrote the bytes.
"""

import base64
import json
import math
import numbers
import struct
import sys
from dataclasses import dataclass
from typing import IO, Any

import numpy as np

MAX_BYTES = 8 * 2**20
MAX_DEPTH = 100
MAX_ELEMENTS = 250_000
MAX_INTEGER_BITS = 4096
HEADER = struct.Struct(">I")
"""A frame is this header, holding a length, and then that many bytes."""

_DTYPES = {
    name: np.dtype(name).newbyteorder("<")
    for name in (
        *("bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"),
        *("float16", "float32", "float64", "complex64", "complex128"),
    )
}
_DTYPE_NAMES = {dtype: name for name, dtype in _DTYPES.items()}
_JSON = json.JSONEncoder(separators=(",", ":"), check_circular=False)


class WireError(ValueError):
    """Bytes that are not our format, or that exceed its limits."""


@dataclass(frozen=True, eq=False)
class Tensor:
    """A PyTorch tensor's values, for code that has not imported PyTorch."""

    array: np.ndarray


@dataclass(frozen=True)
class Opaque:
    """Stands for an object that is not plain data."""

    type_name: str


def dumps(value: Any) -> bytes:
    return as_bytes(encode(value))


def as_bytes(encoded: Any) -> bytes:
    return _JSON.encode(encoded).encode()


def loads(data: bytes) -> Any:
    try:
        return decode(json.loads(data.decode()))
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError) as error:
        raise WireError(str(error)[:200]) from error


def write_frame(stream: IO[bytes], payload: bytes) -> None:
    stream.write(HEADER.pack(len(payload)) + payload)
    stream.flush()


def read_frame(stream: IO[bytes]) -> bytes | None:
    """The next frame from a trusted sender, or None at the end of the stream."""
    header = stream.read(HEADER.size)
    return stream.read(HEADER.unpack(header)[0]) if len(header) == HEADER.size else None


def encode(value: Any, depth: int = 0) -> Any:
    """Any object as JSON values. What is not plain data, or is too large or deep, becomes `Opaque`."""
    if value is None or type(value) in (bool, str):
        return value
    # The common cases, ahead of the slower tests.
    if type(value) in (list, dict, np.ndarray):
        return _encode_container(value, depth + 1)
    if type(value) is float and math.isfinite(value):
        return value
    if isinstance(value, np.generic) and value.dtype.kind in "biufc":
        value = value.astype(float).item() if value.dtype.kind == "f" else value.item()
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else {"float": repr(float(value))}
    if isinstance(value, int) and value.bit_length() <= MAX_INTEGER_BITS:
        return value
    if isinstance(value, str):
        return value
    if isinstance(value, complex):
        return {"complex": [repr(value.real), repr(value.imag)]}
    if isinstance(value, numbers.Number) and not isinstance(value, int):
        return encode(float(value))  # type: ignore[arg-type]  # Fraction, Decimal, SymPy's numbers
    return _encode_container(value, depth + 1)


def _opaque(value: Any) -> Any:
    return {"opaque": value.type_name if isinstance(value, Opaque) else type(value).__name__}


def _encode_container(value: Any, depth: int) -> Any:
    if depth > MAX_DEPTH:
        return _opaque(value)
    if isinstance(value, list | tuple) and len(value) <= MAX_ELEMENTS:
        items = [encode(item, depth) for item in value]
        return items if isinstance(value, list) else {"tuple": items}
    if isinstance(value, dict) and all(isinstance(key, str) for key in value):
        return {"dict": {key: encode(item, depth) for key, item in value.items()}}
    if isinstance(value, np.ndarray) and value.size <= MAX_ELEMENTS:
        if value.dtype.kind == "O":
            return encode(value.tolist(), depth)
        return _encode_array("array", value)
    if isinstance(value, Tensor):
        return _encode_array("tensor", value.array)
    # Another thread may be halfway through importing PyTorch.
    tensor: Any = getattr(sys.modules.get("torch"), "Tensor", ())
    if isinstance(value, tensor) and value.numel() <= MAX_ELEMENTS:
        return _encode_array("tensor", value.numpy(force=True))
    return _opaque(value)


def _encode_array(tag: str, array: np.ndarray) -> Any:
    if array.dtype not in _DTYPE_NAMES:
        if array.dtype.kind != "f":
            return _opaque(array)
        array = array.astype(float)
    content = base64.b64encode(np.asarray(array).tobytes()).decode()
    return {tag: [_DTYPE_NAMES[array.dtype], array.shape, content]}


def decode(node: Any, depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        raise ValueError(f"nested deeper than {MAX_DEPTH} levels")
    kind = type(node)
    if kind is str:
        # Half a surrogate pair is legal JSON, but no file or page can hold it.
        return node if node.isascii() else node.encode(errors="replace").decode()
    if kind is list:
        return [decode(item, depth + 1) for item in node]
    if kind is not dict:
        return node
    ((tag, content),) = node.items()
    match tag, content:
        case "dict", dict():
            return {decode(key): decode(item, depth + 1) for key, item in content.items()}
        case "array", [str(dtype), list(shape), str(data)]:
            return _decode_array(dtype, shape, data)
        case "tensor", [str(dtype), list(shape), str(data)]:
            return Tensor(_decode_array(dtype, shape, data))
        case "tuple", list():
            return tuple(decode(item, depth + 1) for item in content)
        case "float", str():
            return float(content)
        case "complex", [str(real), str(imaginary)]:
            return complex(float(real), float(imaginary))
        case "opaque", str():
            return Opaque(decode(content[:80]))
    raise ValueError("unknown tag")


def _decode_array(dtype: str, shape: list[int], data: str) -> np.ndarray:
    if len(shape) > 32 or not all(type(length) is int and 0 <= length <= MAX_ELEMENTS for length in shape):
        raise ValueError("impossible shape")
    if math.prod(length or 1 for length in shape) > MAX_ELEMENTS:
        raise ValueError(f"more than {MAX_ELEMENTS} elements")
    return np.frombuffer(bytearray(base64.b64decode(data)), _DTYPES[dtype]).reshape(shape)
