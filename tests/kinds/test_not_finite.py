"""A result that is no number is put down to overflow only if the inputs' size is the cause."""

import pytest

from tests.kinds.sheets import Sheet

PART = '''
import numpy as np
from autograder.authoring import exercise

@exercise()
def near_mean(x, centre):
    """The mean of the values above the centre, or else the centre"""
    return x[x > centre].mean() if (x > centre).any() else centre

@near_mean.cases
def _(rng):
    yield rng.uniform(1, 2, size=5), 1.0

@near_mean.cases("a far centre", edge=True)
def _(rng):
    yield rng.uniform(1, 2, size=5), 900.0
'''
RIGHT = "x[x > centre].mean() if (x > centre).any() else centre"


@pytest.fixture(scope="module")
def sheet(tmp_path_factory, launcher):
    return Sheet(tmp_path_factory.mktemp("finite"), launcher, PART)


@pytest.mark.parametrize(
    ("body", "mistake"),
    [("x[x > centre].mean()", "not_finite"), (f"({RIGHT}) * np.exp(centre) / np.exp(centre)", "overflow")],
)
def test_the_cause_of_a_nan(sheet, body, mistake):
    assert sheet.grade("near_mean", f"def near_mean(x, centre):\n    return {body}").mistake == mistake
