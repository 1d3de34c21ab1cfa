"""Records what an author's right answers get from the earlier exercises that they call."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import tee
from typing import Any

from autograder.exercises.substitution import exercises_used_by, standing_in
from autograder.kinds.function.earlier_calls import arguments_of
from autograder.kinds.function.freezing import Bench
from autograder.kinds.function.spec import EarlierCall, FunctionCase
from autograder.values import types, wire
from autograder.values.encoding import snapshot
from autograder.values.native import state_of

_MOST_CALLS, _MOST_BYTES = 200, 2**19
"""For one case."""


def with_earlier_calls(
    bench: Bench, forms: Sequence[Any], cases: Sequence[FunctionCase]
) -> list[FunctionCase]:
    used = {
        form: [
            own
            for own in exercises_used_by(form)
            if own.id != bench.name and inspect.isfunction(own.solution)
        ]
        for form in forms
    }

    def recorded(case: FunctionCase) -> FunctionCase:
        recorder = _Recorder()
        for form in (form for form in forms if used[form]):
            with ExitStack() as undo:
                for own in used[form]:
                    undo.enter_context(standing_in(own, partial(recorder.call, own.id, own.solution), form))
                bench.attempt(form, case.args)
        return case.model_copy(update={"earlier_calls": list(recorder.calls.values())})

    return list(map(recorded, cases))


class _Recorder:
    def __init__(self) -> None:
        self.calls: dict[bytes, EarlierCall] = {}
        self._bytes = 0

    def call(self, name: str, solution: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        arguments = arguments_of(solution, args, kwargs)
        if arguments is None or len(self.calls) >= _MOST_CALLS or self._bytes > _MOST_BYTES:
            return solution(*args, **kwargs)
        given, states = snapshot(arguments), list(map(state_of, arguments))
        result = kept = solution(*args, **kwargs)
        if isinstance(result, Iterator):
            result, kept = tee(result)
        changed = [(at, own) for at, own in enumerate(arguments) if state_of(own) != states[at]]
        content = wire.dumps({"exercise": name, "args": given, "result": kept, "changed": changed})
        self._bytes += 0 if content in self.calls else len(content)
        if self._bytes <= _MOST_BYTES and not types.first_opaque(found := wire.loads(content)):
            self.calls[content] = EarlierCall(**found)
        return result
