"""Whether a value is the expected one, and where it first differs. docs/functions.md gives the rules.

The expected value leads: only as much of the other one is looked into as has the expected structure.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from autograder.values import types
from autograder.values.numbers import as_array, as_floats
from autograder.values.show import show

_SHARE_OF_SCALE = 1e-4
_ROUNDING_OF_A_WHOLE_NUMBER = 1e-3

Aspect = Literal["type", "length", "shape", "members", "keys", "labels", "columns", "index", "value"]


@dataclass(frozen=True)
class Tolerance:
    """A float is right if it is off by at most `relative` times the expected one, plus an absolute part."""

    relative: float
    absolute: float | None = None
    """Without it, the absolute part is `relative` too, but shrinks with a result that is small throughout."""
    slack: Mapping[str, float] = field(default_factory=dict)
    """By the path of a part, an absolute part that it gets however small it is."""

    def absolute_for(self, path: str, expected: np.ndarray | float) -> float:
        if self.absolute is not None:
            return self.absolute
        scale = scale_of(expected)
        by_scale = max(self.relative, _SHARE_OF_SCALE) * scale if scale else math.inf
        return min(self.relative, max(by_scale, self.slack.get(path, 0.0)))


def scale_of(numbers: np.ndarray | float) -> float:
    """The largest finite magnitude."""
    sizes = np.abs(numbers)
    return float(np.max(sizes, initial=0.0, where=np.isfinite(sizes)))


@dataclass(frozen=True)
class Part:
    """A place in two values at which both have to be one number, array or string."""

    path: str
    """As Python would index the value, such as `[0]['w']`. Empty for the whole."""
    actual: Any
    expected: Any


@dataclass(frozen=True)
class Difference(Part):
    aspect: Aspect
    at: tuple[int, ...] = ()
    """The first element that differs, if the part is an array."""


def matches(actual: Any, expected: Any, tolerance: Tolerance | float, *, nan_alike: bool = False) -> bool:
    return first_difference(actual, expected, tolerance, nan_alike=nan_alike) is None


def first_difference(
    actual: Any, expected: Any, tolerance: Tolerance | float, *, nan_alike: bool = False
) -> Difference | None:
    return next(differences(actual, expected, tolerance, nan_alike=nan_alike), None)


def differences(
    actual: Any, expected: Any, tolerance: Tolerance | float, *, nan_alike: bool = False
) -> Iterator[Difference]:
    """A plain number as `tolerance` is both the relative and the absolute part.

    `nan_alike` lets whatever is not finite match whatever is not finite, for comparing with a known mistake.
    """
    if not isinstance(tolerance, Tolerance):
        tolerance = Tolerance(tolerance, tolerance)
    for part in paired_parts(actual, expected):
        if found := part if isinstance(part, Difference) else _compare(part, tolerance, nan_alike):
            yield found


def close(
    actual: np.ndarray, expected: np.ndarray, relative: float, absolute: np.ndarray | float | None = None
) -> np.ndarray:
    """Element by element. NaN is close to NaN alone."""
    allowed = relative * np.abs(expected) + (relative if absolute is None else absolute)
    within = (np.abs(actual - expected) <= allowed) & np.isfinite(expected)
    if within.all():
        return np.asarray(within)
    return np.asarray(within | (actual == expected) | np.isnan(actual) & np.isnan(expected))


def parts_of(value: Any) -> dict[str, Any]:
    """Each number, array and string in a value, by its path."""
    return {part.path: part.expected for part in paired_parts(value, value)}


def paired_parts(actual: Any, expected: Any, path: str = "") -> Iterator[Part]:
    """Takes both values apart side by side. Where their structures disagree, that part is a `Difference`."""
    match expected:
        case dict() | types.Mapping():
            yield from _paired_entries(actual, expected, path)
        case types.Set():
            if not isinstance(actual, types.Set):
                yield Difference(path, actual, expected, "type")
            elif not _same_labels(*(sorted(side.items, key=types.sort_key) for side in (actual, expected))):
                yield Difference(path, actual, expected, "members")
        case types.Series() | types.DataFrame():
            yield from _paired_columns(actual, expected, path)
        case types.Stream():
            yield from paired_parts(
                actual.items if isinstance(actual, types.Stream) else actual, expected.items, path
            )
        case list() | tuple() | types.ObjectArray() if not _is_one_array(expected):
            given, wanted = _rows(actual), _rows(expected) or []
            if given is None or len(given) != len(wanted):
                yield Difference(path, actual, expected, "type" if given is None else "length")
            else:
                for at, pair in enumerate(zip(given, wanted, strict=True)):
                    yield from paired_parts(*pair, f"{path}[{at}]")
        case _:
            yield Part(path, actual, expected)


def _is_one_array(value: Any) -> bool:
    """A tuple holds separate results, each on its own scale. So does a list of whole numbers beside floats."""
    return not isinstance(value, tuple) and len(_number_kinds(value)) <= 1 and as_array(value) is not None


def _number_kinds(value: Any) -> set[bool]:
    if isinstance(value, list | tuple | types.ObjectArray):
        items = types.contents(value)
        if (kinds := set(map(type, items))) <= {float, int, bool}:
            return {kind is not float for kind in kinds}
        return set().union(*map(_number_kinds, items))
    array = value.array if isinstance(value, types.Tensor) else value
    return {isinstance(value, int) or (isinstance(array, np.ndarray) and array.dtype.kind in "biu")}


def _rows(value: Any) -> list[Any] | tuple[Any, ...] | None:
    match value:
        case list() | tuple():
            return value
        case types.ObjectArray():
            return value.rows()
        case np.ndarray() if value.ndim:
            return value.tolist() if value.ndim == 1 else list(value)
        case types.Tensor():
            return _rows(value.array)
        case types.Series():
            return value.column.tolist()
        case types.DataFrame():
            return list(zip(*(column.tolist() for column in value.columns), strict=True))
    return None


def _same_labels(given: list[Any], wanted: list[Any]) -> bool:
    if set(map(type, [*given, *wanted])) <= {str, int}:
        return given == wanted
    return matches(tuple(given), tuple(wanted), Tolerance(1e-9))


def _entries(value: dict[str, Any] | types.Mapping) -> list[tuple[Any, Any]]:
    return list(value.items() if isinstance(value, dict) else zip(value.keys, value.values, strict=True))


def _paired_entries(actual: Any, expected: Any, path: str) -> Iterator[Part]:
    if not isinstance(actual, dict | types.Mapping):
        yield Difference(path, actual, expected, "type")
        return
    given, wanted = (
        sorted(_entries(side), key=lambda entry: types.sort_key(entry[0])) for side in (actual, expected)
    )
    if not _same_labels([key for key, _ in given], [key for key, _ in wanted]):
        yield Difference(path, actual, expected, "keys")
        return
    for (_, item), (key, right) in zip(given, wanted, strict=True):
        yield from paired_parts(item, right, f"{path}[{repr(key) if isinstance(key, str) else show(key)}]")


def _paired_columns(actual: Any, expected: Any, path: str) -> Iterator[Part]:
    """Of a Series or a DataFrame."""
    is_frame = isinstance(expected, types.DataFrame)
    if type(actual) is not type(expected):
        # Labels that only count from 0 say nothing that an array lacks.
        labels: list[list[Any]] = [expected.index.tolist(), expected.names if is_frame else []]
        if all(_same_labels(own, list(range(len(own)))) for own in labels):
            yield from paired_parts(actual, unlabelled(expected), path)
        else:
            yield Difference(path, actual, expected, "type" if _rows(actual) is None else "labels")
    elif is_frame and not _same_labels(actual.names, expected.names):
        yield Difference(path, actual, expected, "columns")
    elif len(actual.index) != len(expected.index):
        yield Difference(path, actual, expected, "length")
    elif not _same_labels(actual.index.tolist(), expected.index.tolist()):
        yield Difference(path, actual, expected, "index")
    elif is_frame:
        for given, wanted in zip(actual.columns, expected.columns, strict=True):
            yield from paired_parts(given.entries, wanted.entries, f"{path}[{show(wanted.name)}].values")
    else:
        yield from paired_parts(actual.column.entries, expected.column.entries, f"{path}.values")


def unlabelled(value: Any) -> Any:
    """The entries of a Series or a DataFrame, and anything else as it is."""
    if isinstance(value, types.DataFrame):
        return [list(row) for row in _rows(value) or ()]
    return value.column.entries if isinstance(value, types.Series) else value


def _compare(part: Part, tolerance: Tolerance, nan_alike: bool) -> Difference | None:
    actual, expected = part.actual, part.expected

    def differs(aspect: Aspect, at: tuple[int, ...] = ()) -> Difference:
        return Difference(part.path, actual, expected, aspect, at)

    if isinstance(expected, str | bytes | types.Opaque | None):
        if type(actual) is not type(expected) or isinstance(expected, types.Opaque):
            return differs("type")
        return None if actual == expected else differs("value")
    if type(actual) is type(expected) and isinstance(expected, float | int) and actual == expected:
        return None
    given: Any
    wanted: Any
    given, wanted = (
        side if isinstance(side, types.Sparse) else as_array(side) for side in (actual, expected)
    )
    if given is None:
        return differs("type")
    if given.shape != wanted.shape:
        return differs("shape")
    agree = _agreement(*_side_by_side(given, wanted), part.path, tolerance, nan_alike)
    if agree.all():
        return None
    return differs("value", tuple(np.argwhere(~agree)[0].tolist()) if agree.shape == wanted.shape else ())


def _side_by_side(given: Any, wanted: Any) -> tuple[Any, Any]:
    """Two arrays for two of one shape. Beside a dense array, a sparse one is small enough to be filled in."""
    if isinstance(given, types.Sparse) and isinstance(wanted, types.Sparse):
        used = np.union1d(given.positions, wanted.positions)
        given, wanted = (
            types.Sparse(used.shape, used.searchsorted(s.positions), s.entries) for s in (given, wanted)
        )
    given, wanted = (side.dense() if isinstance(side, types.Sparse) else side for side in (given, wanted))
    return given, wanted


def _agreement(
    given: np.ndarray, wanted: np.ndarray, path: str, tolerance: Tolerance, nan_alike: bool
) -> np.ndarray:
    if wanted.dtype.kind in "biuO":
        return _whole_agreement(given, wanted, tolerance.relative)
    given, wanted = as_floats(given), as_floats(wanted)
    agree = close(given, wanted, tolerance.relative, tolerance.absolute_for(path, wanted))
    return np.asarray(agree | ~np.isfinite(given) & ~np.isfinite(wanted)) if nan_alike else agree


def _whole_agreement(given: np.ndarray, wanted: np.ndarray, relative: float) -> np.ndarray:
    """Exact, except that a float may miss a whole number by its rounding, where floats can tell the next one."""
    if given.dtype.kind in "biu" and wanted.dtype.kind in "biu":
        return np.asarray(given == wanted)
    floats, targets = as_floats(given), as_floats(wanted)
    allowed = np.minimum(relative * (1 + np.abs(targets)), _ROUNDING_OF_A_WHOLE_NUMBER)
    is_small = np.abs(targets) < 2**53
    near = is_small & (np.abs(floats - targets) <= allowed)
    return np.asarray(
        near if is_small.all() else near | (given.astype(object) == wanted.astype(object)), bool
    )
