"""A probe that runs test cells again, with small edits in the student's functions. See `autograder.runner.editing`."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from types import CodeType, FrameType
from typing import Any

from autograder.parsing import parse_python
from autograder.runner import surroundings
from autograder.runner.cells import RunningCell, as_python, shown_figures
from autograder.runner.editable import Editable, Leads, Path
from autograder.runner.sources import function_sources

_STEPS_IN_A_TRY = 20_000
_STEPS_FOR_EACH_TRY = 1000
_MOST_FOUND = 3


class _OutOfSteps(BaseException):
    pass


def observe(
    cell: RunningCell,
    answers: list[str],
    given: list[str],
    tests: list[str],
    tries: int,
    edits: list[int] | None,
) -> None:
    """Reports the edits under which no test raises: out of `edits`, or else the likeliest few of all."""
    code = Editable(function_sources(None, cell.namespace, [], answers), Leads(given))
    compiled = [compile(parse_python(as_python(test)), "<test>", "exec") for test in tests]
    found = cell.report["edits"] = []
    steps = [0]
    if edits is None:
        if _passes(code, (), compiled, cell.namespace, steps):
            return
        edits = [edit for edit in range(tries) if code.has((edit,))]
    for edit in edits[:tries]:
        if _passes(code, (edit,), compiled, cell.namespace, steps):
            found.append({"edit": edit, **code.describe((edit,))})
        if len(found) == _MOST_FOUND or steps[0] > tries * _STEPS_FOR_EACH_TRY:
            return


def _passes(
    code: Editable, path: Path, tests: list[CodeType], namespace: dict[str, Any], steps: list[int]
) -> bool:
    """The work is counted in the student's lines and in all calls, so it ends at the same point on every machine."""
    before, most, tracer = dict(namespace), steps[0] + _STEPS_IN_A_TRY, sys.gettrace()

    def count(frame: FrameType, event: str, argument: Any) -> Callable[..., Any] | None:
        steps[0] += 1
        if steps[0] > most:
            raise _OutOfSteps
        return count if frame.f_code.co_filename in code.files else None

    try:
        with ExitStack() as undo:
            code.apply(path, undo)
            surroundings.reset()
            undo.callback(sys.settrace, tracer)
            sys.settrace(count)
            for test in tests:
                exec(test, namespace)
    except (Exception, SystemExit, _OutOfSteps):
        return False
    finally:
        namespace.update(before)
        shown_figures()
    return True
