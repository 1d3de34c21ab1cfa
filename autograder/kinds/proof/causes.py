"""Why a step of a proof is false, and what a chain proves if it is not the claim."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import chain

from autograder.formulas import tree
from autograder.formulas.chains import equated
from autograder.formulas.compare import compare
from autograder.formulas.diagnoses import diagnose
from autograder.formulas.edits import Cause, Search, anywhere, everywhere, negated
from autograder.formulas.errors import ReadError
from autograder.formulas.false_laws import misapplied
from autograder.formulas.normal_forms import reordered
from autograder.formulas.printing import maths
from autograder.formulas.reading import Written, read
from autograder.formulas.space import Space
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import Vocabulary
from autograder.kinds.formula.feedback import point_maths
from autograder.kinds.proof.findings import Line
from autograder.kinds.proof.rules import Rule
from autograder.results import Message, say

_IMPLICATIONS = ("⇒", "⟹", "=>", "==>", "->", "→", r"\Rightarrow", r"\Longrightarrow", r"\implies")


def why_false(before: Line, after: Line, space: Space, vocabulary: Vocabulary) -> Message | None:
    """A false law that leads from one line to the other, or else an edit that would mend the second."""
    due = space.expand(before.node)

    def search(target: Node) -> Search:
        return Search(space, vocabulary, space.shape(target), lambda own: _is_equal(own, target, space))

    def agrees(own: Node, diagonal: str, inside: bool) -> bool:
        left, right = (space.on_diagonal(side, diagonal, inside) for side in (own, due))
        return _is_equal(left, right, space)

    def by_law(start: Line, goal: Line) -> Cause | None:
        found = search(space.expand(goal.node))
        writings = list(_writings(start.written, vocabulary))
        edits = (places(own, misapplied) for places in (anywhere, everywhere) for own in writings)
        return found.first(chain.from_iterable(edits))

    if not after.misfit:
        if cause := by_law(before, after):
            return cause.message
        if search(due).first([(Cause("", say("formula-sign")), negated(after.written))]):
            return say("formula-sign", "hint")
        if cause := by_law(after, before):
            return cause.message
    if cause := diagnose(after.written, search(due), agrees):
        return cause.message
    return (
        say("proof-step-factor", "hint")
        if not after.misfit and _is_multiple(space.expand(after.node), due, space)
        else None
    )


def _writings(written: Node, vocabulary: Vocabulary) -> Iterator[Node]:
    """As it stands, and with its abbreviations and defined functions written out."""
    yield written

    def opened(node: Node) -> Node:
        node = (
            node.map(opened) if node.op != "partial" else node.with_args((opened(node.args[0]), node.args[1]))
        )
        if (
            node.op == "variable"
            and (form := vocabulary.abbreviations.get(node.name))
            and form.body.op != "tabulate"
        ):
            return form.body
        if node.op == "call" and (forms := vocabulary.forms_of(node.name)):
            body = tree.substitute(forms[0].body, dict(zip(forms[0].parameters, node.args, strict=True)))
            if node.primes == 1 and node.args[0].op == "variable":
                return tree.derivative(body, node.args[0].name)
            return node if node.primes else body
        return node

    with suppress(ReadError):
        yield opened(written)


def _is_equal(own: Node, due: Node, space: Space) -> bool:
    """A glance at the fixed points comes first, since most edits fail there."""
    pairs = list(zip(space.evaluate(own), space.evaluate(due), strict=True))
    real = [(a, b) for a, b in pairs if a is not None and b is not None]
    return bool(real) and not any(a != b for a, b in real) and bool(compare(own, due, space).equal)


def _is_multiple(own: Node, due: Node, space: Space) -> bool:
    columns = [space.evaluate(side) for side in (own, due)]
    pairs = [(columns[0][index], columns[1][index]) for index in space.typical]
    ratios = [a / b for a, b in pairs if a is not None and b is not None and a != 0 and b != 0]
    varies = len({f"{float(b):.10g}" for _, b in pairs if b is not None}) > 1
    is_constant = len(ratios) > 2 and len({f"{float(ratio):.12g}" for ratio in ratios}) == 1
    return (
        varies and is_constant and space.shape(own) == space.shape(due) and abs(float(ratios[0]) - 1) > 1e-6
    )


def other_statement(rule: Rule, nodes: Sequence[Node]) -> Cause | None:
    """Whether the chain is about the claim at one number, or about its converse."""
    sides = [side for claim in rule.claims for side in claim]
    for side in sides:
        swapped = _swapped(side)
        for node in (nodes[0], nodes[-1]):
            if swapped and _is_instance(node, swapped):
                return Cause("converse", say("proof-converse", "bad", own=maths(node), due=maths(side)))
    numbers = {part.rational for node in nodes if not node.free for part in node.parts} - {None}
    for side, number in (
        (side, number)
        for side in sides
        if side.args
        for number in [Fraction(0), *sorted(filter(None, numbers))[:12]]
    ):
        point = dict.fromkeys(sorted(side.free), number)
        with suppress(ReadError):
            special = reordered(tree.substitute(reordered(side), dict.fromkeys(point, tree.number(number))))
            if (
                point
                and special.args
                and special.rational is None
                and any(reordered(node) == special for node in nodes)
            ):
                return Cause("special_case", say("proof-special-case", "bad", point=point_maths(point)))
    return None


def _swapped(side: Node) -> Node | None:
    """g(f(x)) for f(g(x))."""
    match side:
        case Node(op="call", args=(Node(op="call", args=(Node(op="variable"),)) as inner,)) if (
            inner.name != side.name
        ):
            return inner.with_args((side.with_args(inner.args),))
    return None


def _is_instance(node: Node, pattern: Node) -> bool:
    return (
        len(node.free) == 1
        and tree.substitute(pattern, dict.fromkeys(pattern.free, tree.variable(min(node.free)))) == node
    )


def unreadable_statement(rule: Rule, error: ReadError, steps: Sequence[Written]) -> Cause | None:
    """The same for a chain with another variable than the claim's, or with arrows."""
    texts = [step for step in steps if isinstance(step, str)]
    vocabulary = replace(rule.space.vocabulary, any_variable=True)
    nodes = []
    with suppress(ReadError):
        start = "=".join(texts).partition(
            str(error.arguments.get("symbol")) if error.problem == "arrow" else "\0"
        )[0]
        for part in equated(start):
            with suppress(ReadError):
                nodes.append(read(part, vocabulary).node)
    if error.problem == "arrow" and error.arguments["symbol"] in _IMPLICATIONS:
        claims = [set(map(rule.form, claim)) for claim in rule.claims]
        return (
            Cause("converse", say("proof-from-the-claim", "bad"))
            if set(map(rule.form, nodes)) in claims
            else None
        )
    return other_statement(rule, nodes) if nodes and error.problem.startswith("unknown-name") else None
