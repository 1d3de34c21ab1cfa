"""The tutor's desk in the service."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.lms.samples import zipped
from tests.lti.courses import WORTH, make_course
from tests.lti.lms import INSTRUCTOR, Lms
from tests.lti.service import Service, Tutor, Visitor, postgres, postgres_programs, until
from tests.review.conftest import QUESTION

pytestmark = [pytest.mark.lti, pytest.mark.browser]
expect.set_options(timeout=60_000)


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_the_desk_scores_attempts_and_the_lms_gets_the_points(tmp_path, chromium, database):
    if database == "postgresql" and not postgres_programs():
        pytest.skip("PostgreSQL is not installed")
    course = make_course(tmp_path / "course")
    (course / "reference/starter/question.py").write_text(QUESTION)
    with ExitStack() as stack:
        options = ["--database", stack.enter_context(postgres()).url] if database == "postgresql" else []
        service, lms = stack.enter_context(Service(course, *options)), Lms()
        stack.callback(lms.stop)
        service.register(lms)
        link = lms.add_link(maximum=6)
        ada, bob, stranger = (
            Visitor(lms, link, "ada"),
            Visitor(lms, link, "bob"),
            Tutor(lms, lms.add_link(), "t", roles=[INSTRUCTOR]),
        )
        tutor = Tutor(lms, link, "tutor", roles=[INSTRUCTOR])
        assert all(own.launch().ok for own in (ada, bob, tutor, stranger))
        attempt = ada.hand_in(f"{WORTH[3]}why = 'As $x^2$.'")
        bob.hand_in(zipped({"a.py": f"{WORTH[2]}why = 'As $x^2$.'", "b.py": WORTH[0]}), "both.zip")
        assert ada.get("review/view").status_code == 403
        assert stranger.view()["answer"] is None
        stranger.save(tutor.marking("ada", score=3), status=409)

        page = stack.enter_context(chromium.new_page(viewport={"width": 360, "height": 740}))
        page.goto(lms.login_url(link, "tutor", [INSTRUCTOR]))
        page.get_by_role("link", name="Tutor's desk").press("Enter")
        expect(page.locator("#mark")).to_contain_text("Which file counts?")
        for key in ("1", "Enter"):
            page.keyboard.press(key)
        expect(page.locator(".quotation msup")).to_be_visible()
        tutor.wait()

        tutor.mark("ada", rubric=["names it"])
        until(lambda: (link.points("ada"), link.points("bob")) == (5, 4))
        change = tutor.change_item(("names it", 2), ("names saturation", 1))
        until(lambda: (link.points("ada"), link.points("bob")) == (4, 3))
        assert "+1 names saturation" in ada.read(attempt)
        assert [own["text"] for own in tutor.view(exercise="why")["answer"]["items"]] == [
            "names saturation",
            "compares",
        ]
        tutor.undo(change)
        tutor.mark("bob", "*", score=1, answer="")
        until(lambda: (link.points("ada"), link.points("bob")) == (5, 1))
    assert "Traceback" not in service.log.read_text()
