"""Runs a module under the grader's weights, in both modes, in each way that its parameters can hold them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice
from typing import Any

import numpy as np
import torch
from torch import nn

from autograder.kinds.module.layouts import layouts, regrouped_layouts, swapped_layouts
from autograder.kinds.module.randomness import FixedRandomness
from autograder.kinds.module.weights import Shape, tied
from autograder.networks.models import in_mode

_DRAWS = 2
_MOST_OTHER_LAYOUTS = 32
_KEEPING_ALL = 0.001
_LEVELS = (0.153, 0.371, 0.503, 0.629, 0.847, 0.999)
_QUANTILES = 64

Build = Callable[[], tuple[nn.Module, list[nn.Parameter]]]
"""Makes a new model, since a pass may leave state behind, and gives the parameters to be set."""
Fill = list[torch.Tensor]


def run(model: nn.Module, batch: Sequence[Any]) -> Any:
    return model(*(own.clone() if isinstance(own, torch.Tensor) else own for own in batch))


def tensors_in(output: Any) -> list[torch.Tensor]:
    if isinstance(output, dict):
        output = [output[key] for key in sorted(output)]
    if isinstance(output, tuple | list):
        return [tensor for part in output for tensor in tensors_in(part)]
    return [output] if isinstance(output, torch.Tensor) else []


def copied(output: Any) -> list[torch.Tensor]:
    return [tensor.detach().clone() for tensor in tensors_in(output)]


def set_weights(model: nn.Module, parameters: Sequence[nn.Parameter], values: Sequence[torch.Tensor]) -> None:
    with torch.no_grad():
        for parameter, value in zip(parameters, values, strict=True):
            parameter.copy_(value)
        for part in model.modules():
            if isinstance(part, nn.Embedding | nn.EmbeddingBag) and part.padding_idx is not None:
                part.weight[part.padding_idx] = 0


def gradients_of(output: Any, leaves: Sequence[torch.Tensor]) -> Sequence[torch.Tensor | None]:
    """Of a weighted sum of the output's entries."""
    outputs = [tensor for tensor in tensors_in(output) if tensor.requires_grad]
    if not outputs or not leaves:
        return [None] * len(leaves)
    # As a scalar: given the direction itself, PyTorch imports SymPy to compare two shapes.
    total: Any = sum((own.flatten() * (1.0 + torch.arange(own.numel()) * 2.4).sin()).sum() for own in outputs)
    return torch.autograd.grad(total, leaves, allow_unused=True)


def respond(build: Build, batch: Sequence[Any], weights: dict[str, Any], joins: bool) -> dict[str, Any]:
    """`weights` holds the fields of `Weights`. `joins` says whether the module concatenates tensors."""
    model, parameters = build()
    with FixedRandomness(_KEEPING_ALL) as randomness, torch.no_grad():
        run(in_mode(model, training=True), batch)
    kinds = sorted(randomness.kinds)
    mirrorings = [chosen for count in range(len(kinds) + 1) for chosen in combinations(kinds, count)]
    fills = list(_fills(parameters, **weights))
    fills += _other_fills(swapped_layouts, parameters, weights) if joins else []
    own_shapes = [tuple(parameter.shape) for parameter in parameters]
    # Weights by its own shapes can still show that a module with other layers has a known mistake.
    by_shape = [] if fills or weights["given"] else [(0, _drawn(own_shapes, weights["seed"]))]
    # These can only show that a module is right: one that fails under them may still be cut in yet another way.
    regrouped = [] if fills else _other_fills(regrouped_layouts, parameters, weights)
    return {
        "holds_weights": bool(fills),
        "responses": [
            {"period": period} | _response(build, batch, draws, mirrored)
            for period, draws in fills or by_shape + regrouped
            for mirrored in mirrorings
        ],
    }


def glance(model: nn.Module, parameters: list[Any], batch: Sequence[Any], weights: Any) -> dict[str, Any]:
    """Of what `respond` gives, only the first output in each layout."""
    responses = []
    for period, draws in _fills(parameters, **weights):
        set_weights(model, parameters, draws[0])
        with FixedRandomness(_KEEPING_ALL), torch.no_grad():
            responses.append(
                {"period": period, "training": [copied(run(in_mode(model, training=True), batch))]}
            )
    return {"holds_weights": bool(responses), "responses": responses}


def _drawn(shapes: Sequence[Shape], seed: int, period: int = 0, width: int = 0) -> list[Fill]:
    return [[torch.tensor(tied(own, seed + draw, period, width)) for own in shapes] for draw in range(_DRAWS)]


def _fills(
    parameters: list[Any], shapes: list[Shape], seed: int, periods: list[int], given: Fill
) -> Iterator[tuple[int, list[Fill]]]:
    """Each way in which the parameters can hold the solution's weights: its period, and its values for each draw."""
    draws = [given] if given else _drawn(shapes, seed)
    for layout in zip(*(layouts(parameters, draw) for draw in draws), strict=False):
        yield 0, list(layout)
    own_shapes = [tuple(parameter.shape) for parameter in parameters]
    if not parameters and not shapes:
        yield 0, draws
    for period in periods if parameters else ():
        own, right = (_drawn(side, seed, period, periods[0]) for side in (own_shapes, shapes))
        if torch.equal(_entries(own[0]), _entries(right[0])):
            yield period, own


def _other_fills(
    find: Callable[[list[Any], Fill], Iterator[Fill]], parameters: list[Any], weights: dict[str, Any]
) -> list[tuple[int, list[Fill]]]:
    draws = [weights["given"]] if weights["given"] else _drawn(weights["shapes"], weights["seed"])
    found = zip(*(find(parameters, draw) for draw in draws), strict=False)
    return [(0, list(own)) for own in islice(found, _MOST_OTHER_LAYOUTS)]


def _entries(tensors: Sequence[torch.Tensor]) -> torch.Tensor:
    return torch.cat([torch.zeros(0), *(tensor.flatten().float() for tensor in tensors)]).sort().values


def _response(
    build: Build, batch: Sequence[Any], draws: list[Fill], mirrored: tuple[str, ...]
) -> dict[str, Any]:
    seen: dict[str, Any] = {"training": [], "evaluating": [], "gradients": [], "dropping": []}
    for values in draws:
        model, parameters = build()
        set_weights(model, parameters, values)
        inputs, leaves = list(batch), list[torch.Tensor](parameters)
        if not parameters:
            inputs = [own.clone().requires_grad_() if is_float(own) else own for own in batch]
            leaves = list(filter(is_float, inputs))
        quantiles = []
        for mode in ("training", "evaluating"):
            with FixedRandomness(_KEEPING_ALL, mirrored) as randomness:
                output = run(in_mode(model, training=mode == "training"), inputs)
            seen.setdefault("random_numbers", randomness.count)
            seen[mode].append(copied(output))
            pairs = zip(gradients_of(output, leaves), leaves, strict=True)
            entries = _entries(
                [torch.zeros_like(leaf) if own is None else own.to_dense() for own, leaf in pairs]
            )
            quantiles.append(
                entries.numpy()[np.linspace(0, len(entries) - 1, _QUANTILES if leaves else 0, dtype=int)]
            )
        seen["gradients"].append(np.concatenate(quantiles))
    for level in _LEVELS if seen["random_numbers"] else ():
        with FixedRandomness(level, mirrored), torch.no_grad():
            seen["dropping"].append(copied(run(in_mode(model, training=True), batch)))
    return seen


def is_float(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and value.is_floating_point()
