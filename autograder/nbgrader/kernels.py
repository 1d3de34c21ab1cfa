"""Confines the kernel that runs a student's ordinary notebook, so that it cannot reach solutions or grades."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from logging import Logger
from pathlib import Path
from typing import Any

from jupyter_core import paths as jupyter_paths
from nbformat import NotebookNode
from nbgrader.coursedir import CourseDirectory

from autograder.errors import UsageError
from autograder.nbgrader.folders import private_paths
from autograder.nbgrader.origin import origins_in
from autograder.nbgrader.settings import Sigmagrade
from autograder.sandbox import sandbox_problem, scratch

ManagerClass = type[Any]
_REFUSAL = re.compile(r"Permission denied|Operation not permitted|\[Errno (?:1|13)\]")


@contextmanager
def confined_kernels(
    coursedir: CourseDirectory, settings: Sigmagrade, folder: Path
) -> Iterator[Callable[[ManagerClass], ManagerClass]]:
    """Gives a function that turns a class of kernel managers into one whose kernels can write only in `folder`."""
    if not is_confining(settings):
        yield lambda manager: manager
        return
    from autograder.sandbox.programs import confined_command

    private = scratch.new_path()
    private.mkdir(0o700)
    protect = [
        *private_paths(coursedir, settings.config),
        *_courses(Path(coursedir.root, coursedir.source_directory), coursedir.root),
    ]
    protect += map(Path, [*jupyter_paths.jupyter_config_path(), jupyter_paths.jupyter_runtime_dir()])
    readable, writable = (
        [Path(coursedir.root) / Path(path).expanduser() for path in paths]
        for paths in (settings.readable, settings.writable)
    )

    def confine(manager: ManagerClass) -> ManagerClass:
        class Confined(manager):
            def __init__(self, **options: Any) -> None:
                super().__init__(**options)
                self.connection_file = str(private / f"kernel-{os.urandom(4).hex()}.json")

            def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
                command = super().format_kernel_cmd(extra_arguments)
                needed = [*readable, Path(self.kernel_spec.resource_dir)]
                return confined_command(
                    command, private, protect=protect, readable=needed, writable=[folder, *writable]
                )

        return Confined

    try:
        yield confine
    finally:
        scratch.remove(private)


def was_refused(notebook: NotebookNode) -> bool:
    """Whether its outputs tell of something that the confinement may have kept it from doing."""
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", ()))
    return any(_REFUSAL.search(f"{output.get('evalue')} {output.get('text')}") for output in outputs)


def is_confining(settings: Sigmagrade) -> bool:
    return settings.sandbox and _has_sandbox(settings.log)


@cache
def _has_sandbox(log: Logger) -> bool:
    if problem := sandbox_problem():
        log.warning("Ordinary notebooks run with your own rights, since %s.", problem)
    return not problem


def _courses(source: Path, root: str) -> Iterator[Path]:
    """The sigmagrade courses that any assignment comes from."""
    for assignment in source.glob("*/"):
        with suppress(UsageError):
            yield from (Path(root, origin.course) for origin in origins_in(assignment).values())
