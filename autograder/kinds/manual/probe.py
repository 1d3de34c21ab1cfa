"""Reports a student's text, or the picture that their function draws."""

import ast
from typing import Any

from autograder.runner import answers
from autograder.runner.probing import Call

MOST_CHARACTERS = 50_000


def observe(call: Call) -> Any:
    if not callable(call.answer):
        is_lines = isinstance(call.answer, list | tuple)
        return ("\n".join(map(str, call.answer)) if is_lines else str(call.answer))[: MOST_CHARACTERS + 1]
    from autograder.kinds.plot.drawing import Canvas

    with Canvas() as canvas:
        canvas.draw(call.answer)
        return {"picture": canvas.picture()}


def _rank(answer: object) -> int:
    if isinstance(answer, str):
        return answers.EXPECTED_KIND if answer.strip(" .…\n") else answers.PLACEHOLDER
    return answers.OTHER_KIND


def _is_attempt(statement: ast.stmt | None) -> bool:
    return isinstance(getattr(statement, "value", None), ast.Constant | ast.JoinedStr)


TEXT = answers.Recogniser(_rank, _is_attempt)
