"""An answer that calls a wrong earlier one, whose fault nobody has foreseen."""

import pytest

from autograder.engine.released import dump_checks
from autograder.values import wire
from tests.kinds.sheets import Sheet

PART = '''
import numpy as np
from autograder.authoring import exercise

@exercise()
def slope(X, y, w, scale=2):
    """Slope"""
    return scale * X.T @ (X @ w - y) / len(y)

@slope.cases
def _(rng):
    yield rng.normal(size=(5, 2)), rng.normal(size=5), rng.normal(size=2), 2

@exercise(points=2, forbid=["numpy.linalg.norm"])
def descend(X, y, w, steps):
    """Descent"""
    for _ in range(steps):
        w = w - 0.1 * slope(X, y, w)
    return w

@descend.cases
def _(rng):
    yield rng.normal(size=(4, 2)), rng.normal(size=4), rng.normal(size=2), 1
    yield rng.normal(size=(9, 3)), rng.normal(size=9), rng.normal(size=3), 25

@exercise()
def forecast(X, y, w):
    """Forecast"""
    return X @ descend(X, y, w, 3)

@forecast.cases
def _(rng):
    yield rng.normal(size=(4, 2)), rng.normal(size=4), rng.normal(size=2)

@exercise()
def relu(x):
    """ReLU"""
    return np.maximum(x, 0), x

@relu.cases
def _(rng):
    yield rng.normal(size=8)

@exercise()
def relu_back(dout, cache):
    """Backwards"""
    return dout * (cache > 0)

@relu_back.cases
def _(rng):
    yield rng.normal(size=8), rng.normal(size=8)

@relu_back.steps
def _(answer, dout, x):
    yield "dx", answer(dout, relu(x)[1])

@exercise(points=2)
class Net:
    """Net"""
    def loss(self, x):
        out, self.cache = relu(3 * x)
        return out.sum()

    def gradient(self):
        return 3 * relu_back(1.0, self.cache)

@Net.cases
def _(rng):
    yield np.r_[-1.0, rng.normal(size=8)]

@Net.steps
def _(answer, x):
    net = answer()
    yield "loss", net.loss(x)
    yield "gradient", net.gradient()

@exercise()
def shrink(w):
    """In place"""
    w *= 0.9

@shrink.cases
def _(rng):
    yield rng.normal(size=3)

@exercise()
def pieces(x):
    """Pieces"""
    yield from np.split(x, 2)

@pieces.cases
def _(rng):
    yield rng.normal(size=4)

@exercise()
def shrunk(x):
    """Both"""
    parts = []
    for part in pieces(x.copy()):
        shrink(part)
        parts.append(part.sum())
    return parts

@shrunk.cases
def _(rng):
    yield rng.normal(size=6)
'''

SLOPE = "def slope(X, y, w, scale=2):\n    return scale * X.T @ (X @ w - y) / len(y)"
WRONG_SLOPE = SLOPE.replace("len(y)", "(len(y) + 1)")


def descend(step="w = w - 0.1 * slope(X, y, w)", end="w"):
    return f"def descend(X, y, w, steps):\n    for _ in range(steps):\n        {step}\n    return {end}"


@pytest.fixture(scope="module")
def sheet(tmp_path_factory, launcher):
    return Sheet(tmp_path_factory.mktemp("follow"), launcher, PART)


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (WRONG_SLOPE, descend()),
        (WRONG_SLOPE, descend("w = w - slope(w=w, y=y, X=X, scale=2.0) / 10")),
        ("def slope(A, b, v, scale=2):\n    return A @ v[7]", descend()),
        ("def slope(X, y, w, scale=2):\n    X *= 2\n    return w", descend()),
        ("def slope(X, y, w, scale=2):\n    print(w)", descend()),
    ],
    ids=["a wrong value", "keywords and rounding", "an exception", "a changed input", "no result"],
)
def test_a_right_caller_keeps_its_points(sheet, earlier, later):
    result = sheet.grade("descend", earlier, later)
    assert (result.status, result.mistake, result.score) == ("partial", "follow_through", 2)
    assert "Mend `slope`" in result.feedback


@pytest.mark.parametrize(
    "later",
    [
        descend("w = w + 0.1 * slope(X, y, w)"),
        descend("w = w - 0.1 * slope(X, y, w, 1)"),
        descend("w = w - 0.1 * slope(X, -y, w)"),
        descend(end="w - 0.1 * slope(X, y, w)"),
        descend(end="w * 1.001"),
        descend("w = w - 0.2 * X.T @ (X @ w - y) / (len(y) + 1); slope(X, y, w)"),
    ],
)
@pytest.mark.parametrize("earlier", [SLOPE, WRONG_SLOPE])
def test_a_fault_of_its_own_costs_the_same_with_either_earlier_answer(sheet, earlier, later):
    assert sheet.grade("descend", earlier, later).score == 0


@pytest.mark.parametrize(
    "later",
    [descend("w -= 0.1 * slope(X, y, w)"), descend(end="w + 0 * np.linalg.norm(w)")],
    ids=["changes its input", "calls what is forbidden"],
)
def test_a_rule_that_only_the_second_run_breaks_is_kept(sheet, later):
    result = sheet.grade("descend", "def slope(X, y, w, scale=2):\n    return X[99]", later)
    assert result.score < 2 and result.mistake != "follow_through"


def test_nothing_follows_from_an_answer_that_was_not_attempted(sheet):
    stub = "def slope(X, y, w, scale=2):\n    raise NotImplementedError"
    assert sheet.grade("descend", stub, descend()).score == 0


def test_the_first_fault_of_a_chain_is_named(sheet):
    result = sheet.grade(
        "forecast", WRONG_SLOPE, descend(), "forecast = lambda X, y, w: X @ descend(X, y, w, 3)"
    )
    assert (result.mistake, result.score) == ("follow_through", 1) and "Mend `slope`" in result.feedback


@pytest.mark.parametrize(("cache", "mask"), [("x", "cache > 0"), ("{'on': x > 0}", "cache['on']")])
@pytest.mark.parametrize(("factor", "score"), [(3, 2), (1, 1)])
def test_a_net_does_not_pay_for_its_layer_whatever_the_cache(sheet, cache, mask, factor, score):
    net = f"""
        class Net:
            def loss(self, x):
                out, self.kept = relu(x * 3)
                return np.sum(out)

            def gradient(self):
                return {factor} * relu_back(1, self.kept)
    """
    layer = f"relu = lambda x: (np.abs(x), {cache})\nrelu_back = lambda dout, cache: dout * ({mask})"
    result = sheet.grade("Net", layer, net)
    assert result.score == score and "`relu`" in result.feedback


def test_calls_that_work_in_place_or_yield(sheet):
    earlier = "def shrink(w):\n    w *= 0.1\ndef pieces(x):\n    yield x"
    later = "def shrunk(x):\n    return [shrink(part) or part.sum() for part in pieces(np.array(x))]"
    assert sheet.grade("shrunk", earlier, later).mistake == "follow_through"


def test_a_release_holds_none_of_the_calls(sheet):
    def calls(checks):
        exercises = wire.loads(dump_checks(checks))["exercises"]
        return [call for own in exercises for case in own["spec"]["cases"] for call in case["earlier_calls"]]

    assert calls(sheet.checks)
    assert not calls(sheet.course.assignment("sheet").freeze(sheet.course.config, None))
