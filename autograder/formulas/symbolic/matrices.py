"""Proofs for all sizes at once, by SymPy's algebra of matrix expressions.

It knows sums, products, transposes and inverses. Anything else, such as σ(Xw), is an unknown matrix that is
the same wherever its arguments are. A formula of entries and indices without a sum is one of plain numbers.
"""

from collections.abc import Mapping

import sympy as sp

from autograder.formulas import tree
from autograder.formulas.calculus import expand
from autograder.formulas.domains import Domain
from autograder.formulas.errors import ReadError
from autograder.formulas.normal_forms import reordered
from autograder.formulas.symbolic import proving
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import Vocabulary

_MAX_TERMS = 200


class _GiveUp(Exception):
    pass


def proves(left: Node, right: Node, domains: Mapping[str, Domain], vocabulary: Vocabulary) -> bool:
    """Both formulas are resolved, and have the same shape."""
    if reordered(left) == reordered(right):
        return True
    try:
        plain = [_with_entries_as_variables(side) for side in (left, right)]
        if all(tree.is_scalar(side) and not tree.has_derivative(side) for side in plain):
            # Arrays that are only combined entry by entry behave as numbers do.
            return proving.proves(expand(plain[0], vocabulary), expand(plain[1], vocabulary), domains)
        if _terms(left) + _terms(right) > _MAX_TERMS:
            return False
        difference = _matrix(left, vocabulary) - _matrix(right, vocabulary)
        return bool(difference.doit().expand().doit().is_ZeroMatrix)
    except (_GiveUp, ReadError, ValueError, TypeError, AttributeError):
        return False


def _with_entries_as_variables(node: Node) -> Node:
    if node.op == "named":
        return _with_entries_as_variables(node.args[0])
    if node.op in ("entry", "compare"):
        return tree.variable(repr(reordered(node)))
    return node.map(_with_entries_as_variables)


def _terms(node: Node) -> int:
    """At most this many, once it is multiplied out."""
    counts = list(map(_terms, node.args))
    return sum(counts) if node.op == "add" else min(int(sp.prod(counts)), _MAX_TERMS + 1)


def _matrix(node: Node, vocabulary: Vocabulary) -> sp.Expr:
    if (value := node.rational) is not None:
        return sp.Rational(value.numerator, value.denominator)
    match node.op, node.name, [_matrix(arg, vocabulary) for arg in node.args]:
        case "variable", name, _ if name in vocabulary.shapes:
            rows, columns = (
                int(size) if size.isdigit() else sp.Symbol(size) for size in vocabulary.shapes[name]
            )
            return sp.MatrixSymbol(name, rows, columns)
        case "variable", name, _:
            return sp.Symbol(name)
        case "named", _, [body]:
            return body
        case "add", _, [first, *rest]:
            return sum(rest, first)
        case "neg", _, [operand]:
            return -operand
        case ("matmul", _, factors) | ("mul", "", factors):
            return (
                sp.MatMul(*factors).doit()
                if any(factor.is_Matrix for factor in factors)
                else sp.Mul(*factors)
            )
        case "div", _, [numerator, denominator] if not denominator.is_Matrix:
            return numerator / denominator
        case "transpose", _, [operand]:
            return operand.T
        case "matpow", _, [base, -1]:
            return base.inv()
        case "array", "eye", [size]:
            return sp.Identity(size)
        case ("call", _, [operand]) | ("array", "softmax", [operand]) if operand.is_Matrix:
            name = f"{node.name}{node.primes}({sp.srepr(operand.doit().expand().doit())})"
            return sp.MatrixSymbol(name, *operand.shape)
    raise _GiveUp
