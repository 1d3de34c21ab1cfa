"""Runs a kind's probe on changed code, many times over.

The work is counted in the lines of the student's that run, so a change that makes a loop endless ends at the same
point on every machine.
"""

import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType
from typing import Any

from autograder.runner import surroundings
from autograder.runner.probing import Call, run_probe
from autograder.values import wire

_MOST_BYTES = wire.MAX_BYTES // 4

Change = Callable[[ExitStack], Callable[[], Any]]
"""Changes the code until the stack is closed. What it returns gives the answer, and may run student code for that."""


class _OutOfLines(BaseException):
    pass


class Attempts:
    """At one answer. Many changes lead to the same observation, which is sent only once."""

    def __init__(self, files: set[str]) -> None:
        self._files = files
        self._sent: set[str] = set()

    def run(
        self,
        changes: Iterable[Change],
        call: Call,
        args: list[Any],
        probe: str,
        options: Any,
        most_lines: int,
    ) -> dict[str, Any]:
        """For each change, the name of its observation, which is empty if it raised, and the lines that ran."""
        seen, outcomes, size = {}, [], 0
        for change in changes:
            count, name = [0], ""
            try:
                with ExitStack() as undo:
                    answer = change(undo)
                    surroundings.reset()
                    with _counting_lines(self._files, count, most_lines):
                        observation = run_probe(probe, answer(), args, options, call.namespace)
            except (Exception, SystemExit, _OutOfLines):
                pass
            else:
                content = wire.dumps(observation)
                if (name := hashlib.sha1(content).hexdigest()[:16]) not in self._sent:
                    self._sent.add(name)
                    seen[name], size = observation, size + len(content)
            outcomes.append((name, count[0]))
            if size > _MOST_BYTES:
                break
        return {"seen": seen, "outcomes": outcomes}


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
