"""Watching calls into libraries for the length of one probe."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def replaced(owner: Any, name: str, replacement: Any) -> Iterator[None]:
    own = vars(owner).get(name)
    setattr(owner, name, replacement)
    try:
        yield
    finally:
        if own is None:
            delattr(owner, name)
        else:
            setattr(owner, name, own)


def noticing(function: Callable[..., Any], notice: Callable[..., None]) -> Callable[..., Any]:
    def noticed(*args: Any, **kwargs: Any) -> Any:
        notice(*args, **kwargs)
        return function(*args, **kwargs)

    return noticed
