"""Which attempt counts, and which addresses are accepted."""

import pytest

from autograder.errors import UsageError
from autograder.lti.addresses import lms_url, origin, own_url
from autograder.lti.policy import Choice, choose
from autograder.results import ExerciseResult, Result

pytestmark = pytest.mark.lti


def attempt(score, still_open=0, most=10):
    exercises = [ExerciseResult(id="a", status="partial", score=score, max_score=most - still_open)]
    if still_open:
        exercises.append(ExerciseResult(id="b", status="review", score=0, max_score=still_open))
    return Result(assignment="x", student="ada", score=score, max_score=most, exercises=exercises)


@pytest.mark.parametrize(
    ("attempts", "counts", "choice"),
    [
        ([attempt(4), attempt(7), attempt(7), attempt(5)], "best", Choice(1, False)),
        ([attempt(7), attempt(5)], "last", Choice(1, False)),
        ([attempt(7), attempt(5, 1)], "last", Choice(1, True)),
        ([attempt(5, 1), attempt(2)], "last", Choice(1, False)),
        pytest.param([attempt(5, 2), attempt(7)], "best", Choice(1, False), id="open work that cannot win"),
        pytest.param([attempt(5, 3), attempt(7)], "best", Choice(1, True), id="open work that might win"),
        pytest.param([attempt(8, 1), attempt(7)], "best", Choice(0, True), id="open work that has won"),
        pytest.param([attempt(0, 10), attempt(0)], "best", Choice(0, True), id="no zero for open work"),
        pytest.param([attempt(9, most=20), attempt(6)], "best", Choice(1, False), id="changed points"),
    ],
)
def test_the_attempt_that_counts(attempts, counts, choice):
    assert choose(attempts, counts) == choice


def test_the_services_own_address():
    assert own_url("https://Grader.Example.edu:443/ml/") == "https://grader.example.edu/ml"
    assert own_url("http://localhost:8000") == "http://localhost:8000"
    for url in (
        "grader.example.edu",
        "http://grader.example.edu",
        "https://a.example/?x",
        "https://u@a.example",
    ):
        with pytest.raises(UsageError):
            own_url(url)


def test_an_lms_needs_https_unless_all_is_on_loopback():
    assert lms_url("http://127.0.0.1:81/a", "http://localhost")
    assert lms_url("https://lms.example/a?b", "https://grader.example")
    for url, own in [
        ("http://127.0.0.1:81/a", "https://grader.example"),
        ("http://lms.example", "http://localhost"),
        ("http://localhost@lms.example", "http://localhost"),
        ("javascript:alert(1)", "http://localhost"),
        (None, "http://localhost"),
    ]:
        with pytest.raises(UsageError):
            lms_url(url, own)
    assert origin("https://lms.example; script-src *") is None
