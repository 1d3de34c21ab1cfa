import numpy as np

from autograder.authoring import Section, exercise

section = Section("A classifier", "Ein Klassifikator")


@exercise(
    points=4,
    forbid=["sklearn.neighbors.NearestCentroid"],
    de="""Der nächste Schwerpunkt

    Schreiben Sie einen Klassifikator im Stil von scikit-learn. Er ordnet jede Zeile der Klasse zu, deren
    Schwerpunkt (der Mittelwert ihrer Trainingszeilen) euklidisch am nächsten liegt. `X` hat die Form `(n, d)`.
    `y` ist ein Array aus beliebigen ganzen Zahlen oder aus Zeichenketten. Ein zweiter Aufruf von `fit` ersetzt,
    was der erste gelernt hat. Gleiche Abstände kommen nicht vor.
    """,
)
class NearestCentroid:
    """The nearest centroid

    Write a classifier in the style of scikit-learn. It gives each row the class whose centroid, the mean of its
    training rows, is nearest in Euclidean distance. `X` has the shape `(n, d)`. `y` is an array of any whole
    numbers, or of strings. A second call of `fit` replaces what the first has learnt. There are no ties.
    """

    def fit(self, X, y):
        """Store the sorted labels as `classes_` and their centroids as the rows of `centroids_`. Return self."""
        self.classes_ = np.unique(y)
        self.centroids_ = np.array([X[y == label].mean(axis=0) for label in self.classes_])
        return self

    def predict(self, X):
        """Return the label for each row."""
        distances = ((X[:, None] - self.centroids_) ** 2).sum(axis=2)
        return self.classes_[distances.argmin(axis=1)]

    def score(self, X, y):
        """Return the share of rows that are predicted rightly."""
        return np.mean(self.predict(X) == y)


def clouds(rng, labels, n, features):
    """Training and test rows around one centre for each label, in classes of unequal size."""
    centres = rng.normal(size=(len(labels), features))

    def draw(rows):
        chosen = rng.permutation(np.arange(rows) % (len(labels) + 1) % len(labels))
        return (centres[chosen] + rng.normal(size=(rows, features))).round(3), np.array(labels)[chosen]

    return *draw(n), *draw(n + 1)


@NearestCentroid.cases("numbered classes", "nummerierte Klassen", weight=2)
def _(rng):
    yield clouds(rng, [0, 1], 5, 2)
    yield clouds(rng, [0, 1, 2, 3], 70, 5)


@NearestCentroid.cases("other labels", "andere Labels")
def _(rng):
    yield clouds(rng, [8, -1, 3], 30, 1)
    yield clouds(rng, ["owl", "cat", "heron"], 30, 3)


@NearestCentroid.steps(
    weights={"centroids_": 2, "predict": 2}, de={"fit returns self": "fit gibt self zurück"}
)
def _(answer, X, y, X_test, y_test):
    model = answer()
    yield "fit returns self", model.fit(X, y) is model
    yield "classes_", model.classes_
    yield "centroids_", model.centroids_
    yield "predict", model.predict(X_test)
    yield "predict", model.predict(X_test[:1])
    yield "score", model.score(X_test, y_test)
    model.fit(X_test[y_test != y[0]], y_test[y_test != y[0]])
    yield "centroids_", model.centroids_


@NearestCentroid.alternative
class row_by_row:
    def fit(self, X, y):
        self.classes_ = sorted(set(y))
        self.centroids_ = [X[y == label].sum(0) / (y == label).sum() for label in self.classes_]
        return self

    def predict(self, X):
        return [self.classes_[np.argmin([np.linalg.norm(x - c) for c in self.centroids_])] for x in X]

    def score(self, X, y):
        return sum(guess == label for guess, label in zip(self.predict(X), y, strict=True)) / len(y)


@NearestCentroid.mistake(
    en="You return the position of the nearest centroid. That is its label only if the classes are 0, 1, 2, …",
    de="Sie geben die Position des nächsten Schwerpunkts zurück. Sein Label ist das nur bei den Klassen 0, 1, 2, …",
)
class position_for_label(NearestCentroid):
    def predict(self, X):
        return np.searchsorted(self.classes_, super().predict(X))


@NearestCentroid.mistake(
    en="You choose the centroid that is farthest away.",
    de="Sie wählen den am weitesten entfernten Schwerpunkt.",
)
class farthest(NearestCentroid):
    def predict(self, X):
        return self.classes_[np.linalg.norm(X[:, None] - self.centroids_, axis=2).argmax(axis=1)]


@NearestCentroid.mistake(
    en="You add up the absolute differences. The Euclidean distance adds up their squares.",
    de="Sie summieren die Beträge der Differenzen. Der euklidische Abstand summiert ihre Quadrate.",
)
class manhattan(NearestCentroid):
    def predict(self, X):
        return self.classes_[np.abs(X[:, None] - self.centroids_).sum(axis=2).argmin(axis=1)]


@NearestCentroid.mistake(
    en="You count the right predictions, but the score is their share.",
    de="Sie zählen die richtigen Vorhersagen, gefragt ist aber ihr Anteil.",
)
class count_for_share(NearestCentroid):
    def score(self, X, y):
        return super().score(X, y) * len(y)


NearestCentroid.equivalent_mutant(
    ".sum(", ".mean(", reason="A common factor keeps the order of the distances."
)
NearestCentroid.equivalent_mutant(
    "np.array([X[y == label].mean(axis=0) for label in self.classes_])",
    "[X[y == label].mean(axis=0) for label in self.classes_]",
    reason="A list of rows counts as a matrix.",
)
