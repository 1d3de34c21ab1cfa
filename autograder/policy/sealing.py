"""Keeps repeated attempts from working out a sealed exercise, such as a choice with few options.

Until a student's deadline, such an exercise shows only that it was answered. Then one answer counts in every
attempt: the last one given in time or, failing that or a deadline, the first one.
"""

from collections.abc import Sequence
from datetime import datetime

from autograder.results import ExerciseResult, Result, say


def sealed(
    results: Sequence[Result], times: Sequence[datetime], deadline: datetime | None, now: datetime
) -> list[Result]:
    """The engine's results of one student's attempts, which were handed in at these times, as they may be shown."""
    binding: dict[str, ExerciseResult] = {}
    for result, time in zip(results, times, strict=True):
        for exercise in result.exercises:
            is_answer = exercise.sealed and exercise.status not in ("missing", "error", "grader_error")
            if is_answer and (exercise.id not in binding or (deadline and time <= deadline)):
                binding[exercise.id] = exercise

    def shown(exercise: ExerciseResult) -> ExerciseResult:
        if (counted := binding.get(exercise.id)) is None or not exercise.sealed:
            return exercise
        note = say("decision-sealed-first" if deadline is None else "decision-sealed-last")
        if deadline is None or now > deadline or counted.status == "review":
            details = counted.details if counted.answer == exercise.answer else [*counted.details, note]
            return counted.model_copy(update={"details": details})
        hidden = {"status": "answered", "score": 0.0, "mistake": None, "behaviour": None}
        return counted.model_copy(update=hidden | {"details": [say("decision-sealed")]})

    def with_shown(result: Result) -> Result:
        exercises = [shown(exercise) for exercise in result.exercises]
        return result.model_copy(
            update={"exercises": exercises, "score": round(sum(e.score for e in exercises), 2)}
        )

    return [with_shown(result) if binding else result for result in results]
