import numpy as np

error_slope = "2w"


def mean_squared_error(prediction, target):
    return np.sum((prediction - target) ** 2)
