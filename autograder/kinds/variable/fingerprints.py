"""Recognising a value, within a tolerance, without holding it.

Each float is put on a scale on which the tolerance is the same everywhere, and into a cell of a grid on that scale.
The grid is shifted, number by number, until the right value lies in the middle of a cell. Only those shifts and one
digest of all the cells' numbers are kept. A shift tells no more than the digits below the tolerance.
"""

import hashlib
import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from autograder.kinds.variable.layout import Column, Layout, flatten, row_order
from autograder.kinds.variable.spec import Entries, Fingerprint, Rules
from autograder.values.compare import scale_of

_SHIFTS = _WHOLE = 255
"""A byte below this is a shift. This one marks a whole number, which must be met exactly."""
_ROUNDING_OF_A_WHOLE_NUMBER = 1e-3
_NOISE = 1e-13
"""What is smaller throughout is taken for a rounding error of 0."""
_FINEST_TOLERANCE = 1e-12


@dataclass(frozen=True)
class Mismatch:
    aspect: Literal["type", "columns", "column_order", "shape", "entries", "index"]
    parts: tuple[int, ...] = ()
    """For entries: the positions, in the fingerprint, of the columns that differ."""


def fingerprint_of(layout: Layout, rules: Rules) -> Fingerprint:
    has_index = layout.index is not None and not rules.ignore_index
    # Row numbers say nothing where the rows may come in any order.
    has_index &= not (rules.ignore_row_order and layout.has_plain_index)
    ordered = _in_order(layout, rules, has_index)
    return Fingerprint.model_validate(
        {
            "form": layout.form,
            "shape": list(layout.shape),
            "columns": layout.names,
            "parts": [_entries(column, rules) for column in ordered.columns],
            "index": _entries(ordered.index, rules) if has_index and ordered.index is not None else None,
            "has_plain_index": layout.has_plain_index or not has_index,
        }
    )


def mismatch(layout: Layout, expected: Fingerprint, rules: Rules) -> Mismatch | None:
    """The first way in which a value is not the one with this fingerprint."""
    if (fitted := as_form(layout, expected)) is None:
        return Mismatch("type")
    if sorted(fitted.names) != sorted(expected.columns):
        return Mismatch("columns")
    if list(fitted.shape) != expected.shape:
        return Mismatch("shape")
    ordered = _in_order(by_names(fitted, expected.columns), rules, expected.index is not None)
    pairs = enumerate(zip(ordered.columns, expected.parts, strict=True))
    if wrong := tuple(at for at, (column, entries) in pairs if not _agrees(column, entries, rules)):
        return Mismatch("entries", wrong)
    if fitted.names != expected.columns and not rules.ignore_column_order:
        return Mismatch("column_order")
    if expected.index and ordered.index is not None and not _agrees(ordered.index, expected.index, rules):
        return Mismatch("index")
    return None


def as_form(layout: Layout, expected: Fingerprint) -> Layout | None:
    """A Series does for an array, and an array for a Series whose labels do not matter. None if nothing does."""
    if layout.form == expected.form:
        return layout
    if expected.form == "array" and layout.form == "Series":
        return replace(layout, index=None)
    if expected.form == "array" and layout.form == "DataFrame":
        arrays = [column for column in layout.columns if isinstance(column, np.ndarray)]
        is_numeric = bool(arrays) and len(arrays) == len(layout.columns)
        rows = (
            np.stack(arrays, axis=1) if is_numeric else list(zip(*map(_items, layout.columns), strict=True))
        )
        return Layout("array", layout.shape, [rows], [])
    return (
        layout if (layout.form, expected.form) == ("array", "Series") and expected.has_plain_index else None
    )


def _items(column: Column) -> list[object]:
    return column.tolist() if isinstance(column, np.ndarray) else column


def by_names(layout: Layout, names: list[str]) -> Layout:
    """With its columns in the order of these names, which are its own."""
    if layout.names == names:
        return layout
    ours, theirs = (sorted(range(len(names)), key=own.__getitem__) for own in (layout.names, names))
    columns = [layout.columns[at] for _, at in sorted(zip(theirs, ours, strict=True))]
    return replace(layout, columns=columns, names=names)


def _in_order(layout: Layout, rules: Rules, has_index: bool) -> Layout:
    if not rules.ignore_row_order or layout.form not in ("DataFrame", "Series", "array"):
        return layout
    keys = [*layout.columns, *([layout.index] if has_index and layout.index is not None else [])]
    return layout.with_rows(row_order(keys, rules.tolerance)) if keys else layout


def _entries(column: Column, rules: Rules) -> Entries:
    flat = flatten(column)
    scale = scale_of(flat.numbers[~flat.whole])
    unit = 10.0 ** min(math.ceil(math.log10(scale)) + 1, 0) if scale > _NOISE else 1.0
    offsets = np.zeros(0, np.uint8)
    if not flat.whole.all():
        shifts = (_on_scale(flat.numbers, unit, rules) - 0.5) % 1
        offsets = np.where(flat.whole, _WHOLE, np.round(shifts * _SHIFTS) % _SHIFTS).astype(np.uint8)
    known = Entries(digest="", offsets=offsets.tobytes(), unit=unit)
    is_text = "'" in flat.skeleton or '"' in flat.skeleton
    found = {
        "digest": _digest(column, known, rules),
        "has_gaps": bool(np.isnan(flat.numbers).any()),
        "is_text": is_text,
    }
    return known.model_copy(update=found)


def _agrees(column: Column, entries: Entries, rules: Rules) -> bool:
    return _digest(column, entries, rules) == entries.digest


def _on_scale(numbers: np.ndarray, unit: float, rules: Rules) -> np.ndarray:
    """In cells. Each position has an origin of its own, or equal entries would show by their equal shifts."""
    origins = np.frombuffer(hashlib.shake_128(rules.salt.encode()).digest(4 * len(numbers)), "<u4") / 2**32
    finite = np.clip(np.where(np.isfinite(numbers), numbers, 0), -1e280, 1e280)
    return np.asarray(np.arcsinh(finite / unit) / (2 * max(rules.tolerance, _FINEST_TOLERANCE)) + origins)


def _digest(column: Column, entries: Entries, rules: Rules) -> str:
    flat = flatten(column)
    numbers = flat.numbers
    offsets = np.frombuffer(entries.offsets, np.uint8) if entries.offsets else np.full(len(numbers), _WHOLE)
    if len(offsets) != len(numbers):
        return ""
    finite = np.where(np.isfinite(numbers), numbers, 0)
    nearest = np.round(finite)
    allowed = np.minimum(rules.tolerance * (1 + np.abs(nearest)), _ROUNDING_OF_A_WHOLE_NUMBER)
    whole = np.where(np.abs(finite - nearest) <= allowed, nearest, 0.5)
    cells = np.where(
        offsets == _WHOLE, whole, np.floor(_on_scale(numbers, entries.unit, rules) - offsets / _SHIFTS)
    )
    # No cell has a number with a fraction.
    cells = np.select([np.isnan(numbers), np.isinf(numbers)], [0.25, np.copysign(0.75, numbers)], cells) + 0.0
    return hashlib.sha256(
        ascii((rules.salt, flat.skeleton)).encode() + cells.astype("<f8").tobytes()
    ).hexdigest()[:24]
