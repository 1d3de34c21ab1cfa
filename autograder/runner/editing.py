"""A probe around another probe, which runs it with small edits in the student's code.

An edit is named by its number in a list that is the same whenever the code is.
"""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import takewhile
from typing import Any

from autograder.runner.attempts import Attempts
from autograder.runner.editable import Editable, Leads, Path
from autograder.runner.probing import Call
from autograder.runner.recipes import Recipe
from autograder.runner.sources import function_sources
from autograder.runner.states import Candidates


class _Subject:
    def __init__(
        self, call: Call, name: str, earlier: list[str], right: list[str], others: list[str], leads: Any
    ) -> None:
        self._answer: Callable[[], Any] = lambda: call.answer
        if isinstance(call.answer, Candidates):
            recipe = Recipe(name, *call.answer.making(earlier))
            sources, self._answer = recipe.sources, recipe.value
        else:
            sources = function_sources(call.answer, call.namespace, right, others)
        self.code = Editable(sources, Leads(**leads))
        self.attempts = Attempts(self.code.files)

    def change(self, path: Path, undo: ExitStack) -> Callable[[], Any]:
        self.code.apply(path, undo)
        return self._answer


_subjects: dict[str, tuple[str, _Subject]] = {}


def observe(
    call: Call,
    name: str,
    search: str,
    subject: dict[str, Any],
    paths: list[Path],
    probe: str = "",
    options: dict[str, Any] | None = None,
    most_lines: int = 0,
) -> dict[str, Any]:
    """Tries the paths for as long as they exist or, without a `probe`, describes the one.

    Requests with the same `search` are about the same code, which is then read only once.
    """
    if name not in _subjects or _subjects[name][0] != search:
        _subjects[name] = search, _Subject(call, name, **subject)
    own = _subjects[name][1]
    if not probe:
        return own.code.describe(paths[0])
    changes = (partial(own.change, path) for path in takewhile(own.code.has, paths))
    return own.attempts.run(changes, call, call.originals, probe, options, most_lines)
