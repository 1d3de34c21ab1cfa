"""The kinds of exercise, one folder each. See "Adding a kind" in docs/contributing.md.

A folder holds `declare` (the author's side), `spec` (the frozen check, an `autograder.checks.protocol.Spec`),
`probe` (the runner's side), `score` and `explain`. Each is imported only when it is needed.
"""

from importlib import import_module
from types import ModuleType

KINDS: dict[str, tuple[str, ...]] = {
    "choice": (),
    "fit": ("torch",),
    "formula": (),
    "function": (),
    "manual": (),
    "module": ("torch",),
    "notebook_manual": (),
    "notebook_test": (),
    "plot": ("matplotlib",),
    "prediction": (),
    "proof": (),
    "training": ("torch",),
    "variable": (),
}
"""Each kind, with the libraries beside NumPy that its probe imports."""


def load(kind: str, part: str) -> ModuleType:
    """One module of a kind's folder."""
    if kind not in KINDS:
        raise ValueError(f"there is no kind of exercise called {kind!r}")
    return import_module(f"{__name__}.{kind}.{part}")
