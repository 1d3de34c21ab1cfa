"""A hidden test set: the points, and how little is told."""

import numpy as np
import pytest

from autograder.course import release
from autograder.errors import AuthorError
from autograder.kinds.prediction.metrics import METRICS
from autograder.verify.run import verify
from tests.data.passengers import PREDICT, PREDICTING, predictions_file, write_course

FILE = predictions_file()


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return write_course(tmp_path_factory.mktemp("course"), PREDICTING)


@pytest.mark.parametrize(
    ("result", "score", "words"),
    [
        ("test.fare > 55", 2, "The best constant prediction gets 0.5"),
        ("(test.sort_values('age').fare > 55).astype(float)", 2, "hidden test set"),
        ("[[int(fare > 55)] for fare in test.fare]", 2, "accuracy"),
        ("test.fare > 77", 1, "More points start at 0.8"),
        ("[1] * len(test)", 0, "no better than"),
        ("[0] * len(test)", 0, "the same for every row"),
        ("test.fare < 45", 0, "the opposite of the truth"),
        ("test.fare <= X.fare.groupby(y).mean().mean()", 0, "The other way round"),
        ("test.fare / 100", 0, "one of the classes"),
        ("y[1:]", 0, "each of the 50 test rows"),
        ("test.survived", 0, "survived"),
        ("test.fare > 55 if len(test) == 50 else {}[test.name[0]]", 0, "KeyError"),
        ("test.fare > 55 if len(test) == 50 else print(test)", 0, "one valid prediction"),
    ],
)
def test_a_function_is_scored_on_rows_that_the_feedback_never_shows(graded, result, score, words):
    found = graded(f"def predict(X, y, test):\n    return {result}")["predict"]
    assert found.score == score and words in found.feedback
    assert "p2-" not in found.model_dump_json() and found.behaviour is None


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ({"predictions.csv": FILE}, "passed"),
        (
            {
                "a/Predictions (1).csv": "\ufeff" + FILE.replace(",", ";").replace("\n", "\r\n"),
                "s.py": PREDICT,
            },
            "passed",
        ),
        ({"predictions.csv": "name,survived\n" + "\n".join(FILE.splitlines()[:0:-1])}, "passed"),
        ({"predictions.csv": FILE.replace(",0", ",1")}, "failed"),
        ({"predictions.csv": FILE.replace("p2-7,", "p2-8,")}, "failed"),
        ({"predictions.csv": FILE.encode("utf-16")}, "review"),
        ({"predictions.csv": FILE, "old/predictions.csv": FILE.replace(",0", ",1")}, "review"),
        ({"s.py": PREDICT}, "missing"),
    ],
)
def test_a_file_of_predictions(graded, files, status):
    assert graded(files)["contest"].status == status


def test_verify_accepts_it_and_the_release_does_not_depend_on_the_labels(tmp_path, launcher):
    course = write_course(tmp_path, PREDICTING)
    release.build(course, "sheet")
    assert [found for step in verify(course, "sheet", launcher, seeds=1) for found in step.findings] == []
    before, digest = release.release_files(course, "sheet"), course.checks("sheet").digest
    test = tmp_path / "reference/sheet/extra/test.csv"
    test.write_text(test.read_text().replace(",0\n", ",1\n", 30))
    assert release.release_files(course, "sheet") == before and course.checks("sheet").digest != digest


def test_arrays_and_an_error_as_the_metric(tmp_path, graded):
    sheet = """
    X = np.random.default_rng(0).normal(size=(200, 2))
    y = X @ [1, 2]

    @predictor(train=(X[:120], y[:120]), test=(X[120:], y[120:]), metric="rmse", thresholds={1.5: 1, 0.1: 4}, en="Fit")
    def fit(X, y, test):
        return test @ np.linalg.lstsq(X, y)[0]
    """
    checks = write_course(tmp_path, sheet).checks("sheet")
    scores = [graded(f"fit = lambda X, y, test: test @ [{w}, 2]", checks)["fit"].score for w in (1, 0, 9)]
    assert scores == [4, 1, 0]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("test=holdout", "test=passengers", "hidden=True"),
        ("0.8: 2", "0.999: 2", "misses the threshold"),
        ('"f1"', '"F"', "one of"),
    ],
)
def test_an_authors_slip_is_named(tmp_path, old, new, words):
    with pytest.raises(AuthorError, match=words):
        write_course(tmp_path, PREDICTING.replace(old, new)).checks("sheet")


def test_the_metrics_and_their_rounding():
    truth, scores = np.array([0.0, 0, 0, 1, 1]), np.array([0.1, 0.6, 0.4, 0.4, 0.9])
    expected = {
        "accuracy": 0.6,
        "balanced_accuracy": 7 / 12,
        "f1": 0.5,
        "roc_auc": 0.75,
        "mse": 0.18,
        "mae": 0.36,
        "r2": 0.25,
    }
    for name, figure in (expected | {"log_loss": -np.log(0.9**2 * 0.4**2 * 0.6) / 5}).items():
        assert METRICS[name].of(
            truth, scores.round() if METRICS[name].takes == "classes" else scores
        ) == pytest.approx(figure)
    assert [METRICS["accuracy"].rounded(own) for own in (0.29, 0.799)] == [0.29, 0.79]
    assert [METRICS["log_loss"].rounded(own) for own in (0.3412345, 1201)] == [0.35, 1300]
