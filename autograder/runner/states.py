"""What a name held at its own place in the file, for the answers that are values.

A value may be built up over several statements, and be reused or changed further down. So each state is kept, and
the layout of the file tells which of them the student has given as the answer. docs/data.md states the rules.
"""

import linecache
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, partial
from itertools import pairwise
from typing import Any

from autograder.runner import answers, failures
from autograder.runner.compiling import Compiled
from autograder.runner.dependencies import Dependencies
from autograder.runner.mutability import is_constant
from autograder.runner.statements import Statement
from autograder.values.encoding import Snapshot, snapshot
from autograder.values.native import native
from autograder.values.types import Opaque

MOST_STATES = 12
_MOST_KEPT = 40


@dataclass(frozen=True)
class Candidates:
    """What the probe of such an answer gets in place of the object."""

    values: list[Snapshot]
    """The likeliest first."""
    sure: int
    """How many of them count as the answer. Of the others, the file's layout does not tell."""
    failure: failures.Failure | None = None
    """Of a statement that should have worked on it, or else on something that it builds on."""
    making: Callable[[Collection[str]], tuple[list[Statement], list[int]]] = lambda earlier: ([], [])
    """The statements that lead to it, and the positions of those that belong to none of the earlier answers."""


@dataclass(frozen=True)
class _State:
    index: int
    """Of the statement after which the name held it."""
    value: Snapshot


def state_now(value: object) -> Snapshot:
    """An iterator is not looked into, since that would use it up."""
    return snapshot(Opaque(type(value).__name__) if isinstance(value, Iterator) else value)


class States:
    """Watches one name while the statements run."""

    def __init__(
        self, name: str, compiled: Compiled, dependencies: Dependencies, namespace: dict[str, Any]
    ) -> None:
        self._name, self._namespace, self._dependencies = name, namespace, dependencies
        self._statements, self._places = compiled.statements, compiled.places
        attempts = [index for index in dependencies.binders(name) if not self._is_placeholder(index)]
        self._is_marked = any(self._places[index] == name for index in attempts)
        """Whether the sheet's headings show the place. If not, it may be anywhere."""
        self._is_changed_by_functions = name in dependencies.changed_by_functions()
        self._states: list[_State] = []
        self._last: object = None

    def may_have_changed(self, index: int) -> bool:
        """Whether the statement that has just run calls for a look. A large table takes a while to copy."""
        value, before = self._namespace.get(self._name), self._last
        self._last = value
        if value is None or value is ...:
            return False
        if not self._is_in_place(index):
            return self._is_fresh(index)
        if value is not before:
            return True
        if is_constant(value) or not self._dependencies.runs_other_code(index):
            return False
        is_read = any(self._namespace.get(name) is value for name in self._dependencies.read_by(index))
        return self._is_marked or is_read or self._is_changed_by_functions

    def record(self, index: int) -> None:
        if answers.is_value(value := self._namespace.get(self._name)):
            state = _State(index, state_now(value))
            if not self._states or self._states[-1].value != state.value or self._is_new_place(index):
                self._states.append(state)
                del self._states[_MOST_KEPT // 2 : -_MOST_KEPT // 2]

    def assume(self, index: int, value: Any) -> None:
        """Puts this value in place of the student's, as long as they are at work on it."""
        statement = self._statements[index]
        is_at_work = self._name in statement.binds or (self._is_marked and self._name in self._namespace)
        if is_at_work and self._is_in_place(index):
            self._namespace[self._name] = self._last = native(value)

    def candidates(self, failed: Mapping[int, failures.Failure]) -> Candidates:
        own = [state for state in self._states if self._is_in_place(state.index)]
        sure, unclear = own[-1:], []
        for state, following in reversed(list(pairwise(own))):
            if self._is_finished(state.index, following.index) and not self._is_guess(own, state, following):
                sure.append(state)
            elif not self._is_marked or self._is_apart(state.index, following.index):
                unclear.append(state)
        unclear += [state for state in reversed(self._states) if not self._is_in_place(state.index)]
        # What was meant as the answer comes early, and a name may be reused any number of times.
        sure[1 : 2 - MOST_STATES] = []
        values = [state.value for state in (*sure, *unclear)][:MOST_STATES]
        return Candidates(values, len(sure), self._failure(failed), partial(self._making, failed))

    def source(self) -> str:
        """The statements that made it."""
        indices = sorted({state.index for state in self._states if self._is_in_place(state.index)})
        return "\n".join(self._statements[index].source for index in indices)

    def origins(self) -> dict[int, set[str]]:
        """The statements that lead to it, wherever they stand, each with the names that it reads."""

        @cache
        def used_by(name: str) -> set[str]:
            return answers.names_used_by(self._namespace.get(name), self._namespace)

        return self._dependencies.leading_to(self._name, self._last_at_work(), used_by)

    def first_failure(self, failed: Mapping[int, failures.Failure]) -> failures.Failure | None:
        """Among the statements that lead to it."""
        behind = failed.keys() & self.origins().keys() if failed else ()
        return failed[min(behind)] if behind else None

    def _working(self) -> list[int]:
        return [*(state.index for state in self._states), *self._dependencies.binders(self._name)]

    def _last_at_work(self) -> int:
        return max(filter(self._is_in_place, self._working()), default=-1)

    def _making(self, failed: Collection[int], earlier: Collection[str]) -> tuple[list[Statement], list[int]]:
        last = self._last_at_work()
        foreign = set() if self._is_marked else self._dependencies.plain(earlier)
        # What was computed just before and never used may be what the answer should have used.
        nearby = (at for at in range(max(last - 5, 0), last) if at not in foreign and self._is_in_place(at))
        names = [name for at in nearby if at not in failed for name in self._statements[at].binds]
        needed = self._dependencies.plain([self._name, *names]) | set(self._working())
        own = {at for at in needed - foreign if self._is_in_place(at) and not self._statements[at].is_import}
        indices = [
            at
            for at in sorted(needed)
            if at <= last and self._statements[at].node and (at in own or at not in failed)
        ]
        return [self._statements[at] for at in indices], [n for n, at in enumerate(indices) if at in own]

    def _failure(self, failed: Mapping[int, failures.Failure]) -> failures.Failure | None:
        for index in sorted(filter(self._is_in_place, failed)):
            if self._is_marked or self._name in self._statements[index].binds:
                return failed[index]
        return self.first_failure(failed)

    def _is_placeholder(self, index: int) -> bool:
        statement = self._statements[index]
        return statement.is_stub and "[" not in statement.source.partition("#")[0]

    def _is_in_place(self, index: int) -> bool:
        return not self._is_marked or self._places[index] == self._name

    def _is_new_place(self, index: int) -> bool:
        return self._is_in_place(index) and not self._is_in_place(self._states[-1].index)

    def _is_fresh(self, index: int) -> bool:
        """Whether the statement binds the name without building on what it held."""
        return self._name in self._statements[index].binds - self._dependencies.read_by(index)

    def _is_apart(self, first: int, second: int) -> bool:
        """Whether the end of a cell or, in a script, a blank line lies between two statements."""
        one, other = self._statements[first], self._statements[second]
        if one.cell is not None:
            return one.cell != other.cell
        between = range(one.line + one.source.count("\n") + 1, other.line)
        return any(not linecache.getline(failures.file_name(None), line).strip() for line in between)

    def _is_finished(self, first: int, second: int) -> bool:
        """Whether the student was done with the value after the first statement, though the second changes it."""
        if not self._is_marked:
            return second > first + 1 or self._is_apart(first, second)
        if (cell := self._statements[first].cell) is None:
            # No heading shows where the last exercise of a script ends.
            return self._places[-1] == self._name and self._is_apart(first, second)
        start = next(state.index for state in self._states if self._is_in_place(state.index))
        is_checked = any("autograder.check(" in own.source for own in self._statements[first:second])
        return is_checked or (cell == self._statements[start].cell and self._is_apart(first, second))

    def _is_guess(self, states: list[_State], state: _State, following: _State) -> bool:
        """Whether it is one of several values that were tried, none of which the code goes on to use."""

        def is_literal(own: _State) -> bool:
            return not self._dependencies.read_by(own.index)

        def is_unused(own: _State, after: _State) -> bool:
            return not any(
                self._name in self._dependencies.read_by(at) for at in range(own.index + 1, after.index + 1)
            )

        if not is_unused(state, following):
            return False
        return (is_literal(state) and is_literal(following)) or sum(
            is_unused(*pair) for pair in pairwise(states)
        ) > 2
