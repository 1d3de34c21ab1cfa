"""`autograder.check`, the cell after each exercise."""

import os
import sys
from pathlib import Path
from typing import Any

import click

from autograder.engine.answer_files import assess_file
from autograder.engine.released import CHECKS_NAME
from autograder.errors import UsageError
from autograder.report.html import environment
from autograder.results import say
from autograder.selfcheck import terminal
from autograder.selfcheck.cell_errors import running_shell
from autograder.selfcheck.data import answer_files, as_on_disk
from autograder.selfcheck.history import notebook_path
from autograder.selfcheck.live import check_live
from autograder.selfcheck.release import open_release, refusal
from autograder.selfcheck.validating import report_to_nbgrader


def check(exercise: str, namespace: dict[str, Any] | None = None, *, lang: str | None = None) -> None:
    """Shows the feedback on one exercise, as in `autograder.check("sigmoid", globals())`.

    `lang` is "de" or "en". Without it, the variable AUTOGRADER_LANG or else the course decides.
    """
    try:
        release = open_release(_folder(namespace if isinstance(namespace, dict) else {}), lang)
        name = str(getattr(exercise, "__name__", exercise))
        release.require_exercises([name])
        if name not in (own.id for own in release.checks.without_cells().exercises):
            raise refusal(say("notebook-run-the-cell", name=name), release.language)
        if not isinstance(namespace, dict):
            raise refusal(say("check-namespace", name=name), release.language)
    except UsageError as error:
        print(error, file=sys.stderr)
        return
    if "NBGRADER_EXECUTION" in os.environ:
        report_to_nbgrader(release, name)
        return
    if (asked := release.checks.exercises[release.exercises.index(name)]).spec.answer_file:
        result = assess_file(release.checks, asked, answer_files(release))
    else:
        result = check_live(release.checks.without_cells(), name, namespace)
    if result.status != "passed":
        result = result.model_copy(update={"details": [*as_on_disk(release)[1], *result.details]})
    text = terminal.exercise_text(result, release.language)
    if running_shell() is None:
        terminal.echo(text)
        return
    template = environment("autograder.selfcheck").get_template("cell.html")
    html = template.render(exercise=result, language=release.language)
    sys.modules["IPython"].display.display({"text/html": html, "text/plain": click.unstyle(text)}, raw=True)


def _folder(namespace: dict[str, Any]) -> Path:
    """The student may have changed the working directory, and an editor may start a kernel anywhere."""
    file = notebook_path(namespace) or namespace.get("__file__")
    places = [Path(file).parent] if file else []
    places += [Path.cwd(), *map(Path, namespace.get("_dh", ()))]
    return next((place for place in places if (place / CHECKS_NAME).is_file()), places[0])
