"""An assignment's frozen checks: all that grading needs, as plain data."""

from typing import Annotated, Any, Literal

from pydantic import Field

from autograder.checks.specs import CodeSpec, FitSpec, FunctionSpec, ModuleSpec, TrainingSpec
from autograder.config import Limits
from autograder.formulas.specs import FormulaSpec, ProofSpec
from autograder.results import Data, Language, Text

Spec = Annotated[
    FormulaSpec | ProofSpec | FunctionSpec | ModuleSpec | TrainingSpec | FitSpec, Field(discriminator="kind")
]


class ExerciseCheck(Data):
    id: str
    title: Text
    points: float
    seconds: float
    spec: Spec

    @property
    def expects(self) -> str:
        """The kind of object that an answer is, for `autograder.runner.answers.rank`."""
        if isinstance(self.spec, FormulaSpec):
            return "formula" if self.spec.variables else "value"
        return self.spec.kind if self.spec.kind in ("proof", "module") else "function"

    def request(self, indices: tuple[int, ...]) -> dict[str, Any]:
        """What the runner is told in order to run these cases: inputs, and nothing about the right results."""
        spec = self.spec
        request = {"id": self.id, "seconds": self.seconds, "options": {}}
        if not isinstance(spec, CodeSpec):
            return {**request, "probe": "written", "forbid": [], "cases": [[]]}
        if isinstance(spec, FunctionSpec) and spec.probe:
            request["options"] = {"source": spec.probe}
        if isinstance(spec, FitSpec) and not spec.linear:
            goal = min(spec.cases[index].expected["optimum"] for index in indices) + spec.within
            request["options"] = {"retry": {"loss": spec.loss, "goal": goal, "seconds": self.seconds}}
        cases = [spec.cases[index].args for index in indices]
        return {**request, "probe": spec.kind, "forbid": spec.forbid, "cases": cases}


class Checks(Data):
    format: Literal[1] = 1
    assignment: str
    title: Text
    language: Language
    libraries: list[str]
    limits: Limits
    exercises: list[ExerciseCheck]
    setup: dict[str, str] = {}
    """The released notebook's cells of imports, by their id."""
    digest: str = ""
    """Equal for checks that give the same results. Empty in a release."""
