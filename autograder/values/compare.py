"""Comparing and showing the plain values that come over the wire."""

import hashlib
import math
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.values import wire

_SHOWN_CHARACTERS = 600


def as_numbers(value: Any) -> np.ndarray | None:
    """A number, array, tensor or evenly nested list as float64. None for anything else."""
    if isinstance(value, wire.Tensor):
        value = value.array
    if isinstance(value, np.ndarray):
        return None if value.dtype.kind == "c" else value.astype(float, copy=False)
    if isinstance(value, list | tuple):
        if all(type(item) is float for item in value):
            return np.array(value)
        items: list[Any] = [as_numbers(item) for item in value]
        even = all(item is not None and item.shape == np.shape(items[0]) and item.ndim < 30 for item in items)
        return np.array(items) if even else None
    if isinstance(value, int):
        return np.array(
            float(value) if abs(value) <= sys.float_info.max else np.inf if value > 0 else -np.inf
        )
    return np.array(value) if isinstance(value, float) else None


def shape_of(value: Any) -> tuple[int, ...] | None:
    return None if (numbers := as_numbers(value)) is None else numbers.shape


def close(actual: np.ndarray, expected: np.ndarray, tolerance: float) -> np.ndarray:
    """Element by element, within the tolerance taken as absolute plus relative. NaN is close to nothing."""
    within = (np.abs(actual - expected) <= tolerance * (1 + np.abs(expected))) & np.isfinite(expected)
    return np.asarray(within | (actual == expected))


def matches(actual: Any, expected: Any, tolerance: float, *, nan_alike: bool = False) -> bool:
    """`nan_alike` lets what is not finite match what is not finite, for comparing with a known mistake."""
    if type(actual) is type(expected) is float and math.isfinite(expected):
        return abs(actual - expected) <= tolerance * (1 + abs(expected))
    wanted = as_numbers(expected)
    if isinstance(expected, dict):
        if not isinstance(actual, dict) or actual.keys() != expected.keys():
            return False
        return all(matches(actual[key], expected[key], tolerance, nan_alike=nan_alike) for key in expected)
    if wanted is None and isinstance(expected, list | tuple):
        if not isinstance(actual, list | tuple) or len(actual) != len(expected):
            return False
        return all(
            matches(a, e, tolerance, nan_alike=nan_alike) for a, e in zip(actual, expected, strict=True)
        )
    if wanted is None:
        return type(actual) is type(expected) and not isinstance(actual, np.ndarray) and actual == expected
    given = as_numbers(actual)
    if given is None or given.shape != wanted.shape:
        return False
    agree = close(given, wanted, tolerance)
    return bool((agree | ~np.isfinite(given) & ~np.isfinite(wanted) if nan_alike else agree).all())


def numbers_in(value: Any) -> Iterator[np.ndarray]:
    if (numbers := as_numbers(value)) is not None:
        yield numbers
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from numbers_in(item)


def type_name(value: Any) -> str:
    return value.type_name if isinstance(value, wire.Opaque) else type(value).__name__


def show(value: Any, digits: int = 6) -> str:
    text = _written(value, digits)
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + " …"


def _written(value: Any, digits: int) -> str:
    if isinstance(value, wire.Tensor):
        value = value.array
    if isinstance(value, np.ndarray):
        formatter: Any = {"float_kind": lambda number: _written(float(number), digits)}
        return np.array2string(value, 72, separator=", ", threshold=30, edgeitems=3, formatter=formatter)
    if isinstance(value, float):
        return repr(float(f"{value:.{digits}g}") + 0.0)  # + 0.0 turns -0.0 into 0.0
    if isinstance(value, list | tuple):
        items = ", ".join(_written(item, digits) for item in value[:8]) + (", …" if len(value) > 8 else "")
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if isinstance(value, dict):
        return (
            "{"
            + ", ".join(f"{key!r}: {_written(item, digits)}" for key, item in list(value.items())[:8])
            + "}"
        )
    return f"<{value.type_name}>" if isinstance(value, wire.Opaque) else repr(value)


def show_call(name: str, parameters: list[str], args: list[Any]) -> str:
    """On one line if that is short, and otherwise with each array named above the call."""
    shown = [_as_argument(argument) for argument in args]
    if len(inline := f"{name}({', '.join(shown)})") <= 60 and "\n" not in inline:
        return inline
    named = list(zip(parameters, shown, strict=False))
    lines = [
        f"{parameter} = " + text.replace("\n", "\n   " + " " * len(parameter)) for parameter, text in named
    ]
    return "\n".join([*lines, f"{name}({', '.join(parameters[: len(args)])})"])


def _as_argument(value: Any) -> str:
    """As a student would type it to try the case."""
    maker = (
        "np.array("
        if isinstance(value, np.ndarray)
        else "torch.tensor("
        if isinstance(value, wire.Tensor)
        else ""
    )
    return maker + show(value, 12).replace("\n", "\n" + " " * len(maker)) + (")" if maker else "")


def behaviour_digest(outputs: list[Any]) -> str:
    """Equal for answers whose outputs agree to about four digits."""
    parts = [[np.round(np.arcsinh(part), 3) + 0.0 for part in numbers_in(output)] for output in outputs]
    listed = [
        [part.tolist() for part in numbers] or show(output)
        for numbers, output in zip(parts, outputs, strict=True)
    ]
    return hashlib.sha256(repr(listed).encode()).hexdigest()[:16]
