"""What students get must be current, earn no points as it is, and give nothing away."""

import ast
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.course import Course, release
from autograder.course.assignment import Assignment
from autograder.engine import Checks, grade
from autograder.engine.released import CHECKS_NAME, dump_checks
from autograder.exercises.base import Exercise
from autograder.exercises.code import CodeExercise
from autograder.parsing import parse_python
from autograder.sandbox import Launcher
from autograder.submissions.model import Submission
from autograder.values import wire
from autograder.verify.findings import Finding, Step, counted

# Shorter pieces turn up by chance.
_TELLING_CHARACTERS = 12
_TELLING_CASE_BYTES = 24
_SHARE_THAT_GIVES_AWAY = 0.8


class Release:
    def __init__(self, course: Course, name: str) -> None:
        self._course, self._name, self._folder = course, name, course.release_folder(name)
        paths = sorted(path for path in self._folder.rglob("*") if path.is_file())
        self._on_disk = {path: path.read_bytes() for path in paths}
        self._stale = release.stale_files(course, name)
        self._built = self._on_disk | self._stale
        content = wire.loads(self._built[self._folder / CHECKS_NAME])
        self.checks = Checks.model_validate(content | {"folder": str(course.root / "reference" / name)})
        """The public checks, as `build` writes them now."""

    def check_stubs(self, checks: Checks, launcher: Launcher) -> Step:
        findings = []
        for file in (f"{self._name}.py", f"{self._name}.ipynb"):
            result = grade(checks, Submission("stub", {file: self._built[self._folder / file]}), launcher)
            findings += [
                Finding(
                    "fault",
                    f"{exercise.id}: the untouched {file} gets the status {exercise.status}, not missing. "
                    "Does a section's setup define that name?",
                )
                for exercise in result.exercises
                if exercise.status != "missing"
            ]
        return Step("Stubs", "the untouched script and notebook must leave every exercise missing", findings)

    def check_files(self, assignment: Assignment, checks: Checks) -> Step:
        findings = [
            Finding("fault", f"{self._shown(path)} is {state}. Run: autograder build")
            for path in self._stale
            for state in ["out of date" if path in self._on_disk else "missing"]
        ]
        if not self._on_disk:
            findings = [Finding("warning", "It has not been built yet. Run: autograder build")]
        hidden, hidden_files = list(self._hidden_cases(checks)), list(_hidden_files(assignment))
        for path, content in dict.fromkeys([*self._on_disk.items(), *self._stale.items()]):
            text = _squeezed(_words_in(content))
            leaks = [f"a hidden case of {name}" for name, case in hidden if case in content]
            leaks += [f"the solution of {own.id}" for own in assignment.exercises if _holds_code(text, own)]
            leaks += [f"the hidden file {file.name}" for file in hidden_files if file.is_in(content)]
            if self._course.config.secret_seed.encode() in content:
                leaks.append("the secret seed")
            findings += [Finding("fault", f"{self._shown(path)} holds {leak}.") for leak in leaks]
            findings += [
                Finding("warning", f"{self._shown(path)} spells out the answer to {own.id}.")
                for own in assignment.exercises
                if _holds_written_answer(text, own)
            ]
        summary = f"{counted(len(self._built), 'file')} searched for solutions, hidden cases and files, and the seed"
        return Step("Release", summary, list(dict.fromkeys(findings)))

    def _hidden_cases(self, checks: Checks) -> Iterator[tuple[str, bytes]]:
        public = dump_checks(self.checks)
        for check in checks.exercises:
            for case in check.spec.all_cases():
                # A short case turns up by chance, so its mark is looked for instead.
                args = wire.dumps(case.inputs())
                marked = b'"group":%d,"hidden":true' % case.group
                if case.hidden:
                    is_telling = len(args) >= _TELLING_CASE_BYTES and args not in public
                    yield check.id, args if is_telling else marked

    def _shown(self, path: Path) -> str:
        return path.relative_to(self._course.root).as_posix()


@dataclass(frozen=True)
class _HiddenFile:
    name: str
    content: bytes

    def is_in(self, released: bytes) -> bool:
        """Whole, or most of its lines in any order, as where the test rows were left in the training data."""
        if released == self.content or (
            len(self.content) >= _TELLING_CASE_BYTES and self.content in released
        ):
            return True
        lines = {line for line in self.content.splitlines()[1:] if len(line) >= _TELLING_CHARACTERS}
        found = lines.intersection(released.splitlines())
        return bool(lines) and len(found) >= _SHARE_THAT_GIVES_AWAY * len(lines)


def _hidden_files(assignment: Assignment) -> Iterator[_HiddenFile]:
    return (_HiddenFile(name, (assignment.folder / name).read_bytes()) for name in assignment.data.hidden)


def _words_in(content: bytes) -> str:
    """In JSON, such as a notebook, line breaks and backslashes are escaped."""

    def strings(value: Any) -> Iterator[str]:
        if isinstance(value, str):
            yield value
        elif isinstance(value, list | dict):
            for item in value.values() if isinstance(value, dict) else value:
                yield from strings(item)

    try:
        return "".join(strings(json.loads(content)))
    except (ValueError, RecursionError):
        return content.decode(errors="replace")


def _squeezed(text: str) -> str:
    """Without what one may write in several ways."""
    return re.sub(r"""[\s()#'"]""", "", text)


def _holds_code(text: str, exercise: Exercise) -> bool:
    """Most of the statements of the reference or of an alternative."""
    if not isinstance(exercise, CodeExercise):
        return False
    given = set(_pieces(parse_python(exercise.stub("en")).body[-1]))
    for sample in exercise.samples():
        if sample.role != "mistake":
            pieces = [piece for piece in _pieces(_answer_in(sample.source)) if piece not in given]
            found = sum(len(piece) for piece in pieces if piece in text)
            if found >= max(_SHARE_THAT_GIVES_AWAY * sum(map(len, pieces)), len("return") + 3):
                return True
    return False


def _answer_in(source: str) -> ast.stmt:
    """It stands last. Where that only calls the function above it, it is that function."""
    match statements := parse_python(source).body:
        case [*_, ast.FunctionDef() as function, ast.Assign(value=ast.Call(func=ast.Name(id=name), args=[]))]:
            return function if function.name == name else statements[-1]
    return statements[-1]


def _pieces(answer: ast.stmt) -> Iterator[str]:
    for node in ast.walk(answer):
        is_call = isinstance(node, ast.Expr) and not isinstance(node.value, ast.Constant)
        if is_call or isinstance(node, ast.Return | ast.Assign | ast.AugAssign | ast.AnnAssign):
            piece = _squeezed(ast.unparse(node))
            bare = piece.removeprefix("return")
            yield bare if len(bare) >= _TELLING_CHARACTERS else piece


def _holds_written_answer(text: str, exercise: Exercise) -> bool:
    """Only a warning: a later task may state an earlier result on purpose."""
    written = _squeezed(exercise.written_answer())
    return len(written) >= _TELLING_CHARACTERS and written in text
