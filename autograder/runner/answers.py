"""Which of the objects that a name was bound to is the answer."""

import ast
import pkgutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

PLACEHOLDER, UNUSABLE, OTHER_KIND, NEAR_KIND, EXPECTED_KIND = range(-1, 4)
"""How well an object fits as an answer. From `OTHER_KIND` up, the exercise's probe is run on it."""


def _is_definition(statement: ast.stmt | None) -> bool:
    value = getattr(statement, "value", None)
    return isinstance(statement, ast.FunctionDef | ast.ClassDef) or isinstance(value, ast.Lambda)


@dataclass(frozen=True)
class Recogniser:
    """Tells an answer from whatever else its name is bound to. A kind's `Spec.expects` names one."""

    rank: Callable[[object], int]
    is_attempt: Callable[[ast.stmt | None], bool] = _is_definition
    """Whether a statement that binds the name looks like an answer, without running it."""
    is_value: bool = False
    """The answer is what the name holds at its own place in the file. See `autograder.runner.states`."""


@cache
def recogniser(expects: str) -> Recogniser:
    found: Recogniser = pkgutil.resolve_name(expects)
    return found


def rank(answer: object, expects: str) -> int:
    return PLACEHOLDER if answer is None or answer is ... else recogniser(expects).rank(answer)


def _torch_module() -> Any:
    """The class, or for `isinstance` nothing while PyTorch is not imported."""
    return getattr(sys.modules.get("torch.nn"), "Module", ())


def _rank_function(answer: object) -> int:
    if not callable(answer):
        return UNUSABLE
    return NEAR_KIND if isinstance(answer, (type, _torch_module())) else EXPECTED_KIND


def _rank_class(answer: object, base: Any = object) -> int:
    if isinstance(answer, type):
        return EXPECTED_KIND if issubclass(answer, base) else NEAR_KIND
    # A function may build the object. An object that can be called is an instance, put in the class's place.
    return NEAR_KIND if callable(answer) and not hasattr(type(answer), "forward") else UNUSABLE


def is_value(answer: object) -> bool:
    return not (answer is None or answer is ... or isinstance(answer, FunctionType | ModuleType | type))


VALUE = Recogniser(
    lambda answer: EXPECTED_KIND if is_value(answer) else UNUSABLE, lambda _: True, is_value=True
)
FUNCTION = Recogniser(_rank_function)
CLASS = Recogniser(_rank_class)
TORCH_MODULE = Recogniser(lambda answer: _rank_class(answer, _torch_module()))


def names_in(code: CodeType) -> set[str]:
    """The global and attribute names that this code mentions, at any depth."""
    return set(code.co_names).union(
        *(names_in(part) for part in code.co_consts if isinstance(part, CodeType))
    )


def names_used_by(answer: object, namespace: dict[str, Any]) -> set[str]:
    """The names that an answer relies on, through the student's other functions and classes too."""
    found: set[str] = set()
    pending = [answer]
    while pending:
        item = pending.pop()
        if isinstance(item, FunctionType) and item.__globals__ is namespace:
            names = names_in(item.__code__)
        elif isinstance(item, type) and item.__module__ == namespace.get("__name__"):
            names = {base.__name__ for base in item.__bases__}
            pending.extend(part for part in vars(item).values() if isinstance(part, FunctionType))
        else:
            continue
        pending.extend(namespace.get(name) for name in names - found)
        found |= names
    return found
