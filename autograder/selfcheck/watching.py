"""Waits for the student to save."""

from collections.abc import Iterator
from pathlib import Path

from watchfiles import watch

from autograder.engine.released import CHECKS_NAME
from autograder.selfcheck.files import code_files
from autograder.selfcheck.release import stamp

_QUIET_MILLISECONDS = 20
"""An editor may save in several steps."""
_LOOK_MILLISECONDS = 400
"""Network drives, and folders shared with a container or WSL, may send no events at all."""


def saves(folder: Path) -> Iterator[None]:
    """Yields at once, and then whenever the folder's code has changed since the last time."""
    seen = _stamps(folder)
    yield
    events = watch(
        folder,
        watch_filter=None,
        recursive=False,
        step=_QUIET_MILLISECONDS,
        debounce=_LOOK_MILLISECONDS,
        rust_timeout=_LOOK_MILLISECONDS,
        yield_on_timeout=True,
    )
    while True:
        if (now := _stamps(folder)) != seen:
            seen = now
            yield
        next(events)


def _stamps(folder: Path) -> dict[Path, object]:
    paths = [*code_files(folder), folder / CHECKS_NAME] if folder.is_dir() else []
    return {path: stamp(path) for path in paths}
