"""Functions of a course that someone else wrote: any plain result, arguments that change, ready-made calls."""

import pytest

from autograder.course import release
from autograder.errors import AuthorError
from tests.authoring.courses import make_course
from tests.kinds.sheets import Sheet

SHEET = """
import math
import pandas as pd
import torch

@exercise(en="F")
def orderings(n):
    return math.factorial(n)

orderings.cases(lambda rng: [25, int(rng.integers(180, 200))])

@exercise(en="F")
def likelihood(p):
    return np.prod(p)

likelihood.cases(lambda rng: [rng.uniform(0.1, 0.6, 30)])

@exercise(en="F")
def likelihood32(p):
    return p.prod()

likelihood32.cases(lambda rng: [torch.rand(30) / 2 + 0.1])

@exercise(en="F")
def residual(x):
    return (x - x.mean()).sum()

residual.cases(lambda rng: [rng.normal(size=n) for n in range(3, 23)])

@exercise(en="F")
def sine(k):
    return np.sin(np.pi * k)

sine.cases(lambda rng: [1, int(rng.integers(2, 9))])

@exercise(en="F", forbid=["scipy.special.expit"])
def squash(x):
    return np.exp(-np.logaddexp(0, -x))

squash.cases(lambda rng: [rng.normal()])
squash.cases(edge=True)(lambda rng: [-40.0])

@exercise(en="F")
def spectrum(x):
    return np.fft.fft(x)

spectrum.cases(lambda rng: [rng.normal(size=4)])

@exercise(en="F")
def first_spam(words):
    return next((at for at, word in enumerate(words) if word == "spam"), None)

first_spam.cases(lambda rng: [np.array(["ham"]), np.array(["ham"] * rng.integers(1, 9) + ["spam"])])

@exercise(en="F")
def means(table):
    return table.groupby("kind")[["x"]].mean()

means.cases(lambda rng: [pd.DataFrame({"kind": list("bab"), "x": rng.normal(size=3)})])

@exercise(en="F")
def top(numbers, k):
    return sorted(numbers)[::-1][:k]

top.cases(lambda rng: [(rng.permutation(9).tolist(), 3)])

@exercise(en="F", may_change_arguments=True)
def top_by_any_means(numbers, k):
    numbers.sort(reverse=True)
    return numbers[:k]

top_by_any_means.cases(lambda rng: [(rng.permutation(9).tolist(), 3)])

@exercise(en="F", points=4)
def descend(w, gradient, state):
    state["v"] = 0.9 * state["v"] + gradient
    w -= 0.1 * state["v"]

descend.cases(lambda rng: [(rng.normal(size=2), rng.normal(size=2), {"v": rng.normal(size=2)})])

@descend.mistake(en="The velocity is lost.", credit=0.25)
def forgets(w, gradient, state):
    w -= 0.1 * (0.9 * state["v"] + gradient)
"""
POPS = "(numbers, k):\n    return [numbers.pop(numbers.index(max(numbers))) for _ in range(k)]"
VELOCITY = "def descend(w, g, s):\n    v = 0.9 * s['v'] + g\n"


@pytest.fixture(scope="module")
def sheet(tmp_path_factory, launcher):
    return Sheet(tmp_path_factory.mktemp("course"), launcher, SHEET)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("orderings", "orderings = lambda n: math.prod(range(1, n + 1))"),
        ("likelihood", "likelihood = lambda p: np.exp(np.log(p).sum())"),
        ("likelihood32", "likelihood32 = lambda p: p.log().sum().exp()"),
        ("residual", "residual = lambda x: math.fsum(x) - len(x) * x.mean() + 1e-9"),
        ("sine", "sine = lambda k: 0"),
        ("squash", "squash = lambda x: (1 + np.tanh(x / 2)) / 2"),
        ("spectrum", "spectrum = lambda x: np.exp(-2j * np.pi * np.outer(range(4), range(4)) / 4) @ x"),
        (
            "first_spam",
            "def first_spam(w):\n    if (w == 'spam').any():\n        return (w == 'spam').argmax()",
        ),
        ("means", "means = lambda t: t.pivot_table(index='kind', values='x')"),
        ("top_by_any_means", "def top_by_any_means" + POPS),
        ("top_by_any_means", "top_by_any_means = lambda numbers, k: sorted(numbers, reverse=True)[:k]"),
        ("descend", VELOCITY + "    s['v'] = v\n    w[:] = w - v / 10\n    return w"),
    ],
)
def test_right(sheet, name, source):
    assert sheet.grade(name, source).status == "passed"


@pytest.mark.parametrize(
    ("name", "source", "score", "mistake"),
    [
        ("orderings", "orderings = lambda n: math.factorial(n - 1)", 0, None),
        ("orderings", "orderings = lambda n: math.inf", 0, None),
        ("likelihood", "likelihood = lambda p: 0", 0, "constant"),
        ("likelihood", "likelihood = lambda p: p.prod() / 10", 0, "constant_factor"),
        ("likelihood", "likelihood = lambda p: p[1:].prod()", 0, None),
        ("likelihood32", "likelihood32 = lambda p: p.prod() * 1.01", 0, "constant_factor"),
        ("spectrum", "spectrum = lambda x: np.fft.fft(x).real", 0, None),
        ("first_spam", "first_spam = lambda w: (w == 'spam').argmax()", 0, None),
        (
            "means",
            "means = lambda t: t.groupby('kind')[['x']].mean().reset_index(drop=True)",
            0,
            "wrong_labels",
        ),
        ("top", "def top" + POPS, 0.5, "changes_input"),
        ("descend", VELOCITY + "    s['v'] = v\n    w = w - v / 10", 0, "not_in_place"),
        ("descend", VELOCITY + "    s['v'] = v\n    w += v / 10", 0, None),
        ("descend", VELOCITY + "    w -= v / 10", 1, "forgets"),
        ("descend", VELOCITY + "    s['v'] = v\n    w -= v / 10\n    g *= 0", 2, "changes_input"),
    ],
)
def test_wrong(sheet, name, source, score, mistake):
    result = sheet.grade(name, source)
    assert (result.score, result.mistake) == (score, mistake)


@pytest.mark.parametrize(
    "source",
    [
        "K = [expit]\nsquash = lambda x: K[0](x)",
        "K = {'f': (1, (expit,))}\nsquash = lambda x: K['f'][1][0](x)",
        "def squash(x, f=expit):\n    return f(x)",
        "def make(f):\n    return lambda x: f(x)\nsquash = make(expit)",
        "class Box:\n    f = staticmethod(expit)\nsquash = lambda x: Box.f(x)",
        "import functools\nf = functools.partial(expit)\nsquash = lambda x: f(x)",
        "squash = np.vectorize(expit)",
    ],
)
def test_a_ready_made_function_is_found_wherever_it_is_kept(sheet, source):
    result = sheet.grade("squash", "from scipy.special import expit", source)
    assert (result.score, result.mistake) == (0, "ready_made")


def test_the_sheet_states_each_rule_that_costs_points(sheet):
    script = release.release_files(sheet.course, "sheet")["sheet.py"].decode()
    tasks = {part.split("def ")[1].partition("(")[0]: part for part in script.split("# ###")[1:]}
    assert "Leave the arguments unchanged." in tasks["top"]
    assert "argument" not in tasks["top_by_any_means"].partition("def")[0] + tasks["orderings"]
    assert "Update `w`, `state` in place" in tasks["descend"]
    assert "Not allowed: `scipy.special.expit`" in tasks["squash"]


def test_build_stops_at_a_solution_whose_result_differs_in_another_process(tmp_path):
    source = """
    @exercise(en="F")
    def vocabulary(words):
        return list(set(words))

    vocabulary.cases(lambda rng: [list("abcdefghijklmnop")])
    """
    with pytest.raises(AuthorError, match=r"vocabulary: the solution does not pass its own check"):
        release.build(make_course(tmp_path, source), "sheet")
    assert not (tmp_path / "assignments").exists()


def test_a_section_needs_no_name(tmp_path):
    parts = [
        "Section('First')",
        "one = formula('1', points=1, en='One')",
        "s = Section('A')\ns = Section('B')",
    ]
    assignment = make_course(tmp_path, *parts).assignment("sheet")
    assert [part.title["en"] for part in assignment.parts] == ["First", "One", "A", "B"]
