"""Lets a function train a model of its own, then asks that model for its outputs."""

import copy
from contextlib import suppress
from typing import Any

import torch

from autograder.kinds.fit.queries import query_points
from autograder.networks.models import in_mode
from autograder.networks.printing import past_failing_prints
from autograder.networks.recording import recording_events
from autograder.runner import surroundings
from autograder.runner.probing import Call

_CURVE_POINTS = 60


def observe(call: Call, start: int = 0, past_prints: bool = False) -> dict[str, Any]:
    """Each `start` has a random state of its own."""
    x = call.args[0].clone()
    answer = past_failing_prints(call.answer) if past_prints else call.answer
    surroundings.reset(start)
    with recording_events() as events:
        returned = answer(*call.args)
    parts = returned if isinstance(returned, tuple | list) else [returned]
    model = next((part for part in parts if isinstance(part, torch.nn.Module)), None)
    stride = len(events.losses) // _CURVE_POINTS + 1
    seen: dict[str, Any] = {
        "returned": type(returned).__name__,
        "events": events.summary(model),
        "losses": events.losses[::stride],
        "stride": stride,
    }
    if model is None:
        return seen
    in_mode(model, training=False)
    with torch.no_grad():
        seen["outputs"] = _outputs(model, torch.cat(query_points(x)), len(x))
        if x.is_floating_point():
            seen["nearby"] = model(x + 1e-3 * x.std() * torch.randn_like(x))
        # This is the student's own code, on weights that it need not cope with.
        with suppress(Exception):
            seen |= _under_random_weights(model, x)
    stacks = _stacks_layers(model, x[:2])
    return seen | {"is_module": True, "returned_more": model is not returned, "stacks_layers": stacks}


def _under_random_weights(model: torch.nn.Module, x: torch.Tensor) -> dict[str, bool]:
    """A network whose own weights have shrunk is as good as affine too, so those would not tell."""
    other = copy.deepcopy(model)
    for parameter in other.parameters():
        parameter.normal_()
    a, b = x, x.flip(0) * -2
    return {
        "parameters_matter": not torch.allclose(other(x), model(x), rtol=1e-3, atol=1e-3),
        "is_affine": torch.allclose(other(a) + other(b), 2 * other((a + b) / 2), rtol=1e-3, atol=1e-3),
    }


def _outputs(model: torch.nn.Module, queries: torch.Tensor, rows: int) -> Any:
    """The data as one batch and the other points as another, so that a model which mixes rows shows."""
    first = model(queries[:rows])
    if not isinstance(first, torch.Tensor) or not first.dim():
        return first
    return torch.cat([first, model(queries[rows:])])


def _stacks_layers(model: torch.nn.Module, x: torch.Tensor) -> bool:
    """Whether a linear layer is fed by another. With no activation between them, the outputs do not tell."""
    layers = [part for part in model.modules() if isinstance(part, torch.nn.Linear)]
    if len(layers) < 2:
        return False
    outputs: list[torch.Tensor] = []
    fed = []

    def note(layer: torch.nn.Module, inputs: Any, output: torch.Tensor) -> None:
        fed.append(any(given is earlier for given in inputs for earlier in outputs))
        outputs.append(output)

    for layer in layers:
        layer.register_forward_hook(note)
    model(x)
    return any(fed)
