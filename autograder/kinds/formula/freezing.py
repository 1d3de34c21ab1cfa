"""Turning an author's exercise into a spec. What cannot serve raises ValueError."""

from collections.abc import Mapping, Sequence

from autograder.formulas.compare import ORDINARY_SPAN
from autograder.formulas.space import space_of
from autograder.kinds.formula.fingerprints import Values, rounded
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
    space = space_of(variables, definitions)

    def values_of(text: str) -> Values:
        values = Values(space.expand(space.read(text)), space, salt)
        if len(values.known(space.typical)) < min(3, len(space.typical)):
            raise ValueError(f"{text!r} has no real value on most of the domain; declare a narrower one")
        return values

    form = resolved(form, space.vocabulary)
    if violations(space.read(answer), form):
        raise ValueError(f"the answer {answer!r} does not have the form that the exercise asks for")
    values = values_of(answer)
    everywhere = values.known(range(len(space.points)))
    typical = values.known(space.typical)
    fingerprint = values.fingerprint(everywhere)
    known = []
    for name, (text, hint) in mistakes.items():
        wrong = values_of(text)
        if wrong.matches(fingerprint, floats=False):
            raise ValueError(f"the mistake {name!r} equals the answer")
        known.append(KnownMistake(id=name, hint=hint, fingerprint=wrong.fingerprint(space.typical)))
    first, unit = next(iter(typical.items()))
    fine = values.fine_digest(first)
    # Rounded values would give a constant away, and every other constant is a multiple of it.
    varies = len({rounded(value, 10) for value in typical.values()}) > 1
    shown = list(everywhere.items())[:_ROUNDED_VALUES] if varies else []
    return FormulaSpec(
        variables=variables,
        definitions=list(definitions),
        form=form,
        salt=salt,
        fingerprint=fingerprint,
        fine={first: fine} if fine else {},
        delicate=space.span([values.node]) > ORDINARY_SPAN,
        multiples=values.fingerprint(typical, unit) if varies and unit != 0 else None,
        rounded={index: rounded(value) for index, value in shown},
        mistakes=known,
        answer=None if release else answer,
    )
