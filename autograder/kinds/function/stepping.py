"""Runs an author's steps beside a student's answer, and reports each value that they yield."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from autograder.kinds.function.statements import MONITOR, Program, rewritten
from autograder.runner import failures
from autograder.runner.overwriting import overwrite
from autograder.runner.probing import Call
from autograder.values.encoding import snapshot
from autograder.values.native import native, state_of

_MOST_STEPS = 1000


@dataclass(frozen=True)
class Corrections:
    """For a second run, which shows whether a step is right in itself once what it builds on is put right."""

    restore: Sequence[int] = ()
    """Arguments that get their first values back before each statement."""
    replace: dict[str, Any] = field(default_factory=dict)
    """By call, what stands for another answer's whole result."""
    patch: dict[str, Any] = field(default_factory=dict)
    """By call, the right result, of which only the first part is written over the student's."""
    repair: dict[str, Any] = field(default_factory=dict)
    """By step, the right value, which is written over the student's once that has been reported."""
    trace: bool = False
    """Also report what each call into the student's code gave."""


def run_steps(
    call: Call, source: str, preamble: str, own_name: str, others: list[str], **corrections: Any
) -> dict[str, Any]:
    program = rewritten(source, own_name, tuple(others))
    monitor = _Monitor(program, call, Corrections(**corrections))
    scope: dict[str, Any] = {"np": np, MONITOR: monitor, own_name: call.answer}
    scope |= {name: call.namespace.get(name, partial(_undefined, name)) for name in others}
    exec(compile(preamble, "<checks>", "exec"), scope)
    exec(program.code, scope)
    steps = scope[program.name](call.answer, *call.args)
    for yielded in steps:
        monitor.report(yielded, steps)
    return monitor.summary()


def _undefined(name: str, *args: Any, **kwargs: Any) -> None:
    raise NameError(f"name {name!r} is not defined", name=name)


class _Monitor:
    def __init__(self, program: Program, call: Call, corrections: Corrections) -> None:
        self._program, self._call, self._corrections = program, call, corrections
        self._current = program.statements[0]
        self._steps: dict[str, dict[str, Any]] = {}
        self._counts: Counter[str] = Counter()
        self._first_failure: failures.Failure | None = None
        self._unbound: dict[str, failures.Failure] = {}
        self._unfinished: dict[str, failures.Failure] = {}
        self._states = [state_of(argument) for argument in call.args]
        self._originals = {at: native(call.originals[at]) for at in corrections.restore}
        self._calls: dict[str, Any] = {}
        self._borrowed: list[str] = []

    def begin(self, index: int) -> bool:
        """Whether the statement can run."""
        self._current = self._program.statements[index]
        for at, original in self._originals.items():
            overwrite(self._call.args[at], original)
        if failure := _first(self._unbound, self._current.reads):
            self._give_up(index, failure)
            return False
        for name in self._current.binds:
            self._unbound.pop(name, None)
            self._unfinished.pop(name, None)
        return True

    def failed(self, index: int, error: BaseException) -> None:
        if isinstance(error, MemoryError):
            raise error
        statement = self._program.statements[index]
        failure = failures.describe(error, self._call.namespace)
        # An object that an earlier failure has left half-made lacks an attribute or an entry.
        if isinstance(error, AttributeError | TypeError | LookupError):
            failure = _first(self._unfinished, statement.reads) or failure
        self._first_failure = self._first_failure or failure
        self._unfinished |= dict.fromkeys(statement.touches - self._program.constants, failure)
        self._give_up(index, failure)

    def _give_up(self, index: int, failure: failures.Failure) -> None:
        statement = self._program.statements[index]
        self._unbound |= dict.fromkeys(statement.binds_inside, failure)
        if statement.label is not None:
            self._record(statement.label, {"failure": failure})

    def report(self, yielded: Any, steps: Any) -> None:
        if not (
            isinstance(yielded, tuple) and len(yielded) == 2 and isinstance(yielded[0], str) and yielded[0]
        ):
            raise TypeError('steps yield a label and a value, as in: yield "mean", answer(x)')
        label, value = yielded
        seen: dict[str, Any] = {
            "value": snapshot(value),
            "after": _first(self._unfinished, self._current.reads),
        }
        before, self._states = self._states, [state_of(argument) for argument in self._call.args]
        seen["changed"] = [at for at, state in enumerate(self._states) if state != before[at]]
        if (key := self._record(label, seen)) in self._corrections.repair:
            holders = [
                own for name, own in steps.gi_frame.f_locals.items() if not _is_among(own, self._call.args)
            ]
            overwrite(value, native(self._corrections.repair[key]), holders)

    def _record(self, label: str, seen: dict[str, Any]) -> str:
        key = self._next_key(label)
        if len(self._steps) <= _MOST_STEPS:
            self._steps[key] = seen | {"label": label, "statement": self._current.top}
        return key

    def _next_key(self, name: str) -> str:
        self._counts[name] += 1
        return f"{name}#{self._counts[name]}"

    def watched(self, index: int, function: Callable[..., Any]) -> Callable[..., Any]:
        corrections = self._corrections
        if not (corrections.trace or corrections.replace or corrections.patch):
            return function

        def watching(*args: Any, **kwargs: Any) -> Any:
            key = self._next_key(f"\0call {index}")
            if key in corrections.replace:
                return native(corrections.replace[key])
            result = function(*args, **kwargs)
            if key in corrections.patch and isinstance(result, tuple | list) and result:
                overwrite(result[0], native(corrections.patch[key])[0], [result])
            if corrections.trace and len(self._calls) < _MOST_STEPS:
                # Once the answer itself has run, what is passed on to another exercise may depend on it.
                if self._program.calls_other[index] and len(self._borrowed) == len(self._calls):
                    self._borrowed.append(key)
                self._calls[key] = None if isinstance(result, Iterator) else snapshot(result)
            return result

        return watching

    def summary(self) -> dict[str, Any]:
        return {
            "steps": self._steps,
            "failure": self._first_failure,
            "calls": self._calls,
            "borrowed": self._borrowed,
        }


def _first(found: dict[str, failures.Failure], names: frozenset[str]) -> failures.Failure | None:
    return next((failure for name, failure in found.items() if name in names), None)


def _is_among(item: object, items: Sequence[object]) -> bool:
    return any(item is other for other in items)
