"""Padding that has been multiplied out, such as `(p + p²)/(1 + p)` for `p`."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, product

from autograder.formulas import tree
from autograder.formulas.tree import Node
from autograder.kinds.proof.dependence import Undecided

_MAX_ORIGINS = 10


def is_padded(line: Node, end: Node, origins: Sequence[Node], value: Callable[[Node], float]) -> bool:
    """Whether a line that is equal to an end without subjects is only that end, dressed up.

    That is so if it is plain algebra with a common factor above and below one fraction bar, or with a sum in
    it that cannot have come from the `origins`: the sides of the claim, written out.
    """
    if not _is_rational(line) or not _is_rational(end) or not math.isclose(value(line), value(end)):
        return False
    if all(map(_is_rational, origins)):
        return False
    if (
        line.op == "div"
        and all(map(_is_polynomial, (*line.args, end)))
        and not _is_simple(value(line.args[1]))
    ):
        return True
    known = set()
    for part in (part for origin in origins for part in origin.parts):
        with suppress(Undecided):
            known.add(abs(value(part)))
    factors = sorted(size for size in known if size and not _is_simple(size))[:_MAX_ORIGINS]
    products = [
        math.prod(map(pow, chosen, exponents))
        for count in range(4)
        for chosen in combinations(factors, count)
        for exponents in product((1, -1, 2, -2), repeat=count)
    ]
    sums = [value(part) for part in line.parts[1:] if part.op == "add"]
    return any(size and not any(_is_simple(size / other) for other in products) for size in sums)


def _is_simple(value: float) -> bool:
    """Whether it is a small fraction, as the value of a constant is and that of a variable is not."""
    return 0.01 < abs(value) < 100 and math.isclose(
        value, Fraction(value).limit_denominator(12), rel_tol=1e-12
    )


def _is_rational(node: Node) -> bool:
    exponents = [part.args[1].rational for part in node.parts if part.op == "pow"]
    is_arithmetic = all(
        part.op in (*tree.NUMBERS, "variable", "add", "mul", "neg", "div", "pow") for part in node.parts
    )
    return is_arithmetic and all(exponent is not None and exponent.denominator == 1 for exponent in exponents)


def _is_polynomial(node: Node) -> bool:
    return not any(
        (part.op == "div" and part.args[1].free) or (part.op == "pow" and part.args[1].op == "neg")
        for part in node.parts
    )
