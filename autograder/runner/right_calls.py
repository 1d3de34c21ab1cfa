"""Has calls of wrong earlier answers answered by their solutions, which run in another process.

Only arguments and results cross over, so the caller learns no more than a right earlier answer would have told it.
`RightCalls` is the student's side, and `observe` is the probe on the solution's.
"""

import inspect
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from copy import deepcopy
from functools import wraps
from typing import Any

import numpy as np

from autograder.runner.overwriting import overwrite
from autograder.runner.probing import Call
from autograder.values.native import native, state_of


class RightCalls:
    """With `own_ways`, the student's function decides what the solution's result leaves open.

    That is all but the first part of a tuple, such as a cache, and whether work in place is returned too.
    """

    def __init__(self, names: Collection[str], own_ways: bool, ask: Callable[[Any], Any]) -> None:
        self._stand_ins: dict[str, Any] = dict.fromkeys(names, self)
        self._own_ways, self._ask = own_ways, ask
        self._lock = threading.Lock()
        self._is_over = False

    def install(self, namespace: dict[str, Any]) -> None:
        """After each statement, so that an alias or a default argument takes the stand-in too."""
        for name, stand_in in self._stand_ins.items():
            own = namespace.get(name)
            if own is not stand_in and (callable(own) or own is None or own is ...):
                self._stand_ins[name] = namespace[name] = self._stand_in(name, own)

    def _stand_in(self, name: str, own: Any) -> Callable[..., Any]:
        @wraps(own)
        def call(*args: Any, **kwargs: Any) -> Any:
            # The student may have given the parameters other names.
            with suppress(TypeError, ValueError):
                bound = inspect.signature(own).bind(*args, **kwargs)
                args, kwargs = bound.args, bound.kwargs
            arguments = [*args, *kwargs.values()]
            if (reply := self._reply(name, arguments, list(kwargs))) is None:
                return own(*args, **kwargs)
            result = _unboxed(native(reply["result"]))
            if self._own_ways and isinstance(result, tuple) and callable(own):
                result = (*result[:1], *own(*args, **kwargs)[1:])
            if self._own_ways and result is None:
                with suppress(Exception):
                    returned = own(*deepcopy(args), **deepcopy(kwargs))
                    result = _like(returned, [*(arguments[at] for at, _ in reply["changed"]), *arguments])
            for at, after in reply["changed"]:
                overwrite(arguments[at], native(after))
            return result

        return call

    def _reply(self, name: str, arguments: list[Any], keywords: list[str]) -> Any:
        # To send an iterator would use it up.
        if self._is_over or any(isinstance(own, Iterator) for own in arguments):
            return None
        with self._lock:
            reply = self._ask({"name": name, "arguments": list(map(_boxed, arguments)), "keywords": keywords})
        self._is_over = reply["is_last"]
        return reply["value"]


def observe(call: Call) -> dict[str, Any]:
    """The last arguments go by the names in `keywords`."""
    boxed, keywords = call.args
    arguments = list(map(_unboxed, boxed))
    before, count = list(map(state_of, arguments)), len(arguments) - len(keywords)
    result = call.answer(*arguments[:count], **dict(zip(keywords, arguments[count:], strict=True)))
    changed = [(at, own) for at, own in enumerate(arguments) if state_of(own) != before[at]]
    return {"result": _boxed(result), "has_other_ways": isinstance(result, tuple | None), "changed": changed}


def _like(returned: Any, arguments: list[Any]) -> Any:
    """The argument that a function hands back after changing it, or a copy of it."""
    return next((own for own in arguments if type(own) is type(returned) and not np.isscalar(own)), None)


def _boxed(value: Any) -> list[Any]:
    """The wire makes Python's numbers of NumPy's, which have more methods and divide by zero otherwise."""
    return [value, isinstance(value, np.generic)]


def _unboxed(box: list[Any]) -> Any:
    return np.asarray(box[0])[()] if box[1] else box[0]
