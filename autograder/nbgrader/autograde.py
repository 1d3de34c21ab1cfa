"""`nbgrader autograde`: our notebooks go to our engine, and all others to a confined kernel."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

import nbformat
from nbclient import NotebookClient
from nbgrader import converters, utils
from nbgrader.api import Gradebook, MissingEntry
from nbgrader.preprocessors import AssignLatePenalties
from traitlets.utils.importstring import import_item

from autograder.errors import UsageError
from autograder.nbgrader.converting import HandIn, find_work, is_wanted, refusing
from autograder.nbgrader.folders import source_folder
from autograder.nbgrader.kernels import confined_kernels, is_confining, was_refused
from autograder.nbgrader.origin import Graded, graded_in
from autograder.nbgrader.settings import Sigmagrade

if TYPE_CHECKING:
    from autograder.nbgrader.grader import LookaheadGrader


class Autograde(converters.Autograde):
    _grader: LookaheadGrader
    _gradebook: Gradebook

    def init_notebooks(self) -> None:
        found = find_work(self, self.coursedir.submitted_directory, super().init_notebooks)
        self._ours = {(hand_in.assignment, hand_in.student): hand_in for hand_in in found}
        self._current: HandIn | None = None
        self._earlier: dict[str, Graded | None] = {}
        self._outdated: list[str] = []
        self._warned: set[str] = set()

    def convert_notebooks(self) -> None:
        if not self._ours:
            super().convert_notebooks()
            return
        from autograder.nbgrader.grader import LookaheadGrader

        with (
            LookaheadGrader(self.coursedir, Sigmagrade(parent=self)) as self._grader,
            Gradebook(self.coursedir.db_url, self.coursedir.course_id) as self._gradebook,
        ):
            # Whatever stops all grading must do so before nbgrader removes the earlier results.
            with refusing(self.log):
                self._prepare()
            try:
                super().convert_notebooks()
            finally:
                if self._outdated:
                    self.log.warning(
                        "The checks have changed since these were graded: %s. Grade them again with --force.",
                        ", ".join(self._outdated),
                    )

    def _prepare(self) -> None:
        for assignment, hand_in in {hand_in.assignment: hand_in for hand_in in self._ours.values()}.items():
            for name in hand_in.origins:
                try:
                    self._gradebook.find_notebook(name, assignment)
                except MissingEntry:
                    raise UsageError(
                        f"The gradebook does not know {name}.ipynb. Run: nbgrader generate_assignment {assignment}"
                    ) from None
        due = filter(self._is_due, self._ours.values())
        self._grader.expect((hand_in, name) for hand_in in due for name in self._wanted(hand_in))
        for hand_in in self._ours.values():
            for name in self._wanted(hand_in):
                self._grader.checks(hand_in.origins[name])

    def _wanted(self, hand_in: HandIn) -> list[str]:
        return [name for name in hand_in.origins if is_wanted(self, name)]

    def _destination(self, hand_in: HandIn) -> Path:
        return Path(self._format_dest(hand_in.assignment, hand_in.student))

    def _is_due(self, hand_in: HandIn) -> bool:
        """A forecast of `init_destination`, which cannot be asked ahead because it deletes."""
        if hand_in.student in self.coursedir.student_id_exclude.split(","):
            return False
        if self.force or not all(
            (self._destination(hand_in) / f"{name}.ipynb").exists() for name in self._wanted(hand_in)
        ):
            return True
        stamps = [folder / "timestamp.txt" for folder in (hand_in.folder, self._destination(hand_in))]
        return all(stamp.is_file() for stamp in stamps) and stamps[0].read_bytes() != stamps[1].read_bytes()

    def init_destination(self, assignment_id: str, student_id: str) -> bool:
        if self._current:
            # In case the last student was skipped, or failed half way.
            self._grader.forget(self._current)
            self._gradebook.db.rollback()
        self._own_folder = Path(self._format_dest(assignment_id, student_id))
        self._current = hand_in = self._ours.get((assignment_id, student_id))
        if hand_in is None:
            return bool(super().init_destination(assignment_id, student_id))
        folder = self._destination(hand_in)
        self._earlier = {name: graded_in(folder / f"{name}.ipynb") for name in self._wanted(hand_in)}
        if super().init_destination(assignment_id, student_id):
            return True
        if any(
            old and old.checks != self._grader.checks(hand_in.origins[name]).digest
            for name, old in self._earlier.items()
        ):
            self._outdated.append(f"{assignment_id} of {student_id}")
        return False

    def init_assignment(self, assignment_id: str, student_id: str) -> None:
        """As nbgrader's, but that one gives a renamed notebook zero and puts the stub over a student's script."""
        if (hand_in := self._current) is None:
            super().init_assignment(assignment_id, student_id)
            return
        gradebook = self._gradebook
        if self.create_student:
            gradebook.update_or_create_student(student_id)
        elif student_id not in {student.id for student in gradebook.students}:
            raise converters.NbGraderException(f"No student with ID '{student_id}' exists in the database")
        timestamp = self.coursedir.get_existing_timestamp(str(hand_in.folder))
        stamped = {"timestamp": timestamp} if timestamp else {}
        with gradebook.db.no_autoflush:  # or SQLAlchemy warns of the rows that nbgrader has only half made
            submission = gradebook.update_or_create_submission(assignment_id, student_id, **stamped)

        self._copy_files(hand_in.folder, hand_in, skip=[])
        ordinary = [notebook for notebook in submission.notebooks if notebook.name not in hand_in.origins]
        if ordinary:
            scripts = [f"{origin.assignment}.py" for origin in hand_in.origins.values()]
            skip = [*scripts, *self.exclude_overwriting.get(assignment_id, [])]
            self._copy_files(source_folder(self.coursedir, assignment_id), hand_in, skip)
        for notebook in ordinary:
            if not (hand_in.folder / f"{notebook.name}.ipynb").exists():
                self.log.warning("No submitted file: %s", hand_in.folder / f"{notebook.name}.ipynb")
                for grade in notebook.grades:
                    grade.auto_score, grade.needs_manual_grade = 0, False
        known = {notebook.name for notebook in submission.notebooks}
        gradebook.db.commit()
        self.notebooks: list[str] = [path for path in self.notebooks if Path(path).stem in known]

    def _copy_files(self, folder: Path, hand_in: HandIn, skip: list[str]) -> None:
        """Never through a link, since what is copied here is copied on beside the feedback."""
        for path in map(Path, utils.find_all_files(str(folder), self.coursedir.ignore)):
            relative = path.relative_to(folder)
            if (
                path.suffix != ".ipynb"
                and path.is_file()
                and not path.is_symlink()
                and str(relative) not in skip
            ):
                copy = self._destination(hand_in) / relative
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.unlink(missing_ok=True)
                shutil.copyfile(path, copy)

    def convert_single_notebook(self, notebook_filename: str) -> None:
        hand_in, name = self._current, Path(notebook_filename).stem
        if hand_in is None or name not in hand_in.origins:
            self._run_in_a_kernel(notebook_filename)
            return
        from autograder.nbgrader.filing import differences, file_outcome

        outcome = self._grader.grade(hand_in, name)
        source = source_folder(self.coursedir, hand_in.assignment) / f"{name}.ipynb"
        submitted = self._gradebook.find_submission_notebook(name, hand_in.assignment, hand_in.student)
        for warning in differences(submitted.notebook, hand_in.origins[name], outcome.result):
            if warning not in self._warned:
                self._warned.add(warning)
                self.log.warning("%s", warning)
        target = self._destination(hand_in) / f"{name}.ipynb"
        notebook = file_outcome(
            outcome, submitted, hand_in.origins[name], source, target, self._earlier[name]
        )
        self._gradebook.db.commit()
        resources = self.init_single_notebook_resources(notebook_filename)
        for step in self._late_penalties():
            step.preprocess(notebook, resources)
        result = outcome.result
        self.log.info(
            "Graded %s of %s: %g of %g points", name, hand_in.student, result.score, result.max_score
        )
        if result.needs_a_person:
            self.log.warning("%s of %s needs a manual grade: see formgrader", name, hand_in.student)

    def _run_in_a_kernel(self, notebook_filename: str) -> None:
        """A point that the confinement may have cost is left to a tutor."""
        settings = Sigmagrade(parent=self)
        with confined_kernels(self.coursedir, settings, self._own_folder) as self._confine:
            super().convert_single_notebook(notebook_filename)
        executed = self._own_folder / Path(notebook_filename).name
        if not is_confining(settings) or not was_refused(nbformat.read(executed, 4)):
            return
        names = self.init_single_notebook_resources(notebook_filename)["nbgrader"]
        with Gradebook(self.coursedir.db_url, self.coursedir.course_id) as gradebook:
            submitted = gradebook.find_submission_notebook(
                names["notebook"], names["assignment"], names["student"]
            )
            lost = [
                g for g in submitted.grades if g.manual_score is None and (g.auto_score or 0) < g.max_score
            ]
            for grade in lost:
                grade.needs_manual_grade = True
            gradebook.db.commit()
        if lost:
            self.log.warning(
                "%s was refused access to something, and needs a manual grade. If the task calls for that access, "
                "grant it with c.Sigmagrade.readable or c.Sigmagrade.writable, and grade again with --force.",
                executed,
            )

    def _init_preprocessors(self) -> None:
        super()._init_preprocessors()
        for step in self.exporter._preprocessors:
            if isinstance(step, NotebookClient):
                step.kernel_manager_class = self._confine(step.kernel_manager_class)

    def _late_penalties(self) -> list[Any]:
        """The one step of nbgrader's own that applies to us, in the form that the course has configured."""
        steps = (
            import_item(step) if isinstance(step, str) else step for step in self.autograde_preprocessors
        )
        made = [
            step(parent=self) if isinstance(step, type) and issubclass(step, AssignLatePenalties) else step
            for step in steps
        ]
        return [step for step in made if isinstance(step, AssignLatePenalties) and step.enabled]
