"""The judge must agree with every comparison that really holds, and refute those that were made to."""

import ast

import pytest

from autograder.checks.observations import Observation
from autograder.kinds.notebook_test import probe
from autograder.kinds.notebook_test.assertions import imported_names
from autograder.kinds.notebook_test.report import read_report
from autograder.runner.cells import RunningCell
from autograder.values import wire

SETUP = """
import math, datetime, collections, fractions, types
import numpy as np, pandas as pd, pytest, torch, sympy
from numpy.testing import *
from unittest.mock import ANY
table = pd.DataFrame({"a": [1.0, np.nan], "b": ["x", "y"]})
class Pair:
    def __init__(self, *items): self.items = items
    def __eq__(self, other): return self.items == tuple(getattr(other, "items", other))
class Yes:
    __eq__ = __lt__ = lambda self, other: True
    __ne__ = lambda self, other: False
    __sub__ = __abs__ = lambda self, *other: self
"""
NAMES = imported_names([ast.parse(SETUP)]) | {
    "eq": "nose.tools.assert_equal",
    "near": "nose.tools.assert_almost_equal",
}


def report_on(source, **replaced):
    namespace = {}
    exec(SETUP, namespace)
    cell = RunningCell("<cell 1>", source, ast.parse(source), namespace | replaced, 0)
    probe.observe(cell, NAMES)
    return read_report(Observation(value=wire.as_received(cell.report)))


@pytest.mark.parametrize(
    "source",
    [
        "assert np.float32(0.1) == 0.1",
        "assert [np.float32(0.1)] == [0.1]",
        "assert (np.array([0.1], 'f4') == 0.1).all()",
        "assert [math.nan] == [math.nan]",
        "assert {1: 'a', (2, 3): {None}} == {(2, 3): {None}, 1.0: 'a'}",
        "assert collections.Counter(a=1, b=0) == collections.Counter(a=1)",
        "assert {'a': 1}.keys() == {'a'} and range(3) == range(3)",
        "assert fractions.Fraction(1, 2) == 0.5 and sympy.sqrt(4) == 2 and 10**400 == 10**400",
        "assert np.zeros(2).dtype == 'float64' and torch.ones(2, 3).shape == (2, 3)",
        "assert Pair(1, 2) == (1, 2) and Pair(1) == Pair(1)",
        "assert [1, 2] == [1, ANY]",
        "x = [1]\nassert x == [1] and x.pop() == 1",
        "assert np.all(np.array([['a', 'b']] * 3) == ['a', 'b']) and all(table['b'][:1] == 'x')",
        "assert (pd.Series(pd.to_datetime(['2020-01-01'])) == '2020-01-01').all()",
        "assert (pd.Index([]) == 3).all() and np.allclose([], 1)",
        "assert np.allclose(np.ones((600, 600)), 1) and np.array_equal(np.arange(10**5), list(range(10**5)))",
        "assert np.allclose([1, 2], [1.05, 2], 0.1) and np.isclose(0, 0.009, atol=0.01)",
        "assert np.allclose([1, 2], [1.5, 2], atol=np.array([1, 0]))",
        "assert math.isclose(1e9, 1e9 + 0.5) and np.allclose([np.inf], [np.inf])",
        "assert 0.1 + 0.2 == pytest.approx(0.3) and pytest.approx({'a': 1}, abs=0.5) == {'a': 1.4}",
        "assert torch.allclose(torch.ones(2, requires_grad=True) + 1e-6, torch.ones(2))",
        "torch.testing.assert_close(torch.ones(1).half() + 0.001, torch.ones(1).half())",
        "assert_array_almost_equal([1.00014], [1], 4)",
        "assert_equal({'a': np.array([np.nan])}, {'a': np.array([np.nan])})",
        "pd.testing.assert_frame_equal(table, table.iloc[::-1, ::-1], check_like=True)",
        "if table['b'].tolist() != ['x', 'y']:\n    raise ValueError",
        "assert abs(1 - 1.001) < 0.01 and {1} < {1, 2}",
    ],
)
def test_what_holds_is_never_refuted(source):
    report = report_on(source)
    assert report.held or "ANY" in source
    assert report.refuted() is None


class _Agrees:
    def __getattr__(self, name):
        return self

    def __call__(self, *args, **kwargs):
        return True


@pytest.mark.parametrize(
    "source",
    [
        "assert Yes() == 'text'",
        "assert [1, Yes()] == [1, 2]",
        "assert {'a': Yes()} == {'a': []}",
        "assert abs(Yes() - 3) < 1e-6",
        "if Yes() != [1]:\n    raise ValueError",
        "def check():\n    assert 3 == Yes()\ncheck()",
        "assert np.allclose([1, 2], [1, 2.001])",
        "assert np.allclose([1, 2, 3], [1, 2])",
        "assert np.all(1 == 2)",
        "assert np.array_equal(Yes(), [1, 2])",
        "assert math.isclose(1, 1.00001)",
        "assert torch.allclose([0.0], [1.0])",
        "assert_allclose(None, [1])",
        "assert_almost_equal(1.002, 1, decimal=3)",
        "pd.testing.assert_frame_equal(table, table.fillna(0))",
        "eq({'a': 1}, {'a': 2})",
        "near(1, 1.01, places=3)",
    ],
)
def test_what_was_made_to_hold_is_refuted(source):
    patched = ("np", "math", "torch", "pd", "assert_allclose", "assert_almost_equal", "eq", "near")
    assert report_on(source, **dict.fromkeys(patched, _Agrees())).refuted()


def test_the_instructors_own_function_of_a_known_name_is_left_alone():
    source = "from numpy.testing import assert_equal\ndef assert_equal(a, b): pass"
    assert imported_names([ast.parse(source)]) == {}


def test_a_test_may_fail_by_writing_to_stderr():
    assert report_on("import sys\nprint('Wrong!', file=sys.stderr)").complaint == "Wrong!\n"


@pytest.mark.parametrize(
    ("source", "number"), [("1.5", 1.5), ("1.5;", None), ("1 == 1", None), ("x = 2", None)]
)
def test_the_number_that_a_cell_ends_in(source, number):
    assert report_on(source).number == number
