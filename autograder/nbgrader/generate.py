"""`nbgrader generate_assignment` and `generate_solution`: from the source to what students may see."""

import warnings
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.warnings import MissingIDFieldWarning
from nbgrader import converters, utils
from nbgrader.api import Gradebook
from nbgrader.preprocessors import ClearSolutions, NbGraderPreprocessor

from autograder.errors import UsageError
from autograder.nbgrader import CONFIG_LINE
from autograder.nbgrader.converting import refusing
from autograder.nbgrader.folders import student_folders
from autograder.nbgrader.origin import KEY, NO_KERNEL, NOTE_ID, Origin, key_of, origins_in


class GenerateAssignment(converters.GenerateAssignment):
    preprocessors: list[Any]

    def init_notebooks(self) -> None:
        super().init_notebooks()
        stock = [step for step in self.preprocessors if step not in (_DropStaffParts, _PutStubs)]
        clearing = [i for i, step in enumerate(stock, 1) if _is_clearing(step)]
        after = max(clearing, default=0)
        self.preprocessors = [_DropStaffParts, *stock[:after], _PutStubs, *stock[after:]]
        with refusing(self.log):
            for folder in student_folders(self.coursedir, self.coursedir.source_directory):
                for name, origin in origins_in(Path(folder)).items():
                    self._inspect(Path(folder, f"{name}.ipynb"), origin)

    def _inspect(self, path: Path, origin: Origin) -> None:
        from autograder.course import Course
        from autograder.course.release import release_files
        from autograder.nbgrader.source import release_digest

        if origin.notebook:
            from autograder.nbgrader.imported import require_current

            root = Path(self.coursedir.root)
            require_current(path, origin, Course.find(root / origin.course), root)
            return
        cells = {key_of(cell): cell for cell in nbformat.read(path, 4).cells}
        tests = {exercise.test for exercise in origin.exercises.values() if exercise.test != exercise.answer}
        answers = {exercise.answer for exercise in origin.exercises.values()}
        marked = {key for key, cell in cells.items() if _is_test(cell)}
        if foreign := sorted(marked - tests):
            raise UsageError(
                f"{path} is graded without a kernel, so its test cell {foreign[0]} would never run. Make it a "
                "manually graded cell, or move it to a notebook of its own."
            )
        solutions = {key for key, cell in cells.items() if utils.is_solution(cell)}
        if lost := sorted((tests - marked) | (answers - solutions)):
            raise UsageError(
                f"In {path}, the cell {lost[0]} was deleted or given another role. Remove an exercise in the "
                f"sigmagrade course instead. To restore the cell: autograder nbgrader {origin.assignment}"
            )
        try:
            course = Course.find(Path(self.coursedir.root, origin.course))
            digest = release_digest(release_files(course, origin.assignment, path.parent))
        except UsageError as error:
            self.log.warning("Could not tell whether %s is up to date. %s", path, error)
            return
        if digest != origin.checks:
            self.log.warning(
                "%s or sigmagrade has changed since %s was written, so students may get outdated tasks and "
                "checks. Bring it up to date with: autograder nbgrader %s",
                *(course.root, path, origin.assignment),
            )

    def convert_single_notebook(self, notebook_filename: str) -> None:
        # Our notebooks' cells have ids. Those of a course's older header have none, and nbformat adds them.
        with warnings.catch_warnings(action="ignore", category=MissingIDFieldWarning):
            super().convert_single_notebook(notebook_filename)

    def write_single_notebook(self, output: str, resources: Any) -> None:
        if resources.get(KEY) and not self.no_database:
            names = resources["nbgrader"]
            with Gradebook(self.coursedir.db_url, self.coursedir.course_id) as gradebook:
                gradebook.update_or_create_notebook(
                    names["notebook"], names["assignment"], kernelspec=NO_KERNEL
                )
        super().write_single_notebook(output, resources)


class GenerateSolution(converters.GenerateSolution):
    preprocessors: list[Any]

    def init_notebooks(self) -> None:
        super().init_notebooks()
        if _DropStaffParts not in self.preprocessors:
            self.preprocessors = [_DropStaffParts, *self.preprocessors]


def _is_clearing(step: Any) -> bool:
    """A list of preprocessors may hold classes, instances and dotted names."""
    if isinstance(step, str):
        return step.endswith(ClearSolutions.__name__)
    return issubclass(step if isinstance(step, type) else type(step), ClearSolutions)


def _is_test(cell: NotebookNode) -> bool:
    return bool(utils.is_grade(cell) and not utils.is_solution(cell) and not utils.is_task(cell))


def _is_note(cell: NotebookNode) -> bool:
    """In a notebook whose format has no ids."""
    return KEY in cell.metadata and CONFIG_LINE in cell.source


class _DropStaffParts(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        if KEY in nb.metadata:
            origin = resources[KEY] = Origin.model_validate(nb.metadata[KEY])
            # The rest names the instructor's folders, and holds digests of the solutions and the seed.
            nb.metadata[KEY] = {"format": origin.format, "assignment": origin.assignment}
            nb.cells = [cell for cell in nb.cells if key_of(cell) != NOTE_ID and not _is_note(cell)]
            if origin.notebook:
                del nb.metadata[KEY]  # students validate it in a kernel, as before
        return nb, resources


class _PutStubs(NbGraderPreprocessor):
    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        if origin := resources.get(KEY):
            stubs = {
                exercise.answer: exercise.stub for exercise in origin.exercises.values() if exercise.answer
            }
            for cell in nb.cells:
                cell.source = stubs.get(key_of(cell), cell.source)
        return nb, resources
