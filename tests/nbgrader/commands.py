"""Runs nbgrader's and our commands, each in a process of its own, forked from one that has imported them."""

import multiprocessing
import os
import sys
import tempfile
from importlib import metadata
from pathlib import Path

_FORKS = multiprocessing.get_context("forkserver")
_OURS = ["cli", "course.assignment", "nbgrader.filing", "nbgrader.source", "selfcheck.validating"]
_FORKS.set_forkserver_preload(
    ["pytest", "nbgrader.apps.nbgraderapp", *(f"autograder.{name}" for name in _OURS)]
)


def environment(home):
    """No config of this machine's user, and no activated virtual environment."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("JUPYTER", "XDG"))}
    return {**kept, "HOME": str(home), "PATH": "/usr/bin:/bin"}


def run(program, *arguments, folder, home, code=0, prepare=None):
    with tempfile.NamedTemporaryFile() as log:
        argv = [program, *map(str, arguments)]
        process = _FORKS.Process(target=_main, args=(argv, folder, environment(home), log.name, prepare))
        process.start()
        process.join(600)
        process.kill()
        output = Path(log.name).read_text(encoding="utf-8")
    assert process.exitcode == code, output
    return output


def _main(argv, folder, variables, log, prepare):
    descriptor = os.open(log, os.O_WRONLY | os.O_APPEND)
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(variables)
    sys.argv = argv
    if prepare:
        prepare()
    (script,) = metadata.entry_points(group="console_scripts", name=argv[0])
    sys.exit(script.load()())
