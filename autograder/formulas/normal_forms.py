"""Normal forms that see through reordering and padding, but not through real algebra.

Nothing is multiplied out or put over a common denominator, and no law of exp or ln is applied.
"""

import math
from collections import Counter, defaultdict
from enum import IntEnum
from fractions import Fraction
from functools import lru_cache

from autograder.formulas import tree
from autograder.formulas.tree import Node

Factors = tuple[tuple[Node, int], ...]
Term = tuple[Fraction, Factors]
"""A number times bases with whole exponents."""

_MAX_EXPONENT = 12


class Level(IntEnum):
    REORDER = 0
    CANCEL = 1
    """Also drops `+ a - a` and `* a / a`."""
    MERGE = 2
    """Also turns `a^2 / a` into `a`."""


def reordered(node: Node) -> Node:
    return normal_form(node, Level.REORDER)


@lru_cache(maxsize=4096)
def normal_form(node: Node, level: Level) -> Node:
    return build(term(node, level))


@lru_cache(maxsize=4096)
def unpadded(node: Node, level: Level) -> Node:
    """The normal form of a whole line, also without a function and its inverse around it, or e^a e^-a in it."""
    coefficient, factors = term(node, level)
    exponents = {base: term(base.args[1], level) for base, _ in factors if base.args[:1] == (tree.E,)}
    signed = {
        base: (exponents[base][0] * count, exponents[base][1]) for base, count in factors if base in exponents
    }
    paired = {base for base, (size, rest) in signed.items() if (-size, rest) in signed.values()}
    node = build((coefficient, tuple(factor for factor in factors if factor[0] not in paired) or factors))
    match node:
        case (
            Node(op="pow", args=(tree.E, Node(op="call", name="ln", args=(inner,))))
            | Node(op="call", name="ln", args=(Node(op="pow", args=(tree.E, inner)),))
            | Node(op="call", name="sqrt", args=(Node(op="pow", args=(inner, tree.TWO)),))
            | Node(op="call", name="abs", args=(inner,))
        ):
            return unpadded(inner, level)
    return node


def without_common_factor(total: Node) -> Node:
    """`2a + 2ab` becomes `1 + b`."""
    terms = _signed_terms(normal_form(total, Level.CANCEL), Level.CANCEL)
    if len(terms) == 1 and len(terms[0][1]) == 1 and terms[0][1][0][0].op == "add":
        terms = _signed_terms(terms[0][1][0][0], Level.CANCEL)
    if len(terms) < 2:
        return total
    common = set.intersection(*(set(factors) for _, factors in terms))
    rest = [build((own, tuple(f for f in factors if f not in common))) for own, factors in terms]
    return build((Fraction(1), term(tree.add(*rest), Level.CANCEL)[1]))


def build(product: Term) -> Node:
    coefficient, factors = product
    nodes = [base if exponent == 1 else tree.power(base, tree.number(exponent)) for base, exponent in factors]
    return tree.mul(*nodes) if coefficient == 1 else tree.mul(tree.number(coefficient), *nodes)


@lru_cache(maxsize=8192)
def term(node: Node, level: Level) -> Term:
    if (value := node.rational) is not None:
        return value, ()
    match node.op, node.args:
        case "add", _:
            return _sum(node, level)
        case "neg", (operand,):
            coefficient, factors = term(operand, level)
            return -coefficient, factors
        case "mul", operands:
            return _product([term(operand, level) for operand in operands], level)
        case "div", (top, bottom):
            return _atom(node) if _is_part_of_whole(top, bottom) else _quotient(top, bottom, level)
        case "pow", (base, exponent):
            return _power(base, exponent, level)
        case "matmul", factors:
            return _matrix_product([term(factor, level) for factor in factors], level)
        case "transpose", (operand,):
            coefficient, own = term(operand, level)
            return coefficient, ((tree.transpose(build((Fraction(1), own))), 1),)
        case op, (_, _, *limits) if op in tree.BINDERS and (op != "integral" or limits):
            return _binder(node, level)
        case "compare", _ if node.name in "=≠":
            return _atom(
                node.with_args(tuple(sorted((normal_form(arg, level) for arg in node.args), key=repr)))
            )
        case "derivative", (operand,):
            inner = normal_form(operand, level)
            if inner.op == "call" and inner.args == (tree.variable(node.name),):
                return _atom(tree.call(inner.name, *inner.args, primes=inner.primes + 1))
    return _atom(node.map(lambda arg: normal_form(arg, level)))


def summands(node: Node, sign: int = 1) -> list[tuple[int, Node]]:
    if node.op == "add":
        return [summand for arg in node.args for summand in summands(arg, sign)]
    return summands(node.args[0], -sign) if node.op == "neg" else [(sign, node)]


def _atom(node: Node) -> Term:
    return Fraction(1), ((node, 1),)


def _product(terms: list[Term], level: Level) -> Term:
    coefficient, above, below = Fraction(1), Counter[Node](), Counter[Node]()
    for number, factors in terms:
        coefficient *= number
        for base, exponent in factors:
            (above if exponent > 0 else below)[base] += abs(exponent)
    for base in above.keys() & below.keys():
        if level == Level.MERGE or (level == Level.CANCEL and above[base] == below[base]):
            common = min(above[base], below[base])
            above[base] -= common
            below[base] -= common
    found = [*(+above).items(), *((base, -exponent) for base, exponent in (+below).items())]
    return coefficient, tuple(sorted(found, key=repr)) if coefficient else ()


def _matrix_product(terms: list[Term], level: Level) -> Term:
    factors = [build((Fraction(1), own)) for _, own in terms]
    factors = [part for factor in factors for part in (factor.args if factor.op == "matmul" else [factor])]
    kept = [factor for factor in factors if level == Level.REORDER or factor.name != "eye"] or factors[:1]
    coefficient = math.prod((own for own, _ in terms), start=Fraction(1))
    return coefficient, ((Node("matmul", tuple(kept)) if kept[1:] else kept[0], 1),)


def _binder(node: Node, level: Level) -> Term:
    """The letter of a bound variable makes no difference, and a factor may stand inside a sum or before it."""
    body, variable, *limits = node.args
    bound = tree.variable(f"#{_nesting(body)}")
    coefficient, factors = term(tree.substitute(body, {variable.name: bound}), level)
    if node.name != "sum":
        coefficient, factors = _atom(build((coefficient, factors)))
    outside = tuple(factor for factor in factors if node.name == "sum" and bound.name not in factor[0].free)
    inside = build((Fraction(1), tuple(factor for factor in factors if factor not in outside)))
    whole = node.with_args((inside, bound, *(normal_form(limit, level) for limit in limits)))
    return _product([(coefficient, outside), _atom(whole)], level)


def _nesting(node: Node) -> int:
    return (node.op in tree.BINDERS) + max(map(_nesting, node.args), default=0)


def _raised(product: Term, exponent: int) -> Term:
    return product[0] ** exponent, tuple((base, own * exponent) for base, own in product[1])


def _quotient(top: Node, bottom: Node, level: Level) -> Term:
    above, below = term(top, level), term(bottom, level)
    # Dividing by a fraction is a step of its own, unless that very fraction stands above it.
    nested = any(exponent < 0 for _, exponent in below[1])
    if not below[0] or (nested and not (level == Level.CANCEL and set(below[1]) <= set(above[1]))):
        below = _atom(build(below))
    return _product([above, _raised(below, -1)], level)


def _power(base: Node, exponent: Node, level: Level) -> Term:
    (count, rest), inner = term(exponent, level), term(base, level)
    small = tree.bit_length(inner[0]) * _MAX_EXPONENT < tree.MAX_NUMBER_BITS
    if rest or count.denominator > 1 or abs(count) > _MAX_EXPONENT or not small:
        # The sign comes out of a high power too: (2 - x)^5000 is (x - 2)^5000.
        flip = not rest and count.denominator == 1 and inner[0] < 0
        power = tree.power(build((-inner[0] if flip else inner[0], inner[1])), build((count, rest)))
        return Fraction(-1 if flip and count % 2 else 1), ((power, 1),)
    product = _quotient(tree.ONE, base, level) if count < 0 else inner
    return _product([_raised(product, abs(count.numerator))], level)


def _signed_terms(node: Node, level: Level) -> list[Term]:
    found: list[Term] = []
    for sign, summand in summands(node):
        coefficient, factors = term(summand, level)
        if abs(coefficient) == 1 and len(factors) == 1 and factors[0][0].op == "add" and factors[0][1] == 1:
            found += [(sign * coefficient * own, rest) for own, rest in _signed_terms(factors[0][0], level)]
        elif coefficient:
            found.append((sign * coefficient, factors))
    return found


def _sum(node: Node, level: Level) -> Term:
    terms = _signed_terms(node, level)
    alike: dict[Factors, list[Fraction]] = defaultdict(list)
    for coefficient, factors in terms:
        alike[factors].append(coefficient)
    cancels = any(not sum(group) for group in alike.values())
    collects = any(len(group) > 1 and sum(group) not in (0, *group) for group in alike.values())
    # A sum in which some terms cancel and others add up is the result of multiplying out, not padding.
    if level > Level.REORDER and not (cancels and collects):
        terms = [(sum(group, Fraction(0)), factors) for factors, group in alike.items() if sum(group)]
    if len(terms) < 2:
        return terms[0] if terms else (Fraction(0), ())
    terms.sort(key=lambda product: (repr(product[1]), abs(product[0])))
    content = terms[0][0]
    return content, ((tree.add(*(build((own / content, factors)) for own, factors in terms)), 1),)


def _is_part_of_whole(top: Node, bottom: Node) -> bool:
    """`(1+a-a)/(1+a)` is about to be split, and `p/(p+1-p)` has just been expanded: neither is padding."""
    if "add" not in (top.op, bottom.op):
        return False
    part, whole = sorted((set(_signed_terms(side, Level.REORDER)) for side in (top, bottom)), key=len)
    return part < whole and any(factors and (-coefficient, factors) in whole for coefficient, factors in part)
