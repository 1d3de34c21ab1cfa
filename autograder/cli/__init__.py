"""The `autograder` command. Each command's module imports its heavy parts only when it runs."""

from typing import Any

import click

from autograder import __version__
from autograder.cli.check import check
from autograder.cli.course import build, init
from autograder.cli.grade import grade
from autograder.cli.gradescope import gradescope
from autograder.cli.importing import import_
from autograder.cli.nbgrader import nbgrader
from autograder.cli.review import review
from autograder.cli.serve import serve
from autograder.cli.totals import totals
from autograder.cli.verify import verify
from autograder.errors import UsageError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UsageError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="sigmagrade")
def main() -> None:
    """Grade the maths and code of machine-learning courses."""


main.add_command(init)
main.add_command(import_)
main.add_command(build)
main.add_command(verify)
main.add_command(check)
main.add_command(grade)
main.add_command(review)
main.add_command(totals)
main.add_command(gradescope)
main.add_command(nbgrader)
main.add_command(serve)
