"""Tests the test cells of imported notebooks: against the solutions, the blank release and mutants."""

import ast
import os
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from autograder.course.assignment import Assignment
from autograder.course.imported import SourceCell, SourceNotebook
from autograder.course.imported_solutions import failures, with_all_tests_visible
from autograder.engine import Checks, grade
from autograder.parsing import parse_python
from autograder.results import ExerciseResult
from autograder.runner.cells import as_python
from autograder.sandbox import Launcher
from autograder.submissions.model import Submission
from autograder.verify.findings import Finding, Step, counted
from autograder.verify.mutants import mutate
from autograder.verify.mutation import changed_lines

_MOST_MUTANTS_OF_A_CELL = 25
_MOST_SHOWN = 5
# A cell of a mutant that runs this much longer than the whole solution is taken to hang.
_PATIENCE = 3
_LEAST_SECONDS = 1.0


def check_notebooks(
    assignment: Assignment, checks: Checks, launcher: Launcher, mutants: bool
) -> Iterator[Step]:
    checks = with_all_tests_visible(checks)
    solved: list[ExerciseResult] = []
    outlines = []
    for notebook, outline in zip(assignment.notebooks, checks.notebooks, strict=True):
        began = time.monotonic()
        solved += _graded(checks, launcher, notebook, {})
        seconds = max(_PATIENCE * (time.monotonic() - began), _LEAST_SECONDS)
        outlines.append(outline.model_copy(update={"seconds": min(seconds, outline.seconds)}))
    faults = [Finding("fault", *failure) for failure in failures(assignment, solved)]
    yield Step(
        "Solutions", f"pass {len(solved) - len(faults)} of {counted(len(solved), 'test cell')}", faults
    )
    free = [
        Finding(
            "warning",
            f"{result.id}: the untouched notebook gets {result.score:g} of its {result.max_score:g} points.",
        )
        for notebook in assignment.notebooks
        for result in _graded(
            checks, launcher, notebook, {own.grade_id: own.released for own in notebook.cells if own.grade_id}
        )
        if result.score
    ]
    yield Step("Blank notebooks", "must earn nothing", free)
    if mutants:
        sound = {result.id for result in solved if result.status == "passed"}
        tests = [check for check in checks.exercises if check.id in sound]
        yield _check_mutants(
            assignment, checks.model_copy(update={"notebooks": outlines, "exercises": tests}), launcher
        )


def _graded(
    checks: Checks,
    launcher: Launcher,
    notebook: SourceNotebook,
    texts: dict[str, str],
    only: list[str] | None = None,
) -> list[ExerciseResult]:
    asked = [check.id for check, _ in checks.cells_of(notebook.file)] if only is None else only
    submission = Submission("verify", {notebook.file: notebook.with_texts(texts)})
    return grade(checks, submission, launcher, asked).exercises if asked else []


def _check_mutants(assignment: Assignment, checks: Checks, launcher: Launcher) -> Step:
    findings, tried, missed = [], 0, 0
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8))
    try:
        for notebook, outline in zip(assignment.notebooks, checks.notebooks, strict=True):
            numbers = {cell.grade_id: cell.number for cell in notebook.cells}
            tests = checks.cells_of(notebook.file)
            for cell in (own for own in notebook.cells if own.role == "solution" and own.is_code):
                near = [
                    c.id
                    for c, s in tests
                    if cell.grade_id in {a.grade_id for a in outline.answers_to(s.grade_id)}
                ]
                later = [check.id for check, spec in tests if numbers[spec.grade_id] > cell.number]
                if not near:
                    continue
                original, variants = _mutants_of(cell)
                survives = partial(_survives, checks, launcher, notebook, cell, [near, later])
                survivors = [
                    own
                    for own, is_alive in zip(variants, pool.map(survives, variants), strict=True)
                    if is_alive
                ]
                tried, missed = tried + len(variants), missed + len(survivors)
                if survivors:
                    text = (
                        f"{notebook.file}, cell {cell.number}: {len(survivors)} of {counted(len(variants), 'mutant')} "
                        f"get full points from {', '.join(near)}. Add a test for each that is wrong."
                    )
                    diffs = ("\n".join(changed_lines(original, own)) for own in survivors[:_MOST_SHOWN])
                    findings.append(Finding("warning", text, "\n\n".join(diffs)))
    finally:
        pool.shutdown(cancel_futures=True)
    return Step(
        "Mutants of the notebooks", f"{tried - missed} of {counted(tried, 'mutant')} caught", findings
    )


def _survives(
    checks: Checks,
    launcher: Launcher,
    notebook: SourceNotebook,
    cell: SourceCell,
    rounds: list[list[str]],
    mutant: str,
) -> bool:
    """The nearest tests come first, since they catch most, and the notebook need not run to its end for them."""
    results = (
        result
        for only in dict.fromkeys(map(tuple, rounds))
        for result in _graded(checks, launcher, notebook, {cell.grade_id: mutant}, list(only))
    )
    return all(result.status == "passed" for result in results)


def _mutants_of(cell: SourceCell) -> tuple[str, list[str]]:
    """The solution in the mutants' layout, and an even sample of those that change what students write."""
    try:
        original = ast.unparse(parse_python(as_python(cell.text)))
    except SyntaxError:
        return "", []
    given = {"".join(line.split()).replace('"', "'") for line in cell.released.split("\n")}

    def is_of_the_answer(mutant: str) -> bool:
        old = ["".join(line[1:].split()) for line in changed_lines(original, mutant) if line.startswith("-")]
        return any(line not in given and not line.startswith(("print(", "display(")) for line in old)

    found = list(filter(is_of_the_answer, mutate(original)))
    count = min(len(found), _MOST_MUTANTS_OF_A_CELL)
    return original, [found[at * len(found) // count] for at in range(count)]
