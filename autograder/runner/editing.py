"""A probe around another probe, which runs it with small edits in the student's functions.

An edit is named by its number in a list that is the same whenever the code is. The work is counted in the lines
of the student's that run, so an edit that makes a loop endless ends at the same point on every machine.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import Any

from autograder.runner import surroundings
from autograder.runner.editable import Editable, editable
from autograder.runner.probing import Call, run_probe
from autograder.values import wire

_MOST_BYTES = wire.MAX_BYTES // 4


class _OutOfLines(BaseException):
    pass


def observe(
    call: Call,
    probe: str,
    options: dict[str, Any],
    scope: dict[str, Any],
    paths: list[list[int]],
    most_lines: int,
    listing: bool = False,
) -> dict[str, Any]:
    """Each path is a few edits, one after the other. `scope` goes to `editable`.

    With `listing`, nothing is run: the reply describes the path's own edits, and those that could follow it.
    """
    code = editable(call.answer, call.namespace, **scope)
    if listing:
        return code.describe(paths[0])
    distinct: dict[bytes, int] = {}
    seen: list[Any] = []
    outcomes: list[tuple[int, int]] = []
    for path in paths:
        if sum(map(len, distinct)) > _MOST_BYTES:
            break
        observation, lines = _run(code, path, most_lines, call, probe, options)
        number = -1
        if observation is not None:
            number = distinct.setdefault(wire.dumps(observation), len(distinct))
            seen += [observation] * (number == len(seen))
        outcomes.append((number, lines))
    return {"seen": seen, "outcomes": outcomes}


def _run(
    code: Editable, path: Sequence[int], most_lines: int, call: Call, probe: str, options: dict[str, Any]
) -> tuple[dict[str, Any] | None, int]:
    """The observation, or None if it raised, and the number of lines that ran."""
    count = [0]
    try:
        with ExitStack() as undo:
            code.apply(path, undo)
            surroundings.reset()
            with _counting_lines(code.files, count, most_lines):
                return run_probe(probe, call.answer, call.originals, options, call.namespace), count[0]
    except (Exception, SystemExit, _OutOfLines):
        return None, count[0]


@contextmanager
def _counting_lines(files: set[str], count: list[int], most: int) -> Iterator[None]:
    def on_line(frame: FrameType, event: str, argument: Any) -> Callable[..., Any]:
        count[0] += 1
        if count[0] > most:
            raise _OutOfLines
        return on_line

    before = sys.gettrace()
    sys.settrace(lambda frame, event, argument: on_line if frame.f_code.co_filename in files else None)
    try:
        yield
    finally:
        sys.settrace(before)
