"""The process that `confined` starts: it reads one tree, and writes the description of its value."""

import json
import sys
from contextlib import suppress
from fractions import Fraction
from typing import Any

import sympy as sp

from autograder.formulas.describing import describe
from autograder.formulas.domains import Domain
from autograder.formulas.symbolic.translation import Translation
from autograder.formulas.tree import Node

_MEMORY_BYTES = 2 * 2**30
_SPECIAL = {sp.oo: "∞", -sp.oo: "-∞", sp.zoo: "undefined"}


def main() -> None:
    data, declared, seconds = json.load(sys.stdin)
    if sys.platform != "win32":
        import resource

        for limit, value in (
            (resource.RLIMIT_CPU, seconds),
            (resource.RLIMIT_AS, _MEMORY_BYTES),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError, OSError):  # The limit is lower already, or macOS does not have it.
                resource.setrlimit(limit, (value, value))
    domains = {
        name: Domain(low and Fraction(low), high and Fraction(high), ends, whole)
        for name, (low, high, ends, whole) in declared.items()
    }
    translate = Translation(domains)
    question = translate(_tree(data))
    try:
        value = question.doit()
    except ValueError as error:
        if "does not exist" not in str(error):
            raise
        value = sp.zoo
    if isinstance(value, sp.AccumBounds) or value in _SPECIAL:
        json.dump(["constant", _SPECIAL.get(value, "undefined")], sys.stdout)
    elif not _is_contradicted(
        question, value, {translate.symbol(name): own for name, own in domains.items()}
    ):
        json.dump(describe(value.replace(sp.erfc, lambda operand: 1 - sp.erf(operand))), sys.stdout)


def _tree(data: list[Any]) -> Node:
    op, name, value, *args = data
    return Node(op, tuple(map(_tree, args)), name, Fraction(value))


def _is_contradicted(question: sp.Expr, value: sp.Expr, domains: dict[sp.Symbol, Domain]) -> bool:
    """SymPy's definite integrals are sometimes wrong, so each is tried against quadrature at one point."""
    if not isinstance(question, sp.Integral) or len(question.limits[0]) < 3:
        return False
    point = {
        symbol: sp.Rational(domains.get(symbol, Domain(None, None)).place(Fraction(5 + 2 * place, 9)))
        for place, symbol in enumerate(sp.ordered(question.free_symbols))
    }
    try:
        numeric, exact = (
            complex(question.subs(point).evalf(8, strict=True)),
            complex(value.subs(point).evalf(15)),
        )
    except (ArithmeticError, TypeError, ValueError):
        return False
    return abs(numeric - exact) > 1e-4 * (1 + abs(exact))
