import numpy as np
import torch
from torch import nn

from autograder.authoring import Section, exercise, module, proof

section = Section(
    en=r"""A hidden layer

    Its activation is $\tanh(u) = \frac{e^u - e^{-u}}{e^u + e^{-u}}$. Tensors are float32 on the CPU.
    """,
    de=r"""Eine verborgene Schicht

    Ihre Aktivierung ist $\tanh(u) = \frac{e^u - e^{-u}}{e^u + e^{-u}}$. Tensoren sind float32 auf der CPU.
    """,
    setup="import torch\nfrom torch import nn",
)

tanh_prime_proof = proof(
    "tanh'(x) = 1 - tanh(x)^2",
    model=[
        "tanh'(x)",
        "d/dx ((e^x - e^-x)/(e^x + e^-x))",
        "((e^x + e^-x)^2 - (e^x - e^-x)^2)/(e^x + e^-x)^2",
        "1 - ((e^x - e^-x)/(e^x + e^-x))^2",
        "1 - tanh(x)^2",
    ],
    points=2,
    variables={"x": "real"},
    definitions=["tanh(u) = (e^u - e^-u)/(e^u + e^-u)", "tanh(u) = sinh(u)/cosh(u)"],
    en=r"""The slope of tanh

    Prove $\tanh'(x) = 1 - \tanh(x)^2$ from the definition, as one chain of equal expressions with no words:
    `tanh'(x) = d/dx (...) = ...`. Show at least one form between the two sides with $\tanh$ written out.""",
    de=r"""Die Steigung von tanh

    Beweisen Sie $\tanh'(x) = 1 - \tanh(x)^2$ aus der Definition, als eine Kette gleicher Ausdrücke ohne Wörter:
    `tanh'(x) = d/dx (...) = ...`. Zeigen Sie mindestens eine Form zwischen den beiden Seiten mit
    ausgeschriebenem $\tanh$.""",
)
tanh_prime_proof.alternative(
    "1 - tanh(x)^2 = 1 - (e^x - e^-x)^2/(e^x + e^-x)^2 = 4/(e^x + e^-x)^2"
    " = d/dx ((e^x - e^-x)/(e^x + e^-x)) = tanh'(x)"
)


@exercise(
    points=2,
    atol=1e-6,
    de=r"""Zufällige Startgewichte

    Verborgene Einheiten mit gleichen Startgewichten bleiben für immer gleich. Geben Sie bei jedem Aufruf ein neues
    zufälliges NumPy-Array der Form `(outputs, inputs)` zurück. Seine Einträge sind unabhängig, mit Erwartungswert
    0 und Varianz `1 / inputs`. Die Verteilung wählen Sie selbst, und Sie dürfen das Gezogene standardisieren.
    """,
)
def initial_weights(inputs, outputs):
    r"""Random start weights

    Hidden units that start with equal weights stay equal for ever. At each call, return a new random NumPy array
    of shape `(outputs, inputs)`. Its entries are independent, with mean 0 and variance `1 / inputs`. The
    distribution is up to you, and you may standardise what you have drawn.
    """
    return np.random.default_rng().normal(scale=inputs**-0.5, size=(outputs, inputs))


@initial_weights.cases
def _(rng):
    # With 10 000 entries or more, each bound below is at least seven standard errors wide.
    yield 25, 400
    yield rng.integers(300, 400), rng.integers(40, 60)


@initial_weights.probe
def statistics(answer, inputs, outputs):
    first = np.array(answer(inputs, outputs), dtype=float, ndmin=2)
    second = np.array(answer(inputs, outputs), dtype=float, ndmin=2)
    return {
        "shape": first.shape,
        "different_rows": len(np.unique(first, axis=0)),
        "different_columns": len(np.unique(first.T, axis=0)),
        "repeats_itself": np.array_equal(first, second),
        "mean": first.mean(),
        "variance": first.var(),
    }


@initial_weights.requirement(
    en="Return an array with one row for each output and one column for each input.",
    de="Geben Sie ein Array mit einer Zeile je Ausgang und einer Spalte je Eingang zurück.",
)
def wrong_shape(seen, inputs, outputs):
    return seen["shape"] == (outputs, inputs)


@initial_weights.requirement(
    en="Whole rows or columns of your weights are equal. Draw each entry by itself.",
    de="Ganze Zeilen oder Spalten Ihrer Gewichte sind gleich. Ziehen Sie jeden Eintrag einzeln.",
)
def equal_units(seen, inputs, outputs):
    return seen["different_rows"] > 0.9 * outputs and seen["different_columns"] > 0.9 * inputs


@equal_units.counterexample
def _(inputs, outputs):
    return np.full((outputs, inputs), np.random.normal(scale=inputs**-0.5))


@initial_weights.requirement(
    en="Two calls give the same weights. Do not set a seed inside the function.",
    de="Zwei Aufrufe liefern dieselben Gewichte. Setzen Sie in der Funktion keinen Seed.",
)
def fixed_seed(seen, inputs, outputs):
    return not seen["repeats_itself"]


@fixed_seed.counterexample
def _(inputs, outputs):
    return np.random.default_rng(0).normal(scale=inputs**-0.5, size=(outputs, inputs))


@initial_weights.requirement(
    en="Your weights do not average 0. Does your distribution reach as far below 0 as above?",
    de="Ihre Gewichte sind im Mittel nicht 0. Reicht Ihre Verteilung so weit unter 0 wie darüber?",
)
def not_centred(seen, inputs, outputs):
    return abs(seen["mean"]) < 0.08 * seen["variance"] ** 0.5


@not_centred.counterexample
def _(inputs, outputs):
    return np.random.rand(outputs, inputs) / inputs**0.5


@initial_weights.requirement(
    en="The variance of your weights is not `1 / inputs`. NumPy's generators take a standard deviation or "
    "bounds, not a variance.",
    de="Die Varianz Ihrer Gewichte ist nicht `1 / inputs`. NumPys Generatoren erwarten eine Standardabweichung "
    "oder Grenzen, keine Varianz.",
)
def wrong_variance(seen, inputs, outputs):
    return abs(seen["variance"] * inputs - 1) < 0.16


@wrong_variance.counterexample
def _(inputs, outputs):
    return np.random.normal(scale=1 / inputs, size=(outputs, inputs))


@initial_weights.alternative
def uniform(inputs, outputs):
    return np.random.uniform(-1, 1, size=(outputs, inputs)) * np.sqrt(3 / inputs)


@initial_weights.alternative
def signs(inputs, outputs):
    return np.random.choice([-1, 1], size=(outputs, inputs)) / np.sqrt(inputs)


@module(
    points=3,
    de=r"""Ein zweischichtiges Netz

    Schreiben Sie ein `nn.Module`, das $W_2 \tanh(W_1 x + b_1) + b_2$ berechnet, mit `hidden_dim` verborgenen
    Einheiten. Es bildet die Form `(n, input_dim)` auf Logits der Form `(n, output_dim)` ab. Alle Gewichte und
    Biases sind trainierbar, ihre Startwerte beliebig.
    """,
)
class TwoLayerNetwork(nn.Module):
    r"""A two-layer network

    Write an `nn.Module` that computes $W_2 \tanh(W_1 x + b_1) + b_2$, with `hidden_dim` hidden units. It maps
    the shape `(n, input_dim)` to logits of shape `(n, output_dim)`. All weights and biases are trainable, and
    may start at any values.
    """

    def __init__(self, input_dim, hidden_dim, output_dim):
        super().__init__()
        self.hidden = nn.Linear(input_dim, hidden_dim)
        self.output = nn.Linear(hidden_dim, output_dim)

    def forward(self, x):
        return self.output(torch.tanh(self.hidden(x)))


@TwoLayerNetwork.cases("several sizes", "verschiedene Größen")
def _(rng):
    yield 2, 4, 3
    yield rng.integers(3, 5), rng.integers(5, 8), 1


@TwoLayerNetwork.alternative
class FromParameters(nn.Module):
    def __init__(self, input_dim, hidden_dim, output_dim):
        super().__init__()
        self.b1 = nn.Parameter(torch.zeros(1, hidden_dim))
        self.b2 = nn.Parameter(torch.zeros(1, output_dim))
        self.W1 = nn.Parameter(torch.randn(input_dim, hidden_dim))
        self.W2 = nn.Parameter(torch.randn(hidden_dim, output_dim))

    def forward(self, x):
        return (x @ self.W1 + self.b1).tanh() @ self.W2 + self.b2


@TwoLayerNetwork.mistake(
    en=r"Your two layers have no $\tanh$ between them, so together they are just one affine map.",
    de=r"Zwischen Ihren beiden Schichten fehlt $\tanh$, zusammen sind sie also nur eine affine Abbildung.",
)
class no_activation(TwoLayerNetwork):
    def forward(self, x):
        return self.output(self.hidden(x))


@TwoLayerNetwork.mistake(
    en=r"Your hidden layer has another activation than $\tanh$.",
    de=r"Ihre verborgene Schicht hat eine andere Aktivierung als $\tanh$.",
)
class other_activation(TwoLayerNetwork):
    def forward(self, x):
        return self.output(self.hidden(x).relu())


@other_activation.variant
class _(TwoLayerNetwork):
    def forward(self, x):
        return self.output(self.hidden(x).sigmoid())


@TwoLayerNetwork.mistake(
    en="You apply an activation to the output too. Logits are the second layer's result as it is.",
    de="Sie wenden auch auf den Ausgang eine Aktivierung an. Logits sind das unveränderte Ergebnis der zweiten "
    "Schicht.",
)
class output_activation(TwoLayerNetwork):
    def forward(self, x):
        return super().forward(x).tanh()


@output_activation.variant
class _(TwoLayerNetwork):
    def forward(self, x):
        return super().forward(x).sigmoid()


@output_activation.variant
class _(TwoLayerNetwork):
    def forward(self, x):
        return super().forward(x).softmax(dim=1)
