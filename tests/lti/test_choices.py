"""Repeated attempts must not work out the key of a choice."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.lti.courses import WORTH, configure, hours_from_now, make_course
from tests.lti.lms import Lms
from tests.lti.service import Service, Visitor, until

pytestmark = pytest.mark.lti

QUESTION = """
from autograder.authoring import choice

best = choice(points=3, en="Best", options=["this", "that"], right="b", hints={"a": "Think of the tails."})
"""


def test_a_choice_earns_its_points_only_once_the_deadline_has_passed(tmp_path):
    course = make_course(tmp_path / "course", starter={"deadline": hours_from_now(5)})
    (course / "reference/starter/question.py").write_text(QUESTION)
    with Service(course) as service:
        lms = Lms()
        service.register(lms)
        link = lms.add_link(maximum=6)
        ada = Visitor(lms, link, "ada")
        ada.launch()
        pages = [ada.read(ada.hand_in(f"{WORTH[3]}best = {letter!r}")) for letter in "ab"]
        assert all("3 of 6 points" in page and "added after the deadline" in page for page in pages)
        assert "tails" not in pages[0] and until(lambda: link.points("ada")) == 3

        service.stop()
        soon = datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=6)
        configure(course, assignments={"starter": {"deadline": soon}})
        service.start()
        until(lambda: link.points("ada") == 6)
        lms.stop()
