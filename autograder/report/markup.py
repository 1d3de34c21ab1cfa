"""Markdown with maths, and messages whose arguments must stay text."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.i18n import format_time, translate, variants
from autograder.results import Language, Maths, Message

# Private-use characters hold the arguments' places while the sentence around them is rendered.
_PLACE = re.compile("\ue000(\\w+)\ue001")
_TIMES = {"deadline", "submitted"}
"""The arguments that hold a time. Results store it in one form for all languages."""
# Spacing that TeX gives and the converter does not: none after a sign, as in (-x), and some in ln p.
_SIGN = re.compile(r"((?:&#x00028;|&#x0003D;)</mo>)<mo>(?=&#x02212;)")
_FUNCTION_NAME = re.compile(r"(<mi>[a-z]{2,}</mi>)(?=<m[in]>|<mfrac>)")


@lru_cache(maxsize=8192)
def mathml(latex: str, display: bool = False) -> str:
    from latex2mathml.converter import convert

    converted = convert(latex, display="block" if display else "inline")
    converted = _SIGN.sub(r'\1<mo form="prefix">', converted)
    return _FUNCTION_NAME.sub(r'\1<mspace width="0.17em"/>', converted)


@cache
def markdown() -> MarkdownIt:
    def render_maths(latex: str, options: dict[str, Any]) -> str:
        return mathml(latex, options["display_mode"])

    parser = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
    return parser.use(dollarmath_plugin, renderer=render_maths, double_inline=True, allow_labels=False)


def fill(
    message: Message, language: Language, render: Callable[[str], str], show: Callable[[Maths | str], str]
) -> str:
    """Translates the message, passes it through `render`, and only then puts in each argument."""

    def is_masked(value: object) -> bool:
        return isinstance(value, Maths) or (isinstance(value, str) and value not in variants(message.key))

    places = tuple(
        (name, f"\ue000{name}\ue001" if is_masked(value) else value) for name, value in message.args.items()
    )
    sentence = _sentence(message.key, language, places, render)
    times = {name: format_time(str(message.args[name]), language) for name in _TIMES & message.args.keys()}
    arguments = message.args | times
    return _PLACE.sub(lambda place: show(arguments[place[1]]), sentence)  # type: ignore[arg-type]


@lru_cache(maxsize=4096)
def _sentence(key: str, language: Language, places: tuple[Any, ...], render: Callable[[str], str]) -> str:
    arguments = dict(places)
    about = (
        [translate("file-about", language, {"file": arguments["in_file"]})] if "in_file" in arguments else []
    )
    return render(" ".join([*about, translate(key, language, arguments)]))
