"""A page's words, signs and points agree, and what people have typed is typeset but stays text."""

import pytest

from autograder.report.markup import with_maths
from autograder.report.page import feedback_page
from autograder.results import ExerciseResult, GroupOutcome, Groups, Result


def page_with(**fields):
    exercise = ExerciseResult(id="a", title={"en": "A <b> & c"}, max_score=2, **fields)
    return feedback_page(Result(assignment="s", student="ada", score=0, max_score=2, exercises=[exercise]))


def test_full_marks_are_not_called_partly_right():
    page = page_with(status="partial", score=2, mistake="follow_through")
    assert "partly right" not in page
    assert 'aria-label="1. A &lt;b&gt; &amp; c: follow-on error, no deduction">1<br>(✓)</a>' in page


@pytest.mark.parametrize(("outcomes", "is_explained"), [(["failed"], True), (["failed", "passed"], False)])
def test_points_beside_nothing_but_crosses_are_explained(outcomes, is_explained):
    groups = Groups(groups=[GroupOutcome(name={"en": "cases"}, outcome=outcome) for outcome in outcomes])
    assert ("earn 1 of 2 points" in page_with(status="partial", score=1, details=[groups])) == is_explained


@pytest.mark.parametrize(
    "text",
    [
        r"$\frac12$",
        r"$ \frac12 $",
        "$$\n\\frac12\n$$",
        r"\(\frac12\)",
        r"\[\frac12\]",
        r"$5% + \frac12$",
        r"\begin{align} a &= \frac12 \\ &= b \end{align}",
    ],
)
def test_maths_is_typeset_between_any_usual_delimiters(text):
    assert "<mfrac>" in with_maths(text) and "\\" not in with_maths(text)


@pytest.mark.parametrize(
    "text", ["$5 and $6", "`$x$`", r"\$x\$", "$x^$", r"$\def\a{\a\a}\a$", "$" + "{" * 1500 + "$", "**a** $"]
)
def test_what_is_no_maths_stays_as_typed(text):
    assert with_maths(text) == text


@pytest.mark.parametrize(
    "latex",
    [r"\text{<b>x</b>}", r"\text{&lt;b&gt;}", r"\href{//example.org}{x}", r"\style{color:red}{x}", "a<b>c"],
)
def test_maths_brings_no_markup_link_or_style(latex):
    typeset = with_maths(f"${latex}$")
    assert "<math" in typeset and not [own for own in ("<b>", "href=", " style=") if own in typeset]
