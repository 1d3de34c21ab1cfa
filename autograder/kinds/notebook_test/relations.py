"""The judge's own reading of a test's comparisons.

The real comparison has run as well, and both must hold. So each rule here may be slightly more lenient than the
library's, and must never be stricter.
"""

import math
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from autograder.checks.observations import Words
from autograder.results import Data
from autograder.values import types
from autograder.values.numbers import as_array

_MOST_COMPARED = 1_000_000
_CLOSE = (("rtol", 1e-5), ("atol", 1e-8))
# Each function's tolerances, in the order of its arguments after the operands.
_PARAMETERS: dict[str, tuple[tuple[str, float], ...]] = {
    **dict.fromkeys(["numpy.allclose", "numpy.isclose", "torch.allclose", "torch.isclose"], _CLOSE),
    "math.isclose": (("rel_tol", 1e-9), ("abs_tol", 0)),
    "pytest.approx": (("rel", 1e-6), ("abs", 1e-12)),
    "numpy.testing.assert_allclose": (("rtol", 1e-7), ("atol", 0)),
    "numpy.testing.assert_almost_equal": (("decimal", 7),),
    "numpy.testing.assert_array_almost_equal": (("decimal", 6),),
    "nose.tools.assert_almost_equal": (("places", 7), ("msg", 0), ("delta", 0)),
    "nose.tools.assert_almost_equals": (("places", 7), ("msg", 0), ("delta", 0)),
    "pandas.testing.assert_frame_equal": _CLOSE,
    "pandas.testing.assert_series_equal": _CLOSE,
    "torch.testing.assert_close": (("rtol", 1.3e-6), ("atol", 1e-5)),
}


class Comparison(Data):
    """As the probe reports it."""

    relation: Words
    code: Words
    expected_side: Literal[0, 1]
    settings: list[float | None] = []
    options: dict[str, float | None] = {}
    operands: Annotated[list[Any], Field(min_length=2, max_length=2)] | None = None
    """None where one is no plain data. Then there are their `texts`."""
    texts: list[Words] = []
    accepts_anything: bool = False

    @property
    def is_ordering(self) -> bool:
        return self.relation in ("<", "<=", ">", ">=")

    def tolerances(self) -> tuple[float, float]:
        """The relative and the absolute one. Infinite where the test gives one that is no plain number."""
        parameters = dict(_PARAMETERS.get(self.relation, ()))
        by_position = (
            {} if self.relation.startswith("pandas") else dict(zip(parameters, self.settings, strict=False))
        )
        given = by_position | self.options
        own = {
            name: math.inf if (value := given.get(name, usual)) is None else value
            for name, usual in parameters.items()
        }
        if "decimal" in own or "places" in own:
            digits = own.get("decimal", own.get("places", 0))
            by_digits = (1.5 if "decimal" in own else 0.5) * 10.0 ** -min(max(digits, -300), 300)
            return 0.0, max(by_digits, own.get("delta", 0))
        relative, absolute = own.values() or (0.0, 0.0)
        return relative, absolute

    def is_refuted(self) -> bool:
        """Whether the judge can tell that it does not hold."""
        if self.operands is None:
            return self.accepts_anything
        left, right = self.operands
        if self.is_ordering:
            is_plain = isinstance(left, int | float) and isinstance(right, int | float)
            return is_plain and not (left <= right if self.relation[0] == "<" else left >= right)
        if self.options.get("check_like"):
            left, right = _in_one_order(left), _in_one_order(right)
        return not _agree(left, right, *self.tolerances())


def _in_one_order(value: Any) -> Any:
    """The entries of a table whose rows and columns may come in any order."""
    if not isinstance(value, types.Series | types.DataFrame):
        return value
    columns = [value.column] if isinstance(value, types.Series) else value.columns
    labels = value.index.tolist()
    rows = sorted(range(len(labels)), key=lambda row: types.sort_key(labels[row]))
    ordered = (column.tolist() for column in sorted(columns, key=lambda column: types.sort_key(column.name)))
    return [[entries[row] for row in rows] for entries in ordered]


def _agree(left: Any, right: Any, relative: float, absolute: float) -> bool:
    def all_agree(ours: list[Any], theirs: list[Any]) -> bool:
        pairs = zip(ours, theirs, strict=True)
        return len(ours) == len(theirs) and all(_agree(a, b, relative, absolute) for a, b in pairs)

    if type(left) is type(right) and isinstance(left, int | float | str | bytes | None) and left == right:
        return True
    if all(isinstance(side, dict | types.Mapping) for side in (left, right)):
        return all_agree(_sorted_entries(left), _sorted_entries(right))
    if all(isinstance(side, types.Set) for side in (left, right)):
        return all_agree(sorted(left.items, key=types.sort_key), sorted(right.items, key=types.sort_key))
    left, right = _without_labels(left), _without_labels(right)
    numbers = as_array(left), as_array(right)
    if numbers[0] is not None and numbers[1] is not None:
        return _are_close(numbers[0], numbers[1], relative, absolute)
    if isinstance(left, list) and isinstance(right, list):
        # NumPy and pandas compare a row with each row of a table.
        return all_agree(left, right) or any(
            all(isinstance(row, list) or len(one) == 1 for row in many)
            and all(_agree(row, one if isinstance(row, list) else one[0], relative, absolute) for row in many)
            for many, one in ((left, right), (right, left))
            if len(many) * len(one) <= _MOST_COMPARED
        )
    many, one = (left, right) if isinstance(left, list) else (right, left)
    return isinstance(many, list) and all(_agree(item, one, relative, absolute) for item in many)


def _sorted_entries(value: Any) -> list[Any]:
    pairs = value.items() if isinstance(value, dict) else zip(value.keys, value.values, strict=True)
    return [part for pair in sorted(pairs, key=lambda pair: types.sort_key(pair[0])) for part in pair]


def _without_labels(value: Any) -> Any:
    match value:
        case types.Series():
            return _without_labels(value.column.entries)
        case types.DataFrame():
            return [list(row) for row in zip(*(column.tolist() for column in value.columns), strict=True)]
        case types.ObjectArray():
            return [_without_labels(row) for row in value.rows()]
        case tuple():
            return list(value)
    return value


def _are_close(left: np.ndarray, right: np.ndarray, relative: float, absolute: float) -> bool:
    if not left.size and not right.size:
        return True
    floats = [np.finfo(side.dtype) for side in (left, right) if side.dtype.kind in "fc"]
    coarsest = max((float(own.eps) for own in floats), default=0.0)
    smallest = max((float(own.tiny) for own in floats), default=0.0)
    try:
        left, right = (np.asarray(side.flat[:_MOST_COMPARED]) for side in np.broadcast_arrays(left, right))
    except ValueError:
        return False
    same = np.asarray((left == right) | ((left != left) & (right != right)), bool)
    if same.all() or not (coarsest or relative or absolute):
        return bool(same.all())
    try:
        left, right = left[~same].astype(complex), right[~same].astype(complex)
    except OverflowError:
        return False
    size = np.maximum(np.abs(left), np.abs(right))
    allowed = (absolute + relative * size) * 1.001 + 2 * coarsest * size + smallest
    return bool(np.all((np.abs(left - right) <= allowed) & np.isfinite(size)))
