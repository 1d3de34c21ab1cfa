from contextlib import chdir
from dataclasses import dataclass

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.course import Course
from autograder.engine import grade
from autograder.report.text import localise
from autograder.sandbox import open_launcher, sandbox_problem
from autograder.submissions.model import Submission
from tests.importing.notebooks import ANSWERS, filled, saved, write_source


def run(folder, *arguments, code=0):
    with chdir(folder):
        done = CliRunner().invoke(main, [str(argument) for argument in arguments], catch_exceptions=False)
    assert done.exit_code == code, done.output
    return done.output


@dataclass
class Imported:
    course: Course
    checks: object
    launcher: object
    said: str

    @property
    def release(self):
        return self.course.release_folder("ps1")

    def basics(self, **answers):
        return filled(self.release / "basics.ipynb", ANSWERS | answers)

    def grade(self, files):
        files = {"basics.ipynb": files} if "cells" in files else files
        contents = {name: own if isinstance(own, bytes) else saved(own) for name, own in files.items()}
        result = localise(grade(self.checks, Submission("ada", contents), self.launcher), "en")
        return {exercise.id: exercise for exercise in result.exercises}


@pytest.fixture(scope="session")
def imported(tmp_path_factory):
    root = tmp_path_factory.mktemp("imported")
    write_source(root / "source" / "ps1")
    said = run(root, "import", "source/ps1")
    with (root / "grading_config.yml").open("a") as file:
        file.write("assignments:\n  ps1:\n    cell_seconds: 1.5\n")
    run(root, "build")
    course = Course.find(root)
    config = course.config
    with open_launcher(
        config.libraries, config.limits, protect=[root], trusted=bool(sandbox_problem())
    ) as opened:
        yield Imported(course, course.checks("ps1"), opened, said)
