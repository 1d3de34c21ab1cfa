"""The frozen check of a variable. It decides by the value's outline, and by digests of its entries."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from autograder.checks.observations import Observation
from autograder.checks.protocol import Context, Request, Score, Spec
from autograder.results import Data, Message, Text, say


class Entries(Data):
    """Recognises a column, or a value that has none. See `fingerprints`."""

    digest: str
    offsets: bytes = b""
    """For each number, the shift of its grid. Empty if all are whole."""
    unit: float = 1
    """Below this size, the tolerance stops shrinking with the number."""
    has_gaps: bool = False
    is_text: bool = False


class Fingerprint(Data):
    form: Literal["DataFrame", "Series", "number", "text", "array", "dict", "set", "other"]
    shape: list[int] = []
    columns: list[str] = []
    """Each name as Python writes it."""
    parts: list[Entries]
    index: Entries | None = None
    """None where it does not count."""
    has_plain_index: bool = True
    """It counts from 0."""


class Rules(Data):
    salt: str
    tolerance: float
    ignore_row_order: bool = False
    ignore_column_order: bool = False
    ignore_index: bool = False


class KnownMistake(Data):
    id: str
    text: Text
    credit: float | None
    fingerprint: Fingerprint


class FollowThrough(Data):
    """What the solution gives if an earlier answer has this mistake."""

    exercise: str
    mistake: str
    fingerprint: Fingerprint


class VariableSpec(Spec):
    kind: str = "variable"
    is_code = True
    rules: Rules
    fingerprint: Fingerprint
    unordered: Fingerprint | None = None
    """Of the rows in any order, to tell a student that only their order is wrong."""
    mistakes: list[KnownMistake] = []
    follow_throughs: list[FollowThrough] = []
    earlier: list[str] = []
    """The exercises that the solution uses."""
    value: Any = None
    """Left out of a release."""

    @property
    def right_value(self) -> Any:
        return self.value

    @property
    def expects(self) -> str:
        return "autograder.runner.answers:VALUE"

    @property
    def uses(self) -> Sequence[str]:
        return self.earlier

    def request(self, indices: Sequence[int], seconds: float) -> Request:
        return Request([[0]])

    def score(self, observations: Sequence[Observation], context: Context) -> Score:
        from autograder.kinds.variable.score import score

        return score(self, observations[0], context)

    @property
    def search_budget(self) -> int:
        """There is only the one value to verify an edit by. So none where an edit could hit on it by chance."""
        own = self.fingerprint
        is_precise = self.rules.tolerance <= 1e-4 and any(
            any(byte < 255 for byte in p.offsets) for p in own.parts
        )
        return 300 if is_precise or math.prod(own.shape) >= 8 else 0

    def progress(self, index: int, seen: Observation) -> float:
        from autograder.kinds.variable.score import progress

        return progress(self, seen)

    def wrong_type(self, name: str, type_name: str) -> Message:
        return say("variable-not-a-value", "hint", name=name, type=type_name)

    def texts(self) -> Iterator[tuple[str, Text]]:
        return ((f"the mistake {known.id}", known.text) for known in self.mistakes)


SPEC = VariableSpec
