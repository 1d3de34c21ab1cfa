"""From what the runner described, which may be forged, to text and trees."""

import math
from fractions import Fraction

from autograder.formulas import printing, tree
from autograder.formulas.calculus import expand
from autograder.formulas.describing import MAX_DEPTH, MAX_PARTS, MAX_STEPS, describe
from autograder.formulas.errors import ReadError
from autograder.formulas.functions import apply_function
from autograder.formulas.reading import Written, parse
from autograder.formulas.tree import Node
from autograder.formulas.unknown_names import not_a_variable
from autograder.formulas.vocabulary import COMPOUND, SCALAR, VARIABLE_NAME, Vocabulary, canonical

_EXACT_DIGITS = 8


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
        case ["tuple" | "list", list()] if vocabulary.result not in (None, SCALAR):
            pass
        case ["tuple", [["fraction" | "float", *_], _, *_]]:
            raise ReadError("tuple", mistake="decimal_comma")
        case ["tuple" | "list" as kind, list()]:
            raise ReadError("type", name=kind)
        case ["equation", _, right]:
            described = right
    return tree_from(described, vocabulary)


def tree_from(described: object, vocabulary: Vocabulary) -> Node:
    """The tree as it is written, with its names not yet checked."""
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


def as_text(expression: object) -> str:
    """An author's SymPy expression or equation, as it could have been typed."""
    described = describe(expression)
    sides = described[1:] if described[0] == "equation" else [described]
    nodes = [_Converter(Vocabulary(), any_function=True).convert(side) for side in sides]
    for part in (part for node in nodes for part in node.parts):
        if part.op == "float" and len(part.name.partition("e")[0].strip("0.")) > _EXACT_DIGITS:
            raise ValueError(f"{part.name} is rounded; write it with sympy.Rational")
    return " = ".join(map(printing.text, nodes))


class _Converter:
    def __init__(self, vocabulary: Vocabulary, any_function: bool = False) -> None:
        self.vocabulary, self.any_function = vocabulary, any_function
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
            case ["constant", "e" | "pi" | "∞" as name] if depth or name != "∞":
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
            case ["text", str(text)]:
                return parse(text.strip(), self.vocabulary)[0]
            case ["list" | "tuple", [_, *_] as items]:
                return Node("list", tuple(self.convert(arg, depth + 1) for arg in items))
            case [str(kind), *items] if items:
                return self.compound(kind, items, depth + 1)
        raise Malformed

    def compound(self, kind: str, items: list[object], depth: int) -> Node:
        label = items.pop(0) if isinstance(items[0], str) else ""
        match kind, label, [self.convert(item, depth) for item in items]:
            case "equation", "", [left, right]:
                return tree.relation("=", left, right)
            case "relation", "≠" | "<" | "≤" | ">" | "≥" as name, [left, right]:
                return tree.relation(name, left, right)
            case "or", "", [_, *_] as conditions:
                return tree.relation(">", tree.add(*conditions), tree.ZERO)
            case "matmul", "", [_, *_] as factors:
                return tree.signed_product(factors, "@" * (len(factors) - 1))
            case "entry", "", [_, _] | [_, _, _] as args:
                return Node("entry", tuple(args))
            case "limit", "" | "+" | "-" as side, [body, Node(op="variable") as variable, place]:
                return Node("limit", (body, variable, place), side)
            case "each", "", [body, Node(op="variable") as variable, operand]:
                return tree.substitute(_entry_by_entry(body), {variable.name: operand})
        raise Malformed

    def symbol(self, name: str) -> Node:
        kind, meaning = self.vocabulary.meanings.get(canonical(name[:40]), ("", ""))
        if kind == "variable" or (kind == "constant" and not self.any_function):
            return Node(kind, name=meaning)
        if not VARIABLE_NAME.fullmatch(bound := canonical(name[:40]).lstrip("_")):
            raise not_a_variable(name[:40], self.vocabulary)
        return (
            tree.ANY_CONSTANT
            if self.vocabulary.antiderivative and bound in ("C", "c")
            else tree.variable(bound)
        )

    def call(self, name: str, args: list[Node]) -> Node:
        kind, meaning = self.vocabulary.meanings.get(canonical(name[:40]), ("", ""))
        if kind != "function" and name in COMPOUND:
            kind, meaning = "function", name
        if kind != "function" and self.any_function:
            return tree.call(name, *args)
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
        if not tree.is_scalar(node):
            raise ReadError("type", name="Subs")
        return tree.substitute(expand(node, outer, calls), {name: value})


def _entry_by_entry(node: Node) -> Node:
    args = tuple(map(_entry_by_entry, node.args))
    if node.op in ("mul", "pow"):
        return Node(node.op, args, "⊙" * (len(args) - 1))
    return node.with_args(args)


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
