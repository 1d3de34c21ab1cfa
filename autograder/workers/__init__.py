"""Executors, which run the engine on many submissions at once. Batch grading, nbgrader and LTI use them."""

from collections.abc import Iterable
from pathlib import Path

from autograder.config import Config
from autograder.errors import UsageError
from autograder.workers.executor import Executor, Setup

__all__ = ["Executor", "open_executor"]


def open_executor(
    config: Config,
    *,
    protect: Iterable[Path],
    assignment: str | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    trusted: bool = False,
    preload: Iterable[str] = (),
) -> Executor:
    """Returns at once and warms up in the background, so open it first and have it `compute` the checks.

    With `assignment`, it grades no other.
    `protect` names what student code must not read. `jobs` defaults to the processors that we may use.
    `cluster` is a Dask scheduler's address. `trusted` runs student code without the sandbox.
    `preload` names the modules that the jobs' `finish` needs, so that workers import them once for all.
    """
    paths = tuple(str(path.resolve()) for path in protect)
    setup = Setup(tuple(config.libraries_for(assignment)), config.limits, paths, trusted, tuple(preload))
    if cluster is None:
        from autograder.workers.local import LocalExecutor

        return LocalExecutor(setup, jobs)
    try:
        from autograder.workers.cluster import ClusterExecutor
    except ModuleNotFoundError as error:
        raise UsageError("Grading on a cluster needs Dask: install sigmagrade[cluster].") from error
    return ClusterExecutor(setup, cluster)
