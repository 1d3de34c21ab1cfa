"""From an expanded tree to a SymPy expression."""

from collections.abc import Mapping

import sympy as sp

from autograder.formulas.domains import Domain
from autograder.formulas.tree import Node

FUNCTIONS = {
    **{"ln": sp.log, "sin": sp.sin, "cos": sp.cos, "arcsin": sp.asin, "arctan": sp.atan, "abs": sp.Abs},
    **{"sign": sp.sign, "floor": sp.floor, "Gamma": sp.gamma, "erf": sp.erf, "nonzero": lambda value: value},
}
_CONSTANTS = {"e": sp.E, "pi": sp.pi, "∞": sp.oo}
_RELATIONS = {"=": sp.Eq, "≠": sp.Ne, "<": sp.Lt, "≤": sp.Le, ">": sp.Gt, "≥": sp.Ge}


class Translation:
    """SymPy evaluates as it builds, and nothing here bounds that work: see `proving` and `confined`."""

    def __init__(self, domains: Mapping[str, Domain]) -> None:
        self.domains = domains
        self._done: dict[Node, sp.Expr] = {}

    def __call__(self, node: Node) -> sp.Expr:
        if node not in self._done:
            self._done[node] = self.translate(node)
        return self._done[node]

    def translate(self, node: Node) -> sp.Expr:
        if (value := node.rational) is not None:
            return sp.Rational(value.numerator, value.denominator)
        if node.op == "variable":
            return self.symbol(node.name)
        match node.op, [self(arg) for arg in node.args]:
            case "add", terms:
                return sp.Add(*terms)
            case "mul", factors:
                return sp.Mul(*factors)
            case "neg", [operand]:
                return -operand
            case "div", [numerator, denominator]:
                return numerator / denominator
            case "pow", [base, exponent]:
                return self.power(base, exponent)
            case "call", [operand]:
                return self.call(node.name, operand)
            case "compare", [left, right]:
                return sp.Piecewise((1, _RELATIONS[node.name](left, right)), (0, True))
            case "cases", [value, condition, otherwise]:
                return sp.Piecewise((value, sp.Ne(condition, 0)), (otherwise, True))
            case "over", [body, *limits]:
                return (sp.Sum if node.name == "sum" else sp.Product)(body, tuple(limits))
            case "integral", [body, *limits]:
                return sp.Integral(body, tuple(limits))
            case "limit", [body, variable, place]:
                return sp.Limit(body, variable, place, node.name or ("+" if place.is_infinite else "+-"))
        return _CONSTANTS.get(node.name, sp.nan)

    def symbol(self, name: str) -> sp.Symbol:
        """A bound variable is named `#k` if it counts, and `#x` otherwise."""
        domain = self.domains.get(name, Domain(None, None, whole=name.startswith("#k")))
        facts = {"integer" if domain.whole else "real": True}
        if domain.low is not None and domain.low >= 0:
            facts["nonnegative" if domain.low == 0 and domain.ends[0] == "[" else "positive"] = True
        if domain.high is not None and domain.high <= 0:
            facts["nonpositive" if domain.high == 0 and domain.ends[1] == "]" else "negative"] = True
        return sp.Symbol(name, **facts)

    def power(self, base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
        return base**exponent

    def call(self, name: str, operand: sp.Expr) -> sp.Expr:
        return FUNCTIONS[name](operand)
