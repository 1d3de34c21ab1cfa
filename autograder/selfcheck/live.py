"""Checks the objects that are live in a namespace, with the same probes and the same judge as grading."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib import import_module
from typing import Any

from autograder.checks.exceptions import tracebacks
from autograder.checks.observations import Failure
from autograder.engine import Checks, ExerciseCheck
from autograder.engine.assessing import exercise_result
from autograder.engine.doubts import assess_beyond_doubt
from autograder.engine.in_process import InProcessRunner
from autograder.engine.replies import Answer, Fidelity
from autograder.kinds import KINDS
from autograder.results import Detail, ExerciseResult, Judgement, Message, say
from autograder.runner.guard import Guard
from autograder.runner.reporting import report_on
from autograder.selfcheck import history
from autograder.selfcheck.kernel import borrowed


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
    if check.text_slot and not namespace.get(name):
        namespace = namespace | {name: history.saved_text(name, namespace, checks.handout)}
    for library in KINDS[check.spec.kind] if name in namespace else ():
        with suppress(ImportError):
            import_module(library)  # now, so that its settings can be put back
    answers = {other.id: _answer(other, namespace, is_asked=other is check) for other in checks.exercises}
    if failure:
        answers[name] = Answer(state="broken", failure=Failure(**failure))

    @contextmanager
    def open_runner(_: Checks, fidelity: Fidelity) -> Iterator[InProcessRunner]:
        with closing(Guard(checks.limits.output_kb * 1024)) as guard, borrowed(namespace, fidelity != "fast"):
            yield InProcessRunner(answers, namespace, guard)

    (result,), _ = assess_beyond_doubt(checks, open_runner, only=[name])
    details = list(result.details)
    if result.status == "missing":
        details = [say("check-save-text" if check.text_slot else "check-not-run", name=name)]
    elif not result.is_done and not failure:
        suspects = [other for other in checks.exercises if other is check or other.id in answers[name].uses]
        details[:0] = filter(None, (_reuse(other, answers[other.id], namespace) for other in suspects))
    details += history.differences_when_saved(name, check.expects, namespace, checks.handout)
    return result.model_copy(update={"details": details})


def _answer(check: ExerciseCheck, namespace: dict[str, Any], is_asked: bool) -> Answer:
    answer = namespace.get(check.id)
    if is_asked and history.is_stub(answer, check.scaffold):
        return Answer(state="missing")
    return Answer.model_validate(report_on(answer, check.expects, namespace))


def _reuse(check: ExerciseCheck, answer: Answer, namespace: dict[str, Any]) -> Message | None:
    if line := history.reusing_line(check.id, check.expects, namespace):
        return say("check-reused", "hint", name=check.id, line=line)
    if answer.state == "other_kind" and not history.bindings(check.id, namespace):
        return say("check-reused-somewhere", "hint", name=check.id, type=answer.type_name)
    return None
