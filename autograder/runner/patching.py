"""Watching calls into libraries for the length of one probe."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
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


def resolve(path: str) -> tuple[Any, str] | None:
    """The owner and attribute that a dotted path names, among the modules that are imported already."""
    parts = path.split(".")
    owner: Any = sys.modules.get(parts[0])
    for part in parts[1:-1]:
        owner = getattr(owner, "__dict__", {}).get(part)
    return (owner, parts[-1]) if hasattr(owner, parts[-1]) else None


@contextmanager
def recording_calls(paths: Sequence[str], namespace: dict[str, Any]) -> Iterator[list[str]]:
    """Yields the list of those paths that get called, also under a name that the student imported."""
    called: list[str] = []
    targets = [(path, *target) for path in paths if (target := resolve(path))]
    wrappers = {}
    with ExitStack() as patches:
        for path, owner, name in targets:
            original = getattr(owner, name)
            wrapper = noticing(original, partial(_record, called, path))
            wrappers[id(original)] = wrapper
            patches.enter_context(replaced(owner, name, wrapper))
        for name, value in list(namespace.items()):
            if id(value) in wrappers:
                patches.callback(namespace.__setitem__, name, value)
                namespace[name] = wrappers[id(value)]
        yield called


def _record(called: list[str], path: str, /, *args: Any, **kwargs: Any) -> None:
    if path not in called:
        called.append(path)
