"""What the frozen checks of code share: groups of cases, known mistakes and forbidden functions."""

import pkgutil
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from importlib.util import find_spec
from typing import Any

from autograder.checks.protocol import Case, Request, Spec
from autograder.results import Data, Message, Text


class Group(Data):
    name: Text | Message
    weight: float = 1
    edge: bool = False
    """Earns credit only beside an ordinary group, since a trivial answer could pass it."""


class KnownMistake(Data):
    id: str
    text: Text
    credit: float | None = None
    """The share of the points that the author gives it, in place of what its cases would earn."""
    outputs: list[Any]
    """For each case, in the form that its kind compares. None where the mistake raises."""


class CodeSpec(Spec):
    is_code = True

    parameters: list[str]
    groups: list[Group]
    cases: Sequence[Case]
    mistakes: Sequence[KnownMistake] = []
    forbid: list[str] = []

    @property
    def expects(self) -> str:
        return "autograder.runner.answers:FUNCTION"

    def all_cases(self) -> Sequence[Case]:
        return self.cases

    def request(self, indices: Sequence[int], seconds: float) -> Request:
        inputs = [self.cases[index].inputs() for index in indices]
        return Request(inputs, self.probe_options(indices, seconds), self.forbid)

    def probe_options(self, indices: Sequence[int], seconds: float) -> dict[str, Any]:
        return {}

    def texts(self) -> Iterator[tuple[str, Text]]:
        yield from ((f"the mistake {known.id}", known.text) for known in self.mistakes)
        for name in (group.name for group in self.groups):
            if isinstance(name, dict):
                yield f"the group {next(iter(name.values()))!r}", name

    def faults(self) -> Iterator[str]:
        for path in self.forbid:
            if not _exists(path) and not _is_of_an_absent_library(path):
                yield f"forbid names {path}, which does not exist, so it forbids nothing."


def _is_of_an_absent_library(path: str) -> bool:
    """Another machine may have it. A misspelling of a usual one is none."""
    library = path.partition(".")[0]
    return not find_spec(library) and not get_close_matches(
        library, ["numpy", "scipy", "torch", "pandas", "math", "np"]
    )


def _exists(path: str) -> bool:
    try:
        return callable(pkgutil.resolve_name(path))
    except (ImportError, AttributeError, ValueError):
        return False
