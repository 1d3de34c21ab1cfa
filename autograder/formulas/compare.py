"""Whether two formulas are equal wherever both are real, and how we know."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from flint import arb

from autograder.formulas import tree
from autograder.formulas.balls import PRECISION, Value, affordable, precision
from autograder.formulas.domains import Domain, DomainName, Point
from autograder.formulas.sampling import Coordinate, Evaluate, Sampler
from autograder.formulas.space import Space
from autograder.formulas.spaces import space_for
from autograder.formulas.tree import Node
from autograder.formulas.unrolling import MAX_SYMBOLIC
from autograder.formulas.vocabulary import Shape, Vocabulary

ORDINARY_SPAN = 40
"""Formulas whose parts lie further than this many bits from 1 are compared at a higher precision."""
_TOLERANCE = arb(2) ** -128
_ENOUGH_POINTS = 12
_MAX_BATCHES = 12
_MAX_RETRIES = 8
_MAX_EVALUATIONS = 60_000
MAX_EFFORT = 3000
"""For all the expressions of one answer."""

_UNROLLED_PER_EFFORT = 100
_SUM_EFFORT = 100
_MAX_PROVED_CELLS = 16

Pair = tuple[Node, Node]
Outcome = Literal["same", "different", "unreal", "unknown"]


@dataclass(frozen=True)
class Counterexample:
    point: dict[str, Coordinate]
    answer: float
    reference: float
    entry: tuple[int, ...] = ()
    """Where the formulas are vectors or matrices: the row, or row and column, that the two values are from."""


@dataclass(frozen=True)
class Verdict:
    equal: bool | None
    """None if undecided."""
    counterexample: Counterexample | None = None
    points: int = 0
    """At how many points the two agreed."""
    shapes: tuple[Shape, Shape] | None = None
    """Those of the answer and the reference, if they differ."""
    _problem: tuple[tuple[Pair, ...], dict[str, Domain], Vocabulary | None] | None = field(
        default=None, repr=False, compare=False
    )

    @cached_property
    def method(self) -> Literal["proved", "sampled", "refuted", "shapes_differ", "nowhere_real", "undecided"]:
        """How we know. The proof is only sought when this is asked for."""
        if self.equal is None:
            return "undecided"
        if not self.equal:
            return "refuted" if self.counterexample else "shapes_differ" if self.shapes else "nowhere_real"
        return "proved" if self._problem and _proves(*self._problem) else "sampled"


def compare_formulas(
    answer: str,
    reference: str,
    variables: Mapping[str, DomainName] | None = None,
    *,
    definitions: Sequence[str] = (),
) -> Verdict:
    """Compares two formulas, typed as plain text, Python, Unicode or LaTeX.

    `variables` maps each name to `real`, `positive`, `integer`, `unit`, an interval, `vector(n)`, `matrix(n, d)`
    or `index(n)`; without it, every letter is a real variable. `definitions` are like "H(p) = -p ln p" or
    "z = Xw". Raises `ReadError`, a `ValueError`, for text that cannot be read or whose shapes do not fit.
    """
    if not isinstance(answer, str) or not isinstance(reference, str):
        raise TypeError("formulas are given as strings")
    space = space_for([reference, answer], variables, definitions)
    left, right = space.read(answer), space.read(reference)
    return for_all_sizes(compare(space.expand(left), space.expand(right), space), left, right, space)


def for_all_sizes(verdict: Verdict, answer: Node, reference: Node, space: Space) -> Verdict:
    """The verdict with the formulas as they were read, from which a proof for all sizes can start."""
    if verdict.equal and not verdict._problem:
        return replace(verdict, _problem=(((answer, reference),), space.domains, space.vocabulary))
    return verdict


def compare(answer: Node, reference: Node, space: Space) -> Verdict:
    """Both formulas are expanded."""
    if (shapes := (space.shape(answer), space.shape(reference)))[0] != shapes[1]:
        return Verdict(False, shapes=shapes)
    if answer == reference and answer in (tree.INFINITY, tree.neg(tree.INFINITY)):
        return Verdict(True)
    tallies = []
    wholes = zip(answer.args, reference.args, strict=True) if answer.op == "table" else [(answer, reference)]
    for setting, pair in zip(space.settings, wholes, strict=True):
        found = _sample(pair, setting, _ENOUGH_POINTS // len(space.settings))
        if isinstance(found, _Difference):
            return Verdict(False, _counterexample(answer, reference, space, found))
        tallies.append(found)
    agreeing = sum(tally.agreeing for tally in tallies)
    if not agreeing and not any(tally.unknown for tally in tallies):
        return Verdict(False)
    # What holds at a few sizes is not proved for all.
    problem = (tuple(_cells(pair)), space.domains, None) if len(space.settings) == 1 else None
    if agreeing and (all(tally.convincing for tally in tallies) or (problem and _proves(*problem))):
        return Verdict(True, points=agreeing, _problem=problem)
    return Verdict(None, points=agreeing)


def _proves(pairs: Sequence[Pair], domains: Mapping[str, Domain], arrays: Vocabulary | None) -> bool:
    if all(left == right for left, right in pairs):
        return True
    from autograder.formulas.symbolic import matrices, proving

    if arrays:
        return matrices.proves(*pairs[0], domains, arrays)
    return len(pairs) <= _MAX_PROVED_CELLS and all(
        left == right or proving.proves(left, right, domains) for left, right in pairs
    )


class _Difference(NamedTuple):
    point: Point
    cell: int
    answer: float
    reference: float


class _Tally(NamedTuple):
    agreeing: int
    unknown: int
    convincing: bool


def _cells(pair: Pair) -> dict[Pair, int]:
    """Each pair of entries, with the place where it first stands."""
    left, right = (side.args if side.op == "cells" else (side,) for side in pair)
    pairs = list(enumerate(zip(left, right, strict=False)))
    return dict(sorted({cells: place for place, cells in reversed(pairs)}.items(), key=lambda item: item[1]))


def _sample(pair: Pair, sampler: Sampler, enough: int) -> _Difference | _Tally:
    cells = _cells(pair)
    bits, sharp_enough = _precision_for(pair, sampler)
    tally: Counter[tuple[Outcome, bool]] = Counter()
    retries = _MAX_RETRIES
    for where, evaluate in _batches(pair, sampler, bits, tally, enough):
        found = _at_each_point(cells, where, evaluate, bits)
        refuted = any(isinstance(outcome, _Difference) for outcome in found)
        for point, outcome in zip(where, found, strict=True):
            if (
                outcome == "unknown"
                and not refuted
                and retries
                and (point.generic or not sampler.has_generic)
            ):
                retries -= 1
                for higher in sampler.finer(pair, bits):
                    (outcome,) = _at_each_point(cells, [point], sampler.evaluator([point], higher), higher)
                    if outcome != "unknown":
                        break
            if isinstance(outcome, _Difference):
                return outcome
            tally[outcome, point.generic and not point.far] += 1
            # Beyond a kink that could not be evaluated, anything may happen.
            sharp_enough &= not (outcome == "unknown" and point.generic and any(map(_has_kink, pair)))
    agreeing, unknown = (tally[kind, True] + tally[kind, False] for kind in ("same", "unknown"))
    return _Tally(
        agreeing,
        unknown,
        sharp_enough and tally["same", True] >= 2 * tally["unknown", True] and bool(agreeing or not unknown),
    )


def _at_each_point(
    cells: Mapping[Pair, int], where: Sequence[Point], evaluate: Evaluate, bits: int
) -> list[Outcome | _Difference]:
    """Where some entries have no value, the others decide."""
    found: list[Outcome | _Difference] = ["unreal"] * len(where)
    with precision(bits):
        for (answer, reference), cell in cells.items():
            is_missing = tree.UNDEFINED in (answer, reference) and answer.unrolled != reference.unrolled
            for place, (left, right) in enumerate(zip(evaluate(answer), evaluate(reference), strict=True)):
                outcome = (
                    "different" if is_missing and (left, right) != (None, None) else _outcome(left, right)
                )
                if isinstance(so_far := found[place], _Difference):
                    continue
                if outcome == "different":
                    values = (math.nan if value is None else float(value) for value in (left, right))
                    found[place] = _Difference(where[place], cell, *values)
                elif outcome != "unreal" and so_far != "unknown":
                    found[place] = outcome
    return found


def _counterexample(answer: Node, reference: Node, space: Space, found: _Difference) -> Counterexample:
    """With round numbers, if the two differ there too."""
    for point in space.simple_points if space.vocabulary.arrays else ():
        left, right = (Node("cells", tuple(space.cells(side, point))) for side in (answer, reference))
        (outcome,) = _at_each_point(
            _cells((left, right)), [point], space.setting_of(point).evaluator([point]), PRECISION
        )
        if isinstance(outcome, _Difference):
            found = outcome
            break
    place = space.place(answer, found.point, found.cell)
    return Counterexample(place.point, found.answer, found.reference, place.entry)


def _size(expanded: Node) -> int:
    """The work of evaluating it once."""
    return len(expanded.parts) if expanded.unrolled else expanded.size


def effort(expanded: Node, space: Space) -> int:
    """A formula's size, weighted by what makes it slow to compare. Two odd ones still fit into an answer."""
    span, column = space.span([expanded]), space.evaluate(expanded)
    size = _size(expanded) // _UNROLLED_PER_EFFORT + 1 if expanded.unrolled else expanded.size
    size += _SUM_EFFORT * len([part for part in expanded.parts if part.op == "over"][:MAX_SYMBOLIC])
    weight = 1 if span <= ORDINARY_SPAN else (1 + 3 * span // PRECISION) ** 2 + 1
    if not _is_smooth(expanded):
        weight *= 2
    if (value := column[space.typical[0]]) is None or not value.is_finite():
        weight *= 2 if value is None else 8
    return max(size, min(size * weight, MAX_EFFORT * 2 // 5))


def unreal_point(answer: Node, reference: Node, space: Space) -> Point | None:
    """A point, and no isolated one, where the expanded reference is real but the answer is not."""
    batches: list[tuple[Sequence[Point], Evaluate]] = [(space.points, space.evaluate)]
    if not _is_smooth(answer, ("ln",)) and (landmarks := tuple(space.near_landmarks([answer]))):
        batches.append((landmarks, space.evaluator(landmarks)))
    for where, evaluate in batches:
        columns = zip(where, evaluate(answer), evaluate(reference), strict=True)
        gaps = [point for point, own, due in columns if own is None and due is not None and due.is_finite()]
        if any(point.generic for point in gaps) or (not space.has_generic and len(gaps) > 2):
            return gaps[0]
    return None


def _precision_for(pair: Pair, sampler: Sampler) -> tuple[int, bool]:
    """Enough bits to tell 1 + 1e-500 from 1, and whether that many can be afforded."""
    span = sampler.span(pair)
    bits = PRECISION if span <= ORDINARY_SPAN else PRECISION + 3 * span
    if bits == PRECISION or affordable(pair, bits * (4 if sampler.names else 1)):
        return bits, True
    return PRECISION, False


def _batches(
    pair: Pair, sampler: Sampler, bits: int, tally: Counter[tuple[Outcome, bool]], enough: int
) -> Iterator[tuple[Sequence[Point], Evaluate]]:
    yield sampler.points, sampler.evaluate if bits == PRECISION else sampler.evaluator(sampler.points, bits)
    if not sampler.names:
        return
    smooth = all(map(_is_smooth, pair))
    size = sum(map(_size, pair)) * bits // PRECISION
    if not smooth or tally["same", True] < enough:
        landmarks = sampler.near_landmarks(pair)[: _MAX_EVALUATIONS // size]
        yield landmarks, sampler.evaluator(landmarks, bits)
    # Kinks part the domain into regions, and with several variables there are many of them.
    at_least = 1 if smooth else min(len(sampler.names), 3)
    for number in range(1, min(_MAX_BATCHES, _MAX_EVALUATIONS // (size * len(sampler.points)))):
        if number >= at_least and tally["same", True] + tally["unknown", True] >= enough:
            return
        yield sampler.batch(number), sampler.evaluator(sampler.batch(number), bits)


def _has_kink(node: Node) -> bool:
    return any(
        part.op == "compare" or (part.op == "call" and part.name in ("abs", "sign", "floor"))
        for part in node.parts
    )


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
