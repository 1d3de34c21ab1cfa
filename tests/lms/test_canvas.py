import ast

import nbformat
import pytest

from autograder.errors import UsageError
from tests.lms.conftest import result_of
from tests.lms.samples import gradebook, to_csv, unpack, unzipped, zipped

FILES = {"müsterlingjörg_42_9001_starter.py": "3", "müsterlingjörg_LATE_43_9002_starter-1.py": "1"}
PEOPLE = [("Müsterling, Jörg", 43), ("Müsterling, Jörg", 42), ("Student, Test", 44)]


def grades(trip, column=6):
    return [row[column] for row in trip.grades[3:]]


def test_only_the_assignments_cells_change(trip, tmp_path):
    sheet, expected = gradebook(*PEOPLE), gradebook((*PEOPLE[0], "10.00"), (*PEOPLE[1], "30.00"), PEOPLE[2])
    for download in (FILES, unpack({**FILES, "export.csv": ""}, tmp_path / "submissions")):
        done = trip(download, sheet)
        assert (done.lms, done.grades) == ("Canvas", expected)
        assert done.listed("late") == ["Müsterling, Jörg (43)"]
        assert done.listed("No submission") == ["Student, Test (44)"]
        assert not done.listed("groups")
        assert (done.folder / "grades.csv").read_bytes().startswith(b"Student,ID,")


def test_semicolons_decimal_commas_and_other_case(trip):
    sheet = gradebook(*PEOPLE, points=("5,00", "30,00"))
    clean = trip(FILES, sheet).grades
    assert [row[6] for row in clean[3:]] == ["10,00", "30,00", ""]
    sheet[0][:2], sheet[1][6], sheet[2][0] = ["STUDENT", "id"], "manual posting", "points possible"
    assert trip(FILES, to_csv(sheet, delimiter=";", lineterminator="\r\n")).grades == clean


def test_any_posting_policy_is_kept(trip):
    sheet = gradebook(*PEOPLE)
    sheet[1][5] = "Manual Posting (scores hidden from instructors)"
    done = trip(FILES, sheet)
    assert done.grades[:3] == sheet[:3] and grades(done) == ["10.00", "30.00", ""]


@pytest.mark.parametrize(("title", "listed"), [("Quiz (70)", ["Quiz (70)"]), ("HW: Starter (70)", [])])
def test_an_only_column_of_another_title_is_pointed_out(trip, title, listed):
    done = trip(FILES, gradebook(*PEOPLE, columns=[title], points=["3"]))
    assert grades(done, 5) == ["1.00", "3.00", ""] and done.listed("only assignment") == listed


def test_an_export_with_separate_first_and_last_names(trip):
    sheet = [
        ["LastName", "FirstName", "ID", "Section", "Starter (71)"],
        ["    Points Possible", "", "", "", "6.00"],
        ["Müsterling", "Jörg", "43", "A", ""],
    ]
    assert trip(FILES, sheet).grades[2][4] == "2.00"


@pytest.mark.parametrize(
    ("columns", "choice", "filled"),
    [
        (("Starter 2 (70)", "starter (71)"), None, 6),
        (("HW 1: Starter (70)", "HW 2 (71)"), None, 5),
        (("HW 1 (70)", "HW 10 (71)"), "hw1", 5),
        (("HW (70)", "HW (71)"), "71", 6),
    ],
)
def test_the_column_is_found_by_title_or_number(trip, columns, choice, filled):
    done = trip(FILES, gradebook(*PEOPLE, columns=columns, points=("3", "3")), column=choice)
    assert (grades(done, filled), grades(done, 11 - filled)) == (["1.00", "3.00", ""], ["", "", ""])


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (gradebook(*PEOPLE, columns=("HW 1 (70)", "HW 2 (71)")), r'--column.*"HW 1 \(70\)", "HW 2 \(71\)"'),
        (gradebook(*PEOPLE, columns=("Starter A (70)", "Starter B (71)")), "--column"),
        (gradebook(*PEOPLE, points=("5.00", "0.00")), "the maximum is '0.00'"),
        (gradebook(*PEOPLE)[:2] + gradebook(*PEOPLE)[3:], "Points Possible"),
        (gradebook(("Big, Id", "1.2E+17")), "line 4: '1.2E\\+17'"),
    ],
)
def test_an_unusable_gradebook_is_refused(trip, sheet, cause):
    with pytest.raises(UsageError, match=cause):
        trip(FILES, sheet)


def test_excused_students_and_typed_entries_keep_their_rows(trip):
    sheet = gradebook(("Müsterling, Jörg", 42, "EX"), ("Müsterling, Jörg", 43, "N/A"), ("Typed, T", 45))
    done = trip({**FILES, "typedt_45_link.html": "<a>"}, sheet)
    assert done.grades == sheet
    assert done.listed("excused") == ["Müsterling, Jörg (42)"]
    assert done.listed("Needs a person") == ["Typed, T (45)"]


def test_numbers_in_a_groups_or_a_files_name_are_not_taken_for_ids(trip):
    files = {
        "team_1_42_9001_starter.py": "3",
        "fakeb_43_9002_44_starter.py": "1",
        "7_45_9003_starter.py": "2",
        "team_44_46_9004_starter.py": "3",
    }
    sheet = gradebook(("Fake, A", 42), ("Fake, B", 43), ("Fake, C", 44), ("Fake, D", 45), ("Fake, E", 46))
    done = trip(files, sheet)
    assert grades(done) == ["30.00", "10.00", "", "20.00", ""]
    assert done.listed("Probably groups") == [
        "7 in the row of Fake, D (45)",
        "team_1 in the row of Fake, A (42)",
    ]
    assert done.listed("Not graded") == ["team_44_46_9004_starter.py"]


def test_numbered_groups_without_a_gradebook(trip):
    files = {"team_1_42_9001_a.py": "3", "team_1_42_9002_b.py": "3", "team_2_43_9003_a.py": "1"}
    assert set(trip(files).feedback) == {"team_1_42_9001_feedback.py", "team_2_43_9003_feedback.py"}


def test_anonymous_work_gets_feedback_but_fits_no_gradebook(trip):
    files = {"anon_aB3xZ_9001_a.py": "3", "LATE_anon_12345_9002_a.py": "1"}
    assert set(trip(files).feedback) == {"anon_aB3xZ_9001_feedback.py", "LATE_anon_12345_9002_feedback.py"}
    with pytest.raises(UsageError, match="anonymous"):
        trip(files, gradebook(*PEOPLE))


def test_feedback_has_the_type_and_id_of_the_graded_upload(trip):
    files = {
        "fakea_41_9000_notes.pdf": "",
        "fakea_41_9001_a.py": "3",
        "fakeb_LATE_42_9002_b.ipynb": "2",
        "fakec_43_9003_c.zip": zipped({"c.py": "1"}),
    }
    text = "\rraise SystemExit\n```\n<img src=x>"

    def with_text(submission):
        result = result_of(submission)
        return result.model_copy(
            update={"exercises": [result.exercises[0].model_copy(update={"feedback": text})]}
        )

    feedback = trip(files, result_of=with_text).feedback
    script = feedback.pop("fakea_41_9001_feedback.py")
    assert b"3 of 3 points" in script
    assert ast.parse(script).body == []
    notebook = nbformat.reads(feedback.pop("fakeb_LATE_42_9002_feedback.ipynb").decode(), 4)
    nbformat.validate(notebook)
    assert "2 of 3 points" in notebook.cells[0].source
    assert all(line.startswith("    ") for line in notebook.cells[0].source.splitlines())
    assert unzipped(feedback.pop("fakec_43_9003_feedback.zip")) == {"feedback.html": b"page of 43"}
    assert not feedback
