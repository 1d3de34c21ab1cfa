"""What grading a class is compared with: stock nbgrader, and the students' own code with no grader at all."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
import time
import warnings
from pathlib import Path

from autograder.submissions.reading import answer_cell_id
from benchmarks import class_cases

CASES = "cases.pickle"
_ENVIRONMENT = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def _is_self_check(cell: dict) -> bool:
    return cell["id"].startswith("check-") or cell["id"] == "self-check"


def floor_cpu_seconds(notebooks: list[Path], cases: Path, released: Path) -> float:
    """Runs each notebook's cells, then its answers on every case. Imports and a first pass are not counted."""
    import torch

    os.environ["MPLBACKEND"] = "Agg"
    torch.set_num_threads(1)
    exercises = class_cases.load(cases)

    def run(notebook: Path) -> None:
        namespace = {"__name__": "__main__"}
        for cell in json.loads(notebook.read_bytes())["cells"]:
            if cell["cell_type"] == "code" and not _is_self_check(cell):
                with contextlib.suppress(Exception):
                    exec("".join(cell["source"]), namespace)
        for name, exercise in exercises.items():
            for args, _ in exercise["cases"]:
                with contextlib.suppress(Exception):
                    class_cases.call(exercise, namespace[name], args, namespace)
                if pyplot := sys.modules.get("matplotlib.pyplot"):
                    pyplot.close("all")

    with (
        contextlib.chdir(shutil.copytree(released, cases.with_name("floor"), dirs_exist_ok=True)),
        contextlib.redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        for notebook in notebooks[:3]:
            run(notebook)
        start = time.process_time()
        for notebook in notebooks:
            run(notebook)
    return time.process_time() - start


class NbgraderCourse:
    """The same notebooks, with a test cell of asserts wherever ours have a self-check."""

    def __init__(self, root: Path, released: Path, points: dict[str, float], cases: Path) -> None:
        self.root, self.assignment, self._points = root, released.stem, points
        source = root / "source" / self.assignment
        self._convert(released, source)
        shutil.copy(cases, source / CASES)
        shutil.copy(class_cases.__file__, source)
        (root / "nbgrader_config.py").write_text('c = get_config()\nc.CourseDirectory.course_id = "peer"\n')
        subprocess.run(self._command("generate_assignment"), **self.process_options, check=True)

    @property
    def process_options(self) -> dict:
        return {"cwd": self.root, "env": _ENVIRONMENT, "stderr": (self.root / "log.txt").open("a")}

    def _command(self, verb: str) -> list[str]:
        return [sys.executable, "-m", "nbgrader", verb, self.assignment]

    def autograde_command(self, notebooks: list[Path]) -> list[str]:
        for notebook in notebooks:
            self._convert(notebook, self.root / "submitted" / notebook.parent.name / self.assignment)
        return self._command("autograde")

    def passed(self, student: str) -> dict[str, bool]:
        from nbgrader.api import Gradebook

        with Gradebook(f"sqlite:///{self.root / 'gradebook.db'}") as gradebook:
            grades = gradebook.find_submission_notebook(self.assignment, self.assignment, student).grades
            tests = [grade for grade in grades if grade.name.startswith("check-")]
            return {grade.name.removeprefix("check-"): grade.score == grade.max_score for grade in tests}

    def _convert(self, path: Path, folder: Path) -> None:
        notebook = json.loads(path.read_bytes())
        answers = {answer_cell_id(name) for name in self._points}
        for cell in notebook["cells"]:
            marks = {"schema_version": 3, "grade_id": cell["id"], "grade": False, "solution": False}
            name = cell["id"].removeprefix("check-")
            if cell["id"] == "self-check":
                cell["source"] = f"import class_cases\nexercises_ = class_cases.load({CASES!r})"
                cell["metadata"]["nbgrader"] = marks | {"locked": True}
            elif _is_self_check(cell):
                cell["source"] = f"class_cases.check(exercises_[{name!r}], {name})"
                cell["metadata"]["nbgrader"] = marks | {
                    "grade": True,
                    "locked": True,
                    "points": self._points[name],
                }
            elif cell["id"] in answers:
                cell["metadata"]["nbgrader"] = marks | {"solution": True, "locked": False}
        folder.mkdir(parents=True)
        (folder / path.name).write_text(json.dumps(notebook), encoding="utf-8")
