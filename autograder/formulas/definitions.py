"""Finding an author's definitions in a line of a proof, where they stand written out."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product

from autograder.formulas import tree
from autograder.formulas.calculus import instance
from autograder.formulas.dependence import Dependence, Undecided, Unknown
from autograder.formulas.shapes import Level, build, shape, term
from autograder.formulas.tree import Node

_MAX_WRITINGS = 16


class Definitions:
    def __init__(self, dependence: Dependence) -> None:
        self.dependence = dependence
        self.vocabulary = dependence.space.vocabulary
        self.subjects = dependence.subjects
        self.folded = lru_cache(maxsize=2048)(self._folded)
        self._as_call = lru_cache(maxsize=2048)(self._find_call)
        self.writings = lru_cache(maxsize=2048)(self._writings)
        bodies = [form.body for name in self.subjects for form in self.vocabulary.forms_of(name)]
        self.ingredients = {name for body in bodies for name in _ingredients(self.helpers_written_out(body))}

    def helpers_written_out(self, node: Node) -> Node:
        """Defined functions that the proof is not about are mere abbreviations."""
        node = node.map(self.helpers_written_out)
        if node.op == "call" and node.name not in self.subjects and not node.primes:
            if forms := self.vocabulary.forms_of(node.name):
                return self.helpers_written_out(instance(forms[0], node.args))
        return node

    def _writings(self, node: Node) -> list[Node]:
        """The ways to write out the subjects in `node`; the first uses only the first definitions."""
        if not node.args:
            return [node]
        found = []
        for args in islice(product(*map(self.writings, node.args)), _MAX_WRITINGS):
            if node.op == "call" and node.name in self.subjects and not node.primes:
                forms = self.vocabulary.forms_of(node.name)
                found += [self.helpers_written_out(instance(form, args)) for form in forms]
            else:
                found.append(node.with_args(args))
        return found[:_MAX_WRITINGS]

    def shows_ingredients(self, line: Node) -> bool:
        """Whether the line uses what the definitions are made of, such as exp."""
        return not self.ingredients or bool(self.ingredients & _ingredients(line))

    def shown(self, calls: dict[Unknown, Node], lines: list[Node]) -> list[Unknown]:
        """The calls whose definition stands in the lines: a sum in it, or all of it, with the right value."""
        standing = {
            (part.op, key) for line in lines for part in line.walk() if part.args for key in self._keys(part)
        }
        return [
            unknown
            for unknown, call in calls.items()
            if any((op, key) in standing for op, mark in self._marks(call) for key in self._keys(mark))
        ]

    def _marks(self, call: Node) -> Iterator[tuple[str, Node]]:
        for form in self.vocabulary.forms_of(call.name):
            values = dict(zip(form.parameters, call.args, strict=True))
            for part in [part for part in form.body.walk() if part.op == "add"] or [form.body]:
                mark = tree.substitute(part, values)
                yield part.op, mark
                yield part.op, tree.power(mark, tree.TWO)

    def _keys(self, node: Node) -> list[float]:
        """Its value, and its value without a common numerical factor."""
        try:
            bare = build((term(tree.ONE, Level.CANCEL)[0], term(node, Level.CANCEL)[1]))
            return [abs(self.dependence.key(node)), *([abs(self.dependence.key(bare))] * (bare.op == "add"))]
        except Undecided:
            return []

    def _folded(self, node: Node, level: Level, side: int = 1) -> Node:
        """A shape with each literal first definition put back as a call: `a/(1+e^-x)^2` is a·σ(x)².

        `side` is -1 inside a denominator.
        """
        if node.op == "pow" and (exponent := tree.rational(node.args[1])) is not None:
            return tree.power(self.folded(node.args[0], level, side if exponent > 0 else -side), node.args[1])
        if node.op == "derivative":
            return self._folded_derivative(node, level)
        if node.op == "div":  # Only fractions that are a step of their own survive in a shape.
            return node
        return self._as_call(node, level, side) or node.map(lambda arg: self.folded(arg, level, side))

    def _find_call(self, node: Node, level: Level, side: int) -> Node | None:
        for name in sorted(self.subjects):
            form = self.vocabulary.forms_of(name)[0]
            body = term(self.helpers_written_out(form.body), level)
            single = len(body[1]) == 1 and abs(body[1][0][1]) == 1
            core, exponent = body[1][0] if single else (build(body), 1)
            if len(form.parameters) != 1 or node.op != core.op or (single and exponent != side):
                continue
            for argument in _arguments_in(node):
                coefficient, factors = term(tree.substitute(core, {form.parameters[0]: argument}), level)
                own_coefficient, own_factors = term(node, level)
                if factors == own_factors:
                    value = tree.div(tree.call(name, argument), tree.number(body[0] if single else 1))
                    scale = tree.number(own_coefficient / coefficient)
                    return tree.mul(scale, tree.power(value, tree.number(exponent)))
        return None

    def _folded_derivative(self, node: Node, level: Level) -> Node:
        """The derivative of σ in any disguise is still σ', as long as it is not carried out."""
        for name, argument in product(sorted(self.subjects), _arguments_in(node)):
            if self.vocabulary.arity(name) == 1:
                call = tree.call(name, argument, primes=1)
                for candidate in (call, tree.neg(call)):
                    if self._keys(tree.add(node, tree.neg(candidate)))[:1] == [0]:
                        return candidate
        return node.map(lambda arg: self.folded(shape(arg, level), level))


def _arguments_in(node: Node) -> list[Node]:
    """What a definition's parameter may have been replaced by."""
    found = [
        part if part.op == "variable" else part.args[-1]
        for part in node.walk()
        if part.op in ("variable", "call") or (part.op == "pow" and part.args[0] == tree.E)
    ]
    return [
        signed for argument in list(dict.fromkeys(found))[:6] for signed in (argument, tree.neg(argument))
    ]


def _ingredients(node: Node) -> set[str]:
    return {part.name for part in node.walk() if part.op in ("call", "constant")}
