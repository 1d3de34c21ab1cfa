"""An imported assignment beside stock nbgrader, and through nbgrader's commands on our engine."""

import shutil

import pytest
from nbformat.v4 import new_raw_cell

from tests.importing.notebooks import ANSWERS, HIDDEN_NUMBER, filled, find, write_source
from tests.importing.test_commands import ADDED
from tests.nbgrader.school import School, editing, read

NOTEBOOKS = ("basics", "rain fall")
WORK = ANSWERS | {
    "centre": "def centre(values):\n    return np.array(values) - np.mean(values[:3])",
    "sign": "def sign(x):\n    return 1 if x > 0 else -1",
    "why": "It is linear.",
}


def hand_in(school, **answers):
    release = school.root / "release" / "ps1"
    folder = shutil.copytree(release, school.root / "submitted/ada/ps1", dirs_exist_ok=True)
    for name in NOTEBOOKS:
        with editing(folder / f"{name}.ipynb") as notebook:
            notebook.cells = filled(release / f"{name}.ipynb", WORK | answers).cells


def grades(school):
    with school.gradebook() as gradebook:
        notebooks = gradebook.find_submission("ps1", "ada").notebooks
        return {g.name: (g.auto_score, g.needs_manual_grade) for own in notebooks for g in own.grades}


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    """Released and graded by nbgrader alone, and then imported."""
    school = School(tmp_path_factory.mktemp("stock"), "ps1")
    school.found()
    school.configure(
        "import os, sysconfig", "os.environ['PATH'] += ':' + sysconfig.get_path('scripts')", enabled=False
    )
    write_source(school.root / "source" / "ps1")
    school.nbgrader("generate_assignment", "ps1")
    hand_in(school)
    school.nbgrader("autograde", "ps1")
    (school.home / "ml").mkdir()
    school.autograder("import", school.root / "source" / "ps1")
    return school


def test_build_releases_what_nbgrader_does(stock):
    stock.autograder("build")
    for name in NOTEBOOKS:
        ours, theirs = (
            read(folder / f"ps1/{name}.ipynb")
            for folder in (stock.home / "ml/assignments", stock.root / "release")
        )
        assert ours.cells == theirs.cells


def test_the_gradebook_gets_the_same_points_from_our_engine(stock, tmp_path):
    school, expected = School(shutil.copytree(stock.home, tmp_path / "copy"), "ps1"), grades(stock)
    assert (expected["centre-test"], expected["sign-test"], expected["why"]) == (
        (0, False),
        (3, False),
        (None, True),
    )
    school.configure()
    school.autograder("nbgrader", "ps1", school.root)
    school.nbgrader("generate_assignment", "ps1", "--force")
    assert read(school.root / "release/ps1/basics.ipynb") == read(stock.root / "release/ps1/basics.ipynb")
    assert "Graded basics of ada: 4 of 12 points" in school.nbgrader("autograde", "ps1", "--force")
    assert grades(school) == expected
    school.nbgrader("generate_feedback", "ps1")
    page = (school.root / "feedback/ada/ps1/basics.html").read_text("utf-8")
    assert "but a hidden one does not" in page
    assert '<a href="#centre-test">basics: Centring</a>' in page
    assert "These points are provisional" in page
    assert HIDDEN_NUMBER not in page
    assert "honest comment" not in page


def test_an_edit_in_nbgraders_folder_must_be_imported_and_added_exercises_survive_that(stock, tmp_path):
    school = School(shutil.copytree(stock.home, tmp_path / "copy"), "ps1")
    school.configure()
    for made in ("submitted", "autograded"):
        shutil.rmtree(school.root / made)
    (school.root / "gradebook.db").unlink()
    (school.home / "ml/reference/ps1/added.py").write_text(ADDED)
    source = school.root / "source" / "ps1"
    with editing(source / "basics.ipynb") as notebook:
        notebook.cells.append(new_raw_cell("sigmagrade: double"))
    assert "autograder import" in school.autograder("nbgrader", "ps1", school.root, code=1)
    school.autograder("import", source, "--force")
    school.autograder("nbgrader", "ps1", school.root)
    with editing(source / "basics.ipynb") as notebook:
        find(notebook, "length-test").source = "assert length == 206"
    assert "autograder import" in school.nbgrader("generate_assignment", "ps1", "--force", code=1)
    school.autograder("import", source, "--force")
    school.autograder("nbgrader", "ps1", school.root)
    school.nbgrader("generate_assignment", "ps1", "--force")
    released = (school.root / "release/ps1/basics.ipynb").read_text()
    assert "2 * x" not in released
    assert "For staff only" not in released
    hand_in(school, **{"answer-double": "def double(x):\n    return x + x"})
    school.nbgrader("autograde", "ps1")
    assert [grades(school)[name][0] for name in ("length-test", "check-double", "wet-test")] == [0, 5, 1]
