"""What an instructor sees and decides."""

import csv
import io

import pytest

from tests.lti.courses import DOUBLE, UNDECIDED, UNDECIDED_AND_2, WORTH
from tests.lti.lms import INSTRUCTOR
from tests.lti.service import Visitor, hidden_fields, text_of, until

pytestmark = pytest.mark.lti


def exported(tutor):
    rows = csv.DictReader(io.StringIO(tutor.get("grades.csv").content.decode("utf-8-sig")))
    return {row["student"]: (row["score"], row["status"]) for row in rows}


def test_a_deep_link_gives_an_activity_whose_column_gets_the_score(canvas):
    tutor = Visitor(canvas, None, "tutor", roles=[INSTRUCTOR])
    ticket = hidden_fields(tutor.launch())["ticket"]
    item = canvas.accept_deep_link(hidden_fields(tutor.post("choose", ticket=ticket, assignment="starter")))
    assert (item["title"], item["lineItem"]["scoreMaximum"]) == ("Errors and slopes", 3)
    ada = Visitor(canvas, canvas.deep_links[-1], "ada")
    ada.launch()
    ada.hand_in(WORTH[2])
    until(lambda: ada.link.points("ada") == 2)


def test_a_link_without_an_assignment_says_how_to_name_one(moodle):
    link = moodle.add_link("gone")
    assert "assignment=NAME" in text_of(Visitor(moodle, link, "tutor", roles=[INSTRUCTOR]).launch())
    assert "tell your instructor" in text_of(Visitor(moodle, link, "ada").launch())


def test_a_class_in_which_nobody_has_handed_in_has_a_report_and_a_table(activity):
    _, _, tutor = activity()
    assert "Back to the class" in tutor.read("report") and exported(tutor) == {}
    assert "Attempts used 0" in tutor.read(tutor.page_of("Ada"))


def test_undecided_work_is_held_back_until_a_tutor_decides_it(moodle, activity):
    link, ada, tutor = activity()
    attempt = ada.hand_in(UNDECIDED)
    assert "a person needs to look" in ada.read(attempt)
    ben = Visitor(moodle, link, "ben")
    ben.launch()
    ben.hand_in(WORTH[1])
    until(lambda: link.points("ben") == 1)
    assert "ada" not in link.grades
    assert "Ada, Attempt 1" in tutor.read() and "held back" in tutor.read()
    assert exported(tutor) == {"ada": ("", "review"), "ben": ("1", "graded")}
    assert "sum_for_mean" in tutor.read("report")

    assert tutor.post(attempt + "override", exercise="error_slope", score="0,5", comment="Nearly.").ok
    until(lambda: link.points("ada") == 0.5)
    assert "The tutor's comment: Nearly." in ada.read(attempt)
    assert exported(tutor)["ada"] == ("0.5", "graded")

    assert tutor.post(attempt + "override", exercise="error_slope", remove="").ok
    assert "Nothing is sent until a person has decided" in tutor.read(tutor.page_of("Ada"))
    assert link.points("ada") == 0.5


def test_where_the_last_attempt_counts_an_undecided_one_leaves_the_gradebook_alone(activity):
    link, ada, tutor = activity("limited")
    ada.hand_in(WORTH[1])
    until(lambda: link.points("ada") == 1)
    ada.hand_in(UNDECIDED_AND_2)
    assert "held back" in tutor.read() and "your score is not final" in ada.read()
    assert tutor.post(tutor.page_of("Ada") + "total", score="2.5").ok
    until(lambda: link.points("ada") == 2.5)
    assert [post["scoreGiven"] for post in link.posts] == [1, 2.5]


def test_a_final_score_outlasts_later_attempts_until_it_is_taken_back(activity):
    link, ada, tutor = activity()
    ada.hand_in(WORTH[2])
    page = tutor.page_of("Ada")
    assert tutor.post(page + "total", score="0").ok
    ada.hand_in(WORTH[3])
    assert exported(tutor) == {"ada": ("0", "graded")}
    until(lambda: link.points("ada") == 0)
    assert tutor.post(page + "total", remove="").ok
    until(lambda: link.points("ada") == 3)


def test_a_decision_that_makes_no_sense_is_refused_and_its_comment_kept(activity):
    _, ada, tutor = activity("late")
    attempt, page = ada.hand_in(WORTH[0]), tutor.page_of("Ada")
    for score in ("2", "-1", "nan", "one", ""):
        refused = tutor.post(attempt + "override", exercise="error_slope", score=score, comment="Well argued")
        assert refused.status_code == 400 and "a number from 0 to 1" in text_of(refused)
        assert 'value="Well argued"' in refused.text
    for path, fields in [
        (attempt + "override", {"exercise": "other", "score": "1"}),
        (page + "total", {"score": "3.5"}),
        (page + "terms", {"extension": "tomorrow"}),
        (page + "terms", {"extension": "2001-01-01T12:00"}),
        (page + "terms", {"extra_attempts": "-1"}),
    ]:
        assert tutor.post(path, **fields).status_code == 400
    assert exported(tutor) == {"ada": ("0", "graded")}


def test_a_failed_regrade_keeps_the_good_result(service, activity):
    link, ada, tutor = activity("fragile")
    attempt = ada.hand_in(DOUBLE)
    until(lambda: link.posts)
    (service.course / "crash").touch()
    try:
        tutor.post(tutor.page_of("Ada") + "regrade")
        tutor.wait()
    finally:
        (service.course / "crash").unlink()
    assert "the earlier result stands" in tutor.read()
    assert "3 of 3 points" in ada.read(attempt) and "grader fault" not in ada.read(attempt)
    tutor.post("regrade")
    tutor.wait()
    assert "regrade failed" not in tutor.read()
    assert [post["scoreGiven"] for post in link.posts] == [3]
