import numpy as np

from autograder.authoring import Section, exercise, formula

title = Section(
    en="Errors and slopes\n\nA small assignment to start from.",
    de="Fehler und Steigungen\n\nEine kleine Aufgabe für den Anfang.",
    setup="import numpy as np",
)

error_slope = formula(
    "2(w - 3)",
    points=1,
    variables={"w": "real"},
    forbid=["derivative"],
    en="The slope of a squared error\n\nWork out the derivative of $(w - 3)^2$ with respect to $w$.",
    de="Die Steigung eines quadratischen Fehlers\n\nBerechnen Sie die Ableitung von $(w - 3)^2$ nach $w$.",
)
error_slope.mistake(
    "inner_constant_lost",
    "2w",
    en="That is the slope of $w^2$. The chain rule keeps the inner function as it is.",
    de="Das ist die Steigung von $w^2$. Die Kettenregel lässt die innere Funktion stehen.",
)


@exercise(points=2, de="Mittlerer quadratischer Fehler\n\nBerechnen Sie ihn für zwei Arrays der Form `(n,)`.")
def mean_squared_error(prediction, target):
    """Mean squared error

    Compute it for two arrays of shape `(n,)`.
    """
    return np.mean((prediction - target) ** 2)


@mean_squared_error.cases
def _(rng):
    for n in (2, 1, 20):
        yield rng.normal(size=n).round(1), rng.normal(size=n).round(1)


@mean_squared_error.mistake(
    en="You add the squared errors up. The task asks for their mean.",
    de="Sie addieren die quadratischen Fehler. Verlangt ist ihr Mittelwert.",
)
def sum_for_mean(prediction, target):
    return np.sum((prediction - target) ** 2)
