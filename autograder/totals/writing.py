"""A term's totals as a table for a spreadsheet, and as a page for staff."""

import csv
import io
import os
from decimal import Decimal
from pathlib import Path
from urllib.parse import quote

from autograder.batch.spreadsheet import as_text
from autograder.i18n import format_points
from autograder.report.html import environment
from autograder.results import Language
from autograder.totals.term import Term


def totals_csv(term: Term) -> bytes:
    """As in grades.csv, a score that a person has yet to settle is no number."""

    def number(points: Decimal) -> str:
        return format_points(float(points), "en")

    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(
        ["student", *map(as_text, term.maxima), "score", "max_score", "admitted", "name", "score_so_far"]
    )
    for row in term.rows:
        cells = ["review" if own.is_open else number(own.least) for own in row.points.values()]
        score, so_far = ("", number(row.total.least)) if row.total.is_open else (number(row.total.least), "")
        who, name = as_text(row.student.id), as_text(row.student.name)
        writer.writerow([who, *cells, score, number(term.max_score), row.admitted, name, so_far])
    return text.getvalue().encode("utf-8-sig")


def totals_page(term: Term, folder: Path, language: Language) -> str:
    """For a file in `folder`, from which it links to each feedback page."""

    def link(page: Path) -> str:
        return quote(Path(os.path.relpath(page, folder.resolve())).as_posix())

    template = environment("autograder.totals", "autograder.batch").get_template("totals.html")
    return template.render(term=term, language=language, link=link)
