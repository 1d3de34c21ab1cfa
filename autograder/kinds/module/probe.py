"""Builds a student's nn.Module and reports its outputs under weights of our choosing."""

from typing import Any

import torch

from autograder.kinds.module.layouts import layouts
from autograder.networks.models import in_mode
from autograder.runner.probing import Call

_MOST_PARAMETERS = 10**6


def observe(call: Call) -> dict[str, Any]:
    """`draws` counts random settings of the parameters. `weights`, if any, are tried in every layout."""
    answer, (arguments, x, draws, weights) = call.answer, call.args
    model = answer(*arguments)
    if not isinstance(model, torch.nn.Module):
        return {"built": type(model).__name__}
    first = model(x.clone())
    seen: dict[str, Any] = {"built": "", "first": first}
    if not isinstance(first, torch.Tensor):
        return seen
    parameters = list(model.parameters())
    trainable = [parameter for parameter in parameters if parameter.requires_grad]
    seen["frozen"] = len(parameters) - len(trainable)
    if weights and sum(p.numel() for p in trainable) > sum(values.numel() for values in weights):
        trainable = _in_use(model, trainable, x)
    generator = torch.Generator().manual_seed(1)
    size = sum(parameter.numel() for parameter in trainable)
    settings = torch.randn(draws, min(size, _MOST_PARAMETERS), generator=generator) * 0.6
    settings[2] = (settings[0] + settings[1]) / 2

    def outputs_with(values: Any) -> Any:
        with torch.no_grad():
            for parameter, value in zip(trainable, values, strict=True):
                parameter.copy_(value)
            return model(x.clone()).clone()

    seen["layouts"] = [outputs_with(layout) for layout in layouts(trainable, weights)]
    drawn = _as_parameters(settings, trainable)
    seen["draws"] = torch.stack([outputs_with(values) for values in drawn])
    with torch.no_grad():
        seen["again"] = model(x)
        seen["single"] = model(x[:1].clone()) if _takes_one_row(model) else None
        seen["evaluating"] = [in_mode(model, training=False)(x.clone()) for _ in range(2)]
    seen["parameters"] = _inspect_parameters(in_mode(model, training=True), trainable, x, generator)
    if weights and any(found["matters"] and not found["has_gradient"] for found in seen["parameters"]):
        # Random weights can switch every ReLU of a small layer off. Positive ones cannot.
        outputs_with([values.abs() for values in drawn[-1]])
        again = _inspect_parameters(model, trainable, x.abs() / 10, generator)
        for found, other in zip(seen["parameters"], again, strict=True):
            found["has_gradient"] |= other["has_gradient"]
    twin = answer(*arguments)
    places = {parameter.data.data_ptr() for parameter in twin.parameters()}
    for found, parameter in zip(seen["parameters"], trainable, strict=True):
        found["is_shared"] = parameter.data.data_ptr() in places
    return seen


def _as_parameters(settings: torch.Tensor, parameters: list[Any]) -> list[tuple[torch.Tensor, ...]]:
    """Each row, cut into the parameters' shapes."""
    if not parameters:
        return [()] * len(settings)
    columns = settings.split([parameter.numel() for parameter in parameters], dim=1)
    shaped = [part.reshape(len(settings), *p.shape) for part, p in zip(columns, parameters, strict=True)]
    return list(zip(*shaped, strict=True))


def _takes_one_row(model: torch.nn.Module) -> bool:
    return not any(isinstance(part, torch.nn.BatchNorm1d) for part in model.modules())


def _inspect_parameters(model: Any, trainable: list[Any], x: Any, generator: Any) -> list[dict[str, Any]]:
    """For each parameter: does the output depend on it, and does a gradient reach it?"""
    rows = x[: len(x) // 2].clone()
    output = model(rows)
    gradients: Any = [None] * len(trainable)
    if output.requires_grad and trainable:
        direction = torch.randn(output.shape, generator=generator, dtype=output.dtype)
        # As a scalar: given the direction itself, PyTorch imports SymPy to compare two shapes.
        gradients = torch.autograd.grad((output * direction).sum(), trainable, allow_unused=True)
    output = output.detach().clone()
    found = []
    with torch.no_grad():
        for parameter, gradient in zip(trainable, gradients, strict=True):
            before = parameter.clone()
            parameter.add_(torch.randn(parameter.shape, generator=generator))
            found.append(
                {
                    "size": parameter.numel(),
                    "matters": not torch.equal(model(rows), output),
                    "has_gradient": gradient is not None
                    and bool(gradient.any() and gradient.isfinite().all()),
                }
            )
            parameter.copy_(before)
    return found


def _in_use(model: Any, trainable: list[Any], x: Any) -> list[Any]:
    """Without the parameters of a layer that `forward` never calls."""
    output = model(x.clone())
    if not output.requires_grad:
        return trainable
    gradients = torch.autograd.grad(output.sum(), trainable, allow_unused=True)
    used = []
    with torch.no_grad():
        for parameter, gradient in zip(trainable, gradients, strict=True):
            before = parameter.clone()
            parameter.fill_(torch.nan)
            if gradient is not None or not torch.equal(model(x.clone()), output):
                used.append(parameter)
            parameter.copy_(before)
    return used
