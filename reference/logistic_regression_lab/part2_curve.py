from autograder.authoring import Section, choice, manual

section = Section(
    en=r"""The logistic curve

    The curve $f(x) = M / (1 + e^{-k(x - \mu)})$, with $M > 0$ and $k > 0$, stays within bounds where a line does not.
    """,
    de=r"""Die logistische Kurve

    Die Kurve $f(x) = M / (1 + e^{-k(x - \mu)})$ mit $M > 0$ und $k > 0$ bleibt beschränkt, eine Gerade nicht.
    """,
)

meaning_of_m = choice(
    points=1,
    en="The parameter M\n\nWhat is $M$?",
    de="Der Parameter M\n\nWas ist $M$?",
    options=[
        (r"the value at $x = \mu$", r"der Wert bei $x = \mu$"),
        ("the largest slope", "die größte Steigung"),
        (
            "the value that the curve approaches for large $x$",
            "der Wert, dem sich die Kurve für große $x$ nähert",
        ),
    ],
    right="c",
    hints={
        "a": (r"Put in $x = \mu$: the denominator is 2.", r"Setzen Sie $x = \mu$ ein: Der Nenner ist 2."),
        "b": ("The slope depends on $k$ too.", "Die Steigung hängt auch von $k$ ab."),
    },
)

meaning_of_k = choice(
    points=1,
    en="The parameter k\n\nWhat happens when $k$ is doubled?",
    de="Der Parameter k\n\nWas geschieht, wenn $k$ verdoppelt wird?",
    options=[
        ("The slope in the middle doubles.", "Die Steigung in der Mitte verdoppelt sich."),
        ("The middle moves to the left.", "Die Mitte rückt nach links."),
        ("The curve becomes twice as high.", "Die Kurve wird doppelt so hoch."),
    ],
    right="a",
    hints={
        "b": (
            r"At $x = \mu$ the exponent is 0 for every $k$.",
            r"Bei $x = \mu$ ist der Exponent für jedes $k$ 0.",
        ),
        "c": ("The denominator is always above 1.", "Der Nenner ist immer größer als 1."),
    },
)

meaning_of_mu = choice(
    points=1,
    en="The parameter μ\n\nWhat is true at $x = \\mu$?",
    de="Der Parameter μ\n\nWas gilt bei $x = \\mu$?",
    options=[
        "$f(x) = 0$",
        "$f(x) = M/2$",
        ("The curve is steepest.", "Die Kurve ist am steilsten."),
        ("The curve has its maximum.", "Die Kurve hat ihr Maximum."),
    ],
    right=["b", "c"],
    hints={
        "a": ("The numerator is never 0.", "Der Zähler ist nie 0."),
        "d": ("The curve rises everywhere.", "Die Kurve steigt überall."),
    },
)

meaning_of_norm = choice(
    points=1,
    en=r"""The length of w

    In $\sigma(w^\top x + b)$, both $w$ and $b$ are multiplied by 10, so that $\|w\|$ grows. What changes?
    """,
    de=r"""Die Länge von w

    In $\sigma(w^\top x + b)$ werden $w$ und $b$ mit 10 multipliziert, $\|w\|$ wächst also. Was ändert sich?
    """,
    options=[
        ("where the decision boundary lies", "die Lage der Entscheidungsgrenze"),
        (
            "how fast the probability changes across it",
            "wie schnell sich die Wahrscheinlichkeit an ihr ändert",
        ),
        ("the accuracy", "die Genauigkeit"),
        ("the cross-entropy", "die Kreuzentropie"),
    ],
    right=["b", "d"],
    hints={
        "a": (r"The boundary is where $w^\top x + b = 0$.", r"Die Grenze liegt bei $w^\top x + b = 0$."),
        "c": ("A positive factor changes no sign.", "Ein positiver Faktor ändert kein Vorzeichen."),
    },
)

why_probability = manual(
    points=3,
    en=r"""Why a probability?

    The score $\hat y = w^\top x + b$ can be any number. Explain why $\sigma(\hat y)$ can be read as a probability.
    """,
    de=r"""Warum eine Wahrscheinlichkeit?

    Der Wert $\hat y = w^\top x + b$ kann jede Zahl sein. Erklären Sie, warum sich $\sigma(\hat y)$ als
    Wahrscheinlichkeit lesen lässt.
    """,
    rubric={
        "lies between 0 and 1": 1,
        "the two classes add up to 1": 1,
        "the score is the log-odds, or is trained by likelihood": 1,
    },
    answer=r"""It lies in $(0, 1)$, and the other class gets $\sigma(-\hat y) = 1 - \sigma(\hat y)$. The score is
    then the log-odds, and training maximises the likelihood of the labels.""",
)
