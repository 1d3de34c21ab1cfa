"""What the probe reports of a test cell, validated."""

from pydantic import Field, ValidationError

from autograder.checks.observations import Observation, Words
from autograder.kinds.notebook_test.probe import MOST_COMPARISONS
from autograder.kinds.notebook_test.relations import Comparison
from autograder.results import Data


class Report(Data):
    held: list[Comparison] = Field(default=[], max_length=MOST_COMPARISONS)
    """The comparisons that the test got past."""
    unmet: list[Comparison] = []
    """The last one that it did not."""
    complaint: Words = ""
    number: float | None = None
    is_numpy: bool = False

    def refuted(self) -> Comparison | None:
        """The first comparison that held in the student's process, but not for the judge."""
        return next((own for own in self.held if own.is_refuted()), None)


def read_report(seen: Observation) -> Report | None:
    try:
        return Report.model_validate(seen.value)
    except ValidationError:
        return None
