"""The ways in which a module may store the same weights."""

import itertools
from collections.abc import Iterator
from typing import Any

import torch

_MOST_LAYOUTS = 200
_Shape = tuple[int, ...]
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


def regrouped_layouts(parameters: list[Any], weights: list[torch.Tensor]) -> Iterator[list[torch.Tensor]]:
    """As `layouts`, where W x + U h stands for one matrix times the joined x and h, or the other way round."""
    wanted = {tuple(sorted(own.shape)) for own in parameters if own.dim() == 2}
    for regrouped in itertools.chain(_joined(weights, wanted), _cut(weights, wanted)):
        yield from layouts(parameters, regrouped)


def swapped_layouts(parameters: list[Any], weights: list[torch.Tensor]) -> Iterator[list[torch.Tensor]]:
    """As `layouts`, where x and a state h are joined in the other order. h is as long as the layer's output."""
    for rows, columns in _shapes(weights):
        for shift in (rows, -rows) if 1 < rows < columns else ():
            taken, rest = _taken(weights, (rows, columns))
            yield from layouts(parameters, [*(own.roll(shift, 1) for own in taken), *rest])


def _shapes(weights: list[torch.Tensor]) -> list[_Shape]:
    """Of the matrices, both ways round."""
    return sorted({tuple(own.shape)[::step] for own in weights if own.dim() == 2 for step in (1, -1)})


def _taken(weights: list[torch.Tensor], shape: _Shape) -> tuple[list[torch.Tensor], list[torch.Tensor]]:
    """The matrices that have this shape or can be turned to it, and the other weights."""
    taken = [own if own.shape == shape else own.T for own in weights if own.shape in (shape, shape[::-1])]
    return taken, [own for own in weights if own.shape not in (shape, shape[::-1])]


def _joined(weights: list[torch.Tensor], wanted: set[_Shape]) -> Iterator[list[torch.Tensor]]:
    for left, right in itertools.permutations(_shapes(weights), 2):
        if left[0] == right[0] and tuple(sorted((left[0], left[1] + right[1]))) in wanted:
            lefts, rest = _taken(weights, left)
            rights, rest = _taken(rest, right)
            count = min(len(lefts), len(rights))
            pairs = zip(lefts, rights, strict=False)
            yield [*(torch.cat(pair, dim=1) for pair in pairs), *lefts[count:], *rights[count:], *rest]


def _cut(weights: list[torch.Tensor], wanted: set[_Shape]) -> Iterator[list[torch.Tensor]]:
    for rows, columns in _shapes(weights):
        for at in sorted({length for shape in wanted for length in shape}):
            if {tuple(sorted((rows, length))) for length in (at, columns - at)} <= wanted:
                whole, rest = _taken(weights, (rows, columns))
                yield [*(part for own in whole for part in own.tensor_split([at], dim=1)), *rest]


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
