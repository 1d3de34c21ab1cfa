"""The file of public checks in a released folder."""

import re
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from autograder import __version__
from autograder.engine.checks import Checks, spec_class
from autograder.errors import UsageError
from autograder.results import LANGUAGES, Language, say
from autograder.values import wire

CHECKS_NAME = "checks.json"
FORMAT = 2


def dump_checks(checks: Checks) -> bytes:
    content = {
        key: value for key, value in as_plain_data(checks).items() if not Checks.model_fields[key].exclude
    }
    for key in ("notebooks", "called_solutions"):
        if not content[key]:
            del content[key]
    return wire.dumps({"made_with": __version__, **content}) + b"\n"


def as_plain_data(value: Any) -> Any:
    """`model_dump` would take tensors apart, and keep the fingerprints' numbers as keys, where wire needs text."""
    if isinstance(value, BaseModel | dict):
        return {str(key): as_plain_data(item) for key, item in dict(value).items()}
    return type(value)(map(as_plain_data, value)) if type(value) in (list, tuple) else value


def read_checks(path: Path, language: Language | None = None) -> Checks:
    """The checks hold the author's probes as source, so never read them from a submission."""
    try:
        content = wire.loads(path.read_bytes())
    except (wire.WireError, OSError):
        content = None
    if not isinstance(content, dict):
        content = {}
    content["folder"] = str(path.absolute().parent)
    made_with = str(content.get("made_with", __version__))
    # A later version may have added something that this one would pass over without a word.
    is_compatible = content.get("format", FORMAT) in (1, FORMAT) and _series(made_with) <= _series(
        __version__
    )
    if is_compatible:
        try:
            return Checks.model_validate(_from_format_1(content) if content.get("format") == 1 else content)
        except (ValueError, LookupError, TypeError):
            is_compatible = made_with == __version__
    raise _refusal(path, content, made_with, is_compatible, language)


def _from_format_1(content: dict[str, Any]) -> dict[str, Any]:
    exercises = [
        stored | {"spec": spec_class(stored["spec"]["kind"]).from_format_1(stored["spec"])}
        for stored in content["exercises"]
    ]
    return content | {"format": FORMAT, "exercises": exercises}


def _series(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", version)[:2]]


def _refusal(
    path: Path, content: dict[str, Any], made_with: str, is_damaged: bool, language: Language | None
) -> UsageError:
    from autograder.report.text import message_text

    key = "check-damaged" if is_damaged else "check-incompatible"
    message = say(key, file=str(path), made_with=made_with, installed=__version__)
    language = language or next((known for known in LANGUAGES if known == content.get("language")), "en")
    return UsageError(message_text(message, language))
