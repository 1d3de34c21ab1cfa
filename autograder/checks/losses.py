"""The losses that an exercise can name."""

from typing import Literal

Loss = Literal["mse", "bce", "cross_entropy"]
