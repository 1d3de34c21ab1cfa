import ast

import pytest

from autograder.exercises.code import Equivalence
from autograder.verify.mutants import mutate, of_another_type, own_part, with_axis_from_the_end
from autograder.verify.mutation import covers


def function(body):
    return ast.unparse(ast.parse(f"def f(x, y):\n    {body}"))


@pytest.mark.parametrize(
    ("body", "mutant"),
    [
        ("return x + y", "return x - y"),
        ("return x @ y + 1", "return x @ y"),
        ("return x / y", "return y / x"),
        ("return -x", "return x"),
        ("x += y", "x -= y"),
        ("return x < y", "return x <= y"),
        ("return x and y", "return x or y"),
        ("return x if y else 0", "return x if not y else 0"),
        ("return 0.5 ** x", "return (-0.5) ** x"),
        ("return x[-1]", "return x[0]"),
        ("return x.sum(axis=-1)", "return x.sum(axis=1)"),
        ("return x.sum(keepdims=True)", "return x.sum(keepdims=False)"),
        ("return x.sum(axis=0)", "return x.sum()"),
        ("return np.mean(x)", "return np.sum(x)"),
        ("return np.abs(x)", "return x"),
        ("return x.clip(0, 1)", "return x"),
        ("return x.T", "return x"),
        ("return loss(x, y, reduction='mean')", "return loss(x, y, reduction='sum')"),
        ("return loss(x, y)", "return loss(y, x)"),
        ("return nn.Linear(x, y)", "return nn.Linear(x, y, bias=False)"),
        ("return range(1, x)", "return range(1, x - 1)"),
        ("x.zero_grad(); return x", "pass; return x"),
    ],
)
def test_kind_of_mutant(body, mutant):
    mutants = mutate(function(body))
    assert function(mutant) in mutants
    assert function(body) not in mutants
    for source in mutants:
        compile(source, "mutant", "exec")


def test_guards_and_annotations_are_left_alone():
    source = "def f(x: Literal[1]) -> tuple[int, float]:\n    assert x > 0\n    if x > 9:\n        raise E(1)"
    assert mutate(source) == []


def test_only_an_exercises_own_code_is_mutated():
    source = "import math\nA = 1\ndef earlier(x):\n    return A\nB = 2\ndef f(x):\n    return earlier(x) * B"
    given, own = own_part(source, ["earlier", "later"])
    assert given == "import math\nA = 1\ndef earlier(x):\n    return A"
    assert own == "B = 2\ndef f(x):\n    return earlier(x) * B"


@pytest.mark.parametrize(
    ("old", "new", "mutant", "expected"),
    [
        (">0", ">= 0", "return (x >= 0) + (y > 0)", True),
        ("> 0", ">= 0", "return (x > 0) + (y >= 0)", True),
        ("x > 0", "x >= 0", "return (x > 0) + (y >= 0)", False),
        ("> 0", ">= 0", "return (x > 1) + (y > 0)", False),
        ("x > 0", None, "return (x > 1) + (y > 0)", True),
        ("x > 0", None, "return (x > 0) - (y > 0)", False),
    ],
)
def test_what_a_declaration_covers(old, new, mutant, expected):
    assert covers(Equivalence(old, new, "why"), "return (x > 0) + (y > 0)", mutant) == expected


@pytest.mark.parametrize(
    ("body", "survivors", "is_harmless"),
    [
        ("float(x.sum())", ["x.sum()"], True),
        ("x.sum().item()", ["x.sum()"], True),
        ("int(np.argmax(x))", ["np.argmax(x)"], True),
        ("(x > y).astype(int)", ["x > y"], True),
        ("dict(Counter(x))", ["Counter(x)"], True),
        ("x.sum(axis=1)", ["x.sum(axis=-1)"], True),
        ("x.sum(dim=0)", ["x.sum(dim=-2)"], True),
        ("int(x * y)", ["x * y"], False),
        ("x.astype(int)", ["x"], False),
        ("float(abs(x))", ["float(x)"], False),
        ("x.sum(axis=-1)", ["x.sum(axis=1)"], False),
        ("x.sum(axis=0)", ["x.sum(axis=-1)"], False),
        ("x.sum(axis=1)", ["x.sum(axis=-1)", "x.sum(axis=-2)"], False),
    ],
)
def test_which_survivors_are_harmless(body, survivors, is_harmless):
    source, *mutants = (function(f"return {own}") for own in (body, *survivors))
    assert set(mutants) <= set(mutate(source))
    harmless = of_another_type(source, mutants) | with_axis_from_the_end(source, mutants)
    assert harmless == (set(mutants) if is_harmless else set())
