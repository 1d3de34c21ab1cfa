"""The feedback on the answer to a formula exercise: how it was read, how it was decided, and the likely cause."""

from flint import arb

from autograder.checks.protocol import Explanation
from autograder.formulas import tree
from autograder.formulas.domains import Point
from autograder.formulas.printing import maths
from autograder.formulas.space import Space
from autograder.kinds.formula.feedback import doubt_notes, number_maths, point_maths
from autograder.kinds.formula.findings import Findings
from autograder.kinds.formula.fingerprints import Values, rounded
from autograder.kinds.formula.spec import FormulaSpec
from autograder.results import Detail, Hint, Maths, Message, say


def explain(spec: FormulaSpec, found: Findings) -> Explanation:
    shown: list[Detail] = [
        say("formula-read", formula=maths(found.reading.node)),
        *doubt_notes(found.reading.doubts),
    ]
    if found.status == "passed":
        return Explanation([*shown, _agreement(found)])
    if found.status == "limit":
        return Explanation([*shown, say("formula-overflow", "bad")])
    if found.status == "review":
        return Explanation([*shown, say("formula-undecided")])
    if found.false_part:
        return Explanation(
            [*shown, say("formula-false-part", "bad", part=maths(found.false_part))], None, "false_part"
        )
    if found.value.outcome == "right":
        return Explanation(
            [*shown, say("formula-wrong-form", "bad"), *found.wrong_form], "wrong_form", "wrong_form"
        )
    mistake, hints = _diagnosis(spec, found)
    reason = [] if found.value.outcome == "undecided" else [_disagreement(spec, found)]
    return Explanation([*shown, *reason, *hints, *found.wrong_form], mistake, found.values.behaviour())


def _agreement(found: Findings) -> Message:
    if found.floats:
        return say("formula-right-float", "good")
    if found.value.verdict and found.value.verdict.method == "proved":
        return say("formula-proved", "good")
    if found.values.space.names:
        return say("formula-agrees", "good", count=found.value.agreeing)
    return say("formula-right", "good")


def _disagreement(spec: FormulaSpec, found: Findings) -> Message:
    value, space = found.value, found.values.space
    if value.unreal_at and space.names:
        return say("formula-unreal-at", "bad", point=_point(space, value.unreal_at))
    if value.unreal_at:
        return say("formula-unreal", "bad")
    if space.names and value.differs_at is not None:
        return _difference(spec, found.values, value.differs_at)
    if space.names and value.verdict and value.verdict.counterexample:
        return say("formula-differs-at", "bad", point=point_maths(value.verdict.counterexample.point))
    return say("formula-wrong-value", "bad")


def _point(space: Space, point: Point) -> Maths:
    return point_maths(dict(zip(space.names, point.values, strict=True)))


def _difference(spec: FormulaSpec, values: Values, index: int) -> Message:
    space = values.space
    for shown, expected in spec.rounded.items():
        own = values[shown]
        if own is not None and own.is_finite() and rounded(own) != expected:
            numbers = {"own": number_maths(rounded(own)), "due": number_maths(expected)}
            return say("formula-counterexample", "bad", point=_point(space, space.points[shown]), **numbers)
    key = "formula-differs-slightly" if index in spec.rounded else "formula-differs-at"
    return say(key, "bad", point=_point(space, space.points[index]))


def _diagnosis(spec: FormulaSpec, found: Findings) -> tuple[str | None, list[Detail]]:
    node, values, floats = found.reading.node, found.values, found.floats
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
