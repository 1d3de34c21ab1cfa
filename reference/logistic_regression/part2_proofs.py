from autograder.authoring import Section, proof

section = Section(
    en=r"""Proofs

    Write each proof as one chain of equal expressions that leads from one side of the claim to the other, in
    either direction, with no words or arrows:

    ```python
    example = r'''
    (a+b)^2 = (a+b)(a+b)
            = a^2 + ab + ba + b^2
            = a^2 + 2ab + b^2
    '''
    ```

    A list of strings works too, and so does LaTeX. Type a derivative as `sigma'(x)` or `d/dx (...)`.

    Every step must be true, and none may use the claim itself. You may always use algebra, the laws of $\exp$
    and $\ln$, and $\sigma(u) = \frac{1}{1+e^{-u}} = \frac{e^u}{1+e^u}$.
    """,
    de=r"""Beweise

    Schreiben Sie jeden Beweis als eine Kette gleicher Ausdrücke, die von einer Seite der Behauptung zur
    anderen führt, in beliebiger Richtung, ohne Wörter und Pfeile:

    ```python
    beispiel = r'''
    (a+b)^2 = (a+b)(a+b)
            = a^2 + ab + ba + b^2
            = a^2 + 2ab + b^2
    '''
    ```

    Eine Liste von Zeichenketten geht auch, ebenso LaTeX. Eine Ableitung tippen Sie als `sigma'(x)` oder
    `d/dx (...)`.

    Jeder Schritt muss stimmen, und keiner darf die Behauptung selbst benutzen. Immer erlaubt sind
    Termumformungen, die Rechenregeln für $\exp$ und $\ln$ sowie
    $\sigma(u) = \frac{1}{1+e^{-u}} = \frac{e^u}{1+e^u}$.
    """,
)

SIGMA = ["σ(u) = 1/(1+e^-u)", "σ(u) = e^u/(1+e^u)"]

sigma_neg_proof = proof(
    "σ(-x) = 1 - σ(x)",
    model="σ(-x) = 1/(1+e^x) = e^-x/(e^-x+1) = 1 - 1/(1+e^-x) = 1 - σ(x)",
    points=3,
    variables={"x": "real"},
    definitions=SIGMA,
    en=r"""The symmetry of the sigmoid

    Prove that $\sigma(-x) = 1 - \sigma(x)$. Show at least one intermediate form beyond the two sides with
    $\sigma$ written out. Hint: expand the fraction by $e^{-x}$.""",
    de=r"""Die Symmetrie der Sigmoidfunktion

    Beweisen Sie $\sigma(-x) = 1 - \sigma(x)$. Zeigen Sie außer den beiden Seiten mit ausgeschriebenem $\sigma$
    mindestens eine Zwischenform. Tipp: Erweitern Sie den Bruch mit $e^{-x}$.""",
)
sigma_neg_proof.alternative(["1 - σ(x)", "1 - e^x/(1+e^x)", "(1+e^x-e^x)/(1+e^x)", "1/(1+e^x)", "σ(-x)"])

sigma_prime_proof = proof(
    [
        "σ'(x) = σ(x)σ(-x)",
        "σ'(x) = σ(x)(1-σ(x))",
        "σ'(x)/σ(-x) = σ(x)",
        "σ'(x)/(1-σ(x)) = σ(x)",
    ],
    model="σ'(x) = d/dx (1+e^-x)^-1 = e^-x/(1+e^-x)^2 = 1/(1+e^-x) * 1/(e^x+1) = σ(x)σ(-x)",
    points=3,
    variables={"x": "real"},
    definitions=SIGMA,
    lemmas=["σ(-x) = 1 - σ(x)"],
    en=r"""The derivative in terms of the sigmoid

    Prove that $\sigma'(x) = \sigma(x)\,\sigma(-x)$. You may use the rules of differentiation and
    $\sigma(-x) = 1 - \sigma(x)$, and you may end at $\sigma(x)(1-\sigma(x))$. Show at least one intermediate
    form beyond the two sides with $\sigma$ written out. Hint: use the quotient rule, then divide by
    $\sigma(-x)$; a chain from $\sigma'(x)/\sigma(-x)$ to $\sigma(x)$ counts as well.""",
    de=r"""Die Ableitung, durch die Sigmoidfunktion ausgedrückt

    Beweisen Sie $\sigma'(x) = \sigma(x)\,\sigma(-x)$. Sie dürfen die Ableitungsregeln und
    $\sigma(-x) = 1 - \sigma(x)$ verwenden und auch bei $\sigma(x)(1-\sigma(x))$ enden. Zeigen Sie außer den
    beiden Seiten mit ausgeschriebenem $\sigma$ mindestens eine Zwischenform. Tipp: Wenden Sie die
    Quotientenregel an und teilen Sie dann durch $\sigma(-x)$; auch eine Kette von $\sigma'(x)/\sigma(-x)$ zu
    $\sigma(x)$ zählt.""",
)
sigma_prime_proof.alternative("σ'(x)/σ(-x) = e^-x/(1+e^-x)^2 * (1+e^x) = (e^-x+1)/(1+e^-x)^2 = σ(x)")

sigma_logit_proof = proof(
    "σ(logit(p)) = p",
    model="σ(logit(p)) = 1/(1+e^(-ln(p/(1-p)))) = 1/(1+(1-p)/p) = p/(p+1-p) = p",
    points=2,
    variables={"p": "unit"},
    definitions=[*SIGMA, "odds(p) = p/(1-p)", "logit(p) = ln(odds(p))"],
    en=r"""The sigmoid undoes the logit

    Prove from the definitions that $\sigma(\operatorname{logit}(p)) = p$. Show at least one intermediate form
    beyond the left side with $\sigma$ and $\operatorname{logit}$ written out.""",
    de=r"""Die Sigmoidfunktion kehrt den Logit um

    Beweisen Sie aus den Definitionen $\sigma(\operatorname{logit}(p)) = p$. Zeigen Sie außer der linken Seite
    mit ausgeschriebenem $\sigma$ und $\operatorname{logit}$ mindestens eine Zwischenform.""",
)
sigma_logit_proof.alternative("σ(logit(p)) = e^logit(p)/(1+e^logit(p)) = odds(p)/(1+odds(p)) = p")

softmax_two_proof = proof(
    "e^x/(e^x+e^y) = σ(x-y)",
    model="e^x/(e^x+e^y) = 1/(1+e^(y-x)) = σ(x-y)",
    points=2,
    variables={"x": "real", "y": "real"},
    definitions=SIGMA,
    intermediate=False,
    en=r"""Softmax with two classes

    With two scores $x$ and $y$, softmax is a sigmoid: prove that $\frac{e^x}{e^x+e^y} = \sigma(x-y)$. The
    definition of $\sigma$ must be visible in your chain.""",
    de=r"""Softmax mit zwei Klassen

    Bei zwei Scores $x$ und $y$ ist Softmax eine Sigmoidfunktion: Beweisen Sie
    $\frac{e^x}{e^x+e^y} = \sigma(x-y)$. Die Definition von $\sigma$ muss in Ihrer Kette zu sehen sein.""",
)
softmax_two_proof.alternative("σ(x-y) = e^(x-y)/(1+e^(x-y)) = e^x/(e^y+e^x)")
