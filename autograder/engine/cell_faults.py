"""Finds the faulty line behind failing test cells: one small edit in a function, under which all its tests pass.

As in `autograder.engine.locating`, edits are chosen on the visible tests alone, and only then tried on the hidden ones.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import Field, ValidationError

from autograder.engine.attempts import Repair
from autograder.engine.cell_runs import CellRequest, CellRunner
from autograder.engine.locating import can_be_shown, located
from autograder.results import Data, ExerciseResult
from autograder.runner.statements import split
from autograder.submissions.aligning import AlignedCell
from autograder.submissions.outline import OutlineCell

_EDITING = "autograder.runner.cell_editing"
_TRIES = 100
_SECONDS = 3.0
"""A backstop for tests whose time goes into a library's compiled code."""


class _Repair(Repair):
    edit: int


class _Found(Data):
    edits: list[_Repair] = Field(max_length=10)


@dataclass(frozen=True)
class Suspect:
    """Cells that a student has written, and all the tests that follow them."""

    work: Sequence[AlignedCell]
    tests: Sequence[OutlineCell]
    failing: Sequence[str]
    """The exercises."""

    @property
    def functions(self) -> list[str]:
        statements = (own for cell in self.work if cell.is_code for own in split(cell.text, cell.number))
        return sorted({name for own in statements if own.is_definition for name in own.binds})

    @property
    def calls(self) -> set[str]:
        """The functions from elsewhere."""
        return {name for cell in self.work for name in re.findall(r"(\w+)\(", cell.text)} - {*self.functions}


def with_faults(
    results: list[ExerciseResult], suspects: Sequence[Suspect], runner: CellRunner, effort: float
) -> list[ExerciseResult]:
    """The runner's process must have run the cells, and no hidden test."""
    wrong = {name for suspect in suspects for name in suspect.functions}
    suspects = [own for own in suspects if not wrong & own.calls]  # the fault may lie in the wrong answer
    candidates = [_repairs(suspect, runner, effort, None) for suspect in suspects]
    repairs: dict[str, _Repair] = {}
    for suspect, found in zip(suspects, candidates, strict=True):
        if found and any(test.with_hidden for test in suspect.tests):
            # Only the numbers are taken from a process that has met a hidden test.
            passing = {own.edit for own in _repairs(suspect, runner, effort, [own.edit for own in found])}
            found = [own for own in found if own.edit in passing]
        repairs |= dict.fromkeys(suspect.failing, found[0]) if found else {}
    return [located(result, own) if (own := repairs.get(result.id)) else result for result in results]


def _repairs(suspect: Suspect, runner: CellRunner, effort: float, edits: list[int] | None) -> list[_Repair]:
    given = [cell.original.source for cell in suspect.work if cell.original]
    options = {
        "answers": suspect.functions,
        "given": [
            line.strip() for source in given for line in source.split("\n") if "NotImplemented" not in line
        ],
        "tests": [(test.with_hidden if edits else None) or test.source for test in suspect.tests],
        "tries": round(_TRIES * effort),
        "edits": edits,
    }
    seen = runner.ask(CellRequest(0, "", _EDITING, options), _SECONDS * max(effort, 1))
    try:
        found = _Found.model_validate(seen and seen.value).edits
    except ValidationError:
        return []
    numbers = {cell.number for cell in suspect.work}
    return [own for own in found if can_be_shown(own) and all(place.cell in numbers for place in own.places)]
