"""Grades the exercises that are cells of an instructor's notebook: every cell in order, each test at its place.

Code that has met a hidden test could repeat it in a later error or output. So the scores come from one run, and
all that the feedback quotes from a second one, which has the visible tests alone.
"""

import logging
import posixpath
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from autograder.checks.cells import CellEvidence, CellSpec, Shown
from autograder.checks.observations import NOT_RUN, Observation
from autograder.checks.protocol import Context, Score
from autograder.engine.assessing import OUR_FAULT, exercise_result
from autograder.engine.cell_faults import Suspect, with_faults
from autograder.engine.cell_runs import CellRequest, CellRunner
from autograder.engine.checks import Checks, ExerciseCheck, probe_of
from autograder.engine.explaining import explained
from autograder.results import ExerciseResult, Judgement, Message, Status, say
from autograder.sandbox import Launcher
from autograder.sandbox.base import Deadline
from autograder.submissions.aligning import AlignedNotebook, choose_notebooks
from autograder.submissions.given import changed_modules, own_data, without_given
from autograder.submissions.model import DATA_SUFFIXES
from autograder.submissions.outline import Outline

log = logging.getLogger(__name__)


def assess_notebooks(
    checks: Checks, files: Mapping[str, bytes], launcher: Launcher, asked: Collection[str]
) -> tuple[list[ExerciseResult], list[Message], str | None]:
    """The results of those of `asked` that are cells, the notes, and the first file that was graded."""
    chosen = choose_notebooks(files, checks.notebooks)
    results: list[ExerciseResult] = []
    notes = [say("data-module-changed", "hint", file=path) for path in changed_modules(files, checks.files)]
    graded = []
    for outline in checks.notebooks:
        own = [(check, spec) for check, spec in checks.cells_of(outline.file) if check.id in asked]
        if not own:
            continue
        notebook = chosen.get(outline.file)
        if isinstance(notebook, AlignedNotebook):
            graded.append(notebook.file)
            if posixpath.basename(notebook.file) != outline.file and len(checks.notebooks) > 1:
                notes.append(say("notebook-other-file", expected=outline.file, file=notebook.file))
            data, deadline = _data(checks, files, notebook), Deadline(checks.limits.submission_seconds)
            with CellRunner(checks, launcher, deadline, data, outline.seconds) as runner:
                results += _Assessment(checks, outline, notebook, runner).results(own)
            continue
        status, reason = ("review", notebook) if notebook else _absent(checks, files, outline, bool(chosen))
        notes += [reason] * (reason not in notes)
        results += [exercise_result(check, Judgement(status=status, details=[reason])) for check, _ in own]
    return results, notes, next(iter(graded), None)


def _absent(
    checks: Checks, files: Mapping[str, bytes], outline: Outline, has_others: bool
) -> tuple[Status, Message]:
    """A script, a PDF or an archive may hold the work."""
    strays = [
        name
        for name in sorted(without_given(files, checks.files))
        if not name.lower().endswith((*DATA_SUFFIXES, *[".ipynb"] * has_others, "timestamp.txt"))
    ]
    if strays:
        return "review", say("notebook-not-found", "bad", file=outline.file, files=", ".join(strays[:8]))
    return "missing", say("notebook-absent", "bad", file=outline.file)


def _data(checks: Checks, files: Mapping[str, bytes], notebook: AlignedNotebook) -> dict[str, bytes]:
    """The student's files that the notebook may open, import or run."""
    code, home = (
        "\n".join(cell.text for cell in notebook.cells if cell.is_code),
        posixpath.dirname(notebook.file),
    )
    data = own_data(files, notebook.file, checks.files)
    for name, content in files.items():
        is_run = name.endswith(".ipynb") and name != notebook.file and posixpath.basename(name) in code
        path = posixpath.relpath(name, home or ".")
        if (name.endswith(".py") or is_run) and not path.startswith(".."):
            data[path] = content or b"\n"
    return data


@dataclass
class _Assessment:
    checks: Checks
    outline: Outline
    notebook: AlignedNotebook
    runner: CellRunner
    public: dict[int, Observation] = field(default_factory=dict)

    def results(self, exercises: list[tuple[ExerciseCheck, CellSpec]]) -> list[ExerciseResult]:
        cells = self.notebook.cells
        places = {check.id: self.notebook.position(spec.grade_id) for check, spec in exercises}
        running = {
            check.id: places[check.id]
            for check, spec in exercises
            if cells[places[check.id]].is_code and (not spec.is_manual or cells[places[check.id]].is_work)
        }
        hidden = (at for at, cell in enumerate(cells) if cell.original and cell.original.with_hidden)
        first_hidden = next(hidden, len(cells))
        seen = self.runner.run(self._requests(max(running.values(), default=-1), with_hidden=True))
        with np.errstate(all="ignore"):
            scores = {check.id: self._score(check, spec, seen) for check, spec in exercises}
            untold = [
                at
                for name, at in running.items()
                if at >= first_hidden and scores[name].status not in ("passed", "missing", "limit")
            ]
            suspects = self._suspects(exercises, scores)
            if suspects and any(at >= first_hidden for at in seen):
                untold += [places[name] for suspect in suspects for name in suspect.failing]
            self.public = self.runner.run(self._requests(max(untold, default=-1), with_hidden=False))
            self.public |= {at: own for at, own in seen.items() if at < first_hidden}
            judgements = {name: explained(name, score) for name, score in scores.items()}
        results = [exercise_result(check, judgements[check.id]) for check, _ in exercises]
        plain = {name for name, own in judgements.items() if own.mistake not in ("overruled", "syntax_error")}
        suspects = [suspect for suspect in suspects if plain.issuperset(suspect.failing)]
        try:
            results = with_faults(results, suspects, self.runner, self.checks.limits.fault_search)
        except Exception:
            log.exception("The search for a fault failed")
        return [
            result if spec.is_manual else result.model_copy(update={"answer": self._work(spec)[:3000]})
            for result, (_, spec) in zip(results, exercises, strict=True)
        ]

    def _suspects(
        self, exercises: list[tuple[ExerciseCheck, CellSpec]], scores: dict[str, Score]
    ) -> list[Suspect]:
        """Where a search for the faulty line can tell something. Too many edits satisfy a single assertion."""
        groups: dict[tuple[str, ...], list[CellSpec]] = {}
        for _, spec in self.checks.cells_of(self.outline.file) if self.checks.limits.fault_search else ():
            if not spec.is_manual:
                groups.setdefault(tuple(self._answer_ids(spec)), []).append(spec)
        suspects = []
        for answers, specs in groups.items():
            statuses = {check.id: scores[check.id].status for check, spec in exercises if spec in specs}
            failing = [name for name, status in statuses.items() if status != "passed"]
            is_plain = set(statuses.values()) <= {"passed", "failed", "error"}
            if failing and is_plain and sum(spec.assertions for spec in specs) > 1:
                ids = {spec.grade_id for spec in specs}
                work = [cell for name in answers for cell in self.notebook.work_at(name)]
                suspects.append(Suspect(work, [c for c in self.outline.cells if c.grade_id in ids], failing))
        return [suspect for suspect in suspects if suspect.functions]

    def _requests(self, last: int, with_hidden: bool) -> dict[int, CellRequest]:
        specs = {spec.grade_id: spec for _, spec in self.checks.cells_of(self.outline.file)}
        requests = {}
        for at, cell in enumerate(self.notebook.cells[: last + 1]):
            original = cell.original
            source = (original.with_hidden if original and with_hidden else None) or cell.text
            if cell.is_code and (spec := original and specs.get(original.grade_id)):
                requests[at] = CellRequest(cell.number, source, probe_of(spec), spec.probe_options)
            elif cell.is_code and source.strip():
                requests[at] = CellRequest(cell.number, source)
        return requests

    def _answer_ids(self, spec: CellSpec) -> list[str]:
        if spec.is_manual:
            return [spec.grade_id]
        return [cell.grade_id for cell in self.outline.answers_to(spec.grade_id)]

    def _work(self, spec: CellSpec) -> str:
        cells = {id(cell): cell for own in self._answer_ids(spec) for cell in self.notebook.work_at(own)}
        return "\n\n".join(cell.text.strip() for cell in cells.values() if spec.is_manual or cell.is_code)

    def _score(self, check: ExerciseCheck, spec: CellSpec, seen: dict[int, Observation]) -> Score:
        at, work = self.notebook.position(spec.grade_id), self._work(spec)
        if at not in seen and not spec.is_manual:
            return Score(
                "review", details=[say("doubt-overtime", "hint", limit=self.checks.limits.submission_seconds)]
            )
        has_work = bool(self.notebook.work)
        is_untouched = not work and bool(self._answer_ids(spec))
        evidence = CellEvidence(
            seen.get(at, NOT_RUN), work, is_untouched, has_work, partial(self._shown, spec)
        )
        try:
            score = spec.score_cell(evidence, Context(check.id, self.checks.limits, self.outline.seconds))
        except Exception:
            log.exception("The check of %s failed", check.id)
            return Score("grader_error", details=[OUR_FAULT])
        doubts = [doubt for before, doubt in sorted(self.runner.doubts.items()) if before <= at]
        if doubts and score.status not in ("passed", "missing", "review"):
            return replace(score, status="review", details=[*score.details, doubts[0]])
        return score

    def _shown(self, spec: CellSpec) -> Shown:
        """The earlier cells are those written for this exercise, and any that name what it misses."""
        cells, at = self.notebook.cells, self.notebook.position(spec.grade_id)
        seen = self.public.get(at)
        missed = seen.failure.name if seen and seen.failure else ""
        own = [cell for name in self._answer_ids(spec) for cell in self.notebook.work_at(name)]
        earlier = [
            (cells[before].number, observation)
            for before, observation in sorted(self.public.items())
            if before < at and not observation.finished
            if getattr(cells[before].original, "role", "") != "test"
            if cells[before] in own or (missed and missed in cells[before].text)
        ]
        return Shown(seen, earlier)
