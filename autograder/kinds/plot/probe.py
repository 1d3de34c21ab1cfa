"""Runs a figure's steps, in which a call of the answer gives what it has drawn."""

from dataclasses import replace
from functools import partial
from typing import Any

from autograder.kinds.function.stepping import run_steps
from autograder.kinds.plot.drawing import Canvas
from autograder.kinds.plot.figures import describe
from autograder.runner.probing import Call


def observe(call: Call, steps: dict[str, Any], rendered: bool = False, **corrections: Any) -> dict[str, Any]:
    def drawn(canvas: Canvas, /, *args: Any, **kwargs: Any) -> Any:
        return describe(canvas.draw(call.answer, *args, **kwargs))

    with Canvas() as canvas:
        seen = run_steps(replace(call, answer=partial(drawn, canvas)), **steps, **corrections)
        is_blank = not seen["failure"] and canvas.first is None
        return seen | {"picture": canvas.picture() if rendered else None, "is_blank": is_blank}
