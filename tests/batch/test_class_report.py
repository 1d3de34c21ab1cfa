import shutil

import pytest

from autograder.batch.class_report import class_report
from autograder.batch.tally import EXAMPLES_OF_LONE_ANSWERS, Tally, commonest
from autograder.results import Example, Hint
from tests.batch.results import exercise, result

MARKUP = "<img src=x onerror=alert(1)>"


def link(result):
    return f"{result.student}/feedback.html"


def wrong(behaviour, **fields):
    return exercise("a", "failed", 0, behaviour=behaviour, answer=f"a = {behaviour}", **fields)


def test_the_figures_leave_out_what_is_open():
    answers = [exercise(), exercise("a", "partial", 0.6), wrong("x"), exercise("a", "grader_error", 0)]
    tally = Tally.of((result(str(n), answer) for n, answer in enumerate(answers)), link)
    assert (tally.mean, tally.median) == (pytest.approx(2.6 / 3), 0.6)
    assert tally.distribution() == [1, 0, 0, 1, 0, 0, 0, 0, 0, 1]
    assert (tally.exercises["a"].outcomes["passed"], tally.exercises["a"].judged) == (1, 3)


def test_only_unnamed_mistakes_are_grouped_by_behaviour():
    lone = [wrong(f"lone{n}") for n in range(EXAMPLES_OF_LONE_ANSWERS + 5)]
    answers = [*lone, *[wrong("same")] * 3, *[wrong("same", mistake="sign")] * 2, wrong(None)]
    tally = Tally.of((result(str(n), answer) for n, answer in enumerate(answers)), link)
    assert [(group.count, group.answer) for group in commonest(tally.behaviours)[:2]] == [
        (3, "a = same"),
        (1, "a = lone0"),
    ]
    assert [(group.mistake, group.count) for group in commonest(tally.mistakes)] == [("sign", 2)]


@pytest.mark.parametrize("language", ["de", "en"])
@pytest.mark.parametrize(
    "results",
    [[], [result("ada", exercise("a", "review", 0))], [result("ada", exercise(score=0, max_score=0))]],
    ids=["nobody", "all open", "no points"],
)
def test_a_class_with_nothing_to_average(results, language):
    page = class_report(results, link, language, desk_command="autograder review out")
    assert page.endswith("</html>")
    assert ("ada/feedback.html" in page) == bool(results)


def large_class():
    yield result(MARKUP, wrong(MARKUP, details=[Example(call="a()", actual=MARKUP)]), name=MARKUP)
    yield result("undecided", exercise("a", "review", 0))
    yield result("named", wrong("y", mistake="sign", details=[Hint(text={"en": "Mind the sign of $x$."})]))
    for n in range(1997):
        yield result(f"s{n}", exercise("a", "partial", 0.25 + n % 7 / 4))


@pytest.mark.browser
@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_2000_students_under_a_strict_content_security_policy(tmp_path):
    from playwright.sync_api import sync_playwright

    policy = "default-src 'none'; style-src 'nonce-n0'; script-src 'nonce-n0'"
    html = class_report(large_class(), link, nonce="n0").replace(
        "<head>", f'<head><meta http-equiv="Content-Security-Policy" content="{policy}">'
    )
    (tmp_path / "report.html").write_text(html, encoding="utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(
            viewport={"width": 375, "height": 700}
        )
        complaints = []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.goto((tmp_path / "report.html").as_uri())
        assert page.locator("img").count() == 0
        assert page.locator("#behaviours pre").first.inner_text() == f"a = {MARKUP}"
        assert "Mind the sign" in page.locator("#mistakes").inner_text()
        assert page.locator("#open a").get_attribute("href") == "undecided/feedback.html"
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        rows = page.locator("#students tbody tr:not([hidden])")
        assert rows.count() == 2000
        page.locator("#students th button").nth(1).dblclick()
        assert rows.first.locator("td").nth(1).inner_text() == "1.75"
        page.fill("#filter", "S199")
        assert rows.count() == 8
        assert complaints == []


def test_namesakes_differ_and_everyone_in_a_large_group_can_be_opened():
    names = ["Kim", "Kim", *"ABCDEF"]
    page = class_report((result(f"id{n}", wrong("same"), name=name) for n, name in enumerate(names)), link)
    group = page.partition('id="behaviours"')[2].partition('id="alike"')[0]
    assert all(words in group for words in (">Kim (id0)<", ">Kim (id1)<", ">A<", "<summary>and 3 more"))
    assert all(f'href="id{n}/feedback.html"' in group for n in range(8))
