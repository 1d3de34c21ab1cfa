"""Reading and comparing formulas: a library that knows no exercise. See docs/formulas.md."""

from importlib import import_module
from typing import Any

# Resolved on first use, so that the runner, which only describes an answer, does not load the arithmetic.
_PUBLIC = {"compare_formulas": "compare", "Verdict": "compare", "ReadError": "errors"}
__all__ = ["ReadError", "Verdict", "compare_formulas"]


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_PUBLIC[name]}"), name)
