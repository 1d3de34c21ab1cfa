"""Lets a function train a model of its own, then asks that model for its outputs."""

from typing import Any

import torch

from autograder.runner.probes.events import recording_events
from autograder.runner.probes.queries import query_points

_CURVE_POINTS = 60


def observe(answer: Any, args: list[Any]) -> dict[str, Any]:
    queries = torch.cat(query_points(args[0]))
    with recording_events() as events:
        model = answer(*args)
    stride = len(events.losses) // _CURVE_POINTS + 1
    seen: dict[str, Any] = {
        "returned": type(model).__name__,
        "events": events.summary(model),
        "losses": events.losses[::stride],
        "stride": stride,
    }
    if isinstance(model, torch.nn.Module):
        with torch.no_grad():
            seen.update(is_module=True, outputs=model.eval()(queries))
    return seen
