"""A probe around another probe, which reports the values inside the student's functions, or replaces some."""

import ast
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np

from autograder.edits.sites import TRACER, Site, Step, steps_in, traced
from autograder.runner.attempts import Attempts
from autograder.runner.probing import Call
from autograder.runner.sources import Source, function_sources
from autograder.values.encoding import snapshot
from autograder.values.native import native

MOST_SITES = 400
MOST_EVALUATIONS = 24
_MOST_ELEMENTS = 20_000
_LARGEST = 1e100


class _Tracer:
    """The traced code calls it."""

    def __init__(self) -> None:
        self.replacements: dict[int, deque[Any]] = {}
        self.seen: dict[int, list[Any]] = {}
        self.record: Callable[[Any], Any] | None = None

    def has(self, site: int) -> bool:
        return site in self.replacements

    def given(self, site: int) -> Any:
        return native(self.replacements[site].popleft())

    def saw(self, site: int, value: Any) -> Any:
        if self.record and len(own := self.seen.setdefault(site, [])) <= MOST_EVALUATIONS:
            own.append(self.record(value))
        return value


def signature(value: Any) -> tuple[tuple[int, ...], float, float] | bool:
    """Of numbers: their shape, a weighted sum, and their size. Otherwise, whether it is no computed value at all."""
    if value is None or isinstance(value, str | ModuleType) or callable(value):
        return True
    with suppress(Exception):
        array = np.asarray(value.detach() if hasattr(value, "detach") else value)
        if array.dtype.kind in "biuf" and array.size <= _MOST_ELEMENTS:
            numbers = np.fmax(np.fmin(array.ravel(), _LARGEST, dtype=float), -_LARGEST)
            weights = 2 + np.sin(np.arange(numbers.size))
            return array.shape, float(numbers @ weights), float(abs(numbers) @ weights)
    return False


def _with_value(value: Any) -> Any:
    found = signature(value)
    is_plain = isinstance(found, tuple) or (
        isinstance(value, tuple | list) and all(isinstance(signature(own), tuple) for own in value)
    )
    return found, snapshot(value) if is_plain else None


class _Subject:
    def __init__(self, call: Call, right: list[str], given: list[str]) -> None:
        self.tracer, self._given = _Tracer(), set(given)
        self._sources = function_sources(call.answer, call.namespace, right, [])
        helpers = {getattr(source.node, "name", "") for source in self._sources}
        self.sites: list[tuple[Source, Site]] = []
        self._steps: list[tuple[Source, Step]] = []
        self._code = []
        # A helper's fault shows in its caller too, so helpers come first.
        for source in reversed(self._sources):
            if isinstance(source.node, ast.FunctionDef):
                sites, steps = steps_in(source.node, helpers, len(self.sites))
                self.sites += [(source, site) for site in sites]
                self._steps += [(source, step) for step in steps]
                with traced(sites):
                    self._code.append((source, source.compiled()))
        self.attempts = Attempts({source.file for source in self._sources})

    def outline(self) -> list[dict[str, Any]]:
        return [
            vars(step) | {"is_all": len(self._steps) == 1 and step.is_all}
            for source, step in self._steps
            if source.line(step.line).strip() not in self._given and len(self.sites) <= MOST_SITES
        ]

    def change(self, call: Call, replacements: list[Any], undo: ExitStack) -> Callable[[], Any]:
        self.tracer.replacements = {site: deque(values) for site, values in replacements}
        for source, code in self._code:
            source.namespace[TRACER] = self.tracer
            source.run_as(code, undo)
        return lambda: call.answer


_subjects: dict[str, _Subject] = {}


def observe(
    call: Call,
    search: str,
    subject: dict[str, Any],
    probe: str = "",
    options: dict[str, Any] | None = None,
    most_lines: int = 0,
    record: str = "",
    marking: list[int] | None = None,
) -> Any:
    """A case is its arguments, and for each attempt the sites that it replaces, with their values.

    Without a `probe`, the reply is the excerpts that `marking` asks for, or else the outline of the code.
    `search` is as in `autograder.runner.editing`.
    """
    if search not in _subjects:
        _subjects[search] = _Subject(call, **subject)
    own = _subjects[search]
    if marking:
        return [
            source.excerpt(site.place) | {"slip": "value"}
            for source, site in (own.sites[at] for at in marking)
        ]
    if not probe:
        return own.outline()
    args, attempts = call.originals
    own.tracer.seen, own.tracer.record = {}, {"signatures": signature, "values": _with_value}.get(record)
    changes = (partial(own.change, call, replacements) for replacements in attempts)
    reply = own.attempts.run(changes, call, args, probe, options, most_lines)
    return reply | {"trace": [own.tracer.seen.get(at, []) for at in range(len(own.sites))] if record else []}
