"""A proof is only read, as a formula is."""

from autograder.kinds.formula.probe import observe, recogniser

__all__ = ["PROOF", "observe"]

PROOF = recogniser("proof")
