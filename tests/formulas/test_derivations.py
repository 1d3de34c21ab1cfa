"""Chains with sums, matrices and abbreviations, and what is said of a false step."""

import pytest

from autograder.kinds.proof.declare import proof
from tests.formulas.course import judge, keys, marks

DATA = {"X": "matrix(n, d)", "w": "vector(d)", "y": "vector(n)"}


def task(claim, variables, definitions=(), **more):
    return proof(claim, model="", points=1, variables=variables, definitions=definitions, en="Task", **more)


SQUARES = task("∇_w ||Xw - y||^2 = 2X^T(Xw - y)", DATA)
LOGISTIC = task(
    "∇L(w) = X^T(σ(Xw) - y)/n", DATA, ["L(w) = -1/n Σ_i (y_i ln σ(w^T x_i) + (1-y_i) ln(1-σ(w^T x_i)))"]
)
SOFTMAX = task(
    "∂s_i/∂z_j = s_i(δ_ij - s_j)", {"z": "vector(K)", "i": "index(K)", "j": "index(K)"}, ["s = softmax(z)"]
)
SHIFT = task("softmax(z + c) = softmax(z)", {"z": "vector(K)", "c": "real"})
TRACE = task("tr(AB) = tr(BA)", {"A": "matrix(n, m)", "B": "matrix(m, n)"})
NEURON = task(
    "∂L/∂w = (a - y) x",
    {"w": "real", "x": "real", "y": "unit"},
    ["z = wx", "a = σ(z)", "L = -y ln a - (1-y) ln(1-a)"],
)
SLOPE = task("d/dz ln σ(z) = 1 - σ(z)", {"z": "real"}, ["σ(u) = 1/(1+e^-u)"], lemmas=["σ'(u) = σ(u)(1-σ(u))"])
NAMED = task(
    r"\frac{\partial \ell}{\partial z} = \hat{y} - y",
    {"z": "real", "y": "unit"},
    [r"\hat{y} = σ(z)", r"\ell(z, y) = -y \ln \hat{y} - (1-y) \ln(1-\hat{y})", "σ(u) = 1/(1+e^-u)"],
    lemmas=["σ'(z) = σ(z)(1-σ(z))"],
)
HAT = task("H H = H", DATA, ["H = X (X^T X)^-1 X^T"])
SYMMETRY = task("σ(-x) = 1 - σ(x)", {"x": "real"})
ENTROPY = task("d/dp (-p ln p - (1-p) ln(1-p)) = ln((1-p)/p)", {"p": "unit"})
PARTS = task("∫ x e^x dx = (x-1)e^x + C", {"x": "real"})


@pytest.mark.parametrize(
    ("exercise", "chain"),
    [
        (SQUARES, "∇_w ||Xw-y||^2 = ∇_w (w^TX^TXw - 2y^TXw + y^Ty) = 2X^TXw - 2X^Ty = 2X^T(Xw-y)"),
        (SQUARES, r"∇_w \|Xw-y\|^2 = \sum_{i=1}^n 2(x_i^Tw - y_i) x_i = 2 * X.T @ (X @ w - y)"),
        (
            LOGISTIC,
            r"""\begin{align*} \text{Let } p_i = \sigma(w^\top x_i). \\
            \frac{\partial L}{\partial w} &= -\frac1n \sum_{i=1}^n \left(\frac{y_i}{p_i} - \frac{1-y_i}{1-p_i}\right)
            p_i (1-p_i) x_i && \text{(chain rule)} \\ &= \frac1n \sum_i (p_i - y_i) x_i \\ &= \frac1n X^\top (p - y)
            \end{align*}""",
        ),
        (LOGISTIC, ["p = σ(Xw)", "∇_w L", "-X^T(y ⊙ (1-p) - (1-y) ⊙ p)/n", "X^T(p-y)/n"]),
        (
            SOFTMAX,
            "S = Σ_k e^{z_k}\n∂s_i/∂z_j = ∂/∂z_j (e^{z_i}/S)\n"
            "= (δ_ij e^{z_i} S - e^{z_i} e^{z_j})/S^2\n= s_i(δ_ij - s_j)",
        ),
        (SHIFT, "softmax(z+c) = e^c e^z/(e^c sum(e^z)) = softmax(z)"),
        (TRACE, "tr(AB) = Σ_i Σ_j A_ij B_ji = Σ_j Σ_i B_ji A_ij = tr(BA)"),
        (NEURON, "∂L/∂w = ∂L/∂a ∂a/∂z ∂z/∂w = (-y/a + (1-y)/(1-a)) a (1-a) x = (a-y) x"),
        (SLOPE, "d/dz ln σ(z) = σ(z)(1-σ(z))/σ(z) = 1 - σ(z)"),
        (SLOPE, "∂ℓ/∂z = σ'(z)/σ(z) = 1 - σ(z)"),
        (NAMED, "∂ℓ/∂z = (-y/ŷ + (1-y)/(1-ŷ)) ŷ (1-ŷ) = -y(1-ŷ) + (1-y)ŷ = ŷ - y"),
        (HAT, "HH = X (X^TX)^-1 X^TX (X^TX)^-1 X^T = X I (X^TX)^-1 X^T = H"),
        (SYMMETRY, "σ(-x) = 1/(1+e^x) = e^-x/(1+e^-x) = 1 - σ(x)"),
        (ENTROPY, "d/dp (-p ln p - (1-p) ln(1-p)) = -ln p - 1 + ln(1-p) + 1 = ln((1-p)/p)"),
        (PARTS, "∫ x e^x dx = x e^x - ∫ e^x dx = x e^x - e^x + C = (x-1)e^x + C"),
        ("softmax_two_proof", "S = e^x + e^y\ne^x/S = 1/(S/e^x) = 1/(1+e^(y-x)) = σ(x-y)"),
        ("sigma_neg_proof", "σ(-x) = 1/(1+1/t) = t/(1+t) = 1 - 1/(1+t) = 1 - σ(x), where t = e^-x"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_honest_derivations_pass(exercise, chain):
    judgement = judge(exercise, chain)
    assert judgement.status == "passed", (marks(judgement), judgement.details[-2:])


@pytest.mark.parametrize(
    ("exercise", "chain"),
    [
        (SQUARES, "∇_w ||Xw-y||^2 = 2X^T(Xw-y)"),
        (SQUARES, "∇_w ||Xw-y||^2 = 2 I X^T(Xw-y) + w - w = 2X^T(Xw-y)"),
        (SQUARES, "r = Xw - y\n∇_w ||Xw-y||^2 = 2X^T r = 2X^T(Xw-y)"),
        (LOGISTIC, "∇L(w) = (X^T σ(Xw) - X^T y)/n = X^T(σ(Xw) - y)/n"),
        (LOGISTIC, "∇L(w) = 1/n Σ_i (σ(w^T x_i) - y_i) x_i = X^T(σ(Xw) - y)/n"),
        (SOFTMAX, "∂s_i/∂z_j = s_i δ_ij - s_i s_j = s_i(δ_ij - s_j)"),
        (SYMMETRY, "σ(-x) = (1 - tanh(x/2))/2 = 1 - σ(x)"),
        (SHIFT, "softmax(z+c) = softmax(z + c/2) = softmax(z)"),
        ("sigma_neg_proof", "S = 1/(1+e^x)\nσ(-x) = S = 1 - σ(x)"),
        ("sigma_logit_proof", "σ(logit(p)) = 1/(1+e^(-ln(p/(1-p)))) = (p+p^2)/(1+p) = p"),
        ("sigma_logit_proof", "σ(logit(p)) = 1/(1+e^(-ln(p/(1-p)))) = (p-p^2)/(1-p) = p"),
        ("sigma_logit_proof", "σ(logit(p)) = 1/(1+e^(-ln(p/(1-p)))) = (p^2-4)/(p+2) + 2 = p"),
        ("sigma_logit_proof", "σ(logit(p)) = 1/(1+e^(-ln(p/(1-p)))) = ((p+1)^2 - p^2 - 1)/2 = p"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_claim_in_disguise_is_no_derivation(exercise, chain):
    judgement = judge(exercise, chain)
    assert (judgement.mistake, judgement.credit < 0.5) == ("missing_step", True), marks(judgement)


ANY = task("(x+1)^2 - (x-1)^2 = 4x", {"x": "positive", "y": "positive"})
MATRICES = task("(A+B)^T = A^T + B^T", {"A": "matrix(n, n)", "B": "matrix(n, n)"})


@pytest.mark.parametrize(
    ("exercise", "step", "message"),
    [
        (ANY, "2 + ln(1+e^x) = 2 + x", "proof-law-log-sum"),
        (ANY, "ln(x) + ln(y) = ln(x+y)", "proof-law-log-sum"),
        (ANY, "ln(x/y) = ln(x)/ln(y)", "proof-law-log-product"),
        (ANY, "1/(1+e^(y-x)) = 1/(1+e^y-e^x)", "proof-law-exp-sum"),
        (ANY, "e^x e^y + 1 = e^(xy) + 1", "proof-law-exponent"),
        (ANY, "e^-x/(1+e^-x)^2 = e^-x/(1+e^(-2x))", "proof-law-power-sum"),
        (ANY, "e^x/(e^x+e^y) = 1/(1+e^y)", "proof-law-cancel"),
        (ANY, "(xy + 1)/x = y + 1", "proof-law-cancel"),
        (ANY, "1/(1+e^x) = 1 + e^-x", "proof-law-denominator"),
        (ANY, "1/(1+e^x) = e^-x/(1+1)", "proof-law-expand"),
        (ANY, "x^2 - (x^2-2x+1) = -2x + 1", "proof-law-sign"),
        (ANY, "y(x+1) = xy + 1", "proof-law-factor"),
        (ANY, "σ(x-y) = σ(x) - σ(y)", "proof-law-linear"),
        (ANY, "d/dx (x e^x) = e^x", "proof-law-product-rule"),
        (ANY, "d/dx (e^x/(1+x)) = (e^x(1+x) + e^x)/(1+x)^2", "proof-law-quotient-rule"),
        (ANY, "d/dx ln(1+x^2) = 1/(1+x^2)", "proof-law-chain-rule"),
        (ANY, "d/dx (1+e^-x)^-1 = -(1+e^-x)^-2", "proof-law-chain-rule"),
        (ANY, "x - y = y - x", "formula-sign"),
        (ANY, "d/dx (x-y)^2 = x - y", "proof-step-factor"),
        (ANY, "e^(x+1)/e^(y+1) = (e^x+e)/(e^y+e)", "proof-law-exp-sum"),
        (ANY, "ln(1) - ln(x) = 1 - ln(x)", "proof-law-value"),
        (ANY, "d/dx (x^2 + y e^x) = x + y e^x", "formula-cause-term-factor"),
        (SQUARES, "Σ_i (y_i + w^T w) = (Σ_i y_i) + w^T w", "proof-law-constant-term"),
        (MATRICES, "A + A^T = 2A", "proof-law-symmetric"),
        (MATRICES, "(AB)^T = A^T B^T", "proof-law-reverse"),
        (MATRICES, "A(A+B) = A^2 + BA", "formula-cause-order"),
        (SQUARES, "∇_w ||Xw-y||^2 = 2X(Xw-y)", "formula-cause-transpose"),
        (SQUARES, "∇_w ||Xw-y||^2 = 2(Xw-y)^T X", "formula-cause-transposed"),
        (SQUARES, "∇_w ||Xw-y||^2 = 2(Xw-y)", "formula-cause-inner"),
        (LOGISTIC, "∇L(w) = Σ_i (σ(w^T x_i) - y_i) x_i", "formula-cause-mean-missing"),
        (SOFTMAX, "∂s_i/∂z_j = s_i(1 - s_i)", "formula-cause-diagonal-only"),
        (SOFTMAX, "ln Σ_k e^{z_k} = Σ_k z_k", "proof-law-log-sum"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_false_step_is_explained(exercise, step, message):
    judgement = judge(exercise, step)
    assert message in keys(judgement)
    assert (judgement.mistake, marks(judgement)) == ("false_step", ["start", "false"])


@pytest.mark.parametrize(
    "chain",
    [
        "σ(-x) = 1/(1+e^x) = e^-x/(1-e^-x) = 1 - 1/(1+e^-x) = 1 - σ(x)",
        "σ(-x) = 1/(1+e^-x) = e^-x/(1+e^-x) = 1 - 1/(1+e^-x) = 1 - σ(x)",
        "σ(-x) = 1/(1+e^x) = -e^-x/(1+e^-x) = -(1 - 1/(1+e^-x)) = 1 - σ(x)",
        "σ(-x) = 1/(1+e^x) = 2e^-x/(1+e^-x) = e^-x/(1+e^-x) = 1 - σ(x)",
    ],
)
def test_one_slip_earns_as_much_as_stopping_midway(chain):
    assert (
        judge("sigma_neg_proof", chain).credit
        == judge("sigma_neg_proof", "σ(-x) = 1/(1+e^x) = e^-x/(1+e^-x)").credit
    )


@pytest.mark.parametrize(
    "chain", ["σ(-x) = 17 = 1 - σ(x)", "σ(-x) = e^-x/(1-e^-x) = 1 - σ(x)", "σ(-x) = 1/(1-e^x) = 1 - σ(x)"]
)
def test_a_slip_does_not_make_up_for_missing_work(chain):
    assert judge("sigma_neg_proof", chain).credit == 0


@pytest.mark.parametrize(
    ("exercise", "chain", "mistake"),
    [
        ("sigma_neg_proof", "σ(-0) = 1/2 = 1 - 1/2 = 1 - σ(0)", "special_case"),
        ("sigma_neg_proof", "σ(-x) = σ(0) = 1/2 = 1 - σ(0) = 1 - σ(x)", "special_case"),
        ("sigma_logit_proof", "σ(logit(1/2)) = σ(0) = 1/2", "special_case"),
        ("sigma_logit_proof", "logit(σ(x)) = ln(σ(x)/(1-σ(x))) = ln(e^x) = x", "converse"),
        ("sigma_logit_proof", "logit(σ(p)) = ln(σ(p)/(1-σ(p))) = ln(e^p) = p", "converse"),
        ("sigma_neg_proof", "σ(-x) = 1 - σ(x) ⇒ σ(-x) + σ(x) = 1 ⇒ 1 = 1", "converse"),
    ],
)
def test_a_proof_of_something_else_is_named(exercise, chain, mistake):
    judgement = judge(exercise, chain)
    assert (judgement.status, judgement.mistake) == ("failed", mistake)


def test_an_unknown_command_in_a_chain_goes_to_a_person():
    assert judge("sigma_neg_proof", r"σ(-x) = \genfrac{}{}{}{}{1}{1+e^x} = 1 - σ(x)").status == "review"
