"""A data folder of an earlier release opens, whole, in this one. The samples never change."""

import csv
import io
import re
import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.conftest import ROOT
from tests.lti.courses import WORTH, make_course
from tests.lti.lms import INSTRUCTOR, Link, Lms
from tests.lti.service import Service, Tutor, Visitor, form_fields, until
from tests.review.conftest import QUESTION

pytestmark = pytest.mark.lti

RULES = {"attempts": 2, "deadline": "2026-12-25 12:00", "late_policy": {"percent_per_day": 10}}
ONE_MORE = '''
from autograder.authoring import exercise


@exercise(points=3)
def double(x):
    """Double"""
    return 2 * x


@double.cases
def _(rng):
    yield (int(rng.integers(1, 100)),)
'''
# For each student: the exported score, what their page says, and what each attempt says, the newest first.
STUDENTS = {
    "Best": (
        "2.7",
        ["Gradebook delivered", "Lösung.ipynb"],
        ["2.7 of 3 points", "The task asks for their mean."],
    ),
    "Overridden": ("2.25", ["Last delivered: 2.25"], ["The tutor's comment: Fast richtig: ε zu viel."]),
    "Total": ("1.5", ["Set by a tutor"], ["Oral exam."]),
    "Extended": ("2", ["2027-01-01 12:00 UTC", "Attempts used 1 of 3"], ["That is the slope of"]),
    "Open": ("", ["Gradebook held back"], ["a person needs to look"]),
    "Refused": ("2.7", ["Gradebook refused", "HTTP 400"], ["2.7 of 3 points"]),
    "Conflict": ("2.7", ["Gradebook conflict", "HTTP 409"], ["2.7 of 3 points"]),
    "Pending": ("1.8", [], ["1.8 of 3 points"]),
    "Queued": ("2.7", [], ["2.7 of 3 points"]),
    "Idle": ("", ["Attempts used 0 of 2"], []),
}


@pytest.fixture
def lms():
    """The sample's LMS, and the activity in it."""
    running = Lms()
    running.client_id = "sample-client"
    running.registration.set_client_id(running.client_id)
    running.links["sheet-1"] = Link("sheet-1", "ml", {"assignment": "starter"}, 3)
    running.enrolled.update(name.lower() for name in STUDENTS)
    yield running
    running.stop()


def restored(release, course, lms):
    """A service for this course, with the sample as its data folder."""
    sample, service = ROOT / "tests" / "formats" / release / "lti", Service(course)
    service.data.mkdir()
    shutil.copy(sample / "options.json", service.data)
    dump = (sample / "database.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(service.data / "database.sqlite3", timeout=60)) as database:
        database.executescript(dump.replace("https://lms.example", lms.url))
    service.introduce_to(lms)
    return service


def test_a_stored_data_folder_is_read_whole_and_its_work_taken_up(lms, tmp_path):
    link = lms.links["sheet-1"]
    service = restored("v1", make_course(tmp_path / "course", starter=RULES), lms)

    status = service.command("status")
    assert (
        "https://grader.example/lti/launch" in status and "client id sample-client, deployments: 7" in status
    )
    assert (
        "Attempts: 10, waiting: 1" in status
        and "1 pending, 4 delivered, 0 held, 1 refused, 1 conflict" in status
    )

    with service:
        until(lambda: (link.points("pending"), link.points("queued")) == (1.8, 2.7))
        tutor = Visitor(lms, link, "tutor", roles=[INSTRUCTOR])
        assert tutor.launch().ok
        rows = csv.DictReader(io.StringIO(tutor.get("grades.csv").content.decode("utf-8-sig")))
        scores = {row["name"]: row["score"] for row in rows}
        attempts = {}
        for name, (score, on_page, on_attempts) in STUDENTS.items():
            page = tutor.page_of(name)
            attempts[name] = re.findall(r'href="([^"]*/attempts/\d+/)"', tutor.get(page).text)
            assert scores.get(name) == score
            assert [words for words in on_page if words not in tutor.read(page)] == []
            for attempt, words in zip(attempts[name], on_attempts, strict=True):
                assert words in tutor.read(attempt)
        assert tutor.get(attempts["Best"][1] + "file").text == WORTH[1]
        assert "inner_constant_lost" in tutor.read("report")
        assert len(link.posts) == 2


def test_after_a_change_to_the_course_each_row_keeps_its_own_exercises_and_terms(lms, tmp_path):
    course = make_course(tmp_path / "course", starter=RULES | {"deadline": "2027-02-01 12:00"})
    (course / "reference/starter/more.py").write_text(ONE_MORE)
    link, service = lms.links["sheet-1"], restored("v1", course, lms)
    with service:
        tutor = Visitor(lms, link, "tutor", roles=[INSTRUCTOR])
        assert tutor.launch().ok
        tutor.wait()
        rows = csv.DictReader(io.StringIO(tutor.get("grades.csv").content.decode("utf-8-sig")))
        cells = {row["name"]: (row["score"], row["max_score"], row["double"]) for row in rows}
        assert (cells["Best"], cells["Queued"]) == (("3", "3", ""), ("3", "6", "0"))
        assert "3 / 3" in tutor.read() and "3 / 3" in tutor.read("report")
        assert "Median score4.5 of 6" in tutor.read("report")

        # The general deadline has overtaken this extension.
        page = tutor.page_of("Extended")
        assert tutor.post(
            page + "terms", **form_fields(tutor.get(page), "terms") | {"extra_attempts": "3"}
        ).ok
        assert "Attempts used 1 of 5" in tutor.read(page)


def test_the_desks_decisions_and_what_the_gradebook_held_are_kept(lms, tmp_path):
    course = make_course(tmp_path / "course")
    (course / "reference/starter/question.py").write_text(QUESTION)
    link = lms.links["sheet-1"] = Link("sheet-1", "ml", {"assignment": "starter"}, 6)
    with restored("v2", course, lms):
        tutor = Tutor(lms, link, "tutor", roles=[INSTRUCTOR])
        assert tutor.launch().ok
        assert tutor.post("regrade").ok
        tutor.wait()
        rows = csv.DictReader(io.StringIO(tutor.get("grades.csv").content.decode("utf-8-sig")))
        scores = {"Rubric": "4.5", "Chosen": "2", "Teacher": "3", "Total": "2.5", "Open": ""}
        assert {row["name"]: row["score"] for row in rows} == scores
        assert "Gradebook conflict" in (page := tutor.read(tutor.page_of("Teacher"))) and "1.5" in page
        assert not tutor.view(exercise="why", find="Rubric")["answer"]["isOpen"]

        tutor.mark("Open", rubric=["names saturation"])
        until(lambda: link.points("open") == 2.5)
        assert len(link.posts) == 1
