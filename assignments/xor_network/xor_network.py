# # Gradientenabstieg und ein Netz für XOR
#
# Keine Gerade trennt die beiden Klassen von XOR. Sie beginnen mit dem Gradientenabstieg von Hand und enden
# bei einem kleinen Netz, das die Klassen trennt.

# Ergänzen Sie jede Antwort und behalten Sie ihren Namen bei. Arbeiten Sie entweder im Notebook oder im Skript.
# Zur Selbstkontrolle führen Sie im Notebook die Zelle unter einer Aufgabe aus oder rufen in diesem Ordner
# `autograder check` auf.

import numpy as np


# ### 1. Die größte Lernrate (1 Punkt)
#
# Der Gradientenabstieg auf $f(w) = a w^2$ mit $a > 0$ macht den Schritt $w \to w - \eta f'(w)$. Er konvergiert
# genau dann von jedem Start aus, wenn $0 < \eta < c$ gilt. Schreiben Sie $c$ als Formel in $a$ zwischen die
# Anführungszeichen.

largest_rate = r""  # Ihre Antwort gehört zwischen die Anführungszeichen


# ### 2. Der Gradient des quadratischen Fehlers (2 Punkte)
#
# `X` hat die Form `(n, d)`, `y` die Form `(n,)` und `w` die Form `(d,)`. Geben Sie den Gradienten von
# $L(w) = \frac{1}{n} \sum_i (x_i \cdot w - y_i)^2$ in der Form `(d,)` zurück.
#
# Lassen Sie die Argumente unverändert.

def mse_gradient(X, y, w):
    # Ihr Code hier
    raise NotImplementedError


# ### 3. Gradientenabstieg (2 Punkte)
#
# Beginnen Sie bei `w`, machen Sie `steps` Schritte mit der Lernrate `lr` auf demselben $L$ und geben Sie die
# letzten Gewichte zurück. `steps` kann 0 sein.
#
# Lassen Sie die Argumente unverändert.

def gradient_descent(X, y, w, lr, steps):
    # Ihr Code hier
    raise NotImplementedError


# ## Eine verborgene Schicht
#
# Ihre Aktivierung ist $\tanh(u) = \frac{e^u - e^{-u}}{e^u + e^{-u}}$. Tensoren sind float32 auf der CPU.

import torch
from torch import nn


# ### 4. Die Steigung von tanh (2 Punkte)
#
# Beweisen Sie $\tanh'(x) = 1 - \tanh(x)^2$ aus der Definition, als eine Kette gleicher Ausdrücke ohne Wörter:
# `tanh'(x) = d/dx (...) = ...`. Zeigen Sie mindestens eine Form zwischen den beiden Seiten mit
# ausgeschriebenem $\tanh$.

# Ihre Kette gehört zwischen die Anführungszeichen: erster Ausdruck = nächster = ... = letzter
tanh_prime_proof = r"""

"""


# ### 5. Zufällige Startgewichte (2 Punkte)
#
# Verborgene Einheiten mit gleichen Startgewichten bleiben für immer gleich. Geben Sie bei jedem Aufruf ein neues
# zufälliges NumPy-Array der Form `(outputs, inputs)` zurück. Seine Einträge sind unabhängig, mit Erwartungswert
# 0 und Varianz `1 / inputs`. Die Verteilung wählen Sie selbst, und Sie dürfen das Gezogene standardisieren.

def initial_weights(inputs, outputs):
    # Ihr Code hier
    raise NotImplementedError


# ### 6. Ein zweischichtiges Netz (3 Punkte)
#
# Schreiben Sie ein `nn.Module`, das $W_2 \tanh(W_1 x + b_1) + b_2$ berechnet, mit `hidden_dim` verborgenen
# Einheiten. Es bildet die Form `(n, input_dim)` auf Logits der Form `(n, output_dim)` ab. Alle Gewichte und
# Biases sind trainierbar, ihre Startwerte beliebig.

class TwoLayerNetwork(nn.Module):
    def __init__(self, input_dim, hidden_dim, output_dim):
        # Ihr Code hier
        raise NotImplementedError

    def forward(self, x):
        # Ihr Code hier
        raise NotImplementedError


# ## Training auf XOR
#
# Die Punkte von `X`, in der Form `(n, 2)`, liegen in vier getrennten Wolken an den Ecken eines Quadrats, das um
# einen beliebigen Winkel gedreht ist. Gegenüberliegende Wolken haben dieselbe Klasse. `y` enthält die
# int64-Labels 0 und 1 in der Form `(n,)`.

# ### 7. Ein Netz trainieren (3 Punkte)
#
# Trainieren Sie das übergebene `model`, das Logits der Form `(n, 2)` zurückgibt, mit einfachem SGD auf der
# mittleren Kreuzentropie: ausgehend von seinen Gewichten, mit einem Update je Epoche auf allen Daten, ohne
# Momentum und Weight Decay. Greifen Sie über `model.parameters()` auf die Gewichte zu. Geben Sie eine Liste mit
# dem Verlust jeder Epoche zurück, gemessen vor ihrem Update.
#
# Lassen Sie die Daten unverändert. Die Zahlen, die Sie zurückgeben, müssen auf vier Nachkommastellen stimmen.

def train_network(model, X, y, lr, epochs):
    # Ihr Code hier
    raise NotImplementedError


# ### 8. XOR lernen (3 Punkte)
#
# Geben Sie ein trainiertes `nn.Module` zurück, das `(n, 2)` auf Logits der Form `(n, 2)` abbildet. Seine
# mittlere Kreuzentropie auf den etwa 100 Punkten darf nach höchstens 10 s Rechenzeit nicht über 0,1 nat liegen.
# Netz, Optimierer und Start wählen Sie selbst. Nehmen Sie mindestens 8 verborgene Einheiten: Kleinere Netze
# bleiben oft in einem lokalen Minimum stecken.
#
# Ihr Modell wird im Auswertungsmodus beurteilt. Es muss seine Ausgaben aus gelernten Gewichten berechnen und
# darf sie nicht in den Daten nachschlagen.

def fit_xor(X, y):
    # Ihr Code hier
    raise NotImplementedError
