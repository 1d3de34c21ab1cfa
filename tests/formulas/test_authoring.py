"""What an author declares, and what of it reaches a release."""

import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import pytest
import sympy as sp

from autograder.errors import AuthorError
from autograder.exercises.base import Seeds
from autograder.kinds.formula.declare import formula
from autograder.kinds.formula.probe import rank
from autograder.kinds.proof.declare import proof
from autograder.results import LANGUAGES
from tests.formulas.course import GRADING, RELEASE, exercises, judge, spec_of

ROOT = Path(__file__).parents[2]
X = {"x": "real"}


def bound_by(source, name):
    namespace = {}
    exec(source, namespace)
    return namespace[name]


@pytest.mark.parametrize("name", exercises())
def test_samples_get_the_verdict_of_their_role(name):
    for sample in exercises()[name].samples():
        judgement = judge(name, bound_by(sample.source, name))
        expected = ("failed", sample.name) if sample.role == "mistake" else ("passed", None)
        assert (judgement.status, judgement.mistake) == expected


@pytest.mark.parametrize("name", exercises())
def test_the_stub_is_a_placeholder(name):
    for language in LANGUAGES:
        assert rank(bound_by(exercises()[name].stub(language), name), "formula") == -1


@pytest.mark.parametrize("name", exercises())
def test_a_spec_is_plain_data(name):
    spec = spec_of(name)
    assert type(spec).model_validate_json(spec.model_dump_json()) == spec == pickle.loads(pickle.dumps(spec))
    assert exercises()[name].freeze(Seeds(5, None)) == spec_of(name, RELEASE)


@pytest.mark.parametrize("name", exercises())
def test_a_release_holds_no_answer(name):
    spec = spec_of(name, RELEASE)
    released = re.sub(r'"hint":\{".*?"\}', "", spec.model_dump_json())
    for sample in exercises()[name].samples():
        answer = bound_by(sample.source, name)
        assert isinstance(answer, list) or len(answer) < 3 or answer not in released
    if not spec.variables:
        assert (spec.answer, spec.rounded, spec.multiples) == (None, {}, None)


def test_another_process_freezes_the_same_bytes_and_checks_formulas_without_sympy():
    script = """
import sys
from tests.formulas.course import *
for name, exercise in exercises().items():
    assert judge_described(name, ["text", exercise.answer], RELEASE).status == "passed"
    assert "sympy" not in sys.modules or name.endswith("proof")
    sys.stdout.buffer.write(spec_of(name, RELEASE).model_dump_json().encode())
"""
    environment = os.environ | {"PYTHONHASHSEED": "123"}
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=environment, capture_output=True)
    assert run.stdout.decode() == "".join(spec_of(name, RELEASE).model_dump_json() for name in exercises())
    assert run.returncode == 0, run.stderr.decode()


def test_fingerprints_of_released_folders_stay_valid():
    """These digests are in folders that students already have: the points and grids must never change."""
    fingerprint = spec_of("sigma_neg", RELEASE).fingerprint
    assert [fingerprint.exact[index] for index in (0, 12, 33)] == [
        "10daf1427efb",
        "f9e3770f473a",
        "9cffd4ec9d65",
    ]


def with_mistake(answer):
    exercise = formula("x", points=1, variables=X, en="Task")
    exercise.mistake("slip", answer, en="Hint")
    return exercise


def a_proof(claim, **more):
    return proof(claim, model="", points=1, variables=X, en="Task", **more)


@pytest.mark.parametrize(
    ("declare", "complaint"),
    [
        (lambda: formula(1 / 3, points=1, en="Task"), "must be a string"),
        (lambda: formula("x + y", points=1, variables=X, en="Task"), "`y` has no meaning"),
        (lambda: formula("x", points=1, variables=["x"], en="Task"), "variables must be like"),
        (lambda: formula("x", points=1, variables={"x": "reel"}, en="Task"), "is no domain"),
        (lambda: formula("sqrt(x-50)", points=1, variables=X, en="Task"), "narrower"),
        (lambda: formula("x", points=1, variables=X, forbid=["sigmod"], en="Task"), "neither a function"),
        (
            lambda: formula("σ(x)", points=1, variables=X, forbid="sigmoid", en="Task"),
            "does not have the form",
        ),
        (lambda: formula("x", points=1, variables=X, definitions=["f + x"], en="Task"), "A definition looks"),
        (lambda: with_mistake("2x/2"), "equals the answer"),
        (lambda: a_proof("σ(x) = σ(-x)"), "does not hold"),
        (lambda: a_proof("σ(x)"), "one equation"),
        (lambda: a_proof("x+1 = 1+x"), "bare claim would count"),
        (lambda: a_proof("f(x) = x", definitions=["f(u) = u", "f(u) = 2u"]), "does not agree"),
        (lambda: a_proof("σ(-x) = 1-σ(x)", lemmas=["σ(x) = 1"]), "does not hold"),
    ],
)
def test_an_author_s_slip_is_named(declare, complaint):
    with pytest.raises(AuthorError, match=complaint):
        declare().freeze(GRADING)


def test_every_message_exists_in_both_languages():
    source = "".join(
        path.read_text(encoding="utf-8")
        for folder in ("formulas", "kinds/formula", "kinds/proof")
        for path in (ROOT / "autograder" / folder).rglob("*.py")
    )
    used = set(re.findall(r'"((?:formula|proof)-[a-z-]+)"', source))
    used |= {f"formula-{problem}" for problem in re.findall(r'(?:ReadError|fail)\(\s*"([a-z-]+)"', source)}
    defined = [
        {
            key
            for area in ("formula", "proof")
            for key in re.findall(
                r"^([a-z-]+) =",
                (ROOT / f"autograder/locales/{language}/{area}.ftl").read_text(encoding="utf-8"),
                re.MULTILINE,
            )
        }
        for language in LANGUAGES
    ]
    assert used <= defined[0] == defined[1]


def test_the_manual_s_examples_work():
    namespace = {}
    for page in ("formulas", "proofs"):
        text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
        for code in re.findall(r"```python\n(.*?)```", text, re.S):
            exec(code, namespace)
    w, x = sp.symbols("w x")
    from_sympy = formula(
        sp.diff(sp.log(1 + sp.exp(-w * x)), w),
        points=1,
        variables={"w": "real", "x": "real"},
        forbid=["derivative"],
        en="A margin",
    )
    derivation = proof(
        "∇L(w) = 2X^T (Xw - y)",
        model="∇L(w) = ∇_w (w^T X^T X w - 2y^T X w + y^T y) = 2X^T X w - 2X^T y = 2X^T (Xw - y)",
        points=2,
        variables={"X": "matrix(n, d)", "w": "vector(d)", "y": "vector(n)"},
        definitions=["L(w) = ||Xw - y||^2"],
        en="Least squares",
    )
    for exercise in (namespace["softplus_slope"], namespace["double_angle"], from_sympy, derivation):
        assert judge(exercise, exercise.answer).status == "passed"
    assert judge(namespace["softplus_slope"], "σ(-x)").mistake == "inner_derivative_missing"
