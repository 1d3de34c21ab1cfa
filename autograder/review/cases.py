"""What in a result needs a person, and which answers are equal."""

import ast
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from autograder.parsing import parse_python
from autograder.results import NEEDS_A_PERSON, ExerciseResult, Message, Picture, Quotation, Result

WHOLE = "*"
"""In place of an exercise's id: the submission as a whole."""


@dataclass(frozen=True)
class Case:
    """One submission, as far as the desk's lists need it."""

    id: str
    name: str
    answers: Mapping[str, str]
    """By exercise, a digest of each answer that needs a person. Equal answers have the same."""
    is_being_graded: bool = False

    @classmethod
    def of(cls, id: str, name: str, result: Result) -> Self:
        """From the engine's result, before any decision."""
        answers = {}
        for exercise in result.exercises:
            if exercise.status in NEEDS_A_PERSON:
                if reason_about_files(exercise, result):
                    answers[WHOLE] = digest(id)
                else:
                    answers[exercise.id] = digest(
                        _content(exercise) or (id, exercise.answer, _seen(exercise))
                    )
        return cls(id, name, answers)


def digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]


def reason_about_files(exercise: ExerciseResult, result: Result) -> Message | None:
    """Why an exercise is open, if that is nothing about its answer."""
    match exercise.details:
        case [Message() as reason] if reason in result.notes or reason.key == "file-several":
            return reason if exercise.status in NEEDS_A_PERSON else None
    return None


def _seen(exercise: ExerciseResult) -> list[str]:
    """The words, line by line, and the pictures."""
    lines = (line for own in exercise.details if isinstance(own, Quotation) for line in own.text.split("\n"))
    pictures = (detail.png for detail in exercise.details if isinstance(detail, Picture))
    return [*filter(None, (" ".join(line.split()) for line in lines)), *pictures]


def _content(exercise: ExerciseResult) -> object:
    """All that there is to an answer, or None where the rest of the student's work may matter."""
    if exercise.manual:
        is_cut = exercise.says("manual-cut")
        # A text may refer to a photo, which is not in it.
        refers = any(
            isinstance(own, Quotation) and ("![" in own.text or "<img" in own.text)
            for own in exercise.details
        )
        return None if is_cut or refers else _seen(exercise)
    try:
        match parse_python(exercise.answer).body:
            case [ast.Assign(value=value)]:
                return [ast.literal_eval(value)]
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        pass
    return None
