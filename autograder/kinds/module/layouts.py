"""The ways in which a module may store the same weights."""

import itertools
from collections.abc import Iterator
from typing import Any

import torch

_MOST_LAYOUTS = 200
_Piece = tuple[frozenset[int], torch.Tensor]


def layouts(parameters: list[Any], weights: list[torch.Tensor]) -> Iterator[list[torch.Tensor]]:
    """Every distinct way to fill the parameters with the weights, each used once."""
    pieces = list(_pieces(weights))

    def fill(position: int, used: frozenset[int]) -> Iterator[list[torch.Tensor]]:
        if position == len(parameters):
            yield []
            return
        tried: list[torch.Tensor] = []
        for indices, values in pieces:
            if not indices & used and values.squeeze().shape == parameters[position].squeeze().shape:
                shaped = values.reshape(parameters[position].shape)
                if any(torch.equal(shaped, other) for other in tried):
                    continue
                tried.append(shaped)
                yield from ([shaped, *rest] for rest in fill(position + 1, used | indices))

    shapes = {values.squeeze().shape for _, values in pieces}
    same_size = sum(p.numel() for p in parameters) == sum(values.numel() for values in weights) > 0
    can_fit = same_size and all(p.squeeze().shape in shapes for p in parameters)
    return itertools.islice(fill(0, frozenset()), _MOST_LAYOUTS if can_fit else 0)


def _pieces(weights: list[torch.Tensor]) -> Iterator[_Piece]:
    """Each weight by itself, and each matrix with the next vector as its last or first column."""
    for index, values in enumerate(weights):
        yield from _both_ways({index}, values)
    for index, (matrix, bias) in enumerate(itertools.pairwise(weights)):
        if matrix.dim() == 2 and bias.dim() == 1 and len(bias) in matrix.shape:
            rows = matrix if len(matrix) == len(bias) else matrix.T
            for columns in ((rows, bias), (bias, rows)):
                yield from _both_ways({index, index + 1}, torch.column_stack(columns))


def _both_ways(indices: set[int], values: torch.Tensor) -> Iterator[_Piece]:
    yield frozenset(indices), values
    if values.dim() == 2 == values.squeeze().dim():
        yield frozenset(indices), values.T
