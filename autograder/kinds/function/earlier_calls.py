"""A probe around another, in which calls of wrong earlier answers give what those exercises' solutions would.

It is told a result only after it has reported the arguments, so an answer learns no more than a right earlier
answer would have told it.
"""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

from autograder.kinds.function.overwriting import overwrite
from autograder.runner.probing import Call
from autograder.runner.rebinding import with_values
from autograder.values import wire
from autograder.values.encoding import snapshot
from autograder.values.native import native


class _Unanswered(BaseException):
    pass


def arguments_of(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> list[Any] | None:
    """In the order of the parameters, however they were passed. None if reading them would use one up."""
    bound = inspect.signature(function).bind(*args, **kwargs)
    bound.apply_defaults()
    arguments = list(bound.arguments.values())
    return None if any(isinstance(own, Iterator) for own in arguments) else arguments


def observe(
    call: Call,
    probe: str,
    options: dict[str, Any],
    names: list[str],
    replies: dict[str, Any],
    own_caches: bool,
    asking: bool = False,
) -> Any:
    """What the inner probe sees or, if `asking`, the first call that has no reply yet.

    A reply of None leaves that call to the student's function. With `own_caches`, only the first part of a tuple
    is replaced.
    """
    questions: list[dict[str, Any]] = []

    def stand_in(name: str, own: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if (arguments := arguments_of(own, args, kwargs)) is None:
            return own(*args, **kwargs)
        question = {"exercise": name, "args": snapshot(arguments)}
        key = hashlib.sha1(wire.dumps(question)).hexdigest()
        if asking and key not in replies:
            questions.append(question | {"key": key})
            raise _Unanswered
        if (reply := replies.get(key)) is None:
            return own(*args, **kwargs)
        result = native(reply["result"])
        if own_caches and isinstance(result, tuple):
            result = (*result[:1], *own(*args, **kwargs)[1:])
        for at, after in reply["changed"]:
            overwrite(arguments[at], native(after))
        return result

    stand_ins = {
        name: partial(stand_in, name, call.namespace[name]) for name in names if name in call.namespace
    }
    run = partial(import_module(probe).observe, call, **options)
    with with_values(call.namespace, stand_ins):
        if not asking:
            return snapshot(run())
        with suppress(Exception, _Unanswered):
            snapshot(run())
        return questions[0] if questions else None
