"""Kinds of exercise that neither assignment has."""

from autograder.engine import grade
from autograder.submissions.model import Submission
from autograder.verify.run import verify
from tests.authoring.courses import make_course

PROBES = """
import torch

@exercise(tolerance=1e-4, en="Slope", de="Steigung")
def slope(f, x):
    return (f(x + 1e-5) - f(x - 1e-5)) / 2e-5

slope.cases(lambda rng: [(rng.normal(size=4), rng.normal())])

@slope.probe
def of_polynomial(answer, coefficients, x):
    return answer(np.poly1d(coefficients), x)

@slope.alternative
def forwards(f, x):
    return (f(x + 1e-7) - f(x)) / 1e-7

@slope.mistake(en="Hint", de="Tipp")
def doubled(f, x):
    return 2 * slope(f, x)

@exercise(en="Orthogonal", de="Senkrecht")
def orthogonal(v):
    return torch.stack([-v[1], v[0]])

orthogonal.cases(lambda rng: [torch.randn(2)])

@orthogonal.requirement(en="Hint", de="Tipp")
def not_orthogonal(result, v):
    return abs(result @ v) < 1e-5 and result.any()

@orthogonal.alternative
def the_other_way(v):
    return 3 * torch.stack([v[1], -v[0]])

@not_orthogonal.counterexample
def _(v):
    return "a word"
"""

NETWORKS = """
import torch
from torch import nn

@module(en="Narrow", de="Schmal")
class Narrow(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(size, 1), nn.ReLU(), nn.Linear(1, 1), nn.ReLU(), nn.Linear(1, 2))

    def forward(self, x):
        return self.layers(x)

# In some of these, random weights switch a whole layer off.
Narrow.cases(lambda rng: range(2, 7))

@fit(loss="mse", within=0.02, en="Parabola", de="Parabel")
def parabola(X, y):
    model = nn.Sequential(nn.Linear(1, 8), nn.Tanh(), nn.Linear(8, 1))
    optimiser = torch.optim.Adam(model.parameters(), lr=0.1)
    for _ in range(60):
        optimiser.zero_grad()
        nn.functional.mse_loss(model(X), y).backward()
        optimiser.step()
    return model

@parabola.cases
def _(rng):
    X = rng.uniform(-1, 1, size=(20, 1))
    yield X, X**2
"""


def faults(course, launcher):
    steps = verify(course, "sheet", launcher, seeds=0, mutants=False)
    return [finding for step in steps for finding in step.findings if finding.severity == "fault"]


def test_probe_alone_and_requirement_alone(tmp_path, launcher):
    assert faults(make_course(tmp_path, PROBES), launcher) == []


def test_dead_units_and_a_goal_set_by_the_solution(tmp_path, launcher):
    course = make_course(tmp_path, NETWORKS)
    assert faults(course, launcher) == []
    untrained = b"from torch import nn\ndef parabola(X, y):\n    return nn.Linear(1, 1)"
    result = grade(course.checks("sheet"), Submission("s", {"s.py": untrained}), launcher, only=["parabola"])
    assert result.exercises[0].status == "failed"
