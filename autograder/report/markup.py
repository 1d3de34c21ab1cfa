"""Markdown with maths, and messages whose arguments must stay text."""

import html
import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any
from xml.etree.ElementTree import tostring

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.i18n import format_time, translate, variants
from autograder.results import Language, Maths, Message

# Private-use characters hold the arguments' places while the sentence around them is rendered.
_PLACE = re.compile("\ue000(\\w+)\ue001")
_TIMES = {"deadline", "submitted"}
"""The arguments that hold a time. Results store it in one form for all languages."""
# Spacing that TeX gives and the converter does not: none after a sign, as in (-x), and some in ln p.
_SIGN = re.compile(r"([(=]</mo>)<mo>(?=−)")
_FUNCTION_NAME = re.compile(r"(<mi>[a-z]{2,}</mi>)(?=<m[in]>|<mfrac>)")
# What the converter may say of a formula's layout. Links, styles and colours are left out.
_LAYOUT = re.compile(
    "display(style)?|xmlns|mathvariant|form|fence|stretchy|accent(under)?|largeop|movablelimits|separator|notation"
    "|scriptlevel|linethickness|(row|column)(align|lines|spacing)|[lr]space|(min|max)size|width"
)
# As Jupyter finds maths, except that "$5 and $6" are prices. Code in backticks is passed over.
_TYPED_MATHS = re.compile(
    r"`[^`\n]{1,500}`|\\\$"
    r"|\n?(?:\$\$(?P<block>[^$]{1,2000})\$\$|\\\[(?P<bracketed>.{1,2000}?)\\\]"
    r"|(?P<environment>\\begin\{(?P<name>[a-z]+\*?)\}.{1,2000}?\\end\{(?P=name)\}))\n?"
    r"|\$(?P<inline>(?:[^$\n]|\n(?!\n)){1,2000})\$(?!\d)|\\\((?P<parenthesised>.{1,2000}?)\\\)",
    re.DOTALL,
)
# A macro can grow without bound, and a phantom would hide what was written.
_NOT_TYPESET = re.compile(
    r"\\(?:[gex]?def|let|(?:re)?new(?:command|environment)|Declare|[hv]?phantom)(?![a-z])"
)


@lru_cache(maxsize=8192)
def mathml(latex: str, display: bool = False) -> str:
    from latex2mathml.converter import convert_to_element

    # The converter's own serialiser would turn `\text{<b>}` into markup.
    tree = convert_to_element(latex, display="block" if display else "inline")
    for element in tree.iter():
        element.text = element.text and html.unescape(element.text)
        element.attrib = {name: value for name, value in element.attrib.items() if _LAYOUT.fullmatch(name)}
    converted = tostring(tree, encoding="unicode")
    converted = _SIGN.sub(r'\1<mo form="prefix">', converted)
    return _FUNCTION_NAME.sub(r'\1<mspace width="0.17em"/>', converted)


def with_maths(text: str) -> str:
    """Anybody's text as HTML, with its maths typeset. All else stays text, as does LaTeX that cannot be read."""
    parts, done = [], 0
    for found in _TYPED_MATHS.finditer(text):
        block = found["block"] or found["bracketed"] or found["environment"]
        latex = block or found["inline"] or found["parenthesised"]
        if not latex or _NOT_TYPESET.search(latex):
            continue
        try:
            typeset = mathml(re.sub(r"(?<!\\)%", r"\\%", latex), bool(block))
        except Exception:  # the converter's errors have no common base
            continue
        parts += [html.escape(text[done : found.start()]), typeset]
        done = found.end()
    return "".join([*parts, html.escape(text[done:])])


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
