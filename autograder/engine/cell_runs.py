"""A notebook's cells, run in order in a process of their own. Whatever ends that process, a fresh one takes over."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from autograder.checks.observations import Observation, Stop
from autograder.engine.checks import Checks
from autograder.engine.replies import read_file_doubts, read_observation
from autograder.engine.session import START_SECONDS, StudentStopError, students_fault
from autograder.results import Message, say
from autograder.runner.guard import enforced_seconds
from autograder.sandbox import Child, Launcher
from autograder.sandbox.base import COPIES_OF_SHARED_FILES, Deadline, OvertimeError
from autograder.submissions.gathering import MAX_DATA_MB
from autograder.values import wire


@dataclass(frozen=True)
class CellRequest:
    number: int
    source: str
    probe: str = ""
    options: dict[str, Any] = field(default_factory=dict)


class CellRunner:
    def __init__(
        self,
        checks: Checks,
        launcher: Launcher,
        deadline: Deadline,
        data: Mapping[str, bytes],
        seconds: float,
    ) -> None:
        self._checks, self._launcher, self._deadline = checks, launcher, deadline
        self._data, self._seconds = data, seconds
        self._child: Child | None = None
        self.stopped: dict[int, Stop] = {}
        """By position, the cells that broke a limit or ended their process. None of them runs a second time."""
        self.doubts: dict[int, Message] = {}
        """By position, how a cell ran otherwise than on the student's computer."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._end()

    def run(self, cells: Mapping[int, CellRequest]) -> dict[int, Observation]:
        """From a fresh process. Cells for which the submission has no time left are absent."""
        seen = {at: Observation(stop=stop) for at, stop in self.stopped.items() if at in cells}
        try:
            while len(seen) < len(cells):
                self._run_until_one_ends_the_process(list(cells.items()), seen)
        except OvertimeError:
            self._end()
        return seen

    def ask(self, cell: CellRequest, seconds: float) -> Observation | None:
        """One more cell in the process of the last run, if that is still there."""
        try:
            return self._observe(self._child, None, cell, seconds) if self._child else None
        except (StudentStopError, OvertimeError):
            self._end()
            return None

    def _run_until_one_ends_the_process(
        self, cells: Sequence[tuple[int, CellRequest]], seen: dict[int, Observation]
    ) -> None:
        child = self._start()
        for at, cell in cells:
            if at in self.stopped:
                continue
            try:
                observation = self._observe(child, at, cell, self._seconds)
            except StudentStopError as error:
                self.stopped[at] = error.stop
                seen.setdefault(at, Observation(stop=error.stop))
                self._end()
                return
            seen.setdefault(at, observation)
            if stop := observation.stop:
                self.stopped[at] = stop
                # What has filled the memory would cost every later cell too.
                if stop.reason not in ("time", "output"):
                    self._end()
                    return

    def _start(self) -> Child:
        self._end()
        self._deadline.enforce()
        checks, share = self._checks, self._launcher.share
        given = {file.path: str(share(Path(checks.folder, file.path), file.sha256)) for file in checks.files}
        child = self._child = self._launcher.start()
        child.spare_bytes = COPIES_OF_SHARED_FILES * sum(file.size for file in checks.files)
        child.idle_seconds = max(checks.limits.idle_seconds, self._seconds)
        child.receive(START_SECONDS)
        load = {"given": given, "data": self._data, "output_limit": checks.limits.output_kb * 1024}
        child.send(wire.dumps({"notebook": load}))
        child.receive(START_SECONDS)
        child.deadline = self._deadline.started()
        return child

    def _observe(self, child: Child, at: int | None, cell: CellRequest, seconds: float) -> Observation:
        stated = seconds / enforced_seconds(1)  # nbgrader's limit, on the clock, has no margin either
        with students_fault():
            child.send(wire.dumps(vars(cell) | {"seconds": stated}))
            reply = wire.loads(child.receive(seconds + self._launcher.grace_seconds))
            observation = read_observation(reply)
        if at is not None and read_file_doubts(reply):
            self.doubts[at] = say("data-unread", "hint", limit=MAX_DATA_MB)
        elif at is not None and isinstance(reply, dict) and reply.get("skipped_command"):
            self.doubts[at] = say("notebook-shell", "hint", cell=str(cell.number))
        return observation

    def _end(self) -> None:
        if self._child is not None:
            self._child.close()
            self._child = None
