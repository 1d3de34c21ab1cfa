"""Lets nbgrader's own commands hand out, grade and return our assignments. See docs/nbgrader.md."""

import os
import shutil
import sysconfig
from typing import Any

__all__ = ["enable"]

CONFIG_LINE = "from autograder.nbgrader import enable; enable()"
_enabled = False


def enable() -> None:
    """Call this in nbgrader_config.py. Ordinary notebooks keep their kernel, which is confined."""
    global _enabled
    from autograder.nbgrader.autograde import Autograde
    from autograder.nbgrader.export import CsvExportPlugin
    from autograder.nbgrader.feedback import GenerateFeedback
    from autograder.nbgrader.generate import GenerateAssignment, GenerateSolution
    from autograder.nbgrader.validate import Validator

    for ours in (
        GenerateAssignment,
        GenerateSolution,
        Validator,
        Autograde,
        GenerateFeedback,
        CsvExportPlugin,
    ):
        _substitute(ours)
    # nbgrader runs alembic to create a gradebook, and finds it only in an activated environment.
    if shutil.which("alembic") is None:
        os.environ["PATH"] = os.pathsep.join([*os.get_exec_path(), sysconfig.get_path("scripts")])
    _enabled = True


def is_enabled() -> bool:
    return _enabled


def _substitute(ours: Any) -> None:
    """Whoever creates nbgrader's class gets our subclass: its commands, formgrader and a course's scripts.

    nbgrader has no setting for these classes, and its preprocessors come too late: by then it has already
    given up on a renamed or damaged notebook.
    """
    stock = ours.__base__

    def create(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
        return super(stock, cls).__new__(ours if cls is stock else cls, *args, **kwargs)

    stock.__new__ = staticmethod(create)
