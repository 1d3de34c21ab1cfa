"""What we record in notebooks and in the gradebook, by which our assignments are known."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from pydantic import ValidationError

from autograder.errors import UsageError
from autograder.results import Data, Language

KEY = "sigmagrade"
"""In a notebook's metadata."""
NOTE_ID = "sigmagrade-note"

# The gradebook's kernel is used only by nbgrader's own autograde. Should our line be missing from its config,
# that stops with this name, where it would otherwise run student code unconfined and give wrong scores.
NO_KERNEL = json.dumps(
    {"name": "sigmagrade-is-not-enabled-in-nbgrader_config.py", "display_name": KEY, "language": "python"}
)


class ExerciseCells(Data):
    answer: str
    """Empty where the exercise is a cell of an imported notebook. `stub` is then that cell as it is released."""
    test: str
    stub: str


class Origin(Data):
    """In the instructor's source notebook. Never read one from a submission."""

    format: Literal[1] = 1
    course: str
    """The folder of grading_config.yml, relative to nbgrader's root."""
    assignment: str
    notebook: str = ""
    """Its file's name there, if the assignment was imported from nbgrader."""
    checks: str
    """A digest of the assignment's release when this was written."""
    exercises: dict[str, ExerciseCells]
    header: str
    """The cell that shows what concerns a submission as a whole."""
    written: dict[str, str]
    """A digest of each cell that we wrote, to tell whether it was edited since."""


class Graded(Data):
    """In an autograded notebook."""

    format: Literal[1] = 1
    checks: str
    submission: str
    language: Language
    exercises: dict[str, ExerciseCells]
    open: list[str] = []
    """The exercises that our engine left to a person."""
    titles: dict[str, str] = {}
    aliases: list[str] = []
    """The names under which a student who renamed the notebook will ask the exchange for feedback."""


def origins_in(source: Path) -> dict[str, Origin]:
    """Our notebooks in an assignment's source folder, by nbgrader's name for each."""
    found = {}
    for path in sorted(source.glob("*.ipynb")):
        if (recorded := _recorded(path)) is not None:
            try:
                found[path.stem] = Origin.model_validate(recorded)
            except ValidationError:
                raise UsageError(
                    f"{path} was not written by this version of sigmagrade, or is a student's copy. "
                    "Write it again with: autograder nbgrader ASSIGNMENT --force"
                ) from None
    return found


def is_our_notebook(path: Path) -> bool:
    """For a student's own validation only. An editor that drops the mark leaves it to nbgrader's kernel."""
    return isinstance(recorded := _recorded(path), dict) and not recorded.get("notebook")


def graded_in(path: Path) -> Graded | None:
    with suppress(ValidationError):
        return Graded.model_validate(_recorded(path))
    return None


def cell_key(metadata: Any, cell_id: object) -> str:
    """nbgrader's id of a cell, or else Jupyter's. Our cells have both alike, and an editor may drop either."""
    match metadata:
        case {"nbgrader": {"grade_id": str(grade_id)}} if grade_id:
            return grade_id
    return cell_id if isinstance(cell_id, str) else ""


def key_of(cell: Mapping[str, Any]) -> str:
    return cell_key(cell.get("metadata"), cell.get("id"))


def _recorded(path: Path) -> Any:
    with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
        return json.loads(path.read_bytes())["metadata"][KEY]
    return None
