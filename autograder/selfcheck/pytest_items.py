"""One pytest item for each exercise."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from autograder.engine.released import CHECKS_NAME
from autograder.errors import UsageError
from autograder.report.text import details_text, message_text
from autograder.results import Result, say
from autograder.selfcheck.files import check_file
from autograder.selfcheck.launching import HeadStart
from autograder.selfcheck.release import open_release


class SelfCheckWarning(UserWarning):
    """A note on the student's file as a whole."""


class Sheet(pytest.File):
    """Its path is the student's file or, for the one that they have worked on, the released checks."""

    def collect(self) -> Iterator[pytest.Item]:
        try:
            self.release = open_release(self.path.parent)
        except UsageError as error:
            raise self.CollectError(str(error)) from None
        for name in self.release.exercises:
            yield Exercise.from_parent(self, name=name)

    @cached_property
    def result(self) -> Result:
        """The file is run once, for all the exercises that were selected."""
        selected = [item.name for item in self.session.items if item.parent is self]
        file = None if self.path.name == CHECKS_NAME else self.path
        with HeadStart(self.release.checks) as launcher:
            result = check_file(self.release, file, launcher, selected)
        for note in result.notes:
            self.warn(SelfCheckWarning(message_text(note, result.language)))
        return result


class Exercise(pytest.Item):
    def runtest(self) -> None:
        assert isinstance(self.parent, Sheet)
        try:
            result = self.parent.result
        except UsageError as error:
            raise _Refused(str(error)) from None
        (exercise,) = (exercise for exercise in result.exercises if exercise.id == self.name)
        self.user_properties += [("status", exercise.status), ("score", exercise.score)]
        if not exercise.is_done:
            status = details_text([say(f"status-{exercise.status}")], result.language)
            raise _Refused(f"{status}: {exercise.feedback}")

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return str(excinfo.value) if excinfo.errisinstance(_Refused) else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class _Refused(Exception):
    pass
