"""The API for writing assignments. See docs/authoring.md."""

from autograder.exercises.data import data
from autograder.exercises.prose import demo, prose
from autograder.exercises.scaffold import given
from autograder.exercises.section import Section
from autograder.kinds.choice.declare import choice
from autograder.kinds.fit.declare import fit
from autograder.kinds.formula.declare import formula
from autograder.kinds.function.declare import exercise
from autograder.kinds.manual.declare import manual
from autograder.kinds.module.declare import module
from autograder.kinds.plot.declare import plot
from autograder.kinds.prediction.declare import predictions, predictor
from autograder.kinds.proof.declare import proof
from autograder.kinds.training.declare import training
from autograder.kinds.variable.declare import variable

__all__ = [
    "Section",
    "choice",
    "data",
    "demo",
    "exercise",
    "fit",
    "formula",
    "given",
    "manual",
    "module",
    "plot",
    "predictions",
    "predictor",
    "proof",
    "prose",
    "training",
    "variable",
]
