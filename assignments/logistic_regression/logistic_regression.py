# # Logistische Regression
#
# Von der Sigmoidfunktion und den Odds (Chancen) über NumPy bis zum trainierten Klassifikator in PyTorch.

# Ergänzen Sie jede Antwort und behalten Sie ihren Namen bei. Arbeiten Sie entweder im Notebook oder im Skript.
# Zur Selbstkontrolle führen Sie im Notebook die Zelle unter einer Aufgabe aus oder rufen in diesem Ordner
# `autograder check` auf.

# ## Formeln und Werte
#
# Wir schreiben $\sigma(x) = \frac{1}{1+e^{-x}}$ für die Sigmoidfunktion,
# $\operatorname{odds}(p) = \frac{p}{1-p}$ für die Odds (Chancen) und
# $\operatorname{logit}(p) = \ln \operatorname{odds}(p)$.
# Überall sind $x$ und $y$ reell, es gilt $0 < p < 1$, und `log` bedeutet $\ln$.
#
# Schreiben Sie jede Antwort zwischen die Anführungszeichen, als einfachen Text (`r"3x^2/(1+x)"`) oder in
# LaTeX (`r"\frac{3x^2}{1+x}"`). Lassen Sie das `r` stehen: Es schützt die Backslashes. Für $\sigma$ können
# Sie `sigma` tippen. Auch Python-Zahlen und SymPy-Ausdrücke zählen. Geben Sie exakte Werte an, keine
# gerundeten. *Rechenzeichen* sind `+ - * / :` und Potenzen. Die Rückmeldung zeigt, wie Ihre Antwort gelesen
# wurde.

# ### 1. Die Sigmoidfunktion bei −x (1 Punkt)
#
# Schreiben Sie $\sigma(-x)$ als Formel in $x$, ohne $\sigma$ zu verwenden.

sigma_neg = r""  # Ihre Antwort gehört zwischen die Anführungszeichen


# ### 2. Die Ableitung der Sigmoidfunktion (2 Punkte)
#
# Berechnen Sie $\sigma'(x)$. Ihre Formel darf weder $\sigma$ noch ein Ableitungszeichen enthalten.

sigma_prime = r""  # Ihre Antwort gehört zwischen die Anführungszeichen


# ### 3. Die Steigung bei 0 (1 Punkt)
#
# Wie groß ist $\sigma'(0)$? Verwenden Sie nur Zahlen und Rechenzeichen.

sigma_prime_at_zero = r""  # Ihre Antwort gehört zwischen die Anführungszeichen


# ### 4. Die Odds einer fairen Münze (1 Punkt)
#
# Wie groß sind die Odds eines Ereignisses mit der Wahrscheinlichkeit $p = 0{,}5$? Verwenden Sie nur Zahlen
# und Rechenzeichen.

odds_at_half = r""  # Ihre Antwort gehört zwischen die Anführungszeichen


# ### 5. Die Odds einer Sechs (1 Punkt)
#
# Wie groß sind die Odds, mit einem fairen Würfel eine Sechs zu werfen? Verwenden Sie nur Zahlen und
# Rechenzeichen.

odds_of_six = r""  # Ihre Antwort gehört zwischen die Anführungszeichen


# ### 6. tanh als Sigmoidfunktion (1 Punkt)
#
# Drücken Sie $\tanh(x) = \frac{e^x-e^{-x}}{e^x+e^{-x}}$ allein durch $\sigma$ und Rechenzeichen aus, ohne
# e-Funktion.

tanh_via_sigma = r""  # Ihre Antwort gehört zwischen die Anführungszeichen


# ### 7. Die Steigung der Entropie (1 Punkt)
#
# Eine Münze, die mit Wahrscheinlichkeit $p$ Kopf zeigt, hat die Entropie
# $H(p) = -p \ln p - (1-p) \ln(1-p)$. Berechnen Sie $H'(p)$. Ihre Formel darf weder $H$ noch ein
# Ableitungszeichen enthalten.

entropy_slope = r""  # Ihre Antwort gehört zwischen die Anführungszeichen


# ## Beweise
#
# Schreiben Sie jeden Beweis als eine Kette gleicher Ausdrücke, die von einer Seite der Behauptung zur
# anderen führt, in beliebiger Richtung, ohne Wörter und Pfeile:
#
# ```python
# beispiel = r'''
# (a+b)^2 = (a+b)(a+b)
#         = a^2 + ab + ba + b^2
#         = a^2 + 2ab + b^2
# '''
# ```
#
# Eine Liste von Zeichenketten geht auch, ebenso LaTeX. Eine Ableitung tippen Sie als `sigma'(x)` oder
# `d/dx (...)`.
#
# Jeder Schritt muss stimmen, und keiner darf die Behauptung selbst benutzen. Immer erlaubt sind
# Termumformungen, die Rechenregeln für $\exp$ und $\ln$ sowie
# $\sigma(u) = \frac{1}{1+e^{-u}} = \frac{e^u}{1+e^u}$.

# ### 8. Die Symmetrie der Sigmoidfunktion (3 Punkte)
#
# Beweisen Sie $\sigma(-x) = 1 - \sigma(x)$. Zeigen Sie außer den beiden Seiten mit ausgeschriebenem $\sigma$
# mindestens eine Zwischenform. Tipp: Erweitern Sie den Bruch mit $e^{-x}$.

# Ihre Kette gehört zwischen die Anführungszeichen: erster Ausdruck = nächster = ... = letzter
sigma_neg_proof = r"""

"""


# ### 9. Die Ableitung, durch die Sigmoidfunktion ausgedrückt (3 Punkte)
#
# Beweisen Sie $\sigma'(x) = \sigma(x)\,\sigma(-x)$. Sie dürfen die Ableitungsregeln und
# $\sigma(-x) = 1 - \sigma(x)$ verwenden und auch bei $\sigma(x)(1-\sigma(x))$ enden. Zeigen Sie außer den
# beiden Seiten mit ausgeschriebenem $\sigma$ mindestens eine Zwischenform. Tipp: Wenden Sie die
# Quotientenregel an und teilen Sie dann durch $\sigma(-x)$; auch eine Kette von $\sigma'(x)/\sigma(-x)$ zu
# $\sigma(x)$ zählt.

# Ihre Kette gehört zwischen die Anführungszeichen: erster Ausdruck = nächster = ... = letzter
sigma_prime_proof = r"""

"""


# ### 10. Die Sigmoidfunktion kehrt den Logit um (2 Punkte)
#
# Beweisen Sie aus den Definitionen $\sigma(\operatorname{logit}(p)) = p$. Zeigen Sie außer der linken Seite
# mit ausgeschriebenem $\sigma$ und $\operatorname{logit}$ mindestens eine Zwischenform.

# Ihre Kette gehört zwischen die Anführungszeichen: erster Ausdruck = nächster = ... = letzter
sigma_logit_proof = r"""

"""


# ### 11. Softmax mit zwei Klassen (2 Punkte)
#
# Bei zwei Scores $x$ und $y$ ist Softmax eine Sigmoidfunktion: Beweisen Sie
# $\frac{e^x}{e^x+e^y} = \sigma(x-y)$. Die Definition von $\sigma$ muss in Ihrer Kette zu sehen sein.

# Ihre Kette gehört zwischen die Anführungszeichen: erster Ausdruck = nächster = ... = letzter
softmax_two_proof = r"""

"""


# ## Funktionen in NumPy
#
# Eine *elementweise* Funktion nimmt eine Python-Zahl oder ein float64-Array beliebiger Form und behält diese
# Form bei. Ergebnisse müssen auf $10^{-6}$ genau sein. Sie dürfen Ihre früheren Antworten verwenden.
# Warnungen von NumPy kosten nichts, `nan` aber schon: Die Lehrbuchformeln laufen bei großen Eingaben über,
# denn `np.exp(1000)` ist `inf`.

import numpy as np


# ### 12. Die Sigmoidfunktion (2 Punkte)
#
# Berechnen Sie $\sigma(x)$ elementweise, für Eingaben bis $\pm 1000$. Rufen Sie keine fertige Sigmoidfunktion
# aus SciPy oder PyTorch auf.
#
# Nicht erlaubt: `scipy.special.expit`, `scipy.special.log_expit`, `scipy.special.softmax`, `torch.sigmoid`,
# `torch.sigmoid_`, `torch.Tensor.sigmoid`, `torch.Tensor.sigmoid_`, `torch.special.expit`,
# `torch.nn.functional.logsigmoid`. Lassen Sie die Argumente unverändert.

def sigmoid(x):
    # Ihr Code hier
    raise NotImplementedError


# ### 13. Die Ableitung der Sigmoidfunktion (2 Punkte)
#
# Berechnen Sie $\sigma'(x)$ elementweise, für Eingaben bis $\pm 1000$.
#
# Lassen Sie die Argumente unverändert.

def sigmoid_derivative(x):
    # Ihr Code hier
    raise NotImplementedError


# ### 14. Chancen (1 Punkt)
#
# Berechnen Sie $\operatorname{odds}(p)$ elementweise, für $10^{-6} \le p \le 1 - 10^{-6}$.
#
# Lassen Sie die Argumente unverändert.

def odds(p):
    # Ihr Code hier
    raise NotImplementedError


# ### 15. Von der Chance zur Wahrscheinlichkeit (1 Punkt)
#
# Berechnen Sie elementweise die Wahrscheinlichkeit, deren Chance $o > 0$ ist: die Umkehrfunktion von `odds`.
#
# Lassen Sie die Argumente unverändert.

def probability(o):
    # Ihr Code hier
    raise NotImplementedError


# ### 16. Die Logit-Funktion (1 Punkt)
#
# Berechnen Sie $\operatorname{logit}(p)$ elementweise, für $10^{-6} \le p \le 1 - 10^{-6}$.
#
# Lassen Sie die Argumente unverändert.

def logit(p):
    # Ihr Code hier
    raise NotImplementedError


# ### 17. Die logistische Kurve (1 Punkt)
#
# Berechnen Sie $\frac{M}{1+e^{-k(x-\mu)}}$ elementweise in $x$. `M`, `k` und `mu` sind Zahlen; alle Werte
# sind mäßig groß.
#
# Lassen Sie die Argumente unverändert.

def logistic_curve(x, M, k, mu):
    # Ihr Code hier
    raise NotImplementedError


# ### 18. Binäre Entropie (2 Punkte)
#
# Berechnen Sie $H(p)$ in nat, elementweise für $0 \le p \le 1$. Die Ränder gehören dazu: $H(0) = H(1) = 0$.
#
# Lassen Sie die Argumente unverändert.

def binary_entropy(p):
    # Ihr Code hier
    raise NotImplementedError


# ### 19. Softmax (3 Punkte)
#
# Berechnen Sie $\operatorname{softmax}(v)_i = \frac{e^{v_i}}{\sum_j e^{v_j}}$ entlang der letzten Achse eines
# 1-D- oder 2-D-Arrays. Die Einträge reichen bis $\pm 1000$, und die Zeilen können sehr verschieden groß sein.
# Rufen Sie kein fertiges Softmax aus SciPy oder PyTorch auf.
#
# Nicht erlaubt: `scipy.special.softmax`, `scipy.special.log_softmax`, `torch.nn.functional.softmax`,
# `torch.softmax`, `torch.Tensor.softmax`, `torch.special.softmax`, `torch.log_softmax`,
# `torch.Tensor.log_softmax`, `torch.special.log_softmax`. Lassen Sie die Argumente unverändert.

def softmax(v):
    # Ihr Code hier
    raise NotImplementedError


# ### 20. Binäre Kreuzentropie (2 Punkte)
#
# Berechnen Sie die binäre Kreuzentropie in nat, gemittelt über $n$ Beispiele. `p` enthält die vorhergesagten
# Wahrscheinlichkeiten für Klasse 1 ($0{,}01 \le p \le 0{,}99$), `y` die Labels 0.0 und 1.0. Beide haben die
# Form `(n,)`.
#
# Lassen Sie die Argumente unverändert.

def binary_cross_entropy(p, y):
    # Ihr Code hier
    raise NotImplementedError


# ### 21. Entscheidungsgrenze einer Regressionsgeraden (1 Punkt)
#
# Wer mit linearer Regression klassifiziert, entscheidet dort, wo die Gerade $wx + b$ selbst, ohne $\sigma$, den
# Wert $\frac{1}{2}$ erreicht. Geben Sie dieses $x$ zurück. `w` und `b` sind Zahlen, und $w \ne 0$.

def decision_boundary(w, b):
    # Ihr Code hier
    raise NotImplementedError


# ### 22. Klassenwahrscheinlichkeiten (2 Punkte)
#
# `X` hat die Form `(n, d)`, `w` die Form `(d,)`, und `b` ist eine Zahl. Geben Sie wie scikit-learn ein Array der
# Form `(n, 2)` zurück: erst $P(Y=0)$, dann $P(Y=1) = \sigma(Xw + b)$. Die Scores $Xw + b$ reichen bis
# $\pm 1000$.
#
# Lassen Sie die Argumente unverändert.

def predict_proba(X, w, b):
    # Ihr Code hier
    raise NotImplementedError


# ### 23. Klassen vorhersagen (1 Punkt)
#
# Geben Sie für dieselben Argumente die Klasse jeder Zeile zurück, in der Form `(n,)`: 1, wo $Xw + b > 0$ gilt,
# und sonst 0. Ganze Zahlen, Gleitkommazahlen und Wahrheitswerte sind erlaubt. Kein Score ist genau 0.
#
# Lassen Sie die Argumente unverändert.

def predict(X, w, b):
    # Ihr Code hier
    raise NotImplementedError


# ## Modelle und Training in PyTorch
#
# Tensoren sind float32 auf der CPU. Ihre Attribute dürfen Sie frei benennen.

import torch
from torch import nn


# ### 24. Lineare Regression als Modul (2 Punkte)
#
# Schreiben Sie ein `nn.Module` mit einer trainierbaren affinen Abbildung und einem Bias je Ausgang. Es bildet
# die Form `(n, input_dim)` auf `(n, output_dim)` ab.

class LinearRegression(nn.Module):
    def __init__(self, input_dim, output_dim):
        # Ihr Code hier
        raise NotImplementedError

    def forward(self, x):
        # Ihr Code hier
        raise NotImplementedError


# ### 25. Logistische Regression als Modul (2 Punkte)
#
# Schreiben Sie dasselbe Modul, gefolgt von $\sigma$: Es gibt Wahrscheinlichkeiten zurück. Einen Überlauf
# müssen Sie nicht abfangen.

class LogisticRegression(nn.Module):
    def __init__(self, input_dim, output_dim):
        # Ihr Code hier
        raise NotImplementedError

    def forward(self, x):
        # Ihr Code hier
        raise NotImplementedError


# ### 26. Lineare Regression trainieren (3 Punkte)
#
# Trainieren Sie das übergebene `model` mit einfachem SGD auf dem mittleren quadratischen Fehler: ausgehend von
# seinen Gewichten, mit einem Update je Epoche auf allen Daten, ohne Momentum und Weight Decay. `y` hat die Form
# `(n, 1)`. Greifen Sie über `model.parameters()` auf die Gewichte zu, mit `torch.optim` oder von Hand. Geben Sie
# eine Liste mit dem Verlust jeder Epoche zurück, gemessen vor ihrem Update.
# `epochs` kann auch nur 1 sein. Ein Lauf mit etwa 100 Epochen darf 10 s Rechenzeit brauchen.
#
# Lassen Sie die Daten unverändert. Die Zahlen, die Sie zurückgeben, müssen auf vier Nachkommastellen stimmen.

def train_linear(model, X, y, lr, epochs):
    # Ihr Code hier
    raise NotImplementedError


# ### 27. Logistische Regression trainieren (3 Punkte)
#
# Dasselbe für die mittlere binäre Kreuzentropie. `model` gibt Wahrscheinlichkeiten zurück, und `y` enthält die
# Labels 0.0 und 1.0 in der Form `(n, 1)`. Auf den Testdaten wird keine Wahrscheinlichkeit zu 0 oder 1 gerundet,
# und eine Begrenzung, die keine von ihnen erreicht, ist erlaubt.
#
# Lassen Sie die Daten unverändert. Die Zahlen, die Sie zurückgeben, müssen auf vier Nachkommastellen stimmen.
# Sie dürfen die Logarithmen mit einem Epsilon von bis zu 0,00001 absichern.

def train_logistic(model, X, y, lr, epochs):
    # Ihr Code hier
    raise NotImplementedError


# ### 28. Softmax-Regression anpassen (4 Punkte)
#
# Geben Sie ein trainiertes lineares `nn.Module` mit Bias und ohne verborgene Schicht zurück, das `(n, d)` auf
# Logits der Form `(n, num_classes)` abbildet. `X` enthält etwa 300 standardisierte Zeilen mit 2 bis 5 Merkmalen,
# `y` die int64-Labels von 3 oder 4 überlappenden, verschieden großen Klassen. Optimierer, Batchgröße, Start und
# Abbruch wählen Sie selbst. Die mittlere Kreuzentropie muss nach höchstens 10 s Rechenzeit bis auf 0,02 nat am
# Optimum liegen.
#
# Ihr Modell wird im Auswertungsmodus beurteilt.

def fit_softmax(X, y, num_classes):
    # Ihr Code hier
    raise NotImplementedError
