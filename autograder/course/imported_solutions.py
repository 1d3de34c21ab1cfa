"""Grades an imported assignment's own notebooks, to show which tests their solutions fail here."""

from collections.abc import Iterator
from importlib.util import find_spec

from autograder.course.assignment import Assignment
from autograder.course.course import Course
from autograder.course.imported_checks import graded_cells
from autograder.engine import Checks, grade
from autograder.report.text import details_text
from autograder.results import ExerciseResult
from autograder.sandbox import Launcher, open_launcher, sandbox_problem
from autograder.submissions.model import Submission


def with_all_tests_visible(checks: Checks) -> Checks:
    """For the instructor's eyes: the test cells alone, with feedback that quotes hidden tests too."""
    notebooks = [
        outline.model_copy(
            update={
                "cells": [
                    cell.model_copy(update={"source": cell.with_hidden or cell.source, "with_hidden": None})
                    for cell in outline.cells
                ]
            }
        )
        for outline in checks.notebooks
    ]
    tests = [check for own in notebooks for check, spec in checks.cells_of(own.file) if not spec.is_manual]
    limits = checks.limits.model_copy(update={"fault_search": 0})
    return checks.model_copy(
        update={"notebooks": notebooks, "exercises": tests, "limits": limits, "digest": ""}
    )


def grade_solutions(assignment: Assignment, checks: Checks, launcher: Launcher) -> list[ExerciseResult]:
    files = {notebook.file: notebook.with_texts({}) for notebook in assignment.notebooks}
    return grade(with_all_tests_visible(checks), Submission("solution", files), launcher).exercises


def failures(assignment: Assignment, results: list[ExerciseResult]) -> Iterator[tuple[str, str]]:
    """For each test that the solution does not pass, a sentence and the feedback."""
    cells = graded_cells(assignment.notebooks)
    for result in results:
        if result.status != "passed":
            notebook, cell = cells[result.id]
            yield (
                f"{notebook.file}, cell {cell.number} ({result.id}): your solution gets {result.score:g} of "
                f"{result.max_score:g} points, and so would a right answer.",
                details_text(result.details, "en"),
            )


def failing_solutions(course: Course, name: str) -> list[tuple[str, str]]:
    """As `failures`, in the sandbox where there is one. Empty for an assignment that was not imported."""
    assignment, config = course.assignment(name), course.config
    if not assignment.notebooks:
        return []
    libraries = [library for library in config.libraries_for(name) if find_spec(library.partition(".")[0])]
    checks, trusted = assignment.freeze(config, config.secret_seed), bool(sandbox_problem())
    with open_launcher(libraries, config.limits, protect=[course.root], trusted=trusted) as launcher:
        return list(failures(assignment, grade_solutions(assignment, checks, launcher)))
