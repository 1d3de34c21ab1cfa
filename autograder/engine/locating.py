"""Finds where a wrong answer goes wrong, by trying small edits of the student's own code.

The edits are chosen on public cases alone, in a process that has seen no hidden one, and nothing of the solution
enters it. Only then are they tried on the hidden cases, and a place is shown only if its edit passes them all.
The search is bounded by a count of work, so the same file always gets the same place.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from pydantic import Field, ValidationError

from autograder.checks.observations import Count, Observation, Words
from autograder.checks.protocol import Request
from autograder.engine.checks import Checks, ExerciseCheck, probe_of
from autograder.engine.replies import Runner
from autograder.i18n import has_message
from autograder.results import Data, Detail, Excerpt, ExerciseResult, Fault, say

log = logging.getLogger(__name__)

Found = TypeVar("Found")
Path = tuple[int, ...]
"""The numbers of one or more edits, each in the list of those that can follow the ones before it."""

_EDITING = "autograder.runner.editing"
_LINES_IN_A_TRY = 500
"""So many lines of the student's count as much work as one more try."""
_LEAST_LINES, _MOST_LINES = 3000, 300_000
_LEAST_WORK = 25
_MOST_EDITS = 3
_STARTS_FOLLOWED = 3
_REPAIRS_KEPT = 2
_SHARE_BESIDE_A_CAUSE = 0.2
"""Of the budget. The student has an explanation then, which also says what to try first."""
# By a part of a cause's name, the slips to try first.
_LIKELY = {
    "sign": "sign operator order",
    "transposed": "transpose order",
    "shape": "shape axis transpose",
    "axis": "axis",
    "factor": "factor constant",
    "offset": "off_by_one constant",
    "summed": "axis reduction",
    "averaged": "axis reduction",
    "changes_": "copy in_place",
    "in_place": "in_place",
    "return": "return indentation",
    "zero_grad": "statement_missing indentation",
    "step": "statement_missing statement_order indentation",
    "backward": "statement_missing call",
    "update": "indentation arguments",
}


class _Place(Excerpt):
    slip: Words


class Listing(Data):
    places: list[_Place] = Field(max_length=_MOST_EDITS)
    repair: Words
    following: list[str]


_Repair = tuple[Path, Listing]


class _Tried(Data):
    seen: list[Observation]
    outcomes: list[tuple[int, Count]]


class _Abandoned(Exception):
    """The process ended, or its reply made no sense."""


def is_worth_locating(checks: Checks, check: ExerciseCheck, result: ExerciseResult) -> bool:
    """Not if it calls a wrong answer: an edit might then only make up for that one's fault."""
    is_wrong = result.status in ("failed", "partial", "error", "limit")
    is_told = result.mistake in ("follow_through", "ready_made", "syntax_error", "wrong_kind")
    is_told |= any(getattr(own, "key", "") == "code-uses-wrong-answer" for own in result.details)
    return bool(check.spec.search_budget * checks.limits.fault_search) and is_wrong and not is_told


def with_faults(checks: Checks, runner: Runner, results: Sequence[ExerciseResult]) -> list[ExerciseResult]:
    """These results, each with its fault where one is found. The runner must be fresh."""
    by_id = {check.id: check for check in checks.exercises}
    searches = [_Search(runner, checks, by_id[result.id], result) for result in results]
    repairs: list[list[_Repair]] = [_unless_failing(search.repairs, []) for search in searches]
    return [
        _unless_failing(search.confirmed, search.result, own)
        for search, own in zip(searches, repairs, strict=True)
    ]


def _unless_failing(action: Callable[..., Found], otherwise: Found, *args: object) -> Found:
    try:
        with np.errstate(all="ignore"):
            return action(*args)
    except (_Abandoned, ValidationError):
        return otherwise
    except Exception:
        log.exception("The search for a fault failed")
        return otherwise


@dataclass
class _Search:
    runner: Runner
    checks: Checks
    check: ExerciseCheck
    result: ExerciseResult

    def __post_init__(self) -> None:
        spec = self.check.spec
        self._work_left = spec.search_budget * self.checks.limits.fault_search
        self._work_left *= _SHARE_BESIDE_A_CAUSE if self.result.mistake else 1
        self._wanted = 1 if self.result.mistake else _REPAIRS_KEPT
        self._most_lines = _MOST_LINES
        self._lines: dict[int, int] = {}
        """By case, how many an edit may run: a few times what the answer itself does."""
        self._public = spec.simplest_first(
            [at for at, case in enumerate(spec.all_cases()) if not case.hidden]
        )
        inputs = (own for at in self._public for own in spec.all_cases()[at].inputs())
        self._is_numeric = any(isinstance(own, np.ndarray | float) for own in inputs)

    def repairs(self) -> list[_Repair]:
        """Edits that pass every public case, the likeliest first."""
        if self.result.status == "limit":
            self._most_lines = 10 * _LEAST_LINES
        if self._work_left < _LEAST_WORK:
            return []
        start = self._progress_by_case(())
        if self._work_left <= 0 or all(share == 1 for share in start.values()):
            return []
        paths = self._from((), start, self._work_left * 0.7)
        return [(path, self._listing(path)) for path in paths]

    def confirmed(self, repairs: list[_Repair]) -> ExerciseResult:
        hidden = [at for at, case in enumerate(self.check.spec.all_cases()) if case.hidden]
        for path, listing in repairs:
            places = [place for place in listing.places if has_message(f"fault-{place.slip}")]
            if len(places) == len(path) and all(self._try([path], at, _MOST_LINES) == [1] for at in hidden):
                return located(self.result, places, listing.repair)
        return self.result

    def _from(self, path: Path, start: dict[int, float], allowance: float) -> list[Path]:
        """Tries each further edit on the simplest case that fails. One that mends a part is then followed up."""
        target = next(at for at in self._public if start[at] < 1)
        stop_at = max(self._work_left - allowance, 0)
        promising: list[tuple[float, Path, dict[int, float] | None]] = []
        for batch in self._batches(path):
            if self._work_left <= stop_at:
                break
            whole = []
            for own, share in zip(batch, self._try(batch, target), strict=False):
                if share == 1 and self._work_left > 0:
                    progress = self._progress_by_case(own, start)
                    if all(progress.get(at) == 1 for at in self._public):
                        whole.append(own)
                    elif len(progress) == len(start):
                        promising.append((sum(progress.values()) - sum(start.values()), own, progress))
                elif share > start[target]:
                    promising.append((share - start[target], own, None))
                if len(whole) == self._wanted:
                    break
            if whole:
                return whole
        promising.sort(key=lambda entry: -entry[0])
        for _, own, known in promising[: _STARTS_FOLLOWED if len(path) < _MOST_EDITS - 1 else 0]:
            progress = known or self._progress_by_case(own)
            if self._work_left > 0 and (found := self._from(own, progress, max(self._work_left * 0.6, 40))):
                return found
        return []

    def _batches(self, path: Path) -> Iterator[list[Path]]:
        likely = {
            slip
            for part, slips in _LIKELY.items()
            if part in (self.result.mistake or "")
            for slip in slips.split()
        }
        raised = {str(frame.line) for own in self.result.details for frame in getattr(own, "frames", ())}

        def rank(entry: tuple[int, str]) -> tuple[float, int]:
            """Of two lines the later comes first: an edit further up may only make up for its fault."""
            slip, own, line = entry[1].split()
            return int(own) - 2.5 * (slip in likely) - 0.5 * (line in raised), -int(line)

        try:
            order = [
                (*path, number) for number, _ in sorted(enumerate(self._listing(path).following), key=rank)
            ]
        except ValueError:
            raise _Abandoned from None
        # Most repairs come early, and a round trip costs several tries.
        size, largest = 4, max(self.check.spec.search_budget // 25, 4)
        while order:
            yield order[:size]
            order, size = order[size:], min(2 * size, largest)

    def _progress_by_case(self, path: Path, before: dict[int, float] | None = None) -> dict[int, float]:
        """It ends early at a case that was right `before` and no longer is."""
        progress = {}
        for at in self._public:
            (share,) = self._try([path], at, self._most_lines if path else None, measuring=not path) or [0.0]
            if before and before[at] == 1 > share:
                break
            progress[at] = share
        return progress

    def _try(
        self, paths: list[Path], case: int, most_lines: int | None = None, measuring: bool = False
    ) -> list[float]:
        """How much of this case is right under each path, from 0 to 1."""
        lines = most_lines or self._lines.get(case, self._most_lines)
        tried = _Tried.model_validate(self._ask(case, paths=[list(path) for path in paths], most_lines=lines))
        shares = dict(enumerate(self.check.spec.progress(case, seen) for seen in tried.seen[: len(paths)]))
        outcomes = tried.outcomes[: len(paths)]
        self._work_left -= max(len(outcomes), 1) + sum(count for _, count in outcomes) / _LINES_IN_A_TRY
        if measuring and outcomes:
            self._lines[case] = max(_LEAST_LINES, 5 * outcomes[0][1] * (outcomes[0][1] < lines))
        return [shares.get(number, 0.0) for number, _ in outcomes]

    def _listing(self, path: Path) -> Listing:
        return Listing.model_validate(
            self._ask(self._public[0], paths=[list(path)], most_lines=0, listing=True)
        )

    def _ask(self, case: int, **options: object) -> object:
        check = self.check
        own = check.spec.request([case], check.seconds)
        scope = {
            "right": [own.id for own in self.checks.exercises if own.id not in (check.id, *check.spec.uses)],
            "others": list(check.spec.uses),
            "numeric": self._is_numeric,
            "given": [line.strip() for line in check.scaffold.split("\n") if "NotImplemented" not in line],
        }
        options |= {"probe": probe_of(check.spec), "options": own.options, "scope": scope}
        (seen,) = self.runner.observe(check, Request(own.inputs, options, probe=_EDITING), False)
        if not seen.finished:
            raise _Abandoned
        return seen.value


def located(result: ExerciseResult, places: list[_Place], repair: str) -> ExerciseResult:
    """The places go after the cause, if one is named, and before the case that shows it."""
    shown: list[Detail] = []
    by_line = {(place.file, place.cell or 0, place.line): place for place in reversed(places)}
    for _, place in sorted(by_line.items()):
        shown += [
            say(f"fault-{place.slip}", "hint", line=str(place.line)),
            Excerpt(**place.model_dump(exclude={"slip"})),
        ]
    is_lead_in = (
        getattr(own, "key", "") in ("code-differs", "code-raises", "notebook-fails", "notebook-raises")
        or own.kind in ("example", "groups")
        for own in result.details
    )
    at = next((at for at, is_here in enumerate(is_lead_in) if is_here), len(result.details))
    fault = Fault(line=places[0].line, cell=places[0].cell, file=places[0].file)
    details = [*result.details[:at], *shown, *result.details[at:]]
    return result.model_copy(update={"details": details, "fault": fault, "repair": repair})
