import numpy as np

from autograder.authoring import Section, exercise

section = Section("Several classes, and surprise", "Mehrere Klassen und die Überraschung")


def models(rng):
    for n, d, classes in ((2, 3, 4), (4, 4, 4), (1, 2, 3), (40, 5, 2)):
        yield tuple(rng.normal(size=shape).round(2) for shape in ((n, d), (classes, d), classes))


@exercise(
    points=2,
    de="""Ein Wert für jede Klasse

    `X` hat die Form `(n, d)`. Zeile `k` von `W`, Form `(K, d)`, und `b[k]` sind Gewichte und Bias der Klasse `k`.
    Geben Sie für jede Zeile und Klasse den linearen Wert zurück, in der Form `(n, K)`.
    """,
)
def decision_function(X, W, b):
    """A score for each class

    `X` has the shape `(n, d)`. Row `k` of `W`, of shape `(K, d)`, and `b[k]` are the weights and the bias of class
    `k`. Return the linear score of each row for each class, in the shape `(n, K)`.
    """
    return X @ W.T + b


decision_function.cases(models)


@decision_function.mistake(en="The bias is missing.", de="Der Bias fehlt.")
def without_bias(X, W, b):
    return X @ W.T


@exercise(
    points=1,
    de="""Die Entscheidung

    Geben Sie für jede Zeile von `X` die Klasse mit dem größten Wert zurück. Gleiche Werte kommen nicht vor.
    """,
)
def predict_class(X, W, b):
    """The decision

    Return the class with the largest score for each row of `X`. There are no ties.
    """
    return decision_function(X, W, b).argmax(axis=1)


predict_class.cases(models)


@predict_class.mistake(
    en="You return the largest score. The class is its position.",
    de="Sie geben den größten Wert zurück. Die Klasse ist seine Position.",
)
def score_for_class(X, W, b):
    return decision_function(X, W, b).max(axis=1)


@exercise(
    points=2,
    de="""One-Hot-Kodierung

    `y` ist ein Array aus `n` Klassen von 0 bis `K - 1`, nicht jede muss vorkommen. Geben Sie ein Array der Form
    `(n, K)` zurück, mit einer 1 bei der Klasse jeder Zeile und sonst 0.
    """,
)
def one_hot(y, K):
    """One-hot coding

    `y` is an array of `n` classes from 0 to `K - 1`, not all of which need occur. Return an array of shape `(n, K)`
    with a 1 at each row's class, and 0 elsewhere.
    """
    return np.eye(K)[y]


@one_hot.cases("every class occurs", "jede Klasse kommt vor")
def _(rng):
    yield rng.permutation([0, 1, 1, 2]), 3
    yield rng.permutation(np.arange(30) % 5), 5


@one_hot.cases("a class is absent", "eine Klasse fehlt")
def _(rng):
    yield rng.permutation([0, 0, 1]), 4
    yield rng.integers(1, 4, size=9), 6
    yield rng.integers(2, size=1), 2


@one_hot.mistake(
    en="You count the classes in `y`, but some of the `K` may not occur there.",
    de="Sie zählen die Klassen in `y`, dort müssen aber nicht alle `K` vorkommen.",
)
def classes_counted(y, K):
    return np.eye(y.max() + 1)[y]


@exercise(
    points=2,
    de=r"""Überraschung in Bit und Nat

    Ein Ereignis der Wahrscheinlichkeit $p > 0$ überrascht um $-\log p$. Berechnen Sie das elementweise, mit der Basis
    2 für `unit="bit"` und mit der Basis $e$ für `unit="nat"`.
    """,
)
def surprise(p, unit):
    r"""Surprise in bit and nat

    An event of probability $p > 0$ surprises by $-\log p$. Compute that element-wise, to the base 2 for
    `unit="bit"`, and to the base $e$ for `unit="nat"`.
    """
    return -np.log2(p) if unit == "bit" else -np.log(p)


def probabilities(unit):
    def cases(rng):
        yield round(rng.uniform(0.1, 0.9), 2), unit
        yield np.append(rng.uniform(0.01, 1, size=4).round(2), 1), unit
        yield rng.uniform(0.01, 1, size=(2, 3)).round(2), unit

    return cases


surprise.cases("bit", "Bit")(probabilities("bit"))
surprise.cases("nat", "Nat")(probabilities("nat"))


@surprise.mistake(
    en="The units are the wrong way round: a fair coin surprises by exactly 1 bit.",
    de="Die Einheiten sind vertauscht: Eine faire Münze überrascht um genau 1 Bit.",
)
def units_swapped(p, unit):
    return -np.log(p) if unit == "bit" else -np.log2(p)
