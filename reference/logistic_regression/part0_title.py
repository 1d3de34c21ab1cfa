from autograder.authoring import Section

title = Section(
    en=r"""Logistic regression

    Throughout, $\sigma(x) = \frac{1}{1+e^{-x}}$, $\operatorname{odds}(p) = \frac{p}{1-p}$,
    $\operatorname{logit}(p) = \ln \operatorname{odds}(p)$ and $H(p) = -p \ln p - (1-p) \ln(1-p)$.
    $x$ and $y$ are real, $0 < p < 1$, and $\log$ means $\ln$.
    """,
    de=r"""Logistische Regression

    Durchgehend gilt $\sigma(x) = \frac{1}{1+e^{-x}}$, $\operatorname{odds}(p) = \frac{p}{1-p}$,
    $\operatorname{logit}(p) = \ln \operatorname{odds}(p)$ und $H(p) = -p \ln p - (1-p) \ln(1-p)$.
    $x$ und $y$ sind reell, $0 < p < 1$, und $\log$ bedeutet $\ln$.
    """,
)
