"""`autograder gradescope`."""

from pathlib import Path
from typing import Literal

import click

from autograder.cli.options import course_option, language_option


@click.command()
@click.argument("assignment")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The zip to write. [default: ASSIGNMENT-gradescope.zip]",
)
@click.option(
    "--visibility",
    type=click.Choice(["visible", "after_due_date", "after_published"]),
    default="visible",
    show_default=True,
    help="When students see their points and feedback.",
)
@language_option
@course_option
def gradescope(
    assignment: str,
    out: Path | None,
    visibility: Literal["visible", "after_due_date", "after_published"],
    language: Literal["de", "en"] | None,
    course_folder: Path | None,
) -> None:
    """Build an assignment's autograder zip for Gradescope."""
    from autograder.batch.terminal import warn
    from autograder.course import Course
    from autograder.lms.gradescope.build import build_autograder

    course = Course.find(course_folder)
    warn(course.warnings)
    assignment = course.resolve(assignment)
    out = out or Path(f"{assignment}-gradescope.zip")
    points = build_autograder(course, assignment, out, language, visibility)
    click.echo(f"Built {out}. It holds the hidden cases and their results: keep it from students.\n")
    click.echo(f"  1. In Gradescope, create a programming assignment with {points:g} autograder points.")
    click.echo("  2. In its settings, give the container at least 2 GB of memory.")
    click.echo('  3. Under "Configure Autograder", upload the zip, with an Ubuntu base image.')
    click.echo('  4. Hand in a solution with "Test Autograder".')
