"""Describes a string, number or SymPy object as plain data. It runs in the student's process too.

A description is a list whose first item names its kind. SymPy objects become trees of the kinds listed here
and no others; `described` builds our own trees from them and trusts nothing in them.
"""

import numbers
import sys
from decimal import Decimal
from typing import Any

import numpy as np

MAX_DEPTH = 60
MAX_PARTS = 2000
MAX_INTEGER_BITS = 4096
MAX_STEPS = 60
MAX_TEXT = 20_000


class _TooLarge(Exception):
    pass


def describe(answer: object) -> list[Any]:
    if isinstance(answer, list | tuple):
        kind = "list" if isinstance(answer, list) else "tuple"
        return [kind, [_describe_one(item) for item in answer[: MAX_STEPS + 1]]]
    return _describe_one(answer)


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
    if max(numerator.bit_length(), denominator.bit_length()) > MAX_INTEGER_BITS:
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
