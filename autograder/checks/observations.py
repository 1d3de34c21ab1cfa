"""What the runner reports, validated. Any of it may be forged."""

from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from autograder.results import Data, Frame, Status, Traceback
from autograder.values.numbers import as_numbers

Words = Annotated[str, Field(max_length=1000)]
Count = Annotated[int, Field(ge=0, le=10**12)]
Limit = Literal["time", "idle", "memory", "output", "processes", "disk"]


def _numbers(value: Any) -> np.ndarray:
    if (numbers := as_numbers(value)) is None:
        raise ValueError("not numbers")
    return numbers


Numbers = Annotated[Any, BeforeValidator(_numbers)]


class Stop(Data):
    """Why code did not run to its end: a limit, the death of its process, or a reply that made no sense."""

    reason: Limit | Literal["died", "protocol"]
    detail: Words = ""

    @property
    def status(self) -> Status:
        return "error" if self.reason in ("died", "protocol") else "limit"


class Failure(Data):
    type: Words
    message: Words
    frames: list[Frame] = Field(max_length=10)
    name: Words = ""
    """Of the variable or module that was not found."""
    is_attribute: bool = False
    """That name is an attribute of the `self` at hand."""
    syntax: bool = False
    stop: Stop | None = None
    cause: "Failure | None" = None
    """Why that name was never defined. Without a name: an earlier error that may have led to this one."""

    def traceback(self) -> Traceback:
        frames = [frame.model_copy(update={"code": frame.code[:200]}) for frame in self.frames]
        return Traceback(frames=frames, error=f"{self.type}: {self.message}" if self.message else self.type)


class Observation(Data):
    """One case. It ended with a value unless there is a failure or a stop."""

    value: Any = None
    changed: list[Count] = []
    forbidden: list[Words] = []
    printed: Words = ""
    failure: Failure | None = None
    stop: Stop | None = None

    @property
    def finished(self) -> bool:
        return self.failure is None and self.stop is None


NOT_RUN = Observation()
"""Stands for a case that was left out because the answer had been stopped."""
