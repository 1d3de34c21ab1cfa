"""Hands a tutor what a student wrote in a manually graded cell or below a task, and what its code shows."""

from functools import partial

from autograder.checks.cells import CellEvidence, CellSpec
from autograder.checks.exceptions import stop_message
from autograder.checks.pictures import pictures_in
from autograder.checks.protocol import Context, Explanation, Guidance, Score
from autograder.results import Detail, Quotation, say

_MOST_CHARACTERS = 50_000


class NotebookManualSpec(CellSpec):
    kind: str = "notebook_manual"
    is_manual = True

    form: str
    """ "text", "code" or "task"."""
    model_answer: str = ""
    """The solution or the mark scheme. Left out of a release."""

    @property
    def guidance(self) -> Guidance:
        return Guidance(model_answer=self.model_answer)

    def score_cell(self, evidence: CellEvidence, context: Context) -> Score:
        # A task may be about any part of the notebook.
        if not evidence.work and not (self.form == "task" and evidence.has_work_elsewhere):
            return Score("missing", details=[say("notebook-unanswered")])
        waiting = say("manual-waiting" if evidence.work else "notebook-task")
        if self.form == "code":
            explain = partial(_outputs, waiting, evidence, context)
            return Score("review", explain=explain, answer=evidence.work[:_MOST_CHARACTERS])
        details: list[Detail] = [waiting]
        if evidence.work:
            details.append(Quotation(text=evidence.work[:_MOST_CHARACTERS]))
        if len(evidence.work) > _MOST_CHARACTERS:
            details.append(say("manual-cut", "hint", limit=_MOST_CHARACTERS))
        return Score("review", details=details, answer="")


def _outputs(waiting: Detail, evidence: CellEvidence, context: Context) -> Explanation:
    details = [waiting]
    if (seen := evidence.shown().seen) is None:
        return Explanation(details)
    report = seen.value if isinstance(seen.value, dict) else {}
    result, pictures = report.get("result"), report.get("pictures")
    if text := (seen.printed + (result[:1000] if isinstance(result, str) else "")).strip():
        details += [say("notebook-output"), Quotation(text=text)]
    for picture in pictures[:4] if isinstance(pictures, list) else ():
        details += pictures_in(picture)
    if seen.stop:
        details.append(stop_message(seen.stop, context.limits, context.seconds))
    elif seen.failure:
        details.append(seen.failure.traceback())
    return Explanation(details)


SPEC = NotebookManualSpec
