"""What an instructor sees and decides."""

import csv
import io

import pytest

from tests.lms.samples import zipped
from tests.lti.courses import DOUBLE, UNDECIDED, UNDECIDED_AND_2, WORTH, hours_from_now
from tests.lti.lms import INSTRUCTOR
from tests.lti.service import Visitor, form_fields, hidden_fields, text_of, until

pytestmark = pytest.mark.lti


def exported(tutor, columns=("score", "status")):
    rows = csv.DictReader(io.StringIO(tutor.get("grades.csv").content.decode("utf-8-sig")))
    return {row["student"]: tuple(row[column] for column in columns) for row in rows}


@pytest.mark.parametrize(("lms", "maximum"), [("moodle", 100), ("canvas", 12.5)])
def test_a_deep_link_has_a_maximum_that_the_lms_can_save(request, lms, maximum):
    lms = request.getfixturevalue(lms)
    tutor = Visitor(lms, None, "tutor", roles=[INSTRUCTOR])
    ticket = hidden_fields(tutor.launch())["ticket"]
    item = lms.accept_deep_link(hidden_fields(tutor.post("choose", ticket=ticket, assignment="odd")))
    assert item["lineItem"]["scoreMaximum"] == maximum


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
    assert "Back to the class" in tutor.read("report") and exported(tutor) == {"ada": ("", "missing")}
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

    assert tutor.post(attempt + "override", remove="error_slope").ok
    assert "Nothing is sent until a person has decided" in tutor.read(tutor.page_of("Ada"))
    assert link.points("ada") == 0.5 and "The gradebook holds 0.5 of 3" in tutor.read(tutor.page_of("Ada"))
    assert "held back has 0.5" in tutor.read()


def test_the_table_the_export_and_the_report_agree(moodle, activity):
    link, ada, tutor = activity("late")
    ada.hand_in(WORTH[2])
    attempt = ada.hand_in(UNDECIDED_AND_2)
    ben, namesake = Visitor(moodle, link, "ben"), Visitor(moodle, link, "ben2", name="Ben")
    assert ben.launch().ok
    ben.hand_in(WORTH[1])
    tutor.post(tutor.page_of("Ben") + "total", score="3")
    assert namesake.launch().ok
    assert exported(tutor, ("score", "status", "score_so_far", "days_late")) == {
        "ada": ("", "review", "1.6", "2"),
        "ben": ("3", "graded", "", "2"),
        "ben2": ("", "missing", "", ""),
    }
    for text in (tutor.read(), tutor.read("report")):
        assert "1.6 + ?" in text and text.count("2 days late") == 2 and "ben2" in text
    tutor.post(attempt + "override", exercise="error_slope", score="0")
    assert exported(tutor)["ada"] == ("1.6", "graded") and "+ ?" not in tutor.read("report")


def test_two_instructors_with_one_page_open_lose_nothing(activity):
    _, ada, tutor = activity("strict")
    attempt, page = ada.hand_in(WORTH[3]), tutor.page_of("Ada")
    terms, total = (form_fields(tutor.get(page), action) for action in ("terms", "total"))
    assert tutor.post(page + "terms", **terms | {"extension": f"{hours_from_now(2):%Y-%m-%dT%H:%M}"}).ok
    assert tutor.post(page + "terms", **terms | {"extra_attempts": "1"}).ok
    assert "Attempts used 1 of 3" in ada.read() and exported(tutor)["ada"] == ("3", "graded")

    for path, form, first, second in [
        (page + "terms", terms, {"extra_attempts": "1"}, {"extra_attempts": "4"}),
        (
            attempt + "override",
            form_fields(tutor.get(attempt), "override"),
            {"score": "0.25"},
            {"score": "0.75"},
        ),
        (page + "total", total, {"score": "1"}, {"score": "2", "comment": "Oral exam"}),
    ]:
        assert tutor.post(path, **form | first).ok
        clash = tutor.post(path, **form | second)
        assert clash.status_code == 409 and f"to “{next(iter(first.values()))}”" in text_of(clash)
        assert tutor.post(path, **form_fields(clash, path.rpartition("/")[2])).ok
    assert all(words in ada.read() for words in ("2 of 3", "Oral exam", "1 of 6", "Extended"))
    assert "0.75 / 1" in ada.read(attempt)


def test_one_save_keeps_the_points_for_every_open_exercise(activity):
    link, ada, tutor = activity()
    attempt = ada.hand_in(zipped({"a.py": WORTH[3], "b.py": WORTH[0]}), "both.zip")
    form = form_fields(tutor.get(attempt), "override")
    refused = tutor.post(attempt + "override", **form | {"score": ["0.5", "9"], "comment": ["Half", ""]})
    kept = form_fields(refused, "override")
    assert refused.status_code == 400 and (kept["score"], kept["comment"]) == (["0.5", "9"], ["Half", ""])
    assert tutor.post(attempt + "override", **kept | {"score": ["0.5", "2"]}).ok
    until(lambda: link.points("ada") == 2.5)


def test_a_student_without_an_upload_can_get_a_final_score(canvas, activity):
    link, ada, tutor = activity(lms=canvas)
    page = tutor.page_of("Ada")
    assert tutor.post(
        page + "total", **form_fields(tutor.get(page), "total") | {"score": "2", "comment": "By mail."}
    ).ok
    until(lambda: "Gradebook delivered" in tutor.read(page))
    assert link.points("ada") == 2 and link.submissions["ada"] == []
    assert "2 of 3" in ada.read() and "By mail." in ada.read() and exported(tutor) == {"ada": ("2", "graded")}
    assert "Ada" in tutor.read("report")
    assert tutor.post(page + "total", remove="").ok
    assert "stays in the gradebook" in tutor.read(page) and exported(tutor) == {"ada": ("", "missing")}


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
