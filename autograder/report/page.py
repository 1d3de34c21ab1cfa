"""A student's feedback as one self-contained page."""

from autograder.report.html import environment
from autograder.results import Result


def feedback_page(result: Result) -> str:
    return environment().get_template("feedback.html").render(result=result, language=result.language)
