import csv
import io
from datetime import datetime

import pytest

from autograder.batch.spreadsheet import as_text, grades_csv
from autograder.policy.decisions import decide
from tests.batch.results import config, exercise, result


def rows(*results):
    return list(csv.DictReader(io.StringIO(grades_csv(results).decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1+1", "@SUM(A1)", "\t=1", " =1", "a;=1", 'a;"=1', "a\n=1"])
@pytest.mark.parametrize("separator", ",;\t")
def test_no_cell_is_a_formula_whichever_separator_is_expected(name, separator):
    text = grades_csv([result(name, name=name)]).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(text, newline=""), delimiter=separator) for cell in row]
    assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))] == []


@pytest.mark.parametrize("name", ["a+b", "Müller-Lüdenscheidt, Jo", 'a"b', "x₁@example.org", "a\\b"])
def test_ordinary_names_come_back_unchanged(name):
    assert as_text(name) == rows(result(name))[0]["student"] == name


@pytest.mark.parametrize("status", ["review", "grader_error"])
def test_an_open_result_has_no_score(status):
    open_, zero = rows(
        result("ada", exercise("a", status, 0), exercise("b", "partial", 1.5)),
        result("bob", exercise("a", "failed", 0), exercise("b", "missing", 0)),
    )
    columns = ("score", "status", "score_so_far", "a", "b")
    assert [open_[column] for column in columns] == ["", status, "1.5", status, "1.5"]
    assert [zero[column] for column in columns] == ["0", "graded", "", "0", "0"]


def test_lateness():
    terms = config("2027-01-15 12:00", percent_per_day=10)
    table = rows(
        decide(result(), terms, datetime.fromisoformat("2027-01-17 00:00Z")), decide(result(), terms)
    )
    assert [(row["score"], row["days_late"], row["late_deduction"]) for row in table] == [
        ("8", "2", "2"),
        ("10", "unknown", "0"),
    ]
