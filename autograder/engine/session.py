"""A submission in a process of its own. Whatever ends that process, a fresh one takes over."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

from pydantic import ValidationError

from autograder.checks.observations import Observation, Stop
from autograder.checks.protocol import Request
from autograder.engine.checks import Checks, ExerciseCheck
from autograder.engine.replies import Loaded, read_observation
from autograder.sandbox import Child, Launcher, Stopped
from autograder.submissions.reading import Program
from autograder.values import wire

_DONE = wire.dumps({"done": True})
_START_SECONDS = 60
_MOST_STATEMENTS = 20_000
_RESTARTS_BEFORE_ONLY_NEEDED = 3
_REMEMBERED_REQUESTS = 2000
_requests: dict[tuple[str, str, tuple[int, ...], bool], bytes] = {}


class StudentStopError(Exception):
    """The student's code ended its process, broke a limit or garbled the replies."""

    def __init__(self, stop: Stop) -> None:
        self.stop = stop


@contextmanager
def _students_fault() -> Iterator[None]:
    try:
        yield
    except Stopped as stopped:
        raise StudentStopError(Stop(reason=stopped.reason, detail=stopped.detail)) from None
    except (wire.WireError, ValidationError):
        raise StudentStopError(Stop(reason="protocol")) from None


class Session:
    def __init__(self, checks: Checks, program: Program, launcher: Launcher) -> None:
        self._checks, self._program, self._launcher = checks, program, launcher
        self._child: Child | None = None
        self._is_fresh = False
        self._skip: dict[int, Stop] = {}
        self._running: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._end()

    def load(self) -> Loaded:
        """Starts over without each top-level statement that ends the process."""
        while True:
            self._end()
            self._child, self._is_fresh, self._running = self._launcher.start(), True, None
            self._child.receive(_START_SECONDS)
            try:
                with _students_fault():
                    return self._load(self._child)
            except StudentStopError as error:
                self._end()
                too_often = len(self._skip) > len(self._checks.exercises) + _RESTARTS_BEFORE_ONLY_NEEDED
                if self._running is None or self._running in self._skip or too_often:
                    raise
                self._skip[self._running] = error.stop

    def observe(
        self, check: ExerciseCheck, cases: tuple[int, ...] | Request, in_place: bool
    ) -> list[Observation]:
        observations: list[Observation] = []
        count = len(cases.inputs if isinstance(cases, Request) else cases)
        try:
            if self._child is None:
                self.load()
            was_fresh, self._is_fresh = self._is_fresh, False
        except StudentStopError as error:
            return [Observation(stop=error.stop)]
        try:
            with _students_fault():
                self._observe(self._request(check, cases, in_place), check.seconds, count, observations)
        except StudentStopError as error:
            observations[count - 1 :] = []
            observations.append(Observation(stop=error.stop))
        if stop := observations[-1].stop:
            self._end()
            # What an earlier answer left behind, such as memory or a thread, must not cost this one.
            if not was_fresh and stop.reason not in ("time", "idle", "output"):
                return self.observe(check, cases, in_place)
        return observations

    def _load(self, child: Child) -> Loaded:
        limits = self._checks.limits
        request = {
            "cells": [vars(cell) for cell in self._program.cells],
            "helpers": self._program.helpers,
            "expected": {check.id: check.expects for check in self._checks.exercises},
            "seconds": limits.cpu_seconds,
            "output_limit": limits.output_kb * 1024,
            "skip": [[index, stop.model_dump()] for index, stop in self._skip.items()],
            "only_needed": len(self._skip) >= _RESTARTS_BEFORE_ONLY_NEEDED,
        }
        child.send(wire.dumps(request))
        for _ in range(_MOST_STATEMENTS):
            reply: Any = wire.loads(child.receive(limits.cpu_seconds + self._launcher.grace_seconds))
            match reply:
                case {"running": int(index)}:
                    self._running = index
                case {"limit": limit}:
                    raise StudentStopError(Stop(reason=limit))
                case _:
                    return Loaded.model_validate(reply)
        raise StudentStopError(Stop(reason="protocol"))

    def _observe(self, request: bytes, seconds: float, count: int, observations: list[Observation]) -> None:
        assert self._child is not None
        self._child.send(request)
        seconds += self._launcher.grace_seconds
        for _ in range(count):
            observations.append(read_observation(wire.loads(self._child.receive(seconds))))
            if observations[-1].stop:
                return
        if self._child.receive(seconds) != _DONE:
            raise StudentStopError(Stop(reason="protocol"))

    def _request(self, check: ExerciseCheck, cases: tuple[int, ...] | Request, in_place: bool) -> bytes:
        """A class sends the same requests over and over."""
        if isinstance(cases, Request):
            return wire.dumps(check.request(cases) | {"in_place": in_place})
        key = (self._checks.digest, check.id, cases, in_place)
        if (request := _requests.get(key)) is None:
            request = wire.dumps(check.request(cases) | {"in_place": in_place})
            if self._checks.digest and len(_requests) < _REMEMBERED_REQUESTS:
                _requests[key] = request
        return request

    def _end(self) -> None:
        if self._child is not None:
            self._child.close()
            self._child = None
