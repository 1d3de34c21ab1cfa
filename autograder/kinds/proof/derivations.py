"""Whether a true step of a derivation with sums, vectors or integrals is also justified.

Functions of numbers and their laws are tools here. What is asked is a real form between the two sides.
"""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product

from autograder.formulas import tree
from autograder.formulas.compare import compare
from autograder.formulas.errors import ReadError
from autograder.formulas.normal_forms import Level, reordered, unpadded
from autograder.formulas.space import Space
from autograder.formulas.tree import Node
from autograder.kinds.proof.spec import ProofSpec
from autograder.kinds.proof.written_out import written_out

_MAX_TERMS = 16
_DISTORTION = tree.div(tree.ONE, tree.number(7))


class DerivationRule:
    def __init__(self, space: Space, spec: ProofSpec) -> None:
        self.space, self.intermediate = space, spec.intermediate
        self.claims = [(space.read(left), space.read(right)) for left, right in spec.claims]
        self.subjects = {_function(_core(side)) for claim in self.claims for side in claim} - {""}
        """The functions of arrays that the claim is about. With a lemma they are tools too."""
        self.subjects -= {
            name for name in self.subjects if any(name in side for lemma in spec.lemmas for side in lemma)
        }
        self.objection = lru_cache(maxsize=4096)(self._objection)
        self._sides = lru_cache(maxsize=4096)(self._find_sides)

    def form(self, line: Node) -> Node:
        """Equal for a line and a side of the claim if the line is that side."""
        return reordered(written_out(self._with_whole_arrays(line)))

    def _objection(self, before: Node, after: Node) -> str | None:
        first, second = self._sides(before), self._sides(after)
        if any((claim, 1 - side) in second for claim, side in first) and not first & second:
            shows_a_definition = (
                self._calls(before) != self._calls(after) and not {before, after} <= self._ends()
            )
            return None if shows_a_definition and not self.intermediate else "claim"
        return "unexplained" if self._leans_on_a_subject(before, after) else None

    def _ends(self) -> set[Node]:
        return {side for claim in self.claims for side in claim}

    def restates_an_end(self, line: Node) -> bool:
        return bool(self._sides(line))

    def is_new_form(self, line: Node) -> bool:
        return not self._sides(line)

    def writes_out(self, end: Node, line: Node) -> bool:
        return self._calls(line) < self._calls(end)

    def _calls(self, line: Node) -> set[str]:
        return {
            _function(part) or part.name for part in _visible(line) if _function(part) or part.op == "named"
        }

    def _find_sides(self, line: Node) -> set[tuple[int, int]]:
        """Which ends of which claims the line restates."""
        own = written_out(self._with_whole_arrays(line))
        return {
            (number, side)
            for number, claim in enumerate(self.claims)
            for side in (0, 1)
            if self._restates(own, written_out(claim[side]), written_out(claim[1 - side]))
        }

    def _restates(self, line: Node, end: Node, other_end: Node) -> bool:
        if reordered(line) == reordered(end):
            return True
        # Differentiating ln u or a quotient brings a factor that then cancels, which is no padding.
        differentiates = tree.has_derivative(other_end)
        if (
            differentiates
            and _divisors(line) - _divisors(end)
            and any(part.name == "ln" or (part.op == "div" and part.args[1].args) for part in other_end.parts)
        ):
            return False
        # Nor is the identity that is left of a matrix and its inverse.
        if any(part.name == "eye" for part in line.parts) and _inverses(line) < _inverses(other_end):
            return False
        if unpadded(line, Level.CANCEL) == unpadded(end, Level.CANCEL) != unpadded(other_end, Level.CANCEL):
            return True
        return differentiates and self._is_multiplied_out(line, end, other_end)

    def _is_multiplied_out(self, line: Node, end: Node, derivative: Node) -> bool:
        """Whether the line has just the terms of the result, although the rules of differentiation give others."""
        functions = _functions(end)
        if (
            not functions
            or tree.has_derivative(line)
            or _functions(line) != functions
            or _divisors(line) != _divisors(end)
        ):
            return False
        terms = [list(islice(_terms(node), _MAX_TERMS + 1)) for node in (line, end, derivative)]
        if not 1 < len(terms[0]) == len(terms[1]) <= _MAX_TERMS or len(terms[2]) > _MAX_TERMS:
            return False
        try:
            own, due, by_rule = (Counter(map(self._key, found)) for found in terms)
        except ReadError:
            return False
        return own == due != by_rule

    def _key(self, term: Node) -> tuple[str, ...]:
        column = self.space.evaluate(self.space.expand(term))
        return tuple(
            "" if (value := column[index]) is None else f"{float(value):.10g}"
            for index in self.space.typical[:3]
        )

    def _with_whole_arrays(self, line: Node) -> Node:
        """An abbreviation that is given entry by entry becomes the part of the claim that it is equal to."""
        tables = [part for part in line.parts if part.op == "named" and part.args[0].op == "tabulate"]
        used = [
            table for table in tables if any(table in part.args and part.op != "entry" for part in line.parts)
        ]
        known = self.space.vocabulary.names
        parts = [
            part
            for end in self._ends()
            for part in end.parts[1:]
            if part.op in ("call", "array", "matmul") and part.free <= known
        ]
        same = {
            table: part for table in used for part in sorted(parts, key=repr) if self._are_equal(table, part)
        }
        return tree.replace(line, same)

    def _are_equal(self, left: Node, right: Node) -> bool:
        return bool(compare(self.space.expand(left), self.space.expand(right), self.space).equal)

    def _leans_on_a_subject(self, before: Node, after: Node) -> bool:
        """Whether the step needs a law of a subject, although neither line shows its definition."""
        lines = (before, after)
        calls = [[part for part in line.parts if _function(part) in self.subjects] for line in lines]
        if not all(calls) or len({reordered(written_out(line)) for line in lines}) == 1:
            return False
        ingredients = set().union(
            *(_functions(call.args[0]) if call.op == "applied" else {"exp"} for call in calls[0])
        )
        hidden = dict.fromkeys([*calls[0], *calls[1]], tree.ONE)
        if not ingredients or any(ingredients & _functions(tree.replace(line, hidden)) for line in lines):
            return False
        # The step holds for any function if it holds for a distorted one.
        distorted = {call: _distorted(call) for call in hidden}
        return not self._are_equal(*(tree.replace(line, distorted) for line in lines))


def _distorted(call: Node) -> Node:
    place = int(call.op == "applied")
    argument = tree.add(call.args[place], tree.mul(_DISTORTION, tree.call("sin", call.args[place])))
    return call.with_args((*call.args[:place], argument, *call.args[place + 1 :]))


def _core(side: Node) -> Node:
    """Without derivative signs, subscripts and abbreviations around it."""
    return _core(side.args[0]) if side.op in ("partial", "derivative", "entry", "named") else side


def _function(node: Node) -> str:
    return (
        node.name.partition("(")[0]
        if node.op == "applied" or (node.op, node.name) == ("array", "softmax")
        else ""
    )


def _visible(node: Node) -> Iterator[Node]:
    yield node
    for arg in node.args[node.op in ("named", "applied") :]:
        yield from _visible(arg)


def _functions(node: Node) -> set[str]:
    names = {
        part.name + "'" * part.primes for part in node.parts if part.op == "call" or part.name == "softmax"
    }
    return names | {"exp"} if tree.E in node.parts else names


def _inverses(node: Node) -> int:
    return (node.op == "matpow") + sum(map(_inverses, node.args))


def _divisors(node: Node) -> set[Node]:
    """Those that are more than a number or a size."""
    return {
        reordered(part.args[1])
        for part in node.parts
        if part.op == "div"
        and any(own.args or own.op == "entry" for own in part.args[1].parts if own.op not in ("mul", "add"))
    }


def _terms(node: Node) -> Iterator[Node]:
    """The terms that multiplying out gives, before any are collected."""
    if node.op == "add":
        for arg in node.args:
            yield from _terms(arg)
    elif node.op in ("mul", "matmul"):
        yield from map(node.with_args, product(*(islice(_terms(arg), _MAX_TERMS + 1) for arg in node.args)))
    elif node.op in ("neg", "div", "transpose", "partial", "derivative") or (node.op, node.name) == (
        "over",
        "sum",
    ):
        yield from (node.with_args((term, *node.args[1:])) for term in _terms(node.args[0]))
    else:
        yield node
