import pytest

from autograder.errors import UsageError
from tests.lms.samples import from_csv, to_csv, unpack

HEADER = "update,usr_id,login,lastname,firstname,status,mark,notice,comment,plagiarism,plag_comment"


def status_row(id, login):
    return ["0", str(id), login, "Fake", "Testa", "notgraded", "", "a note", "", "", ""]


@pytest.mark.parametrize("word", ["Abgaben", "Submissions", "Remises"])
def test_a_download_gives_marks_and_a_zip_of_three_levels(trip, tmp_path, word):
    files = {
        "Blatt 1/Blatt 1.xlsx": "",
        "Blatt 1/Feedback_files/Fake_Testa_t_fake_7_101/review.py": "0",
        f"Blatt 1/{word}/Fake_Testa_t_fake_7_101/starter.py": "2.5",
        f"Blatt 1/{word}/Fake_Testa_tf2_102/Verspaetete Abgabe - starter.py": "1",
        f"Blatt 1/{word}/=Open_Olga_oo_103/starter.py": "review",
        f"Blatt 1/{word}/Absent_Abe_aa_104/": "",
    }
    for download in (files, unpack(files, tmp_path / "unpacked")):
        done = trip(download)
        assert done.lms == "ILIAS"
        assert sorted(done.grades[1:]) == [
            ["101", "Fake", "Testa", "t_fake_7", "", "2.5", "3", ""],
            ["102", "Fake", "Testa", "tf2", "", "1", "3", ""],
            ["103", "'=Open", "Olga", "oo", "", "", "3", "needs a person"],
            ["104", "Absent", "Abe", "aa", "", "", "", "no submission"],
        ]
        assert done.feedback == {
            "multi_feedback_starter/Fake_Testa_t_fake_7_101/feedback.html": b"page of 101",
            "multi_feedback_starter/Fake_Testa_tf2_102/feedback.html": b"page of 102",
        }
        assert done.listed("late") == ["Testa Fake (102)"]
        assert done.listed("No submission") == ["Abe Absent (104)"]


def test_a_team_is_graded_once_from_all_its_members_files(trip):
    team = "Blatt 1/Abgaben/Team 12"
    done = trip(
        {
            f"{team}/Fake_A_a_1/starter.py": "3",
            f"{team}/Fake_B_b_2/starter.py": "3",
            f"{team}/Fake_B_b_2/util.py": "0",
            f"{team}/Fake_C_c_3/starter.py": "1",
        }
    )
    assert {id: s.files for id, s in done.submissions.items()} == {
        "team-12": {"starter.py": b"3", "util.py": b"0", "starter (2).py": b"1"}
    }
    assert [(row[0], row[4], row[5]) for row in done.grades[1:]] == [(id, "12", "3") for id in "123"]
    assert [name.count("/") for name in done.feedback] == [2, 2, 2]
    assert done.listed("may not name every member") == ["A Fake, B Fake, C Fake (team-12)"]


def test_the_plugins_status_file_is_filled_and_packed(trip):
    status = [HEADER.split(","), status_row(1, "a"), status_row(2, "b"), status_row(3, "c")]
    done = trip(
        {
            "Multi_Feedback_Blatt/status.csv": to_csv(status, delimiter=";"),
            "Multi_Feedback_Blatt/README.md": "",
            "Multi_Feedback_Blatt/Fake_Testa_a_1/starter.py": "2.5",
            "Multi_Feedback_Blatt/Fake_Testa_b_2/starter.py": "review",
            "Multi_Feedback_Blatt/Fake_Testa_c_3/": "",
        }
    )
    status[1][0], status[1][6], status[1][8] = "1", "2.5", "Automatic check: 2.5 of 3 points."
    assert from_csv((done.folder / "status.csv").read_bytes()) == status
    assert done.feedback["multi_feedback_starter/status.csv"] == to_csv(
        status, "utf-8", lineterminator="\r\n"
    )
    assert done.listed("No submission") == ["Testa Fake (3)"]


def test_the_plugins_teams_go_by_the_teams_id(trip):
    status = "update,team_id,logins,status,mark,notice,comment,plagiarism,plag_comment\n"
    status += '0,1,c,notgraded,,,,,\n0,12,"a, b",notgraded,,,,,\n'
    done = trip({"status.csv": status, "Team_12/Fake_A_a_1/starter.py": "3", "Team_12/Fake_B_b_2/": ""})
    rows = from_csv((done.folder / "status.csv").read_bytes())
    assert [(row[0], row[4]) for row in rows[1:]] == [("0", ""), ("1", "3")]
    pages = [name for name in done.feedback if name.endswith(".html")]
    assert pages == ["multi_feedback_starter/Team_12/Fake_A_a_1/feedback.html"]


@pytest.mark.parametrize("beside", [["status.csv", "status.xlsx"], ["status.csv"], []])
def test_the_plugins_download_has_its_status_files_beside_the_class(trip, beside):
    status = to_csv([HEADER.split(","), status_row(1, "a"), status_row(2, "b")])
    files = {f"Multi_Feedback_Individual_Blatt_7/Fake_Testa_{own}/starter.py": "3" for own in ("a_1", "b_2")}
    done = trip(files | dict.fromkeys(beside, status) | {"README.md": ""})
    assert done.lms == "ILIAS" and set(done.submissions) == {"1", "2"}


@pytest.mark.parametrize(
    ("folders", "students"),
    [
        (["Fake_A_a_1", "Fake_B_b_2"], {"1", "2"}),
        (["Equipe 5/Fake_A_a_1", "Equipe 6/Fake_B_b_2"], {"team-5", "team-6"}),
    ],
)
def test_a_class_in_another_language_is_never_graded_as_one_student(trip, tmp_path, folders, students):
    files = {f"Feuille 1/Remises/{folder}/starter.py": "3" for folder in folders}
    for download in (files, unpack(files, tmp_path / "unpacked"), tmp_path / "unpacked/Feuille 1"):
        try:
            assert len(trip(download).submissions) == 2
        except UsageError as error:
            assert "--lms ilias" in str(error)
        assert set(trip(download, lms="ilias").submissions) == students
    assert set(trip(files | {"Feuille 1/Feuille 1.xlsx": ""}).submissions) == students


def test_the_plugin_reads_by_position_so_moved_columns_are_refused(trip):
    status = to_csv([HEADER.split(",")[::-1], status_row(1, "a")[::-1]])
    with pytest.raises(UsageError, match="in this order"):
        trip({"status.csv": status, "Fake_Testa_a_1/starter.py": "3"})


def test_peoples_folders_alone_count_only_when_asked_for(trip):
    files = {"Blatt 1/Fake_A_a_1/starter.py": "3", "Blatt 1/Fake_B_b_2/starter.py": "3"}
    assert trip(files).lms is None
    assert set(trip(files, lms="ilias").submissions) == {"1", "2"}
