"""Data files: what is released, and what student code finds."""

import io
import zipfile

import pytest

from autograder.course import release
from autograder.errors import AuthorError
from autograder.sandbox import sandbox_problem
from autograder.submissions.archive import Entry
from autograder.submissions.gathering import read_submission
from autograder.submissions.model import Submission
from autograder.verify.run import verify
from tests.authoring.courses import DOUBLE, make_course
from tests.data.passengers import EXERCISES, HELPERS, RIGHT, script, table, write_course

confined = pytest.mark.skipif(bool(sandbox_problem()), reason="needs the sandbox")


def statuses(results):
    return {exercise.status for exercise in results.values()}


def handed_in(checks, files):
    entries = [
        Entry(tuple(name.split("/")), "file", len(own), lambda own=own: own) for name, own in files.items()
    ]
    return dict(read_submission(Submission("s"), entries, checks.limits).files)


def test_the_release_holds_the_files_that_are_not_hidden(course):
    files = release.release_files(course, "sheet")
    assert set(files) == {
        "sheet.py",
        "sheet.ipynb",
        "checks.json",
        "train.csv",
        "helpers.py",
        "extra/ports.txt",
    }
    assert not any(b"p2-" in content or str(course.root).encode() in content for content in files.values())


def test_the_instructors_copies_count_whatever_was_handed_in(graded):
    files = {
        "a/s.py": script(),
        "a/train.csv": table(3, 9),
        "a/helpers.py": "def first_port(): return 1\nport = 'x'",
    }
    assert statuses(graded(files)) == {"passed"}


@pytest.mark.parametrize(
    "vandalism",
    [
        'pd.read_csv("train.csv").head(2).to_csv("train.csv")',
        'with open("train.csv", "a") as file:\n    file.write("x,1,2,0")',
        'import os\nos.remove("train.csv")\nopen("x", "w").close()',
        'import os\nopen("x", "w").close()\nos.replace("x", "train.csv")',
    ],
)
def test_writing_over_a_given_file_costs_nothing_and_harms_nobody(graded, vandalism):
    assert statuses(graded(script(port=f"{RIGHT['port']}\n{vandalism}"))) == {"passed"}
    assert statuses(graded(script())) == {"passed"}


def test_code_may_rely_on_what_it_has_written_over_a_given_file(graded):
    clean = (
        'pd.read_csv("train.csv").dropna().to_csv("train.csv", index=False)\nclean = pd.read_csv("train.csv")'
    )
    assert graded(script(clean=clean))["clean"].status == "passed"


def test_a_function_may_write_over_a_given_file_on_each_call(graded):
    source = (
        RIGHT["fare_of"].replace("return", "fare =") + '\n    open("train.csv", "w").close()\n    return fare'
    )
    assert graded(script(fare_of=source))["fare_of"].status == "passed"


@confined
def test_the_shared_copy_is_a_link_that_leads_to_nothing_else(graded, course):
    probe = f"""
import os
def refused(action):
    try:
        action()
    except OSError:
        return True
shared = os.readlink("train.csv")
assert refused(lambda: open(shared, "w")) and refused(lambda: os.listdir(os.path.dirname(shared)))
assert refused(lambda: open({str(course.root / "reference/sheet/extra/test.csv")!r}))
assert os.listdir("extra") == ["ports.txt"]
return helpers.first_port()"""
    answer = "def look():" + probe.replace("\n", "\n    ") + "\nport = look()"
    assert graded(script(port=answer))["port"].status == "passed"


def test_a_students_own_data_is_readable_and_a_file_too_large_is_no_zero(graded, checks):
    code = script(port='port = open("mine/port.txt").read().strip()').encode()
    small = handed_in(checks, {"work/s.py": code, "work/mine/port.txt": b"Cherbourg\n"})
    assert graded(small)["port"].status == "passed"
    large = handed_in(checks, {"work/s.py": code, "work/mine/port.txt": b"Cherbourg" + b" " * 6 * 2**20})
    assert graded(large)["port"].status == "review"
    assert graded({"s.py": code})["port"].status == "error"


def test_released_files_that_come_back_are_no_answers(tmp_path, graded):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("old.py", "def double(x): return 0")
    given = {
        "x.tar.gz": b"\x1f\x8b",
        "img/cat.png": b"\x89PNG",
        "y.zip": packed.getvalue(),
        "lib.py": b"double = 1",
    }
    for name, content in given.items():
        (tmp_path / "reference/sheet" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "reference/sheet" / name).write_bytes(content)
    checks = make_course(tmp_path, *(f"data({name!r})" for name in given), DOUBLE).checks("sheet")
    back = given | {"cat.png": b"\x89PNG", "lib-1.py": given["lib.py"]}
    for code, status in [(b"def double(x): return 2 * x", "passed"), (b"", "missing")]:
        assert graded(handed_in(checks, back | {"s.py": code}), checks)["double"].status == status


def test_the_contents_of_data_files_reach_the_digest(tmp_path):
    course = write_course(tmp_path, DOUBLE)
    before = course.checks("sheet").digest
    assert write_course(tmp_path / "moved", DOUBLE).checks("sheet").digest == before
    (tmp_path / "reference/sheet/extra/ports.txt").write_text("Cherbourg Southampton\n")
    assert course.checks("sheet").digest != before


def test_two_assignments_may_give_different_modules_of_one_name(tmp_path, course):
    write_course(tmp_path)
    (tmp_path / "reference/sheet/helpers.py").write_text(HELPERS.replace("[0]", "[1]"))
    ports = [
        own.assignment("sheet").exercises[2].solution_object()
        for own in (course, type(course).find(tmp_path))
    ]
    assert ports == ["Cherbourg", "Queenstown"]


def test_verify_accepts_the_sheet_and_finds_a_hidden_file_that_is_released(tmp_path, launcher):
    course = write_course(tmp_path)
    release.build(course, "sheet")
    assert not release.stale_files(course, "sheet")
    steps = {step.name: step for step in verify(course, "sheet", launcher, seeds=0)}
    assert [
        finding for step in steps.values() for finding in step.findings if finding.severity == "fault"
    ] == []
    assert int(steps["Mutants"].summary.split()[0]) > 8

    with (tmp_path / "reference/sheet/train.csv").open("a") as file:
        file.writelines(reversed(table(2, 200).splitlines(keepends=True)[1:]))
    step = next(step for step in verify(course, "sheet", launcher, seeds=0) if step.name == "Release")
    assert any("train.csv holds the hidden file extra/test.csv" in finding.text for finding in step.findings)


def test_build_withdraws_a_file_that_is_hidden_now(tmp_path):
    course = write_course(tmp_path, DOUBLE)
    stale = course.release_folder("sheet") / "extra" / "test.csv"
    stale.parent.mkdir(parents=True)
    stale.write_text("labels")
    release.build(course, "sheet")
    assert not stale.exists()


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ('data("none.csv")', "there is no file"),
        ('data("../../grading_config.yml")', "a path inside"),
        ('data("extra/test.csv")', "both as hidden and as released"),
        ('data("exercises" + ".py")', "give away their solutions"),
        ('@variable(en="N")\ndef n():\n    return len(holdout.read_text())', "is hidden"),
    ],
)
def test_an_authors_slip_is_named(tmp_path, part, words):
    with pytest.raises(AuthorError, match=words):
        write_course(tmp_path, EXERCISES, part).checks("sheet")
