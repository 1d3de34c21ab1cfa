"""How close the reference comes to the limits, measured where students' code runs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

from autograder.checks.protocol import Request
from autograder.course.assignment import Assignment
from autograder.engine import Checks, ExerciseCheck
from autograder.engine.session import Session
from autograder.runner import meter
from autograder.sandbox import Launcher
from autograder.submissions.choosing import choose_program
from autograder.verify.findings import Finding, Step

# A student's right answer is often several times slower than the author's.
_COMFORTABLE_SECONDS = 0.2
_COMFORTABLE_MEMORY = 0.5


@dataclass(frozen=True)
class Usage:
    seconds: float
    """CPU time of the slowest call."""
    allowed_seconds: float
    memory_mb: float
    """The growth of the process's peak. 0 on Windows, which does not report it in this way."""


def measure(
    assignment: Assignment, checks: Checks, only: Collection[str], launcher: Launcher
) -> dict[str, Usage]:
    sources = {exercise.id: exercise.samples()[0].source for exercise in assignment.exercises}
    usages = {}
    for check in checks.exercises:
        if check.id in only and check.spec.is_code and not check.spec.answer_file:
            indices = tuple(range(len(check.spec.all_cases())))
            program = choose_program({"answer.py": sources[check.id].encode()}, checks.handout)
            with Session(checks.model_copy(update={"digest": ""}), program, launcher) as session:
                observed = session.observe(_Metered(**dict(check)), indices, in_place=False)
            # A reference that passed, and is stopped now, is at the very limit.
            calls: list[Any] = [seen.value if seen.finished else [check.seconds, 0, 0] for seen in observed]
            growth = max(after for _, _, after in calls) - calls[0][1]
            usages[check.id] = Usage(max(seconds for seconds, _, _ in calls), check.seconds, growth)
    return usages


class _Metered(ExerciseCheck):
    """Has the runner wrap the exercise's own probe in `autograder.runner.meter`."""

    def request(self, cases: Sequence[int] | Request) -> dict[str, Any]:
        request = super().request(cases)
        options = {"probe": request["probe"], "options": request["options"]}
        return request | {"probe": meter.__name__, "options": options}


def check_limits(usages: dict[str, Usage], memory_mb: int) -> Step:
    if not usages:
        return Step("Limits", "no reference in code to measure")

    def share(name: str) -> float:
        return usages[name].seconds / usages[name].allowed_seconds

    def time_of(name: str) -> str:
        return f"{usages[name].seconds:.2f} of {usages[name].allowed_seconds:g} s ({share(name):.0%})"

    findings = [
        Finding(
            "warning",
            f"{name}: the reference takes {time_of(name)} for one call, so a slower right answer would be "
            "stopped. Use smaller cases, or raise seconds=.",
        )
        for name in usages
        if share(name) > _COMFORTABLE_SECONDS
    ] + [
        Finding("warning", f"{name}: the reference takes {usage.memory_mb:.0f} of {memory_mb} MB.")
        for name, usage in usages.items()
        if usage.memory_mb > _COMFORTABLE_MEMORY * memory_mb
    ]
    slowest, largest = max(usages, key=share), max(usages, key=lambda name: usages[name].memory_mb)
    summary = f"closest are {slowest} with {time_of(slowest)}"
    return Step(
        "Limits", f"{summary} and {largest} with {usages[largest].memory_mb:.0f} of {memory_mb} MB", findings
    )
