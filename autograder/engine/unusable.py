"""What to say about an answer that cannot be run: it is missing, of another kind, or its definition failed."""

import re

from autograder.checks.exceptions import diagnose_failures, stop_message, tracebacks
from autograder.checks.specs import CodeSpec
from autograder.checks.trials import Setting
from autograder.engine.checks import ExerciseCheck
from autograder.engine.replies import Answer
from autograder.results import Detail, Judgement, say

# By Python's own words for the error.
_SYNTAX_HINTS = {
    "answer-syntax-tabs": r"tabs and spaces",
    "answer-syntax-invisible": r"non-printable character",
    "answer-syntax-character": r"invalid character",
    "answer-syntax-string": r"unterminated .*string",
    "answer-syntax-indent": r"indent",
}


def unusable(check: ExerciseCheck, answer: Answer, setting: Setting) -> Judgement:
    if answer.state == "other_kind":
        message = say(f"answer-not-a-{check.expects}", "hint", name=check.id, type=answer.type_name)
        return Judgement(status="failed", mistake="wrong_kind", details=[message])
    if (failure := answer.failure) is None:
        similar = (
            [say("answer-similar", "hint", name=check.id, other=answer.similar)] if answer.similar else []
        )
        return Judgement(status="missing", details=[say("answer-missing", name=check.id), *similar])
    if stop := failure.stop:
        message = stop_message(stop, setting.limits, setting.limits.cpu_seconds)
        return Judgement(status=stop.status, details=[message, failure.traceback()])
    details: list[Detail] = tracebacks(failure, setting.limits)
    if failure.syntax:
        usual = "answer-syntax" if isinstance(check.spec, CodeSpec) else "answer-syntax-written"
        hint = next((key for key, text in _SYNTAX_HINTS.items() if re.search(text, failure.message)), usual)
        return Judgement(
            status="error", mistake="syntax_error", details=[say(hint, "hint", name=check.id), *details]
        )
    details.insert(0, say("answer-raises", "bad", name=check.id))
    if not isinstance(check.spec, CodeSpec) and failure.type == "NameError" and not failure.cause:
        return Judgement(
            status="error", mistake="unquoted", details=[say("answer-unquoted", "hint"), *details]
        )
    if diagnosis := diagnose_failures([failure], failure):
        return Judgement(status="error", mistake=diagnosis.mistake, details=[diagnosis.detail, *details])
    return Judgement(status="error", details=details)
