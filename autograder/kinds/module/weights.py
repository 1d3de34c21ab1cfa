"""Weights that depend on a parameter's shape alone, so that nobody has to know which layer is which.

Layers of one shape get the same values, and a square matrix is symmetric. The gradients still tell each layer's
role, so a module that uses one layer in another's place is found out by those.
"""

import math
import threading
from collections import Counter
from collections.abc import Sequence

import numpy as np

Shape = tuple[int, ...]
_MOST_PERIODS = 6
# NumPy promises that this generator's numbers never change. A new one takes ten times as long as a new seed.
_generator, _drawing = np.random.RandomState(0), threading.Lock()


def tied(shape: Shape, seed: int, period: int = 0, width: int = 0) -> np.ndarray:
    """With a `period`, the values repeat along each axis. Then they also survive stacking or splitting layers.

    `width` is the length of a typical axis, over which repeated values add up.
    """
    lengths = _squeezed(shape)
    if period:
        tile = tuple(period if length % period == 0 else length for length in lengths)
        values = np.tile(tied(tile, seed), [length // own for length, own in zip(lengths, tile, strict=True)])
        return (values * np.float32(period / width if len(lengths) > 1 else 1)).reshape(shape)
    if len(lengths) == 2 and lengths[0] > lengths[1]:
        return np.ascontiguousarray(tied(lengths[::-1], seed).T).reshape(shape)
    with _drawing:
        _generator.seed([seed, *lengths])
        values = _generator.standard_normal(lengths)
    if len(lengths) == 2 and lengths[0] == lengths[1]:
        values = (values + values.T) / math.sqrt(2)
    scale = min(0.8, 1.2 / math.sqrt(math.prod(lengths[1:])))
    return np.asarray(scale * values, np.float32).reshape(shape)


def _squeezed(shape: Shape) -> Shape:
    return tuple(length for length in shape if length != 1)


def _matrices(shapes: Sequence[Shape]) -> list[Shape]:
    return [tuple(sorted(own)) for own in map(_squeezed, shapes) if len(own) == 2]


def holds_stack(shapes: Sequence[Shape]) -> bool:
    """Whether a matrix may be several layers in one, such as those for queries, keys and values."""
    return any(long in (2 * short, 3 * short, 4 * short) for short, long in _matrices(shapes))


def periods_for(shapes: Sequence[Shape]) -> list[int]:
    """Those under which a student's layers may be stacked or split. The first is the width."""
    matrices = _matrices(shapes)
    if len(set(matrices)) == len(matrices) and not holds_stack(shapes):
        return []
    width = Counter(length for matrix in matrices for length in matrix).most_common(1)[0][0]
    return [period for period in range(width, 1, -1) if width % period == 0][:_MOST_PERIODS]
