"""The check of a saved file. A warm launcher keeps these quick; test_command.py starts real commands."""

import json

import pytest

from autograder.engine import grade
from autograder.errors import UsageError
from autograder.report.text import message_text
from autograder.selfcheck.files import check_file
from autograder.selfcheck.release import open_release
from autograder.submissions.model import Submission
from tests.selfcheck.sheets import MIRRORED, NAME, SIGMOID, append, fill_in


@pytest.fixture
def check(folder, launcher):
    return lambda file=None, only=("sigmoid",): check_file(open_release(folder), file, launcher, only)


def notes(result):
    return [message_text(note, result.language) for note in result.notes]


def test_it_takes_the_script_that_was_worked_on(folder, check):
    append(folder, SIGMOID)
    result = check()
    assert (result.file, result.exercises[0].status, result.notes) == (f"{NAME}.py", "passed", [])


def test_it_takes_the_notebook_that_was_worked_on(folder, check):
    notebook = fill_in(folder, {"sigmoid": SIGMOID})
    (folder / ".ipynb_checkpoints").mkdir()
    (folder / ".ipynb_checkpoints" / "old.py").write_text(MIRRORED)
    (folder / "._answers.py").write_bytes(b"\0\5\26\7")
    result = check()
    assert (result.file, result.exercises[0].status, result.notes) == (notebook.name, "passed", [])


def test_it_does_not_guess_between_two_files(folder, check):
    append(folder, SIGMOID)
    notebook = fill_in(folder, {"sigmoid": MIRRORED})
    result = check()
    assert result.exercises[0].status == "review"
    assert "autograder check FILE" in notes(result)[-1]
    assert check(folder / f"{NAME}.py").exercises[0].status == "passed"
    assert check(notebook).exercises[0].status == "failed"


def test_an_untouched_release_asks_whether_it_was_saved(check):
    result = check(only=None)
    assert {exercise.status for exercise in result.exercises} == {"missing"}
    assert "save the file" in notes(result)[0]


def test_own_modules_are_found_and_must_be_handed_in(folder, check):
    (folder / "inner.py").write_text(SIGMOID.replace("def sigmoid", "def squash"))
    (folder / "outer.py").write_text("from inner import squash")
    (folder / "unrelated.py").write_text(MIRRORED)
    (folder / "mine.py").write_text("import outer\ndef sigmoid(x):\n    return outer.squash(x)")
    result = check(folder / "mine.py")
    assert result.exercises[0].status == "passed"
    assert [note.args["file"] for note in result.notes] == ["inner.py", "outer.py"]


def test_only_imports_that_grading_may_lack_get_a_note(folder, check):
    imports = (
        "import os, tqdm, scipy.special\nimport matplotlib.pyplot as plt\ndef f():\n    from yaml import load"
    )
    append(folder, f"{imports}\n{SIGMOID}")
    (note,) = notes(check())
    assert "`yaml`" in note and "numpy, scipy, sympy, torch" in note


@pytest.mark.parametrize(
    ("name", "complaint"), [("gone.py", "There is no file"), ("checks.json", "neither a notebook")]
)
def test_a_file_that_cannot_be_checked_is_refused(folder, check, name, complaint):
    with pytest.raises(UsageError, match=complaint):
        check(folder / name)


def test_a_half_saved_notebook_is_named(folder, check):
    notebook = folder / f"{NAME}.ipynb"
    notebook.write_bytes(notebook.read_bytes()[:500])
    assert "cannot be read as a notebook" in notes(check(notebook))[0]


@pytest.mark.parametrize(
    "after", ["name = input()", "sigmoid = sigmoid(0.3)", "import sys; sys.exit()", "while True: pass"]
)
def test_what_follows_an_answer_counts_as_in_grading(folder, check, checks, launcher, after):
    append(folder, f"{SIGMOID}\n{after}")
    submission = Submission("student", {"answers.py": (folder / f"{NAME}.py").read_bytes()})
    graded = grade(checks, submission, launcher, ["sigmoid"])
    assert check().exercises[0].status == graded.exercises[0].status == "passed"


def test_each_authored_sample_gets_the_verdict_of_grading(folder, check, assignment, checks, launcher):
    """The last sample of each exercise is a known mistake, where it has one."""
    file, named = folder / "answers.py", 0
    for exercise in assignment.exercises:
        file.write_text(exercise.samples()[-1].source, encoding="utf-8")
        submission = Submission("student", {file.name: file.read_bytes()})
        (graded,) = grade(checks, submission, launcher, [exercise.id]).exercises
        (checked,) = check(file, [exercise.id]).exercises
        assert (checked.status == "passed", checked.mistake) == (graded.status == "passed", graded.mistake)
        named += checked.mistake is not None
    assert named > len(assignment.exercises) / 2


def test_a_file_saved_on_windows_is_read_alike(folder, check):
    file = folder / "LÖSUNG.PY"
    file.write_bytes('tanh_via_sigma = "2σ(2x) − 1"\r\n'.encode("utf-8-sig"))
    result = check(file, ["tanh_via_sigma"])
    assert json.loads(result.to_json())["exercises"][0]["status"] == "passed"
