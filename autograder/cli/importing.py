"""`autograder import`."""

import secrets
import shlex
import textwrap
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.errors import UsageError

if TYPE_CHECKING:
    from autograder.course import Course

_NEW_CONFIG = """version: 1

# The language of the feedback: en or de.
language: en

# The hidden cases of exercises that you add are drawn from this. Keep it from students.
secret_seed: "{seed}"

# What the notebooks import. Each is loaded once for a class, and grading stops if one is missing.
libraries: [{libraries}]
"""


@click.command("import")
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--name", help="The assignment's name. By default, the folder's.")
@click.option("--force", is_flag=True, help="Replace the files of an earlier import.")
@click.option(
    "--course",
    "course_folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="The course's folder, which may be new. [default: where grading_config.yml is, here or above, or else here]",
)
def import_(folder: Path, name: str | None, force: bool, course_folder: Path | None) -> None:
    """Copy an nbgrader source folder, such as source/ps1, to reference/.

    Its notebooks stay the source. Where there is no course yet, one is made.
    """
    if not getattr(find_spec("nbgrader"), "origin", None):
        raise UsageError("This needs nbgrader. Install sigmagrade with its extra: sigmagrade[nbgrader]")
    from autograder.config import CONFIG_NAME
    from autograder.course import Course
    from autograder.course.imported import read_notebooks
    from autograder.importing import survey
    from autograder.importing.copying import copy_source

    name = name or folder.resolve().name
    if name != Path(name).name or name.startswith(("_", ".")):
        raise UsageError(f"{name!r} cannot be an assignment's name. Choose one with --name.")
    places = [course_folder.resolve()] if course_folder else [Path.cwd(), *Path.cwd().parents]
    root = next((place for place in places if (place / CONFIG_NAME).is_file()), places[0])
    target = root / "reference" / name
    remarks = copy_source(folder, target, force)
    needed, absent = survey.libraries(target, read_notebooks(target))
    if not (root / CONFIG_NAME).is_file():
        config = _NEW_CONFIG.format(seed=secrets.token_hex(16), libraries=", ".join(needed))
        (root / CONFIG_NAME).write_text(config, "utf-8")
        click.echo(f"Made a course in {root}.")
    course = Course.find(root)
    click.echo(f"Imported {folder} as {target}\n")
    remarks += _show_contents(course, name)
    listed = course.config.libraries_for(name)
    click.echo(f"\nLibraries: {', '.join(needed) or 'none'}")
    if unlisted := [library for library in needed if library not in listed]:
        click.echo(f"  Add these to `libraries` in {CONFIG_NAME}: {', '.join(unlisted)}")
    if absent:
        click.echo(f"  Not installed here, so install and list them: {', '.join(absent)}")
    if remarks:
        click.echo("\n" + "\n".join(f"Note: {remark}" for remark in remarks))
    if not warn_of_failing_solutions(course, name):
        click.echo("\nYour solutions pass every test.")
    inside = "" if Path.cwd().is_relative_to(root) else f", in {root}"
    click.echo(f"\nNext{inside}:\n")
    for command in ("build {}", "verify {}", "grade {} submitted --out out"):
        click.echo(f"  autograder {command.format(shlex.quote(name))}")


def _show_contents(course: "Course", name: str) -> list[str]:
    """Returns how its cells will act otherwise than under nbgrader."""
    from autograder.course.imported_checks import graded_cells
    from autograder.importing import survey

    assignment = course.assignment(name)
    checks = assignment.freeze(course.config, course.config.secret_seed)
    for notebook in assignment.notebooks:
        click.echo(f"  {notebook.file}: {survey.contents(notebook, checks)}")
    if files := assignment.data.released:
        click.echo(
            f"  Released with them: {', '.join(files[:6])}" + f" and {len(files) - 6} more" * (len(files) > 6)
        )
    specs = [spec for notebook in assignment.notebooks for _, spec in checks.cells_of(notebook.file)]
    judged, assertions = sum(spec.judged for spec in specs), sum(spec.assertions for spec in specs)
    if assertions:
        click.echo(
            f"  The judge decides {judged} of {assertions} assertions. Any others run in the sandbox alone."
        )
    return [remark for notebook in assignment.notebooks for remark in survey.differences(notebook)] + [
        f"{notebook.file}, cell {cell.number}: another notebook uses the id {cell.grade_id} too, so this one is {own}."
        for own, (notebook, cell) in graded_cells(assignment.notebooks).items()
        if own != cell.grade_id
    ]


def warn_of_failing_solutions(course: "Course", name: str) -> bool:
    """Returns whether there are any."""
    from autograder.course.imported import is_imported
    from autograder.course.imported_solutions import failing_solutions

    failing = failing_solutions(course, name) if is_imported(course.root / "reference" / name) else []
    for text, feedback in failing:
        click.echo(f"\nWarning: {text}\n{textwrap.indent(feedback, '    ')}", err=True)
    return bool(failing)
