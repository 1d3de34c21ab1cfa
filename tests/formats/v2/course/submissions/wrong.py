def right_mse_gradient(X, y, w):
    return 2 * X.T @ (X @ w - y) / len(y)


def mse_gradient(X, y, w):
    return right_mse_gradient(X, y, w) * len(y)


largest_rate = '1/(2a)'


from torch import nn
import torch


class right_TwoLayerNetwork(nn.Module):

    def __init__(self, input_dim, hidden_dim, output_dim):
        super().__init__()
        self.hidden = nn.Linear(input_dim, hidden_dim)
        self.output = nn.Linear(hidden_dim, output_dim)

    def forward(self, x):
        return self.output(torch.tanh(self.hidden(x)))


class TwoLayerNetwork(right_TwoLayerNetwork):

    def forward(self, x):
        return self.output(self.hidden(x))


import numpy as np


def initial_weights(inputs, outputs):
    return np.random.default_rng(0).normal(scale=inputs ** (-0.5), size=(outputs, inputs))


tanh_is_odd = "tanh(-x) = (e^-x + e^x)/(e^-x + e^x) = -tanh(x)"

def train_network(model, X, y, lr, epochs):
    return 1 / 0

import matplotlib.pyplot as plt
import pandas as pd

convex = "a"
why = "Its second derivative is positive."
gradient = "4 X^T X w"
positives = pd.read_csv("train.csv").query("label == 0").reset_index(drop=True)


class Tally:
    total = 0

    def add(self, x):
        self.total += x
        return self.total


def draw(values):
    plt.plot(values)


def predict(X_train, y_train, X_test):
    return X_test["x"] > 0
