"""Reports an error in an assignment's source at the author's own line."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.errors import AuthorError, UsageError
from autograder.exercises.data import among_data


@contextmanager
def authors_fault(folder: Path, subject: str) -> Iterator[None]:
    """For running the author's code. An error points to their line, in place of a traceback through ours."""
    try:
        with among_data(folder):
            yield
    except Exception as error:
        own = [
            frame
            for frame in traceback.extract_tb(error.__traceback__)
            if Path(frame.filename).parent == folder
        ]
        where = f"{own[-1].filename}, line {own[-1].lineno}" if own else str(folder)
        what = str(error) if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"
        raise AuthorError(f"{where}: {subject}: {what}") from error
