"""Grades an assignment's solutions against its frozen checks, so that no release fails a right answer.

It runs in a fresh Python, where whatever is not repeatable differs: the order of a set, the time, a counter.
"""

import os
import subprocess
import sys
from pathlib import Path

from autograder.course.assignment import load_assignment
from autograder.engine import Checks
from autograder.engine.in_process import grade_objects
from autograder.errors import AuthorError
from autograder.exercises.data import among_data
from autograder.report.text import details_text
from autograder.runner.eager import defer_compiler
from autograder.values import wire


def require_solutions_to_pass(folder: Path, released_checks: bytes) -> None:
    command = [sys.executable, "-P", "-c", f"from {__name__} import main; main()", str(folder)]
    environment = os.environ | {"PYTHONHASHSEED": "random", "PYTHONIOENCODING": "utf-8"}
    done = subprocess.run(command, input=released_checks, capture_output=True, env=environment, check=False)
    if done.returncode:
        raise AuthorError(f"{folder}: {done.stderr.decode(errors='replace').strip()}")


def main() -> None:
    checks = Checks.model_validate(wire.loads(sys.stdin.buffer.read()))
    defer_compiler()
    assignment = load_assignment(Path(sys.argv[1]))
    with among_data(assignment.folder):
        solutions = {exercise.id: exercise.solution_object() for exercise in assignment.exercises}
        answers = {name: solution for name, solution in solutions.items() if solution is not None}
        results = grade_objects(checks.without_cells(), answers)
    is_code = {check.id: check.spec.is_code for check in checks.exercises}
    for result in results:
        if not result.is_done:
            doubt = (
                " If it did when the check was made, its result is not repeatable: it may depend on the order of a "
                "set, on the time, or on earlier calls."
            )
            sys.exit(
                f"{result.id}: the solution does not pass its own check ({result.status})."
                f"{doubt * is_code[result.id]}\n{details_text(result.details, 'en')}"
            )
