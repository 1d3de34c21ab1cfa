"""Hands the judge one of the values that the answer's name has held."""

from typing import Any

from autograder.runner.probing import Call
from autograder.runner.states import Candidates, state_now


def observe(call: Call) -> dict[str, Any]:
    """The case is the value's position among the candidates. A live object is the only one."""
    is_live = not isinstance(call.answer, Candidates)
    found = Candidates([state_now(call.answer)], 1) if is_live else call.answer
    (position,) = call.args
    return {
        "value": found.values[position] if found.values else None,
        "count": len(found.values),
        "sure": found.sure,
        "failure": found.failure,
        "is_live": is_live,
    }
