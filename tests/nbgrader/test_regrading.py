"""What must survive a second run, and what must not."""

import nbformat
from nbformat.v4 import new_notebook

from tests.nbgrader.school import ESSAY, RIGHT, SUMS, graded_cell, read, replace_in

SLOPE, ERROR = "check-error_slope", "check-mean_squared_error"
LATE = "2030-01-03 12:00:00.000000 UTC"


def _tutor_grades(school, student, scores, comments=None):
    with school.gradebook() as gradebook:
        for name, score in scores.items():
            grade = gradebook.find_grade(name, "starter", "starter", student)
            grade.manual_score, grade.needs_manual_grade = score, False
        for name, text in (comments or {}).items():
            gradebook.find_comment(name, "starter", "starter", student).manual_comment = text


def test_a_tutors_work_and_the_late_penalty_survive(school):
    school.configure("c.LateSubmissionPlugin.penalty_method = 'zero'")
    with school.gradebook() as gradebook:
        gradebook.update_or_create_assignment("starter", duedate="2030-01-02 12:00:00 UTC")
    notebook = school.released(**{**RIGHT, "mean_squared_error": SUMS, "essay": ESSAY})
    school.hand_in("ada", notebook)
    school.hand_in("late", school.released(**RIGHT), LATE)
    school.nbgrader("autograde", "starter")
    _tutor_grades(
        school, "ada", {"essay": 3, ERROR: 1.5}, {"answer-mean_squared_error": "Nearly!", "essay": "Good."}
    )

    school.nbgrader("autograde", "starter", "--force")
    assert school.grades("ada") == ({SLOPE: 1, ERROR: 1.5, "essay": 3}, set())
    rows = school.exported()
    assert [rows["ada"]["score"], rows["late"]["score"], rows["late"]["late_submission_penalty"]] == [
        "5.5",
        "0.0",
        "3.0",
    ]
    school.nbgrader("generate_feedback", "starter")
    for text in ("Nearly!", "Good.", "A tutor gave this answer 1.5 of 2 points", "asks for their mean"):
        assert text in school.feedback("ada")
    assert "Late submission penalty" in school.feedback("late")

    # New work asks the tutor to look again, and an extension lifts the penalty.
    school.hand_in("ada", school.released(**RIGHT, essay="Other words."), "2030-01-01 13:00:00.000000 UTC")
    with school.gradebook() as gradebook:
        gradebook.grant_extension("starter", "late", days=2)
    assert "Graded starter of late" not in school.nbgrader("autograde", "starter")
    assert school.grades("ada") == ({SLOPE: 1, ERROR: 1.5, "essay": 3}, {ERROR, "essay"})
    school.nbgrader("autograde", "starter", "--force", "--student", "late")
    assert school.exported()["late"]["score"] == "3.0"


def test_changed_checks_are_used_or_called_stale(school):
    school.hand_in("ada", school.released(**{**RIGHT, "error_slope": 'error_slope = "4w"'}))
    school.nbgrader("autograde", "starter")
    first = school.autograded("ada").metadata.sigmagrade.checks
    exercises = school.home / "ml/reference/starter/exercises.py"
    replace_in(exercises, '"2(w - 3)",\n    points=1', '"4w",\n    points=5')
    assert "have changed since these were graded: starter of ada" in school.nbgrader("autograde", "starter")
    assert school.grades("ada")[0][SLOPE] == 0

    assert "scaled to the gradebook's" in school.nbgrader("autograde", "starter", "--force")
    assert school.grades("ada")[0][SLOPE] == 1
    assert school.autograded("ada").metadata.sigmagrade.checks != first

    assert "autograder nbgrader starter" in school.nbgrader("generate_assignment", "starter", "--force")
    school.autograder("nbgrader", "starter", school.root)
    school.nbgrader("generate_assignment", "starter", "--force")
    school.nbgrader("autograde", "starter", "--force")
    assert school.grades("ada")[0][SLOPE] == 5


def test_checks_that_differ_by_rounding_are_not_called_stale(school):
    exercises = school.home / "ml/reference/starter/exercises.py"
    replace_in(exercises, "return np.mean(", "return (1 + 1e-15) * np.mean(")
    assert "has changed" not in school.nbgrader("generate_assignment", "starter", "--force")


def _lose_every_worker():
    from autograder.workers import worker

    def die(self, job):
        raise worker.WorkerDied

    worker.Worker.run = die


def test_a_fault_of_ours_keeps_scores_and_is_never_exported_as_zero(school):
    school.hand_in("ada", school.released(**RIGHT))
    school.nbgrader("autograde", "starter")
    school.hand_in("new", school.released(**RIGHT))
    school.nbgrader("autograde", "starter", "--force", prepare=_lose_every_worker)
    assert school.grades("ada") == ({SLOPE: 1, ERROR: 2, "essay": 0}, {SLOPE, ERROR})
    assert school.grades("new")[1] == {SLOPE, ERROR}
    rows = school.exported()
    assert [(rows[name]["score"], rows[name]["max_score"]) for name in ("ada", "new")] == [
        ("3.0", "7.0"),
        ("", "7.0"),
    ]

    _tutor_grades(school, "new", {SLOPE: 1, ERROR: 1})
    assert school.exported()["new"]["score"] == "2.0"
    school.nbgrader("generate_feedback", "starter", "--student", "new")
    assert "A tutor looked at this answer and gave it 1 of 2 points" in school.feedback("new")

    # What stops all grading does so before anything is removed.
    replace_in(school.home / "ml/reference/starter/exercises.py", "import numpy", "import nmpy")
    output = school.nbgrader("autograde", "starter", "--force", code=1)
    assert "exercises.py, line 1" in output
    assert "Traceback" not in output
    (school.home / "ml").rename(school.home / "moved")
    assert "has moved" in school.nbgrader("autograde", "starter", "--force", code=1)
    assert school.autograded("ada").cells
    assert school.grades("ada")[0][ERROR] == 2


def test_without_our_line_nbgrader_runs_no_student_code(school):
    trace = school.home / "ran"
    school.hand_in("ada", school.released(error_slope=f"open({str(trace)!r}, 'w')"))
    school.configure(enabled=False)
    assert "sigmagrade-is-not-enabled" in school.nbgrader("autograde", "starter", code=1)
    assert not trace.exists()


def test_ordinary_notebooks_are_graded_by_a_kernel_whatever_they_claim(school):
    cells = [
        graded_cell("code", "x", "x = 1", solution=True),
        graded_cell("code", "test", "assert x == int(open('one.txt').read())", grade=True, points=5),
    ]
    kernel = {"kernelspec": read(school.source).metadata.kernelspec}
    for assignment in ("ordinary", "starter"):
        source = school.root / "source" / assignment
        source.mkdir(exist_ok=True)
        nbformat.write(new_notebook(cells=cells, metadata=kernel), source / "plain.ipynb")
        (source / "one.txt").write_text("1")
        school.nbgrader("generate_assignment", assignment, "--force")
    plain = read(school.root / "release/ordinary/plain.ipynb")
    assert "YOUR CODE HERE" in plain.cells[0].source
    plain.cells[0].source = "x = 1\nerror_slope = '7'"
    plain.metadata["sigmagrade"] = read(school.source).metadata.sigmagrade
    school.hand_in("ada", {"starter.ipynb": school.released(**RIGHT), "plain.ipynb": plain, "one.txt": "2"})
    (school.root / "submitted/ada/ordinary").mkdir()
    nbformat.write(plain, school.root / "submitted/ada/ordinary/plain.ipynb")

    school.nbgrader("autograde", "*")
    school.nbgrader("generate_feedback", "*")
    with school.gradebook() as gradebook:
        assert [gradebook.find_submission(name, "ada").score for name in ("ordinary", "starter")] == [5, 8]
