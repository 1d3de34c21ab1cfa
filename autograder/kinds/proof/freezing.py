"""Turning an author's proof exercise into a spec. What cannot serve raises ValueError."""

from collections.abc import Sequence

from autograder.formulas import tree
from autograder.formulas.chains import equated
from autograder.formulas.compare import compare
from autograder.formulas.space import Space, space_of
from autograder.kinds.formula.form import functions_in
from autograder.kinds.proof.dependence import Undecided
from autograder.kinds.proof.spec import ProofSpec
from autograder.kinds.proof.steps import StepRule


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
