"""No one gets in where they do not belong."""

import re
import time
from concurrent.futures import ThreadPoolExecutor

import jwt
import pytest
import requests

from tests.lti.courses import WORTH
from tests.lti.lms import CLAIM, INSTRUCTOR, LEARNER, key_pair
from tests.lti.service import Visitor, hidden_fields, text_of

pytestmark = pytest.mark.lti


def altered(form, changes, key="lms", algorithm="RS256"):
    """The launch with other claims, signed again. None removes a claim."""
    claims = jwt.decode(form["id_token"], options={"verify_signature": False}) | changes
    claims = {name: value for name, value in claims.items() if value is not None}
    header = {"kid": jwt.get_unverified_header(form["id_token"])["kid"]}
    secret = {"RS256": key_pair(key)[0], "HS256": "a guess that is long enough for HS256", "none": None}[
        algorithm
    ]
    return form | {"id_token": jwt.encode(claims, secret, algorithm, header)}


def assert_refused(visitor, response, reason):
    assert response.status_code == 403 and reason in text_of(response)
    assert "visit" not in visitor.session.cookies


@pytest.fixture
def ada(moodle):
    return Visitor(moodle, moodle.add_link(), "ada")


def test_what_a_genuine_lms_may_vary_is_accepted(moodle, ada):
    changes = {
        "aud": ["another", moodle.client_id],
        "iat": int(time.time()) + 20,
        CLAIM + "launch_presentation": [],
    }
    assert "Hand in" in text_of(ada.post_launch(altered(ada.log_in(), changes)))


@pytest.mark.parametrize(
    ("changes", "signing", "reason"),
    [
        ({}, {"key": "forger"}, "Signature verification failed"),
        ({}, {"algorithm": "none"}, "Unable to find public key"),
        ({}, {"algorithm": "HS256"}, "Unable to find public key"),
        ({"exp": int(time.time()) - 1}, {}, "expired"),
        ({"exp": None}, {}, '"exp"'),
        ({"iat": int(time.time()) + 86400}, {}, "not yet valid"),
        ({"iss": "https://other.invalid"}, {}, "issuer"),
        ({"aud": "another"}, {}, "Audience"),
        ({"azp": "another"}, {}, "Client id"),
        ({"aud": None}, {}, "malformed"),
        ({"nonce": "0" * 64}, {}, "nonce"),
        ({"sub": None}, {}, '"sub"'),
        ({CLAIM + "deployment_id": "8"}, {}, "has not been let in"),
        ({CLAIM + "version": "1.1"}, {}, "version"),
        ({CLAIM + "resource_link": "text"}, {}, "malformed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_launch_that_is_forged_expired_or_meant_for_another_is_refused(ada, changes, signing, reason):
    assert_refused(ada, ada.post_launch(altered(ada.log_in(), changes, **signing)), reason)


def test_a_launch_works_once_even_if_its_cookie_is_kept_and_it_is_sent_all_at_once(moodle, ada):
    form = ada.log_in()
    cookies, url = ada.session.cookies.get_dict(), moodle.registration.get_launch_url()
    with ThreadPoolExecutor(4) as pool:
        replies = list(
            pool.map(lambda _: requests.post(url, form, cookies=cookies, allow_redirects=False), range(4))
        )
    assert sorted(reply.status_code for reply in replies) == [303, 403, 403, 403]
    assert_refused(ada, ada.post_launch(form), "the nonce is already used")


def test_a_launch_needs_its_own_state_and_the_browser_that_began_it(moodle, ada):
    form, other = ada.log_in(), ada.log_in()
    stranger = Visitor(moodle, ada.link, "eve")
    assert_refused(stranger, stranger.post_launch(form), "did not begin in this browser")
    assert_refused(ada, ada.post_launch(form | {"state": other["state"]}), "nonce")
    assert_refused(ada, ada.post_launch(form | {"state": "made up"}), "state")
    assert_refused(ada, ada.post_launch(form | {"id_token": "a.b"}), "3 parts")
    assert ada.post_launch(form).ok and ada.post_launch(other).ok


def test_one_registered_lms_cannot_end_a_login_begun_with_another(canvas, ada):
    changes = {"iss": canvas.issuer, "aud": canvas.client_id, "azp": canvas.client_id}
    assert_refused(ada, ada.post_launch(altered(ada.log_in(), changes)), "issuer")


def test_an_unregistered_lms_is_told_so_and_is_not_redirected_to(service, moodle):
    for hints in ({"iss": "https://other.invalid"}, {"iss": moodle.issuer, "client_id": "another"}):
        reply = requests.post(f"{service.url}/lti/login", hints | {"login_hint": "1"}, allow_redirects=False)
        assert reply.status_code == 403 and "not registered" in text_of(reply)


def test_a_new_key_of_the_lms_is_picked_up(moodle, ada):
    assert ada.launch().ok
    moodle.use_key("forger")
    try:
        assert ada.launch().ok
    finally:
        moodle.use_key("lms")


def test_a_student_sees_only_their_own_work(moodle, activity):
    link, ada, tutor = activity()
    attempt, page = ada.hand_in(WORTH[3]), tutor.page_of("Ada")
    ben = Visitor(moodle, link, "ben")
    assert "Ada" not in text_of(ben.launch())
    assert [ben.get(attempt + part).status_code for part in ("", "file", "waiting")] == [404] * 3
    assert [ada.get(path).status_code for path in (page, "report", "grades.csv")] == [403] * 3
    forms = [
        attempt + "override",
        *(page + part for part in ("total", "terms", "regrade", "resend")),
        "regrade",
    ]
    assert {ada.post(path, exercise="error_slope", score="1").status_code for path in forms} == {403}
    assert requests.get(attempt).status_code == 403


def test_a_tab_that_is_still_open_cannot_hand_in_for_whoever_launched_since(moodle, activity):
    link, ada, _ = activity()
    tab = hidden_fields(ada.get())
    elsewhere = Visitor(moodle, moodle.add_link(), "ada")
    ben = Visitor(moodle, link, "ben")
    elsewhere.session = ben.session = ada.session
    assert elsewhere.launch().ok and ada.get().ok and ben.launch().ok
    refused = ada.post("upload", files={"file": ("answers.py", WORTH[3])}, **tab)
    assert refused.status_code == 403 and "another person has signed in" in text_of(refused)
    assert "Attempts used 0" in ben.read() and elsewhere.get().status_code == 403
    assert ada.launch().ok and ada.post("upload", files={"file": ("answers.py", WORTH[3])}, **tab).ok


def test_signing_out_ends_the_visits_to_all_activities(moodle, activity):
    _, ada, _ = activity()
    elsewhere = Visitor(moodle, moodle.add_link(), "ada")
    elsewhere.session = ada.session
    assert elsewhere.launch().ok and "Sign out" in ada.read()
    assert "You are signed out" in text_of(ada.post("sign-out"))
    assert [ada.get().status_code, elsewhere.get().status_code] == [403, 403]


def test_an_instructor_sees_only_their_own_course(moodle, activity):
    _, ada, tutor = activity()
    attempt, page = ada.hand_in(WORTH[3]), tutor.page_of("Ada")
    _, _, other = activity(course="another")
    other.get(other.page_of("Ada"))
    for url in (attempt, page, tutor.home, tutor.home + "grades.csv"):
        assert other.get(url).status_code == 403
        assert requests.get(url, cookies=other.session.cookies.get_dict()).status_code == 403
    attempt_there, page_there = (re.search(r"/activities/\d+/(.*)", url)[1] for url in (attempt, page))
    assert [other.get(path).status_code for path in (attempt_there, attempt_there + "file", page_there)] == [
        404
    ] * 3
    forms = [
        attempt_there + "override",
        *(page_there + part for part in ("total", "terms", "regrade", "resend")),
    ]
    assert {other.post(path, exercise="error_slope", score="0").status_code for path in forms} == {404}


def test_only_a_role_in_the_course_counts(moodle):
    link = moodle.add_link()
    elsewhere = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"
    assistant = "http://purl.imsglobal.org/vocab/lis/v2/membership/Instructor#TeachingAssistant"
    assert "Upload and grade" in text_of(Visitor(moodle, link, "ada", roles=[LEARNER, elsewhere]).launch())
    assert "Export CSV" in text_of(Visitor(moodle, link, "ben", roles=[assistant]).launch())
    assert Visitor(moodle, link, "eve", roles=[elsewhere]).launch().status_code == 403


def test_only_an_instructor_can_pick_an_assignment(moodle):
    assert Visitor(moodle, None, "ada").launch().status_code == 403
    tutor = Visitor(moodle, None, "tutor", roles=[INSTRUCTOR])
    ticket = hidden_fields(tutor.launch())["ticket"]
    assert tutor.post("choose", ticket="x" + ticket, assignment="starter").status_code == 403
    assert tutor.post("choose", ticket=ticket, assignment="../starter").status_code == 404


def test_a_form_from_another_site_is_refused(activity):
    _, ada, _ = activity()
    files = {"file": ("answers.py", WORTH[3])}
    assert ada.session.post(ada.home + "upload", files=files).status_code == 403
    ada.session.headers["Origin"] = "https://other.invalid"
    assert ada.upload(WORTH[3]).status_code == 403
    assert "Attempts used 0" in ada.read()


def test_pages_run_only_our_scripts_and_are_framed_only_by_their_lms(moodle, activity):
    _, ada, tutor = activity()
    for reply in (ada.get(), tutor.get(), tutor.get("report")):
        policy = reply.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy
        assert policy.endswith(f"frame-ancestors {moodle.url}")
        assert reply.headers["Cache-Control"] == "no-store"


def test_what_people_type_stays_text(moodle, activity):
    link, _, tutor = activity()
    name = '=1+1</title><img src="x">'
    eve = Visitor(moodle, link, "eve", name=name)
    eve.launch()
    attempt = eve.hand_in('error_slope = "<img src=x>"', "<img src=x>.py")
    tutor.post(tutor.page_of(name) + "total", score="1", comment="<img src=x>")
    for reply in (eve.get(), eve.get(attempt), *map(tutor.get, ("", "report", attempt, tutor.page_of(name)))):
        assert "&lt;img" in reply.text and "<img" not in reply.text
    assert "'=1+1" in tutor.get("grades.csv").text
    assert eve.get(attempt + "file").headers["Content-Disposition"].startswith("attachment")
