import pytest

from tests.engine.builders import SIGMOID, exercise

S = "1 / (1 + np.exp(-x))"
MIRRORED = "def sigmoid(x):\n    return 1 / (1 + np.exp(x))\n"


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("sigmoid", SIGMOID),  # warns at -1000
        ("sigmoid", f"def sigmoid(x):\n    np.random.rand(5)\n    return np.float32({S})"),
        ("sigmoid", f"def sigmoid(x):\n    return np.asarray({S}).tolist()"),
        ("sigmoid", f"def sigmoid(x):\n    return np.asarray({S}, dtype=np.longdouble).T.copy().T"),
        ("sigmoid", "def sigmoid(z, unused=None):\n    return (1 + torch.tanh(torch.tensor(z) / 2)) / 2"),
        ("sigmoid", f"import scipy.special\nscipy.special.expit(1)\ndef sigmoid(x):\n    return {S}"),
        (
            "sigmoid_derivative",
            "from scipy.special import expit\nsigmoid_derivative = lambda x: expit(x) * expit(-x)",
        ),
        ("predict", "def predict(X, w, b):\n    return [row @ w + b > 0 for row in X]"),
        (
            "decision_boundary",
            "import sympy\ndef decision_boundary(w, b):\n    return sympy.Float(0.5 - b) / w",
        ),
    ],
)
def test_right_answers_pass_without_a_hint(judge, name, source):
    result = judge(name, source)
    assert (result.status, result.mistake) == ("passed", None)


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        (f"y = {S}", "no_return"),
        (f"print({S})", "prints_result"),
        (f"return str({S})", "wrong_type"),
        ("return 1 / (1 + math.exp(-x))", "scalar_only"),
        (f"return ({S}) if x > 0 else np.exp(x) / (1 + np.exp(x))", "scalar_only"),
        (f"return np.ones(x.shape) * {S}", "array_only"),
        ("return np.exp(x / 2) / (2 * np.cosh(x / 2)) * np.exp(x) / np.exp(x)", "overflow"),
        (f"return np.transpose({S})", "transposed"),
        (f"return np.atleast_1d({S})", "wrong_shape"),
        (f"return np.squeeze({S})", "wrong_shape"),
        (f"return np.sum({S})", "summed"),
        (f"return np.mean({S})", "averaged"),
        (f"return -{S}", "wrong_sign"),
        (f"return 100 * {S}", "constant_factor"),
        (f"return {S} - 0.5", "constant_offset"),
        ("return np.zeros_like(x) + 0.731059", "constant"),
        (f"return np.round({S}, 4)", "imprecise"),
        ("return 1 / (1 + 2.718 ** -np.asarray(x))", "imprecise"),
        ("return np.vectorize(lambda t: 0 if t < -500 else 1 / (1 + np.exp(-t)))(x)", "integer_result"),
        ("x *= -1\n    return 1 / (1 + np.exp(x))", "changes_input"),
        ("return 1 / (1 + np.e ^ -x)", "caret_power"),
        ("return 1 / (1 + exp(-x))", "undefined_name"),
        (f"y = {S}\n    raise NotImplementedError", "leftover_stub"),
        ("return np.arctan(x) / np.pi + 0.5", None),
        ("return x * np.nan", None),
        ("return x * 0 + np.inf", None),
        ("return np.ma.masked_greater(1 / (1 + np.exp(-x)), 0.9999)", "overflow"),
        ("return {}['x']", None),
    ],
)
def test_a_cause_is_named_only_where_it_is_known(judge, body, mistake):
    result = judge("sigmoid", f"def sigmoid(x):\n    {body}")
    assert result.status != "passed"
    assert result.score < result.max_score
    assert result.mistake == mistake


def test_a_wrong_signature_is_named(judge):
    assert judge("logistic_curve", "def logistic_curve(x):\n    return x").mistake == "signature"


def test_a_mistake_is_not_named_if_it_fits_only_some_cases(judge):
    assert judge("sigmoid", "def sigmoid(x):\n    return 1 / (1 + np.exp(np.abs(x)))").mistake is None


@pytest.mark.parametrize(
    "source",
    [
        "from scipy.special import expit as sigmoid",
        "from scipy.special import expit as ready\ndef sigmoid(x):\n    return ready(x)",
        "def sigmoid(x):\n    from scipy.stats import logistic\n    return logistic.cdf(x)",
        "def sigmoid(x):\n    return nn.Sigmoid()(torch.tensor(x)).numpy()",
        "def sigmoid(x):\n    return F.sigmoid(torch.tensor(x)).numpy()",
    ],
)
def test_a_ready_made_function_earns_nothing(judge, source):
    result = judge("sigmoid", source)
    assert (result.status, result.mistake, result.score) == ("failed", "ready_made", 0)


def test_credit_goes_by_group(judge):
    result = judge("softmax", "def softmax(v):\n    return np.exp(v) / np.exp(v).sum(-1, keepdims=True)")
    assert (result.status, result.score, result.mistake) == ("partial", 2, "overflow")
    assert "✓ vectors, ✓ matrices, ✗ large entries" in result.feedback


def test_the_case_shown_is_an_ordinary_one_where_one_fails(judge):
    result = judge("softmax", "def softmax(v):\n    return np.exp(v) / np.exp(v).sum()")
    (example,) = [detail for detail in result.details if detail.kind == "example"]
    assert result.mistake == "one_sum" and "nan" not in example.actual


def test_clipping_is_named(judge):
    assert judge("odds", "def odds(p):\n    return p / np.maximum(1 - p, 1e-4)").mistake == "levels_off"


def test_a_bare_squeeze_costs_half(judge):
    source = "def softmax(v):\n    return np.exp(v - np.logaddexp.reduce(v, -1, keepdims=True)).squeeze()"
    assert judge("softmax", source).score == 1.5


def test_an_edge_group_alone_earns_nothing(judge):
    assert judge("predict", "def predict(X, w, b):\n    return X @ w + b > 0.5").score == 0


def test_the_smallest_failing_input_is_shown_with_a_plot(judge):
    result = judge("sigmoid", MIRRORED)
    (example,) = [detail for detail in result.details if detail.kind == "example"]
    assert (example.call, example.expected, example.actual) == ("sigmoid(1.0)", "0.731059", "0.268941")
    (plot,) = [detail for detail in result.details if detail.kind == "plot"]
    right, own = plot.curves
    assert own.y == pytest.approx([1 - y for y in right.y], abs=1e-4)


def test_answers_that_behave_alike_are_grouped(judge):
    bodies = ["np.arctan(x)", "-np.arctan(-x)", "np.tanh(x)"]
    first, same, other = (judge("sigmoid", f"sigmoid = lambda x: {body}").behaviour for body in bodies)
    assert first == same != other


PROBA = "def predict_proba(X, w, b):\n    p = sigmoid(X @ w + b)\n    return np.c_[1 - p, p]\n"


@pytest.mark.parametrize(
    ("earlier", "name", "later"),
    [
        (MIRRORED, "logistic_curve", "logistic_curve = lambda x, M, k, mu: M * sigmoid(k * x - k * mu)"),
        (MIRRORED + PROBA, "predict", "predict = lambda X, w, b: predict_proba(X, w, b).argmax(1)"),
        ("sigmoid = lambda x: np.exp(x) / (1 + np.exp(x))\n", "predict_proba", PROBA),
        ("odds = lambda p: (1 - p) / p\n", "logit", "logit = lambda p: np.log(odds(p))"),
    ],
)
def test_a_follow_through_error_costs_no_points_but_does_not_pass(judge, earlier, name, later):
    result = judge(name, earlier + later)
    assert (result.status, result.mistake, result.score) == ("partial", "follow_through", result.max_score)
    assert "Follow-through" in result.feedback


@pytest.mark.parametrize(
    "source",
    [
        MIRRORED + "logistic_curve = lambda x, M, k, mu: M / (1 + np.exp(k * (x - mu)))",
        MIRRORED + "logistic_curve = lambda x, M, k, mu: M * sigmoid(k * (x + mu))",
        SIGMOID + "logistic_curve = lambda x, M, k, mu: M * sigmoid(-k * (x - mu))",
    ],
    ids=["repeats the mistake", "adds a mistake", "the earlier answer is right"],
)
def test_an_own_mistake_is_no_follow_through(grade_files, source):
    result = exercise(grade_files({"a.py": "import numpy as np\n" + source}), "logistic_curve")
    assert result.score == 0
