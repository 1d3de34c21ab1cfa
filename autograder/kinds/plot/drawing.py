"""Lets a student's function draw with the real Matplotlib, however it gets its figure and whatever it then does."""

import io
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any, Self

import matplotlib
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from autograder.runner.patching import replaced
from autograder.runner.stand_ins import do_nothing

_LONGER_SIDE_PIXELS = 640


class Canvas:
    """While it is open, nothing is shown, saved or closed. Afterwards, its figures are gone."""

    def __init__(self) -> None:
        self.first: Figure | None = None
        """The first figure that had something on it."""
        self._undo = ExitStack()

    def __enter__(self) -> Self:
        if "ipykernel" not in sys.modules:
            matplotlib.use("agg")
        self._undo.callback(_close_all_but, pyplot.get_fignums())
        self._undo.enter_context(matplotlib.rc_context({"interactive": False}))
        for owner, name in ((pyplot, "show"), (pyplot, "pause"), (Figure, "show"), (Figure, "savefig")):
            self._undo.enter_context(replaced(owner, name, do_nothing))
        return self

    def __exit__(self, *exception: object) -> None:
        self._undo.close()

    def draw(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Figure:
        """The figure that it returned or was given an axis of, or else the last one that it drew on."""
        before = pyplot.get_fignums()
        given = [own for own in (*args, *kwargs.values()) if isinstance(own, Axes)]
        if given:
            pyplot.sca(given[0])
        blank = pyplot.gcf() if given else pyplot.figure()
        # A function that tidies up after showing its figure has drawn it all the same.
        with replaced(pyplot, "close", do_nothing), replaced(pyplot, "clf", lambda: pyplot.figure()):
            returned = function(*args, **kwargs)
        opened = [pyplot.figure(number) for number in reversed(pyplot.get_fignums()) if number not in before]
        named = [
            getattr(own, "figure", None)
            for own in (*(returned if isinstance(returned, tuple) else [returned]), *given)
        ]
        drawn = [
            own for own in (*named, *opened) if isinstance(own, Figure) and any(map(has_content, own.axes))
        ]
        self.first = self.first or next(iter(drawn), None)
        return drawn[0] if drawn else blank

    def picture(self) -> bytes | None:
        if self.first is None:
            return None
        buffer, dpi = io.BytesIO(), _LONGER_SIDE_PIXELS / max(self.first.get_size_inches())
        try:
            self.first.canvas.print_figure(buffer, format="png", dpi=dpi, metadata={"Software": None})
        except (ValueError, RuntimeError):  # such as a label whose maths cannot be set
            return None
        return buffer.getvalue()


def has_content(axes: Axes) -> bool:
    return axes.has_data() or bool(axes.texts)


def _close_all_but(kept: list[int]) -> None:
    for number in set(pyplot.get_fignums()).difference(kept):
        pyplot.close(number)
