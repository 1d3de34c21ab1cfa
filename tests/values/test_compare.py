import collections
import itertools
import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import torch

from autograder.values import wire
from autograder.values.compare import Tolerance, first_difference
from autograder.values.show import show, show_call

BIG = math.factorial(190)
TABLE = pd.DataFrame({"a": [1.5, np.nan], "b": ["x", None]}, index=[4, 2])
HUGE = scipy.sparse.coo_matrix(([1.0, 2.0], ([0, 10**8], [5, 7])), shape=(10**9, 10**9))


def difference(actual, expected):
    with np.errstate(all="ignore"):
        return first_difference(wire.as_received(actual), wire.as_received(expected), Tolerance(1e-6))


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        (BIG, BIG),
        ([7**5000, 1], [7**5000, 1]),
        (3.0, 3),
        (0.1 * 3 * 10, 3),
        (Fraction(6, 2), 3),
        (np.array([2**62 + 1]), [2**62 + 1]),
        (np.array([1.0, 0.0]), [True, False]),
        (1.0000001e-20, 1e-20),
        ([1.0, 0.0], [1.0, 1e-20]),
        (1e-9, 0.0),
        (np.array([3, 0.5]), (3, 0.5)),
        (np.array([1 + 0j, 2 + 0j]), [1.0, 2.0]),
        ([1j, 2], np.array([1j, 2 + 1e-9j])),
        (np.where(np.array([1, 0]), "spam", "ham"), ["spam", "ham"]),
        ([["a"], ["b"]], np.array([["a"], ["b"]])),
        (np.where(True, "spam", "ham"), "spam"),
        (pd.Series(["a", "b"]), ["a", "b"]),
        ({"b", "a"}, frozenset("ab")),
        ({0.1 + 0.2}, {0.3}),
        ({2: 1, 1: 2}.keys(), {1, 2}),
        (collections.Counter([2, 1, 2]), {np.int64(1): 1, 2: 2}),
        ((None, 1), (None, 1)),
        ([1.0, math.nan], np.array([1, np.nan])),
        (iter([1, 2]), (n for n in (1, 2))),
        ([1, 2], iter([1, 2])),
        (np.eye(2), scipy.sparse.eye(2)),
        (scipy.sparse.csc_array(np.eye(2)), np.eye(2)),
        (HUGE.copy(), HUGE),
        (TABLE.copy(), TABLE),
        (TABLE["a"].rename("other"), TABLE["a"]),
        (np.array([1.0, 2.0]), pd.Series([1.0, 2.0])),
        (torch.ones(2, dtype=torch.bfloat16), [1.0, 1.0]),
        (np.datetime64("2020-01-02"), pd.Timestamp("2020-01-02")),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_is_the_same_value(actual, expected):
    assert difference(actual, expected) is None


@pytest.mark.parametrize(
    ("actual", "expected", "aspect"),
    [
        (BIG // 190, BIG, "value"),
        (10**400, BIG, "value"),
        (math.inf, BIG, "value"),
        (10**400, math.inf, "value"),
        (float(math.factorial(25)), math.factorial(25), "value"),
        (5_000_001, 5_000_000, "value"),
        (5_000_000.4, 5_000_000, "value"),
        (np.array([2**62]), [2**62 + 1], "value"),
        ([5_000_001, 0.5], [5_000_000, 0.5], "value"),
        (0, 1e-20, "value"),
        (1e-21, 1e-20, "value"),
        ((3.0, 0.0), (3.0, 1e-20), "value"),
        (np.array([1e9, 2.0]), np.array([1e9, 1.0]), "value"),
        (1 + 1j, 1 - 1j, "value"),
        (["spam", "spam"], np.array(["spam", "ham"]), "value"),
        ("ab", ["a", "b"], "type"),
        ([1, 2], {1, 2}, "type"),
        ({1, 3}, {1, 2}, "members"),
        ({"1": 2}, {1: 2}, "keys"),
        (0, None, "type"),
        (0.0, math.nan, "value"),
        (math.nan, 0.0, "value"),
        (iter([1, 2]), [1, 2], "type"),
        (itertools.count(), iter([0, 1]), "type"),
        (HUGE.T, HUGE, "value"),
        (HUGE, np.eye(2), "shape"),
        (TABLE.rename(columns={"a": "c"}), TABLE, "columns"),
        (TABLE.reset_index(drop=True), TABLE, "index"),
        (TABLE["a"].set_axis([2, 4]), TABLE["a"], "index"),
        (TABLE["a"].to_numpy(), TABLE["a"], "labels"),
        (TABLE.dropna(), TABLE, "length"),
        (object(), object(), "type"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_is_another_value(actual, expected, aspect):
    assert difference(actual, expected).aspect == aspect


def test_the_first_difference_has_a_path():
    found = difference(({"w": np.array([[1.0, 5.0]])}, 1), ({"w": np.array([[1.0, 2.0]])}, 1))
    assert (found.path, found.at) == ("[0]['w']", (0, 1))


@pytest.mark.parametrize(
    "value", [np.array([["a", "b"]]), {1: (2,), None: {3}}, TABLE.dropna(), TABLE["a"][:1]]
)
def test_an_argument_is_shown_as_code_that_makes_it(value):
    *assignments, call = show_call("keep", ["x"], [wire.as_received(value)]).split("\n")
    scope = {"np": np, "pd": pd, "keep": lambda x: x}
    exec("\n".join(assignments), scope)
    assert difference(eval(call, scope), value) is None


def test_a_long_whole_number_is_shown_by_its_ends():
    assert show(2**200) == "1606938044258990…792835301376 (61 digits)"
    assert show(10**100_000) == "about 1e100000"
