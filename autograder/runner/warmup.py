"""Does once, in the warm process, the imports and first calls that each child would otherwise repeat."""

import gc
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any

from autograder.errors import UsageError
from autograder.runner.eager import defer_compiler
from autograder.runner.surroundings import preloaded_display_modules

_STANDARD = "collections copy dataclasses decimal fractions functools itertools random statistics typing"


def warm_up(libraries: Sequence[str], announce: Callable[[str], object] = lambda _: None) -> None:
    """Raises UsageError if one of `libraries` cannot be imported."""
    # Collecting would take a good part of the time, and find next to nothing.
    gc.disable()
    try:
        for library in libraries:
            announce(f"importing {library}")
            try:
                import_module(library)
            except (Exception, SystemExit) as error:
                raise missing_library(library, f"{type(error).__name__}: {error}"[:1000]) from error
        announce("warming up the libraries")
        defer_compiler()
        for name in _STANDARD.split():
            import_module(name)
        for probe in ("editing", "tracing"):
            import_module(f"autograder.runner.{probe}")
        listed = {library.partition(".")[0] for library in libraries}
        kinds = import_module("autograder.kinds")  # by name, since the kinds build on the runner
        for kind, needs in kinds.KINDS.items():
            if listed.issuperset(needs):
                kinds.load(kind, "probe")
        for name, rehearse in _REHEARSALS.items():
            if name in listed:
                # A rehearsal only saves time, so a version that cannot do one must still be usable.
                with suppress(Exception), warnings.catch_warnings(action="ignore"):
                    rehearse()
        preloaded_display_modules()
    finally:
        # A collection in a fork would otherwise copy every page that holds an object.
        gc.freeze()
        gc.enable()


def missing_library(library: str, cause: str) -> UsageError:
    return UsageError(
        f"The course's library {library} cannot be imported ({cause}). Install it for {sys.executable}."
    )


def _rehearse_numpy() -> None:
    import numpy as np

    matrix = np.random.default_rng(0).normal(size=(4, 4))
    np.linalg.solve(matrix @ matrix.T + np.eye(4), matrix.mean(axis=0))
    np.testing.assert_allclose(np.clip(np.exp(matrix), 0, None), np.exp(matrix))
    np.unique(matrix)
    np.median(matrix)
    repr(matrix)


def _rehearse_scipy() -> None:
    # The other parts take a second and are seldom used. A course can list them, as in "scipy.stats".
    import_module("scipy.special")


def _rehearse_sympy() -> None:
    import sympy

    x = sympy.Symbol("x", real=True)
    slope = sympy.diff(1 / (1 + sympy.exp(-x)), x)
    sympy.simplify(slope)
    sympy.factor(sympy.expand(slope))
    sympy.solve(sympy.exp(x) - 2, x)
    slope.subs(x, sympy.Rational(1, 2)).evalf()
    sympy.sympify("x**2 / 2")
    sympy.latex(sympy.Matrix([slope]))
    sympy.lambdify(x, slope, "numpy")(0.5)


def _rehearse_torch() -> None:
    import torch
    from torch import nn, optim
    from torch.utils.data import DataLoader, TensorDataset

    torch.set_num_threads(1)
    # Optimisers label each step for a profiler that never runs here. On a small model that is a fifth of the step.
    label: Any = torch.autograd.profiler.record_function
    label.__init__ = label.__exit__ = lambda self, *args, **kwargs: None
    label.__enter__ = lambda self: self
    model = nn.Sequential(nn.Linear(2, 1))
    data = TensorDataset(torch.randn(4, 2), torch.ones(4, 1))
    inputs, targets = next(iter(DataLoader(data, batch_size=4, shuffle=True)))

    def loss() -> torch.Tensor:
        model.zero_grad()
        logits = model(inputs)
        value = nn.BCEWithLogitsLoss()(logits, targets) + nn.BCELoss()(torch.sigmoid(logits), targets)
        value.backward()
        return value

    for kind in (optim.SGD, optim.Adam, optim.LBFGS):
        optimizer = kind(model.parameters(), lr=0.1)
        scheduler = optim.lr_scheduler.StepLR(optimizer, 1)
        optimizer.step(loss)
        optimizer.zero_grad()
        scheduler.step()
    repr(loss())
    torch.testing.assert_close(inputs, torch.from_numpy(inputs.numpy()))
    torch.autograd.grad(
        nn.functional.cross_entropy(model(inputs), torch.zeros(4).long()), [*model.parameters()]
    )


def _rehearse_matplotlib() -> None:
    import io

    from matplotlib import pyplot

    pyplot.scatter([0], [0], label="$x_1$ and text")
    pyplot.legend()
    pyplot.savefig(io.BytesIO(), format="png")
    pyplot.close()


_REHEARSALS = {
    "matplotlib": _rehearse_matplotlib,
    "numpy": _rehearse_numpy,
    "scipy": _rehearse_scipy,
    "sympy": _rehearse_sympy,
    "torch": _rehearse_torch,
}
