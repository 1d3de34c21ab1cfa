"""What users stored with a release opens, whole, in every later one. The samples never change."""

import json
import shutil

import pytest
import yaml
from click.testing import CliRunner

from autograder.batch.store import Store
from autograder.cli import main
from autograder.course import Course
from autograder.report.page import feedback_page
from autograder.report.text import localise
from autograder.sandbox import sandbox_problem
from tests.conftest import ROOT

STUDENTS = ["empty", "right", "wrong"]


@pytest.fixture(params=["v1", "v2"])
def stored(request, tmp_path):
    return shutil.copytree(ROOT / "tests" / "formats" / request.param / "course", tmp_path / "course")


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
    places = [stored / "submissions", "--out", stored / "results", "--course", stored]
    options = ["--no-cache", *(["--no-sandbox"] if sandbox_problem() else [])]
    run = CliRunner().invoke(main, ["grade", "networks", *map(str, places), *options])
    assert run.exit_code == 0, run.output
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
