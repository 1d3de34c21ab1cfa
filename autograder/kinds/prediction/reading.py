"""Predictions, from a function's result or from a CSV file, as one number for each row."""

import csv
import io
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from autograder.kinds.prediction.metrics import Metric
from autograder.results import Argument, say
from autograder.values import types
from autograder.values.numbers import as_numbers

Label = float | str


class UnusableError(Exception):
    """`is_unclear` says that a person may well be able to use them."""

    def __init__(self, fault: str, is_unclear: bool = False, **args: Argument) -> None:
        self.fault, self.is_unclear, self.message = (
            fault,
            is_unclear,
            say(f"prediction-{fault}", "bad", **args),
        )


def label(entry: Any) -> Label:
    """The same for 1, 1.0, "1" and True. NaN for whatever is neither a number nor a text."""
    if isinstance(entry, str):
        entry = {"true": "1", "false": "0"}.get(entry.strip().lower(), entry.strip())
    try:
        number = float(entry)
    except (TypeError, ValueError, OverflowError):
        return entry if isinstance(entry, str) and entry else math.nan
    return entry if isinstance(entry, str) and abs(number) >= 2**53 else number


def from_result(value: Any, count: int) -> list[Label]:
    if isinstance(value, types.DataFrame) and len(value.columns) == 1:
        value = types.Series(value.index, value.columns[0])
    if isinstance(value, types.Series):
        entries, index = value.column.tolist(), as_numbers(value.index.entries)
        # Rows that were sorted or grouped on the way keep their labels.
        if index is not None and np.array_equal(np.sort(index), np.arange(len(entries))):
            entries = [entries[at] for at in np.argsort(index)]
        value = entries
    if (numbers := as_numbers(value)) is not None:
        shape, entries = numbers.shape, numbers.ravel().tolist()
    elif isinstance(value, types.ObjectArray | types.Stream | list | tuple):
        entries = list(types.contents(value))
        shape = value.shape if isinstance(value, types.ObjectArray) else (len(entries),)
    else:
        raise UnusableError("wrong_type", type=types.type_name(value))
    if shape not in ((count,), (count, 1)):
        raise UnusableError("wrong_shape", shape=str(shape[:4]), count=count)
    return list(map(label, entries))


def read_table(content: bytes) -> list[list[str]]:
    """The rows of a CSV file, with commas, semicolons or tabs between its columns."""
    try:
        text = content.decode("utf-8-sig").lstrip("\r\n")
        head = "".join(text[:100_000].splitlines()[:1])
        delimiter = next((mark for mark in "\t;" if mark in head), ",")
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))
    except (UnicodeDecodeError, csv.Error):
        raise UnusableError("unreadable", True) from None
    if "\0" in text:
        raise UnusableError("unreadable", True)
    return [[cell.strip() for cell in row] for row in rows if "".join(row).strip()]


def from_file(
    content: bytes, target: str, id_column: str | None, ids: Sequence[Label], count: int
) -> list[Label]:
    """In the order of `ids`, if the rows have any."""
    header, *rows = read_table(content) or [[]]
    names = [name.lower() for name in header]
    if not id_column and len(header) == 1 and target.lower() not in names and len(rows) == count - 1:
        if isinstance(label(header[0]), str) and header not in rows:
            raise UnusableError("wrong_count", given=len(rows), count=count)
        names, rows = [target.lower()], [header, *rows]
    wanted = [name for name in (id_column, target) if name]
    if any(names.count(name.lower()) != 1 for name in wanted):
        raise UnusableError("columns", True, columns=", ".join(wanted))
    if len(rows) != count:
        raise UnusableError("wrong_count", given=len(rows), count=count)
    if any(len(row) != len(names) for row in rows):
        raise UnusableError("unreadable", True)
    entries = [_cell(row[names.index(target.lower())]) for row in rows]
    if not id_column:
        return entries
    by_id = dict(zip((label(row[names.index(id_column.lower())]) for row in rows), entries, strict=True))
    if by_id.keys() != set(ids):
        raise UnusableError("wrong_ids", column=id_column)
    return [by_id[own] for own in ids]


def _cell(text: str) -> Label:
    """A spreadsheet may write a decimal comma."""
    number = label(text.replace(",", "."))
    return number if isinstance(number, float) else label(text)


def as_figures(entries: Sequence[Label], metric: Metric, classes: Sequence[Label]) -> np.ndarray:
    if any(isinstance(entry, float) and not math.isfinite(entry) for entry in entries):
        raise UnusableError("not_finite")
    if metric.takes == "classes":
        numbers = {own: number for number, own in enumerate(classes)}
        if not numbers.keys() >= set(entries):
            shown = (f"{own:g}" if isinstance(own, float) else own for own in classes[:10])
            raise UnusableError("not_classes", classes=", ".join(shown) + (", …" if classes[10:] else ""))
        return np.array([numbers[entry] for entry in entries], float)
    if any(isinstance(entry, str) for entry in entries):
        raise UnusableError("not_numbers")
    figures = np.array(entries, float)
    if metric.takes == "probabilities" and not ((figures >= 0) & (figures <= 1)).all():
        raise UnusableError("not_probabilities")
    return figures
