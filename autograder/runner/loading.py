"""Runs a submission statement by statement, and keeps each answer as it comes by."""

import __future__

import ast
import re
import sys
import time
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from types import CodeType, ModuleType
from typing import Any

from autograder.runner import answers, failures, surroundings
from autograder.runner.guard import Guard
from autograder.runner.rebinding import History, rebound
from autograder.runner.statements import Statement, split

# A statement that no answer depends on, such as a trial training run, still runs in case it has an effect
# that we cannot see. It is cut short without a word.
_ASIDE_SECONDS = 0.25
_ASIDE_SECONDS_IN_ALL = 1.0
_ASIDE_SECONDS_AT_LEAST = 0.02
_SHOWN_CHARACTERS = 3000
_SLOW_LIBRARIES = frozenset({"scipy", "sympy", "torch"})


@dataclass(frozen=True)
class _Binding:
    value: Any
    rank: int
    index: int


class Loader:
    def __init__(self, cells: list[dict[str, Any]], expected: Mapping[str, str], guard: Guard) -> None:
        self._expected = expected
        self._guard = guard
        self._statements: list[Statement] = []
        for cell in cells:
            surroundings.remember_source(failures.file_name(cell["number"]), cell["source"])
            self._statements += split(cell["source"], cell["number"])
        self._failures: dict[int, failures.Failure] = {}
        self._code = self._compile()
        for library in _SLOW_LIBRARIES:
            if library not in sys.modules:
                self._leave_out_if_unused(library)
        self._needed, used = self._needed_statements()
        self._bindings: dict[str, _Binding] = {}
        self._aside_seconds = _ASIDE_SECONDS_IN_ALL
        sys.modules["__main__"] = module = ModuleType("__main__")
        self.namespace: dict[str, Any] = vars(module)
        self.namespace["__file__"] = "submission.py"
        self._history = History(self.namespace, used)
        self.in_place: dict[str, dict[str, Any]] = {}
        """By answer, the names that it uses and that meant something else at its place in the file."""

    def run(self, seconds: float, skip: list[list[Any]], only_needed: bool) -> Iterator[dict[str, Any]]:
        """Announces each statement before it runs, so that the judge knows which one ended the process.

        `skip` lists those that did so before, each with the reason.
        """
        for index, stop in skip:
            statement = self._statements[index]
            frame = {
                "cell": statement.cell,
                "line": statement.line,
                "code": statement.source.split("\n")[0][:200],
            }
            self._failures[index] = {"type": "", "message": "", "frames": [frame], "stop": stop}
        pending = [
            index for index in (self._needed if only_needed else self._code) if index not in self._failures
        ]
        while pending:
            for index in sorted(pending):
                yield {"running": index}
                if limit := self._execute(index, seconds):
                    yield {"limit": limit}
                    return
            # A cell that was moved above its imports gets another go, as it did in the student's kernel.
            pending = [
                index
                for index in self._needed & self._failures.keys()
                if self._failures[index]["type"] == "NameError"
                and self._failures[index]["name"] in self.namespace
                and not self._failures[index].get("retried")
            ]
        # An answer's name that was reused for something else must not break the answers that call it.
        self.namespace.update({name: binding.value for name, binding in self._bindings.items()})
        self.in_place = {name: self._meanings_at(binding) for name, binding in self._bindings.items()}
        yield {
            "answers": {name: self._report(name) for name in self._expected},
            "syntax_errors": self._syntax_errors(),
        }

    def failure_behind(self, name: str) -> failures.Failure | None:
        """Why a statement that should have defined this name did not."""
        index = self._failed_statement(name)
        return None if index is None else self._failures[index]

    def _compile(self) -> dict[int, CodeType]:
        compiled = {}
        flags = 0
        for index, statement in enumerate(self._statements):
            try:
                if statement.node is None:
                    raise statement.error or SyntaxError()
                with warnings.catch_warnings(action="ignore"):
                    module = ast.Module([statement.node], [])
                    compiled[index] = compile(module, failures.file_name(statement.cell), "exec", flags, True)
                flags |= compiled[index].co_flags & __future__.annotations.compiler_flag
            except SyntaxError as error:
                self._failures[index] = failures.describe_syntax_error(error, statement.cell)
            except (RecursionError, MemoryError):
                too_deep = SyntaxError("too deeply nested", ("", statement.line, 1, ""))
                self._failures[index] = failures.describe_syntax_error(too_deep, statement.cell)
        return compiled

    def _leave_out_if_unused(self, library: str) -> None:
        """The sheet imports PyTorch from the start. A self-check need not wait for it until an answer uses it."""
        statements = {index: self._statements[index] for index in self._code}
        imports = [index for index, s in statements.items() if s.is_import and library in s.libraries]
        bound = {name for index in imports for name in statements[index].binds}
        if (
            not imports
            or bound & {"*", *self._expected}
            or any(len(statements[i].libraries) > 1 for i in imports)
        ):
            return
        worked = {index for index, s in statements.items() if not s.is_import and not s.is_stub}
        used = {name for index in worked for name in answers.names_in(self._code[index])}
        sources = [
            s.source for index, s in statements.items() if index in worked or (s.is_stub and s.binds & used)
        ]
        if not bound.intersection(re.findall(r"\w+", "\n".join(sources))):
            for index in imports:
                del self._code[index]

    def _needed_statements(self) -> tuple[set[int], set[str]]:
        """Those that an answer may depend on, and the names through which it does."""
        names, needed = set(self._expected), set[int]()
        while more := [
            index
            for index in self._code.keys() - needed
            if self._statements[index].is_import or self._statements[index].binds & names
        ]:
            needed.update(more)
            for index in more:
                if not self._statements[index].is_import:
                    names |= answers.names_in(self._code[index])
        return needed, names

    def _execute(self, index: int, seconds: float) -> str | None:
        """Returns a limit that calls for a fresh process."""
        statement = self._statements[index]
        is_empty_definition = statement.is_stub and isinstance(statement.node, ast.FunctionDef | ast.ClassDef)
        if is_empty_definition and statement.binds & self._bindings.keys():
            return None
        needed = index in self._needed
        if not needed:
            seconds = max(min(_ASIDE_SECONDS, self._aside_seconds), _ASIDE_SECONDS_AT_LEAST)
        earlier_failure = self._failures.pop(index, None)
        before = {name: self.namespace.get(name) for name in self._expected}
        started = time.process_time()
        outcome = self._guard.run(partial(exec, self._code[index], self.namespace), seconds)
        if not needed:
            self._aside_seconds -= time.process_time() - started
        if outcome.limit and (needed or outcome.limit not in ("time", "output")):
            return outcome.limit
        if outcome.error is not None and not outcome.limit:
            failure = failures.describe(outcome.error, self.namespace)
            failure["retried"] = earlier_failure is not None and earlier_failure["name"] == failure["name"]
            self._failures[index] = failure
        self._history.record(index, statement.binds)
        for name, old in before.items():
            new = self.namespace.get(name)
            if name in self.namespace and new is not old and not is_empty_definition:
                self._keep(name, new, index)
        return None

    def _keep(self, name: str, value: Any, index: int) -> None:
        new = _Binding(value, answers.rank(value, self._expected[name]), index)
        old = self._bindings.get(name)
        if new.rank == answers.PLACEHOLDER and not isinstance(value, list):
            return
        if old is None or self._precedence(new) >= self._precedence(old):
            self._bindings[name] = new

    def _precedence(self, binding: _Binding) -> tuple[int, bool, int]:
        """The last binding of the best kind. An import, made to compare with, yields to the student's own."""
        return binding.rank, not self._statements[binding.index].is_import, binding.index

    def _meanings_at(self, binding: _Binding) -> dict[str, Any]:
        if not callable(binding.value) or not (differences := self._history.differences_at(binding.index)):
            return {}
        with rebound(self.namespace, differences):
            used = answers.names_used_by(binding.value, self.namespace)
        return {name: value for name, value in differences.items() if name in used}

    def _failed_statement(self, name: str) -> int | None:
        return max((index for index in self._failures if name in self._statements[index].binds), default=None)

    def _report(self, name: str) -> dict[str, Any]:
        binding, failed = self._bindings.get(name), self._failed_statement(name)
        report = report_on(binding.value if binding else None, self._expected[name], self.namespace)
        index = binding.index if binding else None
        if binding and report["state"] == "ready" and self._is_stray_import(name, binding):
            report = {"state": "missing"}
        if report["state"] != "ready" and failed is not None and not self._statements[failed].is_stub:
            failure, index = self._failures[failed], failed
            # `odds = odds(0.5)` below an untouched stub is no attempt.
            if failure["type"] != "NotImplementedError":
                cause = self.failure_behind(failure.get("name", ""))
                report = {
                    "state": "broken",
                    "failure": {**failure, "cause": None if cause is failure else cause},
                }
        if report["state"] == "ready":
            report["rebound"] = sorted(self.in_place[name])
        elif report["state"] == "missing":
            report["similar"] = self._similar_name(name)
        attempts = [s for s in self._statements if name in s.binds and not s.is_stub and not s.is_import]
        report["definitions"] = sum(isinstance(s.node, ast.FunctionDef | ast.ClassDef) for s in attempts)
        if index is not None and report["state"] != "missing":
            report["source"] = self._statements[index].source[:_SHOWN_CHARACTERS]
        return report

    def _similar_name(self, name: str) -> str:
        """One that the student defined, which may be a misspelling of the answer's."""
        own = {
            other.casefold(): other
            for statement in self._statements
            if not statement.is_import and not statement.is_stub
            for other in statement.binds - self._expected.keys()
        }
        close = get_close_matches(name.casefold(), own, n=1, cutoff=0.88)
        return own[close[0]][:100] if close else ""

    def _is_stray_import(self, name: str, binding: _Binding) -> bool:
        """`from scipy.special import *` answers nothing, and hides no attempt that failed."""
        statement = self._statements[binding.index]
        is_ready_made = not getattr(getattr(binding.value, "__code__", None), "co_filename", "").startswith(
            "<"
        )
        attempted = self._failed_statement(name) is not None
        return statement.is_import and is_ready_made and (name not in statement.binds or attempted)

    def _syntax_errors(self) -> list[failures.Failure]:
        """What follows a broken statement and defines nothing is most likely its remains."""
        broken = {index for index, failure in self._failures.items() if failure.get("syntax")}
        return [
            self._failures[index]
            for index in sorted(broken)
            if index - 1 not in broken or self._statements[index].binds
        ][:10]


def report_on(answer: object, expects: str, namespace: dict[str, Any]) -> dict[str, Any]:
    rank = answers.rank(answer, expects)
    if rank == answers.PLACEHOLDER:
        return {"state": "missing"}
    if rank == answers.UNUSABLE:
        return {"state": "other_kind", "type_name": type(answer).__name__}
    return {"state": "ready", "uses": sorted(answers.names_used_by(answer, namespace))}
