"""What the last run graded into an output folder, so that decisions can be applied without another."""

import os
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import ValidationError

from autograder.batch.store import Store
from autograder.errors import UsageError
from autograder.files import write_atomically
from autograder.results import Data, Language

_FILE = "run.json"
_Model = TypeVar("_Model", bound=Data)


class Origin(Data):
    """The arguments of `autograder grade` that say where the class came from."""

    submissions: Path
    worksheet: Path | None = None
    column: str | None = None
    lms: str | None = None
    is_download: bool = False


class Receipt(Data):
    """Of one student's submission."""

    digest: str
    submitted_at: datetime | None


class Manifest(Data):
    """Its paths are stored as seen from the output folder, so that a course can be moved as a whole."""

    version: Literal[1] = 1
    assignment: str
    course: Path
    decisions: Path | None
    """None for the course's own."""
    origin: Origin
    language: Language
    trusted: bool
    students: dict[str, Receipt]


def manifest_path(store: Store) -> Path:
    return store.state / _FILE


def write_manifest(store: Store, manifest: Manifest) -> None:
    root = store.root.resolve()
    relative = _with_paths(manifest, lambda path: Path(os.path.relpath(path.resolve(), root)))
    write_atomically(manifest_path(store), relative.model_dump_json())


def read_manifest(store: Store) -> Manifest:
    try:
        manifest = Manifest.model_validate_json(manifest_path(store).read_bytes())
    except (OSError, ValidationError):
        if store.has_records():
            raise UsageError(
                f"{store.root} does not say where its submissions came from. Run `autograder grade` into it once more."
            ) from None
        raise UsageError(f"{store.root} is not the --out of a finished `autograder grade`.") from None
    return _with_paths(manifest, lambda path: (store.root / path).resolve())


def _with_paths(model: _Model, change: Callable[[Path], Path]) -> _Model:
    paths = {name: change(value) for name, value in model if isinstance(value, Path)}
    inner = {name: _with_paths(value, change) for name, value in model if isinstance(value, Data)}
    return model.model_copy(update=paths | inner)
