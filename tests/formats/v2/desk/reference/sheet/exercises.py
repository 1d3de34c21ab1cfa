from autograder.authoring import exercise


@exercise(points=6, tolerance=1e-6)
def double(x):
    """Double"""
    return 2 * x


@double.cases("numbers")
def _(rng):
    yield float(rng.uniform(1, 2))


@exercise(points=4)
def square(x):
    """Square"""
    return x * x


@square.cases("numbers")
def _(rng):
    yield float(rng.uniform(3, 4))

from autograder.authoring import manual

why = manual(points=3, en="Why?\n\nExplain $x^2$.", rubric={"names it": 2, "compares": 1}, answer="Because.")
