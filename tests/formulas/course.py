"""The course's formula and proof exercises, judged as the engine does it."""

import runpy
from functools import cache
from pathlib import Path

from autograder.engine.explaining import UNEXPLAINED, explained
from autograder.exercises.base import Seeds
from autograder.formulas.describing import describe
from autograder.kinds.formula.declare import WrittenExercise
from autograder.kinds.formula.score import score_formula
from autograder.kinds.proof.score import score_proof
from autograder.values import wire

REFERENCE = Path(__file__).parents[2] / "reference" / "logistic_regression"
GRADING, RELEASE = Seeds(1, 2), Seeds(1, None)


@cache
def exercises():
    found = {}
    for file in ("part1_formulas.py", "part2_proofs.py"):
        for name, exercise in runpy.run_path(str(REFERENCE / file)).items():
            if isinstance(exercise, WrittenExercise):
                exercise.id = name
                found[name] = exercise
    return found


@cache
def spec_of(exercise, seeds=GRADING):
    return (exercises()[exercise] if isinstance(exercise, str) else exercise).freeze(seeds)


def judge_described(exercise, described, seeds=GRADING):
    spec = spec_of(exercise, seeds)
    judgement = explained("", (score_proof if spec.kind == "proof" else score_formula)(spec, described))
    assert UNEXPLAINED not in judgement.details
    return judgement


def judge(exercise, answer):
    """The grader's judgement, after making sure that the self-check's is the same."""
    described = wire.loads(wire.dumps(describe(answer)))
    graded, checked = (judge_described(exercise, described, seeds) for seeds in (GRADING, RELEASE))
    assert (checked.status, checked.credit, checked.mistake) == (graded.status, graded.credit, graded.mistake)
    return graded


def keys(judgement):
    return [detail.key for detail in judgement.details if detail.kind == "message"]


def marks(judgement):
    return [link.mark for detail in judgement.details if detail.kind == "chain" for link in detail.links]
