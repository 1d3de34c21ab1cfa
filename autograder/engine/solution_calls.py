"""Passes calls from a student's process on to the solutions of earlier exercises. See `runner.right_calls`."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

from autograder.checks.observations import Words
from autograder.checks.protocol import Request
from autograder.engine.checks import Checks
from autograder.engine.replies import OpenSolution, Runner
from autograder.results import Data
from autograder.runner import right_calls
from autograder.values import types, wire

MOST_CALLS, MOST_BYTES = 20_000, 2**28
"""In one run of an answer's cases, and in both directions."""


class _Question(Data):
    name: Words
    arguments: list[Any]
    keywords: list[Words]


class SolutionCalls(ExitStack):
    """A call that a solution cannot take, or that passes more than plain data, is left to the student's function."""

    def __init__(self, checks: Checks, sources: Mapping[str, str], open_solution: OpenSolution) -> None:
        super().__init__()
        self._checks = {check.id: check for check in checks.exercises if check.id in sources}
        self._sources, self._open_solution = sources, open_solution
        self._runners: dict[str, Runner] = {}
        self._calls = self._bytes = 0
        self._is_over = False
        self.called: set[str] = set()
        self.took_all = True
        self.has_other_ways = False
        """Whether a student's function might hand back one of the results otherwise. See `RightCalls`."""

    @property
    def is_used_up(self) -> bool:
        return self._calls >= MOST_CALLS or self._bytes >= MOST_BYTES

    def reply(self, question: Any, size: int) -> bytes:
        """Raises WireError or ValidationError for what no honest runner asks."""
        asked = _Question.model_validate(question)
        if self._is_over or asked.name not in self._checks:
            raise wire.WireError("a call that is not offered")
        self.called.add(asked.name)
        self._calls += 1
        self._bytes += size
        self._is_over = self.is_used_up
        value = None if types.first_opaque(asked.arguments) else self._value(asked)
        self.took_all &= value is not None and not self._is_over
        reply = wire.dumps({"value": value, "is_last": self._is_over})
        self._bytes += len(reply)
        return reply

    def _value(self, asked: _Question) -> Any:
        if asked.name not in self._runners:
            self._runners[asked.name] = self.enter_context(self._open_solution(self._sources[asked.name]))
        request = Request([[asked.arguments, asked.keywords]], probe=right_calls.__name__)
        (seen,) = self._runners[asked.name].observe(self._checks[asked.name], request, False)
        self._is_over |= seen.stop is not None
        if not seen.finished or types.first_opaque(seen.value):
            return None
        self.has_other_ways |= seen.value["has_other_ways"]
        return seen.value
