"""Describes a formula, value or proof as plain data, in the student's process.

A description is a list whose first item names its kind. SymPy objects become trees of the kinds listed here
and no others; the judge builds its own trees from them and trusts nothing in them.
"""

import ast
import numbers
import sys
from decimal import Decimal
from typing import Any, Literal

import numpy as np

from autograder.runner import answers
from autograder.runner.probing import Call
from autograder.values import wire

MAX_DEPTH = 60
MAX_PARTS = 2000
MAX_STEPS = 60
MAX_TEXT = 20_000


class _TooLarge(Exception):
    pass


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


def describe(answer: object) -> list[Any]:
    if isinstance(answer, list | tuple):
        kind = "list" if isinstance(answer, list) else "tuple"
        return [kind, [_describe_one(item) for item in answer[: MAX_STEPS + 1]]]
    return _describe_one(answer)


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


def _describe_one(answer: object) -> list[Any]:
    sympy, torch = sys.modules.get("sympy"), sys.modules.get("torch")
    if torch and isinstance(answer, torch.Tensor) and answer.numel() == 1:
        answer = np.float32(answer.item()) if answer.dtype == torch.float32 else answer.item()
    if isinstance(answer, np.ndarray) and answer.size == 1:
        answer = answer.flat[0]
    if isinstance(answer, np.float32):
        answer = float(str(answer))  # The decimal that it stands for: 0.2, and not 0.20000000298.
    try:
        if isinstance(answer, str | Decimal):
            return ["text", str(answer)[: MAX_TEXT + 1]]
        if sympy and isinstance(answer, sympy.Basic):
            return _SympyTree(sympy).describe(answer, 0)
        if isinstance(answer, numbers.Rational) and not isinstance(answer, bool):
            return _fraction(int(answer.numerator), int(answer.denominator))
        if isinstance(answer, numbers.Real) and not isinstance(answer, bool):
            return ["float", float(answer)]
    except _TooLarge:
        return ["large"]
    return ["other", type(answer).__name__]


def _fraction(numerator: int, denominator: int) -> list[Any]:
    if max(numerator.bit_length(), denominator.bit_length()) > wire.MAX_INTEGER_BITS:
        raise _TooLarge
    return ["fraction", numerator, denominator]


class _SympyTree:
    def __init__(self, sympy: Any) -> None:
        self.sympy = sympy
        self.parts = 0
        self.operators = {sympy.Add: "add", sympy.Mul: "mul", sympy.Pow: "pow", sympy.Equality: "equation"}

    def describe(self, item: Any, depth: int) -> list[Any]:
        sympy = self.sympy
        self.parts += 1
        if depth > MAX_DEPTH or self.parts > MAX_PARTS:
            raise _TooLarge

        def each(*items: Any) -> list[Any]:
            return [self.describe(part, depth + 1) for part in items]

        if isinstance(item, sympy.Rational):
            return _fraction(int(item.p), int(item.q))
        if isinstance(item, sympy.Float) or item in (sympy.oo, -sympy.oo, sympy.nan):
            return ["float", float(item)]
        if isinstance(item, sympy.Symbol):
            return ["symbol", item.name]
        if item is sympy.E or item is sympy.pi:
            return ["constant", "e" if item is sympy.E else "pi"]
        if type(item) in self.operators:
            return [self.operators[type(item)], *each(*item.args)]
        if isinstance(item, sympy.UnevaluatedExpr):
            return each(*item.args)[0]
        if isinstance(item, sympy.Derivative):
            return [
                "call",
                "diff",
                *each(item.expr, *(part for pair in item.variable_count for part in pair)),
            ]
        if isinstance(item, sympy.Subs) and len(item.variables) == 1:
            operand, value = each(item.expr, *item.point)
            return ["subs", operand, str(item.variables[0].name), value]
        if isinstance(item, sympy.Function | sympy.Max | sympy.Min):
            return ["call", type(item).__name__, *each(*item.args)]
        return ["other", type(item).__name__]
