"""An author's slip gets a message that names its cause."""

import pytest

from autograder.errors import AuthorError
from tests.authoring.courses import DOUBLE, make_course

SLIPS = {
    "with brackets": "@exercise\ndef f(x): ...",
    "needs a task text": "@exercise()\ndef f(x): ...",
    "points must be a number": "@exercise(points='2', en='F')\ndef f(x): ...",
    "seconds must be a number above 0": "@exercise(seconds=0, en='F')\ndef f(x): ...",
    "list of dotted names": "@exercise(forbid='np.exp', en='F')\ndef f(x): ...",
    r"under @F.steps": "@exercise(en='F')\nclass F: ...",
    "subclass of nn.Module": "@module(en='F')\ndef f(x): ...",
    "loss must be one of": "@training(loss='l1', en='F')\ndef f(model, X, y, lr, epochs): ...",
    "leave out optimum": "@fit(loss='mse', within=1, linear=True, optimum=0, en='F')\ndef f(X, y): ...",
    "two exercises are called double": "@exercise(en='F')\ndef double(x): ...",
    "is the exercise's name": "@double.alternative\ndef double(x): ...",
    "a mistake needs a hint": "@double.mistake\ndef half(x): ...",
    "a telling name": "@double.mistake(en='H')\ndef _(x): ...",
    "use @half.variant": "@double.mistake(en='H')\ndef half(x): ...\n" * 2,
    "would match any crash": "@double.mistake(en='H')\ndef half(x):\n    return x / undefined",
    "must be texts": "double.cases(('English', 'Deutsch'))",
    "one argument, the rng": "@double.cases\ndef _():\n    yield 1.0",
    "yields nothing": "@double.cases\ndef _(rng): ...",
    "plain data, not a ufunc": "@double.cases\ndef _(rng):\n    yield np.exp",
    "only None or NaN": "@exercise(en='F')\ndef f(x): ...\nf.cases(lambda rng: [1])",
    "gives a poly1d": "@exercise(en='F')\ndef f(x):\n    return [np.poly1d(x)]\nf.cases(lambda rng: [1])",
    "@f.requirement": "@exercise(en='F')\ndef f(n):\n    return np.random.rand(n)\nf.cases(lambda rng: [3])",
    r"line 18: Python reads \\f in \\frac": '@exercise()\ndef f(x):\n    "F\\n\\nCompute $\\frac{1}{x}$."',
    r"reads \\n in \\nabla": 'Section("Title\\n\\nOn $\\nabla f$")',
    "this exercise has no name": "formula('1', points=1, en='One')",
    "its name is used again": "one = formula('1', points=1, en='One')\n" * 2,
    "a share of the points": "@double.mistake(en='H', credit=2)\ndef half(x): ...",
    "a function that yields pairs": "@double.steps\ndef _(answer, x): ...",
    "yield a label and a value": "@double.steps\ndef _(answer, x):\n    yield answer(x)",
    "yield no label 'b'": "@double.steps(weights={'b': 2})\ndef _(answer, x):\n    yield 'a', answer(x)",
    "raises KeyError": "@double.steps\ndef _(answer, x):\n    yield 'a', {}[0]",
    "needs a group of ordinary cases": "@exercise(en='F')\ndef f(x): ...",
    r"does not fit \(a, b\)": "@exercise(en='F')\ndef f(a, b): ...\n@f.cases\ndef _(rng):\n    yield 1.0",
    "uses LIMIT": "LIMIT = 1\n@double.requirement(en='H')\ndef large(result, x):\n    return result < LIMIT",
    "does not meet the requirement odd": "@double.requirement(en='H')\ndef odd(result, x):\n    return False",
    "takes the answer": "@double.probe\ndef look(): ...",
    "equivalent_mutant": "double.equivalent_mutant('x', reason='')",
}


@pytest.mark.parametrize("message", SLIPS)
def test_slip(tmp_path, message):
    with pytest.raises(AuthorError, match=message):
        make_course(tmp_path, DOUBLE, SLIPS[message]).checks("sheet")


def test_error_points_to_the_authors_line(tmp_path):
    course = make_course(tmp_path, "@exercise\ndef f(x): ...")
    with pytest.raises(AuthorError, match=r"exercises\.py, line 5"):
        course.checks("sheet")


def test_a_module_needs_inputs_unless_it_takes_rows(tmp_path):
    deep = """
    from torch import nn

    @module(en="Deep")
    class Deep(nn.Module):
        def __init__(self, size):
            super().__init__()
            self.layers = nn.Sequential(*(part for _ in range(4) for part in (nn.Linear(size, size), nn.Tanh())))

        def forward(self, x):
            return self.layers(x)

    Deep.cases(lambda rng: [2.5])
    """
    with pytest.raises(AuthorError, match="and then those of forward"):
        make_course(tmp_path, deep).checks("sheet")
