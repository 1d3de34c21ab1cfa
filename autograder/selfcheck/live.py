"""Checks the objects that are live in a namespace, with the same probes and the same judge as grading."""

from contextlib import closing, suppress
from importlib import import_module
from typing import Any

from pydantic import ValidationError

from autograder.checks.observations import Observation, Stop
from autograder.checks.protocol import Request
from autograder.engine import Checks, ExerciseCheck
from autograder.engine.assessing import assess, exercise_result
from autograder.engine.replies import Answer, Loaded, read_observation
from autograder.kinds import KINDS
from autograder.results import Detail, ExerciseResult, Judgement, Message, say
from autograder.runner import failures, surroundings
from autograder.runner.guard import Guard
from autograder.runner.loading import report_on
from autograder.runner.main import encode_observation, observe
from autograder.selfcheck import history
from autograder.selfcheck.kernel import borrowed
from autograder.values import wire


def check_live(checks: Checks, name: str, namespace: dict[str, Any]) -> ExerciseResult:
    by_id = {check.id: check for check in checks.exercises}
    check = by_id[name]
    if line := history.reusing_line(name, check.expects, namespace):
        details: list[Detail] = [
            say("check-reused", "hint", name=name, line=line),
            say("check-reused-on-purpose"),
        ]
        return exercise_result(check, Judgement(status="error", mistake="name_reused", details=details))
    for library in KINDS[check.spec.kind] if name in namespace else ():
        with suppress(ImportError):
            import_module(library)  # now, so that its settings can be put back
    with closing(Guard(checks.limits.output_kb * 1024)) as guard, borrowed(namespace):
        runner = _LiveRunner(checks, name, namespace, guard)
        (result,), _ = assess(checks, runner, only=[name])
    details = list(result.details)
    if result.status == "missing":
        details = [say("check-not-run", name=name)]
    elif result.status != "passed":
        suspects = [
            other for other in checks.exercises if other is check or other.id in runner.answers[name].uses
        ]
        details[:0] = filter(None, (_reuse(other, runner.answers[other.id], namespace) for other in suspects))
    details += history.differences_when_saved(name, check.expects, namespace, by_id)
    return result.model_copy(update={"details": details})


def _reuse(check: ExerciseCheck, answer: Answer, namespace: dict[str, Any]) -> Message | None:
    if line := history.reusing_line(check.id, check.expects, namespace):
        return say("check-reused", "hint", name=check.id, line=line)
    if answer.state == "other_kind" and not history.bindings(check.id, namespace):
        return say("check-reused-somewhere", "hint", name=check.id, type=answer.type_name)
    return None


class _LiveRunner:
    """Everything passes through the wire format, so that the judge sees what it would see in grading."""

    def __init__(self, checks: Checks, name: str, namespace: dict[str, Any], guard: Guard) -> None:
        self._namespace, self._guard = namespace, guard
        self.answers = {
            check.id: self._answer(check, is_asked=check.id == name) for check in checks.exercises
        }

    def load(self) -> Loaded:
        return Loaded(answers=self.answers)

    def observe(
        self, check: ExerciseCheck, cases: tuple[int, ...] | Request, in_place: bool
    ) -> list[Observation]:
        request = wire.loads(wire.dumps(check.request(cases)))
        observations = []
        for args in request["cases"]:
            surroundings.reset()
            seen = observe(request, args, self._namespace, self._guard)
            if seen.get("failure", {}).get("type") == "KeyboardInterrupt":
                raise KeyboardInterrupt
            observations.append(_received(encode_observation(seen)))
            if observations[-1].stop:
                break
        return observations

    def _answer(self, check: ExerciseCheck, is_asked: bool) -> Answer:
        # A cell with a syntax error has left the name as it was, which is not what the student wants checked.
        for last in history.bindings(check.id, self._namespace)[-1:] if is_asked else ():
            if last.error:
                failure = failures.describe_syntax_error(last.error, None)
                return Answer.model_validate({"state": "broken", "failure": failure})
        answer = self._namespace.get(check.id)
        if is_asked and history.is_stub(answer):
            return Answer(state="missing")
        return Answer.model_validate(report_on(answer, check.expects, self._namespace))


def _received(reply: bytes) -> Observation:
    try:
        if len(reply) <= wire.MAX_BYTES:
            return read_observation(wire.loads(reply))
    except (wire.WireError, ValidationError):
        pass
    return Observation(stop=Stop(reason="protocol"))
