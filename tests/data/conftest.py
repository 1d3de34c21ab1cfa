import pytest

from autograder.engine import grade
from autograder.report.text import localise
from autograder.sandbox import open_launcher, sandbox_problem
from autograder.submissions.model import Submission
from tests.data.passengers import write_course


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return write_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def checks(course):
    return course.checks("sheet")


@pytest.fixture(scope="module")
def launcher(course):
    config = course.config
    with open_launcher(
        config.libraries, config.limits, protect=[course.root], trusted=bool(sandbox_problem())
    ) as opened:
        yield opened


@pytest.fixture
def graded(checks, launcher):
    """The result of each exercise, for a script or for files by name."""

    def run(files, checks=checks, only=None):
        files = {"s.py": files} if isinstance(files, str) else files
        files = {name: own.encode() if isinstance(own, str) else own for name, own in files.items()}
        result = localise(grade(checks, Submission("s", files), launcher, only), "en")
        localise(result, "de")
        return {exercise.id: exercise for exercise in result.exercises}

    return run
