"""Describes a string, number or SymPy object as plain data. It runs in the student's process too.

A description is a list whose first item names its kind. SymPy objects become trees of the kinds listed here
and no others; `described` builds our own trees from them and trusts nothing in them.
"""

import numbers
import sys
from collections.abc import Callable
from decimal import Decimal
from functools import reduce
from typing import Any

import numpy as np

MAX_DEPTH = 60
MAX_PARTS = 2000
MAX_INTEGER_BITS = 4096
MAX_STEPS = 60
MAX_TEXT = 20_000
MAX_ENTRIES = 64

_OPERATORS = {
    **{"Add": "add", "MatAdd": "add", "Mul": "mul", "And": "mul", "Or": "or", "Pow": "pow", "MatPow": "pow"},
    **{"MatMul": "matmul", "Equality": "equation", "Indexed": "entry"},
}
_RELATIONS = {"!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
_CALLS = {
    **{
        "Transpose": "transpose",
        "Adjoint": "transpose",
        "Trace": "trace",
        "Determinant": "det",
        "Identity": "eye",
    },
    **{"OneMatrix": "ones", "ZeroMatrix": "zeros", "DiagMatrix": "diag", "HadamardPower": "pow"},
    **{
        "Sum": "sum",
        "Product": "prod",
        "Integral": "integrate",
        "Piecewise": "Piecewise",
        "Max": "max",
        "Min": "min",
    },
}


class _TooLarge(Exception):
    pass


def describe(answer: object) -> list[Any]:
    if isinstance(answer, list | tuple):
        kind = "list" if isinstance(answer, list) else "tuple"
        return [kind, [_describe_row(item) for item in answer[: MAX_STEPS + 1]]]
    return _describe_one(answer)


def _describe_row(item: object) -> list[Any]:
    if isinstance(item, list | tuple) and 0 < len(item) <= MAX_ENTRIES:
        return ["list", list(map(_describe_one, item))]
    return _describe_one(item)


def _describe_one(answer: object) -> list[Any]:
    sympy, torch = sys.modules.get("sympy"), sys.modules.get("torch")
    if torch and isinstance(answer, torch.Tensor) and answer.numel() == 1:
        answer = np.float32(answer.item()) if answer.dtype == torch.float32 else answer.item()
    if isinstance(answer, np.ndarray) and answer.size == 1:
        answer = answer.flat[0]
    if isinstance(answer, np.ndarray) and answer.ndim <= 2 and 1 < answer.size <= MAX_ENTRIES:
        return ["list", [_describe_one(item) for item in np.asarray(answer)]]
    if isinstance(answer, np.float32):
        answer = float(str(answer))  # The decimal that it stands for: 0.2, and not 0.20000000298.
    try:
        if isinstance(answer, str | Decimal):
            return ["text", str(answer)[: MAX_TEXT + 1]]
        if sympy and isinstance(answer, sympy.Basic | sympy.MatrixBase):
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
        self.bound: set[Any] = set()

    def describe(self, item: Any, depth: int) -> list[Any]:
        sympy = self.sympy
        self.parts += 1
        if depth > MAX_DEPTH or self.parts > MAX_PARTS:
            raise _TooLarge

        def each(*items: Any) -> list[Any]:
            return [self.describe(part, depth + 1) for part in items]

        kind = type(item).__name__
        if isinstance(item, sympy.MatrixBase):
            if len(item) > MAX_ENTRIES:
                raise _TooLarge
            return ["list", [["list", each(*row)] for row in item.tolist()]]
        if isinstance(item, sympy.Rational):
            return _fraction(int(item.p), int(item.q))
        if depth and item in (sympy.oo, -sympy.oo):
            return ["mul", _fraction(int(sympy.sign(item)), 1), ["constant", "∞"]]
        if isinstance(item, sympy.Float) or item in (sympy.oo, -sympy.oo, sympy.nan):
            return ["float", float(item)]
        if isinstance(item, sympy.Symbol | sympy.MatrixSymbol | sympy.IndexedBase | sympy.Idx):
            return ["symbol", item.name]
        if item is sympy.E or item is sympy.pi:
            return ["constant", "e" if item is sympy.E else "pi"]
        if item is sympy.true or item is sympy.false:
            return _fraction(int(bool(item)), 1)
        if kind in _OPERATORS:
            return [_OPERATORS[kind], *each(*item.args)]
        if getattr(item, "rel_op", None) in _RELATIONS:
            return ["relation", _RELATIONS[item.rel_op], *each(*item.args)]
        if isinstance(item, sympy.Tuple):
            return ["list", each(*item.args)] if len(item) > 1 else each(*item.args)[0]
        if kind in _CALLS:
            self.bound |= set(getattr(item, "variables", ()))
            return ["call", _CALLS[kind], *each(*item.args)]
        if isinstance(item, sympy.Limit):
            return ["limit", str(item.args[3]).replace("+-", ""), *each(*item.args[:3])]
        if isinstance(item, sympy.MatrixExpr) or kind == "MatrixElement":
            return self.matrix(item, each)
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
        if isinstance(item, sympy.Function):
            return ["call", kind, *each(*item.args[: 1 if kind == "Heaviside" else None])]
        return ["other", kind]

    def matrix(self, item: Any, each: Callable[..., list[Any]]) -> list[Any]:
        match type(item).__name__:
            case "Inverse":
                return ["call", "inv", *each(item.arg)]
            case "HadamardProduct":
                return reduce(lambda left, right: ["call", "multiply", left, right], each(*item.args))
            case "ElementwiseApplyFunction":
                return ["each", *each(item.function.expr, item.function.variables[0], item.expr)]
            case "MatrixElement":
                # SymPy counts the entries of a matrix from 0, but a declared index stands for any entry.
                indices = item.indices[: 1 if item.parent.shape[1] == 1 else 2]
                return [
                    "entry",
                    *each(item.parent, *(i if i.free_symbols - self.bound else i + 1 for i in indices)),
                ]
        return ["other", type(item).__name__]
