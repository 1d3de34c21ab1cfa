"""Students' answers to the second assignment: deeper networks, open fits and the escape hatch."""

import textwrap

import pytest

from autograder.engine import grade
from autograder.report.text import details_text
from autograder.submissions.model import Submission

IMPORTS = "import numpy as np\nimport torch\nfrom torch import nn\nfrom torch.nn import functional as F\n"


@pytest.fixture(scope="module")
def judge(course, launcher):
    checks = course.checks("xor_network")

    def judge(name, source):
        submission = Submission("student", {"answer.py": (IMPORTS + textwrap.dedent(source)).encode()})
        (result,) = grade(checks, submission, launcher, only=[name]).exercises
        return result

    return judge


def network(build, forward):
    return f"""
    P = lambda *shape: nn.Parameter(torch.randn(*shape))
    ones = lambda x: torch.ones(len(x), 1)

    class TwoLayerNetwork(nn.Module):
        def __init__(self, i, h, o):
            super().__init__()
            {build}

        def forward(self, x):
            return {forward}
    """


LAYERS = "self.a, self.b = nn.Linear(i, h), nn.Linear(h, o)"
PLAIN = "self.b(self.a(x).tanh())"
RIGHT_NETWORKS = {
    "sequential": ("self.net = nn.Sequential(nn.Linear(i, h), nn.Tanh(), nn.Linear(h, o))", "self.net(x)"),
    "output first": ("self.b, self.a = nn.Linear(h, o), nn.Linear(i, h)", PLAIN),
    "tanh by sigmoid": (LAYERS, "self.b(2 * torch.sigmoid(2 * self.a(x)) - 1)"),
    "unused layer": (LAYERS + "; self.old = nn.Linear(h, h)", PLAIN),
    "lazy": ("self.a, self.b = nn.LazyLinear(h), nn.LazyLinear(o)", PLAIN),
    "columns": (
        "self.p = nn.ParameterList([P(o, 1), P(h, i), P(h, 1), P(o, h)])",
        "(self.p[3] @ (self.p[1] @ x.T + self.p[2]).tanh() + self.p[0]).T",
    ),
    "bias folded in": (
        "self.A, self.B = P(i + 1, h), P(o, h + 1)",
        "torch.cat([ones(x), (torch.cat([x, ones(x)], 1) @ self.A).tanh()], 1) @ self.B.T",
    ),
    "convolutions": (
        "self.a, self.b = nn.Conv1d(i, h, 1), nn.Conv1d(h, o, 1)",
        "self.b(self.a(x[..., None]).tanh())[..., 0]",
    ),
}
WRONG_NETWORKS = [
    (
        "no_activation",
        "self.A, self.a, self.B, self.b = P(i, h), P(h), P(h, o), P(o)",
        "(x @ self.A + self.a) @ self.B + self.b",
    ),
    ("other_activation", "self.b, self.a = nn.Linear(h, o), nn.Linear(i, h)", "self.b(F.relu(self.a(x)))"),
    ("output_activation", LAYERS, f"{PLAIN}.softmax(-1)"),
    ("parameter_count", "self.a, self.b = nn.Linear(i, h, bias=False), nn.Linear(h, o)", PLAIN),
    ("parameter_count", "self.a, self.b = nn.Linear(i, 16), nn.Linear(16, o)", PLAIN),
    ("parameter_count", LAYERS + "; self.c = nn.Linear(h, h)", "self.b(self.c(self.a(x).tanh()))"),
    ("frozen", LAYERS + "; self.a.requires_grad_(False)", PLAIN),
    ("no_gradient", LAYERS, "self.b(self.a(x).tanh().detach())"),
    ("depends_on_mode", LAYERS, "self.b(F.dropout(self.a(x).tanh(), 0.2, self.training))"),
    (None, LAYERS, "self.b(self.a(x.tanh()))"),
    (None, LAYERS, "self.b(F.hardtanh(self.a(x)))"),
    (None, LAYERS, "self.b(F.linear(x, self.a.weight).tanh() + self.a.bias)"),
]


@pytest.mark.parametrize("layout", RIGHT_NETWORKS)
def test_right_network_in_any_layout(judge, layout):
    assert judge("TwoLayerNetwork", network(*RIGHT_NETWORKS[layout])).status == "passed"


@pytest.mark.parametrize(("mistake", "build", "forward"), WRONG_NETWORKS)
def test_wrong_network(judge, mistake, build, forward):
    result = judge("TwoLayerNetwork", network(build, forward))
    assert (result.status, result.mistake) == ("failed", mistake)


def test_layout_that_cannot_be_compared_goes_to_a_person(judge):
    build = "self.units, self.b = nn.ModuleList(nn.Linear(i, 1) for _ in range(h)), nn.Linear(h, o)"
    forward = "self.b(torch.cat([unit(x) for unit in self.units], 1).tanh())"
    assert judge("TwoLayerNetwork", network(build, forward)).status == "review"


LOOP = """
def train_network(model, X, y, lr, epochs):
    optimiser = torch.optim.SGD(model.parameters(), lr=lr)
    losses = []
    for _ in range(epochs):
        loss = nn.CrossEntropyLoss()(model(X), y)
        loss.backward()
        optimiser.step()
        model.zero_grad()
        losses.append(loss.item())
    return losses
"""


@pytest.mark.parametrize(
    ("mistake", "old", "new"),
    [
        (None, "(model(X), y)", "(model(X), F.one_hot(y).float())"),
        ("no_zero_grad", "model.zero_grad()", "pass"),
        ("softmax_twice", "model(X)", "model(X).softmax(1)"),
        ("nll_on_logits", "CrossEntropyLoss", "NLLLoss"),
        ("sum_for_mean", "Loss()", "Loss(reduction='sum')"),
        ("momentum", "lr=lr", "lr=lr, momentum=0.9"),
        ("fixed_rate", "lr=lr", "lr=0.1"),
        ("some_parameters", "model.parameters()", "list(model.parameters())[-2:]"),
    ],
)
def test_loop_on_networks(judge, mistake, old, new):
    result = judge("train_network", LOOP.replace(old, new))
    assert (result.status == "passed", result.mistake) == (mistake is None, mistake)


FIT = """
def fit_xor(X, y):
    model = nn.Sequential(nn.Linear(2, 8), nn.Tanh(), nn.Linear(8, 2))
    optimiser = torch.optim.Adam(model.parameters(), lr=0.1)
    for _ in range(50):
        optimiser.zero_grad()
        F.cross_entropy(model(X), y).backward()
        optimiser.step()
    return model
"""


@pytest.mark.parametrize(
    ("mistake", "old", "new"),
    [
        ("only_linear", "nn.Tanh(), ", ""),
        (None, "lr=0.1", "lr=0.0001"),
        ("no_step", "optimiser.step()", "pass"),
        ("stops_early", "lr=0.1", "lr=0.01"),
        ("returns_probabilities", "return model", "return model.append(nn.Softmax(1))"),
    ],
)
def test_wrong_fit(judge, mistake, old, new):
    result = judge("fit_xor", FIT.replace(old, new))
    assert (result.status, result.mistake) == ("failed", mistake)


def test_network_that_has_shrunk_is_not_called_linear(judge):
    result = judge("fit_xor", FIT.replace("lr=0.1", "lr=0.1, weight_decay=0.3"))
    assert result.status == "failed"
    assert result.mistake != "only_linear"


def test_fit_gets_another_start_after_an_unlucky_one(judge):
    # The grader's first random state is that of seed 0. From weights of zero, no gradient leads anywhere.
    unlucky = """
    if draw == torch.rand(1, generator=torch.Generator().manual_seed(0)):
        for parameter in model.parameters():
            nn.init.zeros_(parameter)
    optimiser = """
    source = FIT.replace("\n    optimiser = ", unlucky).replace(
        "model = ", "draw = torch.rand(1)\n    model = "
    )
    assert judge("fit_xor", source).status == "passed"
    always = source.replace("draw = ", "torch.manual_seed(0)\n    draw = ")
    assert judge("fit_xor", always).status == "failed"


@pytest.mark.parametrize(
    ("mistake", "weights"),
    [
        (None, "np.random.laplace(scale=(2 * i) ** -0.5, size=(o, i)).tolist()"),
        (None, "np.random.randn(i, o).T.astype('float32') / i**0.5"),
        ("wrong_shape", "np.random.randn(i, o) / i**0.5"),
        ("wrong_shape", "np.random.randn(o * i) / i**0.5"),
        ("equal_units", "np.zeros((o, i))"),
        ("wrong_variance", "np.random.randn(o, i) * (2 / (i + o)) ** 0.5"),
    ],
)
def test_requirements(judge, mistake, weights):
    result = judge("initial_weights", f"def initial_weights(i, o):\n    return {weights}")
    assert (result.status == "passed", result.mistake) == (mistake is None, mistake)


def test_feedback_shows_the_probe(judge):
    result = judge("initial_weights", "def initial_weights(i, o):\n    return np.random.randn(o, i)")
    feedback = details_text(result.details, "en")
    assert "inputs = 25" in feedback
    assert "initial_weights(inputs, outputs)" in feedback


def test_follow_through(judge):
    source = """
    def mse_gradient(X, y, w):
        return X.T @ (X @ w - y) / len(y)

    def gradient_descent(X, y, w, lr, steps):
        w = w.copy()
        for _ in range(steps):
            w -= lr * mse_gradient(X, y, w)
        return w
    """
    result = judge("gradient_descent", source)
    assert (result.status, result.mistake, result.score) == ("partial", "follow_through", result.max_score)
