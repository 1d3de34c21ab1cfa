"""Builds a student's nn.Module and reports its outputs under weights of our choosing."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import torch
from torch import nn
from torch.overrides import TorchFunctionMode

from autograder.kinds.module import plain
from autograder.kinds.module.randomness import FixedRandomness
from autograder.kinds.module.responses import (
    copied,
    glance,
    gradients_of,
    is_float,
    respond,
    run,
    set_weights,
    tensors_in,
)
from autograder.networks.models import in_mode
from autograder.runner.probing import Call

_MOST_OPERATIONS = 40
_JOINING = ("cat", "concat", "concatenate", "hstack", "column_stack")


def observe(call: Call, glancing: bool = False) -> dict[str, Any]:
    """The arguments are `ModuleCase.inputs()`."""
    arguments, batch, weights, affine_draws, tries_one_row = call.args
    model = call.answer(*arguments)
    if not isinstance(model, nn.Module):
        return {"built": type(model).__name__}
    with _Operations() as operations:
        first = run(model, batch)
    seen: dict[str, Any] = {
        "built": "",
        "returned": type(first).__name__,
        "shapes": [tuple(tensor.shape) for tensor in tensors_in(first)],
        "operations": operations.seen[:_MOST_OPERATIONS],
    }
    if not seen["shapes"]:
        return seen
    parameters = list(model.parameters())
    trainable = [parameter for parameter in parameters if parameter.requires_grad]
    seen["frozen"] = len(parameters) - len(trainable)
    if weights and sum(p.numel() for p in trainable) > sum(map(math.prod, weights["shapes"])):
        trainable = _in_use(in_mode(model, training=False), trainable, batch)
    places = [at for at, own in enumerate(parameters) if any(own is used for used in trainable)]

    def build() -> tuple[nn.Module, list[nn.Parameter]]:
        other = call.answer(*arguments)
        if any(map(nn.parameter.is_lazy, other.parameters())):
            run(in_mode(other, training=False), batch)
        own = list(other.parameters())
        return other, [own[at] for at in places]

    if weights and glancing:
        return seen | glance(model, trainable, batch, weights) | {"is_glance": True, "operations": []}
    if weights:
        seen |= respond(build, batch, weights, joins=any(name in _JOINING for name, _ in operations.seen))
    with suppress(Exception):  # only an illustration, on inputs that the module need not cope with
        seen["plain_output"] = _plain_output(*build(), batch)
    seen |= _under_random_weights(model, trainable, batch, affine_draws, tries_one_row)
    shared = {parameter.data.data_ptr() for parameter in call.answer(*arguments).parameters()}
    for found, parameter in zip(seen["parameters"], trainable, strict=True):
        found["is_shared"] = parameter.data.data_ptr() in shared
    return seen


class _Operations(TorchFunctionMode):
    """The name and the resulting shape of each call into PyTorch."""

    def __init__(self) -> None:
        self.seen: list[tuple[str, tuple[int, ...]]] = []

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        name = getattr(func, "__name__", "").strip("_")[:40]
        is_step = type(result) is torch.Tensor and result.dim() and name not in ("clone", "get", "contiguous")
        if is_step and len(self.seen) < _MOST_OPERATIONS:
            self.seen.append((name, tuple(result.shape)))
        return result


def _plain_output(model: nn.Module, parameters: list[nn.Parameter], batch: Sequence[Any]) -> Any:
    inputs = [
        torch.linspace(-1, 2, own.numel()).reshape(own.shape)
        if is_float(own) and plain.is_replaced(own.numpy())
        else own
        for own in batch
    ]
    for parameter in parameters:
        nn.init.constant_(parameter, plain.WEIGHT)
    with torch.no_grad():
        return copied(run(in_mode(model, training=False), inputs))


def _under_random_weights(
    model: nn.Module, trainable: list[Any], batch: Sequence[Any], affine_draws: int, tries_one_row: bool
) -> dict[str, Any]:
    """Of the draws, the third is the mean of the first two."""
    generator = torch.Generator().manual_seed(1)
    sizes = [parameter.numel() for parameter in trainable]
    settings = torch.randn(affine_draws or 1, sum(sizes), generator=generator) * 0.6
    if affine_draws:
        settings[2] = (settings[0] + settings[1]) / 2
    draws = []
    in_mode(model, training=True)
    with torch.no_grad():
        columns = [
            part.reshape(len(settings), *p.shape).unbind()
            for part, p in zip(settings.split(sizes, 1), trainable, strict=False)
        ]
        for draw in range(len(settings)):
            values = [column[draw] for column in columns]
            if not affine_draws:  # so that a deep network does not saturate
                values = [
                    own / math.sqrt(max(1, own[0].numel() / 4)) if own.dim() > 1 else own for own in values
                ]
            set_weights(model, trainable, values)
            draws.append(copied(run(model, batch)))
        torch.rand(1)
        before = torch.get_rng_state()
        seen: dict[str, Any] = {"training": [draws[-1], copied(run(model, batch))]}
        after = torch.get_rng_state()
        run(model, batch)
        seen["resets_seed"] = not torch.equal(before, after) and torch.equal(after, torch.get_rng_state())
        if affine_draws:
            seen["draws"] = torch.stack([outputs[0] for outputs in draws])
        in_mode(model, training=False)
        seen["evaluating"] = [copied(run(model, batch)) for _ in range(2)]
        if not all(map(torch.equal, *seen["evaluating"])):
            with FixedRandomness(0.5) as randomness:
                run(model, batch)
            seen["drops_in_evaluation"] = "bernoulli" in randomness.kinds
        if tries_one_row:
            rows = len(batch[0])
            first = [
                own[:1] if isinstance(own, torch.Tensor) and own.shape[:1] == (rows,) else own
                for own in batch
            ]
            seen["one_row"] = copied(run(model, first))
    # Only the last rows of an affine map's batch are large, where a sigmoid has no gradient.
    batch = [batch[0][: len(batch[0]) // 2]] if affine_draws else batch
    found = _inspect_parameters(model, trainable, batch, generator)
    if not affine_draws and any(own["matters"] and not own["has_gradient"] for own in found):
        # Random weights can switch every ReLU of a small layer off. Positive ones cannot.
        set_weights(model, trainable, [own.abs() for own in values])
        positive = [own.abs() / 10 if is_float(own) and own.isfinite().all() else own for own in batch]
        for own, again in zip(found, _inspect_parameters(model, trainable, positive, generator), strict=True):
            own["has_gradient"] |= again["has_gradient"]
    return seen | {"parameters": found}


def _inspect_parameters(
    model: Any, trainable: list[Any], batch: Sequence[Any], generator: Any
) -> list[dict[str, Any]]:
    """For each parameter: does the output depend on it, and does a gradient reach it?"""
    output = run(model, batch)
    gradients, output = gradients_of(output, trainable), copied(output)
    found = []
    with torch.no_grad():
        for parameter, gradient in zip(trainable, gradients, strict=True):
            before = parameter.clone()
            parameter.add_(torch.randn(parameter.shape, generator=generator))
            reaches = gradient is not None and bool(
                (dense := gradient.to_dense()).any() and dense.isfinite().all()
            )
            matters = not _are_close(tensors_in(run(model, batch)), output)
            found.append({"size": parameter.numel(), "matters": matters, "has_gradient": reaches})
            parameter.copy_(before)
    return found


def _are_close(a: Sequence[torch.Tensor], b: Sequence[torch.Tensor]) -> bool:
    return all(torch.allclose(x, y, rtol=1e-4, atol=1e-5) for x, y in zip(a, b, strict=False))


def _in_use(model: Any, trainable: list[Any], batch: Sequence[Any]) -> list[Any]:
    """Without the parameters of a layer that `forward` never calls."""
    output = run(model, batch)
    if not any(tensor.requires_grad for tensor in tensors_in(output)):
        return trainable
    gradients, output = gradients_of(output, trainable), copied(output)
    used = []
    with torch.no_grad():
        for parameter, gradient in zip(trainable, gradients, strict=True):
            before = parameter.clone()
            parameter.fill_(torch.nan)
            if gradient is not None or not _are_close(tensors_in(run(model, batch)), output):
                used.append(parameter)
            parameter.copy_(before)
    return used
