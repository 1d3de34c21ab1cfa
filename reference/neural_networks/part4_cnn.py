from torch import nn
from torch.nn import functional as F

from autograder.authoring import Section, module

section = Section(
    en="""Networks in PyTorch

    Tensors are float32 on the CPU. Name and order your layers as you like, and use layers, functions or parameters of
    your own. Start values do not matter: the grader sets the weights.
    """,
    de="""Netze in PyTorch

    Tensoren sind float32 auf der CPU. Benennen und ordnen Sie Ihre Schichten frei, und verwenden Sie Schichten,
    Funktionen oder eigene Parameter. Startwerte spielen keine Rolle: Die Prüfung setzt die Gewichte.
    """,
    setup="import torch\nfrom torch import nn",
)


def block(inputs, outputs):
    convolution = nn.Conv2d(inputs, outputs, 3, padding=1)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(), nn.MaxPool2d(2))


@module(
    points=4,
    de="""Ein kleines Faltungsnetz

    Schreiben Sie ein `nn.Module`, das Bilder der Form `(n, in_channels, 8, 8)` in diesen Schritten auf Logits der
    Form `(n, num_classes)` abbildet:

    1. eine 3×3-Faltung auf `channels` Kanäle, Batch-Normalisierung, ReLU und 2×2-Max-Pooling mit Schrittweite 2
    2. dieselben vier Schritte noch einmal, auf `2 * channels` Kanäle
    3. Abflachen in der Reihenfolge Kanal, Zeile, Spalte, dann Dropout einzelner Einträge mit Wahrscheinlichkeit `p`
    4. eine lineare Schicht

    Die Faltungen haben Schrittweite 1 und einen Rand aus Nullen der Breite 1. Sie und die lineare Schicht haben je
    einen Bias. Die Batch-Normalisierung hat eine trainierbare Skalierung und Verschiebung und PyTorchs
    Voreinstellungen. Sie und das Dropout folgen `model.train()` und `model.eval()` wie PyTorchs eigene Schichten.
    Alle Gewichte sind trainierbar, und `n` kann 1 sein.
    """,
)
class SmallCNN(nn.Module):
    """A small convolutional network

    Write an `nn.Module` that maps images of shape `(n, in_channels, 8, 8)` to logits of shape `(n, num_classes)`, in
    these steps:

    1. a 3×3 convolution to `channels` channels, batch normalisation, ReLU, and 2×2 max pooling with stride 2
    2. the same four steps again, to `2 * channels` channels
    3. flattening in the order channel, row, column, and then dropout of single entries with the probability `p`
    4. a linear layer

    The convolutions have stride 1 and a zero padding of 1. They and the linear layer each have a bias. Batch
    normalisation has a trainable scale and shift, and PyTorch's defaults. It and dropout follow `model.train()` and
    `model.eval()` as PyTorch's own layers do. All weights are trainable, and `n` may be 1.
    """

    def __init__(self, in_channels, channels, num_classes, p):
        super().__init__()
        self.features = nn.Sequential(block(in_channels, channels), block(channels, 2 * channels))
        self.dropout = nn.Dropout(p)
        self.output = nn.Linear(8 * channels, num_classes)

    def forward(self, x):
        return self.output(self.dropout(self.features(x).flatten(1)))


@SmallCNN.cases("several sizes", "verschiedene Größen")
def _(rng):
    yield 1, 3, 2, 0.25, rng.normal(size=(2, 1, 8, 8))
    yield 3, rng.integers(4, 7), 5, 0.6, rng.normal(size=(3, 3, 8, 8))


@SmallCNN.alternative
class WithFunctions(nn.Module):
    def __init__(self, in_channels, channels, num_classes, p):
        super().__init__()
        self.p, self.output = p, nn.Linear(8 * channels, num_classes)
        self.norms = nn.ModuleList([nn.BatchNorm2d(channels), nn.BatchNorm2d(2 * channels)])
        self.second = nn.Conv2d(channels, 2 * channels, 3, padding="same")
        self.first = nn.Conv2d(in_channels, channels, 3, padding="same")

    def forward(self, x):
        for convolution, norm in zip((self.first, self.second), self.norms, strict=True):
            x = F.max_pool2d(norm(convolution(x)), 2).relu()
        return self.output(F.dropout(x, self.p, self.training).view(len(x), -1))


@SmallCNN.mistake(
    en="You apply softmax to the output. Logits are the linear layer's result as it is.",
    de="Sie wenden Softmax auf die Ausgabe an. Logits sind das unveränderte Ergebnis der linearen Schicht.",
)
class softmax_output(SmallCNN):
    def forward(self, x):
        return super().forward(x).softmax(1)


@SmallCNN.mistake(
    en="Your ReLU comes before the batch normalisation. The task has them the other way round.",
    de="Ihre ReLU kommt vor der Batch-Normalisierung. Die Aufgabe verlangt die umgekehrte Reihenfolge.",
    credit=0.5,
)
class relu_before_norm(SmallCNN):
    def forward(self, x):
        for convolution, norm, relu, pool in self.features:
            x = pool(norm(relu(convolution(x))))
        return self.output(self.dropout(x.flatten(1)))
