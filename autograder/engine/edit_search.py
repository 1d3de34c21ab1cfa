"""Searches for a few small edits of the student's own code under which it passes. Nothing of the solution is used."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from autograder.engine.attempts import LEAST_LINES, MOST_LINES, Attempts, Repair
from autograder.engine.checks import Checks, ExerciseCheck
from autograder.engine.replies import Runner
from autograder.results import ExerciseResult

Path = tuple[int, ...]
"""See `autograder.runner.editable`."""

LEAST_WORK = 25
_MOST_EDITS = 3
_STARTS_FOLLOWED = 3
# By a part of a cause's name, the slips to try first.
_LIKELY = {
    "sign": "sign operator order",
    "transposed": "transpose order",
    "shape": "shape axis transpose",
    "axis": "axis",
    "base": "function",
    "factor": "factor constant",
    "offset": "off_by_one constant",
    "summed": "axis reduction",
    "averaged": "axis reduction",
    "changes_": "copy in_place",
    "in_place": "in_place",
    "return": "return indentation",
    "zero_grad": "statement_missing indentation",
    "step": "statement_missing statement_order indentation call",
    "backward": "statement_missing call",
    "update": "indentation arguments",
    "new_optimiser": "indentation",
    "row_order": "direction",
    "activation": "layer function",
    "registered": "parameter",
    "_mode": "statement_missing indentation",
    "_init": "statement_missing",
    "broadcast": "shape extra",
    "sizes": "constant order name",
}


def budget(checks: Checks, check: ExerciseCheck, result: ExerciseResult) -> float:
    """Beside a named cause there is less: the student has an explanation, which also says what to try first."""
    tries = check.spec.search_budget * checks.limits.fault_search
    return min(tries, 20 + tries / 10) if result.mistake else tries


@dataclass
class _Start:
    """The answer with some edits, or with none, from which one more is tried."""

    path: Path
    case: int
    """One that still fails."""
    gain: float = 0
    """How much the last of those edits has mended."""
    share: float = 0
    is_glancing: bool = False
    tried: int = 0
    is_exhausted: bool = False
    further: dict[str, "_Start"] = field(default_factory=dict)

    def turns(self, weight: float) -> Iterator[tuple[float, "_Start"]]:
        """When each start is due. One with more edits stays behind, lest a needless edit become part of a repair."""
        if not self.is_exhausted:
            yield weight * (self.tried + 30), self
        best = sorted(self.further.values(), key=lambda own: -own.gain)[:_STARTS_FOLLOWED]
        for place, own in enumerate(best if len(self.path) < _MOST_EDITS - 1 else ()):
            yield from own.turns(weight * (2 + 2 * place))


class EditSearch:
    def __init__(self, runner: Runner, checks: Checks, check: ExerciseCheck, result: ExerciseResult) -> None:
        self._spec, self._budget = check.spec, budget(checks, check, result)
        self._wanted = 1 if result.mistake else 2
        """A second repair may pass the hidden cases where the first does not."""
        self._most_lines = 10 * LEAST_LINES if result.status == "limit" else MOST_LINES
        self._lines: dict[int, int] = {}
        """By case, how many an edit may run: a few times what the answer itself does."""
        self._unedited: dict[int, float] = {}
        self.failing_case: int | None = None
        """The simplest public one, once it is known."""
        names = [own.id for own in checks.exercises]
        subject = {
            "earlier": names[: names.index(check.id)],
            "right": [name for name in result.uses if name not in check.spec.uses],
            "others": list(check.spec.uses),
            "leads": _leads(checks, check, result),
        }
        self._attempts = Attempts(runner, check, "autograder.runner.editing", name=check.id, subject=subject)

    def on_public_cases(self) -> list[tuple[Path, Repair]]:
        """Edits that pass them all, the likeliest first."""
        self.failing_case = self._first_failing((), self._attempts.public)
        if self.failing_case is None:
            return []
        root = _Start((), self.failing_case)
        paths: list[Path] = []
        while not paths and self._attempts.work < self._budget and (turns := list(root.turns(1))):
            paths = self._go_on(min(turns, key=lambda turn: turn[0])[1])
        return [(path, Repair.model_validate(self._attempts.ask(paths=[path])[0])) for path in paths]

    def passes_hidden_cases(self, path: Path) -> bool:
        hidden = self._attempts.hidden
        return not hidden or min(self._shares(path, hidden, MOST_LINES)) == 1

    def _go_on(self, start: _Start) -> list[Path]:
        """Tries the next few edits from there. Returns those that pass, and notes those that mend a part."""
        attempts, case = self._attempts, start.case
        if not start.tried:
            self._measure(start)
        # Most repairs come early, and a round trip costs several tries.
        size = min(start.tried + 6, max(self._spec.search_budget // 20, 6))
        paths = [(*start.path, number) for number in range(start.tried, start.tried + size)]
        names = self._observe(paths, start)
        start.tried, start.is_exhausted = start.tried + len(names), not names
        whole: list[Path] = []
        for path, name in zip(paths, names, strict=False):
            if len(whole) == self._wanted or attempts.work > 1.5 * self._budget:
                break
            if (share := attempts.share(case, name)) < 1:
                if share > start.share:
                    start.further.setdefault(name, _Start(path, case, share - start.share))
                continue
            cases = sorted(attempts.public, key=lambda at: at == case)
            if (failing := self._first_failing(path, cases)) is None:
                whole.append(path)
            elif self._share_unedited(failing) < 1:
                start.further[str(path)] = _Start(path, failing, 1 + cases.index(failing))
        return whole

    def _measure(self, start: _Start) -> None:
        """A glance is used if it shows that something is wrong."""
        start.share = self._share_unedited(start.case)
        if not start.path and not self._spec.glance:
            return
        for start.is_glancing in [True, False] if self._spec.glance else [False]:
            start.share = self._attempts.share(start.case, "".join(self._observe([start.path], start)))
            if start.share < 1:
                return

    def _observe(self, paths: list[Path], start: _Start) -> list[str]:
        (tried,) = self._attempts.run(
            [start.case], glancing=start.is_glancing, paths=paths, most_lines=self._lines[start.case]
        )
        return [name for name, _ in tried.outcomes[: len(paths)]]

    def _first_failing(self, path: Path, cases: Sequence[int]) -> int | None:
        """Most versions that fail do so early, and some cases take long."""
        for chunk in filter(None, (cases[:1], cases[1:4], cases[4:])):
            for case, share in zip(chunk, self._shares(path, chunk, self._most_lines), strict=True):
                if share < 1:
                    return case
        return None

    def _share_unedited(self, case: int) -> float:
        if case not in self._unedited:
            self._shares((), [case], self._most_lines)
        return self._unedited[case]

    def _shares(self, path: Path, cases: Sequence[int], most_lines: int) -> list[float]:
        found = self._attempts.run(cases, paths=[path], most_lines=most_lines)
        shares = self._attempts.shares(cases, found)
        for case, tried, share in zip(cases, found, shares, strict=True) if not path else ():
            lines = sum(count for _, count in tried.outcomes[:1])
            self._unedited[case] = share
            self._lines[case] = max(LEAST_LINES, 5 * lines * (lines < most_lines))
        return shares


def _leads(checks: Checks, check: ExerciseCheck, result: ExerciseResult) -> dict[str, object]:
    """The fields of `autograder.runner.editable.Leads`."""
    inputs = [own for case in check.spec.all_cases() if not case.hidden for own in case.inputs()]
    causes = [slips for part, slips in _LIKELY.items() if part in (result.mistake or "")]
    return {
        "given": given_lines(checks, check),
        "numeric": any(isinstance(own, np.ndarray | float) for own in inputs),
        "words": list(dict.fromkeys(own for own in inputs if isinstance(own, str) and len(own) < 30))[:6],
        "likely": " ".join(causes).split(),
        "raised": [frame.line for own in result.details for frame in getattr(own, "frames", ())],
    }


def given_lines(checks: Checks, check: ExerciseCheck) -> list[str]:
    """Of the stub, and the sheet's simple statements at the top level."""
    lines = [line.strip() for line in check.scaffold.split("\n") if "NotImplemented" not in line]
    return lines + [line for cell in checks.setup.values() for line in cell.split("\n") if line[:1].strip()]
