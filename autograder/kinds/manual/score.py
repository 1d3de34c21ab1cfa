"""Hands an answer to a tutor, with all that can be seen of it."""

from autograder.checks.observations import Observation
from autograder.checks.pictures import pictures_in
from autograder.checks.protocol import Context, Score
from autograder.checks.reading import unread
from autograder.kinds.manual.probe import MOST_CHARACTERS
from autograder.kinds.manual.spec import ManualSpec
from autograder.results import Detail, Quotation, say


def score(spec: ManualSpec, seen: Observation, context: Context) -> Score:
    """Code that fails is still the tutor's to judge."""
    details: list[Detail]
    if failed := unread(seen, context):
        details = [say("manual-fails", "bad"), *failed.details]
    elif isinstance(seen.value, str):
        text = seen.value[:MOST_CHARACTERS].strip()
        cut = [say("manual-cut", "hint", limit=MOST_CHARACTERS)] if len(seen.value) > MOST_CHARACTERS else []
        return Score("review", details=[say("manual-waiting"), Quotation(text=text), *cut], answer="")
    else:
        details = [*pictures_in(seen.value)] or [say("plot-nothing", "bad")]
    return Score("review", details=[say("manual-waiting"), *details])
