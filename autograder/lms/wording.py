"""A result in the few words of a comment cell, and in full as plain text."""

import html
import re

from autograder.i18n import format_points
from autograder.report.text import details_text, message_text, words_text
from autograder.results import NEEDS_A_PERSON, Example, ExerciseResult, Hint, Message, Result, Traceback, say

_LONGEST_REASON = 400
_FORMULA_AFTER_SEMICOLON = re.compile(r"(?<=;)[\s=+\-@＝＋－＠]+")


def total(result: Result) -> str:
    points = {"score": format_points(result.score, result.language), "max_score": result.max_score}
    return message_text(say("lms-total", **points), result.language)  # type: ignore[arg-type]


def notes(result: Result) -> list[str]:
    return [message_text(note, result.language) for note in result.notes]


def title(exercise: ExerciseResult, result: Result) -> str:
    words = words_text(exercise.title, result.language) if exercise.title else ""
    return f"{words} ({exercise.id})" if words else exercise.id


def verdict(exercise: ExerciseResult, result: Result) -> str:
    language = result.language
    score = "?" if exercise.status in NEEDS_A_PERSON else format_points(exercise.score, language)
    status = message_text(say(f"status-{exercise.status}"), language)
    return f"{title(exercise, result)}: {status}, {score} / {format_points(exercise.max_score, language)}"


def full_text(result: Result) -> str:
    parts = [total(result), *notes(result)]
    parts += [f"{verdict(exercise, result)}\n{exercise.feedback}".strip() for exercise in result.exercises]
    return "\n\n".join(parts) + "\n"


def comment_html(result: Result) -> str:
    """The total, the notes, and the reason for each loss of points, on one line."""
    paragraphs = "".join(f"<p>{_escaped(text)}</p>" for text in (total(result), *notes(result)))
    lost = (exercise for exercise in result.exercises if exercise.status != "passed")
    items = "".join(f"<li>{_escaped(f'{verdict(e, result)}. {_reason(e, result)}')}</li>" for e in lost)
    return paragraphs + (f"<ul>{items}</ul>" if items else "")


def _reason(exercise: ExerciseResult, result: Result) -> str:
    sentences = [d for d in exercise.details if isinstance(d, Message | Hint) and d not in result.notes]
    # What ends in a colon leads on to an example or a traceback, which is shown only for want of words.
    lines = details_text(sentences, result.language).splitlines()
    text = " ".join(re.sub(r"(^|(?<=[.!?] ))[^.!?]*:$", "", line) for line in lines)
    if not text.strip():
        evidence = [d for d in exercise.details if isinstance(d, Example | Traceback)]
        text = "; ".join(
            " ".join(line.split()) for line in details_text(evidence, result.language).splitlines()
        )
    return text if len(text) <= _LONGEST_REASON else text[:_LONGEST_REASON] + " …"


def _escaped(text: str) -> str:
    """For HTML, and for a spreadsheet that begins a cell after each semicolon."""
    return _FORMULA_AFTER_SEMICOLON.sub(
        lambda run: "".join(c if c == " " else f"&#{ord(c)};" for c in run[0]),
        html.escape(" ".join(text.split())),
    )
