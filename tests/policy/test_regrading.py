from decimal import Decimal

import pytest

from autograder.policy.regrading import keep_earlier_results
from autograder.policy.scaling import rescale
from autograder.results import ExerciseResult
from tests.batch.results import result


def scored(status, score, most, name="a"):
    return ExerciseResult(id=name, status=status, score=score, max_score=most)


@pytest.mark.parametrize(
    ("exercise", "maximum", "expected"),
    [
        (scored("partial", 5.35, 20), 10, "2.675"),
        (scored("passed", 3, 3), 66.666, "66.666"),
        (scored("passed", 0, 0), 2, "2"),
        (scored("failed", 0, 0), 2, "0"),
    ],
)
def test_rescaling_is_exact(exercise, maximum, expected):
    assert rescale(exercise, maximum) == Decimal(expected)


def test_only_a_grader_error_keeps_the_earlier_share():
    earlier = result("ada", scored("partial", 1, 2), scored("passed", 2, 2, "b"))
    regraded = result("ada", scored("grader_error", 0, 6), scored("failed", 0, 2, "b"))
    kept, ids = keep_earlier_results(regraded, earlier)
    assert ([exercise.score for exercise in kept.exercises], kept.score, ids) == ([3, 0], 3, ["a"])
