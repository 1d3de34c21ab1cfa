"""Chooses the rule by which the steps of a proof are justified. docs/proofs.md states both."""

from autograder.formulas import tree
from autograder.formulas.spaces import space_of
from autograder.kinds.proof.derivations import DerivationRule
from autograder.kinds.proof.spec import ProofSpec
from autograder.kinds.proof.steps import StepRule
from autograder.kinds.proof.written_out import written_out

Rule = StepRule | DerivationRule


def rule_of(spec: ProofSpec) -> Rule:
    space = space_of(spec.variables, spec.definitions, spec.shape, spec.antiderivative)
    sides = [written_out(space.read(side)) for claim in spec.claims for side in claim]
    is_identity = (
        not space.vocabulary.has_arrays and not spec.antiderivative and all(map(tree.is_scalar, sides))
    )
    # The derivative of a function of several arguments is none of its values, so it cannot be an unknown.
    several = [part for side in sides for part in side.parts if part.op == "call" and len(part.args) > 1]
    if any(space.vocabulary.forms_of(part.name) for part in several) and any(map(tree.has_derivative, sides)):
        is_identity = False
    # Nor is a claim about the derivative of a loss one about the σ in it, unless σ is defined.
    operands = [part.args[0] for side in sides for part in side.parts if part.op == "derivative"]
    tools = {part.name for own in operands for part in own.parts[1:] if part.op == "call"} & {
        "sigma",
        "logit",
        "odds",
    }
    bodies = [
        form.body for side in sides for part in side.parts for form in space.vocabulary.forms_of(part.name)
    ]
    tools |= {
        part.name
        for body in bodies
        for part in body.parts
        if part.name == "sigma" and any(map(tree.has_derivative, sides))
    }
    if any(not space.vocabulary.forms_of(name) for name in tools):
        is_identity = False
    return StepRule(space, spec) if is_identity else DerivationRule(space, spec)
