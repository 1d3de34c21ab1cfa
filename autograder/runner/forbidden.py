"""Notices calls to forbidden functions, under whatever name or in whatever container the student keeps them."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from types import CellType, FunctionType, ModuleType
from typing import Any

from autograder.runner.answers import names_in
from autograder.runner.patching import noticing, replaced

_ATOMS = {int, float, complex, str, bytes, bool, type(None)}
_DEPTH = 40


@contextmanager
def recording_calls(paths: Sequence[str], answer: Any) -> Iterator[tuple[Any, list[str]]]:
    """Yields the answer to call, and the list of those dotted paths that get called."""
    called: list[str] = []
    targets = [(path, *target) for path in paths if (target := _resolve(path))]
    with ExitStack() as undo:
        wrappers = {}
        for path, owner, name in targets:
            original = getattr(owner, name)
            wrappers[id(original)] = wrapper = _Watched(original, partial(_record, called, path))
            undo.enter_context(replaced(owner, name, wrapper.call if isinstance(owner, type) else wrapper))
        yield _Substitution(wrappers, undo).within(answer, _DEPTH), called


def _resolve(path: str) -> tuple[Any, str] | None:
    """The owner and attribute that a dotted path names, among the modules that are imported already."""
    parts = path.split(".")
    owner: Any = sys.modules.get(parts[0])
    for part in parts[1:-1]:
        owner = getattr(owner, "__dict__", {}).get(part)
    return (owner, parts[-1]) if hasattr(owner, parts[-1]) else None


def _record(called: list[str], path: str, /, *args: Any, **kwargs: Any) -> None:
    if path not in called:
        called.append(path)


class _Watched:
    """Stands for a function, with its attributes, such as a ufunc's `reduce`."""

    def __init__(self, original: Callable[..., Any], notice: Callable[..., None]) -> None:
        self._original, self.call = original, noticing(original, notice)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.call(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)


def _is_students(function: FunctionType) -> bool:
    """A library's code comes from a file on disk, and the student's from text or from a kernel's cell."""
    return function.__module__ == "__main__" or function.__code__.co_filename.startswith(
        ("<helper", "<cell", "<sub")
    )


class _Substitution:
    """Puts the wrappers wherever an answer can reach an original: in globals, defaults, closures and objects."""

    def __init__(self, wrappers: dict[int, Any], undo: ExitStack) -> None:
        self._wrappers, self._undo = wrappers, undo
        self._seen: dict[int, tuple[Any, Any]] = {}

    def within(self, value: Any, depth: int) -> Any:
        """The value itself, changed in place, or a new one where it cannot be changed."""
        if id(value) in self._wrappers:
            return self._wrappers[id(value)]
        if type(value) in _ATOMS or not depth or not self._wrappers:
            return value
        if id(value) not in self._seen:
            self._seen[id(value)] = value, value
            self._seen[id(value)] = value, self._rebuilt(value, depth - 1)
        return self._seen[id(value)][1]

    def _rebuilt(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind is tuple and not set(map(type, value)) <= _ATOMS:
            items = tuple(self.within(item, depth) for item in value)
            return value if all(new is old for new, old in zip(items, value, strict=True)) else items
        if kind is partial or kind is staticmethod:
            inner = value.func if kind is partial else value.__func__
            parts = (inner, *value.args) if kind is partial else (inner,)
            changed = self.within(parts, depth)
            return value if changed is parts else kind(*changed, **getattr(value, "keywords", {}))
        if kind is list and not set(map(type, value)) <= _ATOMS:
            self._items(value, range(len(value)), depth)
        elif isinstance(value, dict) and not set(map(type, value.values())) <= _ATOMS:
            self._items(value, list(value), depth)
        elif kind is FunctionType:
            self._function(value, depth)
        elif isinstance(value, type):
            for own in value.__mro__:
                if (
                    any(type(part) is FunctionType and _is_students(part) for part in vars(own).values())
                    or own.__module__ == "__main__"
                ):
                    self._attributes_of(own, list(vars(own)), depth)
        elif kind is CellType:
            self._attributes_of(value, ["cell_contents"], depth)
        elif kind is ModuleType:
            if not getattr(value.__spec__, "has_location", True):  # a helper file
                self._items(vars(value), [name for name in vars(value) if not name.startswith("__")], depth)
        elif kind.__dictoffset__:
            self.within((vars(value), kind), depth)
        return value

    def _function(self, function: FunctionType, depth: int) -> None:
        self.within((function.__closure__, function.__kwdefaults__), depth)
        self._attributes_of(function, ["__defaults__"], depth)
        if _is_students(function):
            self._items(
                function.__globals__, names_in(function.__code__) & function.__globals__.keys(), depth
            )

    def _items(self, holder: Any, keys: Any, depth: int) -> None:
        for key in keys:
            if (new := self.within(old := holder[key], depth)) is not old:
                self._undo.callback(_put_back, holder, key, old, new)
                holder[key] = new

    def _attributes_of(self, holder: Any, names: list[str], depth: int) -> None:
        for name in names:
            try:
                old = vars(holder)[name] if isinstance(holder, type) else getattr(holder, name)
            except ValueError:  # an empty cell
                continue
            if (new := self.within(old, depth)) is not old:
                self._undo.callback(setattr, holder, name, old)
                setattr(holder, name, new)


def _put_back(holder: Any, key: Any, old: Any, new: Any) -> None:
    is_there = key < len(holder) if isinstance(holder, list) else key in holder
    if is_there and holder[key] is new:
        holder[key] = old
