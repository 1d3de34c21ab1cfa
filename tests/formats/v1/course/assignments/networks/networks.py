# # Gradient descent and XOR
#
# From one step to a small network.

# Fill in each answer and keep its name. Work in either the notebook or the script. To check your work, run the
# cell below an exercise in the notebook, or run `autograder check` in this folder.

import numpy as np


# ### 1. The gradient of the squared error (2 points)
#
# Return the gradient of $L(w) = \frac{1}{n} \sum_i (x_i \cdot w - y_i)^2$, for `X` of shape `(n, d)`.

def mse_gradient(X, y, w):
    # Your code here
    raise NotImplementedError


# ### 2. Gradient descent (2 points)
#
# Start at `w`, take `steps` steps with the rate `lr`, and return the last weights.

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

def train_network(model, X, y, lr, epochs):
    # Your code here
    raise NotImplementedError


# ### 7. Learning XOR (3 points)
#
# Return a trained `nn.Module` with two logits, whose mean cross-entropy on the data is at most 0.1.
# Take at least 8 hidden units.

def fit_xor(X, y):
    # Your code here
    raise NotImplementedError


# ### 8. Random start weights (2 points)
#
# Return a new random array of shape `(outputs, inputs)`, with mean 0 and variance `1 / inputs`.

def initial_weights(inputs, outputs):
    # Your code here
    raise NotImplementedError
