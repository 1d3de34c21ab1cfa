"""Translation. The key `area-name` is found in locales/<language>/<area>.ftl (Project Fluent)."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from fluent.runtime import FluentBundle, FluentResource

from autograder.results import Language, Text


@cache
def _catalogue(language: Language, area: str) -> FluentBundle:
    bundle = FluentBundle([language], use_isolating=False)
    source = files("autograder").joinpath("locales", language, f"{area}.ftl").read_text(encoding="utf-8")
    bundle.add_resource(FluentResource(source))
    return bundle


def translate(key: str, language: Language, args: Mapping[str, str | int | float] | None = None) -> str:
    """The message as inline Markdown. Arguments are put in as they are: `report` keeps them text."""
    bundle = _catalogue(language, key.partition("-")[0])
    pattern = bundle.get_message(key).value
    assert pattern is not None
    text, errors = bundle.format_pattern(pattern, dict(args or {}))
    if errors:
        raise errors[0]
    return str(text)


def pick(text: Text, language: Language) -> str:
    """An author's text in this language, or in the only one that it has."""
    return text.get(language) or next(iter(text.values()), "")


def format_points(points: float, language: Language) -> str:
    digits = f"{points:.2f}".rstrip("0").rstrip(".")
    return digits.replace(".", ",") if language == "de" else digits
