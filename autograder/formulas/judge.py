"""The judge's entry points. `described` comes from `runner.written.describe`, or from a forger."""

from collections.abc import Callable
from functools import lru_cache

from autograder.checks.protocol import Explanation, Score
from autograder.formulas.answers import Malformed, formula_from, steps_from
from autograder.formulas.errors import ReadError
from autograder.formulas.feedback import unreadable
from autograder.formulas.formula_check import FormulaCheck
from autograder.formulas.proof_check import ProofCheck
from autograder.kinds.formula.spec import FormulaSpec
from autograder.kinds.proof.spec import ProofSpec
from autograder.results import Judgement, say


def judge_formula(spec: FormulaSpec, described: object) -> Judgement:
    check = _formula_check(spec.model_dump_json())
    return _guarded(lambda: check.judge(formula_from(described, check.space.vocabulary)))


def judge_proof(spec: ProofSpec, described: object) -> Judgement:
    check = _proof_check(spec.model_dump_json())
    return _guarded(lambda: check.judge(steps_from(described, check.space.vocabulary)))


def as_score(found: Judgement) -> Score:
    return Score(
        found.status, found.credit, explain=lambda: Explanation(found.details, found.mistake, found.behaviour)
    )


def _guarded(judge: Callable[[], Judgement]) -> Judgement:
    try:
        return judge()
    except ReadError as error:
        return unreadable(error)
    except Malformed:
        return Judgement(status="error", details=[say("formula-malformed", "bad")])


@lru_cache(maxsize=128)
def _formula_check(spec: str) -> FormulaCheck:
    return FormulaCheck(FormulaSpec.model_validate_json(spec))


@lru_cache(maxsize=128)
def _proof_check(spec: str) -> ProofCheck:
    return ProofCheck(ProofSpec.model_validate_json(spec))
