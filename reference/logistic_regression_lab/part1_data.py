import numpy as np
import pandas as pd

from autograder.authoring import Section, data, demo, manual, variable

title = Section(
    en="""Logistic regression: a lab

    Which seedlings survive? You clean a table, see why a straight line suits it badly, and train a classifier.
    The data are invented.
    """,
    de="""Logistische Regression: ein Praktikum

    Welche Setzlinge überleben? Sie bereinigen eine Tabelle, sehen, warum eine Gerade schlecht zu ihr passt, und
    trainieren einen Klassifikator. Die Daten sind erfunden.
    """,
)

seedlings = data("seedlings.csv")

section = Section(
    en="""The data

    `seedlings.csv` has the number of each `pot`, its `water` in ml a day, its `light` in hours a day, and whether
    the seedling `survived`.
    """,
    de="""Die Daten

    `seedlings.csv` enthält die Nummer jedes Topfs (`pot`), sein Wasser in ml pro Tag (`water`), sein Licht in
    Stunden pro Tag (`light`) und ob der Setzling überlebt hat (`survived`).
    """,
    setup="import matplotlib.pyplot as plt\nimport numpy as np\nimport pandas as pd",
)
demo('raw = pd.read_csv("seedlings.csv")\nprint(raw.head())')


@variable(
    points=3,
    ignore_column_order=True,
    de="""Bereinigen

    Erstellen Sie einen DataFrame mit allen vier Spalten. Einige Töpfe wurden doppelt eingetragen: Behalten Sie
    jeden einmal. Entfernen Sie die Zeilen, in denen ein Wert fehlt, und schreiben Sie 1 für `yes` und 0 für `no`.
    """,
)
def clean():
    """Cleaning

    Make a DataFrame with all four columns. Some pots were entered twice: keep each once. Drop the rows in which a
    value is missing, and write 1 for `yes` and 0 for `no`.
    """
    table = pd.read_csv(seedlings).drop_duplicates().dropna().reset_index(drop=True)
    return table.assign(survived=table["survived"].map({"no": 0, "yes": 1}))


@clean.mistake(
    en="Some pots are still in the table twice.", de="Einige Töpfe stehen noch doppelt in der Tabelle."
)
def duplicates_kept():
    table = pd.read_csv(seedlings).dropna().reset_index(drop=True)
    return table.assign(survived=table["survived"].map({"no": 0, "yes": 1}))


@clean.mistake(
    en="A missing value is not 0: drop its row.",
    de="Ein fehlender Wert ist nicht 0: Entfernen Sie seine Zeile.",
)
def filled_with_zero():
    table = pd.read_csv(seedlings).drop_duplicates().fillna(0).reset_index(drop=True)
    return table.assign(survived=table["survived"].map({"no": 0, "yes": 1}))


@variable(
    points=2,
    de=r"""Eine Gerade durch Nullen und Einsen

    Passen Sie an `clean` die Gerade $\text{survived} \approx a \cdot \text{water} + b$ mit kleinsten Quadraten an.
    `line` ist das Paar `(a, b)`.
    """,
)
def line():
    r"""A line through zeros and ones

    Fit the line $\text{survived} \approx a \cdot \text{water} + b$ to `clean` by least squares. `line` is the pair
    `(a, b)`.
    """
    return np.polyfit(clean["water"], clean["survived"], 1)


@line.mistake(en="The slope comes first.", de="Die Steigung kommt zuerst.")
def intercept_first():
    return np.polyfit(clean["water"], clean["survived"], 1)[::-1]


@line.mistake(
    en="You predict the water from the survival. It should be the other way round.",
    de="Sie sagen das Wasser aus dem Überleben vorher. Gefragt ist die andere Richtung.",
)
def axes_swapped():
    return np.polyfit(clean["survived"], clean["water"], 1)


@variable(
    points=1,
    de="""Keine Wahrscheinlichkeit

    Welchen Wert sagt Ihre Gerade für einen Topf mit 120 ml Wasser vorher?
    """,
)
def flooded():
    """Not a probability

    Which value does your line predict for a pot with 120 ml of water?
    """
    return line[0] * 120 + line[1]


draw_line = manual(
    points=2,
    plot=True,
    en="""The line in a picture

    Draw `survived` against `water` as points, and your line from 0 to 120 ml. Label the axes.
    """,
    de="""Die Gerade im Bild

    Zeichnen Sie `survived` über `water` als Punkte, dazu Ihre Gerade von 0 bis 120 ml. Beschriften Sie die Achsen.
    """,
    rubric={"shows the points and the line": 1, "labels both axes": 1},
)
