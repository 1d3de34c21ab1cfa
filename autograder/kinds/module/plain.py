"""An example that a student can repeat, whatever their layers are called: equal weights, and evenly spaced inputs."""

from typing import Any

import numpy as np

WEIGHT = 0.1


def is_replaced(values: Any) -> bool:
    """Whether an input gives way to evenly spaced numbers. Indices and masks stay."""
    is_float = isinstance(values, np.ndarray) and values.dtype.kind == "f"
    return is_float and bool(np.isfinite(values).all() and not ((values == 0) | (values == 1)).all())
