"""Fixtures that are slow to make, shared by the whole run."""

import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def no_scores_from_other_tests(monkeypatch):
    """A test that patches the judge must not be served what an earlier one has left in the memo."""
    from autograder.engine import memo

    monkeypatch.setattr(memo, "_scores", memo.Memo(1000))


@pytest.fixture(scope="session")
def course():
    """The repository's own course."""
    from autograder.course import Course

    return Course.find(ROOT)


@pytest.fixture(scope="session")
def assignment(course):
    return course.assignment("logistic_regression")


@pytest.fixture(scope="session")
def checks(course):
    return course.checks("logistic_regression")


@pytest.fixture(scope="session")
def solutions(assignment):
    """Each exercise's reference, as a student's source that stands alone."""
    return {exercise.id: exercise.samples()[0].source for exercise in assignment.exercises}


@pytest.fixture(scope="session")
def launcher(course):
    from autograder.sandbox import open_launcher, sandbox_problem

    libraries, limits = course.config.libraries, course.config.limits
    with open_launcher(
        libraries, limits, protect=[ROOT / "reference"], trusted=bool(sandbox_problem())
    ) as opened:
        yield opened


@pytest.fixture(scope="module")
def chromium():
    """Not for the whole run: Playwright keeps an event loop running, which Django and Jupyter refuse."""
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()
