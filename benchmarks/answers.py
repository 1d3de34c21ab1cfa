"""Grades labelled answers under several course seeds, and counts wrong verdicts, named causes and found lines.

Each line of the data is a JSON object with `exercise`, `right`, `why` and `code`, a whole submission. It may have
`assignment`, and `lines`, the numbers of the faulty ones.
"""

import json
from collections import Counter
from pathlib import Path
from typing import Any

import click

from autograder.course import Course
from autograder.engine import Checks, grade
from autograder.report.text import details_text
from autograder.results import ExerciseResult
from autograder.sandbox import open_launcher
from autograder.submissions.model import Submission


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--assignment", default="logistic_regression", show_default=True, help="For rows that name none."
)
@click.option("--seeds", default=20, show_default=True, help="How many secret seeds to try.")
@click.option("--written", is_flag=True, help="Include formulas and proofs, which no seed affects.")
@click.option("--messages", is_flag=True, help="Print each wrong answer's label beside its feedback.")
@click.option("--no-known-mistakes", is_flag=True, help="As if the authors had listed none.")
def main(
    data: Path, assignment: str, seeds: int, written: bool, messages: bool, no_known_mistakes: bool
) -> None:
    course = Course.find()
    rows = [json.loads(line) for line in data.read_text(encoding="utf-8").splitlines() if line.strip()]
    counts: Counter[str] = Counter()
    for name in dict.fromkeys(row.get("assignment", assignment) for row in rows):
        libraries = course.config.libraries_for(name)
        with open_launcher(libraries, course.config.limits, protect=[course.root]) as launcher:
            for seed in range(seeds):
                checks = course.assignment(name).freeze(course.config, secret=f"benchmark-{seed}")
                checks = _without_mistakes(checks) if no_known_mistakes else checks
                ids = {check.id for check in checks.exercises if written or check.spec.is_code}
                for number, row in enumerate(rows, 1):
                    if row.get("assignment", assignment) != name or row["exercise"] not in ids:
                        continue
                    submission = Submission("student", {"answer.py": row["code"].encode()})
                    (result,) = grade(checks, submission, launcher, only=[row["exercise"]]).exercises
                    outcome, *help_given = _outcomes(row, result)
                    counts.update([outcome, *help_given])
                    if outcome.isupper() or (messages and seed == 0 and not row["right"]):
                        click.echo(f"seed {seed}, row {number}, {row['exercise']}: {row['why']}")
                        _show(row, result, outcome)
    for outcome, count in sorted(counts.items()):
        click.echo(f"{outcome}: {count}")


def _outcomes(row: dict[str, Any], result: ExerciseResult) -> list[str]:
    """The verdict, and then the help that a wrong answer got."""
    if row["right"]:
        return ["right, passed" if result.status == "passed" else "RIGHT BUT REFUSED"]
    if result.score >= result.max_score and result.mistake != "follow_through":
        return ["WRONG BUT AT FULL MARKS"]
    if result.status in ("review", "grader_error"):
        return ["WRONG BUT UNDECIDED"]
    is_labelled = bool(result.fault and result.fault.line in row.get("lines", ()))
    holds = {
        "with a cause": result.mistake,
        "with a line": result.fault,
        "with a labelled line": is_labelled,
        "with a cause or a line": result.mistake or result.fault,
    }
    return ["wrong, failed", *(f"wrong, {name}" for name, is_so in holds.items() if is_so)]


def _show(row: dict[str, Any], result: ExerciseResult, outcome: str) -> None:
    feedback = details_text(result.details if outcome.isupper() else result.details[:1], "en")
    click.echo(f"    {outcome} [{result.mistake}, {result.score:g}] {feedback}")
    if result.fault:
        click.echo(f"    line {result.fault.line}, labelled {row.get('lines')}: {result.repair!r}")


def _without_mistakes(checks: Checks) -> Checks:
    exercises = [
        own.model_copy(update={"spec": own.spec.model_copy(update={"mistakes": []})})
        for own in checks.exercises
    ]
    return checks.model_copy(update={"exercises": exercises})


if __name__ == "__main__":
    main()
