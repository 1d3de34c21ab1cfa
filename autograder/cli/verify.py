"""`autograder verify`."""

import sys
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli.options import course_option, open_assignments, sandbox_option

if TYPE_CHECKING:
    from autograder.verify.findings import Step

_COLOURS = {"ok": "green", "fault": "red", "warning": "yellow", "note": "cyan"}


@click.command()
@click.argument("assignment", required=False)
@click.option(
    "--seeds",
    type=click.IntRange(min=0),
    default=5,
    show_default=True,
    help="How many secret seeds to try beside the course's own.",
)
@click.option("--no-mutants", is_flag=True, help="Leave out the mutants, for a quicker run.")
@sandbox_option
@course_option
def verify(
    assignment: str | None, seeds: int, no_mutants: bool, trusted: bool, course_folder: Path | None
) -> None:
    """Test the checks themselves, before you release them.

    Your right answers must pass, each known mistake must be recognised, and no mutant of a solution may pass
    unless you have declared it equivalent. Exits with 1 if there is a fault.
    """
    from autograder.sandbox import open_launcher
    from autograder.verify import run
    from autograder.verify.findings import counted

    course, names = open_assignments(course_folder, assignment)
    steps = []
    config = course.config
    libraries = config.libraries_for(names[0] if assignment else None)
    with open_launcher(libraries, config.limits, protect=[course.root], trusted=trusted) as launcher:
        for name in names:
            click.secho(name, bold=True)
            for step in run.verify(course, name, launcher, seeds=seeds, mutants=not no_mutants):
                steps.append(step)
                _show(step)
            click.echo()
    faults, warnings = (sum(step.count(severity) for step in steps) for severity in ("fault", "warning"))
    click.echo(f"{counted(faults, 'fault')}, {counted(warnings, 'warning')}.")
    sys.exit(1 if faults else 0)


def _show(step: "Step") -> None:
    mark = next((severity for severity in ("fault", "warning") if step.count(severity)), "ok")
    click.echo(f"  {click.style(mark.ljust(7), fg=_COLOURS[mark])} {step.name}: {step.summary}")
    for finding in step.findings:
        click.echo(f"    {click.style(finding.severity, fg=_COLOURS[finding.severity])}: {finding.text}")
        if finding.detail:
            click.echo(textwrap.indent(finding.detail, " " * 8))
