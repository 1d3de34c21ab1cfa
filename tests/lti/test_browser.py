"""The whole way in Chromium, inside the frame of an LMS on another site."""

import re
import zipfile
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.lti.courses import UNDECIDED_AND_2, WORTH, make_course
from tests.lti.lms import INSTRUCTOR, Lms
from tests.lti.proxy import tls_proxy
from tests.lti.service import Service, free_port, until

pytestmark = [pytest.mark.lti, pytest.mark.browser]

PHONE = {"width": 360, "height": 740}
expect.set_options(timeout=60_000)


@pytest.fixture
def page(chromium):
    context = chromium.new_context(ignore_https_errors=True, viewport=PHONE)
    context.set_default_timeout(60_000)
    complaints = []
    context.on("weberror", lambda error: complaints.append(error.error))
    context.on(
        "console", lambda line: "Content Security Policy" in line.text and complaints.append(line.text)
    )
    yield context.new_page()
    context.close()
    assert complaints == []


@pytest.fixture
def behind_tls(tmp_path):
    port = free_port()
    service = Service(make_course(tmp_path / "course"), url=f"https://localhost:{port}/ml")
    with service, tls_proxy(port, service.port, tmp_path):
        yield service


def open_in_frame(page, lms, url):
    page.goto(lms.course_page(url))
    return page.frame_locator("iframe")


def hand_in(frame, content):
    frame.get_by_label("Your notebook").set_input_files(
        {"name": "answers.py", "mimeType": "text/x-python", "buffer": content.encode()}
    )
    frame.get_by_role("button", name="Upload and grade").press("Enter")


def wait_until_loaded(frame):
    """A page's elements can be found before its styles and its script have come."""
    until(lambda: frame.locator("html").evaluate("() => document.readyState") == "complete")


def assert_fits(frame):
    wait_until_loaded(frame)
    assert frame.locator("html").evaluate("root => root.scrollWidth <= root.clientWidth")


def test_from_registration_to_the_gradebook_behind_a_tls_proxy(behind_tls, page):
    lms = Lms()
    query = {"openid_configuration": f"{lms.url}/configuration", "registration_token": lms.registration_token}
    frame = open_in_frame(page, lms, f"{behind_tls.command('invite').strip()}?{urlencode(query)}")
    frame.get_by_role("button", name="Register").click()
    expect(frame.get_by_role("button", name="Finish")).to_be_visible()
    wait_until_loaded(frame)
    frame.get_by_role("button", name="Finish").click()
    expect(page).to_have_title("org.imsglobal.lti.close")
    # The test LMS would not trust the proxy's certificate.
    lms.registration.set_tool_key_set_url(f"http://127.0.0.1:{behind_tls.port}/ml/lti/jwks")

    frame = open_in_frame(page, lms, lms.login_url(None, "tutor", [INSTRUCTOR]))
    frame.get_by_role("button", name="Add").click()
    expect(frame.get_by_role("heading", name="Added Errors and slopes", exact=True)).to_be_visible()
    (link,) = lms.deep_links

    frame = open_in_frame(page, lms, lms.login_url(link, "ada"))
    expect(frame.get_by_role("heading", name="Hand in")).to_be_visible()
    assert_fits(frame)
    page.keyboard.press("Tab")
    # The frame is another process, which the focus reaches only after the key press has returned.
    expect(frame.get_by_role("link", name="Download the sheet")).to_be_focused()
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    assert "starter/starter.ipynb" in zipfile.ZipFile(download.value.path()).namelist()
    hand_in(frame, "#" * (2**20 + 1))
    assert "is larger than 1" in frame.get_by_label("Your notebook").evaluate(
        "input => input.validationMessage"
    )
    hand_in(frame, WORTH[1])
    expect(frame.get_by_text("The task asks for their mean.")).to_be_visible()
    assert_fits(frame)
    until(lambda: link.points("ada") == 1)
    frame.get_by_role("link", name="Back to the assignment").press("Enter")
    hand_in(frame, UNDECIDED_AND_2)
    expect(frame.get_by_text("Provisional")).to_be_visible()
    frame.get_by_role("link", name="Back to the assignment").press("Enter")
    expect(frame.get_by_role("link", name=re.compile("^Attempt"))).to_have_text(["Attempt 2", "Attempt 1"])
    cookies = page.context.cookies()
    assert cookies and all(c["secure"] and c["httpOnly"] and c.get("partitionKey") for c in cookies)

    frame = open_in_frame(page, lms, lms.login_url(link, "tutor", [INSTRUCTOR]))
    expect(frame.get_by_role("link", name="Ada, Attempt 2")).to_be_visible()
    assert_fits(frame)
    frame.get_by_role("link", name="Class report").click()
    expect(frame.get_by_placeholder("Find a student")).to_be_visible()
    frame.get_by_role("link", name="Back to the class").click()
    frame.get_by_role("link", name="Ada, Attempt 2").click()
    frame.get_by_label("Points (of 1)").fill("1")
    frame.get_by_label("Points (of 1)").press("Enter")
    expect(frame.get_by_role("status")).to_have_text("Saved.")
    assert_fits(frame)
    until(lambda: link.points("ada") == 3)
    lms.stop()


# Over plain HTTP the service's cookies are not marked for frames, so Chromium blocks them as Safari would.


def in_new_window(page, frame):
    expect(frame.get_by_role("link", name="Open in a new window")).to_be_visible()
    wait_until_loaded(frame)
    with page.context.expect_page() as opened:
        frame.get_by_role("link", name="Open in a new window").press("Enter")
    return opened.value


def test_where_the_frames_cookie_is_blocked_a_student_goes_on_in_a_new_window(moodle, page):
    link = moodle.add_link()
    window = in_new_window(page, open_in_frame(page, moodle, moodle.login_url(link, "ada")))
    hand_in(window, WORTH[3])
    expect(window.get_by_text("2 of 2 exercises passed")).to_be_visible()
    until(lambda: link.points("ada") == 3)


def test_back_after_a_refusal_works_and_a_page_learns_that_its_score_has_arrived(moodle, page):
    link = moodle.add_link(locked=True)
    page.goto(moodle.login_url(link, "ada"))
    hand_in(page, "x = 1")
    expect(page.get_by_role("alert")).to_contain_text("holds no answer")
    hand_in(page, WORTH[3])
    expect(page.get_by_text("2 of 2 exercises passed")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("link", name="Attempt 1")).to_be_visible()
    expect(page.locator("#delivery")).to_contain_text(re.compile("on its way|is not in the gradebook"))
    link.locked = False
    expect(page.get_by_text("Your score is in the gradebook.")).to_be_visible()
    page.get_by_role("button", name="Sign out").press("Enter")
    expect(page.get_by_role("heading", name="You are signed out", exact=True)).to_be_visible()


def test_a_deep_link_picked_in_a_new_window_returns_through_the_lmss_frame(moodle, page):
    frame = open_in_frame(page, moodle, moodle.login_url(None, "tutor", [INSTRUCTOR]))
    window = in_new_window(page, frame)
    with window.expect_event("close"):
        window.locator("button[value=starter]").click(no_wait_after=True)
    expect(frame.get_by_role("heading", name="Added Errors and slopes", exact=True)).to_be_visible()
