import json

ODDS = "def odds(p):\n    return p / (1 - p)\n"
PROBABILITY = "def probability(o):\n    return o / (1 + o)\n"
SIGMOID = "def sigmoid(x):\n    return 1 / (1 + np.exp(-x))\n"


def notebook(*cells):
    """A cell is its code, or a dict of its fields."""
    made = [{"cell_type": "code", **(cell if isinstance(cell, dict) else {"source": cell})} for cell in cells]
    return json.dumps({"cells": made, "metadata": {}, "nbformat": 4, "nbformat_minor": 5})


def statuses(result):
    """Of the exercises that were attempted."""
    return {exercise.id: exercise.status for exercise in result.exercises if exercise.status != "missing"}


def exercise(result, name):
    return next(found for found in result.exercises if found.id == name)
