"""Says in words where and how a value first differs from the expected one."""

from typing import Any

from autograder.results import Message, say
from autograder.values import types
from autograder.values.compare import Difference, close
from autograder.values.numbers import as_array, as_numbers, shape_of
from autograder.values.show import show


def digits_for(difference: Difference | None) -> int:
    """Enough to see a small difference."""
    given, wanted = (
        (as_numbers(difference.actual), as_numbers(difference.expected)) if difference else (None, None)
    )
    if given is None or wanted is None or given.shape != wanted.shape:
        return 6
    return 10 if close(given, wanted, 1e-3, 1e-6).all() else 6


def describe_difference(difference: Difference, name: str) -> list[Message]:
    """`name` stands for the part that differs. Nothing is said that two short values show by themselves."""
    actual, expected = difference.actual, difference.expected
    about = [say("code-wrong-part", part=name)] if name else []
    match difference.aspect:
        case "value" if isinstance(expected, types.Sparse) or isinstance(actual, types.Sparse):
            return about
        case "value":
            given, wanted = as_array(actual), as_array(expected)
            if given is not None and wanted is not None and (name or wanted.size > 6):
                actual, expected = given.item(*difference.at), wanted.item(*difference.at)
            elif not name:
                return []
            digits = digits_for(difference)
            index = name + (str(list(difference.at)) if difference.at else "")
            return [
                say(
                    "code-first-difference",
                    index=index,
                    expected=show(expected, digits),
                    actual=show(actual, digits),
                )
            ]
        case "shape":
            return [
                *about,
                say("code-shapes", expected=str(shape_of(expected)), actual=str(shape_of(actual))),
            ]
        case "length":
            return [*about, say("code-lengths", expected=_length(expected), actual=_length(actual))]
        case "type" if isinstance(actual, types.Opaque) or (shape_of(expected) is not None and not name):
            return about
        case "type" | "labels":
            return [
                *about,
                say("code-types", expected=types.type_name(expected), actual=types.type_name(actual)),
            ]
    return [*about, _other_labels(difference)]


def _length(value: Any) -> int:
    if isinstance(value, types.Series | types.DataFrame):
        return len(value.index)
    return len(value) if isinstance(value, list | tuple) else (shape_of(value) or (0,))[0]


def _other_labels(difference: Difference) -> Message:
    def labels(value: Any) -> dict[str, Any]:
        if isinstance(value, types.Series | types.DataFrame):
            found = (
                value.names
                if isinstance(value, types.DataFrame) and difference.aspect == "columns"
                else value.index.tolist()
            )
        else:
            found = (
                value.items
                if isinstance(value, types.Set)
                else value.keys
                if isinstance(value, types.Mapping)
                else value
            )
        return {show(label): label for label in found}

    given, wanted = labels(difference.actual), labels(difference.expected)
    if missing := [label for text, label in wanted.items() if text not in given]:
        return say("code-labels-missing", what=difference.aspect, labels=show(missing)[1:-1])
    if extra := [label for text, label in given.items() if text not in wanted]:
        return say("code-labels-extra", what=difference.aspect, labels=show(extra)[1:-1])
    return say("code-labels-order", what=difference.aspect, labels=show(list(wanted.values()))[1:-1])
