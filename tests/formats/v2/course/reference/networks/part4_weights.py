import numpy as np

from autograder.authoring import exercise


@exercise(points=2)
def initial_weights(inputs, outputs):
    """Random start weights

    Return a new random array of shape `(outputs, inputs)`, with mean 0 and variance `1 / inputs`.
    """
    return np.random.normal(scale=inputs**-0.5, size=(outputs, inputs))


@initial_weights.cases
def _(rng):
    yield rng.integers(20, 30), 500


@initial_weights.probe
def draw_twice(answer, inputs, outputs):
    first, second = np.array(answer(inputs, outputs)), np.array(answer(inputs, outputs))
    return {"shape": first.shape, "mean": first.mean(), "std": first.std(), "same": np.all(first == second)}


@initial_weights.requirement("Check the shape, the mean and the variance.")
def wrong_distribution(seen, inputs, outputs):
    is_scaled = abs(seen["std"] * inputs**0.5 - 1) < 0.1
    return seen["shape"] == (outputs, inputs) and is_scaled and abs(seen["mean"]) < 0.1 * seen["std"]


@initial_weights.requirement("Two calls give the same weights. Do not set a seed inside the function.")
def fixed_seed(seen, inputs, outputs):
    return not seen["same"]


@fixed_seed.counterexample
def _(inputs, outputs):
    return np.random.default_rng(0).normal(scale=inputs**-0.5, size=(outputs, inputs))
