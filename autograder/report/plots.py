"""The geometry of a small line chart. The template draws it as inline SVG."""

import math
from dataclasses import dataclass

from autograder.results import Curve, Plot

WIDTH, HEIGHT = 420, 230
LEFT, RIGHT, TOP, BOTTOM = 52, 408, 10, 192


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    start: float
    end: float

    def position(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return int(10 * (self.start + min(max(share, -5), 6) * (self.end - self.start))) / 10

    @property
    def ticks(self) -> list[tuple[float, str]]:
        power = 10 ** math.floor(math.log10((self.high - self.low) / 5))
        step = next(
            power * factor for factor in (1, 2, 5, 10) if (self.high - self.low) / (power * factor) <= 6
        )
        multiples = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [(self.position(multiple * step), f"{multiple * step:.6g}") for multiple in multiples]


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    paths: list[tuple[str, str]]
    """Each curve's role and SVG path."""


def lay_out(plot: Plot) -> Chart:
    xs = [x for curve in plot.curves for x in curve.x]
    right = [y for curve in plot.curves if curve.role != "student" for y in curve.y if y is not None]
    own = [y for curve in plot.curves if curve.role == "student" for y in curve.y if y is not None]
    low, high = _spread(right or own)
    # A curve that runs away leaves the picture, so that the right one stays recognisable.
    reach = 2 * (high - low)
    low, high = _spread([low, high, *(min(max(y, low - reach), high + reach) for y in own)])
    margin = (high - low) / 20
    x_axis, y_axis = Axis(*_spread(xs), LEFT, RIGHT), Axis(low - margin, high + margin, BOTTOM, TOP)
    return Chart(x_axis, y_axis, [(curve.role, _path(curve, x_axis, y_axis)) for curve in plot.curves])


def _spread(values: list[float]) -> tuple[float, float]:
    low, high = min(values, default=0.0), max(values, default=0.0)
    size = max(1.0, abs(high))
    return (low, high) if high - low > 1e-6 * size else (low - size / 2, high + size / 2)


def _path(curve: Curve, x_axis: Axis, y_axis: Axis) -> str:
    commands, command = [], "M"
    for x, y in zip(curve.x, curve.y, strict=False):
        if y is not None:
            commands.append(f"{command}{x_axis.position(x)} {y_axis.position(y)}" + "h0" * (command == "M"))
        command = "M" if y is None else "L"
    return "".join(commands)
