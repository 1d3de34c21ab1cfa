"""One sheet with data, variables and a hidden test set, on each way that an answer can take."""

import json
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.course import Course, release
from tests.batch.test_cluster import cluster  # noqa: F401
from tests.data.passengers import (
    EXERCISES,
    IMPORTS,
    PREDICT,
    PREDICTING,
    RIGHT,
    predictions_file,
    script,
    write_course,
)
from tests.lms.samples import unzipped, zipped
from tests.lms.test_gradescope import Container
from tests.lti.lms import Lms
from tests.lti.service import Service, Visitor
from tests.nbgrader.school import School, answered, read

WORK = {"sheet.py": (script() + PREDICT).encode(), "predictions.csv": predictions_file().encode()}
POINTS = 10


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = write_course(tmp_path_factory.mktemp("home") / "ml", EXERCISES, PREDICTING)
    with (course.root / "grading_config.yml").open("a") as config:
        config.write("assignments: {sheet: {self_contained: true}}\n")
    release.build(course := Course.find(course.root), "sheet")
    return course


@pytest.fixture
def folder(course, tmp_path):
    """A student's copy of the release, with right answers."""
    folder = shutil.copytree(course.release_folder("sheet"), tmp_path / "class" / "ada")
    for name, content in WORK.items():
        (folder / name).write_bytes(content)
    return folder


def python(*arguments, folder, code=0):
    done = subprocess.run([sys.executable, *map(str, arguments)], cwd=folder, capture_output=True, text=True)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout


def filled(notebook):
    return answered(notebook, **RIGHT | {"clean": IMPORTS + RIGHT["clean"], "predict": PREDICT})


def test_the_terminal_and_pytest(folder):
    assert "6 passed" in python("-m", "pytest", "-q", folder=folder)
    (folder / "extra" / "ports.txt").write_text("Southampton")
    printed = python("-m", "autograder", "check", folder=folder, code=1)
    assert "`extra/ports.txt` is no longer as it was handed out" in printed and "Cherbourg" not in printed


def test_a_self_contained_notebook_checks_itself_in_an_empty_folder_and_is_graded(course, tmp_path, graded):
    notebook = filled(read(course.release_folder("sheet") / "sheet.ipynb"))
    (tmp_path / "predictions.csv").write_text(predictions_file())
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [cell.outputs[0].data["text/plain"] for cell in notebook.cells if cell.id.startswith("check-")]
    assert [text[0] for text in shown] == ["✓"] * 6
    exported = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    for files in ({"sheet.ipynb": nbformat.writes(notebook)}, {"sheet.py": exported}):
        assert sum(own.score for own in graded(files).values()) == POINTS - 3


def test_grade_here_and_on_a_cluster_that_lacks_the_course(course, folder, cluster):  # noqa: F811
    for out, options in {"here": [], "there": ["--cluster", cluster[0]]}.items():
        out = folder.parent.with_name(out)
        python(
            "-m", "autograder", "grade", "sheet", folder.parent, "--out", out, *options, folder=course.root
        )
        assert json.loads((out / "ada" / "result.json").read_bytes())["score"] == POINTS


def test_gradescope(course, tmp_path):
    python("-m", "autograder", "gradescope", "sheet", "--out", tmp_path / "a.zip", folder=course.root)
    assert b"pandas==" in unzipped((tmp_path / "a.zip").read_bytes())["requirements.txt"]
    assert sum(test["score"] for test in Container(tmp_path, tmp_path / "a.zip").run(WORK)["tests"]) == POINTS


def test_nbgrader(course):
    school = School(course.root.parent, "sheet")
    school.found()
    school.autograder("nbgrader", "sheet", school.root)
    school.nbgrader("generate_assignment", "sheet")
    assert (
        not list(school.root.rglob("test.csv")) and (school.root / "release/sheet/extra/ports.txt").exists()
    )
    school.hand_in("ada", {"sheet.ipynb": filled(school.released()), "predictions.csv": predictions_file()})
    assert f"{POINTS} of {POINTS} points" in school.nbgrader("autograde", "sheet")


@pytest.mark.lti
def test_lti(course):
    lms = Lms("moodle")
    try:
        with Service(course.root) as service:
            lms.number = service.register(lms)
            ada = Visitor(lms, lms.add_link("sheet"), "ada")
            assert ada.launch().ok
            files = unzipped(ada.get("sheet/sheet.zip").content)
            assert "sheet/extra/ports.txt" in files and "sheet/extra/test.csv" not in files
            files |= {f"sheet/{name}": content for name, content in WORK.items()}
            assert f"{POINTS} of {POINTS} points" in ada.read(ada.hand_in(zipped(files), "work.zip"))
    finally:
        lms.stop()


def test_a_course_without_pytorch_and_pandas_needs_neither(tmp_path):
    run = "import sys; sys.modules.update(torch=None, pandas=None); from autograder.cli import main; main()"
    python("-c", run, "init", ".", folder=tmp_path)
    (tmp_path / "grading_config.yml").write_text("secret_seed: a-secret-of-this-test")
    assert Course.find(tmp_path).config.libraries == ["numpy", "sympy"]
    python("-c", run, "verify", "--seeds", "0", "--no-sandbox", folder=tmp_path)
