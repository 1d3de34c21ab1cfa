"""A student has only the fetched folder, with or without our line in their config."""

import copy
import json
import shutil

import pytest
from nbformat.v4 import new_code_cell

from autograder.nbgrader import CONFIG_LINE
from tests.nbgrader.school import ESSAY, RIGHT, SUMS, cell

SUCCESS = "Success! Your notebook passes all the tests."


@pytest.fixture
def validate(school):
    folder = shutil.copytree(school.root / "release/starter", school.home / "student")
    shutil.rmtree(school.home / "ml")

    def run(notebooks, *options, enabled):
        if enabled:
            config = f"{CONFIG_LINE}\nget_config().Execute.kernel_name = 'none'"
            (school.home / "nbgrader_config.py").write_text(config)
        for name, notebook in notebooks.items():
            (folder / name).write_text(json.dumps(notebook), encoding="utf-8")
        return school.nbgrader(
            "validate", *options, *(folder / name for name in notebooks), folder=school.home
        )

    return run


@pytest.mark.parametrize("enabled", [False, True])
def test_the_verdict_is_that_of_grading(school, validate, enabled):
    # Right, though it warns and its helper is defined only after the check cell.
    right = school.released(**RIGHT, essay=ESSAY)
    cell(right, "answer-mean_squared_error").source = (
        "def mean_squared_error(prediction, target):\n"
        "    np.exp(np.array(1000.0))\n"
        "    return average((prediction - target) ** 2)"
    )
    right.cells.append(new_code_cell("average = np.mean"))
    # Wrong, though only after the check cell.
    wrong = school.released(**RIGHT)
    wrong.cells.append(new_code_cell(SUMS))
    output = validate({"starter.ipynb": right, "second try.ipynb": wrong}, enabled=enabled)
    assert output.count(SUCCESS) == 1
    assert output.index(SUCCESS) < output.index("VALIDATION FAILED ON 2 CELL(S)")
    assert "The task asks for their mean." in output
    assert "YOUR ANSWER HERE" in output


def test_damaged_cells_cost_nothing_and_invert_works(school, validate):
    notebook = school.released(**RIGHT, essay=ESSAY)
    notebook.cells.append(copy.deepcopy(cell(notebook, "answer-error_slope")))
    notebook.cells.remove(cell(notebook, "check-error_slope"))
    cell(notebook, "answer-mean_squared_error").cell_type = "markdown"
    assert SUCCESS in validate({"starter.ipynb": notebook}, enabled=True)
    assert "PASSED ON 2 CELL(S)" in validate({"starter.ipynb": notebook}, "--invert", enabled=True)


def test_missing_checks_are_a_failure(school, validate):
    (school.home / "student/checks.json").unlink()
    output = validate({"starter.ipynb": school.released(**RIGHT, essay=ESSAY)}, enabled=True)
    assert "VALIDATION FAILED" in output
    assert "checks.json" in output
