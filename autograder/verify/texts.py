"""Every text that an author wrote for students must exist in both languages."""

from collections.abc import Iterator
from pathlib import Path

from autograder.course.assignment import Assignment
from autograder.engine import Checks
from autograder.exercises.base import Exercise
from autograder.exercises.prose import Prose
from autograder.exercises.section import Section
from autograder.results import LANGUAGES, Language, Text
from autograder.verify.findings import Finding, Step, counted

_NAMES = {"en": "English", "de": "German"}


def check_languages(assignment: Assignment, checks: Checks) -> Step:
    texts = {place: text for place, text in _texts(assignment, checks) if any(text.values())}
    findings = []
    for language in LANGUAGES:
        lacking = [place for place, text in texts.items() if not text.get(language)]
        if len(lacking) < len(texts):
            findings += [Finding("fault", f"{place} has no {_NAMES[language]} text.") for place in lacking]
        else:
            findings.append(_wholly_absent(language, checks.language))
    complete = sum(all(text.get(language) for language in LANGUAGES) for text in texts.values())
    return Step("Languages", f"{complete} of {counted(len(texts), 'text')} in both", findings)


def _wholly_absent(language: Language, courses: Language) -> Finding:
    absent = f"No text is in {_NAMES[language]}"
    if language != courses:
        return Finding("warning", f"{absent}, so feedback with --lang {language} will mix the two languages.")
    hint = " A docstring alone counts as English." if language == "de" else ""
    return Finding("fault", f"{absent}, the course's language. Give each text as {language}=.{hint}")


def _texts(assignment: Assignment, checks: Checks) -> Iterator[tuple[str, Text]]:
    for prose in (part for part in assignment.parts if isinstance(part, Prose)):
        yield f"The prose in line {prose.line} of {Path(prose.file).name}", prose.text
    for part in (part for part in assignment.parts if isinstance(part, Section | Exercise)):
        name = f"The section {next(iter(part.title.values()))!r}" if isinstance(part, Section) else part.id
        body = part.text if isinstance(part, Section) else part.task
        yield name, part.title
        if len(part.title) == len(LANGUAGES):
            yield f"{name}: what follows the title", body
    for check in checks.exercises:
        yield from ((f"{check.id}: {place}", text) for place, text in check.spec.texts())
