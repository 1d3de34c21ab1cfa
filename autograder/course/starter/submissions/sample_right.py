import numpy as np

error_slope = "2w - 6"


def mean_squared_error(prediction, target):
    errors = prediction - target
    return errors @ errors / len(errors)
