"""Lets a function train a model of its own, then asks that model for its outputs."""

import copy
import math
import time
from typing import Any

import torch
from torch.nn import functional

from autograder.kinds.fit.queries import query_points
from autograder.networks.events import recording_events
from autograder.networks.models import in_mode
from autograder.runner.probing import Call

_CURVE_POINTS = 60
_MOST_STARTS = 3
_LOSSES: dict[str, Any] = {
    "mse": functional.mse_loss,
    "bce": functional.binary_cross_entropy,
    "cross_entropy": functional.cross_entropy,
}


def observe(call: Call, retry: dict[str, Any] | None = None) -> dict[str, Any]:
    """A network can be caught in a local minimum, so with `retry` the best of a few random starts counts."""
    answer, args = call.answer, call.args
    if retry is None:
        return _train(answer, args)[1]
    began = time.process_time()
    attempts: list[tuple[float, dict[str, Any]]] = []
    while len(attempts) < _MOST_STARTS:
        model, seen = _train(answer, copy.deepcopy(args))
        loss = _loss_of(seen, args[1], retry["loss"])
        seen["is_affine"] = retry["goal"] < loss < math.inf and _is_affine(model, args[0])
        attempts.append((loss, seen))
        with_one_more = (time.process_time() - began) * (1 + 1 / len(attempts))
        if not retry["goal"] < loss < math.inf or with_one_more > 0.7 * retry["seconds"]:
            break
    return min(attempts, key=lambda attempt: attempt[0])[1]


def _is_affine(model: torch.nn.Module, x: torch.Tensor) -> bool:
    """Under random weights, since a network whose weights have shrunk is as good as affine too."""
    try:
        model = copy.deepcopy(model)
        with torch.no_grad():
            for parameter in model.parameters():
                parameter.normal_()
            a, b = x, x.flip(0) * -2
            return torch.allclose(model(a) + model(b), 2 * model((a + b) / 2), rtol=1e-3, atol=1e-3)
    except Exception:  # the student's own code, on weights that it need not cope with
        return False


def _loss_of(seen: dict[str, Any], y: torch.Tensor, name: str) -> float:
    """Only decides whether to try again. The judge works out the loss that counts."""
    try:
        outputs = seen["outputs"][: len(y)].float()
        loss = _LOSSES[name](
            outputs, y if name == "cross_entropy" else y.float().reshape(outputs.shape)
        ).item()
    except (LookupError, TypeError, AttributeError, ValueError, RuntimeError):
        return math.inf
    return math.inf if math.isnan(loss) else float(loss)


def _train(answer: Any, args: list[Any]) -> tuple[Any, dict[str, Any]]:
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
            seen.update(
                is_module=True, outputs=_outputs(in_mode(model, training=False), queries, len(args[0]))
            )
        seen["stacks_layers"] = _stacks_layers(model, queries[:2])
    return model, seen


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
