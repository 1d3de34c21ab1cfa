"""Calls a function, directly or through an author's own probe."""

from typing import Any

import numpy as np

from autograder.runner.probing import Call


def function_from(source: str) -> Any:
    """An author's self-contained function. The source comes from the checks, never from a student."""
    namespace: dict[str, Any] = {"np": np}
    exec(compile(source, "<checks>", "exec"), namespace)
    return list(namespace.values())[-1]


def observe(call: Call, source: str | None = None) -> Any:
    answer, args = call.answer, call.args
    value = answer(*args) if source is None else function_from(source)(answer, *args)
    if hasattr(type(value), "filled") and np.ma.isMaskedArray(value):
        return np.ma.filled(value.astype(float), np.nan)  # a masked element is no number
    # A pandas Series is as good as an array.
    return value.to_numpy() if hasattr(type(value), "to_numpy") else value
