import shutil

import pytest

from autograder.course.scaffold import create_course
from tests.nbgrader.school import School, editing, graded_cell

# A group of cases that can earn part of the points, and whose hidden inputs can be told by their size.
_MORE_CASES = """

@mean_squared_error.cases("large errors")
def _(rng):
    yield rng.integers(10**6, 10**7, size=2).astype(float), np.zeros(2)
"""


@pytest.fixture(scope="session")
def _generated(tmp_path_factory):
    school = School(tmp_path_factory.mktemp("school"))
    create_course(school.home / "ml")
    with (school.home / "ml/reference/starter/exercises.py").open("a", encoding="utf-8") as file:
        file.write(_MORE_CASES)
    school.found()
    school.autograder("nbgrader", "starter", school.root)
    with editing(school.source) as notebook:
        essay = graded_cell("markdown", "essay", "The model essay.", grade=True, solution=True, points=4)
        notebook.cells.append(essay)
    school.nbgrader("generate_assignment", "starter")
    return school


@pytest.fixture(scope="session")
def new_school(_generated, tmp_path_factory):
    """The starter assignment with an essay added, after generate_assignment."""

    def copy():
        # Names are data, in a path too.
        return School(shutil.copytree(_generated.home, tmp_path_factory.mktemp("copy") / "Kurs ü (1)"))

    return copy


@pytest.fixture
def school(new_school):
    return new_school()
