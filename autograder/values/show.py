"""Values as short texts, as a student would see or type them."""

import hashlib
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from autograder.values import types
from autograder.values.numbers import numbers_in

_SHOWN_CHARACTERS = 600
_SHOWN_ITEMS = 8
_SHOWN_ROWS = 6


def show(value: Any, digits: int = 6) -> str:
    return _cut(_pieces(value, digits, typed=False))


def show_as_typed(value: Any) -> str:
    """Code that makes this value, as far as it is short enough."""
    return _cut(_pieces(value, 12, typed=True))


def _cut(pieces: Iterable[str]) -> str:
    """Takes only as many pieces as are shown. An array's further lines line up under its first.

    A carriage return starts a line at the margin, for a matrix that follows something else.
    """
    text = ""
    for piece in pieces:
        text += piece.replace("\n", "\n" + " " * len(text.rpartition("\n")[2])).replace("\r", "\n    ")
        if len(text) > _SHOWN_CHARACTERS:
            return text[:_SHOWN_CHARACTERS] + " …"
    return text


def _pieces(value: Any, digits: int, typed: bool) -> Iterator[str]:
    def inner(item: Any) -> Iterator[str]:
        return _pieces(item, digits, typed)

    def listed(opening: str, items: Sequence[Any], closing: str, keys: Sequence[Any] = ()) -> Iterator[str]:
        yield opening
        for at, item in enumerate(islice(items, 3 * _SHOWN_ITEMS if typed else _SHOWN_ITEMS)):
            is_tall = isinstance(item, np.ndarray) and item.ndim > 1
            yield "" if not at else ",\r" if is_tall else ", "
            if keys:
                yield from inner(keys[at])
                yield ": "
            yield from inner(item)
        yield ", …" + closing if len(items) > (3 * _SHOWN_ITEMS if typed else _SHOWN_ITEMS) else closing

    def made(maker: str, pieces: Iterable[str]) -> Iterator[str]:
        yield f"{maker}(" if typed else ""
        yield from pieces
        yield ")" if typed else ""

    match value:
        case np.ndarray():
            yield from made("np.array", [_array(value, digits)])
        case types.Tensor():
            yield from made("torch.tensor", [_array(value.array, digits)])
        case types.ObjectArray():
            yield from made("np.array", listed("[", value.rows(), "]"))
        case list():
            yield from listed("[", value, "]")
        case tuple():
            yield from listed("(", value, ",)" if len(value) == 1 else ")")
        case dict():
            yield from listed("{", list(value.values()), "}", list(value))
        case types.Mapping():
            yield from listed("{", value.values, "}", value.keys)
        case types.Set():
            yield from listed("{", sorted(value.items, key=types.sort_key), "}") if value.items else ["set()"]
        case types.Stream():
            yield from (
                listed("iter([", value.items, "])")
                if typed
                else listed(f"<{value.type_name}: ", value.items, ">")
            )
        case types.Sparse() if math.prod(length or 1 for length in value.shape) <= 1000:
            yield from ("csr_matrix(", _array(value.dense(), digits), ")")
        case types.Sparse():
            yield f"<sparse matrix of shape {value.shape} with {value.entries.size} entries>"
        case types.Series() | types.DataFrame() if typed:
            is_series = isinstance(value, types.Series)
            yield "pd.Series(" if is_series else "pd.DataFrame("
            yield from inner(
                value.column.tolist()
                if isinstance(value, types.Series)
                else types.Mapping(value.names, [c.tolist() for c in value.columns])
            )
            labels = value.index.tolist()
            if not isinstance(value.index.entries, np.ndarray) or labels != list(range(len(labels))):
                yield from listed(", index=[", labels, "]")
            yield ")"
        case types.Series() | types.DataFrame():
            yield _table(value, digits)
        case _:
            yield _scalar(value, digits)


def _scalar(value: Any, digits: int) -> str:
    if isinstance(value, float):
        return repr(float(f"{value:.{digits}g}") + 0.0)  # + 0.0 turns -0.0 into 0.0
    if isinstance(value, complex):
        return repr(complex(*(float(_scalar(part, digits)) for part in (value.real, value.imag))))
    if isinstance(value, int) and abs(value) >= 10**40:
        if value.bit_length() > 10_000:  # Python needs quadratic time for its digits
            return f"about {'-' * (value < 0)}1e{round(math.log10(abs(value)))}"
        return f"{str(value)[:16]}…{str(value)[-12:]} ({len(str(abs(value)))} digits)"
    if isinstance(value, types.Opaque):
        return f"<{value.type_name}>"
    return repr(value[:_SHOWN_CHARACTERS] if isinstance(value, str | bytes) else value)


def _array(array: np.ndarray, digits: int) -> str:
    if array.ndim > 4 and array.size > 30:
        return f"<array of shape {array.shape}>"
    formatter: Any = {
        "float_kind": lambda number: _scalar(float(number), digits),
        "complex_kind": lambda number: _scalar(complex(number), digits),
    }
    return np.array2string(array, 72, separator=", ", threshold=30, edgeitems=3, formatter=formatter)


def _table(value: types.Series | types.DataFrame, digits: int) -> str:
    def cell(item: Any) -> str:
        text = " ".join((item[:40] if isinstance(item, str) else show(item, digits)).split())
        return text if len(text) <= 16 else text[:15] + "…"

    own = [value.column] if isinstance(value, types.Series) else value.columns
    columns = [
        ["" if column.name is None else cell(column.name), *map(cell, column.tolist()[:_SHOWN_ROWS])]
        for column in (value.index, *own[:_SHOWN_ITEMS])
    ]
    padded = [[text.rjust(max(map(len, column))) for text in column] for column in columns]
    lines = ["  ".join(row) for row in zip(*padded, strict=True)]
    size = (
        f"Series of {len(value.index)}"
        if isinstance(value, types.Series)
        else f"DataFrame of {len(value.index)} × {len(own)}"
    )
    return "\n".join([size, *filter(str.strip, lines), *["…"] * (len(value.index) > _SHOWN_ROWS)])


def show_assignments(names: Sequence[str], values: Sequence[Any]) -> list[str]:
    return [
        _cut([f"{name} = ", *_pieces(value, 12, typed=True)])
        for name, value in zip(names, values, strict=False)
    ]


def show_call(name: str, parameters: list[str], args: list[Any]) -> str:
    """On one line if that is short, and otherwise with each argument named above the call."""
    inline = f"{name}({', '.join(map(show_as_typed, args))})"
    if len(inline) <= 60 and "\n" not in inline:
        return inline
    return "\n".join([*show_assignments(parameters, args), f"{name}({', '.join(parameters[: len(args)])})"])


def behaviour_digest(outputs: list[Any]) -> str:
    """Equal for answers whose outputs agree to about four digits."""
    digest = hashlib.sha256()
    for output in outputs:
        parts = [np.nan_to_num(np.round(np.arcsinh(part), 3), nan=1e3) + 0.0 for part in numbers_in(output)]
        digest.update(
            np.concatenate([part.ravel() for part in parts]).tobytes() if parts else show(output).encode()
        )
        digest.update(repr([part.shape for part in parts[:_SHOWN_ITEMS]]).encode())
    return digest.hexdigest()[:16]
