"""Runs a submission statement by statement: those that its answers plainly depend on or, if faithful, all."""

import random
import sys
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from autograder.runner import answers, failures, stand_ins
from autograder.runner.bindings import Binding, Bindings
from autograder.runner.compiling import Compiled
from autograder.runner.dependencies import Dependencies
from autograder.runner.guard import Guard
from autograder.runner.mutability import is_constant
from autograder.runner.rebinding import History, with_values
from autograder.runner.right_calls import RightCalls
from autograder.runner.states import Candidates, States
from autograder.runner.workspace import Workspace


class Loader:
    def __init__(
        self,
        compiled: Compiled,
        expected: Mapping[str, str],
        helpers: Collection[str],
        guard: Guard,
        workspace: Workspace,
    ) -> None:
        self.compiled, self.expected, self._guard = compiled, expected, guard
        self._workspace = workspace
        self.statements = compiled.statements
        self.dependencies = Dependencies(self.statements, {name.partition(".")[0] for name in helpers})
        sys.modules["__main__"] = module = ModuleType("__main__")
        self.namespace: dict[str, Any] = vars(module)
        self.namespace["__file__"] = "submission.py"
        self.bindings = Bindings(expected, self.namespace)
        self._history = History(self.namespace, self.dependencies.names_read())
        self.failures = dict(compiled.syntax_errors)
        self.left_out: set[int] = set()
        self.stand_ins: dict[int, list[str]] = {}
        """By statement, the libraries whose stand-ins it used."""
        self.file_doubts: dict[int, list[str]] = {}
        """By statement, how the files that it met differed from those on the student's computer."""
        self.in_place: dict[str, dict[str, Any]] = {}
        """By answer, the names that it uses and that meant something else at its place in the file."""
        self._set_by_functions = self.dependencies.changed_by_functions()
        self.states = {
            name: States(name, compiled, self.dependencies, self.namespace)
            for name, expects in expected.items()
            if self.dependencies.binders(name)
            or self.dependencies.binders("*")
            or name in self._set_by_functions
            if answers.recogniser(expects).is_value
        }
        self.assumed: Mapping[str, Any] = {}
        """By answer, a value that the code is to go on with in place of the student's."""
        self.right_calls: RightCalls | None = None
        self._changeable = set(self._set_by_functions)
        self._random: set[int] = set()

    def run(self, seconds: float, stopped: list[list[Any]], faithful: bool) -> Iterator[dict[str, Any]]:
        """Announces each statement before it runs, so that the judge knows which one ended the process.

        `stopped` lists those that did so before, each with the reason. No statement is ever run in part, so
        nothing depends on where a clock stopped it. The last message has `limit` if the process is used up.
        """
        for index, stop in stopped:
            frames = [self.frame(index)]
            self.failures[index] = {"type": "", "message": "", "frames": frames, "stop": stop}
        pending = self.compiled.code.keys() - self.failures.keys()
        if not faithful:
            self.left_out = pending - self.dependencies.plain(self.expected)
        pending -= self.left_out
        if self.right_calls:
            self.right_calls.install(self.namespace)
        while pending:
            for index in sorted(pending):
                yield {"running": index}
                if limit := self._execute(index, seconds):
                    yield {"limit": limit}
                    return
            # A cell that was moved above its imports gets another go, as it did in the student's kernel.
            pending = {
                index
                for index, failure in self.failures.items()
                if failure["type"] == "NameError"
                and failure["name"] in self.namespace
                and not failure["retried"]
            }
            pending = pending and pending & self.dependencies.plain(self.expected)
        yield {"running": None}
        # An answer's name that was reused for something else must not break the answers that call it.
        self.namespace.update({name: binding.value for name, binding in self.bindings.best.items()})
        self.in_place = {name: self._meanings_at(binding) for name, binding in self.bindings.best.items()}

    def possible_dependencies(self, answer: str) -> set[int]:
        return self.dependencies.possible(answer, self._is_constant, self._random)

    def failed_statement(self, name: str) -> int | None:
        """The last one that should have defined this name and did not."""
        return max(self.failures.keys() & self.dependencies.binders(name), default=None)

    def failure_behind(self, name: str) -> failures.Failure | None:
        """Of several definitions that fail for want of each other, the first."""
        if (index := self.failed_statement(name)) is None:
            return None
        while self.failures[index]["type"] == "NameError":
            binders = self.failures.keys() & self.dependencies.binders(self.failures[index]["name"])
            if not (earlier := [own for own in binders if own < index]):
                break
            index = max(earlier)
        return self.failures[index]

    def frame(self, index: int) -> dict[str, Any]:
        statement = self.statements[index]
        lines = (line for line in statement.source.split("\n") if line.strip()[:1] not in ("", "#"))
        return {"cell": statement.cell, "line": statement.line, "code": next(lines, "")[:200]}

    def _execute(self, index: int, seconds: float) -> str | None:
        """Returns the limit that it broke, if any."""
        statement = self.statements[index]
        if statement.is_definition and statement.is_stub and statement.binds & self.bindings.best.keys():
            return None
        earlier_failure = self.failures.pop(index, None)
        runs_other_code = self.dependencies.runs_other_code(index)
        random_state = runs_other_code and _random_state()
        stand_ins.take_used()
        outcome = self._guard.run(partial(exec, self.compiled.code[index], self.namespace), seconds)
        if outcome.limit:
            return outcome.limit
        if self.right_calls:
            self.right_calls.install(self.namespace)
        if used := stand_ins.take_used():
            self.stand_ins[index] = used
        if runs_other_code and random_state != _random_state():
            self._random.add(index)
        if outcome.error is not None:
            failure = failures.describe(outcome.error, self.namespace)
            failure["retried"] = earlier_failure is not None and earlier_failure["name"] == failure["name"]
            self.failures[index] = failure
        if causes := self._workspace.tidy(self.failures.get(index)):
            self.file_doubts[index] = causes
        if limit := self._watch_values(index, seconds):
            return limit
        self._changeable.update(name for name in statement.binds if not is_constant(self.namespace.get(name)))
        self._history.record(
            index, statement.binds | self._set_by_functions if runs_other_code else statement.binds
        )
        self.bindings.record(index, statement, statement.cell not in self.compiled.retyped_cells)
        return None

    def _watch_values(self, index: int, seconds: float) -> str | None:
        for name, states in self.states.items():
            if name in self.assumed:
                states.assume(index, self.assumed[name])
            elif states.may_have_changed(index):
                outcome = self._guard.run(partial(states.record, index), seconds)
                if outcome.limit:
                    return outcome.limit
        return None

    def candidates(self, answer: str) -> dict[str, Candidates]:
        """What the probe is to find under the answer's name, if that is not the object itself."""
        return {answer: self.states[answer].candidates(self.failures)} if answer in self.states else {}

    def _is_constant(self, name: str) -> bool:
        return name not in self._changeable and is_constant(self.namespace.get(name))

    def _meanings_at(self, binding: Binding) -> dict[str, Any]:
        if not callable(binding.value) or not (differences := self._history.differences_at(binding.index)):
            return {}
        with with_values(self.namespace, differences):
            used = answers.names_used_by(binding.value, self.namespace)
        return {name: value for name, value in differences.items() if name in used}


def _random_state() -> object:
    _, key, *position = np.random.get_state()
    torch = sys.modules.get("torch")
    return (
        random.getstate(),
        np.asarray(key).tobytes(),
        position,
        torch and torch.get_rng_state().numpy().tobytes(),
    )
