"""The runner's replies, and what the engine asks of whatever runs a student's code."""

import hashlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from pydantic import Field

from autograder.checks.observations import Count, Failure, Observation, Stop, Words
from autograder.checks.protocol import Request
from autograder.engine.checks import ExerciseCheck
from autograder.engine.memo import Memo
from autograder.results import Data, Frame
from autograder.runner.stand_ins import DISPLAY_LIBRARIES
from autograder.values import wire

Fidelity = Literal["fast", "displaying", "faithful"]
"""A fast run leaves statements out and replaces display libraries, a faithful one does neither, and a displaying
one leaves statements out but has the real libraries."""


class Doubt(Data):
    """Something that an answer may depend on, and that did not run as the student wrote it."""

    cause: Literal[
        "left_out",
        "stand_in",
        "file_restored",
        "file_unread",
        "library_closed",
        "stopped",
        "newer_python",
        "overtime",
    ]
    frame: Frame | None = None
    """The top-level statement."""
    library: Words = ""
    python: Words = ""
    stop: Stop | None = None

    @property
    def is_shortcut(self) -> bool:
        """Whether a faithful run may settle it."""
        return self.cause in ("left_out", "stand_in", "file_restored")


class NotLoadedError(Exception):
    """Nothing is known about any answer."""

    def __init__(self, doubt: Doubt) -> None:
        self.doubt = doubt


class Answer(Data):
    state: Literal["ready", "missing", "broken", "other_kind"]
    failure: Failure | None = None
    type_name: Words = ""
    uses: list[str] = []
    parameters: list[Words] = []
    redefined: list[Words] = []
    """Those names in `uses` that meant something else at the answer's place in the file than at its end."""
    similar: Words = ""
    """A name that may be a misspelling of a missing answer's."""
    definitions: Count = 0
    source: str = ""
    doubts: list[Doubt] = Field(default=[], max_length=20)


class Loaded(Data):
    answers: dict[str, Answer]
    syntax_errors: list[Failure] = []


_valid_frames: Memo[tuple[Stop | None, tuple[Doubt, ...]]] = Memo(10_000)


class Reply:
    """The runner's frame about one case, or an observation in its place. Raises WireError or ValidationError.

    A frame that has been read before is only decoded if its observation is asked for.
    """

    def __init__(self, content: bytes | Observation) -> None:
        self._content = content
        self.digest = hashlib.sha256(content).digest() if isinstance(content, bytes) else None
        if isinstance(content, Observation):
            known: tuple[Stop | None, tuple[Doubt, ...]] | None = content.stop, ()
        elif (known := _valid_frames.get(self.digest)) is None:
            reply = wire.loads(content)
            self._content = read_observation(reply)
            known = self._content.stop, (*read_stand_ins(reply), *read_file_doubts(reply))
            _valid_frames.put(self.digest, known)
        assert known
        self.stop, self.doubts = known

    @property
    def observation(self) -> Observation:
        if isinstance(self._content, bytes):
            self._content = read_observation(wire.loads(self._content))
        return self._content


@dataclass(frozen=True)
class Assumptions:
    """What takes the place of earlier answers. See `autograder.runner.right_calls` for the functions."""

    values: dict[str, Any]
    functions: list[str]
    own_ways: bool
    reply: Callable[[Any, int], bytes]
    """To a call of one of the functions, which came in a frame of this size."""


class Runner(Protocol):
    doubts: dict[str, list[Doubt]]
    """By answer: those from loading it, and from its calls so far."""

    def load(self) -> Loaded: ...

    def observe(
        self, check: ExerciseCheck, cases: tuple[int, ...] | Request, in_place: bool
    ) -> list[Observation]:
        """One observation for each case, given by index or in a request, up to and including one that was stopped.

        With `in_place`, the answer's `redefined` names mean what they did at its place in the file.
        """
        return [reply.observation for reply in self.replies(check, cases, in_place)]

    def replies(self, check: ExerciseCheck, cases: tuple[int, ...] | Request, in_place: bool) -> list[Reply]:
        """The same, as far as possible not decoded yet."""

    def assuming(self, check: ExerciseCheck, assumptions: Assumptions) -> AbstractContextManager["Runner"]:
        """Runs the file afresh for this answer, in a process that does nothing else."""


OpenSolution = Callable[[str], AbstractContextManager[Runner]]
"""Gives a runner for this source."""


def read_stand_ins(reply: Any) -> list[Doubt]:
    """The stand-ins that one call used. Only known names are taken, since the case may be a hidden one."""
    used = reply.get("stand_ins") if isinstance(reply, dict) else None
    names = {name for name in used if isinstance(name, str)} if isinstance(used, list) else set()
    return [Doubt(cause="stand_in", library=library) for library in sorted(names & DISPLAY_LIBRARIES)]


def read_file_doubts(reply: Any) -> list[Doubt]:
    """How the files that one call met differed from the student's. See `autograder.runner.workspace`."""
    noted = reply.get("files") if isinstance(reply, dict) else None
    causes = ("file_restored", "file_unread", "library_closed") if isinstance(noted, list) else ()
    return [Doubt.model_validate({"cause": cause}) for cause in causes if cause in (noted or ())]


def read_observation(reply: Any) -> Observation:
    if isinstance(reply, dict) and "limit" in reply:
        reply = {**reply, "stop": {"reason": reply["limit"]}}
    if not isinstance(reply, dict) or not reply.keys() & {"value", "failure", "stop"}:
        return Observation(stop=Stop(reason="protocol"))
    return Observation.model_validate(reply)
