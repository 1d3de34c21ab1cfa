"""A sigmagrade course in ml/, an nbgrader course in nb/ and an exchange, side by side."""

import csv
import json
import shutil
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import nbformat

from autograder.nbgrader import CONFIG_LINE
from autograder.sandbox import sandbox_problem
from tests.nbgrader import commands

SHARED_CONFIG = """
import os
c = get_config()
c.CourseDirectory.course_id = "ml101"
c.Exchange.root = os.path.expanduser("~/exchange")
"""
RIGHT = {
    "error_slope": 'error_slope = "2w - 6"',
    "mean_squared_error": "def mean_squared_error(prediction, target):\n    return np.mean((prediction - target) ** 2)",
}
SUMS = RIGHT["mean_squared_error"].replace("np.mean", "np.sum")
ESSAY = "Because the curve is a parabola."


@dataclass(frozen=True)
class School:
    home: Path
    name: str = "starter"

    @property
    def root(self):
        return self.home / "nb"

    @property
    def source(self):
        return self.root / "source" / self.name / f"{self.name}.ipynb"

    def found(self):
        self.root.mkdir()
        (self.home / "exchange").mkdir(mode=0o777)
        (self.home / ".jupyter").mkdir()
        (self.home / ".jupyter" / "nbgrader_config.py").write_text(SHARED_CONFIG)
        self.configure()

    def configure(self, *lines, enabled=True):
        ours = [CONFIG_LINE, f"c.Sigmagrade.sandbox = {not sandbox_problem()}"] if enabled else []
        (self.root / "nbgrader_config.py").write_text("\n".join(["c = get_config()", *ours, *lines]))

    def nbgrader(self, *arguments, folder=None, **options):
        return commands.run("nbgrader", *arguments, folder=folder or self.root, home=self.home, **options)

    def autograder(self, *arguments, **options):
        return commands.run("autograder", *arguments, folder=self.home / "ml", home=self.home, **options)

    def released(self, **answers):
        return answered(read(self.root / "release" / self.name / f"{self.name}.ipynb"), **answers)

    def hand_in(self, student, files, time="2030-01-01 12:00:00.000000 UTC"):
        """`files` is a notebook, or notebooks and texts by name."""
        folder = self.root / "submitted" / student / self.name
        shutil.copytree(self.root / "release" / self.name, folder, dirs_exist_ok=True)
        (folder / f"{self.name}.ipynb").unlink()
        for name, content in ({f"{self.name}.ipynb": files} if "cells" in files else files).items():
            (folder / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        (folder / "timestamp.txt").write_text(time)
        return folder

    @contextmanager
    def gradebook(self):
        from nbgrader.api import Gradebook

        with Gradebook(f"sqlite:///{self.root / 'gradebook.db'}", "ml101") as gradebook:
            yield gradebook
            gradebook.db.commit()

    def grades(self, student):
        """Each cell's score, and the cells that wait for a tutor."""
        with self.gradebook() as gradebook:
            grades = gradebook.find_submission_notebook(self.name, self.name, student).grades
            return {g.name: g.score for g in grades}, {g.name for g in grades if g.needs_manual_grade}

    def exported(self):
        self.nbgrader("export")
        with (self.root / "grades.csv").open(encoding="utf-8") as file:
            return {row["student_id"]: row for row in csv.DictReader(file) if row["assignment"] == self.name}

    def autograded(self, student):
        return read(self.root / "autograded" / student / self.name / f"{self.name}.ipynb")

    def feedback(self, student):
        return (self.root / "feedback" / student / self.name / f"{self.name}.html").read_text("utf-8")


def read(path):
    return nbformat.read(path, 4)


def cell(notebook, key):
    return next(c for c in notebook.cells if key in (c.id, c.metadata.get("nbgrader", {}).get("grade_id")))


def answered(notebook, **answers):
    for name, source in answers.items():
        cell(notebook, name if name == "essay" else f"answer-{name}").source = source
    return notebook


def graded_cell(kind, grade_id, source, **roles):
    made = getattr(nbformat.v4, f"new_{kind}_cell")(source)
    plain = {"schema_version": 3, "grade": False, "solution": False, "locked": False, "task": False}
    made.metadata["nbgrader"] = {**plain, "grade_id": grade_id, **roles}
    return made


@contextmanager
def editing(path):
    notebook = read(path)
    yield notebook
    nbformat.write(notebook, path)


def replace_in(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
