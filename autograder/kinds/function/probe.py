"""Calls a function: directly, through an author's own probe, or through their steps."""

from typing import Any

import numpy as np

from autograder.kinds.function.stepping import run_steps
from autograder.runner.probing import Call

RETURNED = "return"
"""Beside the names of the arguments that are changed in place. No argument can have this name."""


def function_from(source: str) -> Any:
    """An author's self-contained function. The source comes from the checks, never from a student."""
    namespace: dict[str, Any] = {"np": np}
    exec(compile(source, "<checks>", "exec"), namespace)
    return list(namespace.values())[-1]


def observe(
    call: Call,
    source: str | None = None,
    states: dict[str, int] | None = None,
    returns: bool = True,
    steps: dict[str, Any] | None = None,
    **corrections: Any,
) -> Any:
    """`states` names the arguments that are reported as the call has left them."""
    if steps:
        return run_steps(call, **steps, **corrections)
    value = call.answer(*call.args) if source is None else function_from(source)(call.answer, *call.args)
    if not states:
        return value
    return {**({RETURNED: value} if returns else {}), **{name: call.args[at] for name, at in states.items()}}
