"""Where a fitted model is evaluated. Judge and runner both work this out, on arrays or on tensors."""

from typing import Any


def query_points(inputs: Any) -> list[Any]:
    """The data, then the origin and points far outside it, where a hidden layer gives itself away."""
    return [inputs, inputs[:1] * 0, inputs[:20] * -3]
