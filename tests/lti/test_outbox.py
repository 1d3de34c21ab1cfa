"""Scores reach Moodle and Canvas, whatever these answer on the way."""

import re
from datetime import datetime
from itertools import pairwise

import pytest

from tests.lti.courses import WORTH
from tests.lti.lms import Lms
from tests.lti.service import Visitor, until

pytestmark = pytest.mark.lti


@pytest.fixture(params=["moodle", "canvas"])
def lms(request):
    return request.getfixturevalue(request.param)


def wait_for_state(tutor, state):
    page = tutor.page_of("Ada")
    until(lambda: f"Gradebook {state}" in tutor.read(page))
    return page


def test_quick_changes_arrive_in_order_with_timestamps_rising_by_whole_seconds(lms, activity):
    link, ada, tutor = activity(lms=lms)
    ada.hand_in(WORTH[0])
    page = wait_for_state(tutor, "delivered")
    for score in (3, 1, 2):
        tutor.post(page + "total", score=score, follow=False)
        until(lambda: link.points("ada") == score)  # noqa: B023
    times = [datetime.fromisoformat(post["timestamp"]).timestamp() for post in link.posts]
    assert all(time.is_integer() for time in times) and all(b - a >= 1 for a, b in pairwise(times))
    assert {post["gradingProgress"] for post in link.posts} == {"FullyGraded"}
    assert len(link.arrivals) == 4 and len(link.submissions["ada"]) == (lms.flavour == "canvas")


def test_a_token_is_reused_until_the_lms_answers_401(moodle, activity):
    link, ada, _ = activity()
    ada.hand_in(WORTH[1])
    until(lambda: link.points("ada") == 1)
    issued = moodle.tokens_issued
    ada.hand_in(WORTH[2])
    until(lambda: link.points("ada") == 2)
    assert moodle.tokens_issued == issued
    moodle.revoked_tokens.add(moodle.last_token)
    ada.hand_in(WORTH[3])
    until(lambda: link.points("ada") == 3)
    assert moodle.tokens_issued == issued + 1


@pytest.mark.parametrize(
    ("fault", "pause"),
    [
        ((429, {"Retry-After": "2"}), 2),
        ((403, {}), 0.5),
        ((503, {}), 0.5),
        ((302, {"Location": "/jwks"}), 0.5),
    ],
    ids=["throttled", "throttled by an older Canvas", "unavailable", "redirected"],
)
def test_a_passing_failure_is_tried_again_after_a_pause(activity, fault, pause):
    link, ada, _ = activity()
    link.faults.append(fault)
    ada.hand_in(WORTH[3])
    until(lambda: link.points("ada") == 3)
    first, second = link.arrivals
    assert second - first >= pause


def test_a_score_whose_reply_was_lost_ends_as_delivered(lms, activity):
    link, ada, tutor = activity(lms=lms)
    link.faults.append("lose the reply")
    ada.hand_in(WORTH[2])
    wait_for_state(tutor, "delivered")
    assert link.points("ada") == 2 and len(link.arrivals) == 1


def overwrite(tutor, page):
    (share,) = re.findall(r'name="replace" value="([^"]*)"', tutor.get(page).text)
    tutor.post(page + "resend", replace=share)


def test_a_teachers_grade_stands_until_an_instructor_overwrites_that_very_grade(canvas, activity):
    link, ada, tutor = activity(lms=canvas)
    ada.hand_in(WORTH[1])
    page = wait_for_state(tutor, "delivered")
    link.teacher_enters("ada", 1.5)
    for trigger in (lambda: tutor.post(page + "resend"), lambda: ada.hand_in(WORTH[3])):
        trigger()
        wait_for_state(tutor, "conflict")
        assert "The gradebook holds 1.5 of 3" in tutor.read(page) and link.points("ada") == 1.5
    assert "conflict has 1.5" in tutor.read() and "1.5" not in ada.read()
    link.teacher_enters("ada", 2.5)
    overwrite(tutor, page)
    until(lambda: "holds 2.5 of 3" in tutor.read(page))
    assert link.points("ada") == 2.5
    overwrite(tutor, wait_for_state(tutor, "conflict"))
    until(lambda: link.points("ada") == 3)


@pytest.mark.parametrize("entered", [{"points": 2.5}, {"comment": "See me."}], ids=["a grade", "a comment"])
def test_a_score_that_moodle_accepts_but_overrides_is_not_shown_as_delivered(activity, entered):
    link, ada, tutor = activity()
    ada.hand_in(WORTH[1])
    page = wait_for_state(tutor, "delivered")
    link.teacher_enters("ada", **entered)
    ada.hand_in(WORTH[3])
    if "points" in entered:
        overwrite(tutor, wait_for_state(tutor, "conflict"))
    wait_for_state(tutor, "overridden there")
    assert f"The gradebook holds {entered.get('points', 1)} of 3" in tutor.read(page)
    assert "is not in the gradebook" in ada.read() and "One score has not reached" in tutor.read()
    link.grades["ada"].is_overridden = False
    tutor.post(page + "resend")
    until(lambda: link.points("ada") == 3)


def test_a_teachers_comment_in_a_column_that_we_made_is_kept(moodle, activity):
    link, ada, tutor = activity(maximum=None)
    tutor.post("column")
    ada.hand_in(WORTH[1])
    wait_for_state(tutor, "delivered")
    link.teacher_enters("ada", comment="Good start.")
    ada.hand_in(WORTH[3])
    until(lambda: link.points("ada") == 3)
    assert link.grades["ada"].comment == "Good start."

    # Moodle does not report a comment that has no grade, so it could not be repeated.
    link.teacher_enters("ben", comment="Excused.")
    ben = Visitor(moodle, link, "ben")
    ben.launch()
    ben.hand_in(WORTH[2])
    until(lambda: "Gradebook conflict" in tutor.read(tutor.page_of("Ben")))
    assert link.grades["ben"].comment == "Excused."


def test_a_locked_column_is_shown_as_stuck_and_holds_up_no_other_activity(moodle, activity):
    link, ada, tutor = activity(locked=True)
    ada.hand_in(WORTH[3])
    for name in ("ben", "cem", "dan", "eve"):
        other = Visitor(moodle, link, name)
        other.launch()
        other.upload(WORTH[2])
    page = wait_for_state(tutor, "stuck")
    until(lambda: "5 scores have not reached the gradebook" in tutor.read())
    assert "while the grade or its column is locked" in tutor.read(page)
    free, student, _ = activity()
    student.hand_in(WORTH[2])
    until(lambda: free.points("ada") == 2, 25)  # after 15 failures in a row, a pause would last 30 s or more
    link.locked = False
    tutor.post("resend")
    until(lambda: len(link.posts) == 5)


def test_an_lms_that_cannot_fetch_our_keys_is_told_which_settings_to_check(service, activity):
    blocked = Lms()
    blocked.blocks_the_tool = True
    service.register(blocked)
    link, ada, tutor = activity(lms=blocked)
    ada.hand_in(WORTH[3])
    page = tutor.page_of("Ada")
    until(lambda: "no access token: HTTP 404" in tutor.read(page))
    for text in (tutor.read(page), tutor.read(), service.log.read_text()):
        assert (
            "curlsecurityblockedhosts" in text and "curlsecurityallowedport" in text and "DOCTYPE" not in text
        )
    blocked.blocks_the_tool = False
    until(lambda: link.points("ada") == 3)
    blocked.stop()


def test_in_canvas_each_attempt_that_counts_is_a_submission_as_far_as_it_allows(canvas, activity):
    link, ada, tutor = activity("limited", lms=canvas, allowed_submissions=2)
    tutor.post(tutor.page_of("Ada") + "terms", extra_attempts="1")
    for number, answers in enumerate([WORTH[1], WORTH[1] + "# again", WORTH[3]], 1):
        ada.hand_in(answers)
        until(lambda: len(link.posts) == number)  # noqa: B023
    assert link.submissions["ada"] == [post["submission"]["submittedAt"] for post in link.posts[:2]]
    assert link.points("ada") == 3


def test_two_assignments_under_one_link_id_keep_their_columns(activity):
    first, ada, _ = activity(shared_id="p1")
    second, also_ada, _ = activity("limited", shared_id="p1")
    ada.hand_in(WORTH[1])
    also_ada.hand_in(WORTH[2])
    until(lambda: (first.points("ada"), second.points("ada")) == (1, 2))


def test_an_lms_whose_clock_runs_ahead_is_not_taken_for_a_teacher(activity):
    link, ada, tutor = activity()
    ada.hand_in(WORTH[1])
    page = wait_for_state(tutor, "delivered")
    link.faults.append((409, {}))
    tutor.post(page + "total", score="2")
    until(lambda: link.points("ada") == 2)


def test_422_is_shown_and_not_repeated_until_there_is_reason_to(canvas, activity):
    link, ada, tutor = activity(lms=canvas, published=False)
    ada.hand_in(WORTH[3])
    page = wait_for_state(tutor, "refused")
    assert "HTTP 422" in tutor.read(page) and "One score has not reached the gradebook" in tutor.read()
    assert "is not in the gradebook" in ada.read() and len(link.arrivals) == 1
    tutor.post("resend")
    until(lambda: len(link.arrivals) == 2)
    wait_for_state(tutor, "refused")
    link.published = True
    ada.launch()
    until(lambda: link.points("ada") == 3)


def test_a_column_that_the_launch_does_not_name_is_found(moodle):
    link = moodle.add_link()
    ada = Visitor(moodle, link, "ada", names_column=False)
    ada.launch()
    ada.hand_in(WORTH[2])
    until(lambda: link.points("ada") == 2)
    assert link.columns_made == 0


def test_a_column_is_made_once_and_only_when_an_instructor_asks(moodle, activity):
    link, ada, tutor = activity(maximum=None)
    ben = Visitor(moodle, link, "ben")
    ben.launch()
    for student in (ada, ben):
        student.hand_in(WORTH[2])
    wait_for_state(tutor, "no column")
    assert ada.post("column").status_code == 403
    assert link.columns_made == 0 and "Create a column" in tutor.read()
    tutor.post("column")
    until(lambda: link.points("ada") == link.points("ben") == 2)
    assert link.columns_made == 1 and "Create a column" not in tutor.read()


def test_scores_wait_for_an_activity_to_get_its_column(activity):
    link, ada, tutor = activity(grade_service=False)
    ada.hand_in(WORTH[3])
    wait_for_state(tutor, "no column")
    link.grade_service = True
    tutor.launch()
    until(lambda: link.points("ada") == 3)


def test_an_lms_that_hangs_is_timed_out_and_shares_no_token_with_another_of_its_issuer(
    service, canvas, activity
):
    slow = Lms("canvas", issuer=canvas.issuer)
    service.register(slow)
    link, ada, _ = activity(lms=slow)
    link.faults.append("hang")
    ada.hand_in(WORTH[3])
    until(lambda: link.arrivals)
    other, ben, _ = activity(lms=canvas)
    ben.hand_in(WORTH[2])
    until(lambda: other.points("ada") == 2 and link.points("ada") == 3)
    assert slow.tokens_issued == 1 and len(link.arrivals) == 2
    slow.stop()
