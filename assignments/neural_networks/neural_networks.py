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


# ## Gradienten auf Papier
#
# Vektoren sind Spalten, und Indizes beginnen bei 1. Faktoren nebeneinander oder mit `@` dazwischen bilden ein
# Matrixprodukt. `⊙` (`\odot`) multipliziert elementweise, und auch eine Funktion eines Vektors wie $\sigma(z)$ wirkt
# elementweise. Schreiben Sie einfachen Text (`r"A^T (x - y)"`), NumPy (`r"A.T @ (x - y)"`) oder LaTeX, und lassen
# Sie das `r` stehen. Eine Summe ist `sum_k` oder `\sum_{k=1}^K`, und das Kronecker-Delta $\delta_{ij}$, das für
# $i = j$ gleich 1 und sonst 0 ist, schreiben Sie `delta_ij`.

# ### 7. Der Gradient des logistischen Verlusts (3 Punkte)
#
# Die $n$ Zeilen $x_i^\top$ von $X \in \mathbb{R}^{n \times d}$ haben die Labels $y \in \{0, 1\}^n$. Mit
# $p_i = \sigma(x_i^\top w)$ ist der Verlust $L(w) = -\frac{1}{n} \sum_{i=1}^n (y_i \ln p_i + (1-y_i) \ln(1-p_i))$.
# Geben Sie $\nabla L(w)$ als Spaltenvektor an, ausgedrückt durch $X$, $w$, $y$, $n$ und $\sigma$. Verwenden Sie die
# Matrixform, ohne Summe, Index oder Ableitungszeichen.

logistic_gradient = r""  # Ihre Antwort gehört zwischen die Anführungszeichen


# ### 8. Die Jacobi-Matrix von Softmax (3 Punkte)
#
# Für $z \in \mathbb{R}^K$ sei $s_i = e^{z_i} / \sum_{k=1}^K e^{z_k}$. Geben Sie $\partial s_i / \partial z_j$ für
# alle $i$ und $j$ an, ohne Ableitungszeichen. Sie dürfen $s$, $z$, $\delta_{ij}$ und eine Fallunterscheidung
# (`a if i = j else b`) verwenden.

softmax_jacobian = r""  # Ihre Antwort gehört zwischen die Anführungszeichen


# ### 9. Softmax und Kreuzentropie zusammen (4 Punkte)
#
# Es seien $s = \operatorname{softmax}(z)$ und $L = -\sum_{k=1}^K y_k \ln s_k$ mit $\sum_k y_k = 1$. Beweisen Sie
# $\partial L / \partial z_j = s_j - y_j$. Schreiben Sie eine Kette gleicher Ausdrücke, ohne Wörter und Pfeile, die
# mit `dL/dz_j =` beginnt und mindestens eine Form zwischen den beiden Seiten zeigt. Sie dürfen die Ableitungsregeln
# und die Jacobi-Matrix von Softmax verwenden. Eine Abkürzung wie `S = sum_k e^(z_k)` bekommt eine eigene Zeile.

# Ihre Kette gehört zwischen die Anführungszeichen: erster Ausdruck = nächster = ... = letzter
cross_entropy_proof = r"""

"""
