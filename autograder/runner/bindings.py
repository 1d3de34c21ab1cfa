"""Which of the objects that a submission binds to an answer's name counts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from autograder.runner import answers
from autograder.runner.statements import Statement


@dataclass(frozen=True)
class Binding:
    value: Any
    rank: int
    is_in_code_cell: bool
    is_own: bool
    """Not imported, and not a second name for an imported function, as one makes to compare with."""
    index: int
    """Of the statement that made it."""

    @property
    def precedence(self) -> tuple[int, bool, bool, int]:
        return self.rank, self.is_in_code_cell, self.is_own, self.index


class Bindings:
    """Watches the namespace while the statements run."""

    def __init__(self, expected: Mapping[str, str], namespace: dict[str, Any]) -> None:
        self._expected, self._namespace = expected, namespace
        self._last: dict[str, Any] = {}
        self._imported: set[str] = set()
        self.best: dict[str, Binding] = {}

    def record(self, index: int, statement: Statement, is_in_code_cell: bool) -> None:
        """After this statement has run."""
        is_alias = statement.alias_of in self._imported
        if statement.is_import or is_alias:
            self._imported |= statement.binds
        else:
            self._imported -= statement.binds
        for name in self._expected.keys() & self._namespace.keys():
            value, before = self._namespace[name], self._last.get(name)
            self._last[name] = value
            if value is before or (statement.is_definition and statement.is_stub):
                continue
            rank = answers.rank(value, self._expected[name])
            is_own = not (statement.is_import or (is_alias and callable(value)))
            new, old = Binding(value, rank, is_in_code_cell, is_own, index), self.best.get(name)
            # A list may still be filled.
            is_placeholder = rank == answers.PLACEHOLDER and not isinstance(value, list)
            if not is_placeholder and (old is None or new.precedence >= old.precedence):
                self.best[name] = new
