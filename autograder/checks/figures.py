"""Curves for the feedback's plots."""

from typing import Any

import numpy as np

from autograder.results import Curve, Plot, say


def curve(role: Any, x: Any, y: Any) -> Curve:
    heights = [float(f"{value:.5g}") if abs(value) < 1e300 else None for value in np.asarray(y).tolist()]
    return Curve(role=role, x=[round(value, 6) for value in np.asarray(x, dtype=float).tolist()], y=heights)


def loss_plot(own: Curve, reference: Curve, optimum: float | None = None) -> Plot:
    floor = [] if optimum is None else [curve("optimum", [0, max(own.x + reference.x)], [optimum, optimum])]
    curves = [*floor, reference, own] if reference.x else [*floor, own]
    return Plot(title=say("training-plot"), x_label=say("training-updates"), curves=curves)
