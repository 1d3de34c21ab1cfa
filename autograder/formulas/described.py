"""From what the runner described, which may be forged, to text and trees."""

import math
from fractions import Fraction

from autograder.formulas import tree
from autograder.formulas.calculus import expand
from autograder.formulas.describing import MAX_DEPTH, MAX_PARTS, MAX_STEPS
from autograder.formulas.errors import ReadError
from autograder.formulas.functions import apply_function
from autograder.formulas.printing import text_name
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import Vocabulary, canonical

Written = str | Node


class Malformed(ValueError):
    """Data that our runner does not produce."""


def _require_plain(described: object) -> None:
    """A description holds lists, strings and numbers alone. An array could not even be compared with a tag."""
    if isinstance(described, list):
        for part in described:
            _require_plain(part)
    elif not isinstance(described, str | int | float | None):
        raise Malformed


def formula_from(described: object, vocabulary: Vocabulary) -> Written:
    _require_plain(described)
    match described:
        case ["text", str(text)]:
            return text
        case ["tuple", [["fraction" | "float", *_], _, *_]]:
            raise ReadError("tuple", mistake="decimal_comma")
        case ["tuple" | "list" as kind, list()]:
            raise ReadError("type", name=kind)
        case ["equation", _, right]:
            described = right
    return _Converter(vocabulary).convert(described)


def steps_from(described: object, vocabulary: Vocabulary) -> tuple[Written, ...]:
    _require_plain(described)
    match described:
        case ["list" | "tuple", list(steps)]:
            if len(steps) > MAX_STEPS:
                raise ReadError("too-many-steps", limit=MAX_STEPS)
        case _:
            steps = [described]
    chain: list[Written] = []
    for step in steps:
        match step:
            case ["equation", left, right]:
                first, second = formula_from(left, vocabulary), formula_from(right, vocabulary)
                chain += [second] if chain[-1:] == [first] else [first, second]
            case _:
                chain.append(formula_from(step, vocabulary))
    return tuple(chain)


class _Converter:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.parts = 0

    def convert(self, item: object, depth: int = 0) -> Node:
        self.parts += 1
        if depth > MAX_DEPTH or self.parts > MAX_PARTS:
            raise ReadError("too-complex")
        match item:
            case ["fraction", int(numerator), int(denominator)] if denominator > 0:
                return tree.number(Fraction(numerator, denominator))
            case ["float", float(value)]:
                if not math.isfinite(value):
                    raise ReadError("not-finite", value=repr(value))
                return tree.number(Fraction(repr(value)), repr(value), "float")
            case ["constant", "e" | "pi" as name]:
                return Node("constant", name=name)
            case ["symbol", str(name)]:
                return self.symbol(name)
            case ["other", str(name)]:
                raise ReadError("type", name=name[:40])
            case ["large"]:
                raise ReadError("too-complex")
            case ["call", str(name), *items]:
                return self.call(name, [self.convert(arg, depth + 1) for arg in items])
            case ["subs", operand, str(name), value]:
                return self.substituted(operand, name, self.convert(value, depth + 1), depth)
            case ["add" | "mul" | "pow" as op, *items] if len(items) == 2 or (items and op != "pow"):
                return _arithmetic(op, [self.convert(arg, depth + 1) for arg in items])
        raise Malformed

    def symbol(self, name: str) -> Node:
        kind, meaning = self.vocabulary.meanings.get(canonical(name[:40]), ("", ""))
        if kind in ("variable", "constant"):
            return Node(kind, name=meaning)
        if not self.vocabulary.variables:
            raise ReadError("unknown-name-in-value", name=name[:40])
        names = ", ".join(map(text_name, self.vocabulary.variables))
        raise ReadError("unknown-name", name=name[:40], variables=names)

    def call(self, name: str, args: list[Node]) -> Node:
        kind, meaning = self.vocabulary.meanings.get(canonical(name[:40]), ("", ""))
        if kind != "function":
            raise ReadError("unknown-function", name=name[:40])
        if (node := apply_function(meaning, args, self.vocabulary)) is None:
            raise ReadError("arguments", name=name[:40])
        return node

    def substituted(self, operand: object, name: str, value: Node, depth: int) -> Node:
        """SymPy writes σ'(-x) as the derivative of σ(t) by t, at t = -x."""
        outer, name = self.vocabulary, canonical(name[:40]) or "t"
        self.vocabulary = outer.with_variables([*outer.variables, name])
        node = self.convert(operand, depth + 1)
        self.vocabulary = outer
        calls = frozenset(part.name for part in node.parts if part.op == "call")
        return tree.substitute(expand(node, outer, calls), {name: value})


def _arithmetic(op: str, args: list[Node]) -> Node:
    """SymPy has no minus and no fraction bar. They are put back, to show the formula as people write it."""
    if op == "add":
        return tree.add(*sorted(args, key=lambda term: term.op == "neg"))
    if op == "pow":
        base, exponent = args
        if base != tree.E and exponent.op == "neg" and exponent.args[0].op == "number":
            return tree.div(
                tree.ONE, base if exponent.args[0] == tree.ONE else tree.power(base, exponent.args[0])
            )
        return tree.power(base, exponent)
    negative = sum(arg.op == "neg" for arg in args) % 2
    factors = [arg.args[0] if arg.op == "neg" else arg for arg in args]
    above = [factor.args[0] if factor.op == "div" else factor for factor in factors]
    below = [factor.args[1] for factor in factors if factor.op == "div"]
    product = tree.mul(*(factor for factor in above if factor != tree.ONE))
    product = tree.div(product, tree.mul(*below)) if below else product
    return tree.neg(product) if negative else product
