"""Where in a student's file the place of each exercise begins, as the sheet's headings show."""

import re
from collections.abc import Collection

_HEADING = re.compile(r"(?:# )?### (\d{1,4})\. .* \([\d.,]+ (?:points?|Punkte?)\)\s*")

Places = tuple[tuple[int, str], ...]
"""The number of a line, and the exercise whose place begins there."""


def places_in(text: str, answers: Collection[str]) -> Places:
    """In a script, or in a Markdown cell."""
    if "### " not in text:
        return ()
    names = dict(enumerate(answers, 1))
    headings = ((line, _HEADING.fullmatch(words)) for line, words in enumerate(text.split("\n"), 1))
    return tuple((line, names.get(int(heading[1]), "")) for line, heading in headings if heading)
