import numpy as np

from autograder.authoring import Section, exercise, formula

title = Section(
    en="""Gradient descent and a network for XOR

    No straight line separates the two classes of XOR. You start with gradient descent by hand, and end with a
    small network that does separate them.
    """,
    de="""Gradientenabstieg und ein Netz für XOR

    Keine Gerade trennt die beiden Klassen von XOR. Sie beginnen mit dem Gradientenabstieg von Hand und enden
    bei einem kleinen Netz, das die Klassen trennt.
    """,
    setup="import numpy as np",
)

largest_rate = formula(
    "1/a",
    points=1,
    variables={"a": "positive"},
    en=r"""The largest learning rate

    Gradient descent on $f(w) = a w^2$, with $a > 0$, takes the step $w \to w - \eta f'(w)$. It converges from
    every start exactly if $0 < \eta < c$. Write $c$ as a formula in $a$, between the quotation marks.""",
    de=r"""Die größte Lernrate

    Der Gradientenabstieg auf $f(w) = a w^2$ mit $a > 0$ macht den Schritt $w \to w - \eta f'(w)$. Er konvergiert
    genau dann von jedem Start aus, wenn $0 < \eta < c$ gilt. Schreiben Sie $c$ als Formel in $a$ zwischen die
    Anführungszeichen.""",
)
largest_rate.alternative("a^(-1)")
largest_rate.mistake(
    "one_step_rate",
    "1/(2a)",
    en="That rate reaches the minimum in one step. A somewhat larger one overshoots, but still comes closer.",
    de="Diese Rate erreicht das Minimum in einem Schritt. Eine etwas größere schießt darüber hinaus, kommt ihm "
    "aber trotzdem näher.",
)
largest_rate.mistake(
    "factor_two_lost",
    "2/a",
    en="That is the bound for $a w^2 / 2$. Check your $f'(w)$.",
    de="Das ist die Schranke für $a w^2 / 2$. Prüfen Sie Ihr $f'(w)$.",
)


@exercise(
    points=2,
    atol=1e-6,
    de=r"""Der Gradient des quadratischen Fehlers

    `X` hat die Form `(n, d)`, `y` die Form `(n,)` und `w` die Form `(d,)`. Geben Sie den Gradienten von
    $L(w) = \frac{1}{n} \sum_i (x_i \cdot w - y_i)^2$ in der Form `(d,)` zurück.
    """,
)
def mse_gradient(X, y, w):
    r"""The gradient of the squared error

    `X` has the shape `(n, d)`, `y` the shape `(n,)` and `w` the shape `(d,)`. Return the gradient of
    $L(w) = \frac{1}{n} \sum_i (x_i \cdot w - y_i)^2$, in the shape `(d,)`.
    """
    return 2 * X.T @ (X @ w - y) / len(y)


def regression_problem(rng, n, d):
    return rng.normal(size=(n, d)).round(1), rng.normal(size=n).round(1), rng.normal(size=d).round(1)


@mse_gradient.cases("several samples", "mehrere Beispiele", weight=3)
def _(rng):
    for n, d in [(3, 2), (4, 4), (30, 5)]:
        yield regression_problem(rng, n, d)


@mse_gradient.cases("one sample or one feature", "ein Beispiel oder ein Merkmal", edge=True)
def _(rng):
    yield regression_problem(rng, 1, 3)
    yield regression_problem(rng, 5, 1)


@mse_gradient.alternative
def sample_by_sample(X, y, w):
    return np.mean([2 * (x @ w - target) * x for x, target in zip(X, y, strict=True)], axis=0)


@mse_gradient.mistake(
    en="Your gradient grows with the number of samples. $L$ is a mean, so its gradient is one too.",
    de="Ihr Gradient wächst mit der Zahl der Beispiele. $L$ ist ein Mittelwert, sein Gradient also auch.",
)
def sum_for_mean(X, y, w):
    return mse_gradient(X, y, w) * len(y)


@sum_for_mean.variant
def _(X, y, w):
    return X.T @ (X @ w - y)


@mse_gradient.mistake(
    en="Your gradient is half as large as it should be. What is the derivative of a square?",
    de="Ihr Gradient ist halb so groß, wie er sein sollte. Was ist die Ableitung eines Quadrats?",
)
def factor_two_lost(X, y, w):
    return mse_gradient(X, y, w) / 2


@exercise(
    points=2,
    atol=1e-6,
    de=r"""Gradientenabstieg

    Beginnen Sie bei `w`, machen Sie `steps` Schritte mit der Lernrate `lr` auf demselben $L$ und geben Sie die
    letzten Gewichte zurück. `steps` kann 0 sein.
    """,
)
def gradient_descent(X, y, w, lr, steps):
    r"""Gradient descent

    Start at `w`, take `steps` steps with the learning rate `lr` on the same $L$, and return the last weights.
    `steps` may be 0.
    """
    for _ in range(steps):
        w = w - lr * mse_gradient(X, y, w)
    return w


@gradient_descent.cases("one and many steps", "ein Schritt und viele", weight=3)
def _(rng):
    for n, d, lr, steps in [(3, 2, 0.1, 1), (6, 3, 0.05, 4), (30, 4, 0.01, 60)]:
        yield *regression_problem(rng, n, d), lr, steps


@gradient_descent.cases("no step", "kein Schritt", edge=True)
def _(rng):
    yield *regression_problem(rng, 3, 2), 0.1, 0


@gradient_descent.mistake(
    en="Your steps go uphill. The gradient points to where $L$ grows fastest.",
    de="Ihre Schritte gehen bergauf. Der Gradient zeigt dorthin, wo $L$ am schnellsten wächst.",
)
def ascent(X, y, w, lr, steps):
    return gradient_descent(X, y, w, -lr, steps)


@gradient_descent.mistake(
    en="You use the gradient at the start for every step. It changes as the weights move.",
    de="Sie verwenden in jedem Schritt den Gradienten vom Start. Er ändert sich, wenn die Gewichte wandern.",
)
def gradient_computed_once(X, y, w, lr, steps):
    return w - steps * lr * mse_gradient(X, y, w)
