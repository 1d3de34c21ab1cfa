"""A result as a few lines for a terminal. Nothing here is markup, so a student's text stays text."""

import codecs
import io
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Iterator

import click

from autograder.i18n import format_points
from autograder.report.text import details_text, message_text, words_text
from autograder.results import ExerciseResult, Groups, Language, Result, Status, say

_LOOKS: dict[Status, tuple[str, str | None]] = {
    "passed": ("✓", "green"),
    "partial": ("✗", "yellow"),
    "missing": ("–", None),
    "answered": ("?", "cyan"),
    "review": ("?", "cyan"),
    "grader_error": ("?", "cyan"),
}
_WRONG = ("✗", "red")
_WIDEST = 110
_PLAIN = dict(zip("✓✗–−·×′…“”„", [*"+x--**'", "...", *'"""'], strict=True)) | {
    **{"≤": "<=", "≥": ">=", "≠": "!=", "≈": "~", "→": "->", "∞": "inf", "√": "sqrt", "±": "+-"},
    **{"ä": "ae", "ö": "oe", "ü": "ue", "Ä": "Ae", "Ö": "Oe", "Ü": "Ue", "ß": "ss", "²": "^2", "³": "^3"},
}


def show(result: Result, *, in_full: bool) -> None:
    """Unless `in_full`, those that are right and those not attempted take one line together."""
    echo("\n\n".join(_paragraphs(result, in_full)))


def echo(text: str) -> None:
    """Spells out what the terminal's encoding lacks, as when Windows redirects the output to a file."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        codecs.register_error("sigmagrade", _spelled_out)
        text = text.encode(sys.stdout.encoding, "sigmagrade").decode(sys.stdout.encoding)
    click.echo(text)


def _spelled_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    name = unicodedata.name(character, "")
    return _PLAIN.get(character, name.split()[-1].lower() if "GREEK" in name else "?"), error.start + 1


def _paragraphs(result: Result, in_full: bool) -> Iterator[str]:
    language = result.language
    heading = click.style(words_text(result.title, language) or result.assignment, bold=True)
    file = "".join(filter(str.isprintable, result.file or ""))
    yield f"{heading} ({file})" if file else heading
    # Where the whole file could not be run, every exercise would only repeat the note.
    judged = [e for e in result.exercises if not (len(e.details) == 1 and e.details[0] in result.notes)]
    brief: tuple[Status, ...] = () if in_full else ("passed", "missing")
    for status in brief:
        if names := [exercise.id for exercise in judged if exercise.status == status]:
            yield _list(status, names, language)
    for exercise in judged:
        if exercise.status not in brief:
            yield exercise_text(exercise, language)
    for note in result.notes:
        yield _wrapped(message_text(note, language), click.style("! ", fg="yellow", bold=True), "  ")
    if judged:
        yield _total(result)


def _list(status: Status, names: list[str], language: Language) -> str:
    mark, colour = _LOOKS[status]
    label = f"{mark} {message_text(say(f'status-{status}'), language)} ({len(names)}):"
    return _wrapped(f"{label} {', '.join(names)}", "", "  ").replace(label, click.style(label, fg=colour), 1)


def exercise_text(exercise: ExerciseResult, language: Language) -> str:
    mark, colour = _LOOKS.get(exercise.status, _WRONG)
    status = message_text(say(f"status-{exercise.status}"), language)
    score = "?" if mark == "?" else format_points(exercise.score, language)
    heading = click.style(f"{mark} {exercise.id}: {status}", fg=colour, bold=True)
    lines = [f"{heading} ({score}/{format_points(exercise.max_score, language)})"]
    for detail in exercise.details:
        text = details_text([detail], language)
        if detail.kind in ("message", "hint", "groups"):
            lines.append(_wrapped(text, "  ", "  "))
        elif text:
            lines.append(textwrap.indent(text, "  "))
    return "\n".join(lines)


def _total(result: Result) -> str:
    language, count = result.language, len(result.exercises)
    passed = sum(exercise.status == "passed" for exercise in result.exercises)
    points = {"score": result.score, "total": result.max_score}
    total = message_text(say("check-total", passed=passed, count=count, **points), language)
    if later := sum(exercise.is_done for exercise in result.exercises) - passed:
        total += " " + message_text(say("check-later", count=later), language)
    if passed + later < count:
        return click.style(total, bold=True)
    has_cases = any(
        isinstance(detail, Groups) for exercise in result.exercises for detail in exercise.details
    )
    reminder = f"\n{message_text(say('check-hidden-too'), language)}" if has_cases else ""
    return click.style(total, fg="green", bold=True) + reminder


def _wrapped(text: str, first: str, rest: str) -> str:
    """`first` may be styled, and is as wide as `rest` or empty. Only a terminal has a width."""
    if not sys.stdout.isatty():
        return first + text
    width = max(min(shutil.get_terminal_size().columns - 1, _WIDEST), 30)
    lines = textwrap.wrap(text, width - len(rest), break_long_words=False, break_on_hyphens=False)
    return first + f"\n{rest}".join(lines)
