"""Declares an exercise that asks for a Matplotlib figure."""

from collections.abc import Callable, Sequence
from typing import Any

from autograder.checks.protocol import Spec
from autograder.errors import AuthorError
from autograder.exercises.base import Seeds
from autograder.exercises.code import with_brackets
from autograder.kinds.function.declare import FunctionExercise
from autograder.kinds.plot.spec import PlotSpec


class PlotExercise(FunctionExercise):
    kind = "plot"
    spec_class = PlotSpec

    def freeze(self, seeds: Seeds) -> Spec:
        if self._steps is None:
            raise AuthorError(
                f"say what the figure must show, in a generator under @{self.id}.steps. For a figure that a "
                "tutor judges, use manual(plot=True)"
            )
        return super().freeze(seeds)


@with_brackets
def plot(
    *,
    points: float = 1,
    en: str | None = None,
    de: str | None = None,
    tolerance: float | None = None,
    atol: float | None = None,
    may_change_arguments: bool = False,
    forbid: Sequence[str] = (),
    seconds: float | None = None,
) -> Callable[[Any], PlotExercise]:
    """Decorates a function that draws. In its steps, a call of the answer gives a `Figure` of plain data."""
    options: dict[str, Any] = {
        "tolerance": tolerance,
        "atol": atol,
        "may_change_arguments": may_change_arguments,
    }
    return lambda solution: PlotExercise(solution, points, en, de, forbid, seconds, **options)
