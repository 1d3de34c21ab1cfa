"""Finding an author's definitions in a line of a proof, where they stand written out."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import islice, product

from flint import arb

from autograder.formulas import tree
from autograder.formulas.calculus import instance
from autograder.formulas.normal_forms import Level, build, normal_form, term, without_common_factor
from autograder.formulas.tree import Node
from autograder.kinds.proof.dependence import Demand, Dependence, Undecided, Unknown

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
        is_helper = node.op == "call" and node.name not in self.subjects and not node.primes
        if is_helper and (forms := self.vocabulary.forms_of(node.name)):
            return self.helpers_written_out(instance(forms[0], node.args))
        return node

    def _writings(self, node: Node) -> list[Node]:
        """The ways to write out the subjects in `node`; the first uses only the first definitions."""
        if not node.args:
            return [node]
        found = []
        for args in islice(product(*map(self.writings, node.args)), _MAX_WRITINGS):
            is_subject = node.op == "call" and node.name in self.subjects
            if not is_subject or (node.primes and args[0].op != "variable"):
                found.append(node.with_args(args))
                continue
            for form in self.vocabulary.forms_of(node.name):
                body = self.helpers_written_out(instance(form, args))
                found.append(reduce(tree.derivative, [args[0].name] * node.primes, body))
        return found[:_MAX_WRITINGS]

    def shows_ingredients(self, line: Node) -> bool:
        """Whether the line uses what the definitions are made of, such as exp."""
        return not self.ingredients or bool(self.ingredients & _ingredients(line))

    def shown(self, lines: list[Node]) -> list[Demand]:
        """The calls whose definition stands in the lines: a sum in it, or all of it, with the right value."""
        marks = {unknown: list(self._marks(call)) for unknown, call in self._calls(lines).items()}
        kinds = {op for found in marks.values() for op, _ in found}
        parts = {part for line in lines for part in line.parts if part.op in kinds}
        standing = {(part.op, self._size(part)) for part in parts}
        standing |= {("add", self._size(without_common_factor(part))) for part in parts if part.op == "add"}
        return [
            {unknown: arb(1)}
            for unknown, found in marks.items()
            if any((size := self._size(mark)) is not None and (op, size) in standing for op, mark in found)
        ]

    def replaced(self, lines: list[Node]) -> list[Demand]:
        """The calls, other than derivatives, for which some part of the lines without a call stands in."""
        sizes = {self._size(part) for line in lines for part in line.parts if not self.dependence.calls(part)}
        calls = self._calls(lines).items()
        return [{unknown: arb(1)} for unknown, call in calls if not call.primes and self._size(call) in sizes]

    def _calls(self, lines: list[Node]) -> dict[Unknown, Node]:
        return {unknown: call for line in lines for unknown, call in self.dependence.calls(line).items()}

    def _marks(self, call: Node) -> Iterator[tuple[str, Node]]:
        for form in self.vocabulary.forms_of(call.name):
            values = dict(zip(form.parameters, call.args, strict=True))
            for part in [part for part in form.body.parts if part.op == "add"] or [form.body]:
                mark = tree.substitute(part, values)
                yield part.op, mark
                yield part.op, tree.power(mark, tree.TWO)

    def _size(self, node: Node) -> float | None:
        try:
            return abs(self.dependence.key(node))
        except Undecided:
            return None

    def _folded(self, line: Node, level: Level) -> Node:
        """The line with each literal first definition put back as a call: `a/(1+e^-x)^2` is a·σ(x)².

        What a derivative has just produced is folded only where it stands as the definition has it: there,
        a `1+e^-x` above the bar is not 1/σ(x), or cancelling it would count for nothing.
        """
        return self._fold(normal_form(line, level), level, 0 if tree.has_derivative(line) else 1)

    def _fold(self, node: Node, level: Level, side: int) -> Node:
        """`side` is 1 in a numerator, -1 in a denominator, and 0 where that does not matter."""
        if node.op == "pow" and (exponent := node.args[1].rational) is not None:
            return tree.power(self._fold(node.args[0], level, side if exponent > 0 else -side), node.args[1])
        if node.op == "derivative":
            return self._folded_derivative(node, level)
        if (
            not node.args or node.op == "div"
        ):  # A normal form keeps only fractions that are a step of their own.
            return node
        return self._as_call(node, level, side) or node.map(lambda arg: self._fold(arg, level, side))

    def _find_call(self, node: Node, level: Level, side: int) -> Node | None:
        for name in sorted(self.subjects):
            form = self.vocabulary.forms_of(name)[0]
            body = term(self.helpers_written_out(form.body), level)
            single = len(body[1]) == 1 and abs(body[1][0][1]) == 1
            core, exponent = body[1][0] if single else (build(body), 1)
            if len(form.parameters) != 1 or node.op != core.op or (single and exponent == -side):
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
                    if self._size(tree.add(node, tree.neg(candidate))) == 0:
                        return candidate
        return node.map(lambda arg: self._fold(arg, level, 1))


def _arguments_in(node: Node) -> list[Node]:
    """What a definition's parameter may have been replaced by."""
    found = [
        part if part.op == "variable" else part.args[-1]
        for part in node.parts
        if part.op in ("variable", "call") or (part.op == "pow" and part.args[0] == tree.E)
    ]
    return [
        signed for argument in list(dict.fromkeys(found))[:6] for signed in (argument, tree.neg(argument))
    ]


def _ingredients(node: Node) -> set[str]:
    return {part.name for part in node.parts if part.op in ("call", "constant")}
