"""Runs a manually graded code cell, and reports what a notebook would show below it."""

import builtins
import io
from contextlib import suppress

from autograder.runner.cells import RunningCell, shown_figures
from autograder.runner.failures import scrubbed
from autograder.runner.patching import replaced

_LONGER_SIDE_PIXELS = 640


def observe(cell: RunningCell) -> None:
    with replaced(builtins, "display", lambda *values, **options: print(*values)):
        value = cell.run()
    if value is not None:
        cell.report["result"] = scrubbed(repr(value), 1000)
    cell.report["pictures"] = pictures = []
    for figure in shown_figures():
        buffer = io.BytesIO()
        with suppress(ValueError, RuntimeError):  # such as a label whose maths cannot be set
            dpi = _LONGER_SIDE_PIXELS / max(figure.get_size_inches())
            figure.canvas.print_figure(buffer, format="png", dpi=dpi, metadata={"Software": None})
            pictures.append({"picture": buffer.getvalue()})
