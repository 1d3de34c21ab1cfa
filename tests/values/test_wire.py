from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.values import wire
from autograder.values.compare import matches
from autograder.values.native import native

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
plain = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.complex_numbers(),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


@seeded
@given(plain)
def test_plain_data_survives(value):
    assert repr(wire.loads(wire.dumps(value))) == repr(value)


@pytest.mark.parametrize(
    "array", [np.array(2.5), np.arange(6).reshape(2, 3).T, np.array([True]), np.ones((0, 2), "f4")]
)
def test_arrays_and_tensors_keep_type_and_shape(array):
    np.testing.assert_array_equal(wire.loads(wire.dumps(array)), array, strict=True)
    np.testing.assert_array_equal(wire.loads(wire.dumps(torch.tensor(array))).array, array, strict=True)


def test_numbers_arrive_as_values_whatever_they_print_like():
    assert wire.loads(wire.dumps([np.True_, np.float32(0.5), np.int8(3), Fraction(1, 4)])) == [
        True,
        0.5,
        3,
        0.25,
    ]


@pytest.mark.parametrize(
    "data",
    [
        b"[" * 200 + b"]" * 200,
        b"[" * 10**6,
        b"9" * 10**5,
        b"\xff",
        b"{}",
        b'{"array":["float64",[0,250000,250000],""]}',
        b'{"array":["float64",[-1],""]}',
        b'{"array":["O",[1],"AAAAAAAAAAA="]}',
        b'{"objects":["str",[3],["a"]]}',
        b'{"mapping":[[1,2],[1]]}',
        b'{"frame":[[null,[1],""]]}',
        wire.dumps([np.empty((250_000, 0))] * 10),
        wire.dumps(scipy.sparse.eye(3)).replace(b"[3,3]", b"[2,2]"),
    ],
    ids=lambda data: repr(data[:40]),
)
def test_what_is_malformed_or_beyond_the_limits_is_refused(data):
    with pytest.raises(wire.WireError):
        wire.loads(data)


@pytest.mark.parametrize("given", [np.nan, np.inf, -np.inf, 5.5, -5.50001, "-5.5", None, [-5.5], -5.5 + 1j])
def test_a_tolerance_lets_nothing_else_through(given):
    assert matches(-5.500001, -5.5, 1e-6)
    assert not matches(given, -5.5, 1e-6)


FRAME = pd.DataFrame(
    {
        "n": [1, 2, 3],
        "x": [0.5, np.nan, 2.0],
        "name": ["a", None, "c"],
        "kind": pd.Categorical(["u", "v", "u"]),
        "when": pd.to_datetime(["2020-01-01", None, "2020-01-03"]),
        "count": pd.array([1, None, 3], "Int64"),
    },
    index=pd.Index([7, 3, 5], name="id"),
)


@pytest.mark.parametrize("frame", [FRAME, FRAME.iloc[:0, :2], FRAME.set_index(["n", "x"]).dropna()])
def test_a_table_reaches_the_student_as_it_was(frame):
    pd.testing.assert_frame_equal(native(wire.as_received(frame)), frame)
    pd.testing.assert_series_equal(native(wire.as_received(frame.iloc[:, 0])), frame.iloc[:, 0])


@pytest.mark.parametrize(
    "value", [{1, "a", (2, 3)}, {frozenset({1})}, {1: "a", (2, None): [3]}, b"\xff", -(7**20_000)], ids=type
)
def test_pythons_own_containers_do_too(value):
    assert native(wire.as_received(value)) == value


def test_so_do_strings_sparse_matrices_and_generators():
    words = np.array([["spam", "ham"]])
    np.testing.assert_array_equal(native(wire.as_received(words)), words, strict=True)
    matrix = scipy.sparse.random(4, 3, density=0.4, random_state=0)
    assert (native(wire.as_received(matrix)) != matrix).nnz == 0
    assert list(native(wire.as_received(n * n for n in range(3)))) == [0, 1, 4]


def test_a_container_that_holds_itself_is_cut_off_at_once():
    shared = [1]
    tree = {"left": shared, "right": shared}
    tree |= {"parent": tree, "root": tree}
    seen = wire.loads(wire.dumps(tree))
    assert seen["left"] == seen["right"] == [1]
    assert not isinstance(seen["parent"], dict)
