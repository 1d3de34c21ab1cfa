"""sigmagrade: an automated grader for the maths and code of machine-learning courses."""

import sys
from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Resolved on first use, so that the command line starts at once and the runner stays free of the judge.
_PUBLIC = {
    "check": "autograder.selfcheck.notebook",
    "compare_formulas": "autograder.formulas",
}
__all__ = ["check", "compare_formulas"]


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'autograder' has no attribute {name!r}")
    return getattr(import_module(_PUBLIC[name]), name)


# The notebook's check must know of cells that failed before it is first called.
if "IPython" in sys.modules:
    import_module("autograder.selfcheck.cell_errors").watch_cells()
