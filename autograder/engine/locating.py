"""Finds where a wrong answer goes wrong: by small edits of its code or, failing that, by substituting values.

The process is fresh, and what it may show is chosen on the public cases alone. Only then do the solutions' values
enter it, and last the hidden cases. A place is shown only if its change passes every case. The search is bounded
by a count of work, so the same file always gets the same place.
"""

import logging
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from pydantic import ValidationError

from autograder.engine.attempts import Abandoned, Repair
from autograder.engine.checks import Checks, ExerciseCheck
from autograder.engine.edit_search import LEAST_WORK, EditSearch, budget
from autograder.engine.replies import OpenSolution, Runner
from autograder.engine.substituting import SubstitutionSearch
from autograder.i18n import has_message
from autograder.results import Detail, Excerpt, ExerciseResult, Fault, say

log = logging.getLogger(__name__)

Found = TypeVar("Found")
_Search = EditSearch | SubstitutionSearch
_Changes = list[tuple[Any, Repair]]
_USES_A_WRONG_ANSWER = ("code-uses-wrong-answer", "answer-follows-in-part")


def is_worth_locating(checks: Checks, check: ExerciseCheck, result: ExerciseResult) -> bool:
    """Not if it calls a wrong answer: an edit might then only make up for that one's fault."""
    is_wrong = result.status in ("failed", "partial", "error", "limit")
    is_told = result.mistake in ("follow_through", "ready_made", "syntax_error", "wrong_kind")
    is_told |= result.says(*_USES_A_WRONG_ANSWER)
    return is_wrong and not is_told and budget(checks, check, result) >= LEAST_WORK


def with_faults(
    checks: Checks, runner: Runner, results: Sequence[ExerciseResult], open_solution: OpenSolution | None
) -> list[ExerciseResult]:
    """These results, each with its fault where one is found. The runner must have met no secret yet."""
    by_id = {check.id: check for check in checks.exercises}
    searches: dict[str, _Search] = {}
    changes: dict[str, _Changes] = {}
    for result in results:
        about = runner, checks, by_id[result.id], result
        searches[result.id] = editing = EditSearch(*about)
        if found := _unless_failing(editing.on_public_cases):
            changes[result.id] = found
        elif result.status == "limit":
            continue
        elif open_solution and result.id in checks.solutions and (case := editing.failing_case) is not None:
            searches[result.id] = _unless_failing(SubstitutionSearch, *about, case, open_solution) or editing
    for name, search in searches.items():
        if isinstance(search, SubstitutionSearch):
            changes[name] = _unless_failing(search.on_public_cases) or []
    return [
        _unless_failing(_confirmed, result, searches[result.id], changes.get(result.id, [])) or result
        for result in results
    ]


def _unless_failing(action: Callable[..., Found], *args: object) -> Found | None:
    try:
        with np.errstate(all="ignore"):
            return action(*args)
    except (Abandoned, ValidationError):
        return None
    except Exception:
        log.exception("The search for a fault failed")
        return None


def _confirmed(result: ExerciseResult, search: _Search, changes: _Changes) -> ExerciseResult:
    for change, repair in changes:
        if can_be_shown(repair) and search.passes_hidden_cases(change):
            return located(result, repair)
    return result


def can_be_shown(repair: Repair) -> bool:
    return bool(repair.places) and all(has_message(f"fault-{place.slip}") for place in repair.places)


def located(result: ExerciseResult, repair: Repair) -> ExerciseResult:
    """The places go after the cause, if one is named, and before the case that shows it."""
    shown: list[Detail] = []
    by_line = {(place.file, place.cell or 0, place.line): place for place in reversed(repair.places)}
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
    first = repair.places[0]
    fault = Fault(line=first.line, cell=first.cell, file=first.file)
    details = [*result.details[:at], *shown, *result.details[at:]]
    return result.model_copy(update={"details": details, "fault": fault, "repair": repair.repair})
