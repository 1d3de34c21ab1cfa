"""Has a runner try changed versions of one answer, and says how far each gets. See `autograder.runner.attempts`."""

import os
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from autograder.checks.observations import Count, Observation, Words
from autograder.checks.protocol import Request
from autograder.engine.checks import ExerciseCheck, probe_of
from autograder.engine.replies import Runner
from autograder.results import Data, Excerpt

LEAST_LINES, MOST_LINES = 3000, 300_000
_LINES_IN_A_TRY = 500
"""So many lines of the student's count as much work as one more try."""
_WORK_OF_A_GLANCE = 0.25


class Abandoned(Exception):
    """The process ended, or its reply made no sense."""


class Place(Excerpt):
    slip: Words


class Repair(Data):
    places: list[Place] = Field(max_length=10)
    repair: Words = ""
    """The edit, for staff."""


class Tried(Data):
    seen: dict[str, Observation]
    outcomes: list[tuple[Words, Count]]
    trace: Any = None


class Attempts:
    """`probe` is the module that changes the code, and `subject` tells it which."""

    def __init__(self, runner: Runner, check: ExerciseCheck, probe: str, **subject: Any) -> None:
        self._runner, self._check, self._probe = runner, check, probe
        self._options = subject | {"search": os.urandom(8).hex()}
        self._seen: dict[str, Observation] = {}
        self._shares: dict[tuple[int, str], float] = {}
        cases = check.spec.all_cases()
        self.public = check.spec.simplest_first([at for at, case in enumerate(cases) if not case.hidden])
        self.hidden = [at for at, case in enumerate(cases) if case.hidden]
        self.work = 0.0
        """So far, in tries."""

    def ask(self, inputs: list[list[Any]] | None = None, **options: Any) -> list[Any]:
        request = Request(inputs or [[]], self._options | options, probe=self._probe)
        seen = self._runner.observe(self._check, request, False)
        if len(seen) != len(request.inputs) or not all(own.finished for own in seen):
            raise Abandoned
        return [own.value for own in seen]

    def run(
        self, cases: Sequence[int], *, glancing: bool = False, extra: Sequence[Any] = (), **options: Any
    ) -> list[Tried]:
        """With `extra`, each case's input is its arguments and its entry there."""
        spec = self._check.spec
        own = spec.request(cases, self._check.seconds)
        inputs = [list(pair) for pair in zip(own.inputs, extra, strict=True)] if extra else own.inputs
        inner = own.options | (spec.glance if glancing else {})
        found = list(
            map(Tried.model_validate, self.ask(inputs, probe=probe_of(spec), options=inner, **options))
        )
        for tried in found:
            self._seen |= tried.seen
            self.work += max(len(tried.outcomes), 1) * (_WORK_OF_A_GLANCE if glancing else 1)
            self.work += sum(lines for _, lines in tried.outcomes) / _LINES_IN_A_TRY
        return found

    def share(self, case: int, name: str) -> float:
        """How much of this case the observation of this name has right, from 0 to 1."""
        if (case, name) not in self._shares:
            seen = self._seen.get(name)
            self._shares[case, name] = 0.0 if seen is None else self._check.spec.progress(case, seen)
        return self._shares[case, name]

    def shares(self, cases: Sequence[int], found: Sequence[Tried]) -> list[float]:
        """Of one version on several cases."""
        pairs = zip(cases, found, strict=True)
        return [self.share(case, tried.outcomes[0][0]) if tried.outcomes else 0.0 for case, tried in pairs]
