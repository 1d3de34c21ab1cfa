"""A term's totals, over output folders that `grade` wrote."""

import re

import pytest
from click.testing import CliRunner

from autograder.batch.people import People, Person, of_submissions, write_people
from autograder.batch.store import Store
from autograder.cli import main
from autograder.results import ExerciseResult, Result
from tests.batch.classroom import NEARLY, RIGHT
from tests.conftest import ROOT
from tests.lms.samples import from_csv


def graded(folder, scores, people=None):
    """An assignment of 10 points. A pair stands for a score and the points that are still open."""
    store = Store(folder)
    for student, score in scores.items():
        earned, undecided = score if isinstance(score, tuple) else (score, 0)
        exercises = [ExerciseResult(id="a", status="partial", score=earned, max_score=10 - undecided)]
        exercises += [ExerciseResult(id="b", status="review", score=0, max_score=undecided)] * bool(undecided)
        result = Result(
            assignment=folder.name, student=student, score=earned, max_score=10, exercises=exercises
        )
        store.folder(student).mkdir(parents=True)
        (store.folder(student) / "result.json").write_text(result.to_json())
    write_people(store, people or of_submissions(scores))
    return folder


def moodle(*people):
    """Each is an id, a name and an address."""
    listed = [Person(submission=id, id=id, name=name, email=email) for id, name, email in people]
    return People(people=listed, ids_last=False)


@pytest.fixture
def totals(tmp_path):
    def run(*arguments, roster=None):
        if roster:
            (tmp_path / "roster.csv").write_text(roster, encoding="utf-8-sig")
            arguments += ("--roster", tmp_path / "roster.csv")
        done = CliRunner().invoke(
            main, ["totals", *map(str, arguments), "--out", str(tmp_path / "totals.csv")]
        )
        return from_csv((tmp_path / "totals.csv").read_bytes()) if done.exit_code == 0 else done.output

    return run


def test_nothing_is_zero_and_an_open_point_is_neither_zero_nor_earned(tmp_path, totals):
    first = graded(
        tmp_path / "one", {"ada": 9.9, "bob+eve": 6, "=kim": 2, "lu": (4, 2), "max": (1, 1), "ned": 9}
    )
    second = graded(tmp_path / "two", {"ada": 0.1, "bob": 3, "lu": 5, "ned": (1, 5)})
    assert totals(first, second, "--admit", "50%") == [
        ["student", "one", "two", "score", "max_score", "admitted", "name", "score_so_far"],
        ["'=kim", "2", "0", "2", "20", "no", "", ""],
        ["ada", "9.9", "0.1", "10", "20", "yes", "", ""],
        ["bob", "6", "3", "9", "20", "no", "", ""],
        ["eve", "6", "0", "6", "20", "no", "", ""],
        ["lu", "review", "5", "", "20", "open", "", "9"],
        ["max", "review", "0", "", "20", "no", "", "1"],
        ["ned", "9", "review", "", "20", "yes", "", "10"],
    ]
    assert 'href="one/bob%2Beve/feedback.html"' in (tmp_path / "totals.html").read_text()


def test_moodles_changing_ids_are_joined_by_address_even_for_namesakes(tmp_path, totals):
    first = graded(
        tmp_path / "one", {"1": 1, "2": 2}, moodle(("1", "Kim Lee", "a@x"), ("2", "Kim Lee", "b@x"))
    )
    second = graded(
        tmp_path / "two", {"1": 5, "7": 7}, moodle(("1", "Kim Lee", "b@x"), ("7", "Kim Lee", "A@x"))
    )
    assert [row[:3] for row in totals(first, second)[1:]] == [["a@x", "1", "7"], ["b@x", "2", "5"]]


def test_without_addresses_a_name_will_do_unless_it_is_shared(tmp_path, totals):
    first = graded(tmp_path / "one", {"1": 1, "2": 2}, moodle(("1", "Kim Lee", ""), ("2", "Ada King", "")))
    second = graded(tmp_path / "two", {"1": 5}, moodle(("1", "King, Ada", "")))
    assert [row[:3] for row in totals(first, second)[1:]] == [["Ada King", "2", "5"], ["Kim Lee", "1", "0"]]
    third = graded(tmp_path / "three", {"8": 8, "9": 9}, moodle(("8", "Kim Lee", ""), ("9", "Kim Lee", "")))
    assert "is one of several called Kim Lee" in totals(first, third)
    roster = "Student;Name;one;three\nk1;Kim Lee;1;9\nk2;Kim Lee;;8\nab;Ada King;;\nzz;Absent;;\n"
    assert [row[:3] for row in totals(first, third, roster=roster)[1:]] == [
        ["k1", "1", "9"],
        ["k2", "0", "8"],
        ["ab", "2", "0"],
        ["zz", "0", "0"],
    ]


def test_blind_ids_are_not_guessed_at(tmp_path, totals):
    folders = [graded(tmp_path / name, {"4": 1}, moodle(("4", "", ""))) for name in ("one", "two")]
    assert "blind marking" in totals(*folders)


def test_a_rosters_team_shares_what_it_or_any_member_handed_in(tmp_path, totals):
    first, second = graded(tmp_path / "one", {"Owls": 7, "new": 1}), graded(tmp_path / "two", {"bob": 4})
    rows = totals(first, second, roster="student,team\nada,owls\nbob,owls\neve,\n")
    assert [row[:3] for row in rows[1:]] == [
        ["ada", "7", "4"],
        ["bob", "7", "4"],
        ["eve", "0", "0"],
        ["new", "1", "0"],
    ]


def test_two_submissions_of_one_student_are_left_open(tmp_path, totals):
    rows = totals(graded(tmp_path / "one", {"ada": 2, "ada+bob": 8}), "--admit", "5")
    assert [(row[1], row[4]) for row in rows[1:]] == [("review", "open"), ("8", "yes")]


@pytest.mark.parametrize("admit", ["0.5", "150%", "half"])
def test_an_unclear_threshold_is_refused(tmp_path, totals, admit):
    assert "--admit takes" in totals(graded(tmp_path / "one", {"ada": 2}), "--admit", admit)


def test_a_folder_of_the_first_release_and_one_that_is_none(tmp_path, totals):
    assert [row[0] for row in totals(ROOT / "tests/formats/v1/course/results")[1:]] == [
        "empty",
        "right",
        "wrong",
    ]
    assert "is not the --out" in totals(tmp_path)


def test_a_preview_names_who_would_move_and_changes_nothing(room, totals):
    room.hand_in("ada+bob", NEARLY)
    room.hand_in("eve", RIGHT)
    assert CliRunner().invoke(main, ["build", "--course", str(room.course.root)]).exit_code == 0
    room.grade()
    before = {path: path.read_bytes() for path in room.out.rglob("*") if path.is_file()}
    (source,) = room.course.root.glob("reference/*/*.py")
    source.write_text(re.sub(r"tolerance=[\w.-]+", "tolerance=0.01", source.read_text()))
    shown = room.grade("--preview")
    assert "ada+bob: " in shown and "eve: " not in shown and "Run: autograder build" in shown
    assert before == {path: path.read_bytes() for path in room.out.rglob("*") if path.is_file()}
    assert [row[0] for row in totals(room.out)[1:]] == ["ada", "bob", "eve"]
