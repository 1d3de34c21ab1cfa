"""Translation. The key `area-name` is found in locales/<language>/<area>.ftl (Project Fluent)."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from fluent.runtime import FluentBundle, FluentResource

from autograder.results import Language, Text


@cache
def _entries(language: Language, area: str) -> dict[str, str]:
    source = files("autograder").joinpath("locales", language, f"{area}.ftl").read_text(encoding="utf-8")
    return {entry.partition("=")[0].strip(): entry for entry in re.split(r"\n(?=-?[A-Za-z])", source)}


@cache
def _bundle(language: Language, key: str) -> FluentBundle:
    """This message and those that it names. Parsing whole files would take a fifth of a self-check."""
    entries = _entries(language, key.partition("-")[0])
    bundle, needed = FluentBundle([language], use_isolating=False), [key]
    for name in needed:
        bundle.add_resource(FluentResource(entries[name]))
        needed += entries.keys() & set(re.findall(r"[\w-]+", entries[name])) - set(needed)
    return bundle


def has_message(key: str) -> bool:
    return key in _entries("en", key.partition("-")[0])


@cache
def variants(key: str) -> frozenset[str]:
    """The words by which a message selects among its forms."""
    return frozenset(re.findall(r"^ +\*?\[(\w+)\]", _entries("en", key.partition("-")[0])[key], re.MULTILINE))


def translate(key: str, language: Language, args: Mapping[str, str | int | float] | None = None) -> str:
    """The message as inline Markdown. Arguments are put in as they are: `report` keeps them text."""
    bundle = _bundle(language, key)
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
    digits = f"{points:.3f}".rstrip("0").rstrip(".")
    return digits.replace(".", ",") if language == "de" else digits


def format_time(moment: str, language: Language) -> str:
    """A time such as "2027-01-15 23:59 CET", as the reader writes it."""
    if language != "de":
        return moment
    german = re.sub(r"^(\d{4})-(\d\d)-(\d\d) ", r"\3.\2.\1, ", moment)
    return german.replace(" CEST", " MESZ").replace(" CET", " MEZ")
