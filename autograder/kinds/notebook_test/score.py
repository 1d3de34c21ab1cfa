"""Scores a test cell as nbgrader does, provided that the judge agrees with its comparisons."""

from functools import partial

from autograder.checks.cells import CellEvidence
from autograder.checks.exceptions import stop_message
from autograder.checks.observations import Stop
from autograder.checks.protocol import Context, Score
from autograder.kinds.notebook_test.explain import explain, is_failed_check
from autograder.kinds.notebook_test.report import read_report
from autograder.kinds.notebook_test.spec import NotebookTestSpec
from autograder.results import say


def score(spec: NotebookTestSpec, evidence: CellEvidence, context: Context) -> Score:
    seen, report = evidence.seen, read_report(evidence.seen)
    if seen.stop or report is None:
        stop = seen.stop or Stop(reason="protocol")
        return Score(stop.status, details=[stop_message(stop, context.limits, context.seconds)])
    explanation = partial(explain, evidence, context)
    unanswered = Score("missing", details=[say("notebook-unanswered")])
    if seen.failure or report.complaint or report.refuted():
        if evidence.is_untouched:
            return unanswered
        is_error = seen.failure and not is_failed_check(seen.failure)
        return Score("error" if is_error else "failed", explain=explanation)
    number = report.number
    if number is not None and 0 <= number < spec.points:
        if evidence.is_untouched and not number:
            return unanswered
        share = say("notebook-partial", "bad", points=round(number, 2), most=spec.points)
        return Score("partial" if number else "failed", number / spec.points, None, [share], explanation)
    # nbgrader gives up on such a submission, and passes over a number of NumPy's.
    if number is not None and number > spec.points and not report.is_numpy:
        return Score("review", details=[say("notebook-too-many-points", "hint", most=spec.points)])
    return Score("passed", 1, details=[say(f"notebook-passed{'-so-far' * spec.lacks_hidden}", "good")])
