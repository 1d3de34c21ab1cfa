import matplotlib.pyplot as plt
import numpy as np

from autograder.authoring import Section, data, plot, predictor

section = Section("A classifier", "Ein Klassifikator")
last_year = data("last_year.csv")
next_year = data("next_year.csv", hidden=True)


@plot(
    points=3,
    de=r"""Die Entscheidungsgrenze

    Zeichnen Sie die Zeilen von `X`, Form `(n, 2)`, als Punkte, in einer Farbe für jede der Klassen 0 und 1 in `y`.
    Zeichnen Sie die Grenze $w^\top x + b = 0$ als Linie; sie ist nicht senkrecht. Beschriften Sie beide Achsen.
    """,
)
def draw_boundary(X, y, w, b):
    r"""The decision boundary

    Draw the rows of `X`, of shape `(n, 2)`, as points, in one colour for each of the classes 0 and 1 in `y`. Draw
    the boundary $w^\top x + b = 0$ as a line; it is not vertical. Label both axes.
    """
    plt.scatter(X[:, 0], X[:, 1], c=y)
    plt.axline((0, -b / w[1]), slope=-w[0] / w[1])
    plt.xlabel("water")
    plt.ylabel("light")


@draw_boundary.cases
def _(rng):
    X, w = rng.uniform((10, 2), (90, 14), size=(12, 2)).round(1), rng.uniform((0.1, 0.6), (0.2, 0.9)).round(2)
    b = round(-np.median(X @ w), 2)
    yield X, (X @ w + b > 0).astype(int), w, b


@draw_boundary.steps(
    de={"the points": "die Punkte", "the boundary": "die Grenze", "the labels": "die Beschriftung"}
)
def _(answer, X, y, w, b):
    figure = answer(X, y, w, b)
    yield "the points", figure.point_groups
    yield "the boundary", any(np.ptp(line) > 0 and abs(line @ w + b).max() < 0.01 for line in figure.lines)
    yield "the labels", bool(figure.xlabel and figure.ylabel)


@draw_boundary.alternative
def class_by_class(X, y, w, b):
    _, axes = plt.subplots()
    for label in (0, 1):
        axes.plot(*X[y == label].T, "o")
    first, second = np.meshgrid(np.linspace(0, 100, 30), np.linspace(0, 16, 30))
    axes.contour(first, second, w[0] * first + w[1] * second + b, levels=[0])
    axes.set(xlabel="$x_1$", ylabel="$x_2$")


@draw_boundary.mistake(
    en=r"No line of yours lies where $w^\top x + b = 0$. Solve that for the second coordinate, and mind the signs.",
    de=r"Keine Ihrer Linien liegt bei $w^\top x + b = 0$. Lösen Sie die Gleichung nach der zweiten Koordinate auf, "
    "und achten Sie auf die Vorzeichen.",
)
def other_line(X, y, w, b):
    plt.scatter(X[:, 0], X[:, 1], c=y)
    plt.axline((0, b / w[1]), slope=w[0] / w[1])
    plt.xlabel("water")
    plt.ylabel("light")


@draw_boundary.mistake(
    en="All your points have one colour, so the classes cannot be told apart.",
    de="Alle Ihre Punkte haben eine Farbe, die Klassen lassen sich also nicht unterscheiden.",
)
def one_colour(X, y, w, b):
    plt.scatter(X[:, 0], X[:, 1])
    plt.axline((0, -b / w[1]), slope=-w[0] / w[1])
    plt.xlabel("water")
    plt.ylabel("light")


@draw_boundary.mistake(en="An axis has no label.", de="Eine Achse ist nicht beschriftet.")
def unlabelled(X, y, w, b):
    plt.scatter(X[:, 0], X[:, 1], c=y)
    plt.axline((0, -b / w[1]), slope=-w[0] / w[1])


@predictor(
    train=last_year,
    test=next_year,
    target="survived",
    metric="accuracy",
    thresholds={0.68: 2, 0.83: 4},
    de="""Die Setzlinge des nächsten Jahres

    Die DataFrames `X_train` und `X_test` haben die Spalten `water` und `light`. Trainieren Sie eine
    logistische Regression, und geben Sie für jede Zeile von `X_test` 0 oder 1 zurück. Tipp: Standardisieren Sie
    die Spalten zuerst.
    """,
)
def predict_survival(X_train, y_train, X_test):
    """Next year's seedlings

    The DataFrames `X_train` and `X_test` have the columns `water` and `light`. Train a logistic regression, and
    return 0 or 1 for each row of `X_test`. Hint: standardise the columns first.
    """
    X_train, y_train, X_test = (table.to_numpy() for table in (X_train, y_train, X_test))
    mean, spread = X_train.mean(axis=0), X_train.std(axis=0)
    X, w, b = (X_train - mean) / spread, np.zeros(2), 0.0
    for _ in range(300):
        error = 1 / (1 + np.exp(-(X @ w + b))) - y_train
        w, b = w - X.T @ error / len(X), b - error.mean()
    return ((X_test - mean) / spread @ w + b > 0).astype(int)
