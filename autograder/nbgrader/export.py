"""`nbgrader export`: a fault of ours never leaves as a zero."""

from pathlib import Path

from nbgrader import plugins
from nbgrader.api import Gradebook, SubmittedAssignment

from autograder.nbgrader.origin import NO_KERNEL


class CsvExportPlugin(plugins.CsvExportPlugin):
    def export(self, gradebook: Gradebook) -> None:
        super().export(gradebook)
        unscored = []
        for submission in self._open_submissions(gradebook):
            subject = f"{submission.name} of {submission.student.id}"
            if _has_unscored_test(submission):
                self.log.warning("%s was not graded in full, so its score is left empty.", subject)
                fields = (
                    submission.name,
                    submission.assignment.duedate,
                    submission.timestamp,
                    submission.student.id,
                )
                unscored.append("".join(f"{field or ''}," for field in fields))
            else:
                self.log.warning("%s still needs a manual grade, so its score is provisional.", subject)
        if unscored:
            path = Path(self.to or "grades.csv")
            # In the encoding that nbgrader wrote, which is the system's. It quotes nothing.
            rows = path.read_text().split("\n")
            path.write_text("\n".join(_blanked(r) if r.startswith(tuple(unscored)) else r for r in rows))

    def _open_submissions(self, gradebook: Gradebook) -> list[SubmittedAssignment]:
        return [
            submission
            for assignment in gradebook.assignments
            if not self.assignment or assignment.name in map(str, self.assignment)
            if any(notebook.kernelspec == NO_KERNEL for notebook in assignment.notebooks)
            for submission in assignment.submissions
            if not self.student or submission.student.id in map(str, self.student)
            if submission.needs_manual_grade or _has_unscored_test(submission)
        ]


def _has_unscored_test(submission: SubmittedAssignment) -> bool:
    for notebook in submission.notebooks:
        if notebook.notebook.kernelspec == NO_KERNEL:
            manual = {
                cell.name for cell in (*notebook.notebook.solution_cells, *notebook.notebook.task_cells)
            }
            if any(
                g.auto_score is None and g.manual_score is None and g.name not in manual
                for g in notebook.grades
            ):
                return True
    return False


def _blanked(row: str) -> str:
    start, _raw_score, penalty, _score, maximum = row.rsplit(",", 4)
    return f"{start},,{penalty},,{maximum}"
