"""`autograder grade` on downloads, with the real engine."""

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.sandbox import sandbox_problem
from tests.lms import samples
from tests.lms.samples import COMMENT, GERMAN, GRADE, RIGHT, from_csv, german_row, moodle, to_csv, zipped


@pytest.fixture
def grade(starter, tmp_path):
    def run(files, sheet=None, *options):
        (tmp_path / "download.zip").write_bytes(zipped(files))
        if sheet:
            (tmp_path / "sheet.csv").write_bytes(to_csv(sheet))
            options += ("--worksheet", tmp_path / "sheet.csv")
        options += ("--no-sandbox",) if sandbox_problem() else ()
        arguments = ["starter", tmp_path / "download.zip", "--out", tmp_path / "out", "--course", starter]
        return CliRunner().invoke(main, ["grade", *map(str, [*arguments, *options])])

    return run


def test_moodle_there_and_back_and_settled_by_a_tutor(grade, tmp_path):
    files = {
        moodle("Erika Beispiel", 1, "abgabe.zip"): zipped({"starter.ipynb": samples.notebook(RIGHT)}),
        moodle("Jörg Müsterling", 2): samples.ONE_THIRD,
        moodle("Zwei\x1b[2J Fassungen", 3, "a.py"): RIGHT,
        moodle("Zwei\x1b[2J Fassungen", 3, "b.py"): samples.TWO_THIRDS,
    }
    sheet = [GERMAN, *(german_row(number, "Name") for number in (1, 2, 3, 4))]
    run = grade(files, sheet, "--lang", "de")
    assert run.exit_code == 0, run.output
    assert "download from Moodle with 3 submissions" in run.output
    assert "Allow updating records" in run.output
    assert "[2J Fassungen (3)" in run.output and "\x1b" not in run.output
    upload = tmp_path / "out" / "upload"
    rows = from_csv((upload / "grades.csv").read_bytes())
    assert [row[GRADE] for row in rows[1:]] == ["10,00", "3,33"]
    assert "Verlangt ist ihr Mittelwert." in rows[2][COMMENT] and rows[2][COMMENT].endswith("</li></ul>")
    page = samples.unzipped((upload / "feedback.zip").read_bytes())[
        moodle("Jörg Müsterling", 2, "feedback.html")
    ]
    assert page == (tmp_path / "out" / "2" / "feedback.html").read_bytes()

    (tmp_path / "decisions.yml").write_text("students:\n  3:\n    total: {score: 1.5}\n")
    assert grade(files, sheet, "--decisions", tmp_path / "decisions.yml").exit_code == 0
    assert from_csv((upload / "grades.csv").read_bytes())[3][GRADE] == "5,00"


def test_canvas_with_a_helper_that_was_uploaded_twice(grade, tmp_path):
    files = {
        "fakea_42_9001_starter-1.py": "import tools\n" + RIGHT.replace("np.mean", "tools.mean"),
        "fakea_42_9002_tools-1.py": "from numpy import mean",
    }
    assert grade(files, samples.gradebook(("Fake, A", 42))).exit_code == 0
    assert from_csv((tmp_path / "out" / "upload" / "grades.csv").read_bytes())[3][6] == "30.00"


def test_a_plain_zip_is_graded_like_a_folder(grade, tmp_path):
    assert grade({"ada/starter.py": RIGHT, "bob.py": samples.ONE_THIRD}).exit_code == 0
    rows = from_csv((tmp_path / "out" / "grades.csv").read_bytes())
    assert [(row[0], row[2]) for row in rows[1:]] == [("ada", "3"), ("bob", "1")]
    assert not (tmp_path / "out" / "upload").exists()


def test_the_worksheet_is_checked_before_grading(grade, tmp_path):
    run = grade({moodle("A", 1): RIGHT}, [GERMAN, german_row(2, "A")])
    assert run.exit_code == 1
    assert "none of the submissions" in run.output
    assert not (tmp_path / "out").exists()
