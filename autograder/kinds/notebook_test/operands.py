"""Which operands mean the same after crossing the wire, and a wrong value to try on those that do not."""

import sys
from typing import Any

import numpy as np

_MOST_ELEMENTS = 50_000
_SCALARS = {type(None), bool, int, float, complex, str, bytes, np.float64, np.complex128, np.bool_, np.str_}
_SCALARS |= {np.dtype(code).type for code in np.typecodes["AllInteger"]}
_FAR = 10**6


def size_as_data(value: Any, depth: int = 0) -> int | None:
    """Roughly how many numbers it holds. None if it is too large, or may compare otherwise than its data would."""
    size = _size(value, depth) if depth < 20 else None
    return size if size is None or size <= _MOST_ELEMENTS else None


def _size(value: Any, depth: int) -> int | None:
    kind = type(value)
    if kind in _SCALARS:
        return 1 + (len(value) // 8 if isinstance(value, str | bytes) else 0)
    if kind is np.ndarray:
        return int(value.size) + 1 if value.dtype.kind in "biufcU" else None
    if any(
        isinstance(value, own) and kind.__eq__ is own.__eq__ for own in (list, tuple, set, frozenset, dict)
    ):
        return _total([*value, *value.values()] if isinstance(value, dict) else value, depth)
    if kind is getattr(sys.modules.get("torch"), "Tensor", None):
        is_usual = str(value.layout) == "torch.strided" and "bfloat" not in str(value.dtype)
        return int(value.numel()) + 1 if is_usual else None
    pandas = sys.modules.get("pandas")
    if pandas and kind in (pandas.Series, pandas.DataFrame) and value.size <= _MOST_ELEMENTS:
        entries = value.to_numpy(object).ravel().tolist()
        return _total([*entries, *(label for axis in value.axes for label in axis.tolist())], depth)
    return None


def _total(items: Any, depth: int) -> int | None:
    total = 1
    for item in items:
        if (size := size_as_data(item, depth + 1)) is None or (total := total + size) > _MOST_ELEMENTS:
            return None
    return total


def unlike(value: Any, other: Any) -> Any:
    """Like `value`, but clearly different wherever `other` is no plain data. Raises TypeError if there is none."""
    if isinstance(value, list | tuple) and len(value) <= _MOST_ELEMENTS:
        is_paired = type(other) in (list, tuple) and len(other) == len(value)
        pairs = zip(value, other if is_paired else [object()] * len(value), strict=True)
        items = [unlike(own, facing) if size_as_data(facing) is None else own for own, facing in pairs]
        if not value or items == list(value):
            items = [*items, _FAR, _FAR]
        return items if isinstance(value, list) else tuple(items)
    if isinstance(value, dict):
        if type(other) is dict and value and other.keys() == value.keys():
            return dict(zip(value, unlike([*value.values()], [other[key] for key in value]), strict=False))
        return {**value, "\0": _FAR}
    if isinstance(value, set | frozenset):
        return value | {"\0"}
    if isinstance(value, bool | np.bool_):
        return not value
    if isinstance(value, str | bytes | None):
        return "other" if value is None else value + ("?" if isinstance(value, str) else b"?")  # type: ignore[operator]
    if isinstance(value, int | float | complex | np.number):
        number = abs(value.item() if isinstance(value, np.number) else value)
        return (number + 1) * _FAR if number < 1e300 else 0
    if type(value) is np.ndarray and value.dtype.kind in "biufc" and value.size:
        return np.where(np.abs(value.astype(complex)) < 1e300, (np.abs(value.astype(complex)) + 1) * _FAR, 0)
    if type(value).__module__.partition(".")[0] in ("torch", "pandas") and 0 not in value.shape:
        return (abs(value * 1.0) + 1) * _FAR
    raise TypeError
