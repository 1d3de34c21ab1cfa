"""Loads an assignment's source, and freezes its checks."""

import hashlib
import importlib
import linecache
import sys
import uuid
import warnings
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

import numpy as np

from autograder.config import CONFIG_NAME, Config
from autograder.course import sheet
from autograder.course.authors_errors import authors_fault
from autograder.course.escapes import refuse_garbled_latex
from autograder.course.imported import SourceNotebook, is_imported, read_notebooks, supporting_files
from autograder.course.imported_checks import cell_checks, graded_cells, outline_of
from autograder.course.settings import suggestion
from autograder.engine import Checks, ExerciseCheck
from autograder.engine.released import CHECKS_NAME
from autograder.errors import AuthorError, UsageError
from autograder.exercises.base import Exercise, Seeds
from autograder.exercises.data import DataFiles, collecting_data, named_in_source
from autograder.exercises.parts import Part, collecting_parts
from autograder.exercises.section import Section
from autograder.exercises.source import VALUE_EXERCISES
from autograder.exercises.substitution import solutions_called_by
from autograder.results import Language, Text
from autograder.submissions.given import GivenFile


@dataclass(frozen=True)
class Assignment:
    folder: Path
    parts: list[Part]
    data: DataFiles
    notebooks: list[SourceNotebook] = field(default_factory=list)
    """Where it was imported from nbgrader. `parts` then holds what was added to it."""

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def title(self) -> Text:
        first = None if self.notebooks else self.parts[0]
        return first.title if isinstance(first, Section) else {"en": self.name}

    @property
    def exercises(self) -> list[Exercise]:
        return [part for part in self.parts if isinstance(part, Exercise)]

    @property
    def tasks(self) -> dict[str, Text]:
        return {exercise.id: exercise.task for exercise in self.exercises}

    def setup_cell_id(self, section: Section) -> str:
        return f"setup-{[part for part in self.parts if isinstance(part, Section)].index(section)}"

    def setup_cells(self, language: Language) -> dict[Part, tuple[str, str]]:
        """The id and source of the cell of imports and given code that belongs to a part, where it has one."""
        cells: dict[Part, tuple[str, str]] = {}
        held: set[str] = set()
        for position, part in enumerate(self.parts):
            if isinstance(part, Section) and part.setup:
                cells[part] = self.setup_cell_id(part), part.setup
                held.update(part.setup.split("\n"))
            with authors_fault(self.folder, getattr(part, "id", "given code")):
                new = [
                    statement
                    for statement in dict.fromkeys(part.given_code(language))
                    if statement not in held
                ]
            if new:
                imports = [statement for statement in new if statement.startswith(("import ", "from "))]
                blocks = ["\n".join(imports), *(statement for statement in new if statement not in imports)]
                cells[part] = f"given-{getattr(part, 'id', position)}", "\n\n\n".join(filter(None, blocks))
                held.update(new)
        return cells

    def points(self, config: Config) -> dict[str, float]:
        own = {name: cell.points for name, (_, cell) in graded_cells(self.notebooks).items()}
        own |= {exercise.id: exercise.points for exercise in self.exercises}
        configured = config.settings_for(self.name).points
        for name in configured.keys() - own.keys():
            key = f"assignments.{self.name}.points.{name}"
            raise UsageError(f"{CONFIG_NAME}: {key}: no such exercise. {suggestion(name, list(own))}")
        return own | configured

    def freeze(self, config: Config, secret: str | None) -> Checks:
        """Runs the solutions and mistakes on the cases. Without a secret there are no hidden ones."""
        points = self.points(config)
        asks_for_text = any(exercise.markdown_stub(config.language) for exercise in self.exercises)
        slots = sheet.text_slots(sheet.sheet_cells(self, config)) if asks_for_text else {}
        cell_seconds, with_hidden = config.settings_for(self.name).cell_seconds, secret is not None
        exercises = list(cell_checks(self.notebooks, points, cell_seconds, with_hidden))
        solutions: dict[str, list[str]] = {}
        called: dict[str, dict[str, str]] = {}
        for exercise in self.exercises:
            hidden = None if secret is None else _seed("hidden", secret, self.name, exercise.id)
            with (
                authors_fault(self.folder, exercise.id),
                warnings.catch_warnings(),
                np.errstate(all="ignore"),
            ):
                spec = exercise.freeze(Seeds(_seed("public", self.name, exercise.id), hidden))
                stub = exercise.stub(config.language)
                if with_hidden and (sources := exercise.comparable_solutions()):
                    solutions[exercise.id] = sources
                if with_hidden and (earlier := solutions_called_by(exercise)):
                    called[exercise.id] = earlier
                for library in set(spec.display_libraries) - {
                    name.partition(".")[0] for name in config.libraries_for(self.name)
                }:
                    raise AuthorError(f"it draws a figure: add {library} to `libraries` in {CONFIG_NAME}")
            seconds = exercise.seconds or config.limits.cpu_seconds
            fields = {
                "id": exercise.id,
                "title": exercise.title,
                "points": points[exercise.id],
                "seconds": seconds,
                "text_slot": slots.get(exercise.id),
                "stub": stub,
            }
            exercises.append(ExerciseCheck.model_validate({**fields, "spec": spec}))
        return Checks(
            assignment=self.name,
            title=self.title,
            language=config.language,
            libraries=config.libraries_for(self.name),
            limits=config.limits,
            exercises=exercises,
            setup=dict(self.setup_cells(config.language).values()),
            files=[GivenFile.of(self.folder, name) for name in self.data.released],
            notebooks=[outline_of(notebook, cell_seconds, with_hidden) for notebook in self.notebooks],
            folder=str(self.folder),
            solutions=solutions,
            called_solutions=called,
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
    notebooks = read_notebooks(folder) if is_imported(folder) else []
    supporting = supporting_files(folder) if notebooks else []
    parts: list[Part] = []
    previous, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        with collecting_parts() as made, collecting_data(folder) as data:
            given = {folder / name for name in (*named_in_source(folder), *supporting)}
            for file in sorted(set(folder.glob("[!_.]*.py")) - given):
                with authors_fault(folder, file.name):
                    source = importlib.import_module(f"{package.name}.{file.stem}")
                parts += [part for part in _parts_of(source, made) if part not in parts]
    finally:
        sys.dont_write_bytecode = previous
    for name, module in list(sys.modules.items()):
        if name.startswith(f"{package.name}.") and module.__file__:
            refuse_garbled_latex(Path(module.__file__))
            _bind_classes(module)
    with authors_fault(folder, "data"):
        data.named = dict.fromkeys(supporting, False) | data.named
        sheets = [] if notebooks else [f"{folder.name}.py", f"{folder.name}.ipynb"]
        data.check(reserved=[CHECKS_NAME, *sheets])
    assignment = Assignment(folder, parts, data, notebooks)
    ids = [*graded_cells(notebooks), *(exercise.id for exercise in assignment.exercises)]
    if not ids:
        raise AuthorError(f"{folder} holds no exercise.")
    if repeated := sorted({name for name in ids if ids.count(name) > 1}):
        raise AuthorError(f"{folder}: two exercises are called {repeated[0]}.")
    _bind_values(
        assignment, [module for name, module in sys.modules.items() if name.startswith(package.name)]
    )
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)  # a process that has used a second thread cannot be forked
    return assignment


def _parts_of(source: ModuleType, made: list[Part]) -> list[Part]:
    """Those that the file imports, and then those that it makes, with or without a name."""
    names = {value: name for name, value in reversed(vars(source).items()) if isinstance(value, Part)}
    own = [part for part in made if part.file == source.__file__]
    imported = [part for part in reversed(names) if part not in own]
    for part in (*imported, *own):
        if isinstance(part, Exercise) and not part.id:
            if part not in names:
                raise AuthorError(
                    f"{part.file}, line {part.line}: this exercise has no name, or its name is used again further "
                    "down. Students answer under that name, so write: name = formula(...)"
                )
            part.id = names[part]
    return [*imported, *own]


def _bind_classes(module: ModuleType) -> None:
    """From now on a class's name means the class, as `super(Name, self)` and `Name.attribute` need."""
    for name, value in list(vars(module).items()):
        if isinstance(value, Exercise) and isinstance(solution := getattr(value, "solution", None), type):
            setattr(module, name, solution)


def _bind_values(assignment: Assignment, modules: list[ModuleType]) -> None:
    """From now on the name of an exercise that asks for a value means that value, as in a student's file."""
    for module in modules:
        names = vars(module)
        names[VALUE_EXERCISES] = {
            name: own for name, own in names.items() if isinstance(own, Exercise) and own.is_value
        }
    for exercise in (own for own in assignment.exercises if own.is_value):
        with authors_fault(assignment.folder, exercise.id):
            value = exercise.solution_object()
        for names in map(vars, modules):
            names.update({name: value for name, own in names[VALUE_EXERCISES].items() if own is exercise})
