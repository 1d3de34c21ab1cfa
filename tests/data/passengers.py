"""A small sheet on a table of invented passengers, and right answers to it."""

import numpy as np

from tests.authoring.courses import make_course

HEADER = """
import numpy as np
import pandas as pd

import helpers
from autograder.authoring import *

passengers = data("train.csv")
ports = data("extra") / "ports.txt"
data("helpers.py")
holdout = data("extra/test.csv", hidden=True)
"""
HELPERS = """from pathlib import Path


def first_port():
    return (Path(__file__).parent / "extra" / "ports.txt").read_text().split()[0]
"""
EXERCISES = """
@variable(points=2, en="Cleaning", de="Bereinigen")
def clean():
    table = pd.read_csv(passengers)
    return table.dropna().reset_index(drop=True)


@clean.mistake(en="Drop them, do not fill them.", de="Entfernen, nicht füllen.", credit=0.25)
def filled():
    return pd.read_csv(passengers).fillna({"age": 0})


@variable(points=1, en="Mean age", de="Mittleres Alter")
def mean_age():
    return clean["age"].mean()


@mean_age.alternative
def by_hand():
    return sum(clean["age"]) / len(clean)


@mean_age.mistake(en="These are months.", de="Das sind Monate.")
def months():
    return mean_age * 12


@variable(points=1, en="Port", de="Hafen")
def port():
    return helpers.first_port()


@exercise(points=1, en="Fare", de="Preis")
def fare_of(row):
    return pd.read_csv("train.csv")["fare"][row] + len(ports.read_text())


@fare_of.cases
def _(rng):
    for _ in range(4):
        yield int(rng.integers(60))
"""
IMPORTS = "import numpy as np\nimport pandas as pd\nimport helpers\n"
RIGHT = {
    "clean": 'clean = pd.read_csv("train.csv").dropna().reset_index(drop=True)',
    "mean_age": "mean_age = clean.age.mean()",
    "port": "port = helpers.first_port()",
    "fare_of": 'def fare_of(row):\n    return pd.read_csv("train.csv").fare[row] + len(open("extra/ports.txt").read())',
}


def script(**answers):
    return IMPORTS + "\n\n".join((RIGHT | answers).values()) + "\n"


def table(seed, rows):
    rng = np.random.default_rng(seed)
    lines = ["name,age,fare,survived"]
    for row in range(rows):
        age = "" if row % 7 == 3 else f"{rng.uniform(1, 80):.1f}"
        fare = rng.uniform(5, 100)
        lines.append(f"p{seed}-{row},{age},{fare:.2f},{int(fare + rng.normal(0, 10) > 55)}")
    return "\n".join(lines) + "\n"


def write_course(folder, *parts, libraries="numpy, pandas"):
    reference = folder / "reference" / "sheet"
    (reference / "extra").mkdir(parents=True, exist_ok=True)
    (reference / "train.csv").write_text(table(1, 200))
    (reference / "extra" / "test.csv").write_text(table(2, 200))
    (reference / "extra" / "ports.txt").write_text("Cherbourg Queenstown\n")
    return make_course(folder, *(parts or [EXERCISES]), header=HEADER, helpers=HELPERS, libraries=libraries)


PREDICTING = """
@predictor(train=passengers, test=holdout, target="survived", metric="accuracy",
           thresholds={0.7: 1, 0.8: 2}, en="P", de="P")
def predict(X_train, y_train, X_test):
    return X_test["fare"] > X_train["fare"].groupby(y_train).mean().mean()


@predict.mistake(en="The other way round.", de="Andersherum.")
def reversed_rule(X_train, y_train, X_test):
    return ~predict(X_train, y_train, X_test)


contest = predictions(labels=holdout, target="survived", id_column="name", metric="f1",
                      thresholds={0.8: 3}, en="C", de="C")
"""
PREDICT = "def predict(X, y, test):\n    return (test.fare > 55).astype(int)\n"


def predictions_file():
    rows = [line.split(",") for line in table(2, 200).splitlines()[1:]]
    return "name,survived\n" + "".join(f"{row[0]},{int(float(row[2]) > 55)}\n" for row in rows)
