"""The format of grading_config.yml."""

from datetime import datetime
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, model_validator

from autograder.fields import Points, Settings
from autograder.policy.deadlines import LatePolicy, Moment, in_zone
from autograder.results import Language

CONFIG_NAME = "grading_config.yml"
EXAMPLE_SEED = "published-example-seed"
"""The seed of the course in this project's repository. Anyone can derive its hidden cases."""

OPTIONAL_LIBRARIES = ("pandas", "torch")

Seconds = Annotated[float, Field(gt=0, le=3600)]


def _importable_name(name: str) -> str:
    if not all(part.isidentifier() for part in name.split(".")):
        raise ValueError("must be the name under which a library is imported, such as sklearn or scipy.stats")
    return name


Library = Annotated[str, AfterValidator(_importable_name)]


class Limits(Settings):
    cpu_seconds: Seconds = 3
    """For one call of an answer, or one top-level statement. An exercise may set its own."""
    idle_seconds: Seconds = 10
    """The wall-clock backstop: time spent asleep or blocked in one call or statement."""
    submission_seconds: Seconds = 300
    """Wall-clock time for one submission in all. What it cuts off goes to review."""
    memory_mb: int = Field(default=1024, ge=64)
    """On top of what the imported libraries take."""
    processes: int = Field(default=32, ge=4)
    """Processes and threads alive at once."""
    disk_mb: int = Field(default=50, ge=1)
    output_kb: int = Field(default=8192, ge=1)
    """Printed in one call or statement."""
    submission_mb: int = Field(default=20, ge=1)
    fault_search: float = Field(default=1, ge=0, le=10)
    """Scales the work that the search for a wrong answer's faulty line may do."""


class AssignmentSettings(Settings):
    points: dict[str, Points] = {}
    """Replaces the author's points for the exercises that it names."""
    libraries: list[Library] = []
    """On top of the course's. Other assignments then do not wait for them to load."""
    self_contained: bool = False
    """The released notebook carries the checks, the data and the self-check in its first code cell."""
    cell_seconds: Seconds = 30
    """For one cell of a notebook that was imported from nbgrader."""
    attempts: int | None = Field(default=None, ge=1)
    counts: Literal["best", "last"] = "best"
    deadline: Moment | None = None
    late_policy: LatePolicy | None = None
    """Replaces the course's."""


class Config(Settings):
    version: Literal[1] = 1
    language: Language = "en"
    secret_seed: str = Field(min_length=8, coerce_numbers_to_str=True)
    libraries: list[Library] = ["numpy", "sympy"]
    """Unless it is given, those of `OPTIONAL_LIBRARIES` that the assignments import come on top."""
    limits: Limits = Limits()
    timezone: ZoneInfo | None = None
    late_policy: LatePolicy = LatePolicy()
    assignments: dict[str, AssignmentSettings | None] = {}

    def settings_for(self, assignment: str) -> AssignmentSettings:
        return self.assignments.get(assignment) or AssignmentSettings()

    def libraries_for(self, assignment: str | None) -> list[str]:
        """None stands for all assignments."""
        names = self.assignments if assignment is None else [assignment]
        own = [library for name in names for library in self.settings_for(name).libraries]
        return list(dict.fromkeys([*self.libraries, *own]))

    def deadline_for(self, assignment: str) -> datetime | None:
        deadline = self.settings_for(assignment).deadline
        return deadline and in_zone(deadline, self.timezone)

    def late_policy_for(self, assignment: str) -> LatePolicy:
        return self.settings_for(assignment).late_policy or self.late_policy

    @model_validator(mode="after")
    def _deadlines_are_unambiguous(self) -> Self:
        for assignment in self.assignments:
            try:
                self.deadline_for(assignment)
            except ValueError as error:
                raise ValueError(f"assignments.{assignment}.deadline: {error}") from None
        return self
