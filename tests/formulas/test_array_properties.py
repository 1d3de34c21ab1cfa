"""Seeded property tests and fuzzing of vectors and matrices, with NumPy as the witness."""

import random
from xml.etree import ElementTree

import numpy as np
import pytest
from latex2mathml.converter import convert

from autograder import compare_formulas
from autograder.formulas import ReadError
from autograder.formulas.printing import latex, text
from autograder.formulas.spaces import space_of
from tests.formulas.course import judge_described
from tests.formulas.test_array_exercises import EXERCISES
from tests.formulas.test_derivations import LOGISTIC, SOFTMAX
from tests.formulas.test_notation import labelled_pairs
from tests.formulas.test_properties import PIECES, ROUNDS, assert_can_be_shown

VARIABLES = {"X": "matrix(n, d)", "A": "matrix(d, d)", "w": "vector(d)", "y": "vector(n)", "c": "real"}
SPACE = space_of(VARIABLES)
LEAVES = {("n", "d"): "X", ("d", "d"): "A", ("d", "1"): "w", ("n", "1"): "y", ("1", "1"): "c"}


def random_formula(rng, shape, depth=3):
    """In LaTeX, and in NumPy with two-dimensional arrays."""
    rows, columns = shape
    if shape in LEAVES and (depth <= 0 or rng.random() < 0.1):
        return LEAVES[shape], LEAVES[shape]
    if depth <= 0 and shape == ("n", "n"):
        return r"(X X^\top)", "(X @ X.T)"
    inner, square = rng.choice("nd"), rng.choice("nd")
    options = [(r"({})^\top", "({}).T", [(columns, rows)])]
    if depth > 0:
        options += [
            ("({} - {})", "({} - {})", [shape, shape]),
            (r"({} \odot {})", "({} * {})", [shape, shape]),
            ("({} {})", "({} @ {})", [(rows, inner), (inner, columns)]),
            (r"\tanh({})", "np.tanh({})", [shape]),
            (r"\frac{{{}}}{{n}}", "({} / n)", [shape]),
            ("({} + {})", "({} + {})", [shape, ("1", "1")]),
        ]
        if shape == ("1", "1"):
            options += [
                (r"\operatorname{{tr}}({})", "number(np.trace({}))", [(square, square)]),
                (r"\det({})", "number(np.linalg.det({}))", [("d", "d")]),
                (r"(\|{}\|^2)", "number(np.linalg.norm({})**2)", [(inner, "1")]),
                (r"(\sum_k ({})_k)", "number(np.sum({}))", [(inner, "1")]),
            ]
        elif rows == columns:
            options += [
                (r"\operatorname{{diag}}({})", "np.diagflat({})", [(rows, "1")]),
                ("(({} + 9I)^{{-1}})", f"np.linalg.inv({{}} + 9*np.eye({rows}))", [shape]),
            ]
    typeset, code, shapes = rng.choice(options)
    parts = [random_formula(rng, own, depth - 1) for own in shapes]
    return typeset.format(*(part[0] for part in parts)), code.format(*(part[1] for part in parts))


def formulas(seed, count=ROUNDS // 5):
    rng = random.Random(seed)
    return [random_formula(rng, rng.choice([*LEAVES, ("n", "n")])) for _ in range(count)]


def by_numpy(code, point, **changed):
    values = {name: np.array(value, float) for name, value in point.items()}
    values = {name: value.reshape(len(value) if value.ndim else 1, -1) for name, value in values.items()}
    sizes = {name: int(point[name]) for name in "nd"}
    return eval(code, values | sizes | changed | {"np": np, "number": np.atleast_2d})


def cells(typeset, point):
    return [float(value) for value in SPACE.cell_values(SPACE.expand(SPACE.read(typeset)), point)]


def test_every_entry_agrees_with_numpy():
    for typeset, code in formulas(1):
        for point in SPACE.points[1::8]:
            assert cells(typeset, point) == pytest.approx(by_numpy(code, SPACE.coordinates(point)).ravel()), (
                typeset
            )


def test_gradients_agree_with_finite_differences():
    rng, point = random.Random(2), SPACE.points[9]
    at = SPACE.coordinates(point)
    w = np.array(at["w"], float)[:, None]
    for typeset, code in (random_formula(rng, ("1", "1")) for _ in range(ROUNDS // 5)):
        steps = 1e-6 * np.eye(len(w))[:, :, None]
        slopes = [(by_numpy(code, at, w=w + h) - by_numpy(code, at, w=w - h)).item() / 2e-6 for h in steps]
        assert cells(rf"\nabla_w ({typeset})", point) == pytest.approx(slopes, rel=1e-4, abs=1e-4), typeset


def test_each_notation_reads_alike_and_a_small_change_is_refuted():
    for typeset, code in formulas(3, ROUNDS // 10):
        node = SPACE.read(typeset)
        for other in (code.replace("number(", "("), text(node), latex(node)):
            assert compare_formulas(other, typeset, VARIABLES).equal is True, (other, typeset)
        assert compare_formulas(f"{typeset} + 1e-20 w_2", typeset, VARIABLES).equal is False


def test_what_is_shown_of_each_pair_reads_back_and_becomes_mathml():
    for pair in labelled_pairs():
        label, answer, _, variables, definitions = pair.values
        if label == "=" and not any(
            mark in answer for mark in ("C", "None", "X.T * (sigmoid(X@")
        ):  # Nor is broadcasting shown.
            space = space_of(variables, definitions, ("?", "1") if "y" in variables else None)
            try:
                node = space.read(answer)
            except ReadError:  # Its size is told by the reference.
                assert answer in ("I", r"\mathbf{0}")
                continue
            assert "\\" not in "".join(ElementTree.fromstring(convert(latex(node))).itertext()), answer
            for shown in (text(node), latex(node)):
                assert text(space.read(shown)) == text(node) or space.expand(
                    space.read(shown)
                ) == space.expand(node), shown


SCRIPTS = r"X X w y s _i _j _ _{ij} _{i=1}^n ^T ^T ^\top .T ^-1 ^(i) [i] [:,j] \hat{y} \hat n e_i"
SIGNS = r"@ ⊙ · ∑ \sum sum( Σ_i \max_i ∇ ∇_w ∂/∂w_j I δ 𝟙 ‖ || ⟨ ⟩ < ≠ None where if else for .."
BLOCKS = r"[[ ]] \begin{pmatrix} \end{pmatrix} \begin{cases} \end{cases} diag( tr( det softmax( .sum( axis=0"
MORE = f"{SCRIPTS} {SIGNS} {BLOCKS}".split()


def garbled(rng, typed):
    for _ in range(rng.randint(1, 2)):
        place = rng.randrange(len(typed) + 1)
        typed = (
            typed[:place]
            + rng.choice(rng.choice([MORE, MORE, PIECES, [""]]))
            + typed[place + rng.randint(0, 2) :]
        )
    return typed


def test_garbled_pairs_raise_only_the_reader_s_error():
    rng = random.Random(4)
    pairs = [pair.values for pair in labelled_pairs() if "positive" not in pair.values[3].get("x", "")]
    for _, answer, reference, variables, definitions in rng.choices(pairs, k=ROUNDS * 4):
        try:
            compare_formulas(garbled(rng, answer), reference, variables, definitions=definitions)
        except ReadError as error:
            assert str(error)


def test_garbled_answers_get_a_judgement():
    rng = random.Random(5)
    answers = [
        (EXERCISES[name], EXERCISES[name].answer) for name in ("gradient", "loss", "entry", "constant")
    ]
    answers += [
        (LOGISTIC, "p = σ(Xw)\n∇L = -X^T(y ⊙ (1-p) - (1-y) ⊙ p)/n = X^T(p-y)/n"),
        (
            SOFTMAX,
            "∂s_i/∂z_j = (δ_ij e^{z_i} S - e^{z_i} e^{z_j})/S^2 = s_i(δ_ij - s_j), where S = Σ_k e^{z_k}",
        ),
    ]
    for exercise, answer in rng.choices(answers, k=ROUNDS * 2):
        assert_can_be_shown(judge_described(exercise, ["text", garbled(rng, answer)]))
