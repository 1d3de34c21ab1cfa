"""Hands a training loop the grader's model, and records the weights whenever it uses them."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import torch

from autograder.networks.events import recording_events
from autograder.networks.models import Model
from autograder.runner.probing import Call

_MOST_VALUES_IN_TRACE = 50_000


def observe(call: Call) -> dict[str, Any]:
    answer, args = call.answer, call.args
    trace: list[bytes] = []
    batch_sizes: set[int] = set()

    def on_forward(used: Model, x: Any) -> None:
        if used is not model or not isinstance(x, torch.Tensor):
            return
        with suppress(RuntimeError):  # inside torch.func's transforms, tensors have no values to read
            batch_sizes.add(len(x) if x.dim() > 1 else 1)
            now = _packed(parameters)
            if now not in trace[-1:] and len(trace) * len(now) < 4 * _MOST_VALUES_IN_TRACE:
                trace.append(now)

    model = Model(args[0], on_forward)
    parameters = list(model.parameters())
    with recording_events() as events:
        returned = answer(model, *args[1:])
    return {
        "returned": returned,
        "weights": np.frombuffer(_packed(model.parameters()), np.float32),
        "trace": np.frombuffer(b"".join(trace), np.float32),
        "smallest_batch": min(batch_sizes, default=0),
        "events": events.summary(model),
    }


def _packed(parameters: Iterable[torch.Tensor]) -> bytes:
    return b"".join(parameter.data.float().numpy().tobytes() for parameter in parameters)
