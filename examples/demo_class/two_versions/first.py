import numpy as np
import torch
from torch import nn

sigma_neg = "1/(1 + e^x)"


sigma_prime = r"\frac{e^{-x}}{(1+e^{-x})^2}"


sigma_prime_at_zero = "0,25"


odds_at_half = "1:1"
