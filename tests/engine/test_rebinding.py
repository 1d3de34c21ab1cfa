"""Names that a file binds more than once."""

import pytest

from tests.engine.builders import PROBABILITY, SIGMOID, exercise, statuses

RIGHT, WRONG = "def rest(p):\n    return 1 - p\n", "def rest(p):\n    return 1 + p\n"
ODDS = "def odds(p):\n    return p / rest(p)\n"


@pytest.mark.parametrize(
    "source",
    [
        RIGHT + ODDS + WRONG,
        ODDS + RIGHT + WRONG,
        WRONG + ODDS + RIGHT,
        RIGHT + ODDS + "del rest\n",
        "one = 1\nrest = lambda p: one - p\n" + ODDS + "one = 'uno'\n",
        "from numpy import exp, log\nodds = lambda p: exp(log(p) - log(1 - p))\nfrom math import *\n",
        "odds = lambda p: p / abs(1 - p)\nabs = 3\n",
    ],
    ids=[
        "reused",
        "defined below and reused",
        "corrected",
        "deleted",
        "through a helper",
        "imported over",
        "built in",
    ],
)
def test_an_answer_that_is_right_with_either_meaning_passes(judge, source):
    assert judge("odds", source).status == "passed"


def test_each_answer_gets_its_own_meaning(grade_files):
    source = RIGHT + ODDS + WRONG + PROBABILITY.replace("(1 + o)", "rest(o)")
    result = grade_files({"a.py": source})
    assert statuses(result) == {"odds": "passed", "probability": "passed"}
    assert "more than once: `rest`" in exercise(result, "odds").feedback
    assert "more than once" not in exercise(result, "probability").feedback


def test_an_answer_that_is_wrong_with_both_fails_with_the_cause_that_can_be_named(judge):
    result = judge("odds", WRONG + ODDS + "rest = None\n")
    assert (result.status, result.mistake) == ("failed", "plus_in_denominator")


def test_an_answers_name_may_mean_something_else_for_a_later_answer(grade_files):
    mirrored = SIGMOID.replace("-x", "x")
    later = "from scipy.special import expit as sigmoid\nlogistic_curve = lambda x, M, k, mu: M * sigmoid(k * (x - mu))"
    result = grade_files({"a.py": "import numpy as np\n" + mirrored + later})
    assert statuses(result) == {"sigmoid": "failed", "logistic_curve": "passed"}


def test_an_earlier_meaning_hides_no_ready_made_function(judge):
    source = "from scipy.special import expit as f\nsigmoid = lambda x: f(x)\nf = None\n"
    assert judge("sigmoid", source).mistake == "ready_made"
