"""Which of the objects that a name was bound to is the answer."""

import sys
from types import CodeType, FunctionType
from typing import Any

from autograder.runner import written

PLACEHOLDER, OTHER_KIND, NEAR_KIND, EXPECTED_KIND = -1, 0, 1, 2
_WRITTEN = ("formula", "value", "proof")


def rank(answer: object, expects: Any) -> int:
    if expects in _WRITTEN:
        return written.rank(answer, expects)
    if answer is None or answer is ...:
        return PLACEHOLDER
    torch = sys.modules.get("torch")
    is_network = bool(torch and isinstance(answer, torch.nn.Module))
    if not callable(answer) or (expects == "module" and is_network):
        return OTHER_KIND
    if expects == "module":
        is_class = torch and isinstance(answer, type) and issubclass(answer, torch.nn.Module)
        return EXPECTED_KIND if is_class else NEAR_KIND
    return NEAR_KIND if is_network or isinstance(answer, type) else EXPECTED_KIND


def is_usable(answer_rank: int, expects: str) -> bool:
    """The judge has more to say about a written answer of any kind than that its kind is wrong."""
    return answer_rank > (PLACEHOLDER if expects in _WRITTEN else OTHER_KIND)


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
