"""Options that several commands share."""

from pathlib import Path

import click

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
