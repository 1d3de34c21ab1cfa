"""Reads grading_config.yml. A mistake in it names the key and what is allowed."""

import difflib
import typing
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from autograder.config import Config
from autograder.errors import UsageError
from autograder.yaml_files import read_yaml


def read_config(path: Path) -> Config:
    content = read_yaml(path)
    if not isinstance(content, dict):
        raise UsageError(f"{path} must hold keys with values. Allowed: {', '.join(Config.model_fields)}")
    try:
        return Config.model_validate(content)
    except ValidationError as error:
        raise UsageError("\n".join([f"{path} has mistakes:", *map(_explain, error.errors())])) from None


def _explain(problem: Any) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        return f"  {key}: no such key. {suggestion(str(problem['loc'][-1]), _keys_at(problem['loc'][:-1]))}"
    if problem["type"] == "missing":
        return f"  {key}: this key is required"
    if problem["type"] == "model_type":
        return f"  {key}: must hold keys with values. Allowed: {', '.join(_keys_at(problem['loc']))}"
    given = (
        "" if key == "secret_seed" or isinstance(problem["input"], dict) else f", not {problem['input']!r}"
    )
    return f"  {key}: {problem['msg'].removeprefix('Value error, ')}{given}"


def suggestion(given: str, allowed: list[str]) -> str:
    close = difflib.get_close_matches(given.lower(), allowed, n=1)
    return (f"Did you mean {close[0]}? " if close else "") + f"Allowed: {', '.join(allowed) or 'none'}"


def _keys_at(location: tuple[Any, ...]) -> list[str]:
    model: type[BaseModel] = Config
    for part in location:
        if part in model.model_fields:
            model = next(_models_in(model.model_fields[part].annotation), model)
    return list(model.model_fields)


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        yield annotation
    for argument in typing.get_args(annotation):
        yield from _models_in(argument)
