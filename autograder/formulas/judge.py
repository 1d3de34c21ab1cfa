"""The judge's entry points. `described` comes from `runner.written.describe`, or from a forger."""

from functools import lru_cache

from autograder.formulas.answers import Malformed, formula_from, steps_from
from autograder.formulas.errors import ReadError
from autograder.formulas.feedback import unreadable
from autograder.formulas.formula_check import FormulaCheck
from autograder.formulas.proof_check import ProofCheck
from autograder.formulas.specs import FormulaSpec, ProofSpec
from autograder.results import Judgement, say

_MALFORMED = Judgement(status="error", details=[say("formula-malformed", "bad")])


def judge_formula(spec: FormulaSpec, described: object) -> Judgement:
    check = _formula_check(spec.model_dump_json())
    try:
        return check.judge(formula_from(described, check.space.vocabulary))
    except ReadError as error:
        return unreadable(error)
    except Malformed:
        return _MALFORMED


def judge_proof(spec: ProofSpec, described: object) -> Judgement:
    check = _proof_check(spec.model_dump_json())
    try:
        return check.judge(steps_from(described, check.space.vocabulary))
    except ReadError as error:
        return unreadable(error)
    except Malformed:
        return _MALFORMED


@lru_cache(maxsize=128)
def _formula_check(spec: str) -> FormulaCheck:
    return FormulaCheck(FormulaSpec.model_validate_json(spec))


@lru_cache(maxsize=128)
def _proof_check(spec: str) -> ProofCheck:
    return ProofCheck(ProofSpec.model_validate_json(spec))
