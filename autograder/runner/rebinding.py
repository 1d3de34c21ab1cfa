"""What each name meant at an answer's place in the file, where it means something else by the end.

A helper that is defined twice may be a correction, meant for the answers above it too, or a new one for the
answers below. So such an answer is tried both ways.
"""

import builtins
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

_UNBOUND = object()


class History:
    def __init__(self, namespace: dict[str, Any], names: Collection[str]) -> None:
        self._namespace = namespace
        self._values: dict[str, list[tuple[int, Any]]] = {
            name: [(-1, vars(builtins)[name])] if name in vars(builtins) else [] for name in names
        }

    def record(self, position: int, bound: Collection[str]) -> None:
        """After the statement at this position has run."""
        for name in self._values.keys() if "*" in bound else [n for n in bound if n in self._values]:
            values, value = self._values[name], self._namespace.get(name, _UNBOUND)
            if value is not _UNBOUND and not (values and values[-1][1] is value):
                values.append((position, value))

    def differences_at(self, position: int) -> dict[str, Any]:
        """A name's last value up to this position, or else its first one after it."""
        found = {}
        for name, values in self._values.items():
            if values:
                _, value = next((entry for entry in reversed(values) if entry[0] <= position), values[0])
                if value is not self._namespace.get(name, vars(builtins).get(name, _UNBOUND)):
                    found[name] = value
        return found


@contextmanager
def with_values(namespace: dict[str, Any], values: Mapping[str, Any]) -> Iterator[None]:
    """Gives these names these values for a while."""
    before = {name: namespace[name] for name in values if name in namespace}
    namespace.update(values)
    try:
        yield
    finally:
        for name in values:
            namespace.pop(name, None)
        namespace.update(before)
