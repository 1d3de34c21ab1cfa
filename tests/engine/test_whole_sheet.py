import pytest

from autograder.checks.protocol import Score
from autograder.kinds.function.spec import FunctionSpec
from autograder.report.page import feedback_page
from autograder.sandbox import LauncherError
from tests.conftest import ROOT
from tests.engine.builders import ODDS, PROBABILITY, statuses

DEMO = ROOT / "examples" / "demo_class"


def test_the_reference_earns_full_marks(grade_files, solutions):
    result = grade_files({"answers.py": "\n".join(solutions.values())})
    assert statuses(result) == dict.fromkeys(solutions, "passed")
    assert len(result.exercises) == 28
    assert result.score == result.max_score > 0


@pytest.mark.parametrize("suffix", ["py", "ipynb"])
def test_the_untouched_stub_is_all_missing(grade_files, suffix):
    stub = ROOT / "assignments" / "logistic_regression" / f"logistic_regression.{suffix}"
    result = grade_files({stub.name: stub.read_bytes()})
    assert [exercise.status for exercise in result.exercises] == ["missing"] * 28
    assert result.score == 0


@pytest.mark.parametrize("name", ["training_mistakes.ipynb", "maths_mistakes.ipynb", "numpy_mistakes.py"])
def test_two_runs_give_the_same_scores_and_feedback(grade_files, name):
    first, second = (grade_files({name: (DEMO / name).read_bytes()}) for _ in range(2))
    assert 0 < first.score < first.max_score
    assert first.to_json() == second.to_json()
    assert feedback_page(first) == feedback_page(second)


def test_unseeded_randomness_and_addresses_do_not_reach_the_feedback(judge):
    source = "def odds(p):\n    print(object(), {'a', 'b', 'c'})\n"
    source += "    return np.random.default_rng().normal() + torch.rand(1).item()"
    assert judge("odds", source).feedback == judge("odds", source).feedback


def test_a_messy_notebook_loses_nothing(grade_files):
    (path,) = (DEMO / "messy_notebook").iterdir()
    result = grade_files({path.name: path.read_bytes()})
    assert result.score == result.max_score


def test_a_verdict_is_separate_from_points(grade_files, checks):
    free = [check.model_copy(update={"points": 0}) for check in checks.exercises]
    source = ODDS + "def probability(o):\n    return o"
    result = grade_files({"a.py": source}, checks=checks.model_copy(update={"exercises": free}))
    assert statuses(result) == {"odds": "passed", "probability": "failed"}
    assert result.score == result.max_score == 0
    assert "0 / 0" in feedback_page(result)


def test_a_broken_check_is_our_fault_and_costs_no_other_exercise(grade_files, monkeypatch):
    monkeypatch.setattr(FunctionSpec, "score", lambda *_: 1 / 0)
    result = grade_files({"a.py": ODDS + "odds_at_half = 1"})
    assert statuses(result) == {"odds_at_half": "passed", "odds": "grader_error"}
    assert result.needs_a_person


@pytest.mark.parametrize("credit", [float("nan"), -1, 2])
def test_an_unreadable_score_is_our_fault(grade_files, monkeypatch, credit):
    monkeypatch.setattr(FunctionSpec, "score", lambda *_: Score("partial", credit))
    assert statuses(grade_files({"a.py": ODDS})) == {"odds": "grader_error"}


def test_a_runner_that_cannot_start_is_our_fault(grade_files):
    class Broken:
        def start(self):
            raise LauncherError("no process")

    result = grade_files({"a.py": ODDS + PROBABILITY}, launcher=Broken())
    assert [exercise.status for exercise in result.exercises] == ["grader_error"] * 28
