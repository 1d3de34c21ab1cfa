"""Takes the decoration out of typed text. Every character keeps its position, so that errors can point at it."""

import re
import unicodedata
from functools import lru_cache, reduce

from autograder.formulas.errors import ReadError

GROUP = reduce(lambda inner, _: rf"\{{(?:[^{{}}]|{inner})*\}}", range(4), r"\{[^{}]*\}")
"""A pattern for a pair of braces with what is in it."""
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵝᵞᵟᶿᵠᶜᴰᴴᴷᴸᴹᴺᵀ"
SUBSCRIPTS = "₀-₎ₐ-ₜᵢ-ᵥⱼ"
LINE_BREAK = re.compile(r"\\\\(?:\[[\d.]+[a-z]{2}\])?|\\newline|\r\n?|\n")
VULGAR = "¼-¾⅐-⅞"

_LOOKALIKES = {"-": "−–—‐‑‒", "*": "·×⋅∙•∗", "/": "⁄∕", ":": "÷∶", "'": "′’´‘ʹ", "^": "ˆ", "|": "∣"}
_LOOKALIKES |= {"(": "〖", ")": "〗"}  # Word's equation editor groups with these.
_LOOKALIKES |= {"‖": "∥", "⊙": "∘⨀◦○", "𝟙": "𝟏𝟭𝟙𝕀", "𝟘": "𝟎𝟬𝟘", "⟨": "〈〈", "⟩": "〉〉", " ": "\u20d7"}
_KEPT = re.compile(f"[{SUPERSCRIPTS}{SUBSCRIPTS}{VULGAR}]")
_BUILT_FRACTION = re.compile("[⁰¹²³⁴-⁹]+[⁄/][₀-₉]+")
_RATIO_WORD = re.compile(r"(?<=[0-9)}]) +(?:zu|to) +(?=[0-9(\\])(?![0-9]+ ?[),}])")
_BOLD = r"(?:mathbf|textbf|boldsymbol|bm|pmb|vec|overrightarrow)"
_FONT = rf"\\(?:math(?:rm|it|sf|tt|op|normal|cal|scr)|text(?:rm|it|sf)?|operatorname\*?|mbox|rm|bf|{_BOLD})(?![a-zA-Z])"
_BOLD_DIGIT = re.compile(rf"\\(?:{_BOLD}|math(?:bbm?|ds))\s*(?:\{{\s*([01])\s*\}}|([01]))|\\mathbb\{{I\}}")
_FONT_AROUND_WORD = re.compile(rf"({_FONT}\s*\{{)(\s*\\?[^\W\d_]+\s*)\}}")
_DECORATION = re.compile(
    rf"""{_FONT} | \\(?:left|right|middle)(?:\.|(?![a-zA-Z|])) | \\[bB]igg?[lrm]?(?![a-zA-Z])
    | \\(?:displaystyle|textstyle|q?quad|(?:en|thin)?space|hfill|nonumber|notag|(?:no)?limits)(?![a-zA-Z])
    | \\(?:boxed|underline|[bx]?cancel)(?![a-zA-Z])
    | \\(?:begin|end|hspace\*?|(?:text)?color|cancelto)\{{[^{{}}]*\}}
    | \\\\ | \\[,;:!\s()\[\]] | [$&~`]
    | (?<![a-zA-Z])(?:(?:j?np|numpy|math|sp|sym|sympy|torch|scipy|special|linalg)\.)+(?=[a-zA-Z])
    | \.(?:astype\(\w+\)|float\(\)|flatten\(\)|ravel\(\)|reshape\(-1,\ ?1\))
    | (?<!\.)[.;,\\]\s*$""",
    re.VERBOSE,
)
_INSIDE = r"(?P<inside>(?:(?!\\begin|\\end).)*)"
_ENVIRONMENTS = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        rf"\\begin\{{(?P<name>[pbBvV]?(?:small)?matrix|d?cases)\*?\}}{_INSIDE}\\end\{{(?P=name)\*?\}}",
        rf"(?P<name>\\\{{)\s*\\begin\{{array\}}\{{[lcr| ]*\}}{_INSIDE}\\end\{{array\}}\s*\\right\.",
        rf"(?<=(?<!\\)[(\[|])\s*\\begin\{{(?P<name>array)\}}\{{[lcr| ]*\}}{_INSIDE}\\end\{{array\}}",
    )
]
_ROW_BREAK = re.compile(r"\\\\(?:\[[\d.]+[a-z]{2}\])?")
_WORDS = re.compile(r"(\\(?:text(?:rm|it)?|mbox)\s*\{)([^{}]*)\}")
_LOST_BACKSLASH = re.compile(
    r"[\a\b\f\v]|\t(?=an|imes|ext|frac|heta|au|op\b|ilde)|[\r\n](?=ight|ho\b|onumber|otag|abla|eq\b|angle|Vert)"
)
_BRACKET = re.compile(r"\\[()\[\]]|[(\[{]|[)\]}]")
_BARE_CONDITION = re.compile(
    r"(?:\b(?:if|for|falls|wenn|für)\b[\s}$\\]*|(?:sum|prod|[∑∏ΣΠ])_|\blim[\s_]+)\\?\w{1,12}\s*([=!<>]?=|->|→)"
)


def check_backslashes(text: str) -> None:
    """In a Python string without the `r`, the start of `\\frac` or `\\tanh` is a control character."""
    if lost := _LOST_BACKSLASH.search(text):
        raise ReadError("raw-string", text, lost.start(), "missing_raw_prefix")


@lru_cache(maxsize=1024)
def plain(text: str) -> str:
    """The text without what only decorates it. A matrix stands in ⟦ ⟧, with ¦ between entries and ¶ between rows."""
    if not text.isascii():
        text = _BUILT_FRACTION.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text = "".join(map(_plain_character, text))
    if "\\" in text:
        for environment in _ENVIRONMENTS:
            text = environment.sub(_plain_environment, text)
        text = _BOLD_DIGIT.sub(lambda match: "𝟙𝟘"["0" in match[0]].rjust(len(match[0])), text)
        text = _FONT_AROUND_WORD.sub(_unwrapped, text)
    text = _RATIO_WORD.sub(lambda match: ":".ljust(len(match[0])), text)
    for _ in range(2):  # A closing full stop may stand before a closing dollar sign.
        text = _DECORATION.sub(lambda match: " " * len(match[0]), text)
    return text


def masked(text: str, brackets: bool = True) -> str:
    """The text with filler where an equals sign, arrow or line break belongs to a part, as in a sum's limits."""
    for environment in _ENVIRONMENTS:
        text = environment.sub(lambda match: "0" * len(match[0]), text)
    if not brackets:
        return text
    text = _BARE_CONDITION.sub(lambda match: "0" * len(match[0]), text)
    opened: list[int] = []
    pairs: list[tuple[int, int]] = []
    for match in _BRACKET.finditer(text):
        if match[0] in "([{":
            opened.append(match.end())
        elif opened and match[0] in ")]}":
            start = opened.pop()
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, match.start()))
    characters = list(text)
    for start, end in pairs:
        characters[start:end] = "0" * (end - start)
    return "".join(characters)


def split_where(pattern: re.Pattern[str], text: str, brackets: bool = True) -> list[str]:
    """Splits the text at those matches that begin outside what is `masked`."""
    mask, parts, start, position = masked(text, brackets), [], 0, 0
    while match := pattern.search(text, position):
        position = match.start() + 1
        if mask[match.start()] == text[match.start()]:
            parts.append(text[start : match.start()])
            start = position = match.end()
    return [*parts, text[start:]]


def _unwrapped(match: re.Match[str]) -> str:
    return " " * len(match[1]) + match[2] + " "


def _plain_environment(match: re.Match[str]) -> str:
    is_cases = match["name"].endswith(("cases", "{"))
    opener, closer = ("{", "}") if is_cases else ("‹⟦", "⟧›") if match["name"] == "vmatrix" else ("⟦", "⟧")
    inside = _WORDS.sub(_unwrapped, match["inside"]).replace("&", "⁇" if is_cases else "¦")
    inside = _ROW_BREAK.sub(lambda row: (";" if is_cases else "¶").ljust(len(row[0])), inside)
    inside = re.sub(r"(?<![.\\])[;¶.,]\s*$", lambda end: " " * len(end[0]), inside)
    before, after = match.start("inside") - match.start(), match.end() - match.end("inside")
    return opener.ljust(before) + inside + closer.rjust(after)


@lru_cache(maxsize=256)
def _plain_character(character: str) -> str:
    if character.isascii() or _KEPT.match(character):
        return character
    for symbol, lookalikes in _LOOKALIKES.items():
        if character in lookalikes:
            return symbol
    if unicodedata.category(character) in ("Cf", "Zs", "Zl"):
        return " "
    normal = unicodedata.normalize("NFKC", character)
    return normal if len(normal) == 1 else character
