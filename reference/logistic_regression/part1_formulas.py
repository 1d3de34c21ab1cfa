from autograder.authoring import Section, formula

section = Section(
    en=r"""Formulas and values

    We write $\sigma(x) = \frac{1}{1+e^{-x}}$ for the sigmoid function,
    $\operatorname{odds}(p) = \frac{p}{1-p}$ and $\operatorname{logit}(p) = \ln \operatorname{odds}(p)$.
    Throughout, $x$ and $y$ are real, $0 < p < 1$, and `log` means $\ln$.

    Type each answer between the quotation marks, as plain text (`r"3x^2/(1+x)"`) or in LaTeX
    (`r"\frac{3x^2}{1+x}"`). Keep the `r`: it protects the backslashes. For $\sigma$ you may type `sigma`.
    Python numbers and SymPy expressions count too. Give exact values, not rounded ones. *Arithmetic* means
    `+ - * / :` and powers. The feedback shows how your answer was read.
    """,
    de=r"""Formeln und Werte

    Wir schreiben $\sigma(x) = \frac{1}{1+e^{-x}}$ für die Sigmoidfunktion,
    $\operatorname{odds}(p) = \frac{p}{1-p}$ für die Odds (Chancen) und
    $\operatorname{logit}(p) = \ln \operatorname{odds}(p)$.
    Überall sind $x$ und $y$ reell, es gilt $0 < p < 1$, und `log` bedeutet $\ln$.

    Schreiben Sie jede Antwort zwischen die Anführungszeichen, als einfachen Text (`r"3x^2/(1+x)"`) oder in
    LaTeX (`r"\frac{3x^2}{1+x}"`). Lassen Sie das `r` stehen: Es schützt die Backslashes. Für $\sigma$ können
    Sie `sigma` tippen. Auch Python-Zahlen und SymPy-Ausdrücke zählen. Geben Sie exakte Werte an, keine
    gerundeten. *Rechenzeichen* sind `+ - * / :` und Potenzen. Die Rückmeldung zeigt, wie Ihre Antwort gelesen
    wurde.
    """,
)

sigma_neg = formula(
    "1/(1+e^x)",
    points=1,
    variables={"x": "real"},
    forbid=["sigma"],
    en=r"""The sigmoid at −x

    Write $\sigma(-x)$ as a formula in $x$, without using $\sigma$.""",
    de=r"""Die Sigmoidfunktion bei −x

    Schreiben Sie $\sigma(-x)$ als Formel in $x$, ohne $\sigma$ zu verwenden.""",
)
sigma_neg.alternative(r"\frac{e^{-x}}{1+e^{-x}}")
sigma_neg.mistake(
    "sigma_itself",
    "1/(1+e^-x)",
    en=r"That is $\sigma(x)$ itself. Put $-x$ in place of $x$, and mind the minus that is already there.",
    de=r"Das ist $\sigma(x)$ selbst. Setzen Sie $-x$ für $x$ ein und beachten Sie das Minus, das schon dasteht.",
)
sigma_neg.mistake(
    "minus_pulled_out",
    "-1/(1+e^-x)",
    en=r"That is $-\sigma(x)$, but $\sigma$ is never negative. The minus belongs to the argument.",
    de=r"Das ist $-\sigma(x)$, aber $\sigma$ ist nie negativ. Das Minus gehört zum Argument.",
)
sigma_neg.mistake(
    "denominator_not_bracketed",
    "1/1+e^x",
    en="Only the 1 has ended up in the denominator. Put brackets around the whole denominator.",
    de="Nur die 1 steht im Nenner. Setzen Sie Klammern um den ganzen Nenner.",
)
sigma_neg.mistake(
    "minus_in_denominator",
    "1/(1-e^x)",
    en="Changing the sign of $x$ affects the exponent only, not the sign before the exponential.",
    de="Der Vorzeichenwechsel von $x$ betrifft nur den Exponenten, nicht das Zeichen vor der e-Funktion.",
)

sigma_prime = formula(
    "e^-x/(1+e^-x)^2",
    points=2,
    variables={"x": "real"},
    forbid=["sigma", "derivative"],
    en=r"""The derivative of the sigmoid

    Work out $\sigma'(x)$. Your formula may use neither $\sigma$ nor a derivative sign.""",
    de=r"""Die Ableitung der Sigmoidfunktion

    Berechnen Sie $\sigma'(x)$. Ihre Formel darf weder $\sigma$ noch ein Ableitungszeichen enthalten.""",
)
sigma_prime.alternative("1/(4cosh(x/2)^2)")
sigma_prime.mistake(
    "inner_sign_lost",
    "-e^-x/(1+e^-x)^2",
    en=r"""The sign is wrong: $\sigma$ rises, so its derivative is positive. What is the inner derivative
    of $e^{-x}$?""",
    de=r"""Das Vorzeichen ist falsch: $\sigma$ steigt, die Ableitung ist also positiv. Wie lautet die innere
    Ableitung von $e^{-x}$?""",
)
sigma_prime.mistake(
    "inner_derivative_missing",
    "-1/(1+e^-x)^2",
    en="That is only the outer derivative. By the chain rule, the denominator's derivative is a factor too.",
    de="Das ist nur die äußere Ableitung. Nach der Kettenregel kommt die Ableitung des Nenners als Faktor dazu.",
)
sigma_prime.mistake(
    "exponential_lost",
    "1/(1+e^-x)^2",
    en="The denominator is right. In the numerator, the derivative of $1+e^{-x}$ is more than a sign.",
    de="Der Nenner stimmt. Im Zähler liefert die Ableitung von $1+e^{-x}$ mehr als nur ein Vorzeichen.",
)
sigma_prime.mistake(
    "denominator_not_squared",
    "e^-x/(1+e^-x)",
    en="Look at the quotient rule again: what becomes of the denominator?",
    de="Sehen Sie sich die Quotientenregel noch einmal an: Was wird aus dem Nenner?",
)
sigma_prime.mistake(
    "exponent_pulled_down",
    "x e^-x/(1+e^-x)^2",
    en="The power rule does not apply to $e^{-x}$: the factor is the exponent's derivative, not the exponent.",
    de="Die Potenzregel gilt nicht für $e^{-x}$: Der Faktor ist die Ableitung des Exponenten, nicht er selbst.",
)

sigma_prime_at_zero = formula(
    "1/4",
    points=1,
    only=[],
    en=r"""The slope at 0

    What is $\sigma'(0)$? Use only numbers and arithmetic.""",
    de=r"""Die Steigung bei 0

    Wie groß ist $\sigma'(0)$? Verwenden Sie nur Zahlen und Rechenzeichen.""",
)
sigma_prime_at_zero.alternative("0,25")
sigma_prime_at_zero.mistake(
    "value_for_slope",
    "1/2",
    en=r"That is $\sigma(0)$, the function's value. Put 0 into the derivative.",
    de=r"Das ist $\sigma(0)$, der Funktionswert. Setzen Sie 0 in die Ableitung ein.",
)
sigma_prime_at_zero.mistake(
    "constant_differentiated",
    "0",
    en=r"$\sigma$ is not flat at 0. Differentiate first, and only then put in $x = 0$. Remember that $e^0 = 1$.",
    de=r"$\sigma$ ist bei 0 nicht flach. Leiten Sie erst ab und setzen Sie dann $x = 0$ ein. Es gilt $e^0 = 1$.",
)

odds_at_half = formula(
    "1",
    points=1,
    only=[],
    en="""The odds of a fair coin

    What are the odds of an event with probability $p = 0.5$? Use only numbers and arithmetic.""",
    de="""Die Odds einer fairen Münze

    Wie groß sind die Odds eines Ereignisses mit der Wahrscheinlichkeit $p = 0{,}5$? Verwenden Sie nur Zahlen
    und Rechenzeichen.""",
)
odds_at_half.alternative("1:1")
odds_at_half.mistake(
    "probability_for_odds",
    "1/2",
    en="That is the probability $p$. The odds compare it with the probability of the opposite.",
    de="Das ist die Wahrscheinlichkeit $p$. Die Odds vergleichen sie mit der Gegenwahrscheinlichkeit.",
)
odds_at_half.mistake(
    "logit_for_odds",
    "0",
    en="That is the logit, the logarithm of the odds. The odds themselves are asked for.",
    de="Das ist der Logit, also der Logarithmus der Odds. Gefragt sind die Odds selbst.",
)
odds_at_half.mistake(
    "betting_odds",
    "2",
    en="That is $1/p$, what a bookmaker would pay. Use the definition of the odds above.",
    de="Das ist $1/p$, die Wettquote. Verwenden Sie die Definition der Odds von oben.",
)

odds_of_six = formula(
    "1/5",
    points=1,
    only=[],
    en="""The odds of a six

    What are the odds of throwing a six with a fair die? Use only numbers and arithmetic.""",
    de="""Die Odds einer Sechs

    Wie groß sind die Odds, mit einem fairen Würfel eine Sechs zu werfen? Verwenden Sie nur Zahlen und
    Rechenzeichen.""",
)
odds_of_six.alternative("1:5")
odds_of_six.mistake(
    "probability_for_odds",
    "1/6",
    en="That is the probability $p$ of a six. The odds compare it with the probability of no six.",
    de="Das ist die Wahrscheinlichkeit $p$ einer Sechs. Die Odds vergleichen sie mit der für keine Sechs.",
)
odds_of_six.mistake(
    "odds_against",
    "5",
    en="Those are the odds *against* a six. Which of the two probabilities belongs in the numerator?",
    de="Das sind die Odds *gegen* eine Sechs. Welche der beiden Wahrscheinlichkeiten gehört in den Zähler?",
)
odds_of_six.mistake(
    "fractions_not_bracketed",
    "1/6/5/6",
    en="Divisions are carried out from left to right. Put brackets around each of the two fractions.",
    de="Divisionen werden von links nach rechts ausgeführt. Setzen Sie jeden der beiden Brüche in Klammern.",
)
odds_of_six.mistake(
    "complement_for_odds",
    "5/6",
    en="That is the probability of no six. The odds are a ratio of two probabilities.",
    de="Das ist die Wahrscheinlichkeit für keine Sechs. Die Odds sind ein Verhältnis zweier Wahrscheinlichkeiten.",
)

tanh_via_sigma = formula(
    "2σ(2x)-1",
    points=1,
    variables={"x": "real"},
    require=["sigma"],
    only=["sigma"],
    en=r"""tanh as a sigmoid

    Express $\tanh(x) = \frac{e^x-e^{-x}}{e^x+e^{-x}}$ by $\sigma$ and arithmetic alone, with no exponential
    function.""",
    de=r"""tanh als Sigmoidfunktion

    Drücken Sie $\tanh(x) = \frac{e^x-e^{-x}}{e^x+e^{-x}}$ allein durch $\sigma$ und Rechenzeichen aus, ohne
    e-Funktion.""",
)
tanh_via_sigma.alternative("σ(2x) - σ(-2x)")
tanh_via_sigma.mistake(
    "inner_factor_missing",
    "2σ(x)-1",
    en=r"""The range is right, but your curve is too flat: it is $\tanh(x/2)$. Cancel $e^x$ in the fraction
    for $\tanh(x)$ and look at the exponent that is left.""",
    de=r"""Der Wertebereich stimmt, aber Ihre Kurve ist zu flach: Sie ist $\tanh(x/2)$. Kürzen Sie den Bruch
    für $\tanh(x)$ mit $e^x$ und sehen Sie sich den Exponenten an, der übrig bleibt.""",
)
tanh_via_sigma.mistake(
    "inner_factor_inverted",
    "2σ(x/2)-1",
    en=r"The range is right, but halving $x$ makes the curve flatter, and $\tanh$ is steeper than $\sigma$.",
    de=r"Der Wertebereich stimmt, aber $x/2$ macht die Kurve flacher, und $\tanh$ ist steiler als $\sigma$.",
)
tanh_via_sigma.mistake(
    "outer_factor_missing",
    "σ(2x)-1",
    en=r"Your values lie between −1 and 0, but those of $\tanh$ between −1 and 1. Stretch the range.",
    de=r"Ihre Werte liegen zwischen −1 und 0, die von $\tanh$ zwischen −1 und 1. Strecken Sie den Wertebereich.",
)
tanh_via_sigma.mistake(
    "shift_missing",
    "2σ(2x)",
    en=r"The shape is right, but the height is not: $\tanh(0) = 0$.",
    de=r"Die Form der Kurve stimmt, ihre Höhe nicht: $\tanh(0) = 0$.",
)

entropy_slope = formula(
    "ln((1-p)/p)",
    points=1,
    variables={"p": "unit"},
    definitions=["H(p) = -p ln(p) - (1-p) ln(1-p)"],
    forbid=["H", "derivative"],
    en=r"""The slope of the entropy

    A coin that shows heads with probability $p$ has the entropy $H(p) = -p \ln p - (1-p) \ln(1-p)$. Work out
    $H'(p)$. Your formula may use neither $H$ nor a derivative sign.""",
    de=r"""Die Steigung der Entropie

    Eine Münze, die mit Wahrscheinlichkeit $p$ Kopf zeigt, hat die Entropie
    $H(p) = -p \ln p - (1-p) \ln(1-p)$. Berechnen Sie $H'(p)$. Ihre Formel darf weder $H$ noch ein
    Ableitungszeichen enthalten.""",
)
entropy_slope.alternative("-logit(p)")
entropy_slope.mistake(
    "sign_lost",
    "logit(p)",
    en="The sign is wrong: the entropy rises until $p = 1/2$, so its slope is positive there.",
    de="Das Vorzeichen ist falsch: Die Entropie steigt bis $p = 1/2$, ihre Steigung ist dort also positiv.",
)
entropy_slope.mistake(
    "base_two",
    "log2((1-p)/p)",
    en="That is the slope in bit, with logarithms to base 2. Here $H$ is defined by the natural logarithm.",
    de="Das ist die Steigung in Bit, mit Logarithmen zur Basis 2. Hier ist $H$ mit dem natürlichen definiert.",
)
entropy_slope.mistake(
    "inner_derivative_missing",
    "-ln(p) - ln(1-p) - 2",
    en="The second term needs the chain rule: what is the derivative of $1-p$?",
    de="Der zweite Summand braucht die Kettenregel: Wie lautet die Ableitung von $1-p$?",
)
entropy_slope.mistake(
    "quotient_of_logarithms",
    "ln(1-p)/ln(p)",
    en="A difference of logarithms is the logarithm of a quotient, not a quotient of logarithms.",
    de="Eine Differenz von Logarithmen ist der Logarithmus eines Quotienten, kein Quotient von Logarithmen.",
)
