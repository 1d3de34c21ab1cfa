import pytest

from autograder.policy.attempts import CountedAttempt, counted_attempt
from autograder.results import ExerciseResult, Result


def attempt(score, still_open=0, most=10):
    exercises = [ExerciseResult(id="a", status="partial", score=score, max_score=most - still_open)]
    if still_open:
        exercises.append(ExerciseResult(id="b", status="review", score=0, max_score=still_open))
    return Result(assignment="x", student="ada", score=score, max_score=most, exercises=exercises)


@pytest.mark.parametrize(
    ("attempts", "counts", "choice"),
    [
        ([attempt(4), attempt(7), attempt(7), attempt(5)], "best", CountedAttempt(1, False)),
        ([attempt(7), attempt(5)], "last", CountedAttempt(1, False)),
        ([attempt(7), attempt(5, 1)], "last", CountedAttempt(1, True)),
        ([attempt(5, 1), attempt(2)], "last", CountedAttempt(1, False)),
        pytest.param(
            [attempt(5, 2), attempt(7)], "best", CountedAttempt(1, False), id="open work that cannot win"
        ),
        pytest.param(
            [attempt(5, 3), attempt(7)], "best", CountedAttempt(1, True), id="open work that might win"
        ),
        pytest.param(
            [attempt(8, 1), attempt(7)], "best", CountedAttempt(0, True), id="open work that has won"
        ),
        pytest.param(
            [attempt(0, 10), attempt(0)], "best", CountedAttempt(0, True), id="no zero for open work"
        ),
        pytest.param(
            [attempt(9, most=20), attempt(6)], "best", CountedAttempt(1, False), id="changed points"
        ),
    ],
)
def test_the_attempt_that_counts(attempts, counts, choice):
    assert counted_attempt(attempts, counts) == choice
