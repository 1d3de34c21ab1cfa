"""Seeded property tests and fuzzing. FORMULA_FUZZ_ROUNDS makes a longer run of them."""

import os
import random
from fractions import Fraction
from xml.etree import ElementTree

import pytest
import sympy as sp
from latex2mathml.converter import convert

from autograder import compare_formulas
from autograder.formulas import ReadError, tree
from autograder.formulas.compare import compare
from autograder.formulas.described import formula_from
from autograder.formulas.describing import describe
from autograder.formulas.printing import latex, text
from autograder.formulas.spaces import space_of
from autograder.formulas.symbolic.proving import proves
from autograder.i18n import translate
from autograder.results import LANGUAGES
from autograder.values import wire
from tests.formulas.course import exercises, judge_described

ROUNDS = int(os.environ.get("FORMULA_FUZZ_ROUNDS", 150))
VARIABLES = {"x": "real", "theta_1": "positive"}
SPACE = space_of(VARIABLES)
FUNCTIONS = ("exp", "sigma", "sin", "cosh", "tanh", "arctan", "abs", "ln", "sqrt")


def random_tree(rng, depth=3):
    if not depth or rng.random() < 0.15:
        numbers = [tree.number(rng.randint(1, 12)), tree.number(Fraction(5, 4), "1.25"), tree.PI, tree.E]
        return rng.choice([*map(tree.variable, VARIABLES), tree.variable("x"), rng.choice(numbers)])
    a, b = random_tree(rng, depth - 1), random_tree(rng, depth - 1)
    exponent = tree.number(rng.choice([2, 3, -1, -2]))
    arithmetic = [tree.add(a, b), tree.add(a, tree.neg(b)), tree.mul(a, b), tree.div(a, b), tree.neg(a)]
    calls = [tree.call(name, a) for name in rng.sample(FUNCTIONS, 3)]
    return rng.choice([*arithmetic, tree.power(a, exponent), *calls])


def real_trees(seed):
    """Random formulas that have a moderate value at the typical points."""
    rng = random.Random(seed)
    for _ in range(ROUNDS):
        node = random_tree(rng)
        column = SPACE.evaluate(SPACE.expand(node))
        if all(column[i] is not None and abs(column[i]) < 1e9 for i in SPACE.typical):
            yield rng, node


def equal(left, right):
    return compare(SPACE.expand(left), SPACE.expand(right), SPACE).equal


def as_python(node):
    return text(node).replace("·", "*").replace("^", "**").replace("σ", "sigmoid").replace("θ", "theta")


def as_unicode(node):
    return text(node).replace("-", "−").replace("1.25", "1,25").replace("θ_1", "θ₁").replace("sqrt", "√")


def as_sympy(node):
    names = {"e": sp.E, "π": sp.pi, "sigmoid": sp.Function("sigma"), "arctan": sp.atan, "ln": sp.log}
    return sp.sympify(as_python(node).replace("π", "pi"), names, rational=True)


@pytest.mark.parametrize("printer", [text, latex, as_python, as_unicode])
def test_printing_and_reading_keeps_the_value(printer):
    for _, node in real_trees(1):
        assert equal(SPACE.read(printer(node)), node), printer(node)


def test_a_sympy_object_keeps_its_value():
    for _, node in real_trees(2):
        expression = as_sympy(node)
        if not expression.has(sp.re, sp.im, sp.arg):
            described = wire.loads(wire.dumps(describe(expression)))
            assert equal(formula_from(described, SPACE.vocabulary), node), expression


def test_derivatives_agree_with_sympy():
    for _, node in real_trees(3):
        if not any(part.name in ("abs", "sigma", "sqrt") for part in node.parts):
            slope = formula_from(describe(as_sympy(node).diff("x")), SPACE.vocabulary)
            assert equal(tree.derivative(node, "x"), slope), text(node)


def test_our_latex_becomes_mathml_with_no_command_left_over():
    extras = r"\log_2 x + \lfloor x \rfloor + x! + \sqrt[3]{x} + σ''(x) + d/dx logit(x) + 1e-9 + max(x, 1)"
    for node in [SPACE.read(extras), *(node for _, node in real_trees(4))]:
        assert "\\" not in "".join(ElementTree.fromstring(convert(latex(node))).itertext())


REWRITES = ("ln(e^(A))", "(A)(B)/(B)", "(A)+(B)-(B)", "logit(σ(A))", "((A+1)^2-(A)^2-1)/2", "arsinh(sinh(A))")
PERTURBATIONS = (
    "(A) + 1e-15",
    "(A) + 1e-40 x^2",
    "(A) + e^(-90-x^2)",
    "(A) + max(x-77, 0)",
    "(A) + sin(pi x)",
)


def test_true_rewrites_are_accepted_and_perturbed_ones_refuted():
    for rng, node in real_trees(5):
        original = text(node)
        rewritten = rng.choice(REWRITES).replace("A", original).replace("B", "2+sin(x θ_1)")
        perturbed = rng.choice(PERTURBATIONS).replace("A", rewritten)
        moderate = all(abs(SPACE.evaluate(SPACE.expand(node))[i]) < 200 for i in SPACE.typical)
        if moderate:
            assert compare_formulas(rewritten, original, VARIABLES).equal is True, rewritten
            assert compare_formulas(perturbed, original, VARIABLES).equal is False, perturbed


def test_the_prover_never_contradicts_the_values():
    for rng, node in real_trees(6):
        wrapped = rng.choice(["|A|", "sqrt((A)^2)", "e^ln|A|", "ln(e^(A))", "-(A)"]).replace("A", text(node))
        left, right = SPACE.expand(SPACE.read(wrapped)), SPACE.expand(node)
        if proves(left, right, SPACE.domains):
            assert compare(left, right, SPACE).counterexample is None, wrapped


PLAIN = "x x x y p e 0 1 2 9 0,5 1e9 + - - * / : ^ ^ ( ( ) ) { } [ ] | ! % ' , ; . _ = = ² ⁻ ˣ ₁ ½ √ σ σ( d ∂"
LATEX = r"\frac \sqrt \left( \right) \left| \sigma \ln \\ \ $ & \over \mathrm{ \binom \text{ \prime"
NAMES = "ln log log_ max( diff( .diff d/dx logit( Gamma floor( sin root( S("
PIECES = [*f"{PLAIN} {LATEX} {NAMES}".split(), *" \n\x00\f٣éﬁ⑴\U0001f600″"]
KINDS = "text list tuple fraction float symbol call call subs add mul pow equation other"


def random_text(rng, seeds=()):
    if seeds and rng.random() < 0.7:
        typed = rng.choice(seeds)
        for _ in range(rng.randint(1, 2)):
            place = rng.randrange(len(typed) + 1)
            typed = typed[:place] + rng.choice(PIECES) + typed[place + rng.randint(0, 2) :]
        return typed
    return "".join(rng.choices(PIECES, k=rng.randint(1, 7)))


def test_random_text_raises_only_the_reader_s_error():
    rng = random.Random(7)
    for _ in range(ROUNDS * 20):
        try:
            assert compare_formulas(random_text(rng), "x", {"x": "real", "y": "integer"}).method
        except ReadError as error:
            assert str(error)


def assert_can_be_shown(judgement):
    notes = [link.note for detail in judgement.details if detail.kind == "chain" for link in detail.links]
    for message in [*judgement.details, *filter(None, notes)]:
        for language in LANGUAGES if message.kind == "message" else ():
            assert translate(
                message.key, language, {name: str(value) for name, value in message.args.items()}
            )


def test_garbled_answers_get_a_judgement():
    rng = random.Random(8)
    for name, exercise in exercises().items():
        for _ in range(ROUNDS):
            assert_can_be_shown(judge_described(name, ["text", random_text(rng, [exercise.answer])]))


def forged(rng, depth=4):
    leaves = [
        None,
        True,
        0,
        -1,
        2**4000,
        2**5000,
        0.5,
        float("inf"),
        "",
        "x",
        "e",
        "pi",
        "sigma",
        "diff",
        {},
        (),
    ]
    valid = [["symbol", "x"], ["fraction", 1, 2], ["fraction", 0, 1], ["float", -1e300], ["constant", "e"]]
    if not depth or rng.random() < 0.3:
        return rng.choice(rng.choice([leaves, valid, valid]))
    items = [forged(rng, depth - 1) for _ in range(rng.choice([0, 1, 1, 2, 2, 3]))]
    kind = rng.choice(KINDS.split())
    if kind == "call":
        items.insert(0, rng.choice(["sigma", "diff", "log", "exp", "Max", "root", "eval", "d", "x"]))
    if kind == "subs":
        items.insert(1, rng.choice(["x", "_xi", "", "e", "sigma"]))
    return [kind, items] if kind in ("list", "tuple") else [kind, *items]


def test_forged_descriptions_get_a_judgement():
    rng = random.Random(9)
    for _ in range(ROUNDS * 10):
        judgement = judge_described(
            rng.choice(["sigma_neg", "odds_of_six", "sigma_prime_proof"]), forged(rng)
        )
        assert judgement.status != "passed"
        assert_can_be_shown(judgement)


@pytest.mark.parametrize(
    "described", [None, 3, "x", [], ["text"], ["text", 1], ["fraction", 1, 0], ["pow"], {}]
)
def test_a_malformed_description_is_the_student_s_error(described):
    assert judge_described("sigma_neg", described).status == "error"
    assert judge_described("sigma_neg_proof", described).status == "error"


def test_corrupted_bytes_are_refused_or_judged():
    rng, x = random.Random(10), sp.Symbol("x")
    sound = wire.dumps(describe([1 / (1.5 + sp.exp(x)), "1/2", Fraction(1, 3)]))
    for _ in range(ROUNDS * 10):
        data = bytearray(sound)
        data[rng.randrange(len(data))] = rng.choice(b'[]{}",:-019eE\\ \xff')
        try:
            described = wire.loads(bytes(data))
        except wire.WireError:
            continue
        assert judge_described("sigma_neg_proof", described).status in ("failed", "error")


def test_a_huge_sympy_object_is_refused():
    x = tower = sp.Symbol("x")
    for _ in range(80):
        tower = sp.sin(tower, evaluate=False)
    for answer in (tower, sp.Add(*(x**n for n in range(1500))), 10**2000):
        described = wire.loads(wire.dumps(describe(answer)))
        assert judge_described("sigma_neg", described).details[1].key == "formula-too-complex"
