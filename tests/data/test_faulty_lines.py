"""The search for the faulty line among the top-level statements that make a variable."""

import pytest

from autograder.engine import grade
from autograder.submissions.model import Submission
from tests.data.passengers import write_course
from tests.engine.builders import notebook

SHEET = """
import numpy as np
from autograder.authoring import variable

@variable(points=1)
def heights():
    "Heights"
    return np.sqrt(np.arange(1, 11))

@variable(points=1)
def spread():
    "Their variance"
    return heights.var()

@variable(points=1)
def count():
    "How many are above 2"
    return int((heights > 2).sum())
"""
HEIGHTS = "import numpy as np\nheights = np.sqrt(np.arange(1, 11))"


@pytest.fixture(scope="module")
def checks(tmp_path_factory):
    return write_course(tmp_path_factory.mktemp("course"), SHEET).checks("sheet")


def graded(checks, launcher, name, *cells):
    files = {"a.ipynb": notebook(*cells).encode()}
    return grade(checks, Submission("s", files), launcher, only=[name]).exercises[0]


def test_the_fault_may_lie_in_an_earlier_cell(checks, launcher):
    steps = "centred = heights + heights.mean()\nsquares = centred ** 2", "spread = squares.mean()"
    fault = graded(checks, launcher, "spread", HEIGHTS, *steps).fault
    assert (fault.cell, fault.line) == (2, 1)


def test_each_try_starts_from_the_values_as_they_were(checks, launcher):
    result = graded(checks, launcher, "spread", HEIGHTS, "own = heights\nown /= 2\nspread = own.var()")
    assert (result.fault.cell, result.fault.line) == (2, 2)


def test_a_statement_that_raises_is_mended_too(checks, launcher):
    result = graded(checks, launcher, "spread", HEIGHTS, "values = heights\nspread = valeus.var()")
    assert (result.status, result.fault.line) == ("error", 2)


def test_a_count_gets_no_line_since_an_edit_could_hit_on_it_by_chance(checks, launcher):
    result = graded(checks, launcher, "count", HEIGHTS, "count = int((heights >= 2).sum())")
    assert (result.status, result.fault) == ("failed", None)
