import numpy as np

from autograder.authoring import Section, exercise

from ._cases import ARRAYS, LARGE, NUMBERS, arrays, large_values, numbers

section = Section(
    en=r"""Functions in NumPy

    An *element-wise* function takes a Python float or a float64 array of any shape, and keeps that shape.
    Results must be right within $10^{-6}$. You may use your earlier answers. NumPy's warnings cost nothing, but
    `nan` does: the textbook formulas overflow for large inputs, since `np.exp(1000)` is `inf`.
    """,
    de=r"""Funktionen in NumPy

    Eine *elementweise* Funktion nimmt eine Python-Zahl oder ein float64-Array beliebiger Form und behält diese
    Form bei. Ergebnisse müssen auf $10^{-6}$ genau sein. Sie dürfen Ihre früheren Antworten verwenden.
    Warnungen von NumPy kosten nichts, `nan` aber schon: Die Lehrbuchformeln laufen bei großen Eingaben über,
    denn `np.exp(1000)` ist `inf`.
    """,
    setup="import numpy as np",
)


@exercise(
    points=2,
    atol=1e-6,
    forbid=[
        *("scipy.special.expit", "scipy.special.log_expit", "scipy.special.softmax"),
        *("torch.sigmoid", "torch.sigmoid_", "torch.Tensor.sigmoid", "torch.Tensor.sigmoid_"),
        *("torch.special.expit", "torch.nn.functional.logsigmoid"),
    ],
    de=r"""Die Sigmoidfunktion

    Berechnen Sie $\sigma(x)$ elementweise, für Eingaben bis $\pm 1000$. Rufen Sie keine fertige Sigmoidfunktion
    aus SciPy oder PyTorch auf.
    """,
)
def sigmoid(x):
    r"""The sigmoid function

    Compute $\sigma(x)$ element-wise, for inputs up to $\pm 1000$. Do not call a ready-made sigmoid from SciPy
    or PyTorch.
    """
    return np.exp(-np.logaddexp(0, -x))


sigmoid.cases(*NUMBERS)(numbers(-6, 6, also=[1.0, 0.0]))
sigmoid.cases(*ARRAYS)(arrays(-6, 6))
sigmoid.cases(*LARGE, edge=True)(large_values)


@sigmoid.alternative
def textbook_sigmoid(x):
    return 1 / (1 + np.exp(-x))


@sigmoid.mistake(
    en=r"Your curve falls where it should rise: that is $\sigma(-x)$. Check the sign in the exponent.",
    de=r"Ihre Kurve fällt, statt zu steigen: Das ist $\sigma(-x)$. Prüfen Sie das Vorzeichen im Exponenten.",
)
def mirrored(x):
    return 1 / (1 + np.exp(x))


@sigmoid.mistake(
    en="Your values are never below 1. Division binds more tightly than addition: bracket the whole denominator.",
    de="Ihre Werte liegen nie unter 1. Punkt- geht vor Strichrechnung: Klammern Sie den ganzen Nenner.",
)
def denominator_not_bracketed(x):
    return 1 + np.exp(-x)


@sigmoid.mistake(
    en="Your function has a pole at 0, where its denominator vanishes. Check the sign between its two terms.",
    de="Ihre Funktion hat bei 0 einen Pol, dort wird der Nenner null. Prüfen Sie das Rechenzeichen im Nenner.",
)
def minus_in_denominator(x):
    return 1 / (1 - np.exp(-x))


@sigmoid.mistake(
    en=r"Your formula is right, but for large $x$ it divides $\infty$ by $\infty$. Use a form in which that "
    "cannot happen.",
    de=r"Ihre Formel stimmt, teilt für große $x$ aber $\infty$ durch $\infty$. Wählen Sie eine Form, in der "
    "das nicht passieren kann.",
)
def overflow(x):
    return np.exp(x) / (1 + np.exp(x))


@exercise(
    points=2,
    atol=1e-6,
    de=r"""Die Ableitung der Sigmoidfunktion

    Berechnen Sie $\sigma'(x)$ elementweise, für Eingaben bis $\pm 1000$.
    """,
)
def sigmoid_derivative(x):
    r"""The sigmoid's derivative

    Compute $\sigma'(x)$ element-wise, for inputs up to $\pm 1000$.
    """
    s = sigmoid(x)
    return s * (1 - s)


sigmoid_derivative.cases(*NUMBERS)(numbers(-6, 6, also=[1.0, 0.0]))
sigmoid_derivative.cases(*ARRAYS)(arrays(-6, 6))
sigmoid_derivative.cases(*LARGE, edge=True)(large_values)


@sigmoid_derivative.alternative
def by_symmetry(x):
    return sigmoid(x) * sigmoid(-x)


@sigmoid_derivative.mistake(
    en=r"That is $\sigma(x)^2$, which is right only at 0. The slope must vanish on both sides: check the second "
    "factor.",
    de=r"Das ist $\sigma(x)^2$ und stimmt nur bei 0. Die Steigung muss auf beiden Seiten verschwinden: Prüfen Sie "
    "den zweiten Faktor.",
)
def squared(x):
    return sigmoid(x) ** 2


@sigmoid_derivative.mistake(
    en=r"Your formula treats $x$ as if it were $\sigma(x)$ already. The argument is the input, not the activation.",
    de=r"Ihre Formel behandelt $x$, als wäre es schon $\sigma(x)$. Das Argument ist die Eingabe, nicht die "
    "Aktivierung.",
)
def input_as_activation(x):
    return x * (1 - x)


@sigmoid_derivative.mistake(
    en=r"That is $\sigma(x)$ itself, not its slope.", de=r"Das ist $\sigma(x)$ selbst, nicht die Steigung."
)
def not_differentiated(x):
    return sigmoid(x)


@sigmoid_derivative.mistake(
    en=r"In your second factor, the $1 -$ stands inside $\sigma$. Check the brackets.",
    de=r"In Ihrem zweiten Faktor steht das $1 -$ innerhalb von $\sigma$. Prüfen Sie die Klammern.",
)
def complement_inside(x):
    return sigmoid(x) * sigmoid(1 - x)


@sigmoid_derivative.mistake(
    en=r"That is $\sigma(-x)$, only one factor of the slope. The quotient rule squares the denominator.",
    de=r"Das ist $\sigma(-x)$, nur ein Faktor der Steigung. Die Quotientenregel quadriert den Nenner.",
)
def square_missing(x):
    return np.exp(-x) / (1 + np.exp(-x))


@square_missing.variant
def _(x):
    return sigmoid(-x)


@sigmoid_derivative.mistake(
    en=r"That is the pattern of $\tanh' = 1 - \tanh^2$, which does not carry over to $\sigma$.",
    de=r"Das ist das Muster von $\tanh' = 1 - \tanh^2$, das sich nicht auf $\sigma$ übertragen lässt.",
)
def rule_for_tanh(x):
    return 1 - sigmoid(x) ** 2


@sigmoid_derivative.mistake(
    en="Your slope is negative, but the curve rises. The inner derivative brings a second minus sign.",
    de="Ihre Steigung ist negativ, die Kurve steigt aber. Die innere Ableitung bringt ein zweites Minuszeichen.",
)
def inner_sign_lost(x):
    return -np.exp(-x) / (1 + np.exp(-x)) ** 2


@sigmoid_derivative.mistake(
    en="You multiply the two factors as vectors or matrices. `np.dot` and `@` add products up; here each element "
    "stands alone.",
    de="Sie multiplizieren die beiden Faktoren als Vektoren oder Matrizen. `np.dot` und `@` addieren Produkte; hier "
    "steht jedes Element für sich.",
)
def dot_product(x):
    return np.dot(sigmoid(x), 1 - sigmoid(x))


@exercise(
    points=1,
    atol=1e-6,
    de=r"""Chancen

    Berechnen Sie $\operatorname{odds}(p)$ elementweise, für $10^{-6} \le p \le 1 - 10^{-6}$.
    """,
)
def odds(p):
    r"""Odds

    Compute $\operatorname{odds}(p)$ element-wise, for $10^{-6} \le p \le 1 - 10^{-6}$.
    """
    return p / (1 - p)


def extreme_probabilities(rng):
    yield 1e-6
    yield 1 - 1e-6
    small = (10 ** rng.uniform(-6, -3, size=2)).round(7)
    yield np.array([1e-6, small[0], 1 - small[1], 1 - 1e-6])


NEAR_THE_ENDS = ("near 0 and 1", "nahe 0 und 1")
odds.cases(*NUMBERS)(numbers(0.05, 0.9, also=[0.8, 0.5]))
odds.cases(*ARRAYS)(arrays(0.05, 0.9))
odds.cases(*NEAR_THE_ENDS, edge=True)(extreme_probabilities)


@odds.mistake(
    en="Those are the odds *against* the event. Your value must grow with $p$.",
    de="Das ist die Chance *gegen* das Ereignis. Ihr Wert muss mit $p$ wachsen.",
)
def inverted(p):
    return (1 - p) / p


@odds.mistake(
    en="Those are the log-odds. Odds are a plain ratio, and never negative.",
    de="Das ist der Logarithmus der Chance. Die Chance selbst ist ein einfaches Verhältnis und nie negativ.",
)
def log_odds(p):
    return np.log(p / (1 - p))


@odds.mistake(
    en="Your result is always 0. Division binds more tightly than subtraction: bracket the denominator.",
    de="Ihr Ergebnis ist immer 0. Punkt- geht vor Strichrechnung: Klammern Sie den Nenner.",
)
def brackets_missing(p):
    return p / 1 - p


@odds.mistake(
    en="Your denominator grows with $p$. It should be the probability that the event does *not* happen.",
    de="Ihr Nenner wächst mit $p$. Er soll die Wahrscheinlichkeit sein, dass das Ereignis *nicht* eintritt.",
)
def plus_in_denominator(p):
    return p / (1 + p)


@odds.mistake(
    en="A small number added for safety distorts the odds near $p = 1$, where the denominator is itself tiny. In "
    "the given range it is never 0.",
    de="Eine kleine, zur Sicherheit addierte Zahl verfälscht die Chance nahe $p = 1$, wo der Nenner selbst winzig "
    "ist. Im angegebenen Bereich wird er nie 0.",
)
def epsilon(p):
    return p / (1 - p + 1e-8)


@epsilon.variant
def _(p):
    return p / (1 - p + 1e-9)


@epsilon.variant
def _(p):
    return p / (1 - p + 1e-10)


@exercise(
    points=1,
    atol=1e-6,
    de="""Von der Chance zur Wahrscheinlichkeit

    Berechnen Sie elementweise die Wahrscheinlichkeit, deren Chance $o > 0$ ist: die Umkehrfunktion von `odds`.
    """,
)
def probability(o):
    """From odds to probability

    Compute, element-wise, the probability whose odds are $o > 0$: the inverse function of `odds`.
    """
    return o / (1 + o)


probability.cases(*NUMBERS)(numbers(0.05, 9, also=[4.0, 1.0]))
probability.cases(*ARRAYS)(arrays(0.05, 9))


@probability.cases("very small and large odds", "sehr kleine und große Chancen", edge=True)
def _(rng):
    yield 1e6
    yield np.array([1e-9, 10 ** rng.uniform(-5, -3), 10 ** rng.uniform(2, 4), 1e12])


@probability.alternative
def through_the_logit(o):
    return sigmoid(np.log(o))


@probability.mistake(
    en="That is the probability that the event does *not* happen. Your value must grow with the odds.",
    de="Das ist die Wahrscheinlichkeit, dass das Ereignis *nicht* eintritt. Ihr Wert muss mit der Chance wachsen.",
)
def complement(o):
    return 1 / (1 + o)


@probability.mistake(
    en=r"You took a reciprocal. The inverse *function* undoes `odds`: solve $o = \operatorname{odds}(p)$ for $p$.",
    de=r"Sie haben einen Kehrwert gebildet. Die Umkehr*funktion* macht `odds` rückgängig: Lösen Sie "
    r"$o = \operatorname{odds}(p)$ nach $p$ auf.",
)
def reciprocal(o):
    return (1 - o) / o


@reciprocal.variant
def _(o):
    return 1 / o


@probability.mistake(
    en="That is the formula of `odds` again, and it leaves the range from 0 to 1. Check the signs when you solve "
    "for $p$.",
    de="Das ist wieder die Formel von `odds`, und sie verlässt den Bereich von 0 bis 1. Prüfen Sie die Vorzeichen "
    "beim Auflösen nach $p$.",
)
def odds_again(o):
    return o / (1 - o)


@probability.mistake(
    en=r"$\sigma$ turns *log*-odds into a probability, but the argument here is the odds themselves.",
    de=r"$\sigma$ macht aus dem *Logarithmus* der Chance eine Wahrscheinlichkeit, das Argument ist hier aber die "
    "Chance selbst.",
)
def odds_as_logit(o):
    return sigmoid(o)


@probability.mistake(
    en="Your result is twice the odds. Division binds more tightly than addition: bracket the denominator.",
    de="Ihr Ergebnis ist das Doppelte der Chance. Punkt- geht vor Strichrechnung: Klammern Sie den Nenner.",
)
def sum_not_bracketed(o):
    return o / 1 + o


@exercise(
    points=1,
    atol=1e-6,
    de=r"""Die Logit-Funktion

    Berechnen Sie $\operatorname{logit}(p)$ elementweise, für $10^{-6} \le p \le 1 - 10^{-6}$.
    """,
)
def logit(p):
    r"""The logit function

    Compute $\operatorname{logit}(p)$ element-wise, for $10^{-6} \le p \le 1 - 10^{-6}$.
    """
    return np.log(odds(p))


logit.cases(*NUMBERS)(numbers(0.03, 0.97, also=[0.8, 0.5]))
logit.cases(*ARRAYS)(arrays(0.03, 0.97))
logit.cases(*NEAR_THE_ENDS, edge=True)(extreme_probabilities)


@logit.mistake(
    en="Those are the odds, which are never negative. One step is still missing.",
    de="Das ist die Chance, die nie negativ wird. Ein Schritt fehlt noch.",
)
def no_logarithm(p):
    return p / (1 - p)


@logit.mistake(
    en="That is the logarithm of $p$ alone. The logit is the logarithm of the odds.",
    de="Das ist der Logarithmus von $p$ allein. Der Logit ist der Logarithmus der Chance.",
)
def log_of_p(p):
    return np.log(p)


@logit.mistake(
    en="You divide two logarithms. The logarithm of a quotient is not the quotient of the logarithms.",
    de="Sie teilen zwei Logarithmen. Der Logarithmus eines Quotienten ist nicht der Quotient der Logarithmen.",
)
def ratio_of_logs(p):
    return np.log(p) / np.log(1 - p)


@logit.mistake(
    en="Your logarithm covers only the numerator. Check the brackets: it belongs around the whole quotient.",
    de="Ihr Logarithmus umfasst nur den Zähler. Prüfen Sie die Klammern: Er gehört um den ganzen Quotienten.",
)
def log_of_numerator(p):
    return np.log(p) / (1 - p)


@logit.mistake(
    en="Your logarithm has the wrong base. The logit uses the natural one.",
    de="Ihr Logarithmus hat die falsche Basis. Der Logit verwendet den natürlichen.",
)
def wrong_base(p):
    return np.log10(p / (1 - p))


@wrong_base.variant
def _(p):
    return np.log2(p / (1 - p))


@exercise(
    points=1,
    atol=1e-6,
    de=r"""Die logistische Kurve

    Berechnen Sie $\frac{M}{1+e^{-k(x-\mu)}}$ elementweise in $x$. `M`, `k` und `mu` sind Zahlen; alle Werte
    sind mäßig groß.
    """,
)
def logistic_curve(x, M, k, mu):
    r"""The logistic curve

    Compute $\frac{M}{1+e^{-k(x-\mu)}}$ element-wise in $x$. `M`, `k` and `mu` are numbers; all values are
    moderate.
    """
    return M * sigmoid(k * (x - mu))


def with_curve_parameters(inputs):
    def cases(rng):
        for index, x in enumerate(inputs(rng)):
            M, k, mu = rng.uniform([1.5, 1.2, 0.5], [9, 2.5, 2]).round(1)
            yield x, M, -k / 2 if index % 3 == 2 else k, -mu if index % 2 else mu

    return cases


logistic_curve.cases(*NUMBERS)(with_curve_parameters(numbers(-3, 3, also=[1.0])))
logistic_curve.cases(*ARRAYS)(with_curve_parameters(arrays(-4, 4)))


@logistic_curve.mistake(
    en="Your curve always levels off at 1. It should level off at $M$.",
    de="Ihre Kurve nähert sich immer der 1. Sie soll sich $M$ nähern.",
)
def height_ignored(x, M, k, mu):
    return sigmoid(k * (x - mu))


@logistic_curve.mistake(
    en=r"Your curve has its midpoint at $-\mu$ instead of $\mu$. Check the sign of the shift.",
    de=r"Ihre Kurve hat ihre Mitte bei $-\mu$ statt bei $\mu$. Prüfen Sie das Vorzeichen der Verschiebung.",
)
def shifted_the_wrong_way(x, M, k, mu):
    return M * sigmoid(k * (x + mu))


@logistic_curve.mistake(
    en=r"In your exponent $k$ multiplies only $x$, but not $\mu$. Check the brackets.",
    de=r"In Ihrem Exponenten wird nur $x$ mit $k$ multipliziert, $\mu$ aber nicht. Prüfen Sie die Klammern.",
)
def shift_not_scaled(x, M, k, mu):
    return M * sigmoid(k * x - mu)


@shift_not_scaled.variant
def _(x, M, k, mu):
    return M * sigmoid(k * x + mu)


@logistic_curve.mistake(
    en="For $k > 0$ your curve falls where it should rise. Check the sign in the exponent.",
    de="Für $k > 0$ fällt Ihre Kurve, statt zu steigen. Prüfen Sie das Vorzeichen im Exponenten.",
)
def falling(x, M, k, mu):
    return M * sigmoid(-k * (x - mu))


@logistic_curve.mistake(
    en="Your curve is equally steep for every $k$.", de="Ihre Kurve ist für jedes $k$ gleich steil."
)
def steepness_ignored(x, M, k, mu):
    return M * sigmoid(x - mu)
