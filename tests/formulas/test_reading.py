"""What can be typed, how it is read, and what is said when it cannot be."""

import pytest

from autograder import compare_formulas
from autograder.formulas import ReadError
from autograder.formulas.printing import text
from autograder.formulas.reading import read, readings
from autograder.formulas.vocabulary import Vocabulary

NAMES = Vocabulary(("a", "b", "p", "x", "y", "theta", "m_1", "x_12", "lambda"))


@pytest.mark.parametrize(
    ("typed", "reading"),
    [
        ("2σ(2x)-1", "2·σ(2·x) - 1"),
        ("2 Sigmoid(2*x) − 1", "2·σ(2·x) - 1"),
        ("𝜎(𝑥)\u00a0×\u200b2", "σ(x)·2"),
        (r"\sigma\left(x\right)\!\cdot\!\bigl(1-y\bigr)", "σ(x)·(1 - y)"),
        ("np.exp(-x)/math.sqrt(sp.pi)", "e^(-x)/sqrt(π)"),
        ("e^-x/2", "e^(-x)/2"),
        ("e^-x^2", "e^(-x^2)"),
        ("e^xe^y", "e^x·e^y"),
        ("-x^2", "-x^2"),
        ("2^3^2", "2^(3^2)"),
        ("x**-2", "x^(-2)"),
        ("e⁻²ˣ + x² + x⁻¹", "e^(-2·x) + x^2 + x^(-1)"),
        (r"{\rm e}^{-x} + \mathrm e^x + \text{e}^{x} + \mathrm{e^{x}}", "e^(-x) + e^x + e^x + e^x"),
        (r"\exp\{-x\} + \exp{(x)} + \exp[x]", "e^(-x) + e^x + e^x"),
        ("0,25 + 0{,}5 + .5 + 5. + 1e-3", "0.25 + 0.5 + .5 + 5 + 1e-3"),
        ("2e-x", "2·e - x"),
        ("1:5", "1/5"),
        ("(1/6) zu (5/6)", "(1/6)/(5/6)"),
        ("1/6 : 5/6", "(1/6)/(5/6)"),
        ("6 ÷ 2 * 3", "(6/2)·3"),
        ("½x + 1½ + 25%", "(1/2)·x + 3/2 + 25/100"),
        ("¹⁄₄", "1/4"),
        (r"\frac14 + \frac x2 + \frac\pi{2} + \tfrac 1{x}", "1/4 + x/2 + π/2 + 1/x"),
        (r"\frac1e + \frac12x", "1/e + (1/2)·x"),
        (r"1 zu 5 + 1 to 4", "1/5 + 1/4"),
        (r"e^2\frac12 + 2\frac32", "e^2·(1/2) + 2·(3/2)"),
        (r"{1 \over 1+x}", "1/(1 + x)"),
        (
            r"\sqrt2x + \sqrt[3]{x} + √x + √(1+x) + ∛8",
            "sqrt(2)·x + root(x, 3) + sqrt(x) + sqrt(1 + x) + root(8, 3)",
        ),
        ("ylnx - ln p", "y·ln(x) - ln(p)"),
        ("sin 2x cos x", "sin(2·x)·cos(x)"),
        ("ln x^2 + ln(x)^2 + ln^2 x + sin²x", "ln(x^2) + ln(x)^2 + ln(x)^2 + sin(x)^2"),
        ("sin^-1(x) + asinh(x)", "arcsin(x) + arsinh(x)"),
        (
            r"\log_2 x + \log_{10}(x) + log₂(x) + log2(x) + ld x",
            "log(x, 2) + log(x, 10) + log(x, 2) + log(x, 2) + log(x, 2)",
        ),
        (r"\log_e x + log(x, 10) + log(0,5) + ln(2,5)", "log(x, e) + log(x, 10) + ln(0.5) + ln(2.5)"),
        ("log(1-0,5) + max(1,2) + max(0,5; 1,5)", "ln(1 - 0.5) + max(1, 2) + max(0.5, 1.5)"),
        ("|x|·|y| + ||x|-1| + 2|x|", "abs(x)·abs(y) + abs(abs(x) - 1) + 2·abs(x)"),
        (r"\left|x\right| + \lvert x\rvert + \lfloor x\rfloor", "abs(x) + abs(x) + floor(x)"),
        (r"(x+1)! + \binom{x}{2}", "factorial(x + 1) + binomial(x, 2)"),
        (r"θ + theta + \theta + \vartheta + λ", "θ + θ + θ + θ + λ"),
        ("m_1x + m₁ + m_{1} + m1 + x_{12}", "m_1·x + m_1 + m_1 + m_1 + x_12"),
        (r"σ'(x) + σ′(-x) + \sigma^{\prime}(x) + σ´(x) + σ''(x)", "σ'(x) + σ'(-x) + σ'(x) + σ'(x) + σ''(x)"),
        ("d/dx σ(x)", "d/dx (σ(x))"),
        ("d/dx 1/(1+x) + 1", "d/dx (1/(1 + x)) + 1"),
        ("(d/dx)(x^2)", "d/dx (x^2)"),
        ("d/dx[x^2]", "d/dx (x^2)"),
        ("d(x^2)/dx", "d/dx (x^2)"),
        (r"\frac{\mathrm{d}\,\sigma(x)}{\mathrm{d}x}", "d/dx (σ(x))"),
        (r"\frac{d\sigma}{dx}(y)", "σ'(y)"),
        (r"\frac{d^2}{dx^2} \sin x", "d/dx (d/dx (sin(x)))"),
        (r"∂/∂x (xy) + \partial_y(xy)", "d/dx (x·y) + d/dy (x·y)"),
        ("diff(0,5x, x) + σ(x).diff(x) + (1+x)'", "d/dx (0.5·x) + d/dx (σ(x)) + d/dx (1 + x)"),
        ("Rational(1,4) + S(1)/4 + pow(x, 2)", "1/4 + 1/4 + x^2"),
        (r"$$ \displaystyle \boxed{x+1}. $$", "x + 1"),
        (r"\( x \)", "x"),
        (r"sin 30° + \cos 60^\circ + 1^{\circ}", "sin(30·π/180) + cos(60·π/180) + 1·π/180"),
        (r"0.\overline{3} + 0{,}1\overline{6} + 1,2̅7̅", "1/3 + 1/6 + 14/11"),
        ("1\\,000 + 10,\\!000.5 + 1\u202f000\u202f000", "1000 + 10000.5 + 1000000"),
        (r"x \choose 2", "binomial(x, 2)"),
        ("1/〖(1+x)〗^2", "1/(1 + x)^2"),
        (r"1/\cancel{xy} + \textcolor{red}{x}\hspace{1em} + \cancelto{1}{y}", "1/(x·y) + x + y"),
        ("EXP(x) + LN(x) + sig(x) + logistic(x)", "e^x + ln(x) + σ(x) + σ(x)"),
        ("exp^(-x) + exp^x(1+x) + exp^2(x) + exp²(x)", "e^(-x) + e^x·(1 + x) + (e^x)^2 + (e^x)^2"),
        ("log3(x)", "log(x, 3)"),
        ("x\n+ 1\r\n", "x + 1"),
    ],
)
def test_reading(typed, reading):
    assert text(read(typed, NAMES).node) == reading


@pytest.mark.parametrize(
    ("typed", "usual", "other"),
    [
        ("e^2x", "e^2·x", "e^(2·x)"),
        ("e^-2x", "e^(-2)·x", "e^(-2·x)"),
        (r"2\frac{1}{2}", "2 + 1/2", "2·(1/2)"),
        ("e^(-x)²", "e^((-x)^2)", "(e^(-x))^2"),
        ("1/2x", "(1/2)·x", "1/(2·x)"),
        ("1/(1+x)(1-x)", "(1/(1 + x))·(1 - x)", "1/((1 + x)·(1 - x))"),
        ("ln p/(1-p)", "ln(p)/(1 - p)", "ln(p/(1 - p))"),
        ("ln (1-p)/p", "ln(1 - p)/p", "ln((1 - p)/p)"),
        ("ln x y", "ln(x·y)", "ln(x)·y"),
        ("sin 2(x+1)", "sin(2)·(x + 1)", "sin(2·(x + 1))"),
        ("d/dx (x) * y", "(d/dx (x))·y", "d/dx (x·y)"),
    ],
)
def test_text_that_people_read_in_two_ways_is_flagged(typed, usual, other):
    found = list(readings(typed, NAMES))
    assert [text(reading.node) for reading in found] == [usual, other]
    assert found[0].doubts


@pytest.mark.parametrize("typed", [r"\ln\left(1-p\right)/p", "σ (x)/2", "d/dx 1/(1+x)", "e^-x/2", "x^2y"])
def test_clear_text_raises_no_doubt(typed):
    assert not read(typed, NAMES).doubts


@pytest.mark.parametrize("typed", ["2e+3", "log(8,2)", "asin(x)", "1,000"])
def test_other_doubts_are_noted(typed):
    assert read(typed, NAMES).doubts


@pytest.mark.parametrize(
    ("typed", "problem", "position"),
    [
        ("", "empty", None),
        ("1/(1+e^x", "unclosed", 2),
        ("(1+x]", "unclosed", 0),
        ("1+x)", "unopened", 3),
        ("1+*x", "operand-missing", 2),
        ("x^", "operand-missing", 2),
        ("1 000", "two-numbers", 2),
        ("1,000.5", "two-numbers", 5),
        ("0, 25", "comma", 1),
        ("x2", "number-after-name", 1),
        ("1+z", "unknown-name", 2),
        ("sigmiod(x)", "misspelt", 0),
        ("In(x)", "misspelt", 0),
        (r"\farc{1}{2}", "misspelt", 0),
        ("frac{1}{2}", "misspelt", 0),
        ("\frac{1}{2}", "raw-string", 0),
        ("2\tanh(x)", "raw-string", 1),
        (r"\frac{1}", "argument-missing", 0),
        ("σ + 1", "argument-missing", 0),
        ("sin(x, y)", "arguments", 0),
        ("σ^-1(p)", "inverse", 0),
        ("(xy)'", "which-variable", 4),
        ("d/x", "derivative-sign", 0),
        ("x ≈ 1", "approximately", 2),
        ("0.1666...", "dots", 6),
        (r"1 + \dots + x", "dots", 4),
        (r"x \pm 1", "unsupported", 2),
        (r"\sum_{2} x", "limits", 0),
        (r"\int x", "differential", 0),
        (r"\sum_{k=1}^3 q", "unknown-name", 13),
        (r"x \oplus 1", "unknown-command", 2),
        ("[[1, 2], [3]]", "ragged", None),
        ("x ≥ 1", "unsupported", 2),
        ("1+i", "unsupported", 2),
        ("2S(2x)", "arguments", 1),
        ("x!!", "symbol", 2),
        ("x // 2", "operand-missing", 3),
        ("x % 2", "symbol", 2),
        ("__import__('os')", "unknown-name", 2),
        ("x+" * 1001, "too-long", None),
        ("(" * 900 + "x" + ")" * 900, "too-deep", None),
        ("-" * 1000 + "x", "too-complex", None),
        ("1e99999999", "number-too-long", 0),
    ],
)
def test_unreadable_text_gets_its_place_and_cause(typed, problem, position):
    with pytest.raises(ReadError) as caught:
        read(typed, NAMES)
    assert (caught.value.problem, caught.value.position) == (problem, position)
    assert "could not be read" in str(caught.value)


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(ValueError, match="Did you mean `sigmoid`"):
        compare_formulas("sigmiod(x)", "x", {"x": "real"})


def test_a_declared_variable_hides_a_function_or_constant():
    assert compare_formulas("sigma(x+1)", "σx + σ", {"σ": "real", "x": "real"}).equal
    assert compare_formulas("lg + v_a_1", "g*l + v_{a_1}", dict.fromkeys(("l", "g", "v_a_1"), "real")).equal
    assert compare_formulas("ln(e)", "1", {"e": "positive"}).equal is False
    assert compare_formulas("d/dx", "1/d * d x", {"d": "real", "x": "real"}).equal
