"""Finds a course and hands out its assignments and their checks."""

from __future__ import annotations

import gc
import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.config import CONFIG_NAME, EXAMPLE_SEED, Config
from autograder.course.environment import environment_digest
from autograder.course.libraries import optional_libraries
from autograder.course.settings import read_config, suggestion
from autograder.errors import UsageError
from autograder.runner.eager import defer_compiler

if TYPE_CHECKING:
    from autograder.course.assignment import Assignment
    from autograder.engine import Checks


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
        config = read_config(root / CONFIG_NAME)
        if "libraries" not in config.model_fields_set:
            used = optional_libraries(root.glob("reference/[!_.]*/*.py"))
            config = config.model_copy(update={"libraries": [*config.libraries, *used]})
        course = cls(root, config)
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
        folders |= {file.parent.name for file in self.root.glob("reference/*/nbgrader.yml")}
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

    def assignment(self, name: str) -> Assignment:
        from autograder.course.assignment import load_assignment

        return load_assignment(self.root / "reference" / self.resolve(name))

    def checks(self, name: str) -> Checks:
        """With the hidden cases and a digest. This runs the reference, so do it once for a class.

        Nothing short of that tells whether the checks have changed: a reference may read any file.
        """
        from autograder.engine.released import as_plain_data, dump_checks
        from autograder.values import wire

        defer_compiler()
        gc.disable()  # importing PyTorch takes a third longer with collections that find nothing
        try:
            checks = self.assignment(name).freeze(self.config, self.config.secret_seed)
        finally:
            gc.freeze()  # these two make all objects old, so that the next collection passes them over
            gc.unfreeze()
            gc.enable()
        # Results are translated when they are shown, so the language decides nothing.
        sheet = checks.model_copy(update={"language": "en", "exercises": [], "called_solutions": {}})
        outline = [
            (own.id, own.stub, own.text_slot, own.expects, own.spec.answer_file) for own in checks.exercises
        ]
        environment = environment_digest(self.config.libraries_for(None))
        shared = _digest(dump_checks(sheet), repr(outline).encode(), environment.encode())
        digests = {
            own.id: _digest(
                shared.encode(),
                wire.dumps(
                    [as_plain_data(own), checks.solutions.get(own.id), checks.called_solutions.get(own.id)]
                ),
            )
            for own in checks.exercises
        }
        return checks.model_copy(update={"digest": _digest(repr(digests).encode()), "digests": digests})


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:32]
