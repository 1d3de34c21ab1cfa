# # Neuronale Netze
#
# Von einem Klassifikator mit `fit` und `predict` über Schichten und einen Optimierer in NumPy bis zu Netzen in
# PyTorch.

# Ergänzen Sie jede Antwort und behalten Sie ihren Namen bei. Arbeiten Sie entweder im Notebook oder im Skript.
# Zur Selbstkontrolle führen Sie im Notebook die Zelle unter einer Aufgabe aus oder rufen in diesem Ordner
# `autograder check` auf.

import numpy as np


# ## Ein Klassifikator

# ### 1. Der nächste Schwerpunkt (4 Punkte)
#
# Schreiben Sie einen Klassifikator im Stil von scikit-learn. Er ordnet jede Zeile der Klasse zu, deren
# Schwerpunkt (der Mittelwert ihrer Trainingszeilen) euklidisch am nächsten liegt. `X` hat die Form `(n, d)`.
# `y` ist ein Array aus beliebigen ganzen Zahlen oder aus Zeichenketten. Ein zweiter Aufruf von `fit` ersetzt,
# was der erste gelernt hat. Gleiche Abstände kommen nicht vor.
#
# Nicht erlaubt: `sklearn.neighbors.NearestCentroid`. Lassen Sie die Argumente unverändert.

class NearestCentroid:
    def fit(self, X, y):
        """Store the sorted labels as `classes_` and their centroids as the rows of `centroids_`. Return self."""
        # Ihr Code hier
        raise NotImplementedError

    def predict(self, X):
        """Return the label for each row."""
        # Ihr Code hier
        raise NotImplementedError

    def score(self, X, y):
        """Return the share of rows that are predicted rightly."""
        # Ihr Code hier
        raise NotImplementedError


# ## Schichten
#
# Ein Vorwärtsschritt gibt seine Ausgabe und einen *Cache* zurück: alles, was Ihr Rückwärtsschritt braucht, in
# beliebiger Form. Der Rückwärtsschritt erhält diesen Cache und `dout`, den Gradienten des Verlusts nach der
# Ausgabe. Er gibt den Gradienten nach jeder Eingabe des Vorwärtsschritts zurück, in der Form dieser Eingabe.

# ### 2. Affine Schicht: vorwärts (1 Punkt)
#
# `x` hat die Form `(n, d1, …, dk)`. Machen Sie aus jedem der `n` Beispiele eine Zeile der Länge
# `d = d1 · … · dk`, und berechnen Sie `out` $= xw + b$ für `w` der Form `(d, m)` und `b` der Form `(m,)`. Geben
# Sie `out, cache` zurück.
#
# Lassen Sie die Argumente unverändert.

def affine_forward(x, w, b):
    # Ihr Code hier
    raise NotImplementedError


# ### 3. Affine Schicht: rückwärts (3 Punkte)
#
# `cache` stammt aus Ihrem `affine_forward`, und `dout` hat die Form `(n, m)`. Geben Sie `dx, dw, db` zurück.
#
# Lassen Sie die Argumente unverändert.

def affine_backward(dout, cache):
    # Ihr Code hier
    raise NotImplementedError


# ### 4. ReLU: vorwärts (1 Punkt)
#
# Berechnen Sie `out` $= \max(x, 0)$ elementweise, für ein Array beliebiger Form. Geben Sie `out, cache` zurück.
#
# Lassen Sie die Argumente unverändert.

def relu_forward(x):
    # Ihr Code hier
    raise NotImplementedError


# ### 5. ReLU: rückwärts (2 Punkte)
#
# `cache` stammt aus Ihrem `relu_forward`. Geben Sie `dx` zurück. Nehmen Sie bei $x = 0$ die Steigung 0.
#
# Lassen Sie die Argumente unverändert.

def relu_backward(dout, cache):
    # Ihr Code hier
    raise NotImplementedError


# ## Ein Optimierer

# ### 6. Ein Schritt von Adam (3 Punkte)
#
# `state` enthält die Arrays `"m"` und `"v"` in der Form von `w` und die Zahl `"t"` der bisherigen Schritte.
# Die vorgegebene Zeile erhöht $t$ um 1. Setzen Sie dann $m \leftarrow \beta_1 m + (1 - \beta_1) g$ und
# $v \leftarrow \beta_2 v + (1 - \beta_2) g^2$ mit dem Gradienten $g$ = `dw`, und schließlich
# $w \leftarrow w - \mathrm{lr} \cdot \hat m / (\sqrt{\hat v} + \varepsilon)$ mit $\hat m = m / (1 - \beta_1^t)$
# und $\hat v = v / (1 - \beta_2^t)$.
#
# Aktualisieren Sie `w`, `state` an Ort und Stelle (in place): Der Zustand nach dem Aufruf gehört zu Ihrem
# Ergebnis. Verändern Sie nur die Argumente, bei denen das verlangt ist.

def adam_step(w, dw, state, lr, beta1, beta2, eps):
    state["t"] += 1
    # Ihr Code hier
    raise NotImplementedError


# ## Netze in PyTorch
#
# Tensoren sind float32 auf der CPU. Benennen und ordnen Sie Ihre Schichten frei, und verwenden Sie Schichten,
# Funktionen oder eigene Parameter. Startwerte spielen keine Rolle: Die Prüfung setzt die Gewichte.

import torch
from torch import nn


# ### 7. Ein kleines Faltungsnetz (4 Punkte)
#
# Schreiben Sie ein `nn.Module`, das Bilder der Form `(n, in_channels, 8, 8)` in diesen Schritten auf Logits der
# Form `(n, num_classes)` abbildet:
#
# 1. eine 3×3-Faltung auf `channels` Kanäle, Batch-Normalisierung, ReLU und 2×2-Max-Pooling mit Schrittweite 2
# 2. dieselben vier Schritte noch einmal, auf `2 * channels` Kanäle
# 3. Abflachen in der Reihenfolge Kanal, Zeile, Spalte, dann Dropout einzelner Einträge mit Wahrscheinlichkeit `p`
# 4. eine lineare Schicht
#
# Die Faltungen haben Schrittweite 1 und einen Rand aus Nullen der Breite 1. Sie und die lineare Schicht haben je
# einen Bias. Die Batch-Normalisierung hat eine trainierbare Skalierung und Verschiebung und PyTorchs
# Voreinstellungen. Sie und das Dropout folgen `model.train()` und `model.eval()` wie PyTorchs eigene Schichten.
# Alle Gewichte sind trainierbar, und `n` kann 1 sein.

class SmallCNN(nn.Module):
    def __init__(self, in_channels, channels, num_classes, p):
        # Ihr Code hier
        raise NotImplementedError

    def forward(self, x):
        # Ihr Code hier
        raise NotImplementedError


# ### 8. Multi-Head-Attention (4 Punkte)
#
# Schreiben Sie ein `nn.Module` für Multi-Head-Attention. `query` hat die Form `(n, q, embed_dim)`, `key` und
# `value` haben `(n, k, embed_dim)`.
#
# 1. Schicken Sie jedes der drei durch eine eigene trainierbare affine Abbildung von `embed_dim` nach `embed_dim`,
#    mit Bias.
# 2. Zerlegen Sie die Merkmale in `num_heads` aufeinanderfolgende Blöcke der Größe $d$, einen je Kopf.
# 3. In jedem Kopf sind die Gewichte der Softmax von $Q K^\top / \sqrt{d}$ über die Keys, und das Ergebnis ist
#    das Produkt der Gewichte mit $V$.
# 4. Setzen Sie die Ergebnisse der Köpfe wieder nebeneinander und schicken Sie sie durch eine vierte solche
#    Abbildung.
#
# `mask` ist `None` oder ein boolescher Tensor der Form `(n, q, k)`, der `True` ist, wo eine Query einen Key sehen
# darf. Jeder andere Key erhält das Gewicht 0, und die übrigen summieren sich weiter zu 1. Jede Query darf
# mindestens einen Key sehen. Es gibt kein Dropout. Geben Sie das Paar aus der Ausgabe der Form
# `(n, q, embed_dim)` und den Gewichten der Form `(n, num_heads, q, k)` zurück. `n`, `q` und `num_heads` können
# jeweils 1 sein. Verwenden Sie nicht `nn.MultiheadAttention`.
#
# Nicht erlaubt: `torch.nn.functional.multi_head_attention_forward`.

class MultiHeadAttention(nn.Module):
    def __init__(self, embed_dim, num_heads):
        # Ihr Code hier
        raise NotImplementedError

    def forward(self, query, key, value, mask=None):
        # Ihr Code hier
        raise NotImplementedError


# ### 9. Training mit Mini-Batches (5 Punkte)
#
# Trainieren Sie das übergebene `model`, ausgehend von seinen Gewichten, `epochs` Epochen lang. Es gibt Logits
# zurück, kann Dropout und Batch-Normalisierung enthalten und in jedem der beiden Modi ankommen. `y` und `y_val`
# enthalten int64-Labels. In jeder Epoche:
#
# 1. Mischen Sie die Zeilen von `X` und `y` auf beliebige Weise neu und zerlegen Sie sie in Batches mit
#    `batch_size` Zeilen. Der letzte Batch enthält den Rest und wird ebenfalls verwendet.
# 2. Lassen Sie das Modell je Batch einmal im Trainingsmodus laufen und machen Sie ein Update auf der mittleren
#    Kreuzentropie des Batches. Verwenden Sie für den ganzen Lauf einen Adam-Optimierer, bis auf die Lernrate mit
#    PyTorchs Voreinstellungen.
# 3. Messen Sie dann im Auswertungsmodus die mittlere Kreuzentropie über alle Zeilen von `X_val` und `y_val`.
#    Trainieren Sie nie auf ihnen.
#
# Die Lernrate ist in den ersten beiden Epochen `lr` und wird nach jeder zweiten Epoche halbiert. Geben Sie ein
# Paar von Listen mit einer Zahl je Epoche zurück: die Trainings- und die Validierungsverluste. Der
# Trainingsverlust einer Epoche ist das Mittel über alle Zeilen von `X` des Verlusts, den jede in ihrem Batch vor
# dessen Update hatte.
#
# Lassen Sie die Daten unverändert. Die Zahlen, die Sie zurückgeben, müssen auf vier Nachkommastellen stimmen.

def train_classifier(model, X, y, X_val, y_val, lr, batch_size, epochs):
    # Ihr Code hier
    raise NotImplementedError


# ## Gradienten auf Papier
#
# Vektoren sind Spalten, und Indizes beginnen bei 1. Faktoren nebeneinander oder mit `@` dazwischen bilden ein
# Matrixprodukt. `⊙` (`\odot`) multipliziert elementweise, und auch eine Funktion eines Vektors wie $\sigma(z)$ wirkt
# elementweise. Schreiben Sie einfachen Text (`r"A^T (x - y)"`), NumPy (`r"A.T @ (x - y)"`) oder LaTeX, und lassen
# Sie das `r` stehen. Eine Summe ist `sum_k` oder `\sum_{k=1}^K`, und das Kronecker-Delta $\delta_{ij}$, das für
# $i = j$ gleich 1 und sonst 0 ist, schreiben Sie `delta_ij`.

# ### 10. Der Gradient des logistischen Verlusts (3 Punkte)
#
# Die $n$ Zeilen $x_i^\top$ von $X \in \mathbb{R}^{n \times d}$ haben die Labels $y \in \{0, 1\}^n$. Mit
# $p_i = \sigma(x_i^\top w)$ ist der Verlust $L(w) = -\frac{1}{n} \sum_{i=1}^n (y_i \ln p_i + (1-y_i) \ln(1-p_i))$.
# Geben Sie $\nabla L(w)$ als Spaltenvektor an, ausgedrückt durch $X$, $w$, $y$, $n$ und $\sigma$. Verwenden Sie die
# Matrixform, ohne Summe, Index oder Ableitungszeichen.

logistic_gradient = r""  # Ihre Antwort gehört zwischen die Anführungszeichen


# ### 11. Die Jacobi-Matrix von Softmax (3 Punkte)
#
# Für $z \in \mathbb{R}^K$ sei $s_i = e^{z_i} / \sum_{k=1}^K e^{z_k}$. Geben Sie $\partial s_i / \partial z_j$ für
# alle $i$ und $j$ an, ohne Ableitungszeichen. Sie dürfen $s$, $z$, $\delta_{ij}$ und eine Fallunterscheidung
# (`a if i = j else b`) verwenden.

softmax_jacobian = r""  # Ihre Antwort gehört zwischen die Anführungszeichen


# ### 12. Softmax und Kreuzentropie zusammen (4 Punkte)
#
# Es seien $s = \operatorname{softmax}(z)$ und $L = -\sum_{k=1}^K y_k \ln s_k$ mit $\sum_k y_k = 1$. Beweisen Sie
# $\partial L / \partial z_j = s_j - y_j$. Schreiben Sie eine Kette gleicher Ausdrücke, ohne Wörter und Pfeile, die
# mit `dL/dz_j =` beginnt und mindestens eine Form zwischen den beiden Seiten zeigt. Sie dürfen die Ableitungsregeln
# und die Jacobi-Matrix von Softmax verwenden. Eine Abkürzung wie `S = sum_k e^(z_k)` bekommt eine eigene Zeile.

# Ihre Kette gehört zwischen die Anführungszeichen: erster Ausdruck = nächster = ... = letzter
cross_entropy_proof = r"""

"""
