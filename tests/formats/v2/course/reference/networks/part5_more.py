import matplotlib.pyplot as plt
import pandas as pd

from autograder.authoring import Section, choice, data, exercise, formula, manual, plot, predictor, variable

train, test = data("train.csv"), data("test.csv", hidden=True)
section = Section("More kinds", setup="import matplotlib.pyplot as plt\nimport pandas as pd")

convex = choice(points=1, en="Convexity\n\nWhich is convex?", options=["$x^2$", "$x^3$"], right="a")
why = manual(points=2, en="Why?\n\nExplain.", rubric={"names the curvature": 2})
gradient = formula("2 X^T X w", points=1, variables={"X": "matrix(n, d)", "w": "vector(d)"}, en="A gradient\n\nOf $|Xw|^2$.")


@variable(points=1)
def positives():
    """The positive rows

    Keep the rows of `train.csv` with the label 1.
    """
    return pd.read_csv(train).query("label == 1").reset_index(drop=True)


@exercise(points=2)
class Tally:
    """A running sum

    `add` returns the sum so far.
    """

    total = 0

    def add(self, x):
        self.total += x
        return self.total


Tally.cases(lambda rng: [int(rng.integers(2, 99))])


@Tally.steps
def _(answer, x):
    tally = answer()
    yield "first", tally.add(x)
    yield "second", tally.add(1)


@plot(points=1)
def draw(values):
    """A line

    Draw the values over 0, 1, 2.
    """
    plt.plot(values)


draw.cases(lambda rng: [rng.uniform(size=3).round(2)])


@draw.steps
def _(answer, values):
    yield "the line", answer(values).lines


@predictor(train=train, test=test, target="label", metric="accuracy", thresholds={0.9: 1})
def predict(X_train, y_train, X_test):
    """Predicting

    Predict the labels.
    """
    return X_test["x"] > 0
