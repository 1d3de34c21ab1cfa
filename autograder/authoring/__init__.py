"""The API for writing assignments. See docs/authoring.md."""

from autograder.authoring.functions import exercise
from autograder.authoring.loops import fit, training
from autograder.authoring.maths import formula, proof
from autograder.authoring.modules import module
from autograder.authoring.section import Section

__all__ = ["Section", "exercise", "fit", "formula", "module", "proof", "training"]
