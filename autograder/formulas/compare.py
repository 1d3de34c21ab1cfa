"""Whether two formulas are equal wherever both are real, and how we know."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Literal

from flint import arb

from autograder.formulas import tree
from autograder.formulas.balls import PRECISION, Evaluator, Value, affordable, precision
from autograder.formulas.domains import Domain, DomainName, Point
from autograder.formulas.exact import proves
from autograder.formulas.reading import read, read_definitions
from autograder.formulas.space import Space, space_of
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import Vocabulary

ORDINARY_SPAN = 40
"""Formulas whose parts lie further than this many bits from 1 are compared at a higher precision."""
_TOLERANCE = arb(2) ** -128
_ENOUGH_POINTS = 12
_MAX_BATCHES = 12
_MAX_RETRIES = 8
_MAX_EVALUATIONS = 60_000
MAX_EFFORT = 3000
"""For all the expressions of one answer."""

Outcome = Literal["same", "different", "unreal", "unknown"]


@dataclass(frozen=True)
class Counterexample:
    point: dict[str, Fraction]
    answer: float
    reference: float


@dataclass(frozen=True)
class Verdict:
    equal: bool | None
    """None if undecided."""
    counterexample: Counterexample | None = None
    points: int = 0
    """At how many points the two agreed."""
    _problem: tuple[Node, Node, dict[str, Domain]] | None = field(default=None, repr=False, compare=False)

    @cached_property
    def method(self) -> Literal["proved", "sampled", "refuted", "nowhere_real", "undecided"]:
        """How we know. The proof is only sought when this is asked for."""
        if self.equal is None:
            return "undecided"
        if not self.equal:
            return "refuted" if self.counterexample else "nowhere_real"
        return "proved" if self._problem and proves(*self._problem) else "sampled"


def compare_formulas(
    answer: str,
    reference: str,
    variables: Mapping[str, DomainName] | None = None,
    *,
    definitions: Sequence[str] = (),
) -> Verdict:
    """Compares two formulas, typed as plain text, Python, Unicode or LaTeX.

    `variables` maps each name to `real`, `positive`, `integer`, `unit` or an interval; without it, every
    letter is a real variable. `definitions` are like "H(p) = -p ln p". Raises `ReadError`, a `ValueError`,
    for text that cannot be read.
    """
    if not isinstance(answer, str) or not isinstance(reference, str):
        raise TypeError("formulas are given as strings")
    if variables is None:
        vocabulary = Vocabulary((), read_definitions(tuple(definitions)), any_variable=True)
        left, right = read(answer, vocabulary).node, read(reference, vocabulary).node
        space = space_of(
            dict.fromkeys(tree.variables_in(left) | tree.variables_in(right), "real"), definitions
        )
    else:
        space = space_of(variables, definitions)
        left, right = space.read(answer), space.read(reference)
    return compare(space.expand(left), space.expand(right), space)


def compare(answer: Node, reference: Node, space: Space) -> Verdict:
    """Both formulas are expanded."""
    pair = (answer, reference)
    bits, sharp_enough = _precision_for(pair, space)
    tally: Counter[tuple[Outcome, bool]] = Counter()
    retries = _MAX_RETRIES
    for where, evaluate in _batches(pair, space, bits, tally):
        columns = zip(where, evaluate(answer), evaluate(reference), strict=True)
        with precision(bits):
            found = [(point, left, right, _outcome(left, right)) for point, left, right in columns]
        refuted = any(outcome == "different" for *_, outcome in found)
        for point, left, right, outcome in found:
            if (
                outcome == "unknown"
                and not refuted
                and retries
                and (point.generic or not _has_generic(space))
            ):
                retries -= 1
                left, right, outcome = _retry(pair, point, space, bits)
            if outcome == "different":
                assert left is not None and right is not None
                values = dict(zip(space.names, point.values, strict=True))
                return Verdict(False, Counterexample(values, float(left), float(right)))
            tally[outcome, point.generic and not point.far] += 1
            # Beyond a kink that could not be evaluated, anything may happen.
            sharp_enough &= not (outcome == "unknown" and point.generic and any(map(_has_kink, pair)))
    agreeing = tally["same", True] + tally["same", False]
    if not agreeing and not tally["unknown", True] + tally["unknown", False]:
        return Verdict(False)
    convincing = sharp_enough and tally["same", True] >= 2 * tally["unknown", True]
    if agreeing and (convincing or proves(answer, reference, space.domains)):
        return Verdict(True, points=agreeing, _problem=(answer, reference, space.domains))
    return Verdict(None, points=agreeing)


def effort(expanded: Node, space: Space) -> int:
    """A formula's size, weighted by what makes it slow to compare. Two odd ones still fit into an answer."""
    span, column = space.span([expanded]), space.evaluate(expanded)
    weight = 1 if span <= ORDINARY_SPAN else (1 + 3 * span // PRECISION) ** 2 + 1
    if not _is_smooth(expanded):
        weight *= 2
    if (value := column[space.typical[0]]) is None or not value.is_finite():
        weight *= 2 if value is None else 8
    return max(expanded.size, min(expanded.size * weight, MAX_EFFORT * 2 // 5))


def unreal_point(answer: Node, reference: Node, space: Space) -> Point | None:
    """A point, and no isolated one, where the expanded reference is real but the answer is not."""
    batches = [(space.points, space.evaluate)]
    if not _is_smooth(answer, ("ln",)) and (landmarks := tuple(space.near_landmarks([answer]))):
        batches.append((landmarks, space.evaluator(landmarks)))
    for where, evaluate in batches:
        columns = zip(where, evaluate(answer), evaluate(reference), strict=True)
        gaps = [point for point, own, due in columns if own is None and due is not None and due.is_finite()]
        if any(point.generic for point in gaps) or (not _has_generic(space) and len(gaps) > 2):
            return gaps[0]
    return None


def _has_generic(space: Space) -> bool:
    return space.points[-1].generic


def _precision_for(pair: tuple[Node, Node], space: Space) -> tuple[int, bool]:
    """Enough bits to tell 1 + 1e-500 from 1, and whether that many can be afforded."""
    span = space.span(pair)
    bits = PRECISION if span <= ORDINARY_SPAN else PRECISION + 3 * span
    if bits == PRECISION or affordable(pair, bits * (4 if space.names else 1)):
        return bits, True
    return PRECISION, False


def _batches(
    pair: tuple[Node, Node], space: Space, bits: int, tally: Counter[tuple[Outcome, bool]]
) -> Iterator[tuple[Sequence[Point], Evaluator]]:
    yield space.points, space.evaluate if bits == PRECISION else space.evaluator(space.points, bits)
    if not space.names:
        return
    smooth = all(map(_is_smooth, pair))
    size = (pair[0].size + pair[1].size) * bits // PRECISION
    if not smooth or tally["same", True] < _ENOUGH_POINTS:
        landmarks = space.near_landmarks(pair)[: _MAX_EVALUATIONS // size]
        yield landmarks, space.evaluator(landmarks, bits)
    # Kinks part the domain into regions, and with several variables there are many of them.
    at_least = 1 if smooth else min(len(space.names), 3)
    for number in range(1, min(_MAX_BATCHES, _MAX_EVALUATIONS // (size * len(space.points)))):
        if number >= at_least and tally["same", True] + tally["unknown", True] >= _ENOUGH_POINTS:
            return
        yield space.batch(number), space.evaluator(space.batch(number), bits)


def _has_kink(node: Node) -> bool:
    return any(part.op == "call" and part.name in ("abs", "sign", "floor") for part in node.parts)


def _is_smooth(node: Node, also: tuple[str, ...] = ()) -> bool:
    """Whether the formula is free of what may give it different laws in different regions."""
    for part in node.parts:
        if part.op == "call" and part.name in ("arcsin", "arctan", *also):
            return False
        if part.op == "pow" and part.args[0] != tree.E:
            exponent = part.args[1].rational
            if exponent is None or exponent.denominator > 1:
                return False
    return not _has_kink(node)


def _outcome(left: Value, right: Value) -> Outcome:
    if left is None or right is None:
        return "unreal"
    difference = left - right
    if not difference.is_finite():
        return "unknown"
    if difference != 0:  # Comparisons of balls are true only where they hold for certain.
        return "different"
    radius = difference.rad()
    return "same" if radius < _TOLERANCE or radius < _TOLERANCE * abs(left) else "unknown"


def _retry(pair: tuple[Node, Node], point: Point, space: Space, bits: int) -> tuple[Value, Value, Outcome]:
    for higher in space.finer(pair, bits):
        evaluate = space.evaluator([point], higher)
        (left,), (right,) = map(evaluate, pair)
        with precision(higher):
            if (outcome := _outcome(left, right)) != "unknown":
                return left, right, outcome
    return None, None, "unknown"
