"""Builds a student's nn.Module and reports its outputs under weights of our choosing."""

import itertools
from collections.abc import Iterator
from typing import Any

import torch

_MOST_LAYOUTS = 200
_MOST_PARAMETERS = 10**6


def observe(answer: Any, args: list[Any]) -> dict[str, Any]:
    """`draws` counts random settings of the parameters. `weights`, if any, are tried in every layout."""
    arguments, x, draws, weights = args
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
    generator = torch.Generator().manual_seed(1)
    sizes = [parameter.numel() for parameter in trainable]
    settings = torch.randn(draws, min(sum(sizes), _MOST_PARAMETERS), generator=generator) * 0.6
    settings[2] = (settings[0] + settings[1]) / 2

    def outputs_with(values: Any) -> Any:
        with torch.no_grad():
            for parameter, value in zip(trainable, values, strict=True):
                parameter.copy_(value.reshape(parameter.shape))
            return model(x.clone()).clone()

    seen["layouts"] = [outputs_with(layout) for layout in _layouts(trainable, weights)]
    seen["draws"] = torch.stack([outputs_with(setting.split(sizes) if sizes else ()) for setting in settings])
    with torch.no_grad():
        seen["again"] = model(x)
        seen["single"] = model(x[:1].clone()) if _takes_one_row(model) else None
        seen["evaluating"] = [model.eval()(x.clone()) for _ in range(2)]
    seen["parameters"] = _inspect_parameters(model.train(), trainable, x, generator)
    return seen


def _takes_one_row(model: torch.nn.Module) -> bool:
    return not any(isinstance(part, torch.nn.BatchNorm1d) for part in model.modules())


def _inspect_parameters(model: Any, trainable: list[Any], x: Any, generator: Any) -> list[dict[str, Any]]:
    """For each parameter: does the output depend on it, and does a gradient reach it?"""
    rows = x[: len(x) // 2].clone()
    output = model(rows)
    gradients: Any = [None] * len(trainable)
    if output.requires_grad and trainable:
        direction = torch.randn(output.shape, generator=generator, dtype=output.dtype)
        gradients = torch.autograd.grad(output, trainable, direction, allow_unused=True)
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


def _layouts(parameters: list[Any], weights: list[Any]) -> Iterator[list[Any]]:
    """Every way to fill the parameters with the weights: in any order, and transposed or not."""

    def fitting(parameter: Any) -> Iterator[tuple[int, Any]]:
        for index, values in enumerate(weights):
            for turned in (values, values.T) if values.squeeze().dim() == 2 == values.dim() else (values,):
                if turned.squeeze().shape == parameter.squeeze().shape:
                    yield index, turned

    def fill(position: int, used: frozenset[int]) -> Iterator[list[Any]]:
        if position == len(parameters):
            yield []
            return
        for index, values in fitting(parameters[position]):
            if index not in used:
                yield from ([values, *rest] for rest in fill(position + 1, used | {index}))

    return itertools.islice(fill(0, frozenset()), _MOST_LAYOUTS if weights else 0)
