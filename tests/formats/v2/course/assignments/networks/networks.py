# # Gradient descent and XOR
#
# From one step to a small network.

# Fill in each answer and keep its name. Work in either the notebook or the script. To check your work, run the
# cell below an exercise in the notebook, or run `autograder check` in this folder.

import numpy as np


# ### 1. The gradient of the squared error (2 points)
#
# Return the gradient of $L(w) = \frac{1}{n} \sum_i (x_i \cdot w - y_i)^2$, for `X` of shape `(n, d)`.
#
# Leave the arguments unchanged.

def mse_gradient(X, y, w):
    # Your code here
    raise NotImplementedError


# ### 2. Gradient descent (2 points)
#
# Start at `w`, take `steps` steps with the rate `lr`, and return the last weights.
#
# Leave the arguments unchanged.

def gradient_descent(X, y, w, lr, steps):
    # Your code here
    raise NotImplementedError


# ### 3. The largest rate (2 points)
#
# Below which rate does gradient descent on $a w^2$ converge?

largest_rate = r""  # your answer goes between the quotation marks


# ### 4. The symmetry of tanh (2 points)
#
# Prove $\tanh(-x) = -\tanh(x)$ from the definition.

# Your chain goes between the quotation marks: first expression = next = ... = last
tanh_is_odd = r"""

"""


# ## Networks

import torch
from torch import nn


# ### 5. A two-layer network (3 points)
#
# Compute $W_2 \tanh(W_1 x + b_1) + b_2$ for each row of a batch.

class TwoLayerNetwork(nn.Module):
    def __init__(self, input_dim, hidden_dim, output_dim):
        # Your code here
        raise NotImplementedError

    def forward(self, x):
        # Your code here
        raise NotImplementedError


# ### 6. Training a network (3 points)
#
# Train `model` with full-batch plain SGD on the mean cross-entropy, through `model.parameters()`.
# Return each epoch's loss, taken before its update.
#
# Leave the data unchanged. The numbers that you return must be right to four decimal places.

def train_network(model, X, y, lr, epochs):
    # Your code here
    raise NotImplementedError


# ### 7. Learning XOR (3 points)
#
# Return a trained `nn.Module` with two logits, whose mean cross-entropy on the data is at most 0.1.
# Take at least 8 hidden units.
#
# Your model is judged in evaluation mode. It must compute its outputs from weights that it has learnt, and not
# look them up in the data.

def fit_xor(X, y):
    # Your code here
    raise NotImplementedError


# ### 8. Random start weights (2 points)
#
# Return a new random array of shape `(outputs, inputs)`, with mean 0 and variance `1 / inputs`.

def initial_weights(inputs, outputs):
    # Your code here
    raise NotImplementedError


# ## More kinds

import matplotlib.pyplot as plt
import pandas as pd


# ### 9. Convexity (1 point)
#
# Which is convex?
#
# - **(a)** $x^2$
# - **(b)** $x^3$
#
# Choose one option.

convex = ""  # One letter, such as "a"


# ### 10. Why? (2 points)
#
# Explain.
#
# A tutor reads your answer. Maths goes between dollar signs.

# Your answer goes between the quotation marks.
why = r"""

"""


# ### 11. A gradient (1 point)
#
# Of $|Xw|^2$.

gradient = r""  # your answer goes between the quotation marks


# ### 12. The positive rows (1 point)
#
# Keep the rows of `train.csv` with the label 1.
#
# The order of the rows counts. The order of the columns counts. The index must count from 0. Round only if the
# task says so.

positives = ...  # Your code here


# ### 13. A running sum (2 points)
#
# `add` returns the sum so far.

class Tally:
    def add(self, x):
        # Your code here
        raise NotImplementedError


# ### 14. A line (1 point)
#
# Draw the values over 0, 1, 2.
#
# Leave the arguments unchanged.

def draw(values):
    # Your code here
    raise NotImplementedError


# ### 15. Predicting (1 point)
#
# Predict the labels.
#
# Predict one class for each test row. Share of the points by `accuracy` on a hidden test set: ≥ 0.9: 100%.

def predict(X_train, y_train, X_test):
    # Your code here
    raise NotImplementedError
