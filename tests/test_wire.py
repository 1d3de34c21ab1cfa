import contextlib
import json
from fractions import Fraction

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.values import compare as values
from autograder.values import wire

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
plain = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.complex_numbers(),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)
TAGS = ["dict", "array", "tensor", "tuple", "float", "complex", "opaque"]
forged = st.recursive(
    st.none()
    | st.integers()
    | st.floats()
    | st.sampled_from(["float64", "bool", "nan", "", "AAAAAAAA+H8=", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(TAGS), inner, min_size=1, max_size=1)
    ),
    max_leaves=8,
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


@seeded
@given(forged)
def test_a_forged_reply_is_refused_or_can_be_judged(node):
    with contextlib.suppress(wire.WireError), np.errstate(all="ignore"):
        value = wire.loads(json.dumps(node).encode())
        assert not values.matches(value, np.full((7, 7), -5.5), 1e-6)
        values.show(value).encode()
        values.behaviour_digest([value])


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
    ],
    ids=lambda data: repr(data[:40]),
)
def test_what_is_malformed_or_beyond_the_limits_is_refused(data):
    with pytest.raises(wire.WireError):
        wire.loads(data)


@pytest.mark.parametrize("given", [np.nan, np.inf, -np.inf, 5.5, -5.50001, "-5.5", None, [-5.5], -5.5 + 1j])
def test_a_tolerance_lets_nothing_else_through(given):
    assert values.matches(-5.500001, -5.5, 1e-6)
    assert not values.matches(given, -5.5, 1e-6)
