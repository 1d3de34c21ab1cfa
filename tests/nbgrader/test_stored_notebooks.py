"""Notebooks that version 1 wrote into nbgrader's folders. Every later release reads them as they are."""

import shutil

from autograder.nbgrader.origin import graded_in, origins_in
from tests.conftest import ROOT
from tests.nbgrader.school import RIGHT, cell

STORED = ROOT / "tests/formats/v1/nbgrader"
SOURCE = STORED / "source/starter/starter.ipynb"
AUTOGRADED = STORED / "autograded/ada/starter/starter.ipynb"


def test_their_records_are_read():
    origin, graded = origins_in(SOURCE.parent)["starter"], graded_in(AUTOGRADED)
    assert (origin.course, origin.assignment, origin.header) == ("../ml", "starter", "self-check")
    assert [(cells.answer, cells.test) for cells in origin.exercises.values()] == [
        ("answer-error_slope", "check-error_slope"),
        ("answer-mean_squared_error", "check-mean_squared_error"),
    ]
    assert (graded.checks, graded.exercises) == (origin.checks, origin.exercises)
    assert (graded.language, graded.open, graded.aliases) == ("en", [], ["renamed"])


def test_a_course_goes_on_with_them(school):
    shutil.copyfile(SOURCE, school.source)
    school.nbgrader("generate_assignment", "starter", "--force")
    assert "np.mean" not in cell(school.released(), "answer-mean_squared_error").source
    school.hand_in("ada", school.released(**RIGHT))
    school.nbgrader("autograde", "starter")
    assert school.grades("ada") == ({"check-error_slope": 1, "check-mean_squared_error": 2}, set())

    (autograded := school.root / AUTOGRADED.relative_to(STORED)).chmod(0o644)
    shutil.copyfile(AUTOGRADED, autograded)
    school.nbgrader("generate_feedback", "starter")
    assert "You add the squared errors up" in school.feedback("ada")
    assert (school.root / "feedback/ada/starter/renamed.html").exists()
    # This stops if it takes a cell of the old source for an edited one.
    assert "Wrote" in school.autograder("nbgrader", "starter", school.root)
