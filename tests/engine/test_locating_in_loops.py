"""The faulty line in algorithms that sort, keep a best value or update a table."""

import pytest

from autograder.engine import grade
from autograder.submissions.model import Submission
from tests.authoring.courses import make_course

SOLUTIONS = {
    "widest_gap": """
def widest_gap(v):
    best = None
    for i in range(len(v) - 1):
        middle = (v[i] + v[i + 1]) / 2
        if best is None or v[i + 1] - v[i] > best[1]:
            best = (middle, v[i + 1] - v[i])
    return best
""",
    "smoothed": """
def smoothed(v):
    new = v.copy()
    for i in range(len(v)):
        new[i] = (v[i - 1] + v[i]) / 2
    return new
""",
    "largest_two": """
def largest_two(v):
    order = np.argsort(v)[::-1]
    return v[order[:2]]
""",
    "largest": """
def largest(v):
    best = -np.inf
    for x in v:
        best = max(best, x - 5)
    return best
""",
    "restored": """
def restored(v):
    mean = np.median(v)
    centred = v - mean
    size = np.abs(centred).max()
    unit = centred / size
    squashed = np.tanh(unit)
    result = np.sinh(squashed * size + mean)
    return result * v
""",
    "scaled": """
def scaled(v):
    known = {"mean": v.mean(), "std": v.std()}
    centred = v - known["mean"]
    return centred / known["std"]
""",
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory, launcher):
    parts = (
        f"@exercise(en='Task'){source}{name}.cases(lambda rng: [rng.normal(size=n) for n in (4, 7)])"
        for name, source in SOLUTIONS.items()
    )
    checks = make_course(tmp_path_factory.mktemp("course"), *parts).checks("sheet")

    def run(name, old, new):
        source = "import numpy as np" + SOLUTIONS[name].replace(old, new)
        result = grade(checks, Submission("s", {"a.py": source.encode()}), launcher, only=[name]).exercises[0]
        assert result.status == "failed"
        return result

    return run


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "slip"),
    [
        ("smoothed", "v.copy()", "v", 3, "copy"),
        ("largest_two", "[::-1]", "", 3, "direction"),
        ("largest", "-np.inf", "0", 3, "constant"),
        ("restored", "np.sinh(squashed * size + mean)", "squashed * size", 8, "value"),
        ("scaled", '/ known["std"]', '/ known["mean"]', 5, "name"),
    ],
)
def test_a_slip_gets_its_line_and_its_kind(graded, name, old, new, line, slip):
    result = graded(name, old, new)
    assert result.fault.line == line
    assert f"fault-{slip}" in [getattr(detail, "key", "") for detail in result.details]


def test_a_start_value_is_not_blamed_for_the_loop_below_it(graded):
    fault = graded("widest_gap", "(v[i] + v[i + 1]) / 2", "np.cos(v[i])").fault
    assert fault is None or fault.line == 5
