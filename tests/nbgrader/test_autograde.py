"""What breaks stock nbgrader, in one class that is graded once."""

import base64
import copy
import re

import pytest
from nbformat.v4 import new_code_cell, new_output
from nbgrader.nbgraderformat import MetadataValidator

from autograder.course import Course
from autograder.sandbox import sandbox_problem
from tests.nbgrader.school import ESSAY, RIGHT, SUMS, cell

SLOPE, ERROR = "check-error_slope", "check-mean_squared_error"
NAMES = ["[x]", "a+b", "hw (1)", "back\\slash", "zoë₁"]
PICTURE = base64.b64encode(b"a picture").decode()


def _with(body):
    return RIGHT["mean_squared_error"].replace("    return", f"    {body}\n    return")


def _hand_ins(school):
    def right(**changes):
        return school.released(**{**RIGHT, "essay": ESSAY, **changes})

    yield from ((name, right()) for name in NAMES)
    yield "untouched", school.released()
    yield "wrong", right(mean_squared_error=SUMS)
    yield (
        "warning",
        right(
            mean_squared_error=_with("np.exp(np.array(1000.0)); print('!', file=__import__('sys').stderr)")
        ),
    )
    yield "dead", right(mean_squared_error=_with("__import__('os')._exit(0)"))
    yield "flood", right(mean_squared_error=_with("while True: print('x' * 9999)"))
    yield "markup", right(mean_squared_error=_with("raise ValueError('\\n\\n<script>alert(1)</script>')"))
    yield (
        "telltale",
        right(mean_squared_error=_with("print(prediction); assert prediction[0] < 1e5, prediction")),
    )
    config = str(school.home / "ml" / "grading_config.yml")
    yield "curious", right(mean_squared_error=_with(f"open({config!r}); open({str(school.source)!r})"))
    yield "unicode", right(mean_squared_error=_with("print('\\ud800\\0'); raise ValueError('\\ud800\\0')"))
    yield "renamed", {"my solution.ipynb": right()}
    yield (
        "copy",
        {"starter.ipynb": school.released(essay=ESSAY), "starter-Copy1.ipynb": school.released(**RIGHT)},
    )
    yield "script", {"starter.py": "import numpy as np\n" + "\n".join(RIGHT.values())}
    yield "damaged", {"starter.ipynb": '{"cells": [{'}
    yield "several", {"starter.ipynb": right(), "other.ipynb": right(mean_squared_error=SUMS)}

    notebook = right()
    notebook.cells += copy.deepcopy([cell(notebook, key) for key in ("answer-error_slope", ERROR, "essay")])
    notebook.cells.append(cell(school.released(), "essay"))
    yield "duplicated", notebook

    notebook = right()
    gone = [cell(notebook, key) for key in (SLOPE, "answer-error_slope", "essay", "self-check", "setup-0")]
    notebook.cells = [kept for kept in notebook.cells if kept not in gone]
    yield "deleted", notebook

    notebook = right()
    cell(notebook, "answer-mean_squared_error").cell_type = "markdown"
    cell(notebook, SLOPE).cell_type = "raw"
    cell(notebook, "essay").cell_type = "code"
    yield "retyped", notebook

    notebook = right()
    notebook.metadata = {}
    for each in notebook.cells:
        each.metadata = {"nbgrader": "?"} if each.id != cell(right(), "essay").id else each.metadata
    notebook.cells.append(new_code_cell("1", outputs=[new_output("stream", text="flood\n" * 10**5)]))
    yield "stripped", notebook

    notebook = right(mean_squared_error=SUMS)
    notebook.metadata.pop("sigmagrade")
    cell(notebook, ERROR).update(source="2.0", outputs=[new_output("execute_result", {"text/plain": "2.0"})])
    cell(notebook, ERROR).metadata.nbgrader.points = 99
    cell(notebook, "essay")["attachments"] = {"a.png": {"image/png": PICTURE}, "b": {"text/html": "<b>"}}
    yield "edited", {"starter.ipynb": notebook, "checks.json": "{}"}


@pytest.fixture(scope="module")
def graded(new_school):
    school = new_school()
    for student, files in _hand_ins(school):
        folder = school.hand_in(student, files)
    (folder / "notes.txt").symlink_to(school.source)
    (folder / "dangling").symlink_to(school.home / "nothing")
    # No kernel can be started with this.
    school.configure("c.Execute.kernel_name = 'none'")
    school.nbgrader("autograde", "starter")
    school.nbgrader("generate_feedback", "starter")
    return school


@pytest.mark.parametrize(
    ("student", "slope", "error", "for_a_tutor"),
    [
        *((name, 1, 2, {"essay"}) for name in NAMES),
        *((name, 1, 2, {"essay"}) for name in ("warning", "duplicated", "retyped", "stripped")),
        *((name, 1, 2, {"essay"}) for name in ("renamed", "copy", "script")),
        *((name, 1, 0, {"essay"}) for name in ("wrong", "dead", "flood", "unicode", "edited")),
        ("untouched", 0, 0, set()),
        ("deleted", 0, 2, {"essay"}),
        ("damaged", 0, 0, {SLOPE, ERROR, "essay"}),
        ("several", 0, 0, {SLOPE, ERROR, "essay"}),
    ],
)
def test_scores(graded, student, slope, error, for_a_tutor):
    assert graded.grades(student) == ({SLOPE: slope, ERROR: error, "essay": 0}, for_a_tutor)
    assert f"(Score: {slope + error}.0 / 7.0)" in graded.feedback(student)


def test_partial_points_reach_the_gradebook_and_the_page(graded):
    score = graded.grades("telltale")[0][ERROR]
    assert 0 < score < 2
    assert f"Score: {score} / 2.0" in graded.feedback("telltale")


@pytest.mark.parametrize("student", ["duplicated", "deleted", "retyped", "stripped", "script", "damaged"])
def test_formgrader_gets_each_cell_once_and_in_order(graded, student):
    def known(notebook):
        return [
            (c.metadata.nbgrader.grade_id, c.cell_type) for c in notebook.cells if "nbgrader" in c.metadata
        ]

    notebook = graded.autograded(student)
    MetadataValidator().validate_nb(notebook)
    assert sorted(known(notebook)) == sorted(known(graded.released()))
    assert student == "duplicated" or known(notebook) == known(graded.released())


@pytest.mark.parametrize("student", ["duplicated", "retyped", "copy"])
def test_the_tutor_sees_the_essay(graded, student):
    assert cell(graded.autograded(student), "essay").source == ESSAY


def test_the_tutor_sees_a_script(graded):
    assert cell(graded.autograded("script"), "answer-error_slope").source == RIGHT["error_slope"]
    assert RIGHT["error_slope"] in (graded.root / "autograded/script/starter/starter.py").read_text()


def test_an_edited_test_cell_is_restored_and_the_edit_shown(graded):
    notebook = graded.autograded("edited")
    test = cell(notebook, ERROR)
    assert (test.source, test.metadata.nbgrader.points) == (cell(graded.released(), ERROR).source, 2)
    assert notebook.cells[notebook.cells.index(test) - 1].source == "2.0"
    assert cell(notebook, "essay").attachments == {"a.png": {"image/png": PICTURE}}


def test_feedback_is_in_the_gradebook_and_once_on_the_page(graded):
    hint = "The task asks for their mean."
    with graded.gradebook() as gradebook:
        assert (
            hint in gradebook.find_comment("answer-mean_squared_error", "starter", "starter", "wrong").comment
        )
    assert graded.feedback("wrong").count(hint) == 1


def test_a_students_text_stays_text(graded):
    from nbconvert.filters import markdown2html

    with graded.gradebook() as gradebook:
        comment = gradebook.find_comment("answer-mean_squared_error", "starter", "starter", "markup").comment
    for html in (graded.feedback("markup"), markdown2html(comment)):
        assert "&lt;script&gt;alert(1)" in html
        assert "<script>alert(1)" not in html


@pytest.mark.parametrize("student", ["flood", "stripped"])
def test_a_flood_does_not_reach_the_page(graded, student):
    assert len(graded.feedback(student)) < len(graded.feedback("wrong")) + 20_000


def test_hidden_cases_and_solutions_reach_no_students_file(graded):
    course = Course.find(graded.home / "ml")
    cases = course.checks("starter").exercises[1].spec.cases
    large = {case.hidden: f"{case.args[0][0]:.0f}" for case in cases if case.args[0][0] > 1e5}
    assert large[False] in graded.feedback("telltale")
    secrets = [large[True], course.config.secret_seed, "2(w - 3)", "SOLUTION", "model essay", "../ml"]
    files = [path for step in ("release", "feedback") for path in (graded.root / step).rglob("*.*")]
    assert len(files) > 50
    for path in files:
        assert not re.search("|".join(map(re.escape, secrets)), path.read_text(encoding="utf-8")), path


@pytest.mark.skipif(bool(sandbox_problem()), reason="no sandbox here")
def test_student_code_is_confined(graded):
    assert graded.grades("curious")[0][ERROR] == 0
    assert "PermissionError" in graded.feedback("curious")


def test_one_student_can_be_named_whatever_the_name(graded):
    assert "Graded starter of [x]: 3 of 3" in graded.nbgrader(
        "autograde", "starter", "--student", "[x]", "--force"
    )


def test_the_tutor_sees_both_versions_and_a_scripts_helper(school):
    first, second = school.released(**RIGHT), school.released(mean_squared_error=SUMS)
    school.hand_in("ada", {"v1.ipynb": first, "v2.ipynb": second})
    script = "from tools import square\n\ndef mean(x):\n    return x.mean()\n\n"
    script += "def mean_squared_error(a, b):\n    return mean(square(a - b))"
    school.hand_in("bob", {"starter.py": script, "tools.py": "def square(x):\n    return x * x"})
    school.nbgrader("autograde", "starter")
    ada, bob = ("\n".join(own.source for own in school.autograded(name).cells) for name in ("ada", "bob"))
    assert RIGHT["mean_squared_error"] in ada
    assert SUMS in ada
    assert "starter.py" not in ada
    assert "return x.mean()" in bob
    assert "tools.py =====\ndef square" in bob
