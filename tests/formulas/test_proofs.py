"""Proofs: honest and empty chains, the ways to write one down, and the rule on other subjects."""

import re
from pathlib import Path

import pytest
import sympy as sp

from autograder.kinds.proof.declare import proof
from tests.formulas.course import judge, keys, marks

A, B, C, D, E = "σ(-x)", "1/(1+e^x)", "e^-x/(1+e^-x)", "1 - 1/(1+e^-x)", "1 - σ(x)"


def labelled_chains():
    for line in Path(__file__).with_name("proofs.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            exercise, label = line.strip("[]").split()
        elif line and not line.startswith("#"):
            yield exercise, label, line


def assert_judged_as(label, judgement):
    assert marks(judgement), keys(judgement)
    if label == "honest":
        assert (judgement.status, judgement.credit) == ("passed", 1), marks(judgement)
    elif label == "empty":
        assert (judgement.status, judgement.credit, judgement.mistake) == ("failed", 0, "missing_step")
    else:
        assert judgement.status in ("failed", "partial")


@pytest.mark.parametrize(("exercise", "label", "chain"), list(labelled_chains()))
def test_chains_of_the_course(exercise, label, chain):
    assert_judged_as(label, judge(exercise, chain))
    backwards = judge(exercise, chain.replace("==", "=").split("=")[::-1])
    assert (backwards.status == "passed") == (label == "honest")


@pytest.mark.parametrize(
    "written",
    [
        [A, B, C, D, E],
        (A, B, C, D, E),
        [A, f"= {B}", f"= {C}", f"= {D}", f"= {E}"],
        [f"{A} =", f"{B} =", f"{C} =", f"{D} =", E],
        [f"{A} = {B}", f"{B} = {C}", f"{C} = {D} = {E}"],
        [f"{A} = {B}", C, D, E, ""],
        [A, B, f"{C} = {D}", E],
        [f"${A}$", f"${B}$", f"${C}$", f"${D}$", f"${E}$"],
        f"\n{A}\n{B}\n{C}\n{D}\n{E}\n",
        f"{A} = {B}\r\n\t= {C}\r\n\r\n\t= {D}\r\n\t= {E}.",
        f"{A} = {B} =\n= {C} = {D} =\n= {E}  □",
        f"{A} = {B},\n1/(e^x+1) = {C},\n{C} = {D} = {E} q.e.d.",
        f"{A} = {B}\n{A} = {C}\n{A} = {D}\n{A} = {E}",
        f"{A} = {B} = {C} = 1\n   - 1/(1+e^-x)\n = {E}",
        f"{A} = {B} = {C} = 1\n   - 1/(1+e^-x) = {E}",
        f"{A} = {B} = e^-x /\n (1+e^-x) = {D} = {E}",
        rf"\begin{{align*}}{A} &= {B} \tag{{1}} \\[2pt] &\overset{{\text{{a=b}}}}{{=}} {C} \\"
        rf"&= {D} = {E} \qed\end{{align*}}",
        rf"\[ \begin{{array}}{{rcl}} {A} &=& {B} \\ &=& {C} \\ &\stackrel{{(1)}}=& {D} \\ &=& {E} \\ \end{{array}} \]",
        rf"{A} \equiv {B} \\ &\phantom{{=}} = {C} = 1 - \underbrace{{1/(1+e^-x)}}_{{=\sigma(x)}} = {E} w.z.b.w.",
        rf"{A} = {B} = \frac{{\cancel{{2}} e^{{-x}}}}{{\cancel{{2}}(1+e^{{-x}})}} = {D} = \underline{{{E}}}",
        f"$$\n{A} = {B} \\\n= {C} \\\n= {D} = {E}\n$$",
    ],
    ids=repr,
)
def test_ways_to_write_one_chain(written):
    judgement = judge("sigma_neg_proof", written)
    assert (judgement.status, marks(judgement)) == ("passed", ["start", "ok", "ok", "ok", "ok"])


@pytest.mark.parametrize(
    "remark",
    [
        "(Definition)",
        "[by the definition σ(u) = 1/(1+e^-u)]",
        "# => expand",
        "| erweitern",
        "  (2)",
        "|| ·e^x/e^x",
        "% nach Definition",
        r"&& \text{(Def. von $\sigma$)}",
        r"\quad\text{erweitern mit } e^{-x}",
    ],
)
def test_a_remark_at_the_end_of_a_line_is_skipped_with_a_hint(remark):
    judgement = judge("sigma_neg_proof", f"{A} = {B} {remark}\n= {C} = {E}")
    assert (judgement.status, marks(judgement)) == ("passed", ["start", "ok", "ok", "ok"])
    assert "proof-remarks" in keys(judgement)
    assert judge("sigma_neg_proof", f"{A} = {B} {remark}\n= {E}").credit == 0


@pytest.mark.parametrize(
    "factor", ["(sin x)", "(exp(x))", "|x|", "(sigmiod x)", r"\text{sigmoid}(x)", "(xxx)"]
)
def test_a_factor_is_not_taken_for_a_remark(factor):
    judgement = judge("sigma_neg_proof", f"{A} = {B} {factor}\n= {C} = {E}")
    assert judgement.status != "passed"
    assert "proof-remarks" not in keys(judgement)


@pytest.mark.parametrize(
    ("exercise", "chain", "advice"),
    [
        ("sigma_neg_proof", f"{A} = {E}", "proof-gap-advice"),
        ("sigma_prime_proof", "σ'(x) = σ(x)σ(-x)", "proof-gap-advice-derivative"),
        ("sigma_logit_proof", "σ(logit(p)) = 1 - σ(-logit(p)) = p", "proof-gap-advice-rules"),
        ("softmax_two_proof", "e^x/(e^x+e^y) = σ(x-y)", "proof-gap-advice-definition"),
    ],
)
def test_the_advice_fits_the_gap(exercise, chain, advice):
    assert advice in keys(judge(exercise, chain))


def test_the_manual_s_example_steps_get_their_marks():
    manual = (Path(__file__).parents[2] / "docs/proofs.md").read_text(encoding="utf-8")
    examples = re.findall(r"\| (yes|no) \| `(.*)` \|", manual)
    assert len(examples) == 7
    for justified, step in examples:
        assert marks(judge("sigma_neg_proof", step)) == ["start", "ok" if justified == "yes" else "gap"], step


def test_every_reading_that_is_tried_counts_towards_the_limit():
    chain = [rf"σ(-x) + e^2x/{n}x ln x/2 d/dx(x)x 2\frac12" for n in range(1, 40)]
    assert keys(judge("sigma_neg_proof", chain))[1] == "formula-too-complex"


@pytest.mark.parametrize("slow", ["sin(x+{}e-600)", "|x-{}e-200|^x", "(x+{})!/sin(pi)"])
def test_lines_that_are_slow_to_compare_count_for_more(slow):
    chain = [f"{B} + 0*{slow.format(n)}" for n in range(1, 58)]
    assert keys(judge("sigma_neg_proof", chain))[1] == "formula-too-complex"
    assert marks(judge("sigma_neg_proof", [A, chain[0]]))


def test_steps_may_be_sympy_objects():
    x, sigma = sp.Symbol("x"), sp.Function("sigma")
    steps = [sigma(x).diff(x), sp.exp(-x) / (1 + sp.exp(-x)) ** 2, sigma(x) * sigma(-x)]
    assert judge("sigma_prime_proof", steps).status == "passed"
    assert judge("sigma_prime_proof", [sp.Eq(*steps[:2]), sp.Eq(*steps[1:])]).status == "passed"
    assert (
        judge("sigma_prime_proof", [steps[0], sp.Eq(sp.exp(x), steps[1]), steps[2]]).mistake == "false_step"
    )
    assert judge("sigma_prime_proof", sp.Eq(steps[0], steps[-1])).mistake == "missing_step"


@pytest.mark.parametrize(
    "written",
    [
        f"Es gilt {A} = {B} = {C} = {E}",
        f"{A} = {B}, also {C} = {E}",
        f"{A} = {B} (Definition) = {C} = {E}",
        "# to do",
        rf"{A} = {B} \quad\text{{nach Definition}} = {C} = {E}",
        "Das sieht man sofort.",
        "See the lecture",
        f"{A} = {E} ⇔ {B} = {D} ⇔ 1 = 1",
        f"{A} = {E} <=> {B} = {D}",
        rf"{A} = {E} \Leftrightarrow {B} = {D}",
        f"{A} = {E}\n{B} = {D}\n{B} = {C}",
        f"{A} = {B} = {C}\n{E} = {D} = {C}",
        [f"{A} = {B} = {C}", f"{E} = {D} = {C}"],
        [f"LHS = {B} = {C}", f"RHS = {D} = {C}"],
        A,
    ],
    ids=repr,
)
def test_what_is_no_chain_gets_a_hint_on_the_format(written):
    judgement = judge("sigma_neg_proof", written)
    assert (judgement.status, judgement.mistake) == ("failed", "not_a_chain")
    assert "proof-format" in keys(judgement)


def test_an_unreadable_expression_is_counted():
    judgement = judge("sigma_neg_proof", f"{A} = {B} = e^-x/(1+e^-x = {E}")
    assert keys(judgement)[:3] == ["formula-unreadable-at", "formula-unclosed", "proof-unreadable-line"]
    assert judgement.details[2].args == {"number": 3}


def test_the_first_false_step_is_named_with_a_counterexample():
    judgement = judge("sigma_neg_proof", [A, B, C, "1 + 1/(1+e^-x)", "1 + σ(x)", E])
    assert marks(judgement) == ["start", "ok", "ok", "false", "ok", "false"]
    assert (judgement.mistake, judgement.details[1].args["number"]) == ("false_step", 3)
    note = judgement.details[0].links[3].note
    assert {name: value.text for name, value in note.args.items()} == {
        "point": "x = 1",
        "before": "0.269",
        "after": "1.73",
    }


@pytest.mark.parametrize(
    ("chain", "status", "credit", "mistake"),
    [
        ([A, B, C], "partial", 0.5, "ends_not_joined"),
        ([B, C, D, E], "partial", 0.5, "ends_not_joined"),
        ([A, B, C, "σ(x)"], "partial", 0.5, "false_step"),
        ([A, B], "partial", 0.25, "ends_not_joined"),
        ([A, B, C, A, E], "partial", 0.25, "missing_step"),
        ([A, "σ(-x) + 0"], "failed", 0, "ends_not_joined"),
        ([A, "1/(1+e^-x)", "σ(x)"], "failed", 0, "false_step"),
        ([B, C, D], "partial", 0.5, "ends_not_joined"),
        ([B, f"{B} + 0"], "failed", 0, "ends_not_joined"),
        ([B, D], "failed", 0, "missing_step"),
        (["x+x", "2x"], "failed", 0, "ends_not_joined"),
    ],
)
def test_honest_progress_earns_part_of_the_points(chain, status, credit, mistake):
    judgement = judge("sigma_neg_proof", chain)
    assert (judgement.status, judgement.credit, judgement.mistake) == (status, credit, mistake)


@pytest.mark.parametrize("flood", ["+\n" * 9000, "x=" * 100, ["x"] * 100, "x+" * 20_000], ids=len)
def test_a_flood_is_refused(flood):
    assert keys(judge("sigma_neg_proof", flood))[1] in ("formula-too-many-steps", "formula-too-long")


def test_a_step_that_cannot_be_decided_goes_to_a_person():
    assert judge("sigma_neg_proof", [A, B, f"{C} + 1/9^9^9^9", D, E]).status == "review"


def other(claim, definitions=(), variables=None, **more):
    variables = variables or {"x": "real"}
    return proof(claim, model="", points=1, variables=variables, definitions=definitions, en="Task", **more)


HYPERBOLIC = ["cosh(u) = (e^u+e^-u)/2", "sinh(u) = (e^u-e^-u)/2"]
PYTHAGORAS = other("cosh(x)^2 - sinh(x)^2 = 1", HYPERBOLIC)
DOUBLE_ANGLE = other("sinh(2x) = 2 sinh(x) cosh(x)", HYPERBOLIC)
TANH_SLOPE = other("tanh'(x) = 1 - tanh(x)^2", ["tanh(u) = (e^u-e^-u)/(e^u+e^-u)"])
SOFTPLUS = other("s(x) - s(-x) = x", ["s(u) = ln(1+e^u)"])
MEANS = other(
    "A(a,b) H(a,b) = ab", ["A(u,v) = (u+v)/2", "H(u,v) = 2/(1/u+1/v)"], {"a": "positive", "b": "positive"}
)
SQUARE = other("(x+y)^2 = x^2 + 2xy + y^2", variables={"x": "real", "y": "real"})
BINOMIAL = other("(x+1)^2 - (x-1)^2 = 4x")


@pytest.mark.parametrize(
    ("exercise", "label", "middle"),
    [
        (
            PYTHAGORAS,
            "honest",
            "((e^x+e^-x)/2)^2 - ((e^x-e^-x)/2)^2 = (e^(2x)+2+e^(-2x))/4 - (e^(2x)-2+e^(-2x))/4",
        ),
        (
            PYTHAGORAS,
            "honest",
            "(e^x+e^-x)^2/4 - (e^x-e^-x)^2/4 = (e^(2x)+2+e^(-2x)-e^(2x)+2-e^(-2x))/4 = 4/4",
        ),
        (PYTHAGORAS, "honest", "(e^(2x)+2+e^(-2x))/4 - (e^(2x)-2+e^(-2x))/4"),
        (
            PYTHAGORAS,
            "honest",
            "(cosh(x)+sinh(x))(cosh(x)-sinh(x)) = ((e^x+e^-x)/2+(e^x-e^-x)/2)((e^x+e^-x)/2-(e^x-e^-x)/2) = e^x e^-x",
        ),
        (PYTHAGORAS, "empty", "1"),
        (PYTHAGORAS, "empty", "1 + sinh(x)^2 - sinh(x)^2"),
        (PYTHAGORAS, "empty", "cosh(-x)^2 - sinh(-x)^2"),
        (PYTHAGORAS, "empty", "((e^x+e^-x)/2)^2 - ((e^x-e^-x)/2)^2 = 2/2"),
        (DOUBLE_ANGLE, "honest", "(e^(2x)-e^(-2x))/2 = ((e^x)^2-(e^-x)^2)/2 = (e^x-e^-x)(e^x+e^-x)/2"),
        (DOUBLE_ANGLE, "empty", "(e^(2x)-e^(-2x))/2 = 2 (e^x-e^-x)/2 (e^x+e^-x)/2"),
        (DOUBLE_ANGLE, "empty", "-sinh(-2x) = -2 sinh(-x) cosh(-x)"),
        (TANH_SLOPE, "honest", "((e^x+e^-x)^2 - (e^x-e^-x)^2)/(e^x+e^-x)^2 = 1 - (e^x-e^-x)^2/(e^x+e^-x)^2"),
        (TANH_SLOPE, "empty", "(1-tanh(x))(1+tanh(x))"),
        (TANH_SLOPE, "empty", "d/dx ((e^x-e^-x)/(e^x+e^-x)) = 1 - ((e^x-e^-x)/(e^x+e^-x))^2"),
        (
            SOFTPLUS,
            "honest",
            "ln(1+e^x) - ln(1+e^-x) = ln((1+e^x)/(1+e^-x)) = ln(e^x (e^-x+1)/(1+e^-x)) = ln(e^x)",
        ),
        (SOFTPLUS, "empty", "ln(1+e^x) - ln(1+e^-x) = x + 0"),
        (SOFTPLUS, "empty", "x + s(-x) - s(-x)"),
        (MEANS, "honest", "(a+b)/2 * 2/(1/a+1/b) = (a+b)/((b+a)/(ab))"),
        (MEANS, "empty", "(a+b)/2 * 2/(1/a+1/b)"),
        (MEANS, "empty", "A(a,b) * ab/A(a,b)"),
        (BINOMIAL, "honest", "x^2+2x+1 - (x^2-2x+1)"),
        (BINOMIAL, "honest", "((x+1)+(x-1))((x+1)-(x-1))"),
        (BINOMIAL, "empty", "4x + 1 - 1"),
        (SQUARE, "honest", "(x+y)(x+y) = x^2 + xy + yx + y^2"),
        (SQUARE, "honest", "(x+y)(x+y)"),
        (SQUARE, "honest", "x x + 2xy + y y"),
        (SQUARE, "empty", "(x+y)^2 + 0 = 1 (x^2 + 2xy + y^2)"),
        (SQUARE, "empty", "y^2 + 2yx + x^2 + x - x"),
        (SQUARE, "empty", "(2x^2 + 4xy + 2y^2)/2"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_rule_holds_for_other_subjects(exercise, label, middle):
    start, end = exercise.claims[0].split("=")
    judgement = judge(exercise, f"{start} = {middle} = {end}")
    if label == "honest":
        assert judgement.status == "passed", marks(judgement)
    else:
        assert judgement.mistake == "missing_step", marks(judgement)


@pytest.mark.parametrize(
    ("middle", "is_honest"),
    [
        ("(p + (1-p))^2 - p^2 - (1-p)^2", True),
        ("(1 + p - p)^2 - p^2 - (1-p)^2", False),
        ("(p + (1-p))^2 (1 - p^2 - (1-p)^2)", False),
        ("1 - p^2 - (1-p)^2 + (p - p)^2", False),
    ],
)
def test_a_one_that_sets_up_a_binomial_is_no_padding(middle, is_honest):
    gini = proof("1 - p^2 - (1-p)^2 = 2p(1-p)", model="", points=1, variables={"p": "unit"}, en="Gini")
    judgement = judge(gini, f"2p(1-p) = {middle} = 1 - p^2 - (1-p)^2")
    assert (judgement.status == "passed") == is_honest
    assert ("proof-gap-advice-algebra" in keys(judgement)) != is_honest


def test_a_lemma_may_be_used_at_any_argument_but_only_if_it_is_allowed():
    claim, chain = "cosh(2x) + 1 = 2cosh(x)^2", "cosh(2x) + 1 = cosh(x)^2 + sinh(x)^2 + 1 = 2cosh(x)^2"
    lemmas = ["cosh(x)^2 - sinh(x)^2 = 1", "cosh(2x) = cosh(x)^2 + sinh(x)^2"]
    assert judge(other(claim, HYPERBOLIC, lemmas=lemmas), chain).status == "passed"
    assert judge(other(claim, HYPERBOLIC, lemmas=lemmas[:1]), chain).mistake == "missing_step"
