"""The API for writing assignments. See docs/authoring.md."""

from autograder.exercises.scaffold import given
from autograder.exercises.section import Section
from autograder.kinds.fit.declare import fit
from autograder.kinds.formula.declare import formula
from autograder.kinds.function.declare import exercise
from autograder.kinds.module.declare import module
from autograder.kinds.proof.declare import proof
from autograder.kinds.training.declare import training

__all__ = ["Section", "exercise", "fit", "formula", "given", "module", "proof", "training"]
