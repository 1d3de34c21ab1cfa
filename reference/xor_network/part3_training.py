import numpy as np
import torch
from torch import nn

from autograder.authoring import Section, fit, training

from .part2_network import TwoLayerNetwork

section = Section(
    en="""Training on XOR

    The points of `X`, of shape `(n, 2)`, lie in four separate clouds at the corners of a square, which is turned
    by some angle. Opposite clouds share a class. `y` holds the int64 labels 0 and 1, in the shape `(n,)`.
    """,
    de="""Training auf XOR

    Die Punkte von `X`, in der Form `(n, 2)`, liegen in vier getrennten Wolken an den Ecken eines Quadrats, das um
    einen beliebigen Winkel gedreht ist. Gegenüberliegende Wolken haben dieselbe Klasse. `y` enthält die
    int64-Labels 0 und 1 in der Form `(n,)`.
    """,
)


def xor_clouds(rng, n):
    corner = rng.permutation(n) % 4
    angle = corner * np.pi / 2 + rng.uniform(0, np.pi)
    centres = 1.4 * np.column_stack([np.cos(angle), np.sin(angle)])
    return centres + rng.uniform(-0.4, 0.4, size=(n, 2)), corner % 2


@training(
    loss="cross_entropy",
    points=3,
    de="""Ein Netz trainieren

    Trainieren Sie das übergebene `model`, das Logits der Form `(n, 2)` zurückgibt, mit einfachem SGD auf der
    mittleren Kreuzentropie: ausgehend von seinen Gewichten, mit einem Update je Epoche auf allen Daten, ohne
    Momentum und Weight Decay. Greifen Sie über `model.parameters()` auf die Gewichte zu. Geben Sie eine Liste mit
    dem Verlust jeder Epoche zurück, gemessen vor ihrem Update.
    """,
)
def train_network(model, X, y, lr, epochs):
    """Training a network

    Train the given `model`, which returns logits of shape `(n, 2)`, with plain SGD on the mean cross-entropy:
    from the weights that it has, with one update an epoch on all the data, and no momentum or weight decay. Reach
    the weights through `model.parameters()`. Return a list of each epoch's loss, taken before that epoch's
    update.
    """
    optimiser = torch.optim.SGD(model.parameters(), lr=lr)
    losses = []
    for _ in range(epochs):
        optimiser.zero_grad()
        loss = nn.functional.cross_entropy(model(X), y)
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return losses


@train_network.cases("two and three layers", "zwei und drei Schichten")
def _(rng):
    yield TwoLayerNetwork(2, 6, 2), *xor_clouds(rng, 12), 0.3, 1
    deeper = nn.Sequential(nn.Linear(2, 6), nn.Softplus(), nn.Linear(6, 5), nn.Tanh(), nn.Linear(5, 2))
    yield deeper, *xor_clouds(rng, 40), 0.2, 4
    yield TwoLayerNetwork(2, 8, 2), *xor_clouds(rng, 140), 0.7, 60


@train_network.alternative
def by_hand(model, X, y, lr, epochs):
    losses = []
    for _ in range(epochs):
        loss = -model(X).log_softmax(dim=1)[range(len(y)), y].mean()
        gradients = torch.autograd.grad(loss, list(model.parameters()))
        with torch.no_grad():
            for parameter, gradient in zip(model.parameters(), gradients, strict=True):
                parameter -= lr * gradient
        losses.append(loss.item())
    return losses


@fit(
    loss="cross_entropy",
    optimum=0,
    within=0.1,
    seconds=10,
    points=3,
    de="""XOR lernen

    Geben Sie ein trainiertes `nn.Module` zurück, das `(n, 2)` auf Logits der Form `(n, 2)` abbildet. Seine
    mittlere Kreuzentropie auf den etwa 100 Punkten darf nach höchstens 10 s Rechenzeit nicht über 0,1 nat liegen.
    Netz, Optimierer und Start wählen Sie selbst. Nehmen Sie mindestens 8 verborgene Einheiten: Kleinere Netze
    bleiben oft in einem lokalen Minimum stecken.
    """,
)
def fit_xor(X, y):
    """Learning XOR

    Return a trained `nn.Module` that maps `(n, 2)` to logits of shape `(n, 2)`. Its mean cross-entropy on the 100
    or so points must be at most 0.1 nat, after at most 10 s of computing time. The network, the optimiser and the
    start are up to you. Take at least 8 hidden units: smaller networks are often caught in a local minimum.
    """
    model = TwoLayerNetwork(2, 8, 2)
    train_network(model, X, y, 1.0, 150)
    return model


@fit_xor.cases("two angles", "zwei Winkel", costly=True)
def _(rng):
    yield xor_clouds(rng, 96)
    yield xor_clouds(rng, 112)


@fit_xor.alternative
def relu_and_adam(X, y):
    model = nn.Sequential(nn.Linear(2, 8), nn.ReLU(), nn.Linear(8, 2))
    optimiser = torch.optim.Adam(model.parameters(), lr=0.05)
    for _ in range(100):
        optimiser.zero_grad()
        nn.functional.cross_entropy(model(X), y).backward()
        optimiser.step()
    return model


fit_xor.equivalent_mutant("(2, 8, 2)", reason="A network of a similar size reaches the goal too.")
fit_xor.equivalent_mutant("1.0, 150", reason="So do a similar rate and a similar number of epochs.")
