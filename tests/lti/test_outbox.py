"""Scores reach Moodle and Canvas, whatever these answer on the way."""

import time
from datetime import datetime
from itertools import pairwise

import pytest

from tests.lti.courses import WORTH
from tests.lti.lms import Grade, Lms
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
    assert len(link.arrivals) == 4 and link.submissions["ada"] == 0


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
    assert link.points("ada") == 2 and len(link.arrivals) == 2
    assert len({post["timestamp"] for post in link.posts}) == 1


def test_a_teachers_later_edit_stands_until_an_instructor_overwrites_it(lms, activity):
    link, ada, tutor = activity(lms=lms)
    link.grades["ada"] = Grade(1.5, time.time() + 3600)
    ada.hand_in(WORTH[3])
    page = wait_for_state(tutor, "conflict")
    tutor.post("resend")
    assert "Gradebook conflict" in tutor.read(page) and link.points("ada") == 1.5
    link.grades["ada"].modified = time.time() - 1
    tutor.post(page + "resend")
    until(lambda: link.points("ada") == 3)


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


@pytest.mark.parametrize(("maximum", "made"), [(None, 1), (3, 0)])
def test_a_column_that_the_launch_does_not_name_is_found_or_made_once(moodle, maximum, made):
    link = moodle.add_link(maximum=maximum)
    for user in ("ada", "ben"):
        student = Visitor(moodle, link, user, names_column=False)
        student.launch()
        student.hand_in(WORTH[2])
    until(lambda: link.points("ada") == link.points("ben") == 2)
    assert link.columns_made == made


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
