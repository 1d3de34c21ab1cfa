"""Hands the judge a formula, value or proof as plain data, and recognises one in the student's file."""

import ast
from typing import Any, Literal

from autograder.formulas.describing import describe
from autograder.runner import answers
from autograder.runner.probing import Call


def observe(call: Call) -> list[Any]:
    return describe(call.answer)


def recogniser(expects: Literal["formula", "value", "proof"]) -> answers.Recogniser:
    """An answer of any type is described, since the judge has more to say than that its type is wrong."""
    ranks = (answers.PLACEHOLDER, answers.OTHER_KIND, answers.NEAR_KIND, answers.EXPECTED_KIND)

    def is_attempt(statement: ast.stmt | None) -> bool:
        """A pair is most likely a number with a decimal comma."""
        value = statement.value if isinstance(statement, ast.Assign | ast.AnnAssign) else None
        is_text = isinstance(value, ast.Constant) and isinstance(value.value, str)
        is_chain = expects == "proof" and isinstance(value, ast.List)
        return is_text or is_chain or isinstance(value, ast.JoinedStr | ast.Tuple)

    return answers.Recogniser(lambda answer: ranks[rank(answer, expects) + 1], is_attempt)


FORMULA, VALUE = recogniser("formula"), recogniser("value")


def rank(answer: object, expects: Literal["formula", "value", "proof"]) -> int:
    """-1 for a placeholder, 2 for the kind of answer that is expected, 1 for a near kind, and else 0."""
    if _is_placeholder(answer) or (isinstance(answer, list | tuple) and all(map(_is_placeholder, answer))):
        return -1
    kind, *content = describe(answer)
    if kind in ("list", "tuple"):
        items = {item[0] for item in content[0]}
        if items <= {"fraction", "float"}:
            return int(kind == "tuple" and expects != "proof")
        return 2 if expects == "proof" and items != {"other"} else int("other" not in items)
    if kind in ("text", "other"):
        return 2 if kind == "text" else 0
    if kind in ("fraction", "float"):
        return {"value": 2, "formula": 1, "proof": 0}[expects]
    return 1 if expects == "proof" and kind != "equation" else 2


def _is_placeholder(answer: object) -> bool:
    return answer is None or answer is ... or (isinstance(answer, str) and answer.strip() in ("", "...", "…"))
