"""The frozen check of a test cell. Its code is in the notebook's outline."""

from typing import Any

from autograder.checks.cells import CellEvidence, CellSpec
from autograder.checks.protocol import Context, Score


class NotebookTestSpec(CellSpec):
    kind: str = "notebook_test"

    points: float
    """The cell's own, of which a number at its end is a share."""
    names: dict[str, str] = {}
    """What the instructor's names for comparing functions stand for."""
    lacks_hidden: bool = False
    """This is a release, and the cell has hidden tests as well."""

    @property
    def probe_options(self) -> dict[str, Any]:
        return {"names": self.names}

    def score_cell(self, evidence: CellEvidence, context: Context) -> Score:
        from autograder.kinds.notebook_test.score import score

        return score(self, evidence, context)


SPEC = NotebookTestSpec
