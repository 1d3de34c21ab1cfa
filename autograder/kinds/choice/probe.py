"""Reports the letters that a student has chosen, as they wrote them."""

import ast
from typing import Any

from autograder.runner import answers
from autograder.runner.probing import Call

_COLLECTIONS = list | tuple | set | frozenset


def observe(call: Call) -> Any:
    """A list of strings, or None for an answer of another type."""
    items = list(call.answer) if isinstance(call.answer, _COLLECTIONS) else [call.answer]
    return (
        sorted(item[:500] for item in items[:100]) if all(isinstance(item, str) for item in items) else None
    )


def _rank(answer: object) -> int:
    items: Any = answer if isinstance(answer, _COLLECTIONS) else [answer]
    if not all(isinstance(item, str) for item in items):
        return answers.OTHER_KIND
    return answers.EXPECTED_KIND if any(item.strip(" .\n") for item in items) else answers.PLACEHOLDER


def _is_attempt(statement: ast.stmt | None) -> bool:
    return isinstance(getattr(statement, "value", None), ast.Constant | ast.List | ast.Tuple | ast.Set)


LETTERS = answers.Recogniser(_rank, _is_attempt)
