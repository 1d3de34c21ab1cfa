"""Finds a faulty statement that no small edit mends, by comparing intermediate values with those of the solutions.

A statement is suspect if all that goes into it is something that a solution computes too. It is at fault if the
answer passes once a solution's value takes the place of what comes out. The solutions run in processes of their
own. The possible marks are fixed before any of their values reaches the student's process, so all that code in
there can choose is which of those few marks is shown.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, islice, product
from typing import Any

import numpy as np
from pydantic import Field, TypeAdapter

from autograder.checks.observations import Count
from autograder.engine.attempts import LEAST_LINES, Abandoned, Attempts, Place, Repair
from autograder.engine.checks import Checks, ExerciseCheck
from autograder.engine.edit_search import given_lines
from autograder.engine.memo import Memo
from autograder.engine.replies import OpenSolution, Runner
from autograder.results import Data, ExerciseResult
from autograder.runner.tracing import MOST_EVALUATIONS, signature

Signature = tuple[tuple[int, ...], float, float] | bool
"""See `autograder.runner.tracing.signature`."""

_TRACING = "autograder.runner.tracing"
_MOST_LINES = 10 * LEAST_LINES
_CASES_COMPARED = 4
_MOST_SUSPECTS, _MOST_PARTS, _MOST_TRIES = 4, 4, 100
_MOST_IN_PAIRS = 6


class _Step(Data):
    reads: list[list[Count]]
    parts: list[Count] = Field(min_length=1)
    is_all: bool
    body: Count | None


_STEPS, _PLACES = TypeAdapter(list[_Step]), TypeAdapter(list[Place])
_TRACE = TypeAdapter(list[list[Signature]])


@dataclass(frozen=True, eq=False)
class _Value:
    """What one expression of a solution gives. For each case, there is an entry for each time that it is evaluated."""

    signatures: list[list[Signature]]
    entries: list[list[Any]]


Substitution = dict[int, _Value]
_solutions: Memo[list[_Value]] = Memo(200)


def _negated(value: _Value) -> _Value:
    def is_signed(entry: Any) -> bool:
        return isinstance(entry, float) or (isinstance(entry, np.ndarray) and entry.dtype.kind == "f")

    if not all(is_signed(entry) for case in value.entries for entry in case):
        return value
    entries = [[-entry for entry in case] for case in value.entries]
    return _Value([list(map(signature, case)) for case in entries], entries)


def _values_of_solutions(checks: Checks, check: ExerciseCheck, open_solution: OpenSolution) -> list[_Value]:
    key = checks.digest, check.id
    if (known := _solutions.get(key)) is not None:
        return known
    cases = range(len(check.spec.all_cases()))
    values: dict[str, _Value] = {}
    for source in checks.solutions[check.id]:
        with open_solution(source) as runner:
            attempts = Attempts(runner, check, _TRACING, subject={"right": [], "given": []})
            found = attempts.run(
                cases, extra=[[[]] for _ in cases], most_lines=10 * _MOST_LINES, record="values"
            )
        for site in zip(*(tried.trace for tried in found), strict=True):
            value = _Value(*([[pair[part] for pair in case] for case in site] for part in (0, 1)))
            values.setdefault(repr(value.signatures), value)
    # A right answer may take a minus sign in at another point than the solutions do.
    for value in map(_negated, list(values.values())):
        values.setdefault(repr(value.signatures), value)
    if checks.digest:
        _solutions.put(key, list(values.values()))
    return list(values.values())


def _signatures_in(values: list[_Value], case: int) -> list[Signature]:
    """Those of the values that are numbers, and of the lengths of their axes."""
    known = [own for value in values for own in value.signatures[case] if isinstance(own, tuple)]
    lengths = {length for own in known for length in own[0]}
    return [*known, *(((), 2.0 * length, 2.0 * length) for length in lengths)]


class SubstitutionSearch:
    """Making one chooses the marks. Only `on_public_cases` lets values of the solutions in."""

    def __init__(
        self,
        runner: Runner,
        checks: Checks,
        check: ExerciseCheck,
        result: ExerciseResult,
        failing_case: int,
        opening: OpenSolution,
    ) -> None:
        subject = {"right": list(result.uses), "given": given_lines(checks, check)}
        self._attempts = attempts = Attempts(runner, check, _TRACING, subject=subject)
        self._suspects: list[list[int]] = []
        """Of each suspect statement, the site of its result, and then sites within it."""
        steps = _STEPS.validate_python(attempts.ask()[0])
        if not steps:
            return
        self._compared = list(dict.fromkeys([failing_case, *attempts.public]))[:_CASES_COMPARED]
        found = attempts.run(
            self._compared, extra=[[[]] for _ in self._compared], most_lines=_MOST_LINES, record="signatures"
        )
        self._traces = [_TRACE.validate_python(tried.trace) for tried in found]
        named = [
            site for step in steps for sites in (step.parts, [step.body or 0], *step.reads) for site in sites
        ]
        if max(named) >= min(map(len, self._traces)):
            raise Abandoned
        self._values = _values_of_solutions(checks, check, opening)
        self._known = [_signatures_in(self._values, case) for case in self._compared]
        self._vague = {step.parts[0] for step in steps if step.is_all and not result.mistake}
        """To mark all that a function does says nothing, unless it stands beside a cause."""
        suspects = [step for step in steps if all(any(map(self._is_known, own)) for own in step.reads)]
        suspects = [step for step in suspects if self._reads_a_value(step)]
        suspects = [step for step in suspects if step.body is None or self._traces[0][step.body]]
        unknown = [step for step in steps if not self._is_known(step.parts[0])]
        # A value that a solution has too is suspect where it is the last such one: the statement may stop short.
        trace = self._traces[0]
        last_known = [trace[site] for step in unknown for sites in step.reads for site in sites]
        known = [step for step in reversed(suspects) if step not in unknown]
        known.sort(key=lambda step: trace[step.parts[0]] not in last_known)
        suspects = [step for step in suspects if step in unknown] + known
        for step in sorted(suspects[:_MOST_SUSPECTS], key=steps.index):
            within = [site for site in step.parts[1:] if not self._is_known(site)]
            self._suspects.append([step.parts[0], *within[:_MOST_PARTS][::-1]])
        marked = [site for sites in self._suspects for site in sites]
        places = _PLACES.validate_python(attempts.ask(marking=marked)[0]) if marked else []
        self._places = dict(zip(marked, places, strict=False))

    def on_public_cases(self) -> list[tuple[Substitution, Repair]]:
        for whole, *within in self._suspects:
            if found := self._passing({whole: value} for value in self._stand_ins(whole)):
                smaller = ({site: value} for site in within for value in self._stand_ins(site, alike=True))
                options = [self._passing(smaller), None if whole in self._vague else found]
                return [(own, self._repair(own)) for own in options if own]
        unknown = [sites[0] for sites in self._suspects if not self._is_known(sites[0])]
        pairs = (
            dict(zip(sites, values, strict=True))
            for sites in combinations(unknown, 2)
            for values in product(*(self._stand_ins(site, alike=True)[:_MOST_IN_PAIRS] for site in sites))
        )
        return [(found, self._repair(found))] if (found := self._passing(pairs)) else []

    def passes_hidden_cases(self, substitution: Substitution) -> bool:
        return not self._attempts.hidden or min(self._shares(substitution, self._attempts.hidden)) == 1

    def _repair(self, substitution: Substitution) -> Repair:
        return Repair(places=[self._places[site] for site in substitution if site in self._places])

    def _reads_a_value(self, step: _Step) -> bool:
        """Otherwise it only sets a start value or hands one on, and any result would pass in its place."""
        sites = [site for own in step.reads for site in own]
        return any(not _is_blank(own) for trace in self._traces for site in sites for own in trace[site])

    def _is_known(self, site: int) -> bool:
        """Whether each of its values is one that a solution has in that case too, a length, or all zeros."""
        for known, trace in zip(self._known, self._traces, strict=True):
            for own in trace[site][:MOST_EVALUATIONS]:
                if not _is_blank(own) and not any(_is_same(own, other) for other in known):
                    return False
        return any(trace[site] for trace in self._traces)

    def _stand_ins(self, site: int, alike: bool = False) -> list[_Value]:
        """The solutions' values that could take its place, first those of its shape that are most like it.

        With `alike`, only those, and only if the answer does not compute them anywhere.
        """
        case, own = self._compared[0], self._traces[0][site]

        def is_alike(value: _Value) -> bool:
            return not own or list(map(_shape, own)) == list(map(_shape, value.signatures[case]))

        def is_present(value: _Value) -> bool:
            first = value.signatures[case][0]
            sizes = (seen[2] for sites in self._traces[0] for seen in sites if isinstance(seen, tuple))
            return isinstance(first, tuple) and any(math.isclose(size, first[2]) for size in sizes)

        usable = [
            value
            for value in self._values
            if max(len(own), 1) <= len(value.entries[case]) <= MOST_EVALUATIONS
            and all(entry is not None for entry in value.entries[case])
            and (not alike or (is_alike(value) and not is_present(value)))
        ]
        return sorted(usable, key=lambda value: (not is_alike(value), _distance(own, value.signatures[case])))

    def _passing(self, substitutions: Iterator[Substitution]) -> Substitution | None:
        if not (batch := list(islice(substitutions, _MOST_TRIES))):
            return None
        case = self._compared[0]
        (tried,) = self._attempts.run(
            [case], extra=[[_replacing(own, case) for own in batch]], most_lines=_MOST_LINES
        )
        outcomes = zip(batch, tried.outcomes, strict=False)
        hopeful = (own for own, (name, _) in outcomes if self._attempts.share(case, name) == 1)
        return next(
            (own for own in islice(hopeful, 3) if min(self._shares(own, self._attempts.public)) == 1), None
        )

    def _shares(self, substitution: Substitution, cases: Sequence[int]) -> list[float]:
        extra = [[_replacing(substitution, case)] for case in cases]
        return self._attempts.shares(cases, self._attempts.run(cases, extra=extra, most_lines=_MOST_LINES))


def _replacing(substitution: Substitution, case: int) -> list[Any]:
    return [[site, value.entries[case]] for site, value in substitution.items()]


def _is_blank(signature: Signature) -> bool:
    """No computed value, or an array that is empty or all zeros."""
    return signature if isinstance(signature, bool) else bool(signature[0]) and not signature[2]


def _shape(signature: Signature) -> object:
    return signature[0] if isinstance(signature, tuple) else signature


def _distance(own: list[Signature], other: list[Signature]) -> float:
    """0 if one is a positive multiple of the other."""
    means = [each[1] / (each[2] or 1) for each in (*own[:1], *other[:1]) if isinstance(each, tuple)]
    return max(means) - min(means) if means else 0.0


def _is_same(own: Signature, other: Any) -> bool:
    if not isinstance(own, tuple) or own[0] != other[0]:
        return False
    return max(abs(own[1] - other[1]), abs(own[2] - other[2])) <= 1e-6 * other[2]
