"""A student's way from the launch to the gradebook."""

import io
import json
import re
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from autograder.sandbox import sandbox_problem
from tests.lms.samples import zipped
from tests.lti.courses import CUBE, DOUBLE, WORTH, hours_from_now
from tests.lti.lms import INSTRUCTOR
from tests.lti.service import Visitor, text_of, until

pytestmark = pytest.mark.lti


def test_the_downloaded_notebook_is_filled_in_graded_and_its_score_rescaled_by_the_lms(activity):
    link, ada, _ = activity(maximum=100)
    archive = zipfile.ZipFile(io.BytesIO(ada.get("sheet/starter.zip").content))
    assert {"starter/starter.ipynb", "starter/starter.py", "starter/checks.json"} <= set(archive.namelist())
    (wheel,) = (name for name in archive.namelist() if name.endswith(".whl"))
    assert "autograder/cli/check.py" in zipfile.ZipFile(archive.open(wheel)).namelist()
    assert b"2(w - 3)" not in archive.read("starter/starter.py")
    notebook = ada.get("sheet/starter.ipynb").json()
    next(cell for cell in notebook["cells"] if cell["id"] == "answer-error_slope")["source"] = WORTH[1]
    next(cell for cell in notebook["cells"] if cell["id"] == "answer-mean_squared_error")["source"] = ""
    content = json.dumps(notebook).encode()

    attempt = ada.hand_in(content, "Lösung (1).ipynb")

    assert "1 of 3 points" in ada.read(attempt)
    assert "The task asks for their mean." in ada.read(attempt)
    assert ada.get(attempt + "file").content == content
    assert until(lambda: link.points("ada")) == pytest.approx(100 / 3)
    until(lambda: "Your score is in the gradebook." in ada.read())


def test_german_follows_the_launch_into_the_pages_the_feedback_and_the_sheet(moodle):
    ada = Visitor(moodle, moodle.add_link(), "ada", locale="de-DE")
    assert "Hochladen und bewerten" in text_of(ada.launch())
    assert "Mittlerer quadratischer Fehler" in ada.get("sheet/starter.py").content.decode()
    assert "Verlangt ist ihr Mittelwert." in ada.read(ada.hand_in(WORTH[1]))


def test_a_page_that_is_read_while_the_result_is_stored_shows_it_or_waits_for_it(activity):
    _, ada, _ = activity()
    attempt = ada.upload(WORTH[2], follow=False).headers["Location"]

    def first_without_waiting(path):
        while "data-poll" in (reply := ada.get(path)).text:
            pass
        return text_of(reply)

    with ThreadPoolExecutor(4) as pool:
        assert all("2 of 3" in text for text in pool.map(first_without_waiting, ["", attempt] * 2))


def test_the_best_attempt_counts_and_a_worse_one_sends_nothing(activity):
    link, ada, _ = activity()
    ada.hand_in(WORTH[2])
    until(lambda: link.points("ada") == 2)
    assert "This attempt does not count. Attempt 1 does." in ada.read(ada.hand_in(WORTH[1]))
    ada.hand_in(WORTH[3])
    until(lambda: link.points("ada") == 3)
    assert [post["scoreGiven"] for post in link.posts] == [2, 3]


def test_the_last_attempt_counts_until_the_limit_and_an_instructor_can_grant_another(activity):
    link, ada, tutor = activity("limited")
    ada.hand_in(WORTH[3])
    ada.hand_in(WORTH[1])
    until(lambda: link.points("ada") == 1)
    refused = ada.upload(WORTH[2])
    assert refused.status_code == 403 and "You have used all your attempts." in text_of(refused)
    assert 'type="file"' not in refused.text

    assert tutor.post(tutor.page_of("Ada") + "terms", extra_attempts="1").ok
    ada.hand_in(WORTH[2])
    until(lambda: link.points("ada") == 2)


def test_uploads_at_the_same_moment_cannot_exceed_the_limit(activity):
    _, ada, _ = activity("limited")
    with ThreadPoolExecutor(5) as pool:
        replies = pool.map(lambda n: ada.upload(f"{WORTH[3]}# {n}", follow=False).status_code, range(5))
    assert sorted(replies) == [303, 303, 403, 403, 403]


def test_sending_the_same_file_again_uses_no_attempt(activity):
    _, ada, _ = activity("limited")
    first = ada.hand_in(WORTH[2])
    again = ada.upload(WORTH[2])
    assert again.url.startswith(first) and "counts as this one attempt" in text_of(again)
    assert "Attempts used 1 of 2" in ada.read()


def test_the_late_policy_is_told_before_the_deadline(activity):
    _, ada, _ = activity("ahead")
    assert "costs 10 % of your score. You lose 25 % at most. Late work is taken for 4 days." in ada.read()


def test_late_work_loses_its_share_until_an_extension_takes_the_reason_away(activity):
    link, ada, tutor = activity("late")
    assert "loses 20 % of its score" in ada.read()
    assert "2.4 of 3 points" in ada.read(ada.hand_in(WORTH[3]))
    until(lambda: link.points("ada") == 2.4)
    assert tutor.post(tutor.page_of("Ada") + "terms", extension=f"{hours_from_now(2):%Y-%m-%dT%H:%M}").ok
    until(lambda: link.points("ada") == 3)


def test_nothing_is_taken_once_it_could_earn_nothing(activity):
    _, ada, tutor = activity("closed")
    assert "nothing more can be handed in" in ada.read() and 'type="file"' not in ada.get().text
    page = tutor.page_of("Ada")
    assert tutor.post(page + "terms", extension=f"{hours_from_now(2):%Y-%m-%dT%H:%M}").ok
    assert 'type="file"' in ada.get().text
    assert tutor.post(page + "terms", extension="").ok
    refused = ada.upload(WORTH[3])
    assert refused.status_code == 403 and "nothing more can be handed in" in text_of(refused)


def test_a_file_that_cannot_be_graded_is_refused_with_its_cause_and_uses_no_attempt(activity):
    _, ada, _ = activity("limited")
    for name, content, status, cause in [
        ("answers.pdf", b"%PDF", 400, "not a notebook (.ipynb), a script (.py) or a ZIP"),
        ("answers.py", b"\n", 400, "it is empty"),
        ("answers.py", WORTH[3].encode("utf-16"), 400, "is not UTF-8 text"),
        ("answers.ipynb", b"<html>", 400, "cannot be read as a notebook"),
        ("answers.ipynb", b"[" * 100_000, 400, "cannot be read as a notebook"),
        ("limited.ipynb", ada.get("sheet/limited.ipynb").content, 400, "just as you downloaded it"),
        ("answers.py", b"#" * (2**20 + 1), 413, "larger than 1 MB"),
        ("answers.py", b"#" * (2**20 + 2**17), 413, "larger than 1 MB"),
    ]:
        refused = ada.upload(content, name)
        assert refused.status_code == status and cause in text_of(refused)
    assert "Choose a file" in text_of(ada.post("upload"))
    assert "Attempts used 0 of 2" in ada.read()


def test_an_upload_without_an_answer_costs_neither_an_attempt_nor_the_score(activity):
    link, ada, _ = activity("limited")
    ada.hand_in(WORTH[2])
    saved_again = ada.get("sheet/limited.ipynb").json() | {"metadata": {"kernelspec": {"name": "mine"}}}
    _, elsewhere, _ = activity("fragile")
    other = elsewhere.get("sheet/fragile.ipynb").json()
    other["cells"].append({"cell_type": "code", "source": DOUBLE + "print('error_slope')"})
    for name, content, cause in [
        ("new.ipynb", json.dumps({"cells": [], "nbformat": 4}), "holds no answer"),
        ("limited.ipynb", json.dumps(saved_again), "just as you downloaded it"),
        ("limited.py", ada.get("sheet/limited.py").content + b"\n# Ada\n", "just as you downloaded it"),
        ("fragile.ipynb", json.dumps(other), "another assignment"),
        ("double.py", DOUBLE, "holds no answer"),
        (
            "all.zip",
            zipped({name: ada.get(f"sheet/{name}").content for name in ("limited.py", "limited.ipynb")}),
            "None of",
        ),
    ]:
        refused = ada.upload(content, name)
        assert refused.status_code == 400 and cause in text_of(refused), name
    # Only grading can tell here.
    assert "It uses no attempt" in ada.read(ada.hand_in("print('error_slope')"))
    assert "2 of 3" in ada.read() and "Attempts used 1 of 2" in ada.read()
    ada.hand_in('globals()["error_slope"] = "2w - 6"')
    until(lambda: link.points("ada") == 1)
    assert 0 not in [post["scoreGiven"] for post in link.posts]


def test_an_imported_notebook_is_taken_once_it_holds_work(activity):
    _, ada, _ = activity("theirs")
    _, elsewhere, _ = activity()
    (link,) = re.findall(r'href="([^"]*\.(?:ipynb|py))"', ada.get().text)
    notebook = ada.get(link).json()
    for student, content, cause in [
        (ada, json.dumps(notebook), "holds no answer"),
        (ada, elsewhere.get("sheet/starter.ipynb").content, "another assignment"),
        (elsewhere, json.dumps(notebook), "another assignment"),
    ]:
        refused = student.upload(content, "work.ipynb")
        assert refused.status_code == 400 and cause in text_of(refused)
    notebook["cells"][0]["source"] = CUBE
    assert "3 of 3 points" in ada.read(ada.hand_in(json.dumps(notebook), "work.ipynb"))


def test_an_answer_may_import_a_helper_that_is_handed_in_with_it(activity):
    _, ada, _ = activity("limited")
    answers = "import tools\n" + WORTH[3].replace("((p - t) ** 2).mean()", "tools.mean((p - t) ** 2)")
    files = {"answers.py": answers, "tools.py": "from numpy import mean"}
    replies = [
        ada.post("upload", files=[("file", pair) for pair in order(files.items())])
        for order in (list, reversed)
    ]
    assert "counts as this one attempt" in text_of(replies[1])
    attempt = ada.hand_in(zipped(files), "work.zip")
    assert all("3 of 3 points" in ada.read(page) for page in (replies[0].url, attempt))


def test_german_pages_have_german_dates_numbers_and_errors(moodle):
    link = moodle.add_link("late")
    ada = Visitor(moodle, link, "ada", locale="de")
    tutor = Visitor(moodle, link, "tutor", roles=[INSTRUCTOR], locale="de")
    assert ada.launch().ok and tutor.launch().ok
    attempt = ada.hand_in(WORTH[1])
    tutor.post(attempt + "override", exercise="error_slope", score="0,125")
    assert "0,125 von 1 Punkt bewertet" in ada.read(attempt) and "0,125 / 1" in ada.read(attempt)
    assert 'value="0,125"' in tutor.get(attempt).text and "richtet sich an Ada" in tutor.read(attempt)
    for text in (ada.read(), ada.read(attempt), tutor.read(), tutor.read(tutor.page_of("Ada"))):
        assert re.search(r"\d\d\.\d\d\.\d{4}, \d\d:\d\d", text) and not re.search(r"\d{4}-\d\d-", text)
    for reply in (ada.get("nowhere"), ada.get("upload"), ada.session.post(ada.home + "upload")):
        assert "Das hat nicht geklappt" in text_of(reply)


def test_a_file_from_windows_is_graded_like_any_other(activity):
    _, ada, _ = activity()
    content = WORTH[3].replace("\n", "\r\n").encode("utf-8-sig")
    assert "3 of 3 points" in ada.read(ada.hand_in(content, "ANSWERS.PY"))


def test_too_many_uploads_in_a_minute_are_told_how_long_to_wait(activity):
    _, ada, _ = activity()
    replies = [ada.upload(f"{WORTH[3]}# {number}") for number in range(6)]
    assert [reply.status_code for reply in replies] == [200] * 5 + [429]
    assert 0 < int(replies[-1].headers["Retry-After"]) <= 60
    assert "the limit is 5 a minute" in text_of(replies[-1])


@pytest.mark.skipif(bool(sandbox_problem()), reason="This machine has no sandbox")
def test_student_code_cannot_read_the_keys_or_the_database(service, activity):
    _, ada, _ = activity()
    paths = [
        service.data / name for name in ("private-key.pem", "secret", "options.json", "database.sqlite3")
    ]
    assert all(path.exists() for path in paths)
    source = f"""
def mean_squared_error(p, t):
    outcomes = []
    for path in {list(map(str, paths))}:
        try:
            outcomes.append(len(open(path, "rb").read()))
        except PermissionError:
            outcomes.append("no")
    raise ValueError("-".join(map(str, outcomes)))
"""
    assert "ValueError: no-no-no-no" in ada.read(ada.hand_in(source))


def test_a_failure_of_the_grader_uses_no_attempt_and_is_not_sent(service, activity):
    link, ada, tutor = activity("fragile")
    (service.course / "crash").touch()
    try:
        assert "grader fault" in ada.read(ada.hand_in(DOUBLE))
    finally:
        (service.course / "crash").unlink()
    assert "Attempts used 0 of 1" in ada.read() and "Needs a person1" in tutor.read()
    ada.hand_in(DOUBLE)
    until(lambda: link.points("ada") == 3)
    assert len(link.posts) == 1 and "Needs a person0" in tutor.read()
