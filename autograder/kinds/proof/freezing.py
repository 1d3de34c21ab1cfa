"""Turning an author's proof exercise into a spec. What cannot serve raises ValueError."""

from collections.abc import Sequence
from dataclasses import replace

from autograder.formulas import tree
from autograder.formulas.chains import equated
from autograder.formulas.compare import compare, compare_formulas
from autograder.formulas.errors import ReadError
from autograder.formulas.printing import text
from autograder.formulas.reading import head_of, read
from autograder.formulas.resolving import is_elementwise
from autograder.formulas.space import Space
from autograder.formulas.spaces import space_for, space_of
from autograder.kinds.formula.form import functions_in
from autograder.kinds.proof.dependence import Undecided
from autograder.kinds.proof.rules import rule_of
from autograder.kinds.proof.spec import ProofSpec
from autograder.kinds.proof.steps import StepRule

_USUAL_DEFINITIONS = {
    "sigma": ["σ(u) = 1/(1+e^-u)", "σ(u) = e^u/(1+e^u)"],
    "logit": ["logit(u) = ln(u/(1-u))"],
    "odds": ["odds(u) = u/(1-u)"],
}


def freeze_proof(
    claims: Sequence[str],
    variables: dict[str, str],
    definitions: Sequence[str],
    lemmas: Sequence[str],
    intermediate: bool,
) -> ProofSpec:
    if not claims:
        raise ValueError("a proof needs a claim")
    fitted = space_for(_sides(claims[0]), variables, definitions).vocabulary
    shape = read(_sides(claims[0])[0], fitted).shape if fitted.has_arrays else None
    space = space_of(variables, definitions, shape, fitted.antiderivative)
    _check_definitions(space)
    spec = ProofSpec(
        variables=variables,
        claims=[_true_equation(claim, space) for claim in claims],
        definitions=list(definitions),
        lemmas=[_true_lemma(lemma, space, definitions) for lemma in lemmas],
        intermediate=intermediate,
        shape=shape,
        antiderivative=fitted.antiderivative,
    )
    try:
        rule = rule_of(spec)
        trivial = [claim for claim in rule.claims if rule.objection(*claim) is None]
    except Undecided:
        raise ValueError(
            "the claim has no real value on most of the domain; declare a narrower one"
        ) from None
    used = {name for claim in rule.claims for side in claim for name in functions_in(side)}
    undefined = sorted(
        used & _USUAL_DEFINITIONS.keys() - {form.name for form in space.vocabulary.definitions}
    )
    if undefined and isinstance(rule, StepRule):
        # Without their definitions, any true step about them would count as algebra.
        usual = [own for name in undefined for own in _USUAL_DEFINITIONS[name]]
        return freeze_proof(claims, variables, [*usual, *definitions], lemmas, intermediate)
    if trivial:
        raise ValueError(
            "the bare claim would count as a proof: it is a definition, or its sides are the same"
        )
    return spec


def _check_definitions(space: Space) -> None:
    """Each further definition of a function of numbers must agree with the first."""
    vocabulary = space.vocabulary
    for form in vocabulary.definitions:
        first = (vocabulary.forms_of(form.name) or [form])[0]
        if form == first or not is_elementwise(form.name, vocabulary):
            continue
        numbers = space_of(dict.fromkeys((*form.parameters, *form.body.free, *first.body.free), "real"))
        own = Space(numbers.domains, replace(numbers.vocabulary, definitions=vocabulary.definitions))
        call = tree.call(form.name, *map(tree.variable, form.parameters))
        if len(form.parameters) != len(first.parameters) or not _holds(own, call, form.body):
            raise ValueError(f"{text(form.body)!r} does not agree with the first definition of {form.name}")


def _sides(equation: str) -> tuple[str, str]:
    sides = [side.strip() for side in equated(equation)]
    if len(sides) != 2:
        raise ValueError(f"{equation!r} must be one equation, with two sides")
    return sides[0], sides[1]


def _true_equation(equation: str, space: Space) -> tuple[str, str]:
    if not _holds(space, *map(space.read, _sides(equation))):
        raise ValueError(f"{equation!r} does not hold on the declared domain")
    return _sides(equation)


def _true_lemma(equation: str, space: Space, definitions: Sequence[str]) -> tuple[str, str]:
    """A lemma about functions of numbers may have a variable of its own."""
    try:
        return _true_equation(equation, space)
    except ReadError as error:
        if not error.problem.startswith("unknown-name"):
            raise
    plain = [
        own
        for own in definitions
        if (head := head_of(own)) and head.parameters and is_elementwise(head.name, space.vocabulary)
    ]
    if not compare_formulas(*_sides(equation), definitions=plain).equal:
        raise ValueError(f"{equation!r} does not hold")
    return _sides(equation)


def _holds(space: Space, left: tree.Node, right: tree.Node) -> bool:
    return bool(compare(space.expand(left), space.expand(right), space).equal)
