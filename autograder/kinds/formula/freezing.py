"""Turning an author's exercise into a spec. What cannot serve raises ValueError."""

from collections.abc import Mapping, Sequence

from autograder.formulas.compare import ORDINARY_SPAN
from autograder.formulas.normal_forms import reordered
from autograder.formulas.reading import read
from autograder.formulas.spaces import space_for, space_of
from autograder.formulas.vocabulary import SCALAR
from autograder.kinds.formula.fingerprints import FINE_BITS, Values, rounded
from autograder.kinds.formula.form import resolved, violations
from autograder.kinds.formula.spec import Form, FormulaSpec, KnownMistake
from autograder.results import Text

_ROUNDED_VALUES = 4


def freeze_formula(
    answer: str,
    *,
    salt: str,
    variables: dict[str, str],
    definitions: Sequence[str],
    form: Form,
    mistakes: Mapping[str, tuple[str, Text]],
    release: bool,
) -> FormulaSpec:
    fitted = space_for([answer], variables, definitions).vocabulary
    reading = read(answer, fitted)
    shape = reading.shape if fitted.has_arrays else None
    space = space_of(variables, definitions, shape, fitted.antiderivative)

    def values_of(text: str) -> Values:
        values = Values(space.expand(space.read(text)), space, salt)
        if len(values.known(space.typical)) < min(3, len(space.typical)):
            raise ValueError(
                f"{text!r} has no real value on most of the domain, or none that can be worked out; "
                "declare a narrower one"
            )
        return values

    form = resolved(form, space.vocabulary)
    if violations(reading.written, form, space.vocabulary):
        raise ValueError(f"the answer {answer!r} does not have the form that the exercise asks for")
    values = values_of(answer)
    everywhere = values.known(range(len(space.points)))
    typical = values.known(space.typical)
    fingerprint = values.fingerprint(everywhere)
    known = []
    for name, (text, hint) in mistakes.items():
        wrong = values_of(text)
        if wrong.matches(fingerprint, floats=False) and space.shape(wrong.node) == reading.shape:
            raise ValueError(f"the mistake {name!r} equals the answer")
        own = None if shape is None else space.shape(wrong.node)
        known.append(
            KnownMistake(id=name, hint=hint, fingerprint=wrong.fingerprint(space.typical), shape=own)
        )
    first, unit = next(iter(typical.items()))
    fine = values.fine_digest(first)
    # Rounded values would give a constant away, and every other constant is a multiple of it.
    varies = len({rounded(value, 10) for value in typical.values()}) > 1
    shown = {index: rounded(value) for index, value in list(everywhere.items())[:_ROUNDED_VALUES] if varies}
    shown_at, shown = _rounded_cells(values) if values.node.op == "table" else (None, shown)
    span = space.span([values.node])
    return FormulaSpec(
        variables=variables,
        definitions=list(definitions),
        form=form,
        salt=salt,
        fingerprint=fingerprint,
        fine={first: fine} if fine else {},
        delicate=span > ORDINARY_SPAN,
        multiples=values.fingerprint(typical, unit) if varies and unit != 0 else None,
        rounded=shown,
        shown_at=shown_at,
        shape=shape,
        antiderivative=fitted.antiderivative,
        on_diagonal={
            name: (
                values.on_diagonal(name, True).fingerprint(typical),
                values.on_diagonal(name, False).fingerprint(typical),
            )
            for name in space.diagonals(shape or SCALAR)
        },
        written=values.digest(reordered(reading.node)) if span > FINE_BITS // 3 else "",
        mistakes=known,
        answer=None if release else answer,
    )


def _rounded_cells(values: Values) -> tuple[int | None, dict[int, str]]:
    """The first simple point where the formula is real, and there a few cells that are not constant."""
    space = values.space
    for number, point in enumerate(space.simple_points):
        cells, found = space.cells(values.node, point), space.cell_values(values.node, point)
        real = {place: value for place, value in enumerate(found) if value is not None and value.is_finite()}
        if len(real) == len(found):
            other = space.cell_values(
                values.node, space.setting_of(point).points[space.setting_of(point).typical[0]]
            )
            varying = {
                cells[place]: place
                for place in reversed(real)
                if (own := other[place]) is not None and own != real[place]
            }
            return number, {
                place: rounded(real[place]) for place in sorted(varying.values())[:_ROUNDED_VALUES]
            }
    return None, {}
