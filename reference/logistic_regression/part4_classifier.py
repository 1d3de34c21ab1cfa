import numpy as np

from autograder.authoring import exercise

from ._cases import ARRAYS, LARGE, NUMBERS, arrays, numbers
from .part3_sigmoid import sigmoid


@exercise(
    points=2,
    atol=1e-6,
    de=r"""Binäre Entropie

    Berechnen Sie $H(p)$ in nat, elementweise für $0 \le p \le 1$. Die Ränder gehören dazu: $H(0) = H(1) = 0$.
    """,
)
def binary_entropy(p):
    r"""Binary entropy

    Compute $H(p)$ in nat, element-wise for $0 \le p \le 1$. The ends are included: $H(0) = H(1) = 0$.
    """
    return -np.log(p**p) - np.log((1 - p) ** (1 - p))


binary_entropy.cases(*NUMBERS)(numbers(0.01, 0.99, also=[0.2, 0.5]))
binary_entropy.cases(*ARRAYS)(arrays(0.01, 0.99))


@binary_entropy.cases("0 and 1", "0 und 1", edge=True)
def _(rng):
    yield 0.0
    yield 1.0
    small = round(10 ** rng.uniform(-6, -3), 7)
    yield np.array([0, 0.3, small, 1])
    yield np.array([[1, 1 - small, 1 - 5e-6], [0.6, 0, 5e-6]])


@binary_entropy.alternative
def clipped(p):
    q = np.clip(p, 1e-12, 1 - 1e-12)
    return -q * np.log(q) - (1 - q) * np.log(1 - q)


@binary_entropy.mistake(
    en="Your entropy is in bits, or another base. The unit nat goes with the natural logarithm.",
    de="Ihre Entropie ist in Bit oder einer anderen Basis. Zur Einheit nat gehört der natürliche Logarithmus.",
)
def wrong_base(p):
    return binary_entropy(p) / np.log(2)


@wrong_base.variant
def _(p):
    return binary_entropy(p) / np.log(10)


@wrong_base.variant
def _(p):
    return -p * np.log2(p) - (1 - p) * np.log2(1 - p)


@binary_entropy.mistake(
    en="You count only one of the two outcomes, so your $H(p)$ differs from $H(1-p)$. Each outcome has its own "
    "term.",
    de="Sie zählen nur einen der beiden Ausgänge, deshalb ist Ihr $H(p)$ nicht gleich $H(1-p)$. Jeder Ausgang hat "
    "seinen eigenen Term.",
)
def one_term(p):
    return -np.log(p**p)


@one_term.variant
def _(p):
    return -p * np.log(p)


@one_term.variant
def _(p):
    return -2 * np.log(p**p)


@binary_entropy.mistake(
    en="The minus reaches only one of your two terms. Check the brackets: an entropy is never negative.",
    de="Das Minus erreicht nur einen Ihrer beiden Terme. Prüfen Sie die Klammern: Eine Entropie ist nie negativ.",
)
def one_term_negated(p):
    return -np.log(p**p) + np.log((1 - p) ** (1 - p))


@one_term_negated.variant
def _(p):
    return -p * np.log(p) + (1 - p) * np.log(1 - p)


@binary_entropy.mistake(
    en="One 0 or 1 in an array makes your whole result 0. Each element has to be treated by itself.",
    de="Eine einzige 0 oder 1 im Array macht Ihr ganzes Ergebnis zu 0. Jedes Element muss für sich behandelt werden.",
)
def one_end_decides(p):
    return 0.0 if np.any(p * (1 - p) == 0) else binary_entropy(p)


@exercise(
    points=3,
    atol=1e-6,
    forbid=[
        *("scipy.special.softmax", "scipy.special.log_softmax"),
        *("torch.nn.functional.softmax", "torch.softmax", "torch.Tensor.softmax", "torch.special.softmax"),
        *("torch.log_softmax", "torch.Tensor.log_softmax", "torch.special.log_softmax"),
    ],
    de=r"""Softmax

    Berechnen Sie $\operatorname{softmax}(v)_i = \frac{e^{v_i}}{\sum_j e^{v_j}}$ entlang der letzten Achse eines
    1-D- oder 2-D-Arrays. Die Einträge reichen bis $\pm 1000$, und die Zeilen können sehr verschieden groß sein.
    Rufen Sie kein fertiges Softmax aus SciPy oder PyTorch auf.
    """,
)
def softmax(v):
    r"""Softmax

    Compute $\operatorname{softmax}(v)_i = \frac{e^{v_i}}{\sum_j e^{v_j}}$ along the last axis of a 1-D or 2-D
    array. Entries go up to $\pm 1000$, and rows can be of very different size. Do not call a ready-made softmax
    from SciPy or PyTorch.
    """
    e = np.exp(v - v.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1, keepdims=True)


@softmax.cases("vectors", "Vektoren")
def _(rng):
    for length in (3, 1, 6):
        yield rng.normal(scale=2, size=length).round(1)


@softmax.cases("matrices", "Matrizen")
def _(rng):
    for shape in [(2, 3), (3, 3), (1, 7), (7, 1), (5, 2)]:
        yield rng.normal(scale=2, size=shape).round(1)


@softmax.cases("large entries", "große Einträge", edge=True)
def _(rng):
    steps = rng.uniform([0, 1, 2], [0.9, 1.9, 3]).round(1)
    yield 1000 - steps
    yield steps - 1000
    yield np.array([-1000, 1000, steps[0]])
    yield np.array([1000 - steps, steps])
    yield np.array([steps, steps - 1000, [1000, -1000, 999], 400 + steps])


@softmax.mistake(
    en="Each row must sum to 1, but your columns do. Check the axis.",
    de="Jede Zeile muss sich zu 1 summieren, bei Ihnen tun es die Spalten. Prüfen Sie die Achse.",
)
def wrong_axis(v):
    e = np.exp(v - v.max(axis=0))
    return e / e.sum(axis=0)


@wrong_axis.variant
def _(v):
    e = np.exp(v - v.max())
    return e / e.sum(axis=0)


@wrong_axis.variant
def _(v):
    e = np.exp(v - v.max(axis=-1, keepdims=True))
    return e / e.sum(axis=0)


@wrong_axis.variant
def _(v):
    return np.exp(v) / np.exp(v).sum(axis=0)


@softmax.mistake(
    en="You divide by one sum over the whole matrix. Each row must sum to 1 by itself.",
    de="Sie teilen durch eine Summe über die ganze Matrix. Jede Zeile muss sich für sich zu 1 summieren.",
)
def one_sum(v):
    e = np.exp(v - v.max())
    return e / e.sum()


@one_sum.variant
def _(v):
    e = np.exp(v - v.max(axis=-1, keepdims=True))
    return e / e.sum()


@one_sum.variant
def _(v):
    return np.exp(v) / np.exp(v).sum()


@softmax.mistake(
    en="A sum or maximum along the rows loses that axis, and NumPy then lines it up with the columns. Keep the "
    "axis, so that each row meets its own value.",
    de="Eine Summe oder ein Maximum entlang der Zeilen verliert diese Achse, und NumPy ordnet die Werte dann den "
    "Spalten zu. Behalten Sie die Achse, damit jede Zeile ihren eigenen Wert trifft.",
)
def axis_not_kept(v):
    e = np.exp(v - v.max(axis=-1, keepdims=True))
    return e / e.sum(axis=-1)


@axis_not_kept.variant
def _(v):
    e = np.exp(v - v.max(axis=-1))
    return e / e.sum(axis=-1)


@axis_not_kept.variant
def _(v):
    e = np.exp(v - v.max(axis=-1))
    return e / e.sum(axis=-1, keepdims=True)


@softmax.mistake(
    en="You fix the axis at 1, which a vector does not have. The task asks for the *last* axis.",
    de="Sie legen die Achse auf 1 fest, die ein Vektor nicht hat. Verlangt ist die *letzte* Achse.",
)
def matrices_only(v):
    e = np.exp(v - v.max(axis=1, keepdims=True))
    return e / e.sum(axis=1, keepdims=True)


@softmax.mistake(
    en="Your formula is right, but $e^{1000}$ overflows. Adding one number to a whole row leaves its softmax "
    "unchanged: use that to keep the exponents small.",
    de="Ihre Formel stimmt, aber $e^{1000}$ läuft über. Addiert man zu einer ganzen Zeile dieselbe Zahl, bleibt ihr "
    "Softmax gleich: Halten Sie damit die Exponenten klein.",
)
def overflow(v):
    return np.exp(v) / np.exp(v).sum(axis=-1, keepdims=True)


@softmax.mistake(
    en="You shift the whole matrix by one number, so a row far below the largest entry underflows to zeros. Each "
    "row needs its own shift.",
    de="Sie verschieben die ganze Matrix um eine Zahl, deshalb wird eine Zeile weit unter dem größten Eintrag zu "
    "lauter Nullen. Jede Zeile braucht ihre eigene Verschiebung.",
)
def global_maximum(v):
    e = np.exp(v - v.max())
    return e / e.sum(axis=-1, keepdims=True)


@global_maximum.variant
def _(v):
    e = np.exp(v - v.max())
    return e / (e.sum(axis=-1, keepdims=True) + 1e-15)


@softmax.mistake(
    en="Clipping avoids the overflow, but it makes all large entries equal. Only the differences within a row "
    "matter, so keep those.",
    de="Abschneiden vermeidet den Überlauf, macht aber alle großen Einträge gleich. Es kommt nur auf die "
    "Differenzen in einer Zeile an; erhalten Sie diese.",
)
def clipped_entries(v):
    return softmax(np.clip(v, -700, 700))


@clipped_entries.variant
def _(v):
    return softmax(np.clip(v, -100, 100))


@softmax.mistake(
    en=r"You normalise $\sigma(v_i)$ instead of $e^{v_i}$. The rows sum to 1, but the ratios are wrong.",
    de=r"Sie normieren $\sigma(v_i)$ statt $e^{v_i}$. Die Zeilen summieren sich zu 1, aber die Verhältnisse sind "
    "falsch.",
)
def normalised_sigmoids(v):
    return sigmoid(v) / sigmoid(v).sum(axis=-1, keepdims=True)


@exercise(
    points=2,
    atol=1e-6,
    de=r"""Binäre Kreuzentropie

    Berechnen Sie die binäre Kreuzentropie in nat, gemittelt über $n$ Beispiele. `p` enthält die vorhergesagten
    Wahrscheinlichkeiten für Klasse 1 ($0{,}01 \le p \le 0{,}99$), `y` die Labels 0.0 und 1.0. Beide haben die
    Form `(n,)`.
    """,
)
def binary_cross_entropy(p, y):
    r"""Binary cross-entropy

    Compute the binary cross-entropy in nat, as the mean over $n$ samples. `p` holds the predicted probabilities
    of class 1 ($0.01 \le p \le 0.99$), and `y` the labels 0.0 and 1.0. Both have the shape `(n,)`.
    """
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


@binary_cross_entropy.cases("mixed labels", "gemischte Labels")
def _(rng):
    yield rng.uniform([0.6, 0.1], [0.95, 0.4]).round(2), np.array([1.0, 0.0])
    yield np.array([0.01, 0.99, 0.01, 0.99, 0.3]), np.array([1.0, 0, 0, 1, 0])
    yield rng.uniform(0.01, 0.99, size=40).round(2), rng.permutation(np.arange(40) < 15).astype(float)


@binary_cross_entropy.cases("one class only", "nur eine Klasse", weight=0.5, edge=True)
def _(rng):
    yield rng.uniform(0.05, 0.45, size=3).round(2), np.zeros(3)
    yield rng.uniform(0.55, 0.95, size=4).round(2), np.ones(4)
    yield rng.uniform(0.05, 0.45, size=1).round(2), np.ones(1)
    yield np.full(170, 0.01), np.ones(170)  # the product of these probabilities is too small for a float


@binary_cross_entropy.mistake(
    en="You add the samples' losses up, so your result grows with $n$. The task asks for their mean.",
    de="Sie addieren die Einzelverluste, Ihr Ergebnis wächst also mit $n$. Verlangt ist ihr Mittelwert.",
)
def sum_for_mean(p, y):
    return binary_cross_entropy(p, y) * len(p)


@binary_cross_entropy.mistake(
    en="That is the log-likelihood of all samples. The loss is its negative, as a mean.",
    de="Das ist die Log-Likelihood aller Beispiele. Der Verlust ist ihr Negatives, als Mittelwert.",
)
def log_likelihood(p, y):
    return -binary_cross_entropy(p, y) * len(p)


@binary_cross_entropy.mistake(
    en="A product of many probabilities is too small for a float, and becomes 0. Take the logarithms first.",
    de="Ein Produkt vieler Wahrscheinlichkeiten ist für eine Gleitkommazahl zu klein und wird 0. Logarithmieren Sie "
    "zuerst.",
)
def product_underflows(p, y):
    return -np.log(np.prod(p**y * (1 - p) ** (1 - y))) / len(p)


@binary_cross_entropy.mistake(
    en="Only samples with $y = 1$ count in your loss. Those with $y = 0$ need a term too.",
    de="In Ihrem Verlust zählen nur Beispiele mit $y = 1$. Auch die mit $y = 0$ brauchen einen Term.",
)
def positives_only(p, y):
    return -np.mean(y * np.log(p))


@binary_cross_entropy.mistake(
    en="The minus reaches only one of your two terms. Check the brackets: a loss is never negative.",
    de="Das Minus erreicht nur einen Ihrer beiden Terme. Prüfen Sie die Klammern: Ein Verlust ist nie negativ.",
)
def half_negated(p, y):
    return np.mean(-y * np.log(p) + (1 - y) * np.log(1 - p))


@half_negated.variant
def _(p, y):
    return np.mean(y * np.log(p) - (1 - y) * np.log(1 - p))


@binary_cross_entropy.mistake(
    en="In your second term the $1 -$ stands outside the logarithm. Class 0 has the probability $1 - p$.",
    de="In Ihrem zweiten Term steht das $1 -$ außerhalb des Logarithmus. Klasse 0 hat die Wahrscheinlichkeit $1 - p$.",
)
def complement_outside(p, y):
    return -np.mean(y * np.log(p) + (1 - y) * (1 - np.log(p)))


@binary_cross_entropy.mistake(
    en="Your two terms are exchanged: a good prediction gets a high loss. `p` is the probability of class 1.",
    de="Ihre beiden Terme sind vertauscht: Eine gute Vorhersage bekommt einen hohen Verlust. `p` ist die "
    "Wahrscheinlichkeit von Klasse 1.",
)
def classes_exchanged(p, y):
    return binary_cross_entropy(p, 1 - y)


@binary_cross_entropy.mistake(
    en="You pair every prediction with every label: the shapes (n,) and (n, 1) broadcast to (n, n). Give both the "
    "same shape.",
    de="Sie paaren jede Vorhersage mit jedem Label: Die Formen (n,) und (n, 1) werden zu (n, n) erweitert. Geben "
    "Sie beiden dieselbe Form.",
)
def broadcast(p, y):
    return binary_cross_entropy(p, y[:, None])


@binary_cross_entropy.mistake(
    en="Your loss is in bits, or another base. The unit nat goes with the natural logarithm.",
    de="Ihr Verlust ist in Bit oder einer anderen Basis. Zur Einheit nat gehört der natürliche Logarithmus.",
)
def in_bits(p, y):
    return binary_cross_entropy(p, y) / np.log(2)


@in_bits.variant
def _(p, y):
    return binary_cross_entropy(p, y) / np.log(10)


@binary_cross_entropy.mistake(
    en=r"You apply $\sigma$ to `p`, which holds probabilities already.",
    de=r"Sie wenden $\sigma$ auf `p` an, das schon Wahrscheinlichkeiten enthält.",
)
def sigmoid_twice(p, y):
    return binary_cross_entropy(sigmoid(p), y)


@binary_cross_entropy.mistake(
    en="Only one sample counts in your loss. In your loop, is the total overwritten, or the `return` indented?",
    de="In Ihrem Verlust zählt nur ein Beispiel. Wird in Ihrer Schleife die Summe überschrieben, oder ist das "
    "`return` eingerückt?",
)
def one_sample(p, y):
    return binary_cross_entropy(p[-1:], y[-1:]) / len(p)


@one_sample.variant
def _(p, y):
    return binary_cross_entropy(p[:1], y[:1]) / len(p)


@exercise(
    points=1,
    atol=1e-6,
    de=r"""Entscheidungsgrenze einer Regressionsgeraden

    Wer mit linearer Regression klassifiziert, entscheidet dort, wo die Gerade $wx + b$ selbst, ohne $\sigma$, den
    Wert $\frac{1}{2}$ erreicht. Geben Sie dieses $x$ zurück. `w` und `b` sind Zahlen, und $w \ne 0$.
    """,
)
def decision_boundary(w, b):
    r"""The decision boundary of a regression line

    To classify with linear regression, one decides where the line $wx + b$ itself, with no $\sigma$, crosses
    $\frac{1}{2}$. Return that $x$. `w` and `b` are numbers, and $w \ne 0$.
    """
    return (0.5 - b) / w


@decision_boundary.cases("rising and falling lines", "steigende und fallende Geraden")
def _(rng):
    for w_sign, b_sign in [(1, 1), (-1, 1), (1, -1), (-1, -1)]:
        yield w_sign * round(rng.uniform(1.2, 4), 1), b_sign * round(rng.uniform(0.7, 3), 1)
    yield round(rng.uniform(0.001, 0.009), 4), 0.0
    yield -2.0, 0.5


@decision_boundary.mistake(
    en=r"That is where the line crosses 0, the boundary of *logistic* regression. Here there is no $\sigma$.",
    de=r"Dort schneidet die Gerade die 0: die Grenze der *logistischen* Regression. Hier gibt es kein $\sigma$.",
)
def crosses_zero(w, b):
    return -b / w


@decision_boundary.mistake(
    en="$b$ has the wrong sign in your result. Put it back into $wx + b$ to check.",
    de="$b$ hat in Ihrem Ergebnis das falsche Vorzeichen. Setzen Sie es zur Probe in $wx + b$ ein.",
)
def sign_of_b(w, b):
    return (0.5 + b) / w


@decision_boundary.mistake(
    en="You divide only $b$ by $w$. Bracket the whole numerator.",
    de="Sie teilen nur $b$ durch $w$. Klammern Sie den ganzen Zähler.",
)
def numerator_not_bracketed(w, b):
    return 0.5 - b / w


@exercise(
    points=2,
    atol=1e-6,
    de=r"""Klassenwahrscheinlichkeiten

    `X` hat die Form `(n, d)`, `w` die Form `(d,)`, und `b` ist eine Zahl. Geben Sie wie scikit-learn ein Array der
    Form `(n, 2)` zurück: erst $P(Y=0)$, dann $P(Y=1) = \sigma(Xw + b)$. Die Scores $Xw + b$ reichen bis
    $\pm 1000$.
    """,
)
def predict_proba(X, w, b):
    r"""Class probabilities

    `X` has the shape `(n, d)`, `w` the shape `(d,)`, and `b` is a number. Return an array of shape `(n, 2)`, as
    scikit-learn does: first $P(Y=0)$, then $P(Y=1) = \sigma(Xw + b)$. The scores $Xw + b$ go up to $\pm 1000$.
    """
    p = sigmoid(X @ w + b)
    return np.column_stack([1 - p, p])


def with_scores(rng, scores, features):
    """X, w and b that give about these scores. Rounding X moves a score by less than 0.001."""
    w = (rng.uniform(0.6, 1.8, size=features) * rng.choice([-1, 1], size=features)).round(1)
    b = round(rng.uniform(1.1, 1.9), 1) * (-1) ** features
    X = rng.normal(size=(len(scores), features)).round(1)
    X[:, 0] = ((np.array(scores) - b - X[:, 1:] @ w[1:]) / w[0]).round(3)
    return X, w, b


def moderate_scores(rng):
    # Scores just beside 0, and between 0 and 1/2, tell the right threshold from its neighbours.
    yield with_scores(rng, [0.3, -0.8, 2.1], 2)
    yield with_scores(rng, [-0.2, 0.9], 3)
    yield with_scores(rng, [rng.uniform(0.1, 0.4)], 4)
    yield with_scores(rng, [1.5, -0.004, 0.004, -3], 4)
    yield with_scores(rng, rng.uniform(0.1, 5, size=7) * [1, -1, 1, -1, -1, 1, 1], 1)
    yield with_scores(rng, rng.uniform(0.05, 9, size=12) * np.resize([1, -1, -1], 12), 3)


def large_scores(rng):
    yield with_scores(rng, [999, -999, 0.7], 2)
    yield with_scores(rng, [-999, 12, -12, *rng.uniform([30, -990], [990, -30])], 3)


MODERATE = ("moderate scores", "mäßige Scores")
predict_proba.cases(*MODERATE, weight=2)(moderate_scores)
predict_proba.cases(*LARGE, edge=True)(large_scores)


@predict_proba.alternative
def by_symmetry(X, w, b):
    return np.column_stack([sigmoid(-(X @ w + b)), sigmoid(X @ w + b)])


@predict_proba.mistake(
    en="Your two columns are exchanged. $P(Y=0)$ comes first.",
    de="Ihre beiden Spalten sind vertauscht. $P(Y=0)$ steht vorn.",
)
def columns_exchanged(X, w, b):
    return predict_proba(X, w, b)[:, ::-1]


@predict_proba.mistake(
    en="You return only $P(Y=1)$. Each row needs the probabilities of both classes.",
    de="Sie geben nur $P(Y=1)$ zurück. Jede Zeile braucht die Wahrscheinlichkeiten beider Klassen.",
)
def one_column(X, w, b):
    return sigmoid(X @ w + b)


@one_column.variant
def _(X, w, b):
    return sigmoid(X @ w + b)[:, None]


@predict_proba.mistake(
    en="You join the two vectors end to end. They have to stand side by side, as columns.",
    de="Sie hängen die beiden Vektoren aneinander. Sie müssen als Spalten nebeneinander stehen.",
)
def joined_end_to_end(X, w, b):
    return predict_proba(X, w, b).T.ravel()


@predict_proba.mistake(
    en="Your rows mix different samples. `reshape` refills the numbers in their old order; it does not swap rows "
    "and columns.",
    de="Ihre Zeilen mischen verschiedene Beispiele. `reshape` füllt die Zahlen in der alten Reihenfolge neu ein; "
    "es vertauscht nicht Zeilen und Spalten.",
)
def reshaped(X, w, b):
    return predict_proba(X, w, b).T.reshape(-1, 2)


@predict_proba.mistake(
    en="The bias has the wrong sign in your score. Does the minus in the exponent reach the whole score?",
    de="Der Bias hat in Ihrem Score das falsche Vorzeichen. Erreicht das Minus im Exponenten den ganzen Score?",
)
def sign_of_bias(X, w, b):
    return predict_proba(X, w, -b)


@predict_proba.mistake(
    en=r"You add the bias after $\sigma$, so your probabilities can leave the range from 0 to 1. It is "
    "part of the score.",
    de=r"Sie addieren den Bias nach $\sigma$, deshalb können Ihre Wahrscheinlichkeiten den Bereich von 0 bis 1 "
    "verlassen. Er gehört zum Score.",
)
def bias_outside(X, w, b):
    return predict_proba(X, w, 0) + np.array([-b, b])


@predict_proba.mistake(
    en="`*` multiplies element by element, which leaves one score for each feature. You need a matrix product.",
    de="`*` multipliziert elementweise, so bleibt ein Score je Merkmal übrig. Sie brauchen ein Matrixprodukt.",
)
def elementwise_product(X, w, b):
    return np.column_stack([sigmoid(-(X * w + b)), sigmoid(X * w + b)])


@predict_proba.mistake(en="Your score leaves out the bias `b`.", de="In Ihrem Score fehlt der Bias `b`.")
def bias_ignored(X, w, b):
    return predict_proba(X, w, 0)


@predict_proba.mistake(
    en="Your probabilities belong to twice the score. A softmax of two numbers depends on their *difference*.",
    de="Ihre Wahrscheinlichkeiten gehören zum doppelten Score. Ein Softmax zweier Zahlen hängt von ihrer "
    "*Differenz* ab.",
)
def score_doubled(X, w, b):
    return predict_proba(X, 2 * w, 2 * b)


@predict_proba.mistake(
    en=r"Those are raw scores, which leave the range from 0 to 1. $\sigma$ is missing.",
    de=r"Das sind rohe Scores, die den Bereich von 0 bis 1 verlassen. Es fehlt $\sigma$.",
)
def raw_scores(X, w, b):
    return np.column_stack([1 - (X @ w + b), X @ w + b])


@exercise(
    points=1,
    atol=1e-6,
    de=r"""Klassen vorhersagen

    Geben Sie für dieselben Argumente die Klasse jeder Zeile zurück, in der Form `(n,)`: 1, wo $Xw + b > 0$ gilt,
    und sonst 0. Ganze Zahlen, Gleitkommazahlen und Wahrheitswerte sind erlaubt. Kein Score ist genau 0.
    """,
)
def predict(X, w, b):
    r"""Predicting classes

    For the same arguments, return each row's class, in the shape `(n,)`: 1 where $Xw + b > 0$, and otherwise 0.
    Integers, floats and booleans all count. No score is exactly 0.
    """
    return (X @ w + b > 0).astype(int)


predict.cases(*MODERATE, weight=2)(moderate_scores)
predict.cases(*LARGE, edge=True)(large_scores)
predict.equivalent_mutant("> 0", ">= 0", reason="No score is exactly 0.")


@predict.alternative
def through_sigmoid(X, w, b):
    return sigmoid(X @ w + b) > 0.5


@predict.alternative
def second_column(X, w, b):
    return predict_proba(X, w, b)[:, 1] > 0.5


@predict.alternative
def likelier_class(X, w, b):
    return predict_proba(X, w, b).argmax(axis=1)


@predict.mistake(
    en="You cut the *score* at 0.5, but that is the threshold for the *probability*.",
    de="Sie trennen den *Score* bei 0,5, das ist aber die Schwelle für die *Wahrscheinlichkeit*.",
)
def score_cut_at_half(X, w, b):
    return X @ w + b > 0.5


@predict.mistake(
    en="You predict class 1 for every row. A probability is always above 0; that is the threshold for the *score*.",
    de="Sie sagen für jede Zeile Klasse 1 vorher. Eine Wahrscheinlichkeit ist immer größer als 0; das ist die "
    "Schwelle für den *Score*.",
)
def probability_cut_at_zero(X, w, b):
    return 1 / (1 + np.exp(-(X @ w + b))) > 0


@predict.mistake(
    en="You return probabilities. The task asks for the decision: 0 or 1.",
    de="Sie geben Wahrscheinlichkeiten zurück. Verlangt ist die Entscheidung: 0 oder 1.",
)
def probabilities(X, w, b):
    return sigmoid(X @ w + b)


@predict.mistake(
    en="Your classes are $-1$ and $+1$. Here they are called 0 and 1.",
    de="Ihre Klassen sind $-1$ und $+1$. Hier heißen sie 0 und 1.",
)
def signs(X, w, b):
    return np.sign(X @ w + b)


@predict.mistake(
    en="Turning a probability into an integer cuts it down to 0. Compare it with the threshold first.",
    de="Die Umwandlung in eine ganze Zahl schneidet eine Wahrscheinlichkeit auf 0 ab. Vergleichen Sie sie zuerst "
    "mit der Schwelle.",
)
def truncated(X, w, b):
    return (1 / (1 + np.exp(-(X @ w + b)))).astype(int)


@predict.mistake(en="Your two classes are exchanged.", de="Ihre beiden Klassen sind vertauscht.")
def opposite(X, w, b):
    return X @ w + b < 0


@predict.mistake(en="Your score leaves out the bias `b`.", de="In Ihrem Score fehlt der Bias `b`.")
def no_bias(X, w, b):
    return X @ w > 0


@predict.mistake(
    en="You add the bias once for each feature. It belongs outside the sum.",
    de="Sie addieren den Bias für jedes Merkmal einmal. Er gehört nicht in die Summe.",
)
def bias_for_each_feature(X, w, b):
    return np.sum(X * w + b, axis=1) > 0
