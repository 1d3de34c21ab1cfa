"""The released folder: its checks, and the language that the student reads them in."""

import difflib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from autograder.engine.checks import Checks
from autograder.engine.released import CHECKS_NAME, read_checks
from autograder.errors import UsageError
from autograder.results import LANGUAGES, Language, Message, say

LANGUAGE_VARIABLE = "AUTOGRADER_LANG"
_SEARCH_SHARE = 0.4


@dataclass(frozen=True)
class Release:
    folder: Path
    checks: Checks
    language: Language

    @property
    def exercises(self) -> list[str]:
        return [check.id for check in self.checks.exercises]

    def require_exercises(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.exercises:
                raise refusal(self._no_such_exercise(name), self.language)

    def _no_such_exercise(self, name: str) -> Message:
        if near := difflib.get_close_matches(name, self.exercises, n=1):
            return say("check-near-exercise", name=name, near=near[0])
        return say("check-no-exercise", name=name, known=", ".join(self.exercises))


def open_release(folder: Path, language: str | None = None) -> Release:
    """The language is the one given, or else that of the environment variable, or else the course's."""
    chosen, path = _chosen_language(language), folder.absolute() / CHECKS_NAME
    if not path.is_file():
        raise refusal(say("check-no-release", folder=str(path.parent)), chosen or "en")
    checks = _read(path, chosen, stamp(path))
    return Release(path.parent, checks, chosen or checks.language)


def refusal(message: Message, language: Language) -> UsageError:
    from autograder.report.text import message_text

    return UsageError(message_text(message, language))


def stamp(path: Path) -> tuple[int, int] | None:
    """Changes whenever the file is saved."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _chosen_language(given: str | None) -> Language | None:
    if not (given := given or os.environ.get(LANGUAGE_VARIABLE)):
        return None
    for language in LANGUAGES:
        if language == given.strip().lower():
            return language
    raise refusal(say("check-language", language=given), "en")


@lru_cache(maxsize=4)
def _read(path: Path, language: Language | None, version: object) -> Checks:
    checks = read_checks(path, language)
    # Somebody is waiting for a self-check, so it searches less long for a faulty line.
    limits = checks.limits.model_copy(update={"fault_search": checks.limits.fault_search * _SEARCH_SHARE})
    return checks.model_copy(update={"limits": limits})
