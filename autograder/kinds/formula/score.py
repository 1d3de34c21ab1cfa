"""Scoring the answer to a formula or value exercise.

Self-check and grading both go by the fingerprints, so they agree. Grading also has the reference, and uses
it to catch an answer that was built to fit the released points.
"""

from collections.abc import Sequence
from functools import cache, lru_cache, partial

from autograder.checks.protocol import Score
from autograder.formulas.abbreviations import without_abbreviations
from autograder.formulas.chains import check_size, equated
from autograder.formulas.compare import MAX_EFFORT, ORDINARY_SPAN, compare, effort, unreal_point
from autograder.formulas.described import formula_from
from autograder.formulas.errors import ReadError
from autograder.formulas.normal_forms import reordered
from autograder.formulas.reading import Reading, Written, read, readings
from autograder.formulas.shapes import ShapeError
from autograder.formulas.spaces import space_of
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import SCALAR, Vocabulary
from autograder.kinds.formula.explain import explain, explain_misfit
from autograder.kinds.formula.feedback import guarded
from autograder.kinds.formula.findings import Findings, ValueFinding
from autograder.kinds.formula.fingerprints import FINE_BITS, Values
from autograder.kinds.formula.form import violations
from autograder.kinds.formula.spec import FormulaSpec
from autograder.results import Status

_MAX_GAPS = 2


def score_formula(spec: FormulaSpec, described: object) -> Score:
    """`described` comes from the probe, or from a forger."""
    check = _prepared(spec.model_dump_json())
    return guarded(lambda: check.score(formula_from(described, check.space.vocabulary)))


@lru_cache(maxsize=128)
def _prepared(spec: str) -> "FormulaCheck":
    return FormulaCheck(FormulaSpec.model_validate_json(spec))


class FormulaCheck:
    def __init__(self, spec: FormulaSpec) -> None:
        self.spec = spec
        self.space = space_of(spec.variables, spec.definitions, spec.shape, spec.antiderivative)
        self.reference = None if spec.answer is None else self.space.expand(self.space.read(spec.answer))
        self.score = lru_cache(maxsize=1024)(self._score)

    def _score(self, written: Written) -> Score:
        vocabulary = self.space.vocabulary
        if isinstance(written, str):
            check_size(written)
            (written,), vocabulary = without_abbreviations([written], vocabulary)
        try:
            found = (
                self._examine_text(written, vocabulary)
                if isinstance(written, str)
                else self._examine(written, [], vocabulary)
            )
        except ShapeError as error:
            return Score(
                "failed", explain=cache(partial(explain_misfit, self.spec, self.space, vocabulary, error))
            )
        return Score(
            found.status, float(found.status == "passed"), explain=cache(partial(explain, self.spec, found))
        )

    def _examine_text(self, text: str, vocabulary: Vocabulary) -> Findings:
        *earlier, last = parts = equated(text)
        found = self._examine(last, earlier, vocabulary)
        if found.value.outcome == "right" and found.wrong_form:
            # In `2σ(2x)-1 = tanh(x)` the answer comes first.
            formed = [part for part in earlier if self._has_the_form(part, vocabulary)]
            if formed and (other := self._examine(formed[-1], parts, vocabulary)).status == "passed":
                return other
        return found

    def _has_the_form(self, text: str, vocabulary: Vocabulary) -> bool:
        try:
            return not violations(read(text, vocabulary).written, self.spec.form, vocabulary)
        except ReadError:
            return False

    def _examine(self, written: Written, earlier: Sequence[str], vocabulary: Vocabulary) -> Findings:
        """The findings on the first reading that passes, or else on the usual one."""
        found = []
        for reading in readings(written, vocabulary):
            found.append(self._examine_reading(reading, earlier, vocabulary))
            if found[-1].status == "passed":
                return found[-1]
        return found[0]

    def _examine_reading(self, reading: Reading, earlier: Sequence[str], vocabulary: Vocabulary) -> Findings:
        values = Values(self.space.expand(reading.node), self.space, self.spec.salt)
        floats = any(part.op == "float" for part in reading.node.parts)
        value = (
            self._value(values, floats)
            if reading.shape == (self.spec.shape or SCALAR)
            else ValueFinding("shape")
        )
        if value.outcome == "undecided" and self.spec.written == values.digest(reordered(reading.node)):
            value = ValueFinding("right", len(self.spec.fingerprint.exact))
        wrong_form = violations(reading.written, self.spec.form, vocabulary)
        status: Status = "failed"
        false_part = None
        if value.outcome == "undecided":
            status = "limit" if self.space.overflows(values.node) else "failed" if wrong_form else "review"
        elif value.outcome == "right" and not wrong_form:
            false_part = self._false_part(earlier, values.node, vocabulary)
            status = "failed" if false_part else "passed"
        return Findings(status, reading, vocabulary, values, floats, value, wrong_form, false_part)

    def _value(self, values: Values, floats: bool) -> ValueFinding:
        spec, points = self.spec, self.space.points
        gaps = [points[index] for index in spec.fingerprint.exact if values.column[index] is None]
        if any(point.generic for point in gaps) or len(gaps) > _MAX_GAPS * len(self.space.names):
            return ValueFinding("unreal", unreal_at=gaps[0])
        agreeing = 0
        for index in spec.fingerprint.indices(floats):
            agrees = values.agrees(spec.fingerprint, index, floats)
            if agrees is False:
                return ValueFinding("differs", differs_at=index)
            agreeing += bool(agrees)
        typical = [i for i in self.space.typical if i in spec.fingerprint.exact and values[i] is not None]
        if not agreeing or len(values.known(typical)) < len(typical):
            return ValueFinding("undecided")
        if floats:
            return ValueFinding("right", agreeing)
        if (span := self.space.span([values.node])) > ORDINARY_SPAN or spec.delicate:
            fine = [(index, values.fine_digest(index)) for index in spec.fine]
            if wrong := [index for index, digest in fine if digest not in (None, spec.fine[index])]:
                return ValueFinding("differs", differs_at=wrong[0])
            if span > FINE_BITS // 3 or any(digest is None for _, digest in fine):
                return ValueFinding("undecided")
        if self.reference is None:
            return ValueFinding("right", agreeing)
        if point := unreal_point(values.node, self.reference, self.space):
            return ValueFinding("unreal", unreal_at=point)
        verdict = compare(values.node, self.reference, self.space)
        if verdict.equal is None:
            return ValueFinding("undecided")
        return ValueFinding("right" if verdict.equal else "differs", verdict.points, verdict=verdict)

    def _false_part(self, earlier: Sequence[str], answer: Node, vocabulary: Vocabulary) -> Node | None:
        """In `σ'(0) = 1/2 = 1/4` the middle is wrong. A left-hand side like `y` or `f(x)` is only a label."""
        work = 0
        for place, text in enumerate(earlier):
            try:
                options = [reading.node for reading in readings(text, vocabulary)]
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


def _is_label(node: Node) -> bool:
    """`x(t)` is read as a product."""
    if node.op == "mul":
        return node.args[0].op == "variable" and len(node.args) == 2
    return node.op in ("variable", "constant", "call", "derivative", "partial", "entry", "named", "applied")
