"""Checks the objects that are live in a namespace, with the same probes and the same judge as grading."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib import import_module
from typing import Any

from pydantic import ValidationError

from autograder.checks.exceptions import tracebacks
from autograder.checks.observations import Failure, Observation, Stop
from autograder.checks.protocol import Request
from autograder.engine import Checks, ExerciseCheck
from autograder.engine.assessing import exercise_result
from autograder.engine.doubts import assess_beyond_doubt
from autograder.engine.replies import Answer, Doubt, Loaded, read_observation, read_stand_ins
from autograder.kinds import KINDS
from autograder.results import Detail, ExerciseResult, Judgement, Message, say
from autograder.runner import surroundings
from autograder.runner.guard import Guard
from autograder.runner.main import observe
from autograder.runner.reporting import report_on
from autograder.selfcheck import history
from autograder.selfcheck.kernel import borrowed
from autograder.values import wire


def check_live(checks: Checks, name: str, namespace: dict[str, Any]) -> ExerciseResult:
    by_id = {check.id: check for check in checks.exercises}
    check = by_id[name]
    # A cell that failed has left the name as it was, which is not what the student wants checked.
    failure, is_own = history.failure_of_last_cell(name, namespace) or (None, False)
    details: list[Detail]
    if failure and not is_own:
        details = [say("check-cell-failed", "bad", name=name), *tracebacks(Failure(**failure), checks.limits)]
        return exercise_result(check, Judgement(status="error", details=details))
    if not failure and (line := history.reusing_line(name, check.expects, namespace)):
        details = [
            say("check-reused", "hint", name=name, line=line),
            say("check-reused-on-purpose"),
        ]
        return exercise_result(check, Judgement(status="error", mistake="name_reused", details=details))
    for library in KINDS[check.spec.kind] if name in namespace else ():
        with suppress(ImportError):
            import_module(library)  # now, so that its settings can be put back
    answers = {other.id: _answer(other, namespace, is_asked=other is check) for other in checks.exercises}
    if failure:
        answers[name] = Answer(state="broken", failure=Failure(**failure))

    @contextmanager
    def open_runner(faithful: bool) -> Iterator[_LiveRunner]:
        with closing(Guard(checks.limits.output_kb * 1024)) as guard, borrowed(namespace, faithful):
            yield _LiveRunner(answers, namespace, guard)

    (result,), _ = assess_beyond_doubt(checks, open_runner, only=[name])
    details = list(result.details)
    if result.status == "missing":
        details = [say("check-not-run", name=name)]
    elif result.status != "passed" and not failure:
        suspects = [other for other in checks.exercises if other is check or other.id in answers[name].uses]
        details[:0] = filter(None, (_reuse(other, answers[other.id], namespace) for other in suspects))
    details += history.differences_when_saved(name, check.expects, namespace, by_id)
    return result.model_copy(update={"details": details})


def _answer(check: ExerciseCheck, namespace: dict[str, Any], is_asked: bool) -> Answer:
    answer = namespace.get(check.id)
    if is_asked and history.is_stub(answer):
        return Answer(state="missing")
    return Answer.model_validate(report_on(answer, check.expects, namespace))


def _reuse(check: ExerciseCheck, answer: Answer, namespace: dict[str, Any]) -> Message | None:
    if line := history.reusing_line(check.id, check.expects, namespace):
        return say("check-reused", "hint", name=check.id, line=line)
    if answer.state == "other_kind" and not history.bindings(check.id, namespace):
        return say("check-reused-somewhere", "hint", name=check.id, type=answer.type_name)
    return None


class _LiveRunner:
    """Everything passes through the wire format, so that the judge sees what it would see in grading."""

    def __init__(self, answers: dict[str, Answer], namespace: dict[str, Any], guard: Guard) -> None:
        self._answers, self._namespace, self._guard = answers, namespace, guard
        self.doubts: dict[str, list[Doubt]] = {}

    def load(self) -> Loaded:
        return Loaded(answers=self._answers)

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
            self.doubts.setdefault(check.id, []).extend(read_stand_ins(seen))
            observations.append(_received(wire.dumps(seen)))
            if observations[-1].stop:
                break
        return observations


def _received(reply: bytes) -> Observation:
    try:
        if len(reply) <= wire.MAX_BYTES:
            return read_observation(wire.loads(reply))
    except (wire.WireError, ValidationError):
        pass
    return Observation(stop=Stop(reason="protocol"))
