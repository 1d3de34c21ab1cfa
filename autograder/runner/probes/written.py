"""A formula, value or proof is only read."""

from typing import Any

from autograder.runner.written import describe


def observe(answer: Any, args: list[Any]) -> Any:
    return describe(answer)
