# # Logistische Regression: ein Praktikum
#
# Welche Setzlinge überleben? Sie bereinigen eine Tabelle, sehen, warum eine Gerade schlecht zu ihr passt, und
# trainieren einen Klassifikator. Die Daten sind erfunden.

# Ergänzen Sie jede Antwort und behalten Sie ihren Namen bei. Arbeiten Sie entweder im Notebook oder im Skript.
# Zur Selbstkontrolle führen Sie im Notebook die Zelle unter einer Aufgabe aus oder rufen in diesem Ordner
# `autograder check` auf.

# ## Die Daten
#
# `seedlings.csv` enthält die Nummer jedes Topfs (`pot`), sein Wasser in ml pro Tag (`water`), sein Licht in
# Stunden pro Tag (`light`) und ob der Setzling überlebt hat (`survived`).

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd


raw = pd.read_csv("seedlings.csv")
print(raw.head())


# ### 1. Bereinigen (3 Punkte)
#
# Erstellen Sie einen DataFrame mit allen vier Spalten. Einige Töpfe wurden doppelt eingetragen: Behalten Sie
# jeden einmal. Entfernen Sie die Zeilen, in denen ein Wert fehlt, und schreiben Sie 1 für `yes` und 0 für `no`.
#
# Die Reihenfolge der Zeilen zählt. Die Reihenfolge der Spalten ist beliebig. Der Index muss ab 0 zählen.

clean = ...  # Ihr Code hier


# ### 2. Eine Gerade durch Nullen und Einsen (2 Punkte)
#
# Passen Sie an `clean` die Gerade $\text{survived} \approx a \cdot \text{water} + b$ mit kleinsten Quadraten an.
# `line` ist das Paar `(a, b)`.
#
# Runden Sie nur, wenn die Aufgabe es verlangt.

line = ...  # Ihr Code hier


# ### 3. Keine Wahrscheinlichkeit (1 Punkt)
#
# Welchen Wert sagt Ihre Gerade für einen Topf mit 120 ml Wasser vorher?
#
# Runden Sie nur, wenn die Aufgabe es verlangt.

flooded = ...  # Ihr Code hier


# ### 4. Die Gerade im Bild (2 Punkte)
#
# Zeichnen Sie `survived` über `water` als Punkte, dazu Ihre Gerade von 0 bis 120 ml. Beschriften Sie die Achsen.
#
# Zeichnen Sie in der Funktion mit Matplotlib. Das Bild wird von Hand bewertet.

def draw_line():
    # Ihr Code hier
    raise NotImplementedError


# ## Die logistische Kurve
#
# Die Kurve $f(x) = M / (1 + e^{-k(x - \mu)})$ mit $M > 0$ und $k > 0$ bleibt beschränkt, eine Gerade nicht.

# ### 5. Der Parameter M (1 Punkt)
#
# Was ist $M$?
#
# - **(a)** der Wert bei $x = \mu$
# - **(b)** die größte Steigung
# - **(c)** der Wert, dem sich die Kurve für große $x$ nähert
#
# Wählen Sie eine Option.

meaning_of_m = ""  # Ein Buchstabe, etwa "a"


# ### 6. Der Parameter k (1 Punkt)
#
# Was geschieht, wenn $k$ verdoppelt wird?
#
# - **(a)** Die Steigung in der Mitte verdoppelt sich.
# - **(b)** Die Mitte rückt nach links.
# - **(c)** Die Kurve wird doppelt so hoch.
#
# Wählen Sie eine Option.

meaning_of_k = ""  # Ein Buchstabe, etwa "a"


# ### 7. Der Parameter μ (1 Punkt)
#
# Was gilt bei $x = \mu$?
#
# - **(a)** $f(x) = 0$
# - **(b)** $f(x) = M/2$
# - **(c)** Die Kurve ist am steilsten.
# - **(d)** Die Kurve hat ihr Maximum.
#
# Wählen Sie alle richtigen Optionen. Eine falsche kostet Punkte dieser Aufgabe, bis hinab auf null.

meaning_of_mu = ""  # Buchstaben, etwa "a, b"


# ### 8. Die Länge von w (1 Punkt)
#
# In $\sigma(w^\top x + b)$ werden $w$ und $b$ mit 10 multipliziert, $\|w\|$ wächst also. Was ändert sich?
#
# - **(a)** die Lage der Entscheidungsgrenze
# - **(b)** wie schnell sich die Wahrscheinlichkeit an ihr ändert
# - **(c)** die Genauigkeit
# - **(d)** die Kreuzentropie
#
# Wählen Sie alle richtigen Optionen. Eine falsche kostet Punkte dieser Aufgabe, bis hinab auf null.

meaning_of_norm = ""  # Buchstaben, etwa "a, b"


# ### 9. Warum eine Wahrscheinlichkeit? (3 Punkte)
#
# Der Wert $\hat y = w^\top x + b$ kann jede Zahl sein. Erklären Sie, warum sich $\sigma(\hat y)$ als
# Wahrscheinlichkeit lesen lässt.
#
# Ihre Antwort wird von Hand bewertet. Formeln stehen zwischen Dollarzeichen.

# Ihre Antwort steht zwischen den Anführungszeichen.
why_probability = r"""

"""


# ## Mehrere Klassen und die Überraschung

# ### 10. Ein Wert für jede Klasse (2 Punkte)
#
# `X` hat die Form `(n, d)`. Zeile `k` von `W`, Form `(K, d)`, und `b[k]` sind Gewichte und Bias der Klasse `k`.
# Geben Sie für jede Zeile und Klasse den linearen Wert zurück, in der Form `(n, K)`.
#
# Lassen Sie die Argumente unverändert.

def decision_function(X, W, b):
    # Ihr Code hier
    raise NotImplementedError


# ### 11. Die Entscheidung (1 Punkt)
#
# Geben Sie für jede Zeile von `X` die Klasse mit dem größten Wert zurück. Gleiche Werte kommen nicht vor.
#
# Lassen Sie die Argumente unverändert.

def predict_class(X, W, b):
    # Ihr Code hier
    raise NotImplementedError


# ### 12. One-Hot-Kodierung (2 Punkte)
#
# `y` ist ein Array aus `n` Klassen von 0 bis `K - 1`, nicht jede muss vorkommen. Geben Sie ein Array der Form
# `(n, K)` zurück, mit einer 1 bei der Klasse jeder Zeile und sonst 0.
#
# Lassen Sie die Argumente unverändert.

def one_hot(y, K):
    # Ihr Code hier
    raise NotImplementedError


# ### 13. Überraschung in Bit und Nat (2 Punkte)
#
# Ein Ereignis der Wahrscheinlichkeit $p > 0$ überrascht um $-\log p$. Berechnen Sie das elementweise, mit der Basis
# 2 für `unit="bit"` und mit der Basis $e$ für `unit="nat"`.
#
# Lassen Sie die Argumente unverändert.

def surprise(p, unit):
    # Ihr Code hier
    raise NotImplementedError


# ## Ein Klassifikator

# ### 14. Die Entscheidungsgrenze (3 Punkte)
#
# Zeichnen Sie die Zeilen von `X`, Form `(n, 2)`, als Punkte, in einer Farbe für jede der Klassen 0 und 1 in `y`.
# Zeichnen Sie die Grenze $w^\top x + b = 0$ als Linie; sie ist nicht senkrecht. Beschriften Sie beide Achsen.
#
# Lassen Sie die Argumente unverändert.

def draw_boundary(X, y, w, b):
    # Ihr Code hier
    raise NotImplementedError


# ### 15. Die Setzlinge des nächsten Jahres (4 Punkte)
#
# Die DataFrames `X_train` und `X_test` haben die Spalten `water` und `light`. Trainieren Sie eine
# logistische Regression, und geben Sie für jede Zeile von `X_test` 0 oder 1 zurück. Tipp: Standardisieren Sie
# die Spalten zuerst.
#
# Sagen Sie für jede Testzeile eine Klasse vorher. Anteil der Punkte nach `accuracy` auf einer verborgenen
# Testmenge: ≥ 0.68: 50%, ≥ 0.83: 100%.

def predict_survival(X_train, y_train, X_test):
    # Ihr Code hier
    raise NotImplementedError
