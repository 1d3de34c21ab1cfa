"""Loads an assignment's source, and freezes its checks."""

import hashlib
import importlib
import linecache
import sys
import traceback
import uuid
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path

import numpy as np

from autograder.config import CONFIG_NAME, Config
from autograder.course.settings import suggestion
from autograder.engine import Checks, ExerciseCheck
from autograder.errors import AuthorError, UsageError
from autograder.exercises.base import Exercise, Seeds
from autograder.exercises.section import Section
from autograder.results import Text


@dataclass(frozen=True)
class Assignment:
    folder: Path
    parts: list[Section | Exercise]

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def title(self) -> Text:
        return self.parts[0].title if isinstance(self.parts[0], Section) else {"en": self.name}

    @property
    def exercises(self) -> list[Exercise]:
        return [part for part in self.parts if isinstance(part, Exercise)]

    def setup_cell_id(self, section: Section) -> str:
        return f"setup-{[part for part in self.parts if isinstance(part, Section)].index(section)}"

    def points(self, config: Config) -> dict[str, float]:
        own = {exercise.id: exercise.points for exercise in self.exercises}
        configured = config.settings_for(self.name).points
        for name in configured.keys() - own.keys():
            key = f"assignments.{self.name}.points.{name}"
            raise UsageError(f"{CONFIG_NAME}: {key}: no such exercise. {suggestion(name, list(own))}")
        return own | configured

    def freeze(self, config: Config, secret: str | None) -> Checks:
        """Runs the solutions and mistakes on the cases. Without a secret there are no hidden ones."""
        points = self.points(config)
        exercises = []
        for exercise in self.exercises:
            hidden = None if secret is None else _seed("hidden", secret, self.name, exercise.id)
            with (
                _authors_fault(self.folder, exercise.id),
                warnings.catch_warnings(),
                np.errstate(all="ignore"),
            ):
                spec = exercise.freeze(Seeds(_seed("public", self.name, exercise.id), hidden))
            seconds = exercise.seconds or config.limits.cpu_seconds
            fields = {
                "id": exercise.id,
                "title": exercise.title,
                "points": points[exercise.id],
                "seconds": seconds,
            }
            exercises.append(ExerciseCheck.model_validate({**fields, "spec": spec}))
        sections = [part for part in self.parts if isinstance(part, Section) and part.setup]
        return Checks(
            assignment=self.name,
            title=self.title,
            language=config.language,
            libraries=config.libraries,
            limits=config.limits,
            exercises=exercises,
            setup={self.setup_cell_id(section): section.setup for section in sections},
        )


def _seed(*parts: str) -> int:
    return int.from_bytes(hashlib.sha256(ascii(parts).encode()).digest()[:16])


def load_assignment(folder: Path) -> Assignment:
    """Its files are read in the order of their names. One that begins with _ holds only helpers."""
    # A package of its own each time, so that an edited file is read afresh and files can import each other.
    package = ModuleSpec(f"_reference_{uuid.uuid4().hex}", None, is_package=True)
    package.submodule_search_locations = [str(folder)]
    sys.modules[package.name] = module_from_spec(package)
    linecache.checkcache()
    importlib.invalidate_caches()
    parts: list[Section | Exercise] = []
    previous, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        for file in sorted(path for path in folder.glob("*.py") if not path.name.startswith(("_", "."))):
            with _authors_fault(folder, file.name):
                source = importlib.import_module(f"{package.name}.{file.stem}")
            for name, value in vars(source).items():
                if isinstance(value, Section | Exercise) and value not in parts:
                    parts.append(value)
                    if isinstance(value, Exercise):
                        value.id = name
    finally:
        sys.dont_write_bytecode = previous
    assignment = Assignment(folder, parts)
    ids = [exercise.id for exercise in assignment.exercises]
    if not ids:
        raise AuthorError(f"{folder} holds no exercise.")
    if repeated := sorted({name for name in ids if ids.count(name) > 1}):
        raise AuthorError(f"{folder}: two exercises are called {repeated[0]}.")
    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(1)  # a process that has used a second thread cannot be forked
    return assignment


@contextmanager
def _authors_fault(folder: Path, subject: str) -> Iterator[None]:
    """Points to the author's own line, in place of a traceback through ours."""
    try:
        yield
    except Exception as error:
        own = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if Path(frame.filename).parent == folder
        ]
        where = f"{own[-1].filename}, line {own[-1].lineno}" if own else str(folder)
        what = str(error) if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"
        raise AuthorError(f"{where}: {subject}: {what}") from error
