"""`autograder init` and `autograder build`."""

import shlex
from pathlib import Path

import click

from autograder.cli.importing import warn_of_failing_solutions
from autograder.cli.options import course_option, open_assignments
from autograder.errors import UsageError


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
def init(folder: Path) -> None:
    """Make a new course, with a starter assignment and sample submissions."""
    from autograder.course.scaffold import create_course
    from autograder.sandbox import sandbox_problem

    create_course(folder)
    click.echo(f"Made a course in {folder}. Build its assignment and grade the samples:\n")
    click.echo(f"  cd {shlex.quote(str(folder))}")
    click.echo("  autograder build")
    click.echo(
        f"  autograder grade starter submissions --out out{' --no-sandbox' if sandbox_problem() else ''}"
    )
    click.echo(f"\nThen edit {Path('reference', 'starter', 'exercises.py')}, and test your checks:\n")
    click.echo(f"  autograder verify{' --no-sandbox' if sandbox_problem() else ''}")


@click.command()
@click.argument("assignment", required=False)
@click.option(
    "--check", "only_check", is_flag=True, help="Write nothing; fail if assignments/ is out of date."
)
@click.option("--wheel", is_flag=True, help="Add the package that students install for the self-check.")
@course_option
def build(assignment: str | None, only_check: bool, wheel: bool, course_folder: Path | None) -> None:
    """Write the students' files: reference/ -> assignments/."""
    from autograder.course import release
    from autograder.course.wheel import build_wheel

    course, names = open_assignments(course_folder, assignment)
    if not only_check:
        for name in names:
            click.echo(f"Built {release.build(course, name)}")
            warn_of_failing_solutions(course, name)
            if wheel:
                click.echo(f"Built {build_wheel(course.release_folder(name))}")
    elif stale := [str(path) for name in names for path in release.stale_files(course, name)]:
        raise UsageError("\n  ".join(["These are out of date. Run: autograder build", *stale]))
    else:
        click.echo("assignments/ is up to date.")
