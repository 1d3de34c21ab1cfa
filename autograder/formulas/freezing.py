"""Turning an author's exercise into a spec. What cannot serve raises ValueError."""

from collections.abc import Mapping, Sequence

from autograder.formulas import tree
from autograder.formulas.chains import equated
from autograder.formulas.compare import ORDINARY_SPAN, compare
from autograder.formulas.dependence import Undecided
from autograder.formulas.fingerprints import Values, rounded
from autograder.formulas.form import functions_in, resolved, violations
from autograder.formulas.space import Space, space_of
from autograder.formulas.steps import StepRule
from autograder.kinds.formula.spec import Form, FormulaSpec, KnownMistake
from autograder.kinds.proof.spec import ProofSpec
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


def freeze_proof(
    claims: Sequence[str],
    variables: dict[str, str],
    definitions: Sequence[str],
    lemmas: Sequence[str],
    intermediate: bool,
) -> ProofSpec:
    space = space_of(variables, definitions)
    for text, form in zip(definitions, space.vocabulary.definitions, strict=True):
        own = space_of(dict.fromkeys(form.parameters, "real"), definitions)
        if len(form.parameters) != own.vocabulary.arity(form.name) or not _holds(
            own, tree.call(form.name, *map(tree.variable, form.parameters)), form.body
        ):
            raise ValueError(f"{text!r} does not agree with the first definition of {form.name}")
    spec = ProofSpec(
        variables=variables,
        claims=[_true_equation(claim, space) for claim in claims],
        definitions=list(definitions),
        lemmas=[_true_equation(lemma, space) for lemma in lemmas],
        intermediate=intermediate,
    )
    if not claims:
        raise ValueError("a proof needs a claim")
    used = {name for claim in spec.claims for side in claim for name in functions_in(space.read(side))}
    if undefined := sorted(
        used & {"sigma", "logit", "odds"} - {form.name for form in space.vocabulary.definitions}
    ):
        raise ValueError(
            f"give {undefined[0]} in `definitions`, or any true step about it would count as algebra"
        )
    try:
        rule = StepRule(space, spec)
        trivial = [claim for claim in rule.claims if rule.objection(*claim) is None]
    except Undecided:
        raise ValueError(
            "the claim has no real value on most of the domain; declare a narrower one"
        ) from None
    if trivial:
        raise ValueError(
            "the bare claim would count as a proof: it is a definition, or its sides are the same"
        )
    return spec


def _true_equation(text: str, space: Space) -> tuple[str, str]:
    sides = [side.strip() for side in equated(text)]
    if len(sides) != 2:
        raise ValueError(f"{text!r} must be one equation, with two sides")
    if not _holds(space, *map(space.read, sides)):
        raise ValueError(f"{text!r} does not hold on the declared domain")
    return sides[0], sides[1]


def _holds(space: Space, left: tree.Node, right: tree.Node) -> bool:
    return bool(compare(space.expand(left), space.expand(right), space).equal)
