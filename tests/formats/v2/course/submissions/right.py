def mse_gradient(X, y, w):
    return 2 * X.T @ (X @ w - y) / len(y)


def mse_gradient(X, y, w):
    return 2 * X.T @ (X @ w - y) / len(y)


def gradient_descent(X, y, w, lr, steps):
    for _ in range(steps):
        w = w - lr * mse_gradient(X, y, w)
    return w


largest_rate = '1/a'


tanh_is_odd = 'tanh(-x) = (e^-x - e^x)/(e^-x + e^x) = -(e^x - e^-x)/(e^x + e^-x) = -tanh(x)'


from torch import nn
import torch


class TwoLayerNetwork(nn.Module):

    def __init__(self, input_dim, hidden_dim, output_dim):
        super().__init__()
        self.hidden = nn.Linear(input_dim, hidden_dim)
        self.output = nn.Linear(hidden_dim, output_dim)

    def forward(self, x):
        return self.output(torch.tanh(self.hidden(x)))


import torch
from torch import nn


def train_network(model, X, y, lr, epochs):
    optimiser = torch.optim.SGD(model.parameters(), lr=lr)
    losses = []
    for _ in range(epochs):
        optimiser.zero_grad()
        loss = nn.functional.cross_entropy(model(X), y)
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return losses


from torch import nn
import torch


class TwoLayerNetwork(nn.Module):

    def __init__(self, input_dim, hidden_dim, output_dim):
        super().__init__()
        self.hidden = nn.Linear(input_dim, hidden_dim)
        self.output = nn.Linear(hidden_dim, output_dim)

    def forward(self, x):
        return self.output(torch.tanh(self.hidden(x)))


def train_network(model, X, y, lr, epochs):
    optimiser = torch.optim.SGD(model.parameters(), lr=lr)
    losses = []
    for _ in range(epochs):
        optimiser.zero_grad()
        loss = nn.functional.cross_entropy(model(X), y)
        loss.backward()
        optimiser.step()
        losses.append(loss.item())
    return losses


def fit_xor(X, y):
    model = TwoLayerNetwork(2, 8, 2)
    train_network(model, X, y, 1.0, 100)
    return model


import numpy as np


def initial_weights(inputs, outputs):
    return np.random.normal(scale=inputs ** (-0.5), size=(outputs, inputs))


import matplotlib.pyplot as plt
import pandas as pd

convex = "a"
why = "Its second derivative is positive."
gradient = "2 X^T X w"
positives = pd.read_csv("train.csv").query("label == 1").reset_index(drop=True)


class Tally:
    total = 0

    def add(self, x):
        self.total += x
        return self.total


def draw(values):
    plt.plot(values)


def predict(X_train, y_train, X_test):
    return X_test["x"] > 0
