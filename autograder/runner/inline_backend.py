"""A Matplotlib backend that acts as a notebook's does: showing a figure closes it. Nothing is drawn."""

from matplotlib._pylab_helpers import Gcf
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

FigureCanvas = FigureCanvasAgg
shown: list[Figure] = []
"""The first few of the cell that is running."""
_MOST_KEPT = 4


def show(*args: object, **kwargs: object) -> None:
    shown.extend(manager.canvas.figure for manager in Gcf.get_all_fig_managers())
    del shown[_MOST_KEPT:]
    Gcf.destroy_all()
