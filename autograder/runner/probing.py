"""Probes run beside a student's object and report what they saw. The judge trusts none of it."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

from autograder.values.encoding import snapshot
from autograder.values.native import native, state_of


@dataclass(frozen=True)
class Call:
    """What a kind's `probe.observe(call, **options)` is given for one case."""

    answer: Any
    args: list[Any]
    """Fresh copies of the case's inputs, with real tensors."""
    originals: list[Any]
    """Those inputs as they came over the wire."""
    namespace: dict[str, Any]
    """The student's top-level names."""


def run_probe(
    probe: str, answer: Any, args: list[Any], options: dict[str, Any], namespace: dict[str, Any]
) -> dict[str, Any]:
    """Runs the probe in the module of this name on copies of `args`, and says which of them it left changed.

    The value is encoded at once, since that can run the student's code, as it does for a generator.
    """
    given = native(list(args))
    before = [state_of(argument) for argument in given]
    value = snapshot(import_module(probe).observe(Call(answer, given, args, namespace), **options))
    changed = [index for index, argument in enumerate(given) if state_of(argument) != before[index]]
    return {"value": value, "changed": changed}
