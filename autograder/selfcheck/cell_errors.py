"""Notes which of IPython's cells ended in an error, and where. The namespace alone does not show that."""

import sys
import traceback
from dataclasses import dataclass
from typing import Any

from autograder.runner import failures


@dataclass(frozen=True)
class CellError:
    failure: failures.Failure
    line: int
    """Of the cell, at which it ended. 0 if none of it ran."""
    identities: dict[str, int]
    """Of the object that each name held just then."""


by_cell: dict[int, CellError] = {}
"""By the cell's number in IPython's history."""


def running_shell() -> Any:
    """IPython's, or None outside it."""
    get_ipython = getattr(sys.modules.get("IPython"), "get_ipython", None)
    return get_ipython and get_ipython()


def watch_cells() -> None:
    if shell := running_shell():
        _note(shell.last_execution_result)
        shell.events.register("post_run_cell", _note)


def _note(result: Any) -> None:
    if result is None or result.success or not result.info.store_history:
        return
    error, namespace = result.error_before_exec or result.error_in_exec, running_shell().user_global_ns
    lines = (line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_globals is namespace)
    identities = {name: id(value) for name, value in namespace.items()}
    by_cell[result.execution_count] = CellError(
        failures.describe(error, namespace), next(lines, 0), identities
    )
