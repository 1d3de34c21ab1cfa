"""The false laws that people use, each as the change that it makes to a formula."""

from collections.abc import Callable, Iterator
from itertools import combinations, product

from autograder.formulas import tree
from autograder.formulas.edits import Cause, Edit, negated
from autograder.formulas.normal_forms import reordered
from autograder.formulas.printing import maths
from autograder.formulas.tree import ONE, E, Node
from autograder.results import say

_MAX_ITEMS = 5


def misapplied(node: Node) -> Iterator[Edit]:
    """What each false law makes of the top of a written tree."""
    for laws in (_of_functions, _of_powers, _of_fractions, _of_brackets, _of_derivatives, _of_special_cases):
        for law, *found in laws(node):
            cause = Cause(str(law), say(f"proof-law-{law}", "hint", part=maths(found[0])))
            yield from ((cause, result) for result in found[1:])


Found = Iterator[tuple]
"""The law's name, the part to point at, and then the results."""


def _each(total: Node, change: Callable[[Node], Node]) -> list[Node]:
    """The terms of a sum, each changed inside its sign."""
    return [tree.neg(change(term.args[0])) if term.op == "neg" else change(term) for term in total.args]


def _factors(node: Node) -> list[Node]:
    if node.op == "pow" and node.args[1] == tree.TWO:
        return [node.args[0]] * 2
    return list(node.args) if node.op == "mul" else [node]


def _of_functions(node: Node) -> Found:
    if node.op == "div" and all(arg.op == "call" and arg.name == "ln" for arg in node.args):
        top, bottom = (arg.args[0] for arg in node.args)
        yield (
            "log-product",
            node,
            tree.call("ln", tree.div(top, bottom)),
            tree.call("ln", tree.add(top, tree.neg(bottom))),
        )
    if node.op != "call" or len(node.args) != 1:
        return
    (inner,) = node.args

    def at(argument: Node) -> Node:
        return node.with_args((argument,))

    law = {"ln": "log-sum", "sqrt": "power-sum"}.get(node.name, "linear")
    if inner.op == "add":
        terms = _each(inner, at)
        yield law, node, tree.add(*terms), tree.mul(*terms)
    elif inner.op == "over":
        yield law, node, inner.with_args((at(inner.args[0]), *inner.args[1:]))
    elif node.name == "ln" and inner.op in ("mul", "div"):
        parts = tuple(map(at, inner.args))
        flipped = tree.add(*parts) if inner.op == "div" else tree.add(parts[0], *map(tree.neg, parts[1:]))
        yield (
            "log-product",
            node,
            inner.with_args(parts),
            flipped,
            tree.mul(inner.args[0], at(tree.mul(*inner.args[1:]))),
        )
    elif node.name == "ln" and inner.op == "pow":
        yield "log-product", node, tree.power(at(inner.args[0]), inner.args[1])
    elif inner.op == "neg":
        yield "linear", node, tree.neg(at(inner.args[0]))
    elif inner.op == "mul" and node.name != "sqrt":
        yield "linear", node, tree.mul(inner.args[0], at(tree.mul(*inner.args[1:])))


def _of_powers(node: Node) -> Found:
    if node.op in ("mul", "div"):
        for first, second in combinations(range(min(len(node.args), _MAX_ITEMS)), 2):
            a, b = node.args[first], node.args[second]
            if a.op == b.op == "pow" and a.args[0] == b.args[0]:
                rest = [arg for place, arg in enumerate(node.args) if place not in (first, second)]
                exponents = [
                    Node(node.op, (a.args[1], b.args[1])),
                    *[tree.add(a.args[1], b.args[1])] * (node.op == "div"),
                ]
                yield "exponent", node, *(tree.mul(tree.power(a.args[0], own), *rest) for own in exponents)
    if (
        node.op in ("transpose", "pow")
        and node.args[0].op == "mul"
        and node.args[1:] in ((), (tree.neg(ONE),))
    ):
        yield "reverse", node, node.args[0].map(lambda factor: node.with_args((factor, *node.args[1:])))
    if node.op == "over" and node.name == "sum" and node.args[0].op in ("mul", "div", "pow"):
        body = node.args[0]
        sums = body.map(
            lambda part: node.with_args((part, *node.args[1:])) if node.args[1].name in part.free else part
        )
        yield "sum-product", node, sums
    if node.op != "pow":
        return
    base, exponent = node.args
    if base.op == "add":
        yield (
            "power-sum",
            node,
            *(
                tree.add(*terms)
                for terms in (
                    _each(base, lambda term: node.with_args((term, exponent))),
                    [node.with_args((term, exponent)) for term in base.args],
                )
            ),
        )
    if exponent.op == "add":
        yield (
            "exp-sum",
            node,
            tree.add(*_each(exponent, lambda term: tree.power(base, term))),
            tree.add(*(tree.power(base, term) for term in exponent.args)),
        )
    if exponent.op in ("mul", "div"):
        yield "exponent", node, exponent.map(lambda part: tree.power(base, part))
    if exponent.op == "neg":
        yield "exponent", node, tree.neg(tree.power(base, exponent.args[0]))
        if base == E and exponent.args[0].name == "ln":
            yield "exponent", node, tree.neg(exponent.args[0].args[0])
    if base.op == "pow":
        root, own = base.args
        yield (
            "exponent",
            node,
            tree.power(root, tree.power(own, exponent)),
            tree.power(root, tree.add(own, exponent)),
        )


def _of_fractions(node: Node) -> Found:
    if node.op == "add" and len(node.args) == 2:
        second = node.args[1].args[0] if node.args[1].op == "neg" else node.args[1]
        if node.args[0].op == second.op == "div":
            (a, b), (c, d) = node.args[0].args, second.args
            sign = tree.neg if node.args[1].op == "neg" else lambda part: part
            yield (
                "fractions",
                node,
                *(tree.div(tree.add(a, sign(c)), own) for own in (tree.add(b, sign(d)), tree.mul(b, d))),
            )
    if node.op != "div":
        return
    top, bottom = node.args
    if "add" in (top.op, bottom.op):
        for (factor, above), (other, below) in product(_without_a_factor(top), _without_a_factor(bottom)):
            if factor != ONE and reordered(factor) == reordered(other):
                yield "cancel", node, tree.div(above, below)
    if bottom.op == "add":
        yield "denominator", node, tree.add(*_each(bottom, lambda term: tree.div(top, term)))
        powers = [part for part in bottom.parts if part.op == "pow" and part.args[0] == E][:2]
        for factor, place in product(
            [tree.div(ONE, power) for power in powers], range(len(bottom.args[:_MAX_ITEMS]))
        ):
            terms = [tree.mul(factor, term) if own == place else term for own, term in enumerate(bottom.args)]
            yield "expand", node, tree.div(tree.mul(factor, top), tree.add(*terms))


def _without_a_factor(node: Node) -> Iterator[tuple[Node, Node]]:
    """Each factor of one term, and the whole with that factor struck out."""
    terms = node.args[:_MAX_ITEMS] if node.op == "add" else (node,)
    for place, signed in enumerate(terms):
        factors = _factors(signed.args[0] if signed.op == "neg" else signed)[:_MAX_ITEMS]
        for own, factor in enumerate(factors):
            rest = tree.mul(*factors[:own], *factors[own + 1 :])
            yield (
                factor,
                tree.add(*terms[:place], tree.neg(rest) if signed.op == "neg" else rest, *terms[place + 1 :]),
            )
        if len(factors) == 1 < len(terms):
            yield factors[0], tree.add(*terms[:place], *terms[place + 1 :])


def _of_brackets(node: Node) -> Found:
    if node.op == "neg":
        for changed in _with_later_signs_flipped(node.args[0]):
            yield "sign", node, tree.neg(changed)
    for place, bracket in enumerate(node.args if node.op in ("mul", "div") else ()):
        if bracket.op == "add" and (node.op == "mul" or not place):
            for own, term in enumerate(bracket.args[:_MAX_ITEMS]):
                reached = node.with_args((*node.args[:place], term, *node.args[place + 1 :]))
                yield "factor", node, tree.add(reached, *bracket.args[:own], *bracket.args[own + 1 :])


def _with_later_signs_flipped(node: Node) -> Iterator[Node]:
    """A minus before `a + b`, `c(a + b)` or `(a + b)/c` that reaches only the first term."""
    if node.op == "add":
        yield node.with_args((node.args[0], *map(negated, node.args[1:])))
    for place, arg in enumerate(
        node.args if node.op == "mul" else node.args[:1] if node.op in ("div", "over") else ()
    ):
        for changed in _with_later_signs_flipped(arg):
            yield node.with_args((*node.args[:place], changed, *node.args[place + 1 :]))


def _of_special_cases(node: Node) -> Found:
    if node in (tree.call("ln", ONE), tree.power(E, tree.ZERO)):
        yield "value", node, ONE if node.op == "call" else tree.ZERO
    if node.op == "entry" and len(node.args) == 3:
        yield "symmetric", node.args[0], node.with_args((node.args[0], node.args[2], node.args[1]))
    if node.op == "transpose" and node.args[0].op == "variable":
        yield "symmetric", node.args[0], node.args[0]
    if node.op == "over" and node.name == "sum" and node.args[0].op == "add":
        index, terms = node.args[1].name, node.args[0].args
        inside = node.with_args((tree.add(*(term for term in terms if index in term.free)), *node.args[1:]))
        yield "constant-term", node, tree.add(inside, *(term for term in terms if index not in term.free))


def _of_derivatives(node: Node) -> Found:
    if node.op not in ("derivative", "partial"):
        return
    operand = node.args[0]

    def slope(part: Node) -> Node:
        return node.with_args((part, *node.args[1:]))

    by = node.args[1].free if node.args[1:] else {node.name}
    if operand.op == "mul":
        varying = [factor for factor in operand.args if factor.free & by]
        one_only = [
            operand.with_args(tuple(slope(own) if own == one else own for own in operand.args))
            for one in varying
        ]
        if varying[1:]:
            yield (
                "product-rule",
                operand,
                operand.map(lambda own: slope(own) if own in varying else own),
                *one_only,
            )
    if operand.op == "div":
        u, v = operand.args
        first, second, square = tree.mul(slope(u), v), tree.mul(u, slope(v)), tree.power(v, tree.TWO)
        wrong = [tree.div(tree.add(first, second), square), tree.div(tree.add(first, tree.neg(second)), v)]
        yield "quotient-rule", operand, tree.div(slope(u), slope(v)), tree.div(slope(u), v), *wrong
    if node.op == "derivative":
        for part in operand.parts:
            inner = (
                part.args[-1 if part.args[:1] == (E,) or part.op == "div" else 0]
                if part.op in ("call", "pow", "div")
                else None
            )
            if inner and inner.args and node.name in inner.free:
                # As if the inner function had the slope 1.
                held = tree.variable("#held")
                lost = tree.replace(operand, {inner: tree.add(held, tree.variable(node.name))})
                rest = tree.add(inner, tree.neg(tree.variable(node.name)))
                yield "chain-rule", inner, Node("between", (slope(lost), held, rest))
