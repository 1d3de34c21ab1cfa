import pytest

from autograder.engine import grade
from autograder.report.page import feedback_page
from autograder.report.plots import lay_out
from autograder.report.text import localise, message_text, words_text
from autograder.results import Curve, Plot, say
from autograder.submissions.model import Submission
from tests.conftest import ROOT

MARKUP = "<img src=x onerror=alert(1)> **bold** $x$ [link](//example.org)"


@pytest.fixture(scope="module")
def result(checks, launcher):
    source = (ROOT / "examples" / "demo_class" / "numpy_mistakes.py").read_text(encoding="utf-8")
    source += f"""
sigma_neg = {MARKUP!r}
odds_of_six = "1/6"
sigma_neg_proof = "σ(-x) = 1/(1+e^x) = {"+".join(["e^x"] * 30)} = 1 - σ(x)"
def odds(p):
    print({MARKUP!r})
    raise ValueError({MARKUP!r} + "\\x1b[2J" + "long" * 100)
"""
    return grade(checks, Submission(MARKUP, {f"{MARKUP.replace('/', '')}.py": source.encode()}), launcher)


@pytest.mark.browser
@pytest.mark.parametrize(
    ("language", "width", "words"), [("de", 360, "Ihre Antwort"), ("en", 1200, "Your answer")]
)
def test_the_page_stands_alone_fits_and_keeps_student_text_text(
    chromium, result, tmp_path, language, width, words
):
    path = tmp_path / "feedback.html"
    path.write_text(feedback_page(localise(result, language)), encoding="utf-8")
    page = chromium.new_page(viewport={"width": width, "height": 800})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")

    assert requests == [path.as_uri()]
    assert page.locator("img, script, a:not([href^='#'])").count() == 0
    assert MARKUP in page.locator("#exercise-odds").inner_text()
    assert words in page.locator("#exercise-odds").inner_text()
    assert page.locator(".exercise").count() == 28
    assert page.locator("#exercise-sigma_neg_proof mfrac").first.bounding_box()["height"] > 20
    assert page.locator("#exercise-sigmoid_derivative path.curve").count() == 2
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_plain_feedback_holds_no_terminal_codes(result):
    assert "\\u001b" not in "".join(
        e.model_dump_json(include={"feedback"}) for e in localise(result, "en").exercises
    )


def test_the_value_that_is_the_answer_is_not_shown(result):
    (found,) = [exercise for exercise in localise(result, "en").exercises if exercise.id == "odds_of_six"]
    assert found.status == "failed"
    assert not [answer for answer in ("1/5", "0.2", "1:5") if answer in found.feedback]


def test_an_argument_is_never_read_as_markup_or_as_another_argument():
    text = message_text(say("page-place-file", file="\ue000line\ue001 *x*", line="3"), "en")
    assert text == "\ue000line\ue001 *x*, line 3"


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"\frac{e^{-x}}{2} \le \sigma(x)", "(e^(-x))/2 ≤ σ(x)"),
        (r"w^\top x + X^{\top} y", "w^T x + X^T y"),
        (r"\beta \leftarrow \beta - \eta \odot \partial L", "β ← β - η ⊙ ∂ L"),
        (r"\|\hat{y} - \mathbf{y}\| \cdot \sqrt{d + 1} \ln 2", "‖y\u0302 - y‖ · √(d + 1) ln 2"),
    ],
)
def test_maths_in_a_hint_reads_well_as_text(latex, text):
    assert words_text({"en": f"Is ${latex}$?"}, "de") == f"Is {text}?"


@pytest.mark.parametrize(
    "heights", [[None, None], [1.0, 1.0], [1e-300, 2e-300], [-1e299, 1e299], [0.0, None]]
)
def test_any_curve_can_be_drawn(heights):
    chart = lay_out(
        Plot(title=say("code-plot"), x_label="x", curves=[Curve(role="student", x=[0, 0], y=heights)])
    )
    assert 1 <= len(chart.x.ticks) <= 7
    assert 1 <= len(chart.y.ticks) <= 7
    assert "nan" not in chart.paths[0][1]
