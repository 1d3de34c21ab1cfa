import numpy as np

error_slope = r"2 \cdot (w - 3)"


def mean_squared_error(prediction, target):
    raise NotImplementedError
