"""What to say about an answer that cannot be run: it is missing, of another kind, or its definition failed."""

import re
from functools import partial

from autograder.checks.exceptions import diagnose_failures, stop_message, tracebacks
from autograder.checks.observations import Failure
from autograder.checks.protocol import Context, Explanation, Score
from autograder.engine.checks import ExerciseCheck
from autograder.engine.replies import Answer
from autograder.results import say

# By Python's own words for the error.
_SYNTAX_HINTS = {
    "answer-syntax-tabs": r"tabs and spaces",
    "answer-syntax-invisible": r"non-printable character",
    "answer-syntax-character": r"invalid character",
    "answer-syntax-string": r"unterminated .*string",
    "answer-syntax-indent": r"indent",
}


def unusable(check: ExerciseCheck, answer: Answer, context: Context) -> Score:
    if answer.state == "other_kind":
        return Score(
            "failed", mistake="wrong_kind", details=[check.spec.wrong_type(check.id, answer.type_name)]
        )
    if (failure := answer.failure) is None:
        similar = (
            [say("answer-similar", "hint", name=check.id, other=answer.similar)] if answer.similar else []
        )
        return Score("missing", details=[say("answer-missing", name=check.id), *similar])
    if stop := failure.stop:
        message = stop_message(stop, context.limits, context.limits.cpu_seconds)
        return Score(stop.status, details=[message, failure.traceback()])
    return Score(
        "error", details=tracebacks(failure, context.limits), explain=partial(_explain, check, failure)
    )


def _explain(check: ExerciseCheck, failure: Failure) -> Explanation:
    if failure.syntax:
        usual = "answer-syntax" if check.spec.is_code else "answer-syntax-written"
        hint = next((key for key, text in _SYNTAX_HINTS.items() if re.search(text, failure.message)), usual)
        return Explanation([say(hint, "hint", name=check.id)], "syntax_error")
    raises = say("answer-raises", "bad", name=check.id)
    if not check.spec.is_code and failure.type == "NameError" and not failure.cause:
        return Explanation([say("answer-unquoted", "hint"), raises], "unquoted")
    if diagnosis := diagnose_failures([failure], failure):
        return Explanation([diagnosis.detail, raises], diagnosis.mistake)
    return Explanation([raises])
