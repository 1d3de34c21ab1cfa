import numpy as np
import torch
from torch import nn

from autograder.authoring import Section, fit, module, training

section = Section("Networks", setup="import torch\nfrom torch import nn")


@module(points=3)
class TwoLayerNetwork(nn.Module):
    r"""A two-layer network

    Compute $W_2 \tanh(W_1 x + b_1) + b_2$ for each row of a batch.
    """

    def __init__(self, input_dim, hidden_dim, output_dim):
        super().__init__()
        self.hidden = nn.Linear(input_dim, hidden_dim)
        self.output = nn.Linear(hidden_dim, output_dim)

    def forward(self, x):
        return self.output(torch.tanh(self.hidden(x)))


@TwoLayerNetwork.cases
def _(rng):
    yield 2, 4, 3
    yield rng.integers(3, 5), rng.integers(5, 8), 1


@TwoLayerNetwork.mistake("Without an activation between them, two layers are just one affine map.")
class no_activation(TwoLayerNetwork):
    def forward(self, x):
        return self.output(self.hidden(x))


def xor_clouds(rng, n):
    corner = rng.permutation(n) % 4
    angle = corner * np.pi / 2 + rng.uniform(0, np.pi)
    centres = 1.4 * np.column_stack([np.cos(angle), np.sin(angle)])
    return centres + rng.uniform(-0.4, 0.4, size=(n, 2)), corner % 2


@training(loss="cross_entropy", points=3)
def train_network(model, X, y, lr, epochs):
    """Training a network

    Train `model` with full-batch plain SGD on the mean cross-entropy, through `model.parameters()`.
    Return each epoch's loss, taken before its update.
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


@train_network.cases
def _(rng):
    yield TwoLayerNetwork(2, 6, 2), *xor_clouds(rng, 12), 0.3, 1
    yield TwoLayerNetwork(2, 6, 2), *xor_clouds(rng, 40), 0.5, 12


@fit(loss="cross_entropy", optimum=0, within=0.1, seconds=10, points=3)
def fit_xor(X, y):
    """Learning XOR

    Return a trained `nn.Module` with two logits, whose mean cross-entropy on the data is at most 0.1.
    Take at least 8 hidden units.
    """
    model = TwoLayerNetwork(2, 8, 2)
    train_network(model, X, y, 1.0, 100)
    return model


@fit_xor.cases(costly=True)
def _(rng):
    yield xor_clouds(rng, 40)
    yield xor_clouds(rng, 48)


train_network.equivalent_mutant("loss.item()", "loss", reason="A tensor of one number counts as that number.")

fit_xor.equivalent_mutant("(2, 8, 2)", reason="A network of a similar size reaches the goal too.")
fit_xor.equivalent_mutant("1.0, 100", reason="So do a similar rate and a similar number of epochs.")
