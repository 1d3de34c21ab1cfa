"""Formula and value exercises, from the student's object to the judgement."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

from autograder.kinds.formula.declare import formula
from autograder.kinds.formula.probe import rank
from tests.formulas.course import RELEASE, judge, judge_described, keys

x, p = sp.Symbol("x", real=True), sp.Symbol("p")
sigma = sp.Function("sigma")


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        ("sigma_neg", "σ(-x) = 1/(1+e^x)"),
        ("sigma_neg", r"$\sigma(-x) = \frac{1}{1+e^{-(-x)}} = \frac{1}{1+e^x}$."),
        ("sigma_neg", "f(x) := 1 - 1/(1+np.e**-x)"),
        ("sigma_neg", "(1-e^x)/(1-e^(2x))"),
        ("sigma_neg", "e^(-x/2)/(2cosh(x/2))"),
        ("sigma_neg", "exp(-ln(1+exp(x)))"),
        ("sigma_neg", "e^(-max(x,0))/(e^(-max(x,0)) + e^(x-max(x,0)))"),
        ("sigma_neg", "1 : (1+e^x)"),
        ("sigma_neg", 1 / (1 + sp.exp(x))),
        ("sigma_neg", 1 / (1 + sp.E**x)),
        ("sigma_neg", 1 / (1 + sp.Symbol("e") ** x)),
        ("sigma_neg", 1.0 / (1 + math.e**x)),
        ("sigma_neg", 0.5 - 0.5 * sp.tanh(0.5 * x)),
        ("sigma_neg", sp.Eq(sigma(-x), 1 / (1 + sp.exp(x)))),
        ("sigma_prime", "e^-x/(1+2e^-x+e^-2x)"),
        ("sigma_prime", "σ'(x) = e^-x/(1+e^-x)^2 = σ(x)(1-σ(x))"),
        ("sigma_prime", "1/(e^x+2+e^-x)"),
        ("sigma_prime", "¼ sech²(x/2)"),
        ("sigma_prime", "σ'(x) = (1-tanh^2(x/2))/4"),
        ("sigma_prime", r"\frac{d}{dx}\sigma(x) = e^{-x}\left(1+e^{-x}\right)^{-2}"),
        ("sigma_prime", "e^-|x|/(1+e^-|x|)^2"),
        ("sigma_prime", sp.diff(1 / (1 + sp.exp(-x)), x)),
        ("sigma_prime", sp.simplify(sp.diff(1 / (1 + sp.exp(-x)), x))),
        ("sigma_prime_at_zero", "σ'(0) = 1/4 = 0,25"),
        ("sigma_prime_at_zero", "e^0/(1+e^0)^2"),
        ("sigma_prime_at_zero", "2⁻²"),
        ("sigma_prime_at_zero", "2.5e-1"),
        ("sigma_prime_at_zero", "25 %"),
        ("sigma_prime_at_zero", np.exp(0) / (1 + np.exp(0)) ** 2),
        ("sigma_prime_at_zero", np.float32(0.25)),
        ("sigma_prime_at_zero", np.array(0.25)),
        ("sigma_prime_at_zero", Decimal("0.250")),
        ("sigma_prime_at_zero", 0.25 + 0.99e-12),
        ("sigma_prime_at_zero", 0.25 - 0.99e-12),
        ("sigma_prime_at_zero", sp.Float(0.25)),
        ("odds_at_half", "50:50"),
        ("odds_at_half", "odds(0,5) = 0,5/0,5 = 1"),
        ("odds_at_half", "Odds = 1"),
        ("odds_at_half", np.int64(1)),
        ("odds_at_half", sp.S.One),
        ("odds_of_six", (1 / 6) / (1 - 1 / 6)),
        ("odds_of_six", "1/6 : 5/6"),
        ("odds_of_six", "⅙ : ⅚"),
        ("odds_of_six", "⅕"),
        ("odds_of_six", np.array([0.2], np.float32)),
        ("odds_of_six", Fraction(1, 6) / Fraction(5, 6)),
        ("tanh_via_sigma", "tanh(x) = (σ(x)^2 - σ(-x)^2)/(σ(x)^2 + σ(-x)^2)"),
        ("tanh_via_sigma", "2σ(2x)-1 = tanh(x)"),
        ("tanh_via_sigma", "2(σ(x+x) - ½)"),
        ("tanh_via_sigma", "(2σ(x)-1)/(1-2σ(x)+2σ²(x))"),
        ("tanh_via_sigma", 2 * sigma(2 * x) - 1),
        ("tanh_via_sigma", 2.0 * sp.Function("sigmoid")(2.0 * x) - 1),
        ("entropy_slope", "H'(p) = -ln(odds(p))"),
        ("entropy_slope", "-ln p - p/p + ln(1-p) + (1-p)/(1-p)"),
        ("entropy_slope", "2artanh(1-2p)"),
        ("entropy_slope", "log2((1-p)/p) * ln 2"),
        ("entropy_slope", "ln|p-1| - ln|p|"),
        ("entropy_slope", "np.log1p(-p) - np.log(p)"),
        ("entropy_slope", sp.diff(-p * sp.log(p) - (1 - p) * sp.log(1 - p), p)),
        ("entropy_slope", -sp.Function("logit")(p)),
        ("entropy_slope", sp.log(1.0 / p - 1)),
    ],
    ids=str,
)
def test_right_answers_pass(exercise, answer):
    judgement = judge(exercise, answer)
    assert (judgement.status, judgement.credit, judgement.mistake) == ("passed", 1, None)
    assert keys(judgement)[0] == "formula-read"


@pytest.mark.parametrize(
    ("exercise", "answer", "mistake", "message"),
    [
        ("sigma_neg", "e^x/(e^x+1)", "sigma_itself", "counterexample"),
        ("sigma_neg", 0.5 + 0.5 * sp.tanh(x / 2), "sigma_itself", "counterexample"),
        ("sigma_neg", "-σ(x)", "minus_pulled_out", "forbid-function"),
        ("sigma_neg", "-1/(1+e^x)", "wrong_sign", "sign"),
        ("sigma_neg", "2/(1+e^x)", "constant_factor", "factor"),
        ("sigma_neg", 0.3 / (1 + sp.exp(x)), "constant_factor", "factor"),
        ("sigma_neg", "1-σ(x)", "wrong_form", "wrong-form"),
        ("sigma_neg", sigma(-x), "wrong_form", "forbid-function"),
        ("sigma_neg", "1/(1+2.718281828459045^x)", None, "rounded"),
        ("sigma_neg", 1 / (1 + 2.71828**x), None, "differs-slightly"),
        ("sigma_neg", "1/(1+e^x) + 1e-200", None, "differs-at"),
        ("sigma_neg", "1/(1+e^min(x, 30))", None, "differs-at"),
        ("sigma_neg", "1/(1+e^(sqrt(x)^2))", None, "unreal-at"),
        ("sigma_neg", "1/(1+e^ln(x))", None, "unreal-at"),
        ("sigma_neg", "1/(1+e^-x) = 1/(1+e^x)", None, "false-part"),
        ("sigma_neg", "1/(1+e^-x) = σ(-x)", "wrong_form", "wrong-form"),
        ("sigma_neg", "1/(1+e^x) = 1/2 = σ(-x)", "wrong_form", "wrong-form"),
        ("sigma_neg", "1/(1+e^z)", None, "unknown-name"),
        ("sigma_neg", 1 / (1 + sp.exp(sp.Symbol("z"))), None, "unknown-name"),
        ("sigma_neg", sp.Function("f")(x), None, "unknown-function"),
        ("sigma_neg", sp.Interval(0, x), None, "type"),
        ("sigma_neg", sp.I * x, None, "type"),
        ("sigma_neg", 0.2689, None, "constant"),
        ("sigma_neg", lambda x: 1 / (1 + math.exp(x)), None, "type"),
        ("sigma_neg", "\frac{1}{1+e^x}", "missing_raw_prefix", "raw-string"),
        ("sigma_prime", "d/dx 1/(1+e^-x)", "wrong_form", "forbid-derivative"),
        ("sigma_prime", sp.Derivative(1 / (1 + sp.exp(-x)), x), "wrong_form", "forbid-derivative"),
        ("sigma_prime", sigma(x).diff(x).subs(x, -x), "wrong_form", "forbid-derivative"),
        ("sigma_prime", "-e^x/(1+e^x)^2", "inner_sign_lost", "counterexample"),
        ("sigma_prime_at_zero", 0.5, "value_for_slope", "wrong-value"),
        ("sigma_prime_at_zero", "σ(0)", "value_for_slope", "forbid-function"),
        ("sigma_prime_at_zero", -0.25, "wrong_sign", "sign"),
        ("sigma_prime_at_zero", 0.25 + 1.01e-12, None, "wrong-value"),
        ("sigma_prime_at_zero", 0.25 - 1.01e-12, None, "wrong-value"),
        ("sigma_prime_at_zero", "0.25000000000000001", None, "rounded"),
        ("sigma_prime_at_zero", "1/4 + 10^-300", None, "wrong-value"),
        ("sigma_prime_at_zero", "σ'(0)", "wrong_form", "forbid-derivative"),
        ("sigma_prime_at_zero", "σ'(0) = 1/2 = 1/4", None, "false-part"),
        ("sigma_prime_at_zero", "1/4 + x - x", None, "unknown-name-in-value"),
        ("sigma_prime_at_zero", (0, 25), "decimal_comma", "tuple"),
        ("sigma_prime_at_zero", float("nan"), None, "not-finite"),
        ("sigma_prime_at_zero", sp.oo, None, "not-finite"),
        ("sigma_prime_at_zero", 1e308, None, "wrong-value"),
        ("sigma_prime_at_zero", "9^9^9", None, "wrong-value"),
        ("sigma_prime_at_zero", "1/0", None, "unreal"),
        ("odds_at_half", True, None, "type"),
        ("odds_at_half", [1], None, "type"),
        ("odds_at_half", "1 = 1/2 + 1", None, "wrong-value"),
        ("odds_at_half", "2 = 1", None, "false-part"),
        ("odds_of_six", 1 / 6, "probability_for_odds", "wrong-value"),
        ("odds_of_six", "1:6", "probability_for_odds", "wrong-value"),
        ("odds_of_six", r"0,1\overline{6}", "probability_for_odds", "wrong-value"),
        ("odds_of_six", 1 / 6 / 5 / 6, "fractions_not_bracketed", "wrong-value"),
        ("odds_of_six", 5.0, "odds_against", "wrong-value"),
        ("tanh_via_sigma", "2/(1+e^(-2x)) - 1", "wrong_form", "require-function"),
        ("tanh_via_sigma", "tanh(x) + 0σ(x)", "wrong_form", "forbid-function"),
        ("tanh_via_sigma", "(e^x-e^-x)/(e^x+e^-x) * σ(x)/σ(x)", "wrong_form", "forbid-function"),
        ("tanh_via_sigma", "σ(x) - σ(-x)", "inner_factor_missing", "counterexample"),
        ("entropy_slope", "H'(p)", "wrong_form", "forbid-function"),
        ("entropy_slope", sp.log((1 - p) / p) / math.log(2), "base_two", "counterexample"),
        ("entropy_slope", "lg((1-p)/p)", "constant_factor", "factor"),
        ("entropy_slope", "ln(p-1) - ln(p)", "one_sign", "unreal-at"),
    ],
    ids=lambda value: "function" if callable(value) else str(value),
)
def test_wrong_answers_fail_with_their_cause(exercise, answer, mistake, message):
    judgement = judge(exercise, answer)
    assert (judgement.status, judgement.credit, judgement.mistake) == ("failed", 0, mistake)
    assert f"formula-{message}" in keys(judgement)
    assert judgement.behaviour


def test_the_counterexample_shows_both_values():
    (message,) = [d for d in judge("sigma_neg", "σ(x)").details if d.kind == "message" and "due" in d.args]
    assert {name: value.text for name, value in message.args.items()} == {
        "point": "x = 1",
        "own": "0.731",
        "due": "0.269",
    }


def test_a_value_is_never_revealed():
    for answer in ("1/3", 0.24, "0,2499"):
        assert not any(
            token in judge("sigma_prime_at_zero", answer).model_dump_json() for token in ("0.25", "1/4")
        )


def test_answers_that_behave_alike_share_a_digest():
    first, same, other = (judge("sigma_neg", text).behaviour for text in ("e^x", "1/exp(-x)", "e^-x"))
    assert first == same != other


@pytest.mark.parametrize("answer", ["9^9^9^9", "1/4 + 9^-9^9", "1/4 + 1/(sin(pi))"])
def test_what_cannot_be_decided_is_never_passed(answer):
    assert judge("sigma_prime_at_zero", answer).status in ("review", "limit", "failed")


def test_grading_catches_an_answer_built_to_fit_the_released_points():
    described = ["text", "1/(1+e^x) + max(0, 1-|x-300|)"]
    assert judge_described("sigma_neg", described, RELEASE).status == "passed"
    assert judge_described("sigma_neg", described).status == "failed"


@pytest.mark.parametrize(
    ("rule", "right", "wrong"),
    [
        ({"require": ["factored"]}, "(x+1)(x-1)/2", "(x^2-1)/2"),
        ({"require": ["expanded"]}, "x^2/2 - 1/2", "(x+1)(x-1)/2"),
        ({"require": ["fraction"]}, "(x^2-1)/2", "x^2/2 - 1/2"),
        ({"forbid": ["decimal"]}, "(x^2-1)/2", "0.5(x^2-1)"),
        ({"forbid": ["log"]}, "(x^2-1)/2", "(x^2-1)/log2(4)"),
        ({"require": ["number"]}, "-3/4", "1/4 - 1"),
    ],
)
def test_forms(rule, right, wrong):
    exercise = formula(right, points=1, variables={"x": "real"}, en="Task", **rule)
    assert judge(exercise, right).status == "passed"
    assert judge(exercise, wrong).mistake == "wrong_form"


def test_an_exercise_on_whole_numbers():
    exercise = formula("n(n+1)/2", points=1, variables={"n": "integer"}, en="Task")
    assert judge(exercise, "(n^3-n)/(2n-2)").status == "passed"
    assert judge(exercise, "n(n+1)/2 + sin(pi n)").status == "passed"
    assert judge(exercise, "n(n-1)/2").status == "failed"
    assert judge(exercise, "sqrt(n)^2 (n+1)/2").status == "failed"


def test_a_tiny_or_huge_answer_is_told_from_its_neighbours():
    for answer, neighbour in (
        ("e^-200", "0"),
        ("e^-200", "e^-201"),
        ("100!", "100! + 1"),
        ("10^6/3", "333333.3"),
    ):
        exercise = formula(answer, points=1, en="Task")
        assert (judge(exercise, answer).status, judge(exercise, neighbour).status) == ("passed", "failed")


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        ("(1/2)^60", 0.5**60, 0.0),
        ("(1/2)^60", 1 / 2**60, 8.67e-19),
        ("2.2e-14", 2.2e-14, 2.2e-15),
        ("1e-9", 0.1**9, 1.0005e-9),
        ("1 - σ(20)", 1 - 1 / (1 + math.exp(-20)), 2.06e-9),
        ("1 - σ(500)", math.exp(-500), 0.0),
        ("sin(pi)", math.sin(math.pi), 1e-11),
        ("0", 0.1 + 0.2 - 0.3, 1e-11),
        ("x/3e20", x / 3e20, x / 4e20),
        ("(1 - tanh(x))/3", 1 / 3 - sp.tanh(x) / 3, 0.333333333 - sp.tanh(x) / 3),
    ],
    ids=str,
)
def test_a_float_is_judged_on_the_scale_of_the_result(answer, right, wrong):
    exercise = formula(answer, points=1, variables={"x": "real"} if "x" in answer else None, en="Task")
    assert (judge(exercise, right).status, judge(exercise, wrong).status) == ("passed", "failed")


@pytest.mark.parametrize(
    ("answer", "ranks"),
    [
        *((blank, (-1, -1, -1)) for blank in (..., None, " \n", "...", [], [...], ["", ""])),
        ("1/2", (2, 2, 2)),
        (0.5, (1, 2, 0)),
        (x + 1, (2, 2, 1)),
        ((0, 25), (1, 1, 0)),
        (["a", "b"], (1, 1, 2)),
        ([0.1, 0.2], (0, 0, 0)),
        (np.zeros(3), (0, 0, 0)),
        (len, (0, 0, 0)),
    ],
    ids=str,
)
def test_rank(answer, ranks):
    assert tuple(rank(answer, expects) for expects in ("formula", "value", "proof")) == ranks
