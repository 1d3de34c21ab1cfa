"""A small real course and a class for it."""

import csv
import json
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import yaml
from click.testing import CliRunner

from autograder.cli import main
from autograder.course import Course

REFERENCE = '''
from autograder.authoring import exercise


@exercise(points=6, tolerance=1e-6)
def double(x):
    """Double"""
    return 2 * x


@double.cases("numbers")
def _(rng):
    yield float(rng.uniform(1, 2))


@exercise(points=4)
def square(x):
    """Square"""
    return x * x


@square.cases("numbers")
def _(rng):
    yield float(rng.uniform(3, 4))
'''
# An author's requirement runs in the judge, so these two are real faults on our side.
FAULTY_CHECK = """

@square.requirement(en="never shown")
def broken(result, x):
    import os, sys

    if result == "end the judge":
        os._exit(1)
    if "autograder.workers.worker" in str(sys.orig_argv):
        raise RuntimeError("a bug that shows only in grading")
    return True
"""
RIGHT = "def double(x):\n    return x + x\n\ndef square(x):\n    return x ** 2\n"
NEARLY = RIGHT.replace("x + x", "x + x + 0.001")


def slow(seconds):
    return f"import time\ndouble = time.sleep({seconds})\n{RIGHT}"


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Classroom:
    def __init__(self, folder):
        self.root, self.submissions, self.out = folder / "course", folder / "in", folder / "out"
        self.reference = self.root / "reference/sheet/exercises.py"
        self.reference.parent.mkdir(parents=True)
        self.reference.write_text(REFERENCE)
        self.submissions.mkdir()
        self.configure()

    @property
    def course(self):
        return Course.find(self.root)

    def configure(self, **settings):
        config = {"secret_seed": "a secret for tests", "libraries": ["numpy"], **settings}
        (self.root / "grading_config.yml").write_text(yaml.safe_dump(config))

    def decide(self, **students):
        (self.root / "decisions").mkdir(exist_ok=True)
        (self.root / "decisions/sheet.yml").write_text(yaml.safe_dump({"version": 1, "students": students}))

    def hand_in(self, student, source, at=None):
        (self.submissions / student).mkdir(exist_ok=True)
        (self.submissions / student / "sheet.py").write_text(source, encoding="utf-8")
        if at:
            (self.submissions / student / "timestamp.txt").write_text(at)

    def arguments(self, *options):
        places = [self.submissions, "--out", self.out, "--course", self.root]
        return ["grade", "sheet", *map(str, places), *options]

    def grade(self, *options, exit_code=0):
        run = CliRunner().invoke(main, self.arguments(*options), catch_exceptions=False)
        assert run.exit_code == exit_code, run.output
        return run.output

    def start(self, *options):
        command = [sys.executable, "-c", "from autograder.cli import main; main()", *self.arguments(*options)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    def results(self):
        found = (json.loads(path.read_bytes()) for path in self.out.glob("*/result.json"))
        return {result["student"]: result for result in found}

    def scores(self):
        with (self.out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row["score"] for row in csv.DictReader(file)}

    def page(self, student):
        return (self.out / student / "feedback.html").read_text(encoding="utf-8")
