"""The runner's replies, and what the engine asks of whatever runs a student's code."""

from typing import Any, Literal, Protocol

from autograder.checks.observations import Count, Failure, Observation, Stop, Words
from autograder.checks.protocol import Request
from autograder.engine.checks import ExerciseCheck
from autograder.results import Data


class Answer(Data):
    state: Literal["ready", "missing", "broken", "other_kind"]
    failure: Failure | None = None
    type_name: Words = ""
    uses: list[str] = []
    rebound: list[Words] = []
    """Those names in `uses` that meant something else at the answer's place in the file than at its end."""
    similar: Words = ""
    """A name that may be a misspelling of a missing answer's."""
    definitions: Count = 0
    source: str = ""


class Loaded(Data):
    answers: dict[str, Answer]
    syntax_errors: list[Failure] = []


class Runner(Protocol):
    def load(self) -> Loaded: ...

    def observe(
        self, check: ExerciseCheck, cases: tuple[int, ...] | Request, in_place: bool
    ) -> list[Observation]:
        """One observation for each case, given by index or in a request, up to and including one that was stopped.

        With `in_place`, the answer's `rebound` names mean what they did at its place in the file.
        """


def read_observation(reply: Any) -> Observation:
    if isinstance(reply, dict) and "limit" in reply:
        reply = {**reply, "stop": {"reason": reply["limit"]}}
    if not isinstance(reply, dict) or not reply.keys() & {"value", "failure", "stop"}:
        return Observation(stop=Stop(reason="protocol"))
    return Observation.model_validate(reply)
