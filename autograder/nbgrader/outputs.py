"""Our feedback as the outputs of a notebook's cells, which formgrader and nbgrader's feedback page show."""

import re
from collections.abc import Sequence
from functools import cache

from nbformat import NotebookNode
from nbformat.v4 import new_output

from autograder.report.html import environment
from autograder.report.text import details_text
from autograder.results import Detail, Language, Status


def feedback_output(
    details: Sequence[Detail], language: Language, status: Status | None = None
) -> NotebookNode:
    template = environment("autograder.nbgrader").get_template("output.html")
    html = template.render(details=details, language=language, status=status)
    return new_output("display_data", {"text/html": html, "text/plain": details_text(details, language)})


def style_output() -> NotebookNode:
    """Once in a notebook."""
    return new_output("display_data", {"text/html": f"<style>{_style()}</style>", "text/plain": ""})


@cache
def _style() -> str:
    style = environment("autograder.nbgrader").get_template("output.css").render()
    # Bootstrap, on nbgrader's pages, shrinks the rem to 10 pixels.
    return re.sub(r"([\d.]+)rem\b", lambda size: f"{float(size[1]) * 15:g}px", style)
