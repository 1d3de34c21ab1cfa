"""`nbgrader generate_feedback`: nbgrader's page, with our findings once and a tutor's decisions named."""

import html
import re
from collections import Counter
from pathlib import Path
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from nbgrader import converters
from nbgrader.api import Gradebook
from traitlets import Bool

from autograder.files import write_atomically
from autograder.nbgrader.converting import find_work
from autograder.nbgrader.origin import KEY, Graded, key_of
from autograder.report.text import message_text
from autograder.results import say


class GenerateFeedback(converters.GenerateFeedback):
    def init_notebooks(self) -> None:
        found = find_work(self, self.coursedir.autograded_directory, super().init_notebooks)
        self._ours = {(h.assignment, h.student, name) for h in found for name in h.origins}
        for paths in self.assignments.values():
            paths[:] = [path for path in paths if Path(path).exists()]
        if _AddDecisions not in self.preprocessors:
            self.preprocessors: list[Any] = [*self.preprocessors, _AddDecisions]

    def init_single_notebook_resources(self, notebook_filename: str) -> dict[str, Any]:
        resources: dict[str, Any] = super().init_single_notebook_resources(notebook_filename)
        names = resources["nbgrader"]
        # An ordinary notebook keeps its student's metadata, so the source has to say which are ours.
        resources["is_ours"] = (names["assignment"], names["student"], names["notebook"]) in self._ours
        return resources

    def write_single_notebook(self, output: str, resources: Any) -> None:
        if not (graded := resources.get(KEY)):
            super().write_single_notebook(output, resources)
            return
        output = _with_titles(output, graded)
        names = resources["nbgrader"]
        folder = Path(self._format_dest(names["assignment"], names["student"]))
        # Replacing, since a student's own export of that name has been copied here read-only.
        for name in (names["notebook"], *graded.aliases):
            write_atomically(folder / (name + resources["output_extension"]), output)


def _with_titles(page: str, graded: Graded) -> str:
    """nbgrader's list of scores calls each link "Test cell", or the like."""
    titles = {ids.test: graded.titles.get(name) or name for name, ids in graded.exercises.items()}
    uses = Counter(titles.values())

    def titled(link: re.Match[str]) -> str:
        if (title := titles.get(cell := html.unescape(link[2]))) is None:
            return link[0]
        return f"{link[1]}{html.escape(title if uses[title] == 1 else f'{title} ({cell})')}{link[3]}"

    return re.sub(r'(<li><a href="#([^"]*)">)[^<]*(</a> \(Score)', titled, page)


class _AddDecisions(Preprocessor):
    """nbgrader's own base class would warn of a setting that the HTML exporter makes."""

    enabled = Bool(True)

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        if not resources["is_ours"] or KEY not in nb.metadata:
            return nb, resources
        from autograder.nbgrader.outputs import feedback_output

        graded = resources[KEY] = Graded.model_validate(nb.metadata[KEY])
        cells = {key_of(cell): cell for cell in nb.cells if "nbgrader" in cell.metadata}
        names = resources["nbgrader"]
        with Gradebook(names["db_url"]) as gradebook:
            submitted = gradebook.find_submission_notebook(
                names["notebook"], names["assignment"], names["student"]
            )
            grades = {grade.name: grade for grade in submitted.grades}
            comments = {comment.name: comment.manual_comment for comment in submitted.comments}
            if submitted.needs_manual_grade:
                note = message_text(say("nbgrader-provisional"), graded.language)
                nb.cells.insert(0, new_markdown_cell(f"**{note}**", id="provisional"))
            for name, ids in graded.exercises.items():
                if not {ids.answer or ids.test, ids.test} <= cells.keys():
                    continue
                if cells[ids.test].metadata.nbgrader.get("task"):
                    cells[ids.test].source = ids.stub  # the mark scheme is for formgrader alone
                if ids.answer:
                    # Our own comment repeats the test cell's output.
                    cells[ids.answer].metadata.nbgrader["comment"] = comments[ids.answer]
                grade = grades[ids.test]
                if grade.manual_score is not None and cells[ids.test].cell_type == "code":
                    is_open = name in graded.open
                    key = "decision-settled" if is_open else "decision-override"
                    message = say(key, score=grade.score, max=grade.max_score)
                    decision = feedback_output([message], graded.language)
                    cells[ids.test].outputs = [decision, *([] if is_open else cells[ids.test].outputs)]
        return nb, resources
