"""Runs a test cell, and reports the operands of its comparisons and the number that it ends in."""

import ast
import builtins
import io
import math
import reprlib
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, suppress
from functools import cache, partial
from types import FrameType
from typing import Any

import numpy as np

from autograder.kinds.notebook_test.assertions import WATCHER, Assertions, Rewriter
from autograder.kinds.notebook_test.operands import size_as_data, unlike
from autograder.runner.cells import RunningCell
from autograder.runner.failures import scrubbed
from autograder.values.encoding import snapshot

MOST_COMPARISONS = 500
_MOST_ELEMENTS = 150_000
"""Of all the comparisons in one cell."""
_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": lambda a, b: a == b,
    "!=": lambda a, b: a != b,
    "<": lambda a, b: a < b,
    "<=": lambda a, b: a <= b,
    ">": lambda a, b: a > b,
    ">=": lambda a, b: a >= b,
}
Record = dict[str, Any]


class Watcher:
    """Lets each comparison run as it is written, and keeps its operands for the judge."""

    def __init__(self) -> None:
        self.sites: list[tuple[str, str, int]] = []
        self.files: set[str] = set()
        self.begin()

    def begin(self) -> None:
        self.records: list[Record] = []
        self.open: dict[int, Callable[[], Record]] = {}
        """The comparisons whose statement has not been passed, the latest one last."""
        self._room = _MOST_ELEMENTS

    def compare(self, site: int, function: Any, left: Any, right: Any, /, *args: Any, **kwargs: Any) -> Any:
        call = function or _OPERATIONS[self.sites[site][0]]
        self.open.pop(site, None)
        self.open[site] = later = cache(partial(self._record, site, call, [left, right], args, kwargs))
        if len(self.records) < MOST_COMPARISONS:
            later()  # before the rest of the statement can change an operand
        return call(left, right, *args, **kwargs)

    def held(self, *sites: int) -> None:
        for site in sites:
            if (record := self.open.pop(site, None)) and len(self.records) < MOST_COMPARISONS:
                self.records.append(record())

    def _record(
        self, site: int, call: Any, operands: list[Any], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Record:
        relation, code, expected_side = self.sites[site]
        values, options = [np.asarray(v) if isinstance(v, np.floating) else v for v in operands], dict(kwargs)
        for side, operand in enumerate(operands):
            if type(operand).__module__.startswith("_pytest.") and relation in ("==", "!="):
                relation, expected_side, values[side] = "pytest.approx", side, operand.expected
                options = {"rel": operand.rel, "abs": operand.abs}
        record: Record = {"relation": relation, "code": code, "expected_side": expected_side}
        record["settings"] = [_number(argument) for argument in args[:4]]
        record["options"] = {name: _number(own) for name, own in options.items() if own is not None}
        sizes = [size_as_data(value) for value in values]
        if None not in sizes and (size := sum(filter(None, sizes))) <= self._room:
            self._room -= size
            record["operands"] = [snapshot(value) for value in values]
        elif relation != "pytest.approx":
            plain = int(sizes[0] is None) if sizes.count(None) == 1 else expected_side
            record["accepts_anything"] = _accepts_a_wrong_value(
                relation, lambda a, b: call(a, b, *args, **kwargs), operands, plain
            )
        elif sizes[expected_side] is not None:
            pair = [operands[1 - expected_side], values[expected_side]]
            record["accepts_anything"] = _accepts_a_wrong_value("==", _OPERATIONS["=="], pair, 1)
        record["texts"] = [] if "operands" in record else [_text(value) for value in values]
        return record


def _number(value: Any) -> float | None:
    return float(value) if isinstance(value, int | float | np.integer | np.floating) else None


def _text(value: Any) -> str:
    with suppress(Exception):
        return scrubbed(reprlib.repr(value) if isinstance(value, list | dict) else repr(value), 300)
    return type(value).__name__


def _accepts_a_wrong_value(relation: str, call: Any, operands: list[Any], side: int) -> bool:
    """Whether the comparison also holds once the operand on that side is clearly another."""
    changed, other = list(operands), operands[1 - side]
    with suppress(Exception), np.errstate(all="ignore"):
        if relation[0] in "<>" and not isinstance(operands[side], int | float):
            return False
        changed[side] = math.nan if relation[0] in "<>" else unlike(operands[side], other)
        if (result := call(*changed)) is None:
            return getattr(other, "size", 1) != 0
        truths = np.asarray(result, dtype=bool)
        return bool(truths.size and (~truths if relation == "!=" else truths).all())
    return False


class _Complaints(io.TextIOBase):
    """Under nbgrader, a test may fail by writing to stderr. Warnings and the student's own output do not count."""

    def __init__(self, report: dict[str, Any]) -> None:
        self._report = report

    def write(self, text: str) -> int:
        frame: FrameType | None = sys._getframe(1)
        while frame and frame.f_globals.get("__name__") in ("logging", "traceback"):
            frame = frame.f_back
        if text and frame and frame.f_code.co_filename in _watcher.files:
            self._report["complaint"] = (self._report.get("complaint", "") + text)[:600]
        return len(text)


_watcher = Watcher()


def observe(cell: RunningCell, names: dict[str, str]) -> None:
    vars(builtins)[WATCHER] = _watcher
    _watcher.begin()
    _watcher.files.add(cell.file)
    ast.fix_missing_locations(Rewriter(Assertions(names), _watcher.sites).generic_visit(cell.tree))
    try:
        with redirect_stderr(_Complaints(cell.report)):
            value = cell.run()
    except Exception:
        with suppress(Exception):
            cell.report["unmet"] = [record() for record in list(_watcher.open.values())[-1:]]
        raise
    finally:
        cell.report["held"] = _watcher.records
    if not isinstance(value, bool) and (number := _number(value)) is not None:
        cell.report["number"] = number
        cell.report["is_numpy"] = isinstance(value, np.generic)
