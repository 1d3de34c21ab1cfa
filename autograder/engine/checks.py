"""An assignment's frozen checks: all that grading needs, as plain data."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, SerializeAsAny

from autograder import kinds
from autograder.checks.cells import CellSpec
from autograder.checks.protocol import Request, Spec
from autograder.config import Limits
from autograder.results import Data, Language, Text
from autograder.runner.statements import split
from autograder.submissions.given import GivenFile
from autograder.submissions.outline import Outline
from autograder.submissions.prose import TextSlot
from autograder.submissions.reading import Handout


def spec_class(kind: Any) -> type[Spec]:
    found: type[Spec] = kinds.load(str(kind), "spec").SPEC
    return found


def probe_of(spec: Spec) -> str:
    return f"{kinds.__name__}.{spec.kind}.probe"


def _of_its_kind(spec: Any) -> Any:
    return spec_class(spec.get("kind")).model_validate(spec) if isinstance(spec, dict) else spec


@cache
def _holds_code(stub: str) -> bool:
    return not all(statement.is_stub for statement in split(stub))


class ExerciseCheck(Data):
    id: str
    title: Text
    points: float
    seconds: float
    stub: str = ""
    text_slot: TextSlot | None = None
    """Where the sheet takes the answer, if that is free text."""
    spec: Annotated[SerializeAsAny[Spec], BeforeValidator(_of_its_kind)]

    @property
    def expects(self) -> str:
        return self.spec.expects

    @property
    def scaffold(self) -> str:
        """The stub, if it holds given code: a student who leaves that as it is has not answered."""
        return self.stub if _holds_code(self.stub) else ""

    def request(self, cases: Sequence[int] | Request) -> dict[str, Any]:
        """The message that has the runner run the cases of these indices, or what the kind has asked for."""
        request = cases if isinstance(cases, Request) else self.spec.request(cases, self.seconds)
        return {
            "id": self.id,
            "seconds": self.seconds,
            "probe": request.probe or probe_of(self.spec),
            "cases": request.inputs,
            "options": request.options,
            "forbid": list(request.forbid),
        }


class Checks(Data):
    format: Literal[2] = 2
    assignment: str
    title: Text
    language: Language
    libraries: list[str]
    limits: Limits
    exercises: list[ExerciseCheck]
    setup: dict[str, str] = {}
    """The released notebook's cells of imports and given code, by their id."""
    files: list[GivenFile] = []
    """The released data files and modules."""
    notebooks: list[Outline] = []
    """Those of an assignment that was imported from nbgrader."""
    folder: str = Field(default="", exclude=True)
    """Where those lie on this machine. It is never stored."""
    digest: str = ""
    """Equal for checks that give the same results. Empty in a release."""
    digests: dict[str, str] = Field(default={}, exclude=True)
    """The same for each exercise, leaving aside the other answers that a student's uses."""
    solutions: dict[str, list[str]] = Field(default={}, exclude=True)
    """By exercise, right answers whose intermediate values a wrong one is compared with. They are never stored."""
    called_solutions: dict[str, dict[str, str]] = {}
    """By exercise, the solution of each earlier function that the author's right answers call. Empty in a release."""

    @property
    def given_code(self) -> list[str]:
        cells = (cell.source for outline in self.notebooks for cell in outline.cells)
        return [*self.setup.values(), *(check.stub for check in self.exercises), *cells]

    def cells_of(self, notebook: str) -> list[tuple[ExerciseCheck, CellSpec]]:
        """The exercises that are cells of this imported notebook."""
        specs = ((check, check.spec) for check in self.exercises)
        return [
            (check, spec) for check, spec in specs if isinstance(spec, CellSpec) and spec.notebook == notebook
        ]

    @property
    def has_secrets(self) -> bool:
        """Whether a process that has run the cases may have learnt something that no release holds."""
        cases = (case for check in self.exercises for case in check.spec.all_cases())
        return bool(self.solutions) or any(case.hidden for case in cases)

    def with_only(self, names: Collection[str]) -> "Checks":
        return self.model_copy(update={"exercises": [own for own in self.exercises if own.id in names]})

    def without_cells(self) -> "Checks":
        """With only those exercises that are answered by name."""
        exercises = [check for check in self.exercises if not isinstance(check.spec, CellSpec)]
        return self.model_copy(update={"exercises": exercises, "notebooks": []})

    @property
    def handout(self) -> Handout:
        scaffolds = {check.id: check.scaffold for check in self.exercises if check.scaffold}
        slots = {check.id: check.text_slot for check in self.exercises if check.text_slot}
        return Handout([check.id for check in self.exercises], self.setup, scaffolds, slots, self.files)
