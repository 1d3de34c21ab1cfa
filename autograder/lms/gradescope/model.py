"""What the autograder zip carries, and the results.json that Gradescope reads."""

import json
from typing import Any, Literal

from autograder.config import Config
from autograder.lms import wording
from autograder.report.text import localise, message_text
from autograder.results import NEEDS_A_PERSON, Data, ExerciseResult, Result, say

DATA = "data"
SETTINGS = "settings.json"
UNFINISHED = "unfinished.json"

Visibility = Literal["visible", "after_due_date", "after_published"]


class Settings(Data):
    format: Literal[1] = 1
    config: Config
    visibility: Visibility


def results_json(result: Result, settings: Settings) -> bytes:
    """All output is of the format `text`, since Gradescope renders HTML by default."""
    result = localise(result, settings.config.language)
    tests = [_test(number, exercise, result) for number, exercise in enumerate(result.exercises, 1)]
    is_sealed = settings.visibility == "visible" and any(exercise.sealed for exercise in result.exercises)
    # While a test is held back, Gradescope shows no total either.
    held_back = {"visibility": "after_due_date"} if is_sealed else {}
    tests = [
        test | held_back if own.sealed else test for test, own in zip(tests, result.exercises, strict=True)
    ]
    output = [message_text(say("lms-provisional"), result.language)] if result.needs_a_person else []
    notes = wording.notes(result)
    shows_points = any(note.key == "decision-late-deduction" for note in result.notes)
    if (settings.visibility == "visible" and not (is_sealed and shows_points)) or all(
        e.status in NEEDS_A_PERSON for e in result.exercises
    ):
        output += notes
    elif notes:
        # A note can give the score away, and only tests are sure to be held back.
        name = message_text(say("lms-notes"), result.language)
        tests.append({"name": name, "output": "\n".join(notes), "output_format": "text"} | held_back)
    content = {
        "score": result.score,
        "output": "\n".join(output),
        "output_format": "text",
        "test_name_format": "text",
        "visibility": settings.visibility,
        "stdout_visibility": "hidden",
        "extra_data": {"needs_a_person": result.needs_a_person, "checks": result.checks},
        "tests": tests,
    }
    return json.dumps(content, indent=1, allow_nan=False).encode()


def _test(number: int, exercise: ExerciseResult, result: Result) -> dict[str, Any]:
    test = {
        "number": str(number),
        "name": wording.title(exercise, result),
        "output": exercise.feedback,
        "output_format": "text",
        "tags": [exercise.status],
        "extra_data": {"id": exercise.id, "status": exercise.status, "mistake": exercise.mistake},
    }
    if exercise.status in NEEDS_A_PERSON:
        return test | {"name": wording.verdict(exercise, result)}
    status = "passed" if exercise.status == "passed" else "failed"
    return test | {"score": exercise.score, "max_score": exercise.max_score, "status": status}
