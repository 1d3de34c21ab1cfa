"""`autograder nbgrader`."""

import shlex
from importlib.util import find_spec
from pathlib import Path

import click

from autograder.cli.options import course_option
from autograder.errors import UsageError


@click.command()
@click.argument("assignment")
@click.argument(
    "folder",
    metavar="[NBGRADER_DIR]",
    default=".",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@click.option("--wheel", is_flag=True, help="Add the package that students install for the self-check.")
@click.option("--force", is_flag=True, help="Replace edited cells, and files of the same name.")
@course_option
def nbgrader(assignment: str, folder: Path, wheel: bool, force: bool, course_folder: Path | None) -> None:
    """Put an assignment into an nbgrader course's source/.

    NBGRADER_DIR is where you run nbgrader, by default here. Run the command again after changing the
    assignment: cells that you have added to the notebook are kept.
    """
    # A folder called nbgrader on the import path has a spec too, but no origin.
    if not getattr(find_spec("nbgrader"), "origin", None):
        raise UsageError("This needs nbgrader. Install sigmagrade with its extra: sigmagrade[nbgrader]")
    from autograder.course import Course
    from autograder.course.imported import is_imported
    from autograder.course.wheel import build_wheel
    from autograder.nbgrader import CONFIG_LINE, is_enabled
    from autograder.nbgrader.folders import find_nbgrader_course, source_folder
    from autograder.nbgrader.imported import write_imported
    from autograder.nbgrader.source import write_source

    course = Course.find(course_folder)
    name = course.resolve(assignment)
    warnings = course.warnings
    if course.config.deadline_for(name):
        warnings.append("nbgrader uses its own due date and late penalty, not those in grading_config.yml.")
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)
    coursedir = find_nbgrader_course(folder)
    root, source = Path(coursedir.root), source_folder(coursedir, name)
    write = write_imported if is_imported(course.root / "reference" / name) else write_source
    write(course, name, root, source, force)
    if wheel:
        build_wheel(source)
    click.echo(f"Wrote {source}\n")
    if not is_enabled():
        click.echo(f"Add this line to {root / 'nbgrader_config.py'}:\n\n  {CONFIG_LINE}\n")
    released = Path(coursedir.format_path(coursedir.release_directory, ".", name)).exists()
    click.echo(f"Next, in {root}:\n")
    click.echo(f"  nbgrader generate_assignment {shlex.quote(name)}{' --force' if released else ''}")
