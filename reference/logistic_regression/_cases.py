"""Generators of cases that several exercises share."""

import numpy as np

NUMBERS = ("single numbers", "einzelne Zahlen")
ARRAYS = ("arrays", "Arrays")
LARGE = ("large inputs", "große Eingaben")


def numbers(low, high, also=()):
    """One from each half of the range, after the simple ones in `also`."""

    def cases(rng):
        yield from also
        middle = (low + high) / 2
        yield from rng.uniform([low, middle], [middle, high]).round(2)

    return cases


def arrays(low, high):
    def cases(rng):
        # A square matrix hides a wrong axis, and an axis of length 1 is lost by squeeze.
        for shape in [(3,), (2, 3), (3, 3), (1,), (2, 1, 4)]:
            yield rng.uniform(low, high, size=shape).round(2)

    return cases


def large_values(rng):
    yield 1000.0
    yield -1000.0
    between = rng.uniform([7, 10, 30, 700], [10, 13, 700, 1000]).round(1)
    # np.vectorize takes its type from the first result, so each end comes first once.
    yield np.array([-1000, 0.5, *between])
    yield np.array([1000, -0.5, *-between])
