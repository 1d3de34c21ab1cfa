"""The partial derivatives of each primitive operation, as SymPy works them out."""

from functools import cache

import sympy as sp

from autograder.formulas.calculus import expand
from autograder.formulas.described import tree_from
from autograder.formulas.describing import describe
from autograder.formulas.errors import UnknownNotation
from autograder.formulas.symbolic.translation import FUNCTIONS
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import Vocabulary

_U, _V = sp.symbols("u v")
_BINARY = {"mul": _U * _V, "div": _U / _V, "pow": _U**_V, "exp": sp.exp(_V)}
_UNARY = {"neg": -_U, "abs": sp.sqrt(_U**2)}
"""As a root, the absolute value has no derivative at 0."""


@cache
def slopes(operation: str) -> tuple[Node, ...]:
    """By its first operand `u` and, if it has one, its second `v`."""
    if operation == "Gamma":
        raise UnknownNotation("no-derivative", name=operation)
    if operation in _BINARY:
        found = [sp.powsimp(_BINARY[operation].diff(by)) for by in (_U, _V)]
    else:
        found = [(_UNARY[operation] if operation in _UNARY else FUNCTIONS[operation](_U)).diff(_U)]
    vocabulary = Vocabulary(("u", "v"))
    return tuple(expand(tree_from(describe(slope), vocabulary), vocabulary) for slope in found)
