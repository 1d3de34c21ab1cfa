"""Typical coursework in a sandboxed fork of the fully warmed process."""

import pytest

from autograder.config import Limits
from autograder.sandbox import open_launcher
from tests.sandbox.driving import ENTRY, require_sandbox, run

COURSEWORK = """
import copy, fractions, numpy as np, scipy.special, sympy as sp, torch, torch.nn.functional as F
from torch.utils.data import DataLoader, TensorDataset
x = sp.symbols("x")
sp.lambdify(x, sp.simplify(sp.diff(sp.log(1 + sp.exp(x)), x)))(np.random.default_rng(1).normal())
model = torch.nn.Linear(3, 1)
optimizer = torch.optim.Adam(model.parameters())
for inputs, targets in DataLoader(TensorDataset(torch.randn(8, 3), torch.ones(8, 1)), 4, shuffle=True):
    optimizer.zero_grad()
    F.binary_cross_entropy_with_logits(model(inputs), targets).backward()
    optimizer.step()
"""


@pytest.fixture(scope="module")
def warmed():
    require_sandbox()
    with open_launcher(["numpy", "scipy", "sympy", "torch"], Limits(), entry=ENTRY) as launcher:
        yield launcher


@pytest.fixture
def student(warmed):
    with warmed.start() as child:
        yield child


def test_coursework_finds_everything_imported(student):
    assert run(student, f"before = set(sys.modules){COURSEWORK}result = [*set(sys.modules) - before]") == []


def test_models_can_be_saved_and_loaded(student):
    source = "import torch; torch.save(torch.ones(2), 'model.pt'); result = torch.load('model.pt').tolist()"
    assert run(student, source) == [1, 1]


def test_a_second_thread_does_not_hang_the_fork(student):
    source = "import torch; torch.set_num_threads(2); result = torch.ones(10**6).exp().gt(2).sum().item()"
    assert run(student, source) == 10**6


def test_code_that_needs_pytorchs_compiler_gets_it(student):
    source = "import torch; result = torch.func.grad(lambda x: x**2)(torch.tensor(3.0)).item()"
    assert run(student, source) == 6
