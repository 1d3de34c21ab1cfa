"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.errors import UsageError

if TYPE_CHECKING:
    from autograder.course import Course

course_option = click.option(
    "--course",
    "course_folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="The course's folder. [default: where grading_config.yml is, here or above]",
)
language_option = click.option(
    "--lang",
    "language",
    type=click.Choice(["de", "en"]),
    help="Language of the feedback. [default: the course's]",
)
sandbox_option = click.option(
    "--no-sandbox",
    "trusted",
    is_flag=True,
    help="Run student code with your own rights. Only for code that you trust.",
)


def open_assignments(course_folder: Path | None, assignment: str | None) -> tuple["Course", list[str]]:
    """For a command that takes one assignment, or else all. Prints the course's warnings."""
    from autograder.course import Course

    course = Course.find(course_folder)
    for warning in course.warnings:
        click.echo(f"Warning: {warning}", err=True)
    names = [course.resolve(assignment)] if assignment else course.names()
    if not names:
        raise UsageError(f"{course.root / 'reference'} holds no assignment.")
    return course, names
