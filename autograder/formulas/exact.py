"""Exact proofs of identities, by bringing the difference of two formulas to the zero polynomial.

Each exponential, logarithm and other function becomes an unknown of a rational function over FLINT's
polynomials. Logarithms are split along the factors of their arguments, sines become exponentials, roots
are reduced by their defining equations, and absolute values are tried with both signs. A success is a proof
wherever both formulas are real; a failure says nothing. All work is bounded by the size of the polynomials.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpz

from autograder.formulas import tree
from autograder.formulas.domains import Domain
from autograder.formulas.tree import Node

_UNKNOWNS = 24
_MAX_SIZE = 400
_MAX_TERMS = 200
_MAX_DEGREE = 64
_MAX_ATTEMPTS = 24
_RING = fmpq_mpoly_ctx.get([f"t{i}" for i in range(_UNKNOWNS)], "lex")
_GENERATORS = _RING.gens()
_ONE = _RING.constant(1)


class _GiveUp(Exception):
    pass


class _FinerRoot(Exception):
    """e^(x/2) turned up after e^x had been made an unknown."""


class _BothSigns(Exception):
    """A polynomial's sign is needed, and the domain does not fix it."""


@dataclass(frozen=True)
class _Ratio:
    top: fmpq_mpoly
    bottom: fmpq_mpoly

    @classmethod
    def of(cls, top: fmpq_mpoly, bottom: fmpq_mpoly = _ONE) -> "_Ratio":
        if bottom.is_zero() or not _is_small(top) or not _is_small(bottom):
            raise _GiveUp
        if not bottom.is_one():
            common = top.gcd(bottom)
            common *= bottom.leading_coefficient() / common.leading_coefficient()
            top, bottom = top / common, bottom / common
        return cls(top, bottom)

    def __add__(self, other: "_Ratio") -> "_Ratio":
        return _Ratio.of(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __mul__(self, other: "_Ratio") -> "_Ratio":
        return _Ratio.of(self.top * other.top, self.bottom * other.bottom)

    def __pow__(self, exponent: int) -> "_Ratio":
        if abs(exponent) > _MAX_DEGREE:
            raise _GiveUp
        base, result = self if exponent > 0 else _Ratio.of(self.bottom, self.top), _constant(1)
        for _ in range(abs(exponent)):
            result *= base
        return result


def _is_small(polynomial: fmpq_mpoly) -> bool:
    return (
        len(polynomial) <= _MAX_TERMS
        and polynomial.total_degree() <= _MAX_DEGREE
        and all(c.height_bits() <= tree.MAX_NUMBER_BITS for c in polynomial.coeffs())
    )


def _constant(value: Fraction | fmpq | int) -> _Ratio:
    return _Ratio(_RING.constant(fmpq(value.numerator, value.denominator)), _ONE)


def proves(left: Node, right: Node, domains: Mapping[str, Domain]) -> bool:
    """Both formulas are expanded, and known to be real somewhere."""
    if left == right:
        return True
    if left.size + right.size > _MAX_SIZE:
        return False
    roots: dict[str, int] = {}
    cases: list[dict[str, int]] = [{}]
    for _ in range(_MAX_ATTEMPTS):
        try:
            if not _Field(domains, roots, cases[-1]).is_zero(tree.add(left, tree.neg(right))):
                return False
        except _GiveUp:
            return False
        except _FinerRoot:
            continue
        except _BothSigns as needed:
            signs = cases.pop()
            cases += [signs | {needed.args[0]: sign} for sign in (1, -1)]
        else:
            cases.pop()
            if not cases:
                return True
    return False


class _Field:
    """The unknowns of one attempt. Each has a label that names it in every attempt."""

    def __init__(self, domains: Mapping[str, Domain], roots: dict[str, int], signs: dict[str, int]) -> None:
        self.domains, self.roots, self.signs = domains, roots, signs
        self.unknowns: dict[str, fmpq_mpoly] = {}
        self.positive: set[str] = {"pi"}
        self.logarithms: dict[str, fmpq_mpoly] = {}
        """For the label of ln|f|, the polynomial f."""
        self.exponents: dict[str, _Ratio] = {}
        """For the label of e^u, u."""
        self.relations: list[fmpq_mpoly] = []

    def is_zero(self, node: Node) -> bool:
        remainder = self.convert(node).top
        for relation in reversed(self.relations):
            if (
                not _is_small(remainder)
                or len(relation) ** max(int(remainder.total_degree()) // 2, 0) > 10**5
            ):
                raise _GiveUp
            remainder %= relation
        return remainder.is_zero()

    def unknown(self, label: str) -> _Ratio:
        if label not in self.unknowns:
            if len(self.unknowns) == _UNKNOWNS or len(label) > 2000:
                raise _GiveUp
            # Later unknowns lead in the ring's order, so that dividing by a relation removes its newest.
            self.unknowns[label] = _GENERATORS[-1 - len(self.unknowns)]
        return _Ratio(self.unknowns[label], _ONE)

    def powers(self, monomial: tuple[int, ...]) -> dict[str, int]:
        return {label: int(k) for label, k in zip(self.unknowns, reversed(monomial), strict=False) if k}

    def label(self, polynomial: fmpq_mpoly) -> str:
        return " + ".join(sorted(f"{c}*{sorted(self.powers(m).items())}" for m, c in polynomial.terms()))

    def name(self, value: _Ratio) -> str:
        return f"{self.label(value.top)} / {self.label(value.bottom)}"

    def convert(self, node: Node) -> _Ratio:
        if (value := node.rational) is not None:
            return _constant(value)
        if not node.args:
            return self.exp(_constant(1)) if node == tree.E else self.unknown(node.name)
        if node.op == "pow":
            return self.power(*node.args)
        first, *rest = map(self.convert, node.args)
        if node.op == "call":
            return self.call(node.name, first)
        for other in rest:
            first = first + other if node.op == "add" else first * other ** (1 if node.op == "mul" else -1)
        return first * _constant(-1) if node.op == "neg" else first

    def power(self, base: Node, exponent: Node) -> _Ratio:
        if base == tree.E:
            return self.exp(self.convert(exponent))
        value, exact = self.convert(base), exponent.rational
        if exact is not None and exact.denominator == 1:
            if abs(exact) > _MAX_DEGREE:
                return self.unknown(f"({self.name(value)})^{exact}")
            return value**exact.numerator
        # A fractional power is real only for a base from 0 up, but (-2)^n is not e^(n ln 2).
        if exact is None and self.sign(value) < 0:
            raise _GiveUp
        return self.exp(self.convert(exponent) * self.ln(value))

    def call(self, name: str, argument: _Ratio) -> _Ratio:
        if name == "ln":
            return self.ln(argument)
        if name == "abs":
            return argument * _constant(self.sign(argument))
        if name not in ("sin", "cos"):
            return self.unknown(f"{name}({self.name(argument)})")
        if "√-1" not in self.unknowns:
            self.relations.append(self.unknown("√-1").top ** 2 + 1)
        i = self.unknown("√-1")
        turn, minus = self.exp(i * argument), _constant(-1)
        twice = turn + turn**-1 if name == "cos" else (turn + minus * turn**-1) * minus * i
        return twice * _constant(Fraction(1, 2))

    def factors(self, value: _Ratio) -> tuple[fmpq, list[tuple[fmpq_mpoly, int]]]:
        if "√-1" in self.unknowns or value.top.is_zero() or len(value.top) + len(value.bottom) > 40:
            raise _GiveUp
        (top, above), (bottom, below) = value.top.factor(), value.bottom.factor()
        return top / bottom, [(f, int(k)) for f, k in above] + [(f, -int(k)) for f, k in below]

    def ln(self, value: _Ratio) -> _Ratio:
        content, factors = self.factors(value)
        if content.height_bits() > 48:
            raise _GiveUp
        for whole, side in ((content.p, 1), (content.q, -1)):
            factors += [(_RING.constant(prime), side * k) for prime, k in fmpz(abs(whole)).factor()]
        total = _constant(0)
        for factor, count in factors:
            logarithm = next((u for name, u in self.exponents.items() if self.unknowns[name] == factor), None)
            if logarithm is None:
                label = f"ln|{self.label(factor)}|"
                self.logarithms[label] = factor
                logarithm = self.unknown(label)
            total += logarithm * _constant(count)
        return total

    def exp(self, exponent: _Ratio) -> _Ratio:
        result = _constant(1)
        for monomial, coefficient in exponent.top.terms():
            unit = _Ratio.of(_RING.term(1, monomial), exponent.bottom)
            if abs(coefficient) > _MAX_DEGREE:
                unit, coefficient = unit * _constant(abs(coefficient)), coefficient / abs(coefficient)
            label = f"exp({self.name(unit)})"
            root = self.roots.setdefault(label, int(coefficient.q))
            if root % coefficient.q:
                self.roots[label] = math.lcm(root, int(coefficient.q))
                raise _FinerRoot
            result *= self.exp_of_unit(label, unit, root) ** int((coefficient * root).p)
        return result

    def exp_of_unit(self, label: str, unit: _Ratio, root: int) -> _Ratio:
        """e^(unit/root)."""
        if root > _MAX_DEGREE:
            raise _GiveUp
        size = None
        for name, factor in self.logarithms.items():
            if unit == self.unknown(name):
                size = factor * self.factor_sign(factor)
        if size is not None and root == 1:
            return _Ratio(size, _ONE)
        if label not in self.unknowns:
            generator = self.unknown(label)
            self.positive.add(label)
            self.exponents[label] = unit * _constant(Fraction(1, root))
            if size is not None:
                self.relations.append(generator.top**root - size)
        return self.unknown(label)

    def sign(self, value: _Ratio) -> int:
        content, factors = self.factors(value)
        return math.prod((self.factor_sign(f) for f, k in factors if k % 2), start=1 if content > 0 else -1)

    def factor_sign(self, factor: fmpq_mpoly) -> int:
        terms = [(self.powers(monomial), Fraction(int(c.p), int(c.q))) for monomial, c in factor.terms()]
        if all(c > 0 and all(k % 2 == 0 or self.is_positive(n) for n, k in m.items()) for m, c in terms):
            return 1
        names = {name for powers, _ in terms for name in powers}
        if len(names) == 1 and factor.total_degree() == 1 and (domain := self.domains.get(names.pop())):
            slope = next(c for powers, c in terms if powers)
            zero = -sum(c for powers, c in terms if not powers) / slope
            above = domain.low is not None and zero <= domain.low
            if above or (domain.high is not None and zero >= domain.high):
                return 1 if above == (slope > 0) else -1
        if (label := self.label(factor)) not in self.signs:
            raise _BothSigns(label)
        return self.signs[label]

    def is_positive(self, label: str) -> bool:
        domain = self.domains.get(label)
        return label in self.positive if domain is None else domain.low is not None and domain.low >= 0
