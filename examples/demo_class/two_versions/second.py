import numpy as np
import torch
from torch import nn

sigma_neg = "1/(1 - e^x)"


def sigmoid(x):
    return 1 / (1 + np.exp(-x))
