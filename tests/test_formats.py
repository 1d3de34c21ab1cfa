"""What users stored with a release opens, whole, in every later one. The samples never change."""

import csv
import json
import shutil

import pytest
import yaml
from click.testing import CliRunner

from autograder.batch.store import Store
from autograder.cli import main
from autograder.course import Course
from autograder.nbgrader.imported import require_current
from autograder.nbgrader.origin import origins_in
from autograder.report.page import feedback_page
from autograder.report.text import localise
from autograder.sandbox import sandbox_problem
from tests.conftest import ROOT
from tests.importing.conftest import run
from tests.review.tutor import Tutor

STUDENTS = ["empty", "right", "wrong"]
AFRESH = ["--no-cache", *(["--no-sandbox"] if sandbox_problem() else [])]


def copy_of(sample, tmp_path):
    return shutil.copytree(ROOT / "tests" / "formats" / sample, tmp_path / "course")


@pytest.fixture(params=["v1", "v2"])
def stored(request, tmp_path):
    return copy_of(f"{request.param}/course", tmp_path)


def holds(new, old):
    """Later versions may add fields."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def stored_result(stored, student):
    return json.loads((stored / "results" / student / "result.json").read_bytes())


def verdicts(result):
    return {e["id"]: (e["status"], e["score"], e["mistake"]) for e in result["exercises"]}


def test_the_config_keeps_every_setting(stored):
    written = yaml.safe_load((stored / "grading_config.yml").read_bytes())
    del written["assignments"]["networks"]["deadline"]
    config = Course.find(stored).config
    assert holds(config.model_dump(mode="json"), written)
    assert config.deadline_for("networks").isoformat() == "2027-01-15T23:59:00+01:00"


@pytest.mark.parametrize("student", STUDENTS)
def test_a_result_opens_and_can_be_shown_again(stored, student):
    store = Store(stored / "results")
    result = store.result(student)
    assert holds(json.loads(result.to_json()), stored_result(stored, student))
    assert store.record(student).result.student == student
    assert "mse_gradient" in feedback_page(localise(result, "de"))


def test_the_assignment_and_the_decisions_give_the_same_grades(stored):
    before = {student: stored_result(stored, student) for student in STUDENTS}
    run(stored, "grade", "networks", "submissions", "--out", "results", *AFRESH)
    for student, old in before.items():
        new = stored_result(stored, student)
        assert (new["score"], new["timing"], verdicts(new)) == (old["score"], old["timing"], verdicts(old))


@pytest.mark.parametrize("student", ["right", "wrong"])
def test_a_released_folder_still_checks(stored, student):
    file = shutil.copy(stored / "submissions" / f"{student}.py", stored / "assignments" / "networks")
    checked = verdicts(json.loads(CliRunner().invoke(main, ["check", str(file), "--json"]).stdout))
    graded = stored_result(stored, student)
    graded["exercises"] = [own for own in graded["exercises"] if not (own["overridden"] or own.get("sealed"))]
    assert holds(checked, verdicts(graded))


def column(file, name):
    with file.open(encoding="utf-8-sig", newline="") as opened:
        return {row["student"]: row[name] for row in csv.DictReader(opened)}


def test_an_output_folder_is_added_up(stored):
    run(stored, "totals", "results", "--out", "totals.csv")
    assert column(stored / "totals.csv", "score") == column(stored / "results/grades.csv", "score")


@pytest.mark.parametrize("regrades", [False, True])
def test_the_desk_takes_up_what_it_has_written(tmp_path, regrades):
    course = copy_of("v2/desk", tmp_path)
    decisions = (course / "decisions/sheet.yml").read_text(encoding="utf-8")
    if regrades:
        run(course, "grade", "sheet", "submissions", "--out", "results", *AFRESH)
    with Tutor(course / "results") as tutor:
        answers = {
            own: tutor.view(exercise="why", find=own)["answer"] for own in ("ada+bob", "cy", "dee", "fay")
        }
        assert [student for student, answer in answers.items() if answer["isOpen"]] == ["fay"]
        tutor.mark("fay", rubric=["compares", "too long"])
        tutor.wait()
    assert (course / "decisions/sheet.yml").read_text(encoding="utf-8").count("answer:") == decisions.count(
        "answer:"
    ) + 1
    scores = {"ada+bob": "12", "cy": "4.25", "dee": "13", "eve": "7", "fay": "11"}
    assert column(course / "results/grades.csv", "score") == scores
    assert "Schön" in (course / "results/ada+bob/feedback.html").read_text(encoding="utf-8")
    run(course, "totals", "results", "--out", "totals.csv")
    assert column(course / "totals.csv", "score") == {"ada": scores.pop("ada+bob"), "bob": "12", **scores}


def test_an_imported_assignment_is_released_checked_and_graded_as_before(tmp_path):
    course = copy_of("v2/imported", tmp_path)
    before = {student: verdicts(stored_result(course, student)) for student in ("right", "wrong")}
    run(course, "grade", "ps1", "submitted", "--out", "results", *AFRESH)
    assert {student: verdicts(stored_result(course, student)) for student in before} == before

    notebook = course / "assignments/ps1/basics.ipynb"
    released = notebook.read_text(encoding="utf-8")
    shutil.copy(course / "submitted/wrong/ps1/basics.ipynb", notebook)
    assert verdicts(json.loads(run(notebook.parent, "check", "--json", code=1))) == before["wrong"]

    run(course, "build")
    assert notebook.read_text(encoding="utf-8") == released
    assert "Ihr Code" in released and "Write your name" in released and "7919" not in released

    # nbgrader's copy is still known as ours, and as unedited.
    origin = origins_in(course / "source/ps1")["basics"]
    require_current(course / "source/ps1/basics.ipynb", origin, Course.find(course), course)
