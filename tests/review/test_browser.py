"""A tutor's whole way in Chromium: the lab's demo class as a download from Moodle, by keyboard."""

import signal
import subprocess
import sys
import urllib.error
import urllib.request
from contextlib import contextmanager

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from autograder.cli import main
from tests.conftest import ROOT
from tests.lms.samples import ENGLISH, GRADE, english_row, from_csv, moodle, to_csv, unzipped, zipped

pytestmark = pytest.mark.browser
expect.set_options(timeout=60_000)


@contextmanager
def desk(out, stop=signal.SIGINT):
    command = [sys.executable, "-m", "autograder", "review", str(out), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.send_signal(stop)
            process.communicate(timeout=120)
    assert process.returncode == (0 if stop == signal.SIGINT else -stop)


@pytest.fixture
def open_page(chromium):
    context, complaints = chromium.new_context(), []
    context.on("weberror", lambda error: complaints.append(error.error))
    context.on("console", lambda line: "Content Security" in line.text and complaints.append(line.text))

    def opened(url, width=1280):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(url)
        press(page)
        return page

    yield opened
    context.close()
    assert complaints == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("#view")).to_have_attribute("aria-busy", "false")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_lab_is_graded_by_keyboard_and_outlasts_a_kill(tmp_path, open_page):
    right, slips = (
        (ROOT / f"examples/lab_class/{name}.ipynb").read_bytes() for name in ("all_right", "small_slips")
    )
    files = {
        moodle("Ada", 1, "lab.ipynb"): right,
        moodle("Bob", 2, "final.ipynb"): right,
        moodle("Bob", 2, "first.ipynb"): slips,
    }
    (tmp_path / "class.zip").write_bytes(zipped(files))
    (tmp_path / "sheet.csv").write_bytes(to_csv([ENGLISH, english_row(1, "Ada"), english_row(2, "Bob")]))
    (tmp_path / "decisions.yml").write_text("# By hand\n")
    out = tmp_path / "out"
    options = [
        "--worksheet",
        tmp_path / "sheet.csv",
        "--decisions",
        tmp_path / "decisions.yml",
        "--course",
        ROOT,
    ]
    arguments = ["grade", "logistic_regression_lab", tmp_path / "class.zip", "--out", out, *options]
    assert "autograder review" in CliRunner().invoke(main, list(map(str, arguments))).output

    with desk(out, signal.SIGKILL) as url:
        page = open_page(f"{url}?lang=de", width=360)
        expect(page.locator("#mark")).to_contain_text("Welche Datei zählt?")
        press(page, "1", "Enter")
        expect(page.locator("#students")).to_contain_text(
            "2-mal abgegeben: Ada (1), Bob (2)", use_inner_text=True
        )
        assert page.locator("#answer img").evaluate("picture => picture.naturalWidth") > 100
        press(page, "h", "a")
        assert "Ada" not in page.inner_text("body") and "def draw_line" in page.inner_text("#code")
        press(page, "1", "Enter")
        expect(page.locator("#notice")).to_contain_text("Gespeichert: 1 / 2")

    with desk(out) as url:
        page = open_page(f"{url}?lang=en")
        assert page.locator("#answer math").count()
        while not page.locator(".done").count():
            press(page, "f", "Enter")
            expect(page.locator("#notice")).to_contain_text("Saved")

    rows = from_csv((out / "grades.csv").read_bytes())
    most = float(rows[1][3])
    assert [float(row[2]) for row in rows[1:]] == [most - 1] * 2
    uploaded = [float(row[GRADE]) for row in from_csv((out / "upload/grades.csv").read_bytes())[1:]]
    assert uploaded == [round(100 * (most - 1) / most, 2)] * 2
    feedback = unzipped((out / "upload/feedback.zip").read_bytes())[
        moodle("Bob", 2, "feedback.html")
    ].decode()
    assert "shows the points and the line" in feedback and "Provisional" not in feedback
    assert "# By hand\n" in (tmp_path / "decisions.yml").read_text()


def test_comments_undo_and_another_tutor(room, open_page):
    with desk(room.out) as url:
        with pytest.raises(urllib.error.HTTPError, match="403"):
            urllib.request.urlopen(url.rsplit("/", 2)[0] + "/view")
        page, other = open_page(f"{url}#exercise=why"), open_page(f"{url}#exercise=why")
        press(page, "Enter")
        expect(page.locator("#notice")).to_contain_text("Nothing was saved")
        press(page, "p")
        press(page, *"1,5", "Escape", "c")
        press(page, *"Fine, f 1", "Tab", "Enter")
        press(page, "Enter")
        expect(page.get_by_role("checkbox", name="Fine, f 1")).to_be_checked()
        press(page, "Enter")
        expect(page.locator("#notice")).to_have_text("Saved: 1.5 / 3.")
        assert (
            page.locator(".quotation mfrac").count() == 1 and not page.locator(".quotation :is(b, i)").count()
        )

        # All at once, so that the last two are waiting when the first save is refused.
        other.evaluate(
            """keys => keys.forEach(key =>
                document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true})))""",
            ["f", "Enter", "0", "Enter"],
        )
        press(other)
        expect(other.locator("#notice")).to_contain_text("somebody else")
        press(page, "3", "2", "Enter", "u")
        expect(page.locator("#answer .badge")).to_have_text("open")
        page.reload()
        press(page)
        press(page, "1", "Enter")
    assert room.scores() == {"007": "11.5", "ada": "11.5", "cy": "12", "silent": "10", "two": ""}
    assert "Fine, f 1" in room.page("007")
