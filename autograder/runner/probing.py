"""Probes run beside a student's object and report what they saw. The judge trusts none of it."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from autograder.values import wire


@dataclass(frozen=True)
class Call:
    """What a kind's `probe.observe(call, **options)` is given for one case."""

    answer: Any
    args: list[Any]
    """Fresh copies of the case's inputs, with real tensors."""
    namespace: dict[str, Any]
    """The student's top-level names."""


def run_probe(
    probe: str, answer: Any, args: list[Any], options: dict[str, Any], namespace: dict[str, Any]
) -> dict[str, Any]:
    """Runs the probe in the module of this name on copies of `args`, and says which of them it left changed."""
    given = [realise(argument) for argument in args]
    value = import_module(probe).observe(Call(answer, given, namespace), **options)
    changed = [index for index, argument in enumerate(args) if not _is_unchanged(given[index], argument)]
    return {"value": value, "changed": changed}


def realise(value: Any) -> Any:
    """A copy of decoded wire data, with real tensors."""
    if isinstance(value, wire.Tensor):
        import torch

        return torch.from_numpy(value.array.copy())
    if isinstance(value, list | tuple):
        return type(value)(realise(item) for item in value)
    if isinstance(value, dict):
        return {key: realise(item) for key, item in value.items()}
    return value.copy() if hasattr(value, "copy") else value


def _is_unchanged(given: Any, original: Any) -> bool:
    if isinstance(original, wire.Tensor):
        return hasattr(given, "numpy") and _is_unchanged(given.numpy(force=True), original.array)
    if type(given) is not type(original):
        return False
    if isinstance(original, np.ndarray):
        return (given.shape, given.dtype, given.tobytes()) == (
            original.shape,
            original.dtype,
            original.tobytes(),
        )
    if isinstance(original, dict):
        return given.keys() == original.keys() and all(
            _is_unchanged(given[key], original[key]) for key in given
        )
    if isinstance(original, list | tuple):
        return len(given) == len(original) and all(map(_is_unchanged, given, original))
    return given is original or bool(given == original)
