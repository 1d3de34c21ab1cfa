"""What `autograder check` does."""

import json
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import click

from autograder.errors import UsageError
from autograder.results import say
from autograder.sandbox import Launcher
from autograder.selfcheck.launching import HeadStart, warm_launcher
from autograder.selfcheck.release import Release, open_release, refusal


@dataclass(frozen=True)
class Request:
    folder: Path
    file: Path | None
    exercises: list[str]
    language: str | None
    as_json: bool

    def open(self) -> Release:
        release = open_release(self.folder, self.language)
        release.require_exercises(self.exercises)
        return release


def read_arguments(arguments: Sequence[str], language: str | None, as_json: bool) -> Request:
    """An exercise's id is a Python name or a cell's id, which no script's or notebook's name is."""
    exercises = [word for word in arguments if word.isidentifier() or _is_cell_id(word)]
    paths = [Path(word) for word in arguments if word not in exercises]
    if not paths and exercises and Path(exercises[0], "checks.json").is_file():
        paths.append(Path(exercises.pop(0)))
    if not paths:
        return Request(Path(), None, exercises, language, as_json)
    path = paths[0]
    folder, file = (path, None) if path.is_dir() else (path.parent, path)
    if len(paths) > 1:
        message = say("check-one-file", files=", ".join(map(str, paths)))
        raise refusal(message, open_release(folder, language).language)
    if file and not file.suffix and not file.exists():
        return Request(folder, None, [*exercises, file.name], language, as_json)
    return Request(folder, file, exercises, language, as_json)


def _is_cell_id(word: str) -> bool:
    return bool(re.fullmatch(r"[\w-]+", word)) and not Path(word).exists()


def check_once(request: Request) -> bool:
    """Whether everything passed."""
    release = request.open()
    with HeadStart(release.checks) as launcher:
        return _check(request, release, launcher, indent=1)


def check_on_each_save(request: Request) -> bool:
    """Until Ctrl-C. Returns whether everything passed the last time."""
    from autograder.report.text import message_text
    from autograder.selfcheck.files import try_warm_up
    from autograder.selfcheck.terminal import echo
    from autograder.selfcheck.watching import saves

    release, passed = request.open(), False
    if not request.as_json:
        echo(message_text(say("check-starting"), release.language))
    with suppress(KeyboardInterrupt), warm_launcher(release.checks) as launcher:
        try_warm_up(release.checks)
        for _ in saves(request.folder):
            passed = False
            try:
                passed = _check(request, request.open(), launcher, indent=None, clear=True)
            except UsageError as error:
                click.echo(error, err=True)
            if not request.as_json:
                waiting = message_text(
                    say("check-watching", time=time.strftime("%H:%M:%S")), release.language
                )
                echo(click.style(f"\n{waiting}", dim=True))
    return passed


def _check(
    request: Request, release: Release, launcher: Launcher, indent: int | None, clear: bool = False
) -> bool:
    from autograder.selfcheck import terminal
    from autograder.selfcheck.files import check_file

    result = check_file(release, request.file, launcher, request.exercises or None)
    if request.as_json:
        # In ASCII, which every shell passes on unharmed.
        click.echo(json.dumps(json.loads(result.to_json()), indent=indent))
    else:
        if clear:
            click.clear()
        terminal.show(result, in_full=bool(request.exercises))
    return all(exercise.is_done for exercise in result.exercises)
