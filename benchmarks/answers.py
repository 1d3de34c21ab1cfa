"""Grades labelled answers under several course seeds, and counts wrong verdicts and named causes.

Each line of the data is a JSON object with `exercise`, `right`, `why` and `code`, a whole submission.
"""

import json
from collections import Counter
from pathlib import Path

import click

from autograder.checks.code import CodeSpec
from autograder.course import Course
from autograder.engine import grade
from autograder.report.text import details_text
from autograder.sandbox import open_launcher
from autograder.submissions.model import Submission


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--assignment", default="logistic_regression", show_default=True)
@click.option("--seeds", default=20, show_default=True, help="How many secret seeds to try.")
@click.option("--written", is_flag=True, help="Include formulas and proofs, which no seed affects.")
@click.option("--messages", is_flag=True, help="Print each wrong answer's label beside its feedback.")
def main(data: Path, assignment: str, seeds: int, written: bool, messages: bool) -> None:
    course = Course.find()
    rows = [json.loads(line) for line in data.read_text(encoding="utf-8").splitlines() if line.strip()]
    counts: Counter[str] = Counter()
    with open_launcher(course.config.libraries, course.config.limits, protect=[course.root]) as launcher:
        source = course.assignment(assignment)
        for seed in range(seeds):
            checks = source.freeze(course.config, secret=f"benchmark-{seed}")
            ids = {check.id for check in checks.exercises if written or isinstance(check.spec, CodeSpec)}
            for row in (row for row in rows if row["exercise"] in ids):
                submission = Submission("student", {"answer.py": row["code"].encode()})
                (result,) = grade(checks, submission, launcher, only=[row["exercise"]]).exercises
                if row["right"]:
                    outcome = "right, passed" if result.status == "passed" else "RIGHT BUT REFUSED"
                elif result.score >= result.max_score and result.mistake != "follow_through":
                    outcome = "WRONG BUT AT FULL MARKS"
                elif result.status in ("review", "grader_error"):
                    outcome = "WRONG BUT UNDECIDED"
                else:
                    outcome = "wrong, cause named" if result.mistake else "wrong, no cause named"
                counts[outcome] += 1
                if outcome.isupper() or (messages and seed == 0 and not row["right"]):
                    feedback = details_text(result.details if outcome.isupper() else result.details[:1], "en")
                    click.echo(f"seed {seed}, {row['exercise']}: {row['why']}")
                    click.echo(f"    {outcome} [{result.mistake}, {result.score:g}] {feedback}")
    for outcome, count in sorted(counts.items()):
        click.echo(f"{outcome}: {count}")
    right, wrong = (
        sum(n for name, n in counts.items() if name.lower().startswith(kind)) for kind in ("right", "wrong")
    )
    click.echo(f"\nright answers refused: {counts['RIGHT BUT REFUSED']} of {right}")
    click.echo(f"wrong answers at full marks: {counts['WRONG BUT AT FULL MARKS']} of {wrong}")
    click.echo(f"wrong answers with a named cause: {counts['wrong, cause named'] / max(wrong, 1):.1%}")


if __name__ == "__main__":
    main()
