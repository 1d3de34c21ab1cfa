"""`compare_formulas`: the verdict, and how it is known."""

import pickle
import subprocess
import sys
from fractions import Fraction

import pytest

from autograder import compare_formulas
from autograder.formulas import ReadError
from autograder.formulas.spaces import space_of
from autograder.formulas.symbolic.proving import proves

X, P, XY = {"x": "real"}, {"p": "unit"}, {"x": "real", "y": "real"}
N, POSITIVE = {"n": "integer"}, {"x": "positive"}


@pytest.mark.parametrize(
    ("left", "right", "variables"),
    [
        ("σ(-x)", "1-σ(x)", X),
        ("σ'(x)", "σ(x)σ(-x)", X),
        ("σ'(x)", "1/(2+2cosh x)", X),
        ("σ''(x)", "σ(x)(1-σ(x))(1-2σ(x))", X),
        ("σ'(0)", "1/4", {}),
        ("tanh(x)", "2σ(2x)-1", X),
        ("σ(logit(p))", "p", P),
        ("d/dp (-p ln p - (1-p) ln(1-p))", "-logit(p)", P),
        ("logit(p)", "2 artanh(2p-1)", P),
        ("e^x/(e^x+e^y)", "σ(x-y)", XY),
        ("max(x,0) + log1p(e^-|x|)", "-ln σ(-x)", X),
        ("sqrt(x/y^2)", "sqrt(x)/y", {"x": "positive", "y": "positive"}),
        ("sin(2x)", "2 sin x cos x", X),
        ("1/(sqrt(2)-1)", "sqrt(2)+1", {}),
        ("log(8, 2)", "3", {}),
        ("4^x", "2^(2x)", X),
        ("(x-0)/6", "x/6", X),
        ("(2-x)^5000", "(x-2)^5000", X),
        ("(x^2-4x+4)^2500", "(2-x)^5000", X),
        ("sin(x+2pi)", "sin(x)", X),
        (r"\sum_{k=1}^n k", "n(n+1)/2", N),
        ("(Xw - y)^T X", "w^T X^T X - y^T X", {"X": "matrix(n, d)", "w": "vector(d)", "y": "vector(n)"}),
        ("s_i(δ_ij - s_j)", "s_i δ_ji - s_j s_i", {"s": "vector(K)", "i": "index(K)", "j": "index(K)"}),
        ("σ(10^6) + σ(-10^6) - 1 + x", "σ(-10^6) + x + σ(10^6) - 1", X),
    ],
)
def test_identities_are_proved(left, right, variables):
    verdict = compare_formulas(left, right, variables)
    assert (verdict.equal, verdict.method) == (True, "proved")


@pytest.mark.parametrize(
    ("left", "right", "variables"),
    [
        ("sin(x+2pi)", "sin(x)", X),
        ("sin(n pi)", "0", N),
        ("(-1)^(2n)", "1", N),
        ("cos(n pi)", "(-1)^n", N),
        ("(n+1)!", "(n+1) n!", N),
        ("(n^2-1)/(n-1)", "n+1", N),
        ("arcsin(1) + arccos(sin(pi/2))", "pi/2", {}),
        ("sqrt(1-sin(pi/2))", "0", {}),
        ("cbrt(x^3)", "x", X),
        ("(-8)^(3*(1/3))", "-8", {}),
        ("sqrt(-x^2)", "0", X),
        ("sqrt(x-5000)^2", "x-5000", X),
        ("sin(arcsin(x-70))", "x-70", X),
        ("ln(x^2)", "2ln(x)", X),
        ("|x-2|", "x-2", {"x": "[2, 5)"}),
        ("|x|", "-x", {"x": (float("-inf"), 0)}),
        ("arcsin(sin(x))", "x", {"x": [-1.5, 1.5]}),
        ("atan2(y, x)", "arctan(y/x)", {"x": "positive", "y": "real"}),
        ("atan2(0, -1) + arctan2(-1, -1)", "pi/4", {}),
        ("100!/99!", "100", {}),
        ("9^9^9", "9^387420489", {}),
        ("e^(e^(e^x))", "exp(exp(exp(x)))", X),
        ("(x+1)^200", "(1+x)^100 (x+1)^100", X),
        ("ln(1-σ(100x))", "-ln(1+e^(100x))", X),
        ("floor(x) + 1", "floor(x+1)", X),
        ("max(|x| - 1/3, 0)^2", "(|x| - 1/3)^2 [|x| > 1/3]", X),
    ],
)
def test_equal(left, right, variables):
    assert compare_formulas(left, right, variables).equal is True
    assert compare_formulas(right, left, variables).equal is True


@pytest.mark.parametrize(
    ("left", "right", "variables"),
    [
        ("x + 1e-12", "x", X),
        ("x + 1e-500", "x", X),
        ("x(1 + e^-700)", "x", X),
        ("σ(50)", "1", {}),
        ("σ(1000)", "1", {}),
        ("tanh(900)", "1", {}),
        ("σ(x+800)", "1", X),
        ("erf(20)", "1", {}),
        ("sin(1e-60)", "1e-60", {}),
        ("e^(-1000)", "0", {}),
        ("e^(pi sqrt(163))", "262537412640768744", {}),
        ("sqrt(x^2)", "x", X),
        ("|x-100000|", "100000-x", X),
        ("min(x, 10^9)", "x", X),
        ("max(0, 0.0001-|x-0.123|)", "0", X),
        ("max(0, 0.01-|x-pi|)", "0", X),
        ("tanh(cosh(x)) + max(x-77, 0)", "tanh(cosh(x))", X),
        ("sign(x)^2", "1", X),
        ("arctan(tan(x))", "x", X),
        ("|x| + |y|", "|x+y|", XY),
        ("(-2)^x", "2^x", X),
        ("(x^2)^y", "x^(2y)", XY),
        ("sin(n pi/2)", "0", N),
        ("sin(1024 pi x)", "0", X),
        ("floor(x)", "0", {"x": "[0, 1]"}),
        ("c ln(-x)/(1+y)", "c ln 2", XY | {"c": "real"}),
        ("9^9^9", "9^9^9 * 2", {}),
        ("1000000!", "1", {}),
    ],
)
def test_refuted(left, right, variables):
    for pair in ((left, right), (right, left)):
        verdict = compare_formulas(*pair, variables)
        assert (verdict.equal, verdict.method) == (False, "refuted")


@pytest.mark.parametrize(
    ("left", "right", "variables"),
    [
        ("sqrt(x^2)", "x", X),
        ("ln(e^x + 1)", "x", X),
        ("((-2)^n)^2", "-4^n", N),
        ("sqrt((-2)^(2n))", "(-2)^n", N),
        ("|(-2)^n|", "(-2)^n", N),
        ("e^(ln|x|)", "x", X),
        ("|p - 0.5|", "0.5 - p", P),
        ("|ln p|", "ln p", P),
        ("|sin x|", "sin x", X),
        ("sqrt(x y)", "sqrt(x) + sqrt(y)", XY),
        ("(x^2)^y", "x^(2y)", XY),
    ],
)
def test_the_prover_alone_proves_nothing_false(left, right, variables):
    space = space_of(variables)
    assert not proves(space.expand(space.read(left)), space.expand(space.read(right)), space.domains)


def test_the_counterexample_is_simple():
    example = compare_formulas("σ(x)", "σ(-x)", X).counterexample
    assert example.point == {"x": Fraction(1)}
    assert (round(example.answer, 2), round(example.reference, 2)) == (0.73, 0.27)


@pytest.mark.parametrize(("left", "right"), [("1/0", "1/0"), ("ln(x)", "ln(-x)"), ("sqrt(-1-x^2)", "x")])
def test_equal_needs_a_point_where_both_are_real(left, right):
    verdict = compare_formulas(left, right, X)
    assert (verdict.equal, verdict.method) == (False, "nowhere_real")


@pytest.mark.parametrize(
    "hostile",
    [
        "9^9^9^9",
        "9^9^9^9^9^9^x",
        "(10^100)!",
        "((9!)!)!",
        "sin(9^9^9)",
        "floor(9^9^9 + 0.5)",
        "σ(10^9)",
        "tan(pi/2)",
        "e^" * 45 + "x",
        "odds(" * 40 + "x" + ")" * 40,
        "d/dx " * 30 + "x^x",
        "+".join(f"(x+{n}.5)!/(1-σ(x)-σ(-x))" for n in range(60)),
        "1+" + "*".join(f"|x-{n}e300|" for n in range(1, 150)),
    ],
)
def test_monsters_are_refused_or_left_open_but_never_accepted(hostile):
    try:
        assert compare_formulas(hostile, "1", X).equal is not True
    except ReadError as error:
        assert error.problem in ("too-complex", "too-deep")


@pytest.mark.skipif(sys.platform != "linux", reason="needs an address-space limit")
def test_monsters_end_under_a_memory_cap():
    code = """
import resource
from autograder import compare_formulas
compare_formulas("x", "x")
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 100 * 2**20,) * 2)
for text in ("9^9^9^9", "(10^9)!", "((9!)!)!", "((x^1023)^1023)^1023", "floor(9^9^9)", "(1+x+e^x)^60"):
    assert compare_formulas(text, "1").equal is not True
    compare_formulas(text, text + "+0").method
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_undeclared_variables_are_real_if_none_are_declared():
    assert compare_formulas("(a+b_1)^2", "a^2+2ab_1+b_1^2").equal
    assert compare_formulas("sqrt(α^2)", "alpha").equal is False


def test_an_author_s_function():
    definitions = ["H(p) = -p ln p - (1-p) ln(1-p)", "mean(a, b) = (a+b)/2"]
    assert compare_formulas("H'(p)", "mean(-2logit(p), 0)", P, definitions=definitions).equal


@pytest.mark.parametrize(
    "variables", [{"x": "complex"}, {"x": (2, 1)}, {"x": "(1/0, 2)"}, {"x": 3}, {"1": "real"}]
)
def test_bad_declarations_are_named(variables):
    with pytest.raises(ValueError, match="is no"):
        compare_formulas("1", "1", variables)


def test_a_verdict_can_cross_to_another_process():
    assert pickle.loads(pickle.dumps(compare_formulas("2x", "x+x", X))).method == "proved"
