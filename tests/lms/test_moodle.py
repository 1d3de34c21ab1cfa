import csv
import re
from html import unescape

import pytest

from autograder.errors import UsageError
from autograder.results import Example, ExerciseResult, Result, Traceback, say
from tests.lms.samples import (
    COMMENT,
    ENGLISH,
    GERMAN,
    GRADE,
    MAXIMUM,
    english_row,
    german_row,
    moodle,
    to_csv,
    unpack,
)

NAMESAKES = {moodle("Jörg Müsterling", 11): "3", moodle("Jörg Müsterling", 12): "1"}


def grades(trip):
    return [row[GRADE] for row in trip.grades[1:]]


def with_groups(*people):
    return [[*ENGLISH, "Group"], *([*english_row(number, name), group] for number, name, group in people)]


def test_only_grade_and_comment_change_and_namesakes_go_by_number(trip):
    sheet = [ENGLISH, english_row(12, "Jörg Müsterling"), english_row(11, "Jörg Müsterling")]
    sheet[1][8] = 'Two lines,\n"quoted"; and  spaces '
    done = trip(NAMESAKES, sheet)
    assert done.lms == "Moodle"
    assert grades(done) == ["33.33", "100.00"]
    assert "1 of 3 points" in done.grades[1][COMMENT]
    assert (done.folder / "grades.csv").read_text().startswith("\ufeffIdentifier,")
    for before, after in zip(sheet, done.grades, strict=True):
        assert before[:GRADE] + before[MAXIMUM:COMMENT] == after[:GRADE] + after[MAXIMUM:COMMENT]
    assert done.feedback == {
        moodle("Jörg Müsterling", 11, "feedback.html"): b"page of 11",
        moodle("Jörg Müsterling", 12, "feedback.html"): b"page of 12",
    }


@pytest.mark.parametrize(
    ("maximum", "expected"),
    [("10,00", "6,67"), ("10", "6,67"), ("10,000", "6,67"), ("10.00", "6.67"), ("1.000,00", "666,67")],
)
def test_a_german_sheet_keeps_its_decimal_style(trip, maximum, expected):
    row = german_row(11, "Erika Beispiel")
    row[MAXIMUM] = maximum
    assert grades(trip({moodle("Erika Beispiel", 11): "2"}, [GERMAN, row])) == [expected]


def test_an_english_sheet_gets_points_even_from_a_german_spreadsheet(trip):
    rows = [english_row(11, "A"), english_row(12, "B", grade="33,33")]
    for row in rows:
        row[MAXIMUM] = "100,00"
    done = trip(NAMESAKES, [ENGLISH, *rows])
    assert grades(done) == ["100.00", "33.33"] and not done.listed("replaces")


def test_rounding_never_exceeds_the_maximum(trip):
    row = english_row(11, "A")
    row[MAXIMUM] = "6.66667"
    assert grades(trip(NAMESAKES, [ENGLISH, row])) == ["6.66667"]


@pytest.mark.parametrize(
    "path",
    [
        "Testa Fake_7_assignsubmission_file/my_hw_1.py",
        "Testa Fake_7_assignsubmission_file_/my_hw_1.py",
        "Testa Fake_7_assignsubmission_file_my_hw_1.py",
        "Participant_7_assignsubmission_file/my_hw_1.py",
        "Teilnehmerin_7_assignsubmission_file/my_hw_1.py",
        "ML-Sheet 1-345/Testa Fake_7_assignsubmission_file/my_hw_1.py",
    ],
)
def test_each_layout_zipped_and_unpacked(trip, tmp_path, path):
    files = {path: "3", f"__MACOSX/{path}": "junk", ".DS_Store": "junk"}
    for download in (files, unpack(files, tmp_path / "unpacked")):
        done = trip(download)
        assert {id: s.files for id, s in done.submissions.items()} == {"7": {"my_hw_1.py": b"3"}}
        assert re.fullmatch(r"[^_/]+_7_assignsubmission_file/feedback.html", *done.feedback)


def test_blind_marking_has_no_name_column(trip):
    sheet = [[row[0], *row[3:]] for row in (ENGLISH, english_row(7, ""), english_row(25, ""))]
    done = trip({moodle("Participant", 7): "3"}, sheet)
    assert done.grades[1][GRADE - 2] == "100.00"
    assert done.submissions["7"].name == "Participant 7" and done.listed("No submission") == [
        "Participant 25"
    ]


def test_people_and_groups_are_spelt_as_in_the_worksheet(trip):
    done = trip({moodle("Aoife DArcy", 1): "3"}, [ENGLISH, english_row(1, "Aoife D'Arcy")])
    assert done.submissions["1"].name == "Aoife D'Arcy"
    done = trip({moodle("Salz amp; Pfeffer", 4): "3"}, with_groups((1, "A", "Salz & Pfeffer")))
    assert done.submissions["group-4"].name == "Salz & Pfeffer"


def test_feedback_is_not_named_like_a_hidden_file(trip):
    done = trip({moodle(". Sari", 1): "3", moodle("...", 2): "3"})
    assert set(done.feedback) == {moodle("Sari", 1, "feedback.html"), moodle("x", 2, "feedback.html")}


def test_a_fresh_worksheet_names_only_those_whose_grade_or_comment_changes(trip):
    def result_of(submission):
        details = [say("file-wrong-type", files="x < y & 'z'")]
        exercise = ExerciseResult(id="a", status="failed", score=0, max_score=3, details=details)
        return Result(
            assignment="starter", student=submission.student, score=1, max_score=3, exercises=[exercise]
        )

    files = {moodle("A", number): "1" for number in (1, 2, 3)}
    sheet = trip(files, [ENGLISH, *(english_row(number, "A") for number in (1, 2, 3))], result_of).grades
    assert not trip(files, sheet, result_of).listed("replaces")
    for row in sheet[1:]:  # as Moodle exports what it was given
        text = re.sub("<[^>]*>", "", row[COMMENT].replace("</p>", "   "))
        row[COMMENT] = text.replace("&lt;", "<").replace("&amp;", "&")
    sheet[2][COMMENT] += " See me."
    sheet[3][GRADE] = "50.00"
    assert trip(files, sheet, result_of).listed("replaces") == ["A (2)", "A (3)"]


def test_grades_of_zero_are_listed(trip):
    files = {moodle("A", 1): "0", moodle("B", 2): "1"}
    done = trip(files, [GERMAN, german_row(1, "A"), german_row(2, "B")])
    assert done.listed("grade of 0") == ["A (1)"] and grades(done) == ["0,00", "3,33"]


def test_everyone_without_a_grade_is_listed_and_left_out_of_the_upload(trip):
    files = {
        moodle("Open", 1): "review",
        moodle("Broken", 2): "grader_error",
        moodle("Locked", 4): "3",
        moodle("Rowless", 5): "3",
        "Typed_6_assignsubmission_onlinetext/onlinetext.html": "<p>a link</p>",
        moodle("Litter", 7, ".ipynb_checkpoints/starter.py"): "3",
        "by_mail.py": "3",
    }
    sheet = [
        ENGLISH,
        english_row(1, "Open", grade="50.00", comment="Kept"),
        english_row(2, "Broken"),
        english_row(3, "Absent", "No submission"),
        english_row(4, "Locked", changeable="No"),
        english_row(6, "Typed"),
        english_row(7, "Litter"),
    ]
    done = trip(files, sheet)
    assert done.grades == [ENGLISH]
    assert sorted(done.listed("Needs a person")) == ["Broken (2)", "Open (1)", "Typed (6)"]
    assert done.listed("No submission") == ["Absent (3)", "Litter (7)"]
    assert done.listed("locked") == ["Locked (4)"]
    assert done.listed("NO ROW") == ["Rowless (5)"]
    assert done.listed("Not graded") == ["by_mail.py"]
    assert sorted(done.feedback.values()) == [b"page of 4", b"page of 5"]
    assert "Rowless (5)" in (done.folder / "steps.txt").read_text()


def test_late_work_drafts_and_replaced_grades_are_pointed_out(trip):
    sheet = [
        ENGLISH,
        english_row(11, "A", "Submitted for grading - 3 mins 31 secs late -  - ", grade="100.00"),
        english_row(12, "B", "Draft (not submitted)", grade="90.00"),
    ]
    done = trip(NAMESAKES, sheet)
    assert done.listed("late") == ["Jörg Müsterling (11)"]
    assert done.listed("draft") == ["Jörg Müsterling (12)"]
    assert done.listed("replaces") == ["B (12)"]


def test_a_groups_number_is_not_taken_for_a_participants(trip):
    files = {
        moodle("Ramp;D 1", 3): "3",
        moodle("Blue", 1): "1",
        "Default group_assignsubmission_file/starter.py": "2",
    }
    people = [
        (1, "A", "R&D_1"),
        (2, "B", "R&D_1"),
        (3, "C", "Blue"),
        (4, "D", "Red"),
        (5, "E", "Default group"),
    ]
    done = trip(files, with_groups(*people))
    assert set(done.submissions) == {"group-1", "group-3", "group-default"}
    assert grades(done) == ["100.00", "100.00", "33.33", "66.67"]
    assert set(done.feedback) == {moodle("Ramp;D 1", 3, "feedback.html"), moodle("Blue", 1, "feedback.html")}
    assert done.listed("cannot assign") == ["Default group (group-default)"]


def test_a_team_that_is_repeated_for_each_member_is_graded_once(trip):
    files = {moodle("Blue-A Fake", 1): "3", moodle("Blue-B Fake", 2): "3", moodle("Blue-2-C Fake", 3): "1"}
    done = trip(files, with_groups((1, "A Fake", "Blue"), (2, "B Fake", "Blue"), (3, "C Fake", "Blue-2")))
    assert set(done.submissions) == {"team-1", "team-3"}
    assert grades(done) == ["100.00", "100.00", "33.33"]
    assert len(done.feedback) == 3


def test_groups_of_one_name_get_no_grade(trip):
    files = {moodle("Blue", 1): "3", moodle("Blue", 2): "1", moodle("Red", 3): "3"}
    done = trip(files, with_groups((1, "A", "Blue"), (2, "B", "Blue"), (3, "C", "Red")))
    assert [(row[1], row[GRADE]) for row in done.grades[1:]] == [("C", "100.00")]
    assert done.listed("NO ROW") == ["Blue (group-1)", "Blue (group-2)"]


def test_without_a_worksheet_earlier_grades_are_removed_and_teams_are_mentioned(trip):
    trip(NAMESAKES, [ENGLISH, english_row(11, "A")])
    done = trip(NAMESAKES)
    assert sorted(path.name for path in done.folder.iterdir()) == ["feedback.zip", "steps.txt"]
    assert "does not say who is in a group" in (done.folder / "steps.txt").read_text()


def test_a_name_that_is_not_the_rows_is_pointed_out(trip):
    files = {moodle("Group 1", 11): "3", moodle("Ada ONeil", 12): "3", moodle("Participant", 13): "3"}
    sheet = [ENGLISH, english_row(11, "Ben"), english_row(12, "O'Neil, Ada"), english_row(13, "Cem")]
    assert trip(files, sheet).listed("names differ") == ["Group 1 in the row of Ben (11)"]


def test_without_a_hint_the_comment_gives_the_failing_case(trip):
    def result_of(submission):
        details = [Example(call="f(1)", expected="2", actual="3"), Traceback(frames=[], error="KeyError: 1")]
        exercise = ExerciseResult(id="a", status="failed", score=0, max_score=3, details=details)
        return Result(
            assignment="starter", student=submission.student, score=0, max_score=3, exercises=[exercise]
        )

    comment = trip(NAMESAKES, [ENGLISH, english_row(11, "A")], result_of).grades[1][COMMENT]
    assert "Call: f(1); Expected: 2; Yours: 3; KeyError: 1" in comment


def test_a_students_text_stays_text_in_the_comment(trip):
    text = '<script>x</script>;=1+1; @A1 >=2\n=3 "\\'

    def result_of(submission):
        message = say("file-wrong-type", files=text)
        exercise = ExerciseResult(id="a", status="failed", score=0, max_score=3, details=[message])
        return Result(
            assignment="starter", student=submission.student, score=0, max_score=3, exercises=[exercise]
        )

    comment = trip(NAMESAKES, [ENGLISH, english_row(11, "A")], result_of).grades[1][COMMENT]
    assert set(re.findall(r"<(\w+)", comment)) == {"p", "ul", "li"}
    assert not re.search(r"(^|[;\n])\s*[=+@-]", comment)
    assert " ".join(text.split()) in unescape(comment)


SHEET = [GERMAN, german_row(11, "Jörg Müsterling"), german_row(12, "Müsterling; Jörg"), german_row(13, "C")]


@pytest.mark.parametrize(
    "saved",
    [
        to_csv(SHEET, delimiter=";", lineterminator="\r\n"),
        to_csv(SHEET, "utf-8", delimiter="\t"),
        to_csv(SHEET, quoting=csv.QUOTE_ALL),
        to_csv([[], SHEET[0], [""] * 11, *SHEET[1:], [""] * 11, []], delimiter=";"),
        to_csv(
            [
                [title.upper() for title in GERMAN[:1]]
                + GERMAN[1:4]
                + [t.lower() for t in GERMAN[4:7]]
                + GERMAN[7:],
                *SHEET[1:],
            ]
        ),
        to_csv([["", *row, "", ""] for row in SHEET]),
        to_csv([GERMAN, *(row[:-1] for row in SHEET[1:])]),
        b"sep=;\r\n" + to_csv(SHEET, "utf-8", delimiter=";"),
    ],
    ids=["excel", "tabs", "quoted", "empty rows", "case", "empty columns", "short rows", "sep line"],
)
def test_a_sheet_that_a_spreadsheet_saved_gives_the_same_file(trip, saved):
    clean = (trip(NAMESAKES, SHEET).folder / "grades.csv").read_bytes()
    assert (trip(NAMESAKES, saved).folder / "grades.csv").read_bytes() == clean


def changed(row, column, cell):
    sheet = [list(cells) for cells in SHEET]
    sheet[row][column] = cell
    return sheet


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (to_csv(SHEET, "cp1252"), "not UTF-8"),
        (to_csv(SHEET, "utf-16"), "not UTF-8"),
        (b"PK\x03\x04", "workbook"),
        (b"", "empty"),
        (to_csv([[",".join(row)] for row in SHEET]), "one cell"),
        (to_csv(SHEET)[:-12], "line 4: a quotation mark"),
        ([["Student", "ID"]], "not Moodle's grading worksheet"),
        ([GERMAN], "no participant"),
        ([*SHEET, SHEET[1]], "line 5: .* also in line 2"),
        ([*SHEET, [*german_row(14, "D"), "a note"]], "line 5: .* without a column title"),
        (changed(3, 0, "Summe"), "line 4: 'Summe'"),
        (changed(0, MAXIMUM, "Skala"), "on a scale"),
        (changed(0, 9, "Notiz"), r'"Zuletzt geändert \(Bewertung\)" is missing'),
        (changed(0, 2, "bewertung"), "there twice"),
        (changed(1, MAXIMUM, "1.000"), "line 2: the maximum is '1.000'"),
        (changed(2, MAXIMUM, "11,00"), "line 3: the maximum differs"),
        ([GERMAN, german_row(99, "Jörg Müsterling")], "same course and assignment"),
    ],
)
def test_an_unusable_sheet_is_refused_with_its_cause(trip, sheet, cause):
    with pytest.raises(UsageError, match=cause):
        trip(NAMESAKES, sheet)
