"""`autograder grade`, with the real engine and sandbox."""

import errno
import os
import shutil
import subprocess
import sys
from urllib.parse import unquote

import pytest

from autograder.batch import run, store
from autograder.batch.store import Store
from autograder.files import write_atomically
from tests.batch.classroom import FAULTY_CHECK, NEARLY, REFERENCE, RIGHT
from tests.conftest import ROOT


@pytest.fixture
def no_engine(monkeypatch):
    """Call it, and from then on grading anything fails the test."""
    return lambda: monkeypatch.setattr(run, "open_executor", lambda *_, **__: pytest.fail("graded again"))


def test_every_student_gets_a_result_whatever_their_name_or_code(room):
    names = ["hw (1)", "a+b", "[x]", "[red]", "a\\b", "x₁", "Ada", "ada", "50% #1?", "=1+1", "e\x1b[2J"]
    reserved = ["grades.csv", "report.html"]
    for name in names + reserved:
        room.hand_in(name, RIGHT)
    room.hand_in("hangs", RIGHT.replace("return x + x", "while True: pass"))
    room.hand_in("too large", "#" * 2**21)
    room.configure(limits={"cpu_seconds": 0.3, "submission_mb": 1})
    output = room.grade()

    full = dict.fromkeys(["'=1+1" if name == "=1+1" else name for name in names + reserved], "10")
    assert room.scores() == full | {"hangs": "4", "too large": ""}
    results = room.results()
    assert [exercise["status"] for exercise in results["hangs"]["exercises"]] == ["limit", "passed"]
    assert all((room.out / name / "feedback.html").is_file() for name in names)
    links = (room.out / "report.html").read_text(encoding="utf-8").split('<tr><td><a href="')[1:]
    assert len({(room.out / unquote(link.split('"')[0])).stat().st_ino for link in links}) == len(results)
    assert "more than 1 MB" in (room.out / "report.html").read_text(encoding="utf-8")
    assert "[red]" in output and "\x1b" not in output
    assert "no score in grades.csv yet: too large" in output and str(room.out / "report.html") in output


def test_a_rerun_grades_only_what_changed_and_says_what_moved(room):
    for student, source in [("ada", RIGHT), ("bob", NEARLY), ("cy", NEARLY)]:
        room.hand_in(student, source)
    room.grade()
    untouched = (room.out / "ada/feedback.html").stat().st_ino

    room.hand_in("cy", RIGHT)
    output = room.grade()
    assert "1 graded now, 2 unchanged" in output and "cy: 4 → 10; new submission: double 0 → 6" in output
    assert (room.out / "ada/feedback.html").stat().st_ino == untouched

    room.reference.write_text(REFERENCE.replace("1e-6", "0.01"))
    output = room.grade()
    assert "Changed since the last run: 1\n  bob: 4 → 10; checks changed: double 0 → 6" in output
    assert room.results()["ada"]["checks"] == room.course.checks("sheet").digest
    assert (room.out / "changes.log").read_text(encoding="utf-8").count("4 → 10") == 2

    output = room.grade("--no-cache")
    assert "unchanged" not in output and "Changed" not in output


def test_decisions_and_language_are_applied_afresh_without_grading(room, no_engine):
    def set_deadline(deadline):
        terms = {"timezone": "Europe/Berlin", "late_policy": {"percent_per_day": 10}}
        room.configure(**terms, assignments={"sheet": {"deadline": deadline}})

    set_deadline("2027-01-15 23:59")
    room.hand_in("ada", RIGHT, at="2027-01-17 10:00:00.000000 UTC")
    room.hand_in("bob", NEARLY)
    assert "unknown, so nothing is deducted: bob" in room.grade()
    assert room.scores() == {"ada": "8", "bob": "4"}
    no_engine()

    override = {"double": {"score": 6, "comment": "Close enough"}}
    room.decide(ada={"extension": "2027-01-17 09:00"}, bob={"overrides": override}, bib={})
    output = room.grade("--lang", "de")
    assert room.scores() == {"ada": "9", "bob": "10"}
    assert "ada: 8 → 9; late deduction 2 → 1" in output and "bob: 4 → 10; override: double 0 → 6" in output
    assert "Did you mean bob?" in output
    assert "verlängert" in room.page("ada") and "Close enough" in room.page("bob")

    room.decide(bob={"overrides": {"double": {"score": 7}}})
    assert "double is worth 6" in room.grade(exit_code=1)

    room.decide()
    set_deadline("2027-02-01 12:00")
    room.grade()
    assert room.scores() == {"ada": "10", "bob": "4"}
    assert "Close enough" not in room.page("bob")


def test_a_failed_regrade_keeps_the_good_result_and_is_tried_again(room):
    room.hand_in("ada", RIGHT)
    room.hand_in("bob", NEARLY)
    room.grade()
    room.reference.write_text(REFERENCE.replace("1e-6", "0.01") + FAULTY_CHECK)
    room.hand_in("new", RIGHT)
    for _ in range(2):
        output = room.grade()
        assert room.scores() == {"ada": "10", "bob": "10", "new": ""}
        assert "The regrade failed for ada, bob" in output and "unchanged" not in output
    assert [e["status"] for e in room.results()["new"]["exercises"]] == ["passed", "grader_error"]
    assert "The last regrade failed" in (room.out / "report.html").read_text(encoding="utf-8")


def test_damaged_and_orphaned_files(room, no_engine):
    for student in ("ada", "bob"):
        room.hand_in(student, RIGHT)
    room.grade()
    no_engine()
    page = room.page("ada")
    (room.out / "ada/result.json").write_text("{")
    (room.out / "ada/feedback.html").unlink()
    shutil.rmtree(room.submissions / "bob")
    assert "without a submission now: bob" in room.grade()
    assert (room.page("ada"), room.scores(), room.results()["bob"]["score"]) == (page, {"ada": "10"}, 10)

    shutil.copytree(room.reference.parent, room.root / "reference/other")
    places = room.arguments()[2:]
    room.arguments = lambda: ["grade", "other", *places]
    assert "holds the results of sheet" in room.grade(exit_code=1)


def test_a_full_disk_loses_nothing(room, monkeypatch):
    for number in range(4):
        room.hand_in(f"s{number}", RIGHT)
    room_for = iter(range(7))

    def write_until_full(path, content):
        if path.suffix and next(room_for, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        write_atomically(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(store, "write_atomically", write_until_full)
        assert "No space left on device. Finished results are kept" in room.grade(exit_code=1)
    assert len(room.results()) == 2
    assert "1 graded now, 3 unchanged" in room.grade()
    assert list(room.scores().values()) == ["10"] * 4


def test_a_missing_library_stops_the_run_before_any_result(room):
    room.hand_in("ada", RIGHT)
    room.configure(libraries=["no_such_library"])
    assert "no_such_library" in room.grade(exit_code=1)
    assert room.results() == {}


def test_ids_that_no_folder_can_have(tmp_path):
    students = ["Ada", "ada", "bob", "..", "../x", "a/b", "a_b", "", ".sigmagrade", "Grades.CSV", "ü" * 200]
    (tmp_path / store.STATE.upper()).mkdir()  # as on a file system that ignores case
    output = Store(tmp_path)
    with output.lock("sheet", students, on_wait=pytest.fail):
        folders = [output.folder(student) for student in students]
    for folder in folders:
        folder.mkdir()
    assert {folder.resolve().parent for folder in folders} == {tmp_path}
    assert len({folder.name.casefold() for folder in folders} - {"grades.csv"}) == len(students)
    assert output.folder("bob").name == "bob"


def test_a_rerun_notices_whatever_the_reference_reads(room):
    factor = room.root.parent / "factor.txt"
    factor.write_text("2")
    room.reference.write_text(REFERENCE.replace("2 * x", f"float(open({str(factor)!r}).read()) * x"))
    room.hand_in("ada", RIGHT)
    room.grade()
    factor.write_text("3")
    assert "ada: 10 → 4; checks changed" in room.grade()


def test_the_digest_follows_libraries_and_installed_versions(room, monkeypatch):
    packages = room.root.parent / "site-packages"
    (packages / "toolbox").mkdir(parents=True)
    (packages / "toolbox/__init__.py").write_text("STEP = 1")
    (packages / "other-1.0.dist-info").mkdir()
    monkeypatch.syspath_prepend(packages)
    room.configure(libraries=["toolbox"])
    digests = [room.course.checks("sheet").digest for _ in range(2)]
    (packages / "toolbox/__init__.py").write_text("STEP = 10")
    digests.append(room.course.checks("sheet").digest)
    (packages / "other-1.0.dist-info").rename(packages / "other-1.1.dist-info")
    digests.append(room.course.checks("sheet").digest)
    assert digests[0] == digests[1] and len(set(digests)) == 3


def test_the_digest_is_the_same_in_another_process(checks):
    code = "from autograder.course import Course; print(Course.find().checks('logistic_regression').digest)"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=environment, text=True)
    assert printed.strip() == checks.digest


@pytest.mark.parametrize("place", ["grades.csv", "upload/grades.csv"])
def test_the_worksheet_is_never_overwritten(room, place):
    (room.out / "upload").mkdir(parents=True)
    (room.out / place).write_text("mine")
    assert "would overwrite" in room.grade("--worksheet", str(room.out / place), exit_code=1)
    assert (room.out / place).read_text() == "mine"


def test_decisions_under_another_spelling_apply(room):
    room.hand_in("mu\u0308ller", NEARLY)
    room.hand_in("jörg", NEARLY)
    room.decide(**{name: {"total": {"score": 9}} for name in ("müller", "jo\u0308rg")})
    (room.root / "decisions/sheet.yml").rename(room.root / "decisions/sheet.yaml")
    room.grade()
    assert room.scores() == {"müller": "9", "jörg": "9"}
    room.decide()
    assert "Merge them" in room.grade(exit_code=1)
