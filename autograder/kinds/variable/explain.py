"""Says how a value is wrong, without showing it or the right one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from autograder.checks.protocol import Explanation
from autograder.kinds.variable.fingerprints import Mismatch, as_form, by_names, mismatch
from autograder.kinds.variable.layout import Layout, flatten, layout_of
from autograder.kinds.variable.spec import Fingerprint, VariableSpec
from autograder.results import Message, say
from autograder.values import types
from autograder.values.numbers import as_numbers
from autograder.values.show import behaviour_digest

_MOST_NAMES = 8
_SLIPS: dict[str, Callable[[np.ndarray], Any]] = {
    "percent": lambda numbers: numbers / 100,
    "share": lambda numbers: numbers * 100,
    "wrong_sign": np.negative,
    "complement": lambda numbers: 1 - numbers,
    "transposed": np.transpose,
    "extra_axis": np.squeeze,
}
"""By the id of a slip, what puts it right."""

Finding = tuple[str | None, Message]


def explain(spec: VariableSpec, name: str, value: Any, layout: Layout, found: Mismatch) -> Explanation:
    findings = list(_slip(spec, value)) or list(_findings(spec, name, value, layout, found))
    mistake = next((mistake for mistake, _ in findings if mistake), None)
    return Explanation([message for _, message in findings], mistake, behaviour_digest([value]))


def _slip(spec: VariableSpec, value: Any) -> Iterator[Finding]:
    # Of a truth value or a count of 0 or 1, the complement would be the answer itself.
    if (numbers := as_numbers(value)) is not None and spec.fingerprint.form in ("number", "array"):
        for slip, undo in _SLIPS.items():
            is_telling = slip == "complement" and not numbers.ndim and float(numbers).is_integer()
            if not is_telling and not mismatch(
                layout_of(np.asarray(undo(numbers))), spec.fingerprint, spec.rules
            ):
                yield slip, say(f"variable-{slip}", "hint")
                return


def _findings(
    spec: VariableSpec, name: str, value: Any, layout: Layout, found: Mismatch
) -> Iterator[Finding]:
    expected = spec.fingerprint
    fitted = as_form(layout, expected) or layout
    match found.aspect:
        case "type":
            yield (
                "wrong_type",
                say(f"variable-type-{expected.form.lower()}", "bad", name=name, type=types.type_name(value)),
            )
        case "columns":
            yield from _columns(fitted, expected)
            yield from _rows(fitted, expected) if fitted.shape[0] != expected.shape[0] else ()
        case "column_order":
            yield "column_order", say("variable-column-order", "bad")
        case "shape" if (
            len(fitted.shape) == len(expected.shape) and list(fitted.shape[1:]) == expected.shape[1:]
        ):
            yield from _rows(fitted, expected)
        case "shape":
            shapes = {"actual": str(fitted.shape), "expected": str(tuple(expected.shape))}
            yield "wrong_shape", say("variable-shape", "bad", **shapes)
        case "index" if expected.has_plain_index:
            yield "index_not_reset", say("variable-index-not-reset", "hint")
        case "index":
            yield (
                "wrong_index",
                say("variable-index-lost" if fitted.has_plain_index else "variable-index", "hint"),
            )
        case _ if _is_shuffled(spec, layout):
            yield "row_order", say("variable-row-order", "bad")
        case _:
            yield from _entries(
                name, by_names(fitted, expected.columns), expected, found, spec.rules.ignore_row_order
            )


def _listed(names: list[str]) -> str:
    return ", ".join(name[:40] for name in names[:_MOST_NAMES]) + (", …" if names[_MOST_NAMES:] else "")


def _columns(layout: Layout, expected: Fingerprint) -> Iterator[Finding]:
    wanted, given = set(expected.columns), set(layout.names)
    if missing := [name for name in expected.columns if name not in given]:
        yield "missing_columns", say("variable-columns-missing", "bad", columns=_listed(missing))
    if extra := [name for name in layout.names if name not in wanted]:
        yield "extra_columns", say("variable-columns-extra", "bad", columns=_listed(extra))
        if {"'index'", "'level_0'"} & set(extra):
            yield None, say("variable-old-index", "hint")
    if not (missing or extra):
        yield "extra_columns", say("variable-columns-twice", "bad")


def _rows(layout: Layout, expected: Fingerprint) -> Iterator[Finding]:
    """The right count is not told, since another exercise may ask for it."""
    axes, count = min(len(layout.shape), 2), layout.shape[0]
    if count < expected.shape[0]:
        yield "too_few_rows", say("variable-too-few", "bad", axes=axes, count=count)
        return
    gaps = _unwanted_gaps(layout, expected)
    yield (
        "rows_not_dropped" if gaps else "too_many_rows",
        say("variable-too-many", "bad", axes=axes, count=count),
    )
    if gaps:
        yield None, say("variable-gaps", "hint")
    elif layout.form == "DataFrame" and _count_distinct(layout) == expected.shape[0]:
        yield None, say("variable-duplicates", "hint")


def _count_distinct(layout: Layout) -> int:
    return len({repr(row) for row in zip(*layout.columns, strict=True)})


def _unwanted_gaps(layout: Layout, expected: Fingerprint) -> bool:
    parts = dict(zip(expected.columns or [""], expected.parts, strict=False))
    return any(
        name in parts and not parts[name].has_gaps and np.isnan(flatten(column).numbers).any()
        for name, column in zip(layout.names or [""], layout.columns, strict=False)
    )


def _is_shuffled(spec: VariableSpec, layout: Layout) -> bool:
    rules = spec.rules.model_copy(update={"ignore_row_order": True, "ignore_column_order": True})
    return spec.unordered is not None and not mismatch(replace(layout, index=None), spec.unordered, rules)


def _entries(
    name: str, layout: Layout, expected: Fingerprint, found: Mismatch, is_sorted: bool
) -> Iterator[Finding]:
    # One wrong entry can move its row, and with it the entries of every other column.
    if expected.columns and not is_sorted:
        yield (
            None,
            say(
                "variable-columns-differ",
                "bad",
                columns=_listed([expected.columns[at] for at in found.parts]),
            ),
        )
    else:
        yield None, say("variable-differs", "bad", name=name)
    flats = [(flatten(layout.columns[at]), expected.parts[at]) for at in found.parts]
    if _unwanted_gaps(layout, expected):
        yield "missing_values", say("variable-nan" if expected.form == "number" else "variable-gaps", "hint")
    elif any("'" in flat.skeleton and not part.is_text for flat, part in flats):
        yield "numbers_as_text", say("variable-as-text", "hint")
    elif expected.form == "text":
        yield None, say("variable-exact-text")
    elif expected.form == "number" and expected.parts[0].offsets and _looks_rounded(flats[0][0].numbers):
        yield None, say("variable-rounded")


def _looks_rounded(numbers: np.ndarray) -> bool:
    return bool(np.any(numbers % 1) and np.all(np.round(numbers, 5) == numbers))
