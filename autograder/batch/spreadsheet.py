"""grades.csv, and keeping text from being run as a formula by the spreadsheet that opens it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import chain

from autograder.batch.tally import Ungraded
from autograder.i18n import format_points
from autograder.results import NEEDS_A_PERSON, Result

# A spreadsheet that expects another separator than ours also starts a cell after these characters.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@＝＋－＠])""")
_COLUMNS = ["student", "name", "score", "max_score", "status", "score_so_far", "days_late", "late_deduction"]


def as_text(cell: str) -> str:
    """The cell with an apostrophe wherever a spreadsheet would begin a formula."""
    return _FORMULA_START.sub("'", cell)


def grades_csv(
    results: Iterable[Result], exercises: Sequence[str] = (), ungraded: Iterable[Ungraded] = ()
) -> bytes:
    """A row per result and a column per exercise, in UTF-8 with the byte order mark that Excel needs.

    The `exercises` are the first result's unless given.
    """
    rest = iter(results)
    first = next(rest, None)
    exercises = list(exercises or ([exercise.id for exercise in first.exercises] if first else []))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_COLUMNS + exercises)
    writer.writerows(_row(result, exercises) for result in chain([first] if first else [], rest))
    blank = [""] * (3 + len(exercises))
    writer.writerows([as_text(own.id), as_text(own.name), "", "", own.status, *blank] for own in ungraded)
    return text.getvalue().encode("utf-8-sig")


def _number(points: float) -> str:
    return format_points(points, "en")


def _row(result: Result, exercises: list[str]) -> list[str]:
    cells = {e.id: e.status if e.status in NEEDS_A_PERSON else _number(e.score) for e in result.exercises}
    is_open = result.needs_a_person
    status = "graded" if not is_open else "grader_error" if "grader_error" in cells.values() else "review"
    timing = result.timing
    return [
        as_text(result.student),
        as_text(result.name),
        "" if is_open else _number(result.score),
        _number(result.max_score),
        status,
        _number(result.score) if is_open else "",
        "" if not timing else str(timing.days_late) if timing.submitted_at else "unknown",
        _number(timing.deduction) if timing else "",
        *(cells.get(exercise, "") for exercise in exercises),
    ]
