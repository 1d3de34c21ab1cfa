"""Hands a training loop the grader's model, and records the weights whenever it uses them."""

from typing import Any

import numpy as np
import torch

from autograder.runner.networks import Model
from autograder.runner.probes.events import recording_events

_MOST_VALUES_IN_TRACE = 50_000


def observe(answer: Any, args: list[Any]) -> dict[str, Any]:
    trace: list[bytes] = []
    batch_sizes: set[int] = set()

    def weights() -> bytes:
        return b"".join(
            p.detach().float().numpy().tobytes() for p in model._parameters.values() if p is not None
        )

    def on_forward(used: Model, x: Any) -> None:
        if used is model and isinstance(x, torch.Tensor):
            batch_sizes.add(len(x) if x.dim() > 1 else 1)
            now = weights()
            if now not in trace[-1:] and len(trace) * len(now) < 4 * _MOST_VALUES_IN_TRACE:
                trace.append(now)

    model = Model(args[0], on_forward)
    with recording_events() as events:
        returned = answer(model, *args[1:])
    return {
        "returned": returned,
        "weights": np.frombuffer(weights(), np.float32),
        "trace": np.frombuffer(b"".join(trace), np.float32),
        "smallest_batch": min(batch_sizes, default=0),
        "events": events.summary(model),
    }
