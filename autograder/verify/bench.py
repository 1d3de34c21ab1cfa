"""Grades many answers through the real engine, several to a submission where they do not touch."""

import ast
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from autograder.engine import Checks, grade
from autograder.parsing import parse_python
from autograder.results import ExerciseResult
from autograder.runner.names import bound_names
from autograder.sandbox import Launcher
from autograder.submissions.model import Submission

_MOST_THREADS = 8


@dataclass(frozen=True)
class Answer:
    exercise: str
    source: str
    file: bytes = b""


@dataclass
class _Bundle:
    positions: dict[str, int] = field(default_factory=dict)
    """Of each exercise's answer, among those given."""
    meanings: dict[str, str] = field(default_factory=dict)
    """The statement that binds each top-level name."""
    statements: dict[str, None] = field(default_factory=dict)

    def takes(self, exercise: str, meanings: dict[str, str]) -> bool:
        agrees = all(self.meanings.get(name, source) == source for name, source in meanings.items())
        return agrees and exercise not in self.positions


def grade_answers(checks: Checks, answers: Sequence[Answer], launcher: Launcher) -> list[ExerciseResult]:
    checks = checks.model_copy(update={"limits": checks.limits.model_copy(update={"fault_search": 0})})
    file_names = {check.id: check.spec.answer_file for check in checks.exercises}

    def graded(bundle: _Bundle) -> dict[int, ExerciseResult]:
        files = {name: answers[at].file for own, at in bundle.positions.items() if (name := file_names[own])}
        submission = Submission("verify", {"answer.py": "\n\n".join(bundle.statements).encode(), **files})
        result = grade(checks, submission, launcher, only=list(bundle.positions))
        return {bundle.positions[exercise.id]: exercise for exercise in result.exercises}

    in_code = {check.id for check in checks.exercises if check.spec.is_code}
    code = {position: answer for position, answer in enumerate(answers) if answer.exercise in in_code}
    written = {position: answer for position, answer in enumerate(answers) if position not in code}
    results: dict[int, ExerciseResult] = {}
    # The precision of the formula checker's arithmetic is one setting for all threads.
    for bundle in _bundles(written):
        results |= graded(bundle)
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    try:
        for found in pool.map(graded, _bundles(code)):
            results |= found
    finally:
        pool.shutdown(cancel_futures=True)
    return [results[position] for position in range(len(answers))]


def _bundles(answers: dict[int, Answer]) -> list[_Bundle]:
    bundles: list[_Bundle] = []
    for position, answer in answers.items():
        statements = {ast.unparse(node): bound_names(node) for node in parse_python(answer.source).body}
        meanings = {name: source for source, names in statements.items() for name in names}
        bundle = next((bundle for bundle in bundles if bundle.takes(answer.exercise, meanings)), None)
        if bundle is None:
            bundles.append(bundle := _Bundle())
        bundle.positions[answer.exercise] = position
        bundle.meanings |= meanings
        bundle.statements |= dict.fromkeys(statements)
    return bundles
