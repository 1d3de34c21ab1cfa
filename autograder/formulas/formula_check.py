"""Judging the answer to a formula or value exercise.

Self-check and grading both go by the fingerprints, so they agree. Grading also has the reference, and uses
it to catch an answer that was built to fit the released points, and to prove a right one.
"""

from collections.abc import Sequence
from functools import lru_cache

from flint import arb

from autograder.formulas import tree
from autograder.formulas.answers import Written
from autograder.formulas.chains import equated
from autograder.formulas.compare import MAX_EFFORT, ORDINARY_SPAN, compare, effort, unreal_point
from autograder.formulas.domains import Point
from autograder.formulas.errors import ReadError
from autograder.formulas.feedback import doubt_notes, number_maths, point_maths
from autograder.formulas.fingerprints import FINE_BITS, Values, rounded
from autograder.formulas.form import violations
from autograder.formulas.printing import maths
from autograder.formulas.reading import Reading, read, readings
from autograder.formulas.space import space_of
from autograder.formulas.tree import Node
from autograder.kinds.formula.spec import FormulaSpec
from autograder.results import Detail, Hint, Judgement, Maths, Message, say

_MAX_GAPS = 2
Finding = tuple[bool | None, Message]
"""Whether the value is right, None if undecided, and how we know."""


class FormulaCheck:
    def __init__(self, spec: FormulaSpec) -> None:
        self.spec = spec
        self.space = space_of(spec.variables, spec.definitions)
        self.reference = None if spec.answer is None else self.space.expand(self.space.read(spec.answer))
        self.judge = lru_cache(maxsize=1024)(self._judge)

    def _judge(self, written: Written) -> Judgement:
        if not isinstance(written, str):
            return self._judge_part(written, [])
        *earlier, last = parts = equated(written)
        judgement = self._judge_part(last, earlier)
        if judgement.mistake == "wrong_form":
            # In `2σ(2x)-1 = tanh(x)` the answer comes first.
            formed = [part for part in earlier if self._has_the_form(part)]
            if formed and (other := self._judge_part(formed[-1], parts)).status == "passed":
                return other
        return judgement

    def _has_the_form(self, text: str) -> bool:
        try:
            return not violations(read(text.strip(), self.space.vocabulary).node, self.spec.form)
        except ReadError:
            return False

    def _judge_part(self, written: Written, earlier: Sequence[str]) -> Judgement:
        judgements = []
        for reading in readings(written, self.space.vocabulary):
            judgements.append(self._judge_reading(reading, earlier))
            if judgements[-1].status == "passed":
                return judgements[-1]
        return judgements[0]

    def _judge_reading(self, reading: Reading, earlier: Sequence[str]) -> Judgement:
        node = reading.node
        values = Values(self.space.expand(node), self.space, self.spec.salt)
        floats = any(part.op == "float" for part in node.parts)
        right, reason = self._value_finding(values, floats)
        wrong_form = violations(node, self.spec.form)
        shown: list[Detail] = [say("formula-read", formula=maths(node)), *doubt_notes(reading.doubts)]
        if right is None and self.space.overflows(values.node):
            return Judgement(status="limit", details=[*shown, say("formula-overflow", "bad")])
        if right is None and not wrong_form:
            return Judgement(status="review", details=[*shown, reason])
        if right and wrong_form:
            details = [*shown, say("formula-wrong-form", "bad"), *wrong_form]
            return Judgement(status="failed", mistake="wrong_form", details=details, behaviour="wrong_form")
        if right and (false := self._false_part(earlier, values.node)):
            details = [*shown, say("formula-false-part", "bad", part=maths(false))]
            return Judgement(status="failed", details=details, behaviour="false_part")
        if right:
            return Judgement(status="passed", credit=1, details=[*shown, reason])
        mistake, hints = self._diagnosis(node, values, floats)
        details = [*shown, *([reason] if right is False else []), *hints, *wrong_form]
        return Judgement(status="failed", mistake=mistake, details=details, behaviour=values.behaviour())

    def _value_finding(self, values: Values, floats: bool) -> Finding:
        spec, points = self.spec, self.space.points
        gaps = [points[index] for index in spec.fingerprint.exact if values.column[index] is None]
        if any(point.generic for point in gaps) or len(gaps) > _MAX_GAPS * len(self.space.names):
            return False, self._unreal(gaps[0])
        agreeing = 0
        for index in spec.fingerprint.indices(floats):
            agrees = values.agrees(spec.fingerprint, index, floats)
            if agrees is False:
                return False, self._difference(values, index)
            agreeing += bool(agrees)
        typical = [i for i in self.space.typical if i in spec.fingerprint.exact and values[i] is not None]
        if not agreeing or len(values.known(typical)) < len(typical):
            return None, say("formula-undecided")
        if floats:
            return True, say("formula-right-float", "good")
        if (span := self.space.span([values.node])) > ORDINARY_SPAN or spec.delicate:
            fine = [(index, values.fine_digest(index)) for index in spec.fine]
            if wrong := [index for index, digest in fine if digest not in (None, spec.fine[index])]:
                return False, self._difference(values, wrong[0])
            if span > FINE_BITS // 3 or any(digest is None for _, digest in fine):
                return None, say("formula-undecided")
        if self.reference is None:
            return True, self._agreement(agreeing)
        return self._against_reference(values.node, self.reference)

    def _against_reference(self, answer: Node, reference: Node) -> Finding:
        if point := unreal_point(answer, reference, self.space):
            return False, self._unreal(point)
        verdict = compare(answer, reference, self.space)
        if verdict.equal is None:
            return None, say("formula-undecided")
        if verdict.equal:
            proved = verdict.method == "proved"
            return True, say("formula-proved", "good") if proved else self._agreement(verdict.points)
        if verdict.counterexample and self.space.names:
            return False, say("formula-differs-at", "bad", point=point_maths(verdict.counterexample.point))
        return False, say("formula-wrong-value", "bad")

    def _agreement(self, count: int) -> Message:
        return (
            say("formula-agrees", "good", count=count) if self.space.names else say("formula-right", "good")
        )

    def _point(self, point: Point) -> Maths:
        return point_maths(dict(zip(self.space.names, point.values, strict=True)))

    def _unreal(self, point: Point) -> Message:
        if self.space.names:
            return say("formula-unreal-at", "bad", point=self._point(point))
        return say("formula-unreal", "bad")

    def _difference(self, values: Values, index: int) -> Message:
        if not self.space.names:
            return say("formula-wrong-value", "bad")
        for shown, expected in self.spec.rounded.items():
            own = values[shown]
            if own is not None and own.is_finite() and rounded(own) != expected:
                numbers = {
                    "own": number_maths(rounded(own)),
                    "due": number_maths(expected),
                }
                return say(
                    "formula-counterexample", "bad", point=self._point(self.space.points[shown]), **numbers
                )
        key = "formula-differs-slightly" if index in self.spec.rounded else "formula-differs-at"
        return say(key, "bad", point=self._point(self.space.points[index]))

    def _false_part(self, earlier: Sequence[str], answer: Node) -> Node | None:
        """In `σ'(0) = 1/2 = 1/4` the middle is wrong. A left-hand side like `y` or `f(x)` is only a label."""
        work = 0
        for place, text in enumerate(earlier):
            try:
                options = [reading.node for reading in readings(text, self.space.vocabulary)]
                expanded = list(map(self.space.expand, options))
            except ReadError:
                continue
            if place == 0 and _is_label(options[0]):
                continue
            work += sum(effort(node, self.space) + effort(answer, self.space) for node in expanded)
            if work > MAX_EFFORT:
                raise ReadError("too-complex")
            if all(compare(node, answer, self.space).equal is False for node in expanded):
                return options[0]
        return None

    def _diagnosis(self, node: Node, values: Values, floats: bool) -> tuple[str | None, list[Detail]]:
        spec = self.spec
        for mistake in spec.mistakes:
            if values.matches(mistake.fingerprint, floats):
                return mistake.id, [Hint(text=mistake.hint)]
        if values.matches(spec.fingerprint, floats, arb(-1)):
            return "wrong_sign", [say("formula-sign", "hint")]
        if spec.multiples and not values.agrees(spec.fingerprint, pivot := min(spec.multiples.exact), floats):
            unit = values[pivot]
            if unit is not None and unit != 0 and values.matches(spec.multiples, floats, unit):
                return "constant_factor", [say("formula-factor", "hint")]
        if spec.variables and not tree.variables_in(node):
            return None, [say("formula-constant", "hint")]
        if any(part.op in tree.NUMBERS and 100 % part.value.denominator for part in node.parts):
            return None, [say("formula-rounded", "hint")]
        return None, []


def _is_label(node: Node) -> bool:
    """`x(t)` is read as a product."""
    if node.op == "mul":
        return node.args[0].op == "variable" and len(node.args) == 2
    return node.op in ("variable", "constant", "call", "derivative")
