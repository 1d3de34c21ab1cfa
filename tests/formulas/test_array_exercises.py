"""Exercises with sums, vectors, matrices and integrals: verdicts, causes, and what a release holds."""

import numpy as np
import pytest
import sympy as sp

from autograder.errors import AuthorError
from autograder.kinds.formula.declare import formula
from autograder.kinds.proof.declare import proof
from tests.formulas.course import RELEASE, judge, keys, spec_of

DATA = {"X": "matrix(n, d)", "w": "vector(d)", "y": "vector(n)", "λ": "positive"}
SCORES = {"s": "vector(K)", "i": "index(K)", "j": "index(K)"}
SQUARE = {"A": "matrix(n, n)", "B": "matrix(n, n)"}


def task(answer, variables=None, **more):
    return formula(answer, points=1, variables=variables, en="Task", **more)


EXERCISES = {
    "gradient": task("X^T (σ(Xw) - y)/n", DATA, forbid=["derivative"]),
    "matrix_form": task("X^T (σ(Xw) - y)/n", DATA, forbid=["sum", "index"]),
    "squared": task("X^T ((σ(Xw) - y) ⊙ σ'(Xw))", DATA),
    "ridge": task("(X^T X + λI)^-1 X^T y", DATA),
    "loss": task(r"\frac1n \sum_i (w^T x_i - y_i)^2", DATA),
    "entry": task("s_i (δ_ij - s_j)", SCORES),
    "jacobian": task("diag(s) - s s^T", {"s": "vector(K)"}),
    "product": task("B^T A^T", SQUARE),
    "constant": task("[[1, 1/2], [0, 3]]"),
    "slope": task("2x cos(x^2)", {"x": "real"}),
    "antiderivative": task("(x-1)e^x + C", {"x": "real"}, forbid=["integral"]),
    "power": task("(x-2)^5000", {"x": "real"}),
}
n, d, k = sp.symbols("n d k", integer=True)
X, w, y = sp.MatrixSymbol("X", n, d), sp.MatrixSymbol("w", d, 1), sp.MatrixSymbol("y", n, 1)
x, u = sp.symbols("x u")


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("gradient", r"\nabla_w L = \frac{1}{n} \sum_{i=1}^n (\sigma(w^\top x_i) - y_i) x_i"),
        ("gradient", "X^T (p - y)/n, where p = σ(Xw)"),
        ("gradient", "z = Xw\nŷ = σ(z)\n∂L/∂w = X^T (ŷ - y)/n"),
        ("gradient", r"\frac1n \sum_i (p_i - y_i) x_i \quad\text{mit } p_i = \sigma(w^T x_i)"),
        ("gradient", "1/n Σ_i (σ(w^T X_i) - y_i) X_i"),
        ("gradient", X.T * ((X * w).applyfunc(sp.Lambda(u, 1 / (1 + sp.exp(-u)))) - y) / n),
        ("ridge", (X.T * X + sp.Symbol("lambda") * sp.Identity(d)).inv() * X.T * y),
        ("loss", sp.Sum(((X * w)[k, 0] - y[k, 0]) ** 2, (k, 0, n - 1)) / n),
        ("loss", "0.5 * np.mean(2 * (X @ w - y)**2)"),
        ("entry", r"J_{ij} = \begin{cases} s_i(1-s_i) & i = j \\ -s_i s_j & i \neq j \end{cases}"),
        ("entry", "s_i(1-s_i) if i = j, -s_i s_j otherwise"),
        ("constant", [[1, 0.5], [0, 3]]),
        ("constant", np.array([[1, 0.5], [0, 3]])),
        ("constant", sp.Matrix([[2, 1], [0, 6]]) / 2),
        ("antiderivative", "x e^x - e^x"),
        ("antiderivative", "x e^x - e^x + 4 + c"),
        ("power", "(2-x)^5000"),
    ],
    ids=str,
)
def test_right_answers_pass(name, answer):
    judgement = judge(EXERCISES[name], answer)
    assert judgement.status == "passed", judgement.details


@pytest.mark.parametrize(
    ("name", "answer", "mistake", "message"),
    [
        ("gradient", "X^T (σ(Xw) - y)", "missing_mean", "counterexample-entry"),
        ("gradient", "X^T (σ(Xw) - y)/d", "wrong_size", "cause-size"),
        ("gradient", "(σ(Xw) - y)^T X/n", "transposed", "wrong-shape"),
        ("gradient", "(σ(Xw) - y) X^T/n", "factor_order", "shapes-product"),
        ("gradient", "(sigmoid(X @ w) - y) @ X / n", "factor_order", "shapes-product"),
        ("gradient", "X (σ(Xw) - y)/n", "missing_transpose", "shapes-product"),
        ("gradient", "X^T (σ(wX) - y)/n", "factor_order", "shapes-product"),
        ("gradient", "X^T (y - σ(Xw))/n", "wrong_sign", "sign"),
        ("gradient", "2X^T (σ(Xw) - y)/n", "constant_factor", "factor"),
        ("gradient", "X^T (σ(Xw) + y)/n", "one_sign", "cause-one-sign"),
        ("gradient", "(σ(w^T x_i) - y_i) x_i/n", "missing_sum", "index-unbound"),
        ("gradient", "1/n Σ_{i=2}^n (σ(w^T x_i) - y_i) x_i", "sum_limits", "cause-sum-limits"),
        ("gradient", "(σ(Xw) - y)/n", "inner_derivative", "wrong-shape"),
        ("gradient", "1/n Σ_i (σ(w^T x_i) - y_i)", "inner_derivative", "cause-inner"),
        ("gradient", "X^T (σ(Xw) - w)", "shape_mismatch", "shapes-sum"),
        ("gradient", "X", "wrong_shape", "wrong-shape"),
        ("gradient", "∇_w mean(ln(1+e^(Xw)) - y ⊙ Xw)", "wrong_form", "forbid-derivative"),
        ("matrix_form", "g/n where g = Σ_i (σ(w^T x_i) - y_i) x_i", "wrong_form", "forbid-sum"),
        ("squared", "X^T (σ(Xw) - y)", "inner_derivative", "cause-inner"),
        ("squared", "X^T ((σ(Xw) - y) σ'(Xw))", "wrong_product", "shapes-columns"),
        ("ridge", "(X^T X + λ)^-1 X^T y", "missing_identity", "cause-identity"),
        ("loss", "(Xw - y)^2/n", "missing_sum", "wrong-shape"),
        ("entry", "s_i (1 - s_i)", "diagonal_only", "cause-diagonal-only"),
        ("entry", "-s_i s_j", "off_diagonal_only", "counterexample"),
        ("entry", "s_i (δ_ij - s_i)", "wrong_index", "cause-index"),
        ("entry", "diag(s) - s s^T", "whole_array", "wrong-shape"),
        ("entry", "s_i (1 - s_i) if i = j else s_i s_j", "one_sign", "cause-one-sign"),
        ("jacobian", "s ⊙ (1 - s)", "diagonal_only", "wrong-shape"),
        ("jacobian", "diag(s) - s^T s", "factor_order", "cause-order"),
        ("jacobian", "s - s s^T", "missing_diag", "cause-diag"),
        ("product", "A^T B^T", "factor_order", "cause-order"),
        ("constant", "[[1, 0], [1/2, 3]]", "transposed", "wrong-entries"),
        ("slope", "cos(x^2)", "inner_derivative", "cause-inner"),
        ("antiderivative", "x e^x + C", None, "counterexample-slope"),
        ("antiderivative", "∫ x e^x dx", "wrong_form", "forbid-integral"),
    ],
)
def test_wrong_answers_fail_with_their_cause(name, answer, mistake, message):
    judgement = judge(EXERCISES[name], answer)
    assert (judgement.status, judgement.mistake) == ("failed", mistake), judgement.details
    assert f"formula-{message}" in keys(judgement)


@pytest.mark.parametrize(
    "answer",
    [r"X^T (\sigma(Xw) \ominus y)/n", r"\operatorname{vec}(X^T y)", r"(x_1 + \dots + x_n)/n", r"\grad L"],
)
def test_notation_that_we_lack_goes_to_a_person(answer):
    judgement = judge(EXERCISES["gradient"], answer)
    assert (judgement.status, keys(judgement)[-1]) == ("review", "formula-for-a-person")


def test_an_integral_that_sympy_cannot_work_out_goes_to_a_person(monkeypatch):
    monkeypatch.setattr("autograder.formulas.symbolic.confined.CPU_SECONDS", 2)
    assert judge(EXERCISES["slope"], "∫_0^x sin(sin(t^t)) dt").status == "review"


@pytest.mark.parametrize("name", EXERCISES)
def test_a_release_holds_no_answer_and_few_values(name):
    exercise = EXERCISES[name]
    spec = spec_of(exercise, RELEASE)
    assert exercise.answer not in spec.model_dump_json()
    assert len(spec.rounded) <= (4 if exercise.variables else 0)


def test_a_constant_entry_is_not_released():
    assert set(spec_of(task("[[x^2, 7], [7, 7]]", {"x": "real"}), RELEASE).rounded) == {0}


def test_an_author_may_use_sympy():
    loss = sp.log(1 + sp.exp(-u * x))
    exercise = task(sp.diff(loss, x), {"x": "real", "u": "real"})
    exercise.mistake("by_u", sp.diff(loss, u), en="Differentiate by x.")
    assert judge(exercise, "-u σ(-ux)").status == "passed"
    assert judge(exercise, "-x σ(-ux)").mistake == "by_u"
    gradient = task(sp.diff(sp.trace((X * w - y).T * (X * w - y)), w), DATA)
    assert judge(gradient, "2X^T (Xw - y)").status == "passed"
    claim = sp.Eq((x + 1) ** 2 - (x - 1) ** 2, 4 * x)
    binomial = proof(claim, model="", points=1, variables={"x": "real"}, en="Task")
    assert judge(binomial, "(x+1)^2 - (x-1)^2 = x^2+2x+1 - (x^2-2x+1) = 4x").status == "passed"
    with pytest.raises(AuthorError, match="rounded"):
        task(x * (1 / 3), {"x": "real"})
