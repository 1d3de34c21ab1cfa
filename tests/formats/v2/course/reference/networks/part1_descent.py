import numpy as np

from autograder.authoring import Section, exercise

title = Section("Gradient descent and XOR\n\nFrom one step to a small network.", setup="import numpy as np")


@exercise(points=2)
def mse_gradient(X, y, w):
    r"""The gradient of the squared error

    Return the gradient of $L(w) = \frac{1}{n} \sum_i (x_i \cdot w - y_i)^2$, for `X` of shape `(n, d)`.
    """
    return 2 * X.T @ (X @ w - y) / len(y)


def problem(rng, n, d):
    return rng.normal(size=(n, d)).round(1), rng.normal(size=n).round(1), rng.normal(size=d).round(1)


@mse_gradient.cases("several samples", weight=3)
def _(rng):
    yield problem(rng, 3, 2)
    yield problem(rng, 30, 5)


@mse_gradient.cases("one sample", edge=True)
def _(rng):
    yield problem(rng, 1, 3)


@mse_gradient.mistake("Your gradient grows with the number of samples, but $L$ is a mean.")
def sum_for_mean(X, y, w):
    return mse_gradient(X, y, w) * len(y)


@sum_for_mean.variant
def _(X, y, w):
    return X.T @ (X @ w - y)


@mse_gradient.alternative
def sample_by_sample(X, y, w):
    return np.mean([2 * (x @ w - target) * x for x, target in zip(X, y, strict=True)], axis=0)


@exercise(points=2)
def gradient_descent(X, y, w, lr, steps):
    """Gradient descent

    Start at `w`, take `steps` steps with the rate `lr`, and return the last weights.
    """
    for _ in range(steps):
        w = w - lr * mse_gradient(X, y, w)
    return w


@gradient_descent.cases
def _(rng):
    yield *problem(rng, 3, 2), 0.1, 1
    yield *problem(rng, 20, 3), 0.02, 30
