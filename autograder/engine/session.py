"""A submission in a process of its own. Whatever ends that process, a fresh one takes over."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from autograder.checks.observations import Observation, Stop
from autograder.checks.protocol import Request
from autograder.engine.checks import Checks, ExerciseCheck
from autograder.engine.replies import Assumptions, Doubt, Fidelity, Loaded, NotLoadedError, Reply, Runner
from autograder.runner.guard import enforced_seconds
from autograder.sandbox import Child, Launcher, Stopped
from autograder.sandbox.base import COPIES_OF_SHARED_FILES, Deadline, OvertimeError
from autograder.submissions.reading import Program
from autograder.values import wire

_DONE = wire.dumps({"done": True})
START_SECONDS = 60
_REMEMBERED_REQUESTS = 2000
_requests: dict[tuple[str, str, tuple[int, ...], bool], bytes] = {}


class StudentStopError(Exception):
    """The student's code ended its process, broke a limit or garbled the replies."""

    def __init__(self, stop: Stop) -> None:
        self.stop = stop


@contextmanager
def students_fault() -> Iterator[None]:
    try:
        yield
    except Stopped as stopped:
        raise StudentStopError(Stop(reason=stopped.reason, detail=stopped.detail)) from None
    except (wire.WireError, ValidationError):
        raise StudentStopError(Stop(reason="protocol")) from None


class Session(Runner):
    """See `autograder.engine.doubts` for when a run has which fidelity."""

    def __init__(
        self,
        checks: Checks,
        program: Program,
        launcher: Launcher,
        fidelity: Fidelity = "fast",
        deadline: Deadline | None = None,
    ) -> None:
        self._checks, self._program, self._launcher = checks, program, launcher
        self._fidelity = fidelity
        self._deadline = deadline or Deadline(checks.limits.submission_seconds)
        self.doubts: dict[str, list[Doubt]] = {}
        self._child: Child | None = None
        self._is_fresh = False
        self._stopped: dict[int, Stop] = {}
        self._running: int | None = None
        self._assumed: Assumptions | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._end()

    def load(self) -> Loaded:
        """Starts over without each top-level statement that ends the process. Raises NotLoadedError."""
        while True:
            self._end()
            try:
                self._deadline.enforce()
                given = self._shared_files()
                self._child, self._is_fresh, self._running = self._launcher.start(), True, None
                self._child.spare_bytes = COPIES_OF_SHARED_FILES * sum(f.size for f in self._checks.files)
                self._child.receive(START_SECONDS)
                self._child.deadline = self._deadline.started()
                with students_fault():
                    loaded = self._load(self._child, given)
            except OvertimeError:
                self._end()
                raise NotLoadedError(Doubt(cause="overtime")) from None
            except StudentStopError as error:
                self._end()
                if self._running is None or self._running in self._stopped:
                    raise NotLoadedError(Doubt(cause="stopped", stop=error.stop)) from None
                self._stopped[self._running] = error.stop
            else:
                for name, answer in loaded.answers.items():
                    self._note(name, answer.doubts)
                return loaded

    def replies(self, check: ExerciseCheck, cases: tuple[int, ...] | Request, in_place: bool) -> list[Reply]:
        replies: list[Reply] = []
        count = len(cases.inputs if isinstance(cases, Request) else cases)
        try:
            if self._child is None:
                self.load()
            was_fresh, self._is_fresh = self._is_fresh, False
            with students_fault():
                self._observe(check, self._request(check, cases, in_place), count, replies)
        except (NotLoadedError, OvertimeError) as error:
            self._end()
            self._note(
                check.id, [error.doubt if isinstance(error, NotLoadedError) else Doubt(cause="overtime")]
            )
            return [Reply(Observation(stop=Stop(reason="time")))]
        except StudentStopError as error:
            replies[count - 1 :] = []
            replies.append(Reply(Observation(stop=error.stop)))
        if stop := replies[-1].stop:
            self._end()
            # What an earlier answer left behind, such as memory or a thread, must not cost this one.
            if not was_fresh and stop.reason not in ("time", "idle", "output"):
                return self.replies(check, cases, in_place)
        return replies

    @contextmanager
    def assuming(self, check: ExerciseCheck, assumptions: Assumptions) -> Iterator[Runner]:
        with Session(self._checks, self._program, self._launcher, self._fidelity, self._deadline) as other:
            other._assumed, other._stopped = assumptions, dict(self._stopped)
            try:
                yield other
            except NotLoadedError as error:
                other._note(check.id, [error.doubt])
        # Any other doubt could carry text out of that process.
        if any(doubt.cause == "overtime" for doubt in other.doubts.get(check.id, ())):
            self._note(check.id, [Doubt(cause="overtime")])

    def _receive(self, child: Child, seconds: float) -> bytes:
        """The next frame that is no call of an assumed function."""
        while True:
            frame = child.receive(seconds)
            match self._assumed and wire.loads(frame):
                case {"calls": question} if self._assumed:
                    child.send(self._assumed.reply(question, len(frame)))
                case _:
                    return frame

    def _note(self, answer: str, doubts: Iterable[Doubt]) -> None:
        known = self.doubts.setdefault(answer, [])
        known += [doubt for doubt in doubts if doubt not in known]

    def _shared_files(self) -> dict[str, str]:
        folder, share = Path(self._checks.folder), self._launcher.share
        return {file.path: str(share(folder / file.path, file.sha256)) for file in self._checks.files}

    def _load(self, child: Child, given: dict[str, str]) -> Loaded:
        limits, assumed = self._checks.limits, self._assumed
        request = {
            "cells": [vars(cell) for cell in self._program.cells],
            "helpers": self._program.helpers,
            "package": self._program.package,
            "given": given,
            "assuming": assumed.values if assumed else {},
            "right_calls": [assumed.functions, assumed.own_ways] if assumed else [[], False],
            "data": self._program.data,
            "expected": {
                check.id: check.expects for check in self._checks.exercises if not check.spec.answer_file
            },
            "seconds": limits.cpu_seconds,
            "output_limit": limits.output_kb * 1024,
            "stopped": [[index, stop.model_dump()] for index, stop in self._stopped.items()],
            "faithful": self._fidelity == "faithful",
            "displaying": self._fidelity != "fast",
        }
        child.send(wire.dumps(request))
        seconds = enforced_seconds(limits.cpu_seconds) + self._launcher.grace_seconds
        while True:
            reply: Any = wire.loads(self._receive(child, seconds))
            match reply:
                case {"running": int() | None as index}:
                    self._running = index
                case {"limit": limit}:
                    raise StudentStopError(Stop(reason=limit))
                case _:
                    return Loaded.model_validate(reply)

    def _observe(self, check: ExerciseCheck, request: bytes, count: int, replies: list[Reply]) -> None:
        assert self._child is not None
        self._child.send(request)
        # The runner may call an answer twice for one case.
        seconds = 2 * enforced_seconds(check.seconds) + self._launcher.grace_seconds
        for _ in range(count):
            replies.append(reply := Reply(self._receive(self._child, seconds)))
            self._note(check.id, reply.doubts)
            if reply.stop:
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
