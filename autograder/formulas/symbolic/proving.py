"""Proofs of identities: SymPy brings the difference of two formulas to 0.

Functions are rewritten with an aim: logarithms and roots are split along the factors of their arguments, sines
become exponentials, and absolute values are tried with both signs. Then the numerator is multiplied out. A
success is a proof wherever both formulas are real; a failure says nothing. What is too large to rewrite
becomes an unknown function, and the multiplications are counted, so the work is bounded by size alone.
"""

from collections.abc import Mapping
from itertools import product

import sympy as sp

from autograder.formulas import tree
from autograder.formulas.domains import Domain
from autograder.formulas.symbolic.translation import Translation
from autograder.formulas.tree import Node

_MAX_PARTS = 300
_MAX_MULTIPLICATIONS = 3000
_MAX_DEGREE = 24
_MAX_FACTORED_TERMS = 16
_MAX_UNKNOWNS = 8
_MAX_BITS = 48
_MAX_ATTEMPTS = 16
_MAX_FACTORIAL = 200


class _GiveUp(Exception):
    pass


def proves(left: Node, right: Node, domains: Mapping[str, Domain]) -> bool:
    """Both formulas are expanded, and known to be real somewhere."""
    if len(left.parts) + len(right.parts) > _MAX_PARTS or left.size + right.size > 10 * _MAX_PARTS:
        return False
    difference = tree.add(left, tree.neg(right))
    pending: list[dict[sp.Expr, int]] = [{}]
    try:
        for _ in range(_MAX_ATTEMPTS):
            assumed = pending.pop()
            proof = _Proof(domains, dict(assumed))
            found = proof(difference)
            if proof.is_zero(found):
                if not pending:
                    return True
            elif proof.signs != assumed:  # A logarithm or root told the sign of a factor after it was needed.
                pending.append(proof.signs)
            elif proof.open_signs:
                pending += [assumed | {proof.open_signs[0]: sign} for sign in (1, -1)]
            else:
                break
    except (_GiveUp, ArithmeticError, ValueError, TypeError, sp.BasePolynomialError):
        pass
    return False


def _unknown(name: str, *args: sp.Expr, positive: bool | None = None) -> sp.Expr:
    return sp.Function(name, real=True, positive=positive)(*args)


def _is_small(expression: sp.Expr, most: int = 2**_MAX_BITS) -> bool:
    """Whether a function can be applied to it without SymPy working out something huge."""
    if any(max(abs(number.p), number.q) > most for number in expression.atoms(sp.Rational)):
        return False
    constant = expression.as_independent(*expression.free_symbols, as_Add=True)[0]
    return not constant.is_number or bool(abs(constant.evalf(5)) <= most)


def _has_low_degree(expression: sp.Expr) -> bool:
    exponents = [power.exp for power in expression.atoms(sp.Pow, sp.exp)]
    return all(_is_small(exponent, _MAX_DEGREE) for exponent in exponents)


def _factored(polynomial: sp.Expr) -> sp.Expr:
    if not polynomial.is_Add or len(polynomial.args) > _MAX_FACTORED_TERMS:
        return polynomial
    if not _has_low_degree(polynomial) or not _is_small(polynomial):
        return polynomial
    # To SymPy, e^(x/2) and e^x have nothing to do with each other.
    powers = {power: power.exp.as_coeff_Mul(rational=True) for power in polynomial.atoms(sp.exp)}
    root = sp.ilcm(1, 1, *(number.q for number, _ in powers.values()))
    units = {rest: sp.Dummy(positive=True) for _, rest in sp.ordered(powers.values())}
    plain = polynomial.xreplace(
        {power: units[rest] ** (number * root) for power, (number, rest) in powers.items()}
    )
    if not _has_low_degree(plain) or len(sp.Poly(plain).gens) > _MAX_UNKNOWNS:
        return polynomial
    return sp.factor(plain).xreplace({unit: sp.exp(rest / root) for rest, unit in units.items()})


class _Proof(Translation):
    def __init__(self, domains: Mapping[str, Domain], signs: dict[sp.Expr, int]) -> None:
        super().__init__(domains)
        self.signs = signs
        """Of factors, wherever the formulas are real."""
        self.open_signs: list[sp.Expr] = []
        self.conditional = False
        self.multiplications = 0

    def translate(self, node: Node) -> sp.Expr:
        if node in (tree.UNDEFINED, tree.UNKNOWN, tree.INFINITY):
            if not self.conditional or node != tree.UNDEFINED:
                raise _GiveUp
            return _unknown("undefined", 0)
        if node.op not in ("compare", "cases", "over"):
            found = super().translate(node)
            if found.has(sp.zoo, sp.nan) or not _has_low_degree(found):
                return self.hide_powers(found)
            return found
        outside, self.conditional = self.conditional, True
        args = [self.fraction(self(arg)) for arg in node.args]
        self.conditional = outside
        if node.name == "sum" and args[0].is_polynomial(args[1]) and sp.degree(args[0], args[1]) <= 8:
            return sp.summation(args[0], tuple(args[1:]))
        return _unknown(node.op + node.name, *args)

    def hide_powers(self, expression: sp.Expr) -> sp.Expr:
        """Products and powers of powers may have made an exponent large."""
        if expression.has(sp.zoo, sp.nan):
            raise _GiveUp
        large = [power for power in expression.atoms(sp.Pow, sp.exp) if not _is_small(power.exp, _MAX_DEGREE)]
        return expression.xreplace({power: self.power(*power.as_base_exp()) for power in large})

    def multiplied_out(self, expression: sp.Expr) -> sp.Expr:
        if expression.is_Add:
            return sp.Add(*map(self.multiplied_out, expression.args))
        if expression.is_Mul:
            factors = list(map(self.multiplied_out, expression.args))
        elif (
            expression.is_Pow and expression.base.is_Add and expression.exp.is_Rational and expression.exp > 1
        ):
            if expression.exp > 4 * _MAX_DEGREE:
                raise _GiveUp
            whole, rest = divmod(expression.exp, 1)
            factors = [self.multiplied_out(expression.base)] * int(whole) + [expression.base**rest]
        else:
            return expression
        total = sp.S.One
        for factor in factors:
            pairs = list(product(sp.Add.make_args(total), sp.Add.make_args(factor)))
            self.multiplications += len(pairs) - 1
            if self.multiplications > _MAX_MULTIPLICATIONS:
                raise _GiveUp
            total = sp.Add(*(a * b for a, b in pairs))
        return total

    def parts(self, expression: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
        """The numerator and the denominator, multiplied out. Products of roots leave sums for a second round."""
        top, bottom = sp.together(expression).as_numer_denom()
        return self.multiplied_out(self.multiplied_out(top)), self.multiplied_out(self.multiplied_out(bottom))

    def factors(self, expression: sp.Expr) -> list[tuple[sp.Expr, sp.Expr]]:
        """Bases and exponents, with sums factored as far as their size allows."""
        found = []
        for factor in sp.Mul.make_args(sp.together(expression)):
            base, exponent = (factor, sp.S.One) if isinstance(factor, sp.exp) else factor.as_base_exp()
            if not base.is_Add or not exponent.is_Integer:
                found.append((base, exponent) if exponent.is_Integer else (factor, sp.S.One))
                continue
            for part, side in zip(self.parts(base), (1, -1), strict=True):
                for own in sp.Mul.make_args(_factored(part)):
                    root, count = own.as_base_exp() if own.is_Pow and own.exp.is_Integer else (own, 1)
                    found.append((root, count * side * exponent))
        merged: dict[sp.Expr, sp.Expr] = {}
        for base, exponent in found:
            merged[base] = merged.get(base, 0) + exponent
        return [(base, exponent) for base, exponent in merged.items() if exponent != 0]

    def fraction(self, expression: sp.Expr) -> sp.Expr:
        """One form for equal arguments: in lowest terms, with each term of the numerator over the denominator."""
        top, bottom = self.parts(expression)
        if bottom.is_Add:
            top, bottom = self.parts(sp.Mul(*(base**exponent for base, exponent in self.factors(expression))))
        return sp.Add(*(term / bottom for term in sp.Add.make_args(top)))

    def sign(self, factor: sp.Expr) -> int | None:
        """1 or -1 if the factor is never on the other side of 0."""
        if factor in self.signs:
            return self.signs[factor]
        # SymPy is not sure that e^(1/x) is positive, since x may be 0.
        plain = factor.xreplace({power: sp.Dummy(positive=True) for power in factor.atoms(sp.exp)})
        if plain.is_nonnegative or plain.is_nonpositive:
            return 1 if plain.is_nonnegative else -1
        symbol, *others = factor.free_symbols or [None]
        domain = self.domains.get(symbol.name) if symbol is not None and not others else None
        if (
            domain
            and factor.is_polynomial(symbol)
            and (slope := factor.diff(symbol)).is_Rational
            and slope != 0
        ):
            zero = -factor.subs(symbol, 0) / slope
            if zero.is_Rational and domain.low is not None and zero <= domain.low:
                return int(sp.sign(slope))
            if zero.is_Rational and domain.high is not None and zero >= domain.high:
                return -int(sp.sign(slope))
        return None

    def sizes(self, expression: sp.Expr, is_positive: bool) -> list[tuple[sp.Expr, sp.Expr]]:
        """The factors of the absolute value. If the whole must be positive, that may tell a factor's sign."""
        factors = self.factors(expression)
        odd = [base for base, exponent in factors if exponent % 2]
        open_signs = [base for base in odd if self.sign(base) is None]
        if is_positive and len(open_signs) == 1 and not self.conditional:
            self.signs[open_signs[0]] = sp.prod(self.sign(base) or 1 for base in odd)
        self.open_signs += [base for base, _ in factors if self.sign(base) is None]
        return [
            (sign * base if (sign := self.sign(base)) else _unknown("size", base, positive=True), exponent)
            for base, exponent in factors
        ]

    def power(self, base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
        if base is sp.E:
            return sp.Mul(*map(self.exponential, sp.Add.make_args(self.fraction(exponent))))
        if (
            exponent.is_Rational
            and _is_small(exponent, _MAX_DEGREE)
            and _is_small(base, 2**256 if exponent.is_Integer else 2**_MAX_BITS)
        ):
            if exponent.is_Integer:
                return base**exponent
            powers = [(size, count * exponent) for size, count in self.sizes(base, True)]
            return sp.Mul(*(sp.exp(a.exp * k) if isinstance(a, sp.exp) else a**k for a, k in powers))
        if exponent.is_Integer:
            return sp.Mul(*(self.high_power(own, count * exponent) for own, count in self.factors(base)))
        if base.is_positive or exponent.is_Rational:
            return self.power(sp.E, exponent * self.call("ln", base))
        # A negative base has whole powers, so its logarithm is no way to them.
        terms = [term.as_coeff_Mul() for term in sp.Add.make_args(self.fraction(exponent))]
        if not all(number.is_Integer and abs(number) <= _MAX_DEGREE for number, _ in terms):
            return _unknown("power", self.fraction(base), self.fraction(exponent))
        base = self.fraction(base)
        formal = [
            (base if rest == 1 else sp.Function("power")(base, rest)) ** number for number, rest in terms
        ]
        return sp.Mul(*formal)

    def high_power(self, base: sp.Expr, exponent: sp.Expr) -> sp.Expr:
        if base.could_extract_minus_sign():
            return (-1) ** (exponent % 2) * self.high_power(-base, exponent)
        return base if base == 1 else _unknown("power", base, abs(exponent)) ** sp.sign(exponent)

    def exponential(self, term: sp.Expr) -> sp.Expr:
        if _is_small(term, _MAX_DEGREE):
            return sp.exp(term)
        sign = -1 if term.could_extract_minus_sign() else 1
        return _unknown("exponential", sign * term, positive=True) ** sign

    def call(self, name: str, operand: sp.Expr) -> sp.Expr:
        if name == "abs":
            return sp.Mul(*(size**count for size, count in self.sizes(operand, False)))
        if name == "ln":
            return sp.Add(*(count * self.logarithm(size) for size, count in self.sizes(operand, True)))
        operand = self.fraction(operand)
        if not _is_small(operand, _MAX_FACTORIAL if name != "Gamma" or operand.is_Integer else _MAX_DEGREE):
            return operand if name == "nonzero" else _unknown(name, operand)
        found = super().call(name, operand)
        return sp.expand_func(found) if name == "Gamma" else found

    def logarithm(self, size: sp.Expr) -> sp.Expr:
        if isinstance(size, sp.exp):
            return size.exp
        if size.is_Pow and self.sign(size.base) == 1 and size.exp.is_Rational:
            return size.exp * self.logarithm(size.base)
        if not _is_small(size):
            return _unknown("ln", size)
        return (
            sp.expand_log(sp.log(size), factor=True)
            if not size.is_Rational
            else sp.Add(*(count * sp.log(prime) for prime, count in sp.factorrat(size).items()))
        )

    def is_zero(self, difference: sp.Expr) -> bool:
        waves = {wave: self.as_exponentials(wave) for wave in difference.atoms(sp.sin, sp.cos)}
        # An even power of an absolute value is that of its argument, whatever the sign.
        top = self.numerator(difference.xreplace(waves))
        even = [power for power in top.atoms(sp.Pow) if power.exp.is_even and str(power.base.func) == "size"]
        return bool(
            top == 0
            or (even and self.numerator(top.xreplace({p: p.base.args[0] ** p.exp for p in even})) == 0)
        )

    def as_exponentials(self, wave: sp.Expr) -> sp.Expr:
        turn = sp.Mul(*(sp.exp(sp.I * term) for term in sp.Add.make_args(wave.args[0])))
        return (turn + 1 / turn) / 2 if isinstance(wave, sp.cos) else (turn - 1 / turn) / (2 * sp.I)

    def numerator(self, expression: sp.Expr) -> sp.Expr:
        return self.multiplied_out(self.multiplied_out(sp.together(expression).as_numer_denom()[0]))
