import nbformat
import pytest

from autograder.course import Course
from autograder.engine.released import read_checks
from autograder.errors import UsageError


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def released(starter):
    return {path.name: path.read_bytes() for path in (starter / "assignments" / "starter").iterdir()}


@pytest.mark.parametrize(
    ("language", "words"), [("en", "Mean squared error (2 points)"), ("de", "Fehler (2 Punkte)")]
)
def test_the_sheet_has_the_tasks_in_the_courses_language_and_no_solution(starter, run, language, words):
    edit(starter / "grading_config.yml", "language: en", f"language: {language}")
    assert run("build").exit_code == 0
    files = released(starter)
    nbformat.validate(nbformat.reads(files["starter.ipynb"].decode(), 4))
    compile(files["starter.py"], "starter.py", "exec")
    for name in ("starter.ipynb", "starter.py"):
        assert words in files[name].decode()
        assert "def mean_squared_error(prediction, target):" in files[name].decode()
    assert not [name for name, content in files.items() if b"np.mean" in content or b"2(w - 3)" in content]


def test_the_release_does_not_depend_on_the_secret_seed_but_hidden_cases_do(starter, run):
    def cases(hidden):
        spec = Course.find().checks("starter").exercises[1].spec
        return [case.steps[0].expected for case in spec.cases if case.hidden == hidden]

    run("build")
    before, public, hidden = released(starter), cases(False), cases(True)
    edit(starter / "grading_config.yml", 'secret_seed: "', 'secret_seed: "other')
    for path in (starter / "assignments" / "starter").iterdir():
        path.unlink()
    run("build")
    assert released(starter) == before
    assert cases(False) == public
    assert cases(True) != hidden
    frozen = read_checks(starter / "assignments" / "starter" / "checks.json").exercises[1].spec
    assert [case.steps[0].expected for case in frozen.cases] == public


@pytest.mark.parametrize(
    ("old", "new"), [("Compute it", "Work it out"), ("(2, 1, 20)", "(2, 1, 21)"), ("np.sum(", "2 * np.sum(")]
)
def test_a_stale_release_is_found(starter, run, old, new):
    assert run("build", "--check").exit_code == 1
    run("build")
    assert run("build", "--check").exit_code == 0
    edit(starter / "reference" / "starter" / "exercises.py", old, new)
    assert "out of date" in run("build", "--check").output


def test_other_rounding_does_not_outdate_a_notebook_that_holds_its_checks(starter, run):
    with (starter / "grading_config.yml").open("a") as config:
        config.write("assignments: {starter: {self_contained: true}}\n")
    run("build")
    exercises = starter / "reference" / "starter" / "exercises.py"
    edit(exercises, "return np.mean(", "return (1 + 1e-15) * np.mean(")
    assert run("build", "--check").exit_code == 0
    edit(exercises, "1e-15", "1e-3")
    assert "starter.ipynb" in run("build", "--check").output


def test_a_fault_in_the_reference_points_to_the_authors_line(starter, run):
    edit(starter / "reference" / "starter" / "exercises.py", "np.mean(", "np.maen(")
    output = run("build").output
    assert "exercises.py, line" in output
    assert "mean_squared_error: AttributeError" in output


def test_a_damaged_or_newer_release_says_what_to_do(starter, run):
    run("build")
    path = starter / "assignments" / "starter" / "checks.json"
    edit(path, '"format":2', '"format":3')
    with pytest.raises(UsageError, match="pip install"):
        read_checks(path)
    path.write_text("<html>")
    with pytest.raises(UsageError, match="Download"):
        read_checks(path)


def test_init_overwrites_nothing(starter, run):
    before = (starter / "grading_config.yml").read_text()
    assert "not empty" in run("init", starter).output
    assert (starter / "grading_config.yml").read_text() == before
