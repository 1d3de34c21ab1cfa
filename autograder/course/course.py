"""Finds a course and hands out its assignments and their checks."""

from __future__ import annotations

import gc
import hashlib
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

import autograder
from autograder.config import CONFIG_NAME, EXAMPLE_SEED, Config
from autograder.course.settings import read_config, suggestion
from autograder.errors import UsageError
from autograder.runner.eager import defer_compiler

if TYPE_CHECKING:
    from autograder.course.assignment import Assignment
    from autograder.engine import Checks

# What can change a verdict, as opposed to how it is shown or delivered.
_ENGINE = ("checks", "course", "engine", "exercises", "formulas", "kinds", "runner", "sandbox", "submissions")


@dataclass(frozen=True)
class Course:
    root: Path
    config: Config

    @classmethod
    def find(cls, folder: Path | None = None) -> Course:
        """In `folder`, or else in or above the working directory."""
        places = [folder.resolve()] if folder else [Path.cwd(), *Path.cwd().parents]
        root = next((place for place in places if (place / CONFIG_NAME).is_file()), None)
        if root is None:
            raise UsageError(
                f"There is no {CONFIG_NAME} in {places[0]}{'' if folder else ' or above'}. "
                "Name a course with --course DIR, or make one with: autograder init DIR"
            )
        course = cls(root, read_config(root / CONFIG_NAME))
        for name in course.config.assignments.keys() - set(course.names()):
            raise UsageError(
                f"{root / CONFIG_NAME}: assignments.{name}: there is no such folder under reference/. "
                + suggestion(name, course.names())
            )
        return course

    @property
    def warnings(self) -> list[str]:
        if self.config.secret_seed != EXAMPLE_SEED:
            return []
        return [
            f"secret_seed in {CONFIG_NAME} is still the published example's, so anyone can work out the hidden "
            "cases. Replace it with a long random text before you grade for real."
        ]

    def names(self) -> list[str]:
        folders = {file.parent.name for file in self.root.glob("reference/*/*.py")}
        return sorted(name for name in folders if not name.startswith(("_", ".")))

    def resolve(self, assignment: str) -> str:
        """An assignment's name, also where the shell has completed it to its folder."""
        name = Path(assignment).name
        if name not in self.names():
            raise UsageError(
                f"{self.root} has no assignment {assignment!r}. {suggestion(name, self.names())}"
            )
        return name

    def release_folder(self, name: str) -> Path:
        return self.root / "assignments" / name

    def digest(self, name: str) -> str:
        """Of all that a verdict depends on. It runs none of the assignment's code."""
        settings = self.config.model_dump_json(include={"secret_seed", "libraries", "limits"})
        parts = (
            name,
            settings,
            sorted(self.config.settings_for(name).points.items()),
            _files_digest(self.root / "reference" / name, "*"),
            _engine_digest(),
        )
        return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]

    def assignment(self, name: str) -> Assignment:
        from autograder.course.assignment import load_assignment

        return load_assignment(self.root / "reference" / self.resolve(name))

    def checks(self, name: str) -> Checks:
        """With the hidden cases. This runs the reference, so do it once for a class."""
        digest = self.digest(self.resolve(name))
        defer_compiler()
        gc.disable()  # importing PyTorch takes a third longer with collections that find nothing
        try:
            checks = self.assignment(name).freeze(self.config, self.config.secret_seed)
        finally:
            gc.enable()
        return checks.model_copy(update={"digest": digest})


def _files_digest(folder: Path, pattern: str) -> str:
    digest = hashlib.sha256()
    for path in sorted(folder.rglob(pattern)):
        relative = path.relative_to(folder)
        if path.is_file() and not any(
            part == "__pycache__" or part.startswith(".") for part in relative.parts
        ):
            digest.update(relative.as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


@cache
def _engine_digest() -> tuple[str, ...]:
    package = Path(autograder.__file__).parent
    versions = [metadata.version(library) for library in ("numpy", "torch", "sympy")]
    return (autograder.__version__, *versions, *(_files_digest(package / part, "*.py") for part in _ENGINE))
