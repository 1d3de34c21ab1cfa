"""Grades one submission. Batch grading, the self-check, nbgrader and the LMS all come through here."""

from autograder.engine.checks import Checks, ExerciseCheck
from autograder.engine.grading import grade, unjudged, warm_up

__all__ = ["Checks", "ExerciseCheck", "grade", "unjudged", "warm_up"]
