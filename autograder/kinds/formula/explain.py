"""The feedback on the answer to a formula exercise: how it was read, how it was decided, and the likely cause."""

from flint import arb

from autograder.checks.protocol import Explanation
from autograder.formulas import tree
from autograder.formulas.compare import for_all_sizes
from autograder.formulas.diagnoses import diagnose
from autograder.formulas.domains import Point
from autograder.formulas.edits import Cause, Search
from autograder.formulas.normal_forms import reordered
from autograder.formulas.printing import maths, shape_maths
from autograder.formulas.shapes import ShapeError
from autograder.formulas.space import Space
from autograder.formulas.tree import Node
from autograder.formulas.vocabulary import SCALAR, Vocabulary
from autograder.kinds.formula.feedback import doubt_notes, entry_maths, number_maths, point_maths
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
        return Explanation([*shown, _agreement(spec, found)])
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
    mistake = mistake or ("wrong_shape" if found.value.outcome == "shape" else None)
    return Explanation([*shown, *reason, *hints, *found.wrong_form], mistake, found.values.behaviour())


def explain_misfit(spec: FormulaSpec, space: Space, vocabulary: Vocabulary, error: ShapeError) -> Explanation:
    """For an answer whose own shapes or indices do not fit together."""
    cause = _edit(spec, space, vocabulary, error.written, False) if error.written else None
    details = [*error.messages(), *([cause.message] if cause else [])]
    return Explanation(details, (cause and cause.mistake) or error.mistake, error.problem)


def _agreement(spec: FormulaSpec, found: Findings) -> Message:
    space, verdict = found.values.space, found.value.verdict
    if found.floats:
        return say("formula-right-float", "good")
    if verdict and spec.answer:
        reference = space.read(spec.answer)
        if (
            reordered(found.reading.node) == reordered(reference)
            or for_all_sizes(verdict, found.reading.node, reference, space).method == "proved"
        ):
            return say("formula-proved", "good")
    if space.vocabulary.sizes:
        return say("formula-agrees-sizes", "good", count=found.value.agreeing)
    return (
        say("formula-agrees", "good", count=found.value.agreeing)
        if space.names
        else say("formula-right", "good")
    )


def _disagreement(spec: FormulaSpec, found: Findings) -> Message:
    value, space = found.value, found.values.space
    if value.outcome == "shape":
        return say(
            "formula-wrong-shape",
            "bad",
            own=shape_maths(found.reading.shape),
            due=shape_maths(spec.shape or SCALAR),
        )
    if value.unreal_at and space.names:
        return say("formula-unreal-at", "bad", point=_point(space, value.unreal_at))
    if value.unreal_at:
        return say("formula-unreal", "bad")
    if found.values.node.op == "table":
        return _wrong_cell(spec, found.values)
    if space.names and value.differs_at is not None:
        return _difference(spec, found.values, value.differs_at)
    if space.names and value.verdict and value.verdict.counterexample:
        return say("formula-differs-at", "bad", point=point_maths(value.verdict.counterexample.point))
    return say("formula-wrong-value", "bad")


def _point(space: Space, point: Point) -> Maths:
    return point_maths(space.coordinates(point))


def _difference(spec: FormulaSpec, values: Values, index: int) -> Message:
    space = values.space
    for shown, expected in spec.rounded.items():
        own = values[shown]
        if own is not None and own.is_finite() and rounded(own) != expected:
            numbers = {"own": number_maths(rounded(own)), "due": number_maths(expected)}
            key = "formula-counterexample-slope" if spec.antiderivative else "formula-counterexample"
            return say(key, "bad", point=_point(space, space.points[shown]), **numbers)
    key = "formula-differs-slightly" if index in spec.rounded else "formula-differs-at"
    return say(key, "bad", point=_point(space, space.points[index]))


def _wrong_cell(spec: FormulaSpec, values: Values) -> Message:
    space = values.space
    point = space.simple_points[spec.shown_at or 0]
    cells = space.cell_values(values.node, point)
    for cell, expected in spec.rounded.items():
        if (own := cells[cell]) is not None and own.is_finite() and rounded(own) != expected:
            place = space.place(values.node, point, cell)
            numbers = {
                "point": point_maths(place.point),
                "own": number_maths(rounded(own)),
                "due": number_maths(expected),
            }
            if place.entry:
                return say("formula-counterexample-entry", "bad", entry=entry_maths(place.entry), **numbers)
            return say("formula-counterexample", "bad", **numbers)
    return say("formula-wrong-value" if spec.shape == SCALAR else "formula-wrong-entries", "bad")


def _diagnosis(spec: FormulaSpec, found: Findings) -> tuple[str | None, list[Detail]]:
    node, values, floats = found.reading.node, found.values, found.floats
    for mistake in spec.mistakes:
        if found.reading.shape == (mistake.shape or SCALAR) and values.matches(mistake.fingerprint, floats):
            return mistake.id, [Hint(text=mistake.hint)]
    fits = found.value.outcome != "shape"
    if fits and values.matches(spec.fingerprint, floats, arb(-1)):
        return "wrong_sign", [say("formula-sign", "hint")]
    if (
        fits
        and spec.multiples
        and not values.agrees(spec.fingerprint, pivot := min(spec.multiples.exact), floats)
    ):
        unit = values[pivot]
        if unit is not None and unit != 0 and values.matches(spec.multiples, floats, unit):
            return "constant_factor", [say("formula-factor", "hint")]
    # An answer that is right at all ordinary points has no slip that an edit could show.
    typical = [index for index in values.space.typical if index in spec.fingerprint.indices(floats)]
    is_close = fits and all(values.agrees(spec.fingerprint, index, floats) for index in typical)
    if (
        (spec.variables or spec.shape)
        and not is_close
        and (cause := _edit(spec, values.space, found.vocabulary, found.reading.written, floats))
    ):
        return cause.mistake or None, [cause.message]
    if spec.variables and not node.free:
        return None, [say("formula-constant", "hint")]
    if any(part.op in tree.NUMBERS and 100 % part.value.denominator for part in node.parts):
        return None, [say("formula-rounded", "hint")]
    return None, []


def _edit(
    spec: FormulaSpec, space: Space, vocabulary: Vocabulary, written: Node, floats: bool
) -> Cause | None:
    """The cause that a small edit shows. It needs only the fingerprints, so the self-check finds it too."""

    def is_right(expanded: Node) -> bool:
        return Values(expanded, space, spec.salt).matches(spec.fingerprint, floats)

    def agrees(expanded: Node, diagonal: str, inside: bool) -> bool:
        part = Values(expanded, space, spec.salt).on_diagonal(diagonal, inside)
        return diagonal in spec.on_diagonal and part.matches(spec.on_diagonal[diagonal][not inside], floats)

    return diagnose(written, Search(space, vocabulary, spec.shape or SCALAR, is_right), agrees)
