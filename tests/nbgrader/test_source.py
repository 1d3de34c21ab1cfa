"""`autograder nbgrader`, and what generate_assignment makes of it."""

import sys

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from autograder.course import Course
from autograder.course.release import release_files
from autograder.nbgrader import CONFIG_LINE
from tests.nbgrader.school import RIGHT, cell, editing, graded_cell, read, replace_in


def test_the_release_is_what_build_gives(school):
    files = release_files(Course.find(school.home / "ml"), "starter")
    sheet = nbformat.reads(files.pop("starter.ipynb").decode(), 4)
    released = school.released()
    assert [(c.id, c.source) for c in released.cells[:-1]] == [(c.id, c.source) for c in sheet.cells]
    assert released.metadata.sigmagrade == {"format": 1, "assignment": "starter"}
    assert {name: (school.root / "release/starter" / name).read_bytes() for name in files} == files


def test_a_second_run_keeps_added_cells_and_refuses_to_lose_edits(school):
    with editing(school.source) as notebook:
        notebook.cells.insert(
            notebook.cells.index(cell(notebook, "check-error_slope")) + 1, new_markdown_cell("Mine")
        )
        cell(notebook, "task-error_slope").source = "Edited"
        cell(notebook, "check-mean_squared_error").metadata.nbgrader.points = 9
    before = school.source.read_bytes()
    refusal = school.autograder("nbgrader", "starter", school.root, code=1)
    assert "edited: task-error_slope, check-mean_squared_error" in refusal
    assert school.source.read_bytes() == before

    replace_in(school.home / "ml/reference/starter/exercises.py", "Work out", "Find")
    assert CONFIG_LINE not in school.autograder("nbgrader", "starter", school.root, "--force", "--wheel")
    notebook = read(school.source)
    assert "Find the derivative" in cell(notebook, "task-error_slope").source
    assert notebook.cells[notebook.cells.index(cell(notebook, "check-error_slope")) + 1].source == "Mine"
    assert notebook.cells[-1].source == "The model essay."
    assert list(school.source.parent.glob("sigmagrade-*.whl"))


def test_someone_elses_notebook_is_not_replaced(school):
    with editing(school.source) as notebook:
        del notebook.metadata["sigmagrade"]
    assert "was not written by this command" in school.autograder("nbgrader", "starter", school.root, code=1)


def test_the_courses_own_layout_is_followed_and_a_missing_line_named(school):
    school.configure("c.CourseDirectory.source_directory = 'masters'", enabled=False)
    assert CONFIG_LINE in school.autograder("nbgrader", "starter", school.root)
    assert (school.root / "masters/starter/checks.json").is_file()
    assert CONFIG_LINE in school.nbgrader("generate_assignment", "starter", "--force", code=1)
    assert not (school.root / "release/starter").exists()


def _uninstall_nbgrader():
    sys.modules["nbgrader"] = None


def test_a_wrong_folder_and_a_missing_extra_are_named(school):
    assert "is not an nbgrader course" in school.autograder("nbgrader", "starter", code=1)
    output = school.autograder("nbgrader", "starter", school.root, code=1, prepare=_uninstall_nbgrader)
    assert "sigmagrade[nbgrader]" in output


def test_cells_that_could_not_be_graded_are_refused(school):
    with editing(school.source) as notebook:
        notebook.cells.append(graded_cell("code", "my-test", "assert True", grade=True, points=1))
    assert "my-test would never run" in school.nbgrader("generate_assignment", "starter", "--force", code=1)
    with editing(school.source) as notebook:
        notebook.cells.pop()
        notebook.cells.remove(cell(notebook, "check-error_slope"))
    assert "check-error_slope was deleted" in school.nbgrader(
        "generate_assignment", "starter", "--force", code=1
    )
    assert school.released().cells


def test_zero_points_tasks_headers_and_manual_code_cells(school):
    with (school.home / "ml/grading_config.yml").open("a") as config:
        config.write("assignments: {starter: {points: {error_slope: 0, mean_squared_error: 0}}}\n")
    school.autograder("nbgrader", "starter", school.root)
    with editing(school.source) as notebook:
        notebook.cells.append(graded_cell("code", "plot", "draw()", grade=True, solution=True, points=2))
    task = graded_cell("markdown", "style", "Write tidy code.", task=True, locked=True, points=1)
    nbformat.write(
        nbformat.v4.new_notebook(cells=[task, new_code_cell("NAME = ''")]), school.root / "header.ipynb"
    )
    school.configure("c.IncludeHeaderFooter.header = 'header.ipynb'")
    school.nbgrader("generate_assignment", "starter", "--force")

    notebook = school.released(error_slope=RIGHT["error_slope"])
    drawn = new_output("display_data", {"image/png": "cG5n", "text/html": "<script>"})
    cell(notebook, "plot").update(source="draw(1)", outputs=[drawn, new_output("stream", text="done")])
    school.hand_in("ada", notebook)
    school.nbgrader("autograde", "starter")
    scores, for_a_tutor = school.grades("ada")
    assert (set(scores.values()), for_a_tutor) == ({0}, {"plot", "style"})
    notebook = school.autograded("ada")
    picture, printed = cell(notebook, "plot").outputs
    assert (picture.data, printed.text) == ({"image/png": "cG5n"}, "done")
    verdicts = [cell(notebook, f"check-{name}").outputs[0].data["text/html"] for name in RIGHT]
    assert ["badge passed" in html for html in verdicts] == [True, False]
    assert school.exported()["ada"]["score"] == "0.0"
