"""A Matplotlib figure as plain data that does not depend on which calls drew it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from matplotlib import collections, colors, figure, lines
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.contour import ContourSet

from autograder.kinds.plot.drawing import has_content


@dataclass(frozen=True)
class Figure:
    """Coordinates are the data's, as arrays of shape (n, 2). See "A plot" in docs/items.md."""

    lines: list[np.ndarray] = field(default_factory=list)
    points: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))
    point_groups: list[np.ndarray] = field(default_factory=list)
    bars: np.ndarray = field(default_factory=lambda: np.empty((0, 2)))
    images: list[np.ndarray] = field(default_factory=list)
    title: str = ""
    xlabel: str = ""
    ylabel: str = ""
    legend: list[str] = field(default_factory=list)
    xscale: str = "linear"
    yscale: str = "linear"
    axes: list["Figure"] = field(default_factory=list)
    """Each subplot. The other fields are the first one's."""


def describe(drawn: figure.Figure) -> Figure:
    subplots = [
        _subplot(axes, drawn) for axes in drawn.axes if has_content(axes) and axes.get_label() != "<colorbar>"
    ]
    return replace(subplots[0], axes=subplots) if subplots else Figure()


def _subplot(axes: Axes, drawn: figure.Figure) -> Figure:
    by_look: dict[Any, list[Any]] = {}
    for look, point in _points(axes):
        if np.isfinite(point).all():
            by_look.setdefault(look, []).append(point)
    groups = sorted(map(_in_order, by_look.values()), key=lambda group: group.tolist())
    legends = [legend for legend in (axes.get_legend(), *drawn.legends) if legend and legend.get_visible()]
    return Figure(
        lines=[line for line in _lines(axes) if len(line) > 1],
        points=_in_order([point for group in groups for point in group]),
        point_groups=groups,
        bars=_in_order(list(_bars(axes))),
        images=[np.ma.filled(np.ma.asarray(image.get_array(), float), np.nan) for image in axes.images],
        title=next(
            filter(None, (*(axes.get_title(at) for at in ("center", "left", "right")), drawn.get_suptitle())),
            "",
        ),
        xlabel=axes.get_xlabel() or drawn.get_supxlabel(),
        ylabel=axes.get_ylabel() or drawn.get_supylabel(),
        legend=[text.get_text() for legend in legends for text in legend.get_texts()],
        xscale=axes.get_xscale(),
        yscale=axes.get_yscale(),
    )


def _in_order(points: list[Any]) -> np.ndarray:
    array = np.array(points, float).reshape(-1, 2)
    return array[np.lexsort(array.T[::-1])]


def _lines(axes: Axes) -> Iterator[np.ndarray]:
    for line in axes.lines:
        if line.get_visible() and line.get_linestyle() not in ("None", "", " "):
            yield _vertices(axes, line)
    for collection in axes.collections:
        if isinstance(collection, ContourSet) and not collection.filled:
            yield from (np.asarray(segment) for level in collection.allsegs for segment in level)
        elif isinstance(collection, collections.LineCollection):
            yield from collection.get_segments()


def _vertices(axes: Axes, line: lines.Line2D) -> np.ndarray:
    """`axline` and `axhline` have no coordinates of their own: they are taken where they cross the axes."""
    vertices = np.asarray(line.get_xydata(), float)
    if (transform := line.get_transform()) is not axes.transData:
        axes.autoscale_view()
        transform = line.get_transform()
        vertices = axes.transData.inverted().transform(transform.transform(vertices))
    return vertices


def _points(axes: Axes) -> Iterator[tuple[Any, np.ndarray]]:
    """Each marker, after what sets it apart to the eye."""
    for line in axes.lines:
        if line.get_visible() and line.get_marker() not in ("None", "none", "", " ", None):
            look = str(line.get_marker()), colors.to_hex(line.get_markerfacecolor(), keep_alpha=True)
            yield from ((look, point) for point in np.asarray(line.get_xydata(), float))
    for dots in axes.collections:
        if isinstance(dots, collections.PathCollection) and dots.get_visible():
            dots.update_scalarmappable()
            shape = tuple(np.asarray(path.vertices).tobytes() for path in dots.get_paths())
            faces, edges = (
                np.asarray(own).reshape(-1, 4) for own in (dots.get_facecolor(), dots.get_edgecolor())
            )
            for at, point in enumerate(np.ma.filled(np.ma.asarray(dots.get_offsets(), float), np.nan)):
                yield (shape, *(tuple(own[at % len(own)]) for own in (faces, edges) if len(own))), point


def _bars(axes: Axes) -> Iterator[tuple[float, float]]:
    """The middle of each bar's foot, and its length."""
    for container in axes.containers:
        for bar in container if isinstance(container, BarContainer) else ():
            x, y = bar.get_center()
            is_flat = getattr(container, "orientation", None) == "horizontal"
            yield (y, bar.get_width()) if is_flat else (x, bar.get_height())
