"""Checks objects that are live in this process, with the same probes and the same judge as grading."""

from collections.abc import Mapping
from contextlib import closing
from typing import Any, NoReturn

from pydantic import ValidationError

from autograder.checks.observations import Observation, Stop
from autograder.checks.protocol import Request
from autograder.engine.assessing import assess
from autograder.engine.checks import Checks, ExerciseCheck
from autograder.engine.replies import Answer, Assumptions, Doubt, Loaded, Reply, Runner, read_stand_ins
from autograder.results import ExerciseResult
from autograder.runner import surroundings
from autograder.runner.guard import Guard
from autograder.runner.main import observe
from autograder.values import wire


class InProcessRunner(Runner):
    """Everything passes through the wire format, so that the judge sees what it would see in grading."""

    def __init__(self, answers: Mapping[str, Answer], namespace: dict[str, Any], guard: Guard) -> None:
        self.answers, self._namespace, self._guard = dict(answers), namespace, guard
        self.doubts: dict[str, list[Doubt]] = {}

    def load(self) -> Loaded:
        return Loaded(answers=self.answers)

    def assuming(self, check: ExerciseCheck, assumptions: Assumptions) -> NoReturn:
        raise TypeError("there is no file to run afresh")

    def replies(self, check: ExerciseCheck, cases: tuple[int, ...] | Request, in_place: bool) -> list[Reply]:
        request = wire.as_received(check.request(cases))
        replies = []
        for args in request["cases"]:
            surroundings.reset()
            seen = observe(request, args, self._namespace, self._guard)
            if seen.get("failure", {}).get("type") == "KeyboardInterrupt":
                raise KeyboardInterrupt
            self.doubts.setdefault(check.id, []).extend(read_stand_ins(seen))
            replies.append(_received(wire.dumps(seen)))
            if replies[-1].stop:
                break
        return replies


def _received(reply: bytes) -> Reply:
    try:
        if len(reply) <= wire.MAX_BYTES:
            return Reply(reply)
    except (wire.WireError, ValidationError):
        pass
    return Reply(Observation(stop=Stop(reason="protocol")))


def grade_objects(checks: Checks, answers: Mapping[str, Any]) -> list[ExerciseResult]:
    """For trusted answers, by the id of their exercise."""
    with closing(Guard(checks.limits.output_kb * 1024)) as guard:
        runner = InProcessRunner(dict.fromkeys(answers, Answer(state="ready")), dict(answers), guard)
        return assess(checks, runner, only=list(answers))[0]
