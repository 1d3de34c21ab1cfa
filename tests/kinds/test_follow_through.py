"""An answer that calls a wrong earlier one, whose fault nobody has foreseen."""

import pytest

from autograder.engine import solution_calls
from autograder.engine.released import dump_checks
from autograder.report.verdicts import needs_a_word_on_credit
from tests.kinds.sheets import Sheet

PART = '''
import numpy as np
from autograder.authoring import exercise, variable

@exercise()
def slope(X, y, w, scale=2):
    """Slope"""
    return scale * X.T @ (X @ w - y) / len(y)

@slope.cases
def _(rng):
    yield rng.normal(size=(5, 2)), rng.normal(size=5), rng.normal(size=2), 2

@exercise()
def fast_slope(X, y, w):
    """The same again"""
    return 2 * (X @ w - y) @ X / len(y)

@fast_slope.cases
def _(rng):
    yield rng.normal(size=(5, 2)), rng.normal(size=5), rng.normal(size=2)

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

@variable()
def best():
    """A variable"""
    return slope(np.eye(2), np.ones(2), np.zeros(2))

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
STUB = "def slope(X, y, w, scale=2):\n    raise NotImplementedError"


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
        (STUB, descend()),
        ("", descend("w = w - 0.1 * slope(X, y, w=w)")),
        ("def slope(X, y, w):\n    return X @@ w", descend()),
        ("def slope(X, y, w):\n    while True:\n        print(w.sum() * np.ones(500))", descend()),
    ],
    ids=[
        "a wrong value",
        "keywords and rounding",
        "an exception",
        "a changed input",
        "no result",
        "a stub",
        "no definition",
        "a syntax error",
        "a limit",
    ],
)
def test_a_right_caller_keeps_its_points(sheet, earlier, later):
    result = sheet.grade("descend", earlier, later)
    assert (result.status, result.mistake, result.score) == ("partial", "follow_through", 2)
    assert "Put `slope` right" in result.feedback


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


def test_the_first_fault_of_a_chain_is_named(sheet):
    result = sheet.grade(
        "forecast", WRONG_SLOPE, descend(), "forecast = lambda X, y, w: X @ descend(X, y, w, 3)"
    )
    assert (result.mistake, result.score) == ("follow_through", 1) and "Put `slope` right" in result.feedback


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


@pytest.mark.parametrize("earlier", [WRONG_SLOPE, "def slope(X, y, w):\n    return X[99]"])
@pytest.mark.parametrize(("target", "score"), [("np.ones(2)", 1), ("-np.ones(2)", 0)])
def test_a_variable_that_calls_a_wrong_function(sheet, earlier, target, score):
    assert sheet.grade("best", earlier, f"best = slope(np.eye(2), {target}, np.zeros(2))").score == score


def test_a_release_holds_no_solution(sheet):
    assert b"X.T @" in dump_checks(sheet.checks)
    assert b"X.T @" not in dump_checks(sheet.course.assignment("sheet").freeze(sheet.course.config, None))


@pytest.mark.parametrize(
    "later",
    [
        "rise = slope\n" + descend("w = w - 0.1 * rise(X, y, w)"),
        "def step(X, y, w, f=slope):\n    return w - 0.1 * f(X, y, w)\n" + descend("w = step(X, y, w)"),
        "ways = {'plain': slope}\n" + descend("w = w - 0.1 * ways['plain'](X, y, w)"),
        descend("w = w - slope(X[::-1], y[::-1], w, 0.2)"),
        descend("w = w - 0.1 * np.mean([slope(X[[i]], y[[i]], w) for i in range(len(y))], axis=0)"),
    ],
    ids=["an alias", "a default argument", "a table", "other arguments", "row by row"],
)
def test_it_does_not_matter_how_the_call_is_made(sheet, later):
    assert sheet.grade("descend", SLOPE, later).status == "passed"
    result = sheet.grade("descend", WRONG_SLOPE, later)
    assert (result.mistake, result.score, result.fault) == ("follow_through", 2, None)
    assert "slope" in result.uses


def test_partial_credit_is_what_a_right_earlier_answer_would_leave(sheet):
    in_place = descend("w -= 0.1 * slope(X, y, w)")
    result = sheet.grade("descend", WRONG_SLOPE, in_place)
    assert result.score == sheet.grade("descend", SLOPE, in_place).score == 1
    assert result.feedback.startswith("This answer builds on your `slope`") and result.fault is None
    assert not needs_a_word_on_credit(result)


@pytest.mark.parametrize("earlier", [WRONG_SLOPE, STUB])
def test_where_both_are_wrong_the_earlier_answer_is_named_first_and_no_line(sheet, earlier):
    result = sheet.grade("descend", earlier, descend("w = w + 0.1 * slope(X, y, w)"))
    assert result.feedback.startswith("This answer uses your `slope`")
    assert (result.score, result.fault) == (0, None)


def test_an_answer_cannot_borrow_a_solution_that_the_author_does_not_build_on(sheet):
    wrong, twin = (
        "def slope(X, y, w, scale=2):\n    return w",
        "def fast_slope(*args):\n    return slope(*args)",
    )
    assert sheet.grade("fast_slope", SLOPE, twin).status == "passed"
    assert sheet.grade("fast_slope", wrong, twin).score == 0


def test_what_the_solution_gave_is_not_shown(sheet):
    # The wrong `slope` gives None, so only the second run gets to the last line.
    fishing = descend("g = slope(X, y, w) + 0; print('caught' + 'it', g); raise ValueError('caught' + 'it')")
    assert "caughtit" in sheet.grade("descend", SLOPE, fishing).feedback
    result = sheet.grade("descend", "def slope(X, y, w):\n    return None", fishing)
    assert result.score == 0 and "caughtit" not in result.model_dump_json()


@pytest.mark.parametrize(("limit", "most"), [("MOST_CALLS", 10), ("MOST_BYTES", 2000)])
def test_an_answer_that_calls_past_the_limit_is_left_to_a_person(sheet, monkeypatch, limit, most):
    monkeypatch.setattr(solution_calls, limit, most)
    result = sheet.grade("descend", WRONG_SLOPE, descend())
    assert result.status == "review" and "too many calls" in result.feedback


def test_an_undecided_answer_is_not_named_as_the_fault(sheet, monkeypatch):
    monkeypatch.setattr(solution_calls, "MOST_CALLS", 10)
    later = "forecast = lambda X, y, w: X @ descend(X, y, w, 3)"
    assert "Put `slope` right" in sheet.grade("forecast", WRONG_SLOPE, descend(), later).feedback


@pytest.mark.parametrize(
    ("body", "score"),
    [("w *= 0.1; return w", 1), ("return 0.9 * w", 1), ("w *= 0.1", 0), ("w *= 0.1; return 0.1", 0)],
)
def test_an_update_in_place_may_return_its_array_if_the_own_one_does(sheet, body, score):
    later = "def shrunk(x):\n    return [np.sum(shrink(part)) for part in np.split(x.copy(), 2)]"
    assert sheet.grade("shrunk", f"def shrink(w):\n    {body}", later).score == score


def test_a_right_function_in_between_keeps_its_own_options(sheet):
    between = descend("w = w - lr * slope(X, y, w)").replace("steps):\n    for", "steps, lr=0.1):\n    for")
    assert "lr=0.1" in between
    later = "def forecast(X, y, w):\n    return X @ descend(X, y, w, 3, lr=0.1)"
    assert sheet.grade("forecast", WRONG_SLOPE, between, later).score == 1


def test_a_fault_of_its_own_is_said_only_where_every_call_was_put_right(sheet):
    own_fault = sheet.grade("descend", WRONG_SLOPE, descend("w = w + 0.1 * slope(X, y, w)"))
    assert "also fails" in own_fault.feedback
    earlier = "def slope(X, y, w, scale=2):\n    return X.T @ (X @ w() - y)"
    unknown = sheet.grade("descend", earlier, descend("w = w - 0.1 * slope(X, y, lambda: w)"))
    assert "uses your `slope`" in unknown.feedback and "also fails" not in unknown.feedback
