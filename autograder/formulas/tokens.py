"""Plain text, Python, Unicode and LaTeX become one kind of token, each with its place in the text."""

import re
import unicodedata
from dataclasses import dataclass
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple

from autograder.formulas.errors import ReadError
from autograder.formulas.vocabulary import GREEK, SPELT_OUT, VARIABLE_NAME, Vocabulary, canonical

MAX_LENGTH = 2000


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    glued: bool = False
    """Whether it follows the token before it without a space."""


CLOSERS = {"(": ")", "[": "]", "{": "}", "⌊": "⌋", "⌈": "⌉", "‹": "›"}
GROUP = reduce(lambda inner, _: rf"\{{(?:[^{{}}]|{inner})*\}}", range(4), r"\{[^{}]*\}")
"""A pattern for a pair of braces with what is in it."""

_LOOKALIKES = {"-": "−–—‐‑‒", "*": "·×⋅∙•∗", "/": "⁄∕", ":": "÷∶", "'": "′’´‘ʹ", "^": "ˆ", "|": "∣"}
_LOOKALIKES |= {"(": "〖", ")": "〗"}  # Word's equation editor groups with these.
_SYMBOLS = {
    **{symbol: symbol for symbol in "+-*/:^!%°'|,;_√∛∜"},
    **{"**": "^", "∂": "d", r"\partial": "d", r"\prime": "'", r"\%": "%", r"\over": "over", r"\sqrt": "root"},
    **dict.fromkeys((r"\cdot", r"\times", r"\ast", r"\cdotp", r"\bullet"), "*"),
    **{r"\choose": "choose", r"\degree": "°"},
    **dict.fromkeys((r"\div", r"\colon"), ":"),
    **dict.fromkeys((r"\vert", r"\mid"), "|"),
    **dict.fromkeys((r"\frac", r"\dfrac", r"\tfrac", r"\cfrac", r"\nicefrac", r"\sfrac"), "frac"),
    **dict.fromkeys((r"\binom", r"\dbinom", r"\tbinom"), "binom"),
}
_BRACKETS = {
    **{bracket: bracket for pair in CLOSERS.items() for bracket in pair},
    **{r"\{": "{", r"\}": "}", r"\lbrack": "[", r"\rbrack": "]", r"\lvert": "‹", r"\rvert": "›"},
    **{r"\lfloor": "⌊", r"\rfloor": "⌋", r"\lceil": "⌈", r"\rceil": "⌉", r"\left|": "‹", r"\right|": "›"},
}
_LATEX_ARGUMENTS = {"frac": 2, "binom": 2, "root": 1}
_UNSUPPORTED = re.compile(r"[∑∏∫∞±∓<>≤≥≠]|\\(?:sum|prod|int|lim|infty|pm|mp|[lgn]eq?)")

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵝᵞᵟᶿᵠ"
_SUBSCRIPTS = "₀-₉ₐ-ₜᵢ-ᵥⱼ"
_VULGAR = "¼-¾⅐-⅞"
_KEPT = re.compile(f"[{_SUPERSCRIPTS}{_SUBSCRIPTS}{_VULGAR}]")
_BUILT_FRACTION = re.compile("[⁰¹²³⁴-⁹]+[⁄/][₀-₉]+")
_RATIO_WORD = re.compile(r"(?<=[0-9)}]) +(?:zu|to) +(?=[0-9(\\])")
_FONT = r"\\(?:math(?:rm|it|sf|tt|bf|op|normal)|text(?:rm|it|bf)?|operatorname\*?|mbox|rm)(?![a-zA-Z])"
_FONT_AROUND_WORD = re.compile(rf"({_FONT}\s*\{{)(\s*[a-zA-Z]+\s*)\}}")
_DECORATION = re.compile(
    rf"""{_FONT} | \\(?:left|right)(?:\.|(?![a-zA-Z|])) | \\[bB]igg?[lrm]?(?![a-zA-Z])
    | \\(?:displaystyle|textstyle|q?quad|(?:en|thin)?space|hfill|nonumber|notag)(?![a-zA-Z])
    | \\(?:boxed|underline|[bx]?cancel|boldsymbol|bm)(?![a-zA-Z])
    | \\(?:begin|end|hspace\*?|(?:text)?color|cancelto)\{{[^{{}}]*\}}
    | \\\\ | \\[,;:!\s()\[\]] | [$&~`]
    | (?<![a-zA-Z])(?:(?:np|numpy|math|sp|sym|sympy|torch|scipy|special)\.)+(?=[a-zA-Z])
    | (?<!\.)[.;,\\]\s*$""",
    re.VERBOSE,
)
_LOST_BACKSLASH = re.compile(r"[\a\b\f\v]|\t(?=an|imes|ext|frac|heta|au)|[\r\n](?=ight|ho\b|onumber|otag)")
_NUMBER = re.compile(
    r"(?:[0-9]+(?:(?:\.|\{,\}|,)[0-9]+|\.(?![a-zA-Z.]))?|\.[0-9]+)(?:[eE][-+]?[0-9]+(?![0-9.^]))?"
)
_REPEATING = re.compile(
    r"([0-9]+)(?:\.|\{,\}|,)([0-9]*)(?:\\(?:overline|bar)\{([0-9]+)\}|((?:[0-9][\u0304\u0305])+))"
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:(?:\\,|,\\!|[\u2009\u202f])[0-9]{3})+(?:[.,][0-9]+)?(?![0-9])")
_DEGREES = re.compile(r"\^\s*(?:\\circ|\{\s*\\circ\s*\})")
_LETTERS = re.compile(r"[a-zA-ZΑ-ω][a-zA-Z0-9Α-ω]*")
_WORD = re.compile(r"[^\W\d_]+")
_COMMAND = re.compile(r"\\(?:left\||right\||[a-zA-Z]+|.)|\*\*|.", re.DOTALL)
_SUBSCRIPT = re.compile(rf"_\s*\{{([^{{}}]*)\}}|_(\\[a-zA-Z]+|[a-zA-Z0-9Α-ω_]{{1,30}})|([{_SUBSCRIPTS}]+)")
_SCRIPT_RUN = re.compile(f"([{_SUPERSCRIPTS}]+)|([{_SUBSCRIPTS}]+)|([{_VULGAR}])")
_RAISED_PRIMES = re.compile(r"\^\s*(?:\{((?:\s*(?:\\prime|'))+)\s*\}|(\\prime|'))")


def check_backslashes(text: str) -> None:
    """In a Python string without the `r`, the start of `\\frac` or `\\tanh` is a control character."""
    if lost := _LOST_BACKSLASH.search(text):
        raise ReadError("raw-string", text, lost.start(), "missing_raw_prefix")


@lru_cache(maxsize=1024)
def plain(text: str) -> str:
    """The text without what only decorates it. Every character keeps its position."""
    if not text.isascii():
        text = _BUILT_FRACTION.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text = "".join(map(_plain_character, text))
    text = _FONT_AROUND_WORD.sub(lambda match: " " * len(match[1]) + match[2] + " ", text)
    text = _RATIO_WORD.sub(lambda match: ":".ljust(len(match[0])), text)
    for _ in range(2):  # A closing full stop may stand before a closing dollar sign.
        text = _DECORATION.sub(lambda match: " " * len(match[0]), text)
    return text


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


def _repeating_value(match: re.Match[str]) -> Fraction:
    whole, fixed, period = match[1], match[2], match[3] or match[4][::2]
    return (int(whole + fixed) + Fraction(int(period), 10 ** len(period) - 1)) / 10 ** len(fixed)


@dataclass
class _Level:
    """The inside of a pair of brackets."""

    function: str = ""
    arguments_due: int = 0
    """How many more arguments a LaTeX command takes. Without braces, each is a single character."""


class Scanner:
    def __init__(self, text: str, vocabulary: Vocabulary) -> None:
        if len(text) > MAX_LENGTH:
            raise ReadError("too-long", limit=MAX_LENGTH)
        check_backslashes(text)
        self.original, self.text, self.vocabulary = text, plain(text), vocabulary
        self.tokens: list[Token] = []
        self.doubts: list[str] = []
        """The ways in which the text could have been meant otherwise."""
        self.levels = [_Level()]
        self.position = 0
        self.scan(len(text))

    def fail(self, problem: str, **args: str) -> ReadError:
        return ReadError(problem, self.original, self.position, None, **args)

    def emit(self, kind: str, text: str = "", length: int = 0) -> None:
        glued = self.position > 0 and not self.text[self.position - 1].isspace()
        self.tokens.append(Token(kind, text or kind, self.position, glued))
        self.position += length

    def scan(self, end: int) -> None:
        while self.position < end:
            character, level = self.text[self.position], self.levels[-1]
            if character.isspace():
                self.position += 1
            elif level.arguments_due and character not in "{[(":
                level.arguments_due -= 1
                self.emit("open", "{")
                self.token(end if character == "\\" else self.position + 1)
                self.emit("close", "}")
            else:
                level.arguments_due -= bool(level.arguments_due) and character != "["
                self.token(end)

    def token(self, end: int) -> None:
        text, start = self.text, self.position
        if match := _REPEATING.match(text, start, end):
            self.emit("vulgar", str(_repeating_value(match)), len(match[0]))
        elif match := _GROUPED.match(self.original, start, end):
            digits = re.sub(r"\\,|,\\!|\s", "", match[0])
            self.emit("number", digits.replace(",", "."), len(match[0]))
        elif match := _NUMBER.match(text, start, end):
            self.number(match[0])
        elif match := _LETTERS.match(text, start, end):
            self.name(match[0])
        elif match := _SCRIPT_RUN.match(text, start, end):
            self.script(match)
        elif match := _RAISED_PRIMES.match(text, start, end):
            for _ in re.findall("prime|'", match[0]):
                self.emit("'")
            self.position = match.end()
        elif match := _DEGREES.match(text, start, end):
            self.emit("°", length=len(match[0]))
        elif match := _COMMAND.match(text, start, end):
            self.symbol(match[0])

    def number(self, digits: str) -> None:
        whole, comma, _ = digits.partition(",")
        function = self.levels[-1].function
        if comma and "{" not in whole and self.comma_separates(function, whole):
            digits = whole
            if function == "log":
                self.doubts.append("comma")
        elif re.fullmatch(r"[1-9][0-9]{0,2}(?:,|\{,\})[0-9]{3}", digits):
            self.doubts.append("thousands")
        if re.search(r"e[-+][0-9]$", digits) and not digits.startswith("1e"):
            self.doubts.append("scientific")
        self.emit("number", digits.replace("{,}", ".").replace(",", "."), len(digits))

    def comma_separates(self, function: str, whole: str) -> bool:
        """Whether a comma between digits parts two arguments, as in `max(1,2)` but not `max(0,5; x)`."""
        if function == "diff" or self.vocabulary.arity(function) < 2 or (function, whole) == ("log", "0"):
            return False
        rest = self.text[self.position :].partition(")")[0]
        return not re.search(r";|,\s", rest) and self.tokens[-1].kind != ";"

    def name(self, letters: str, command: str = "") -> None:
        """Takes the longest known name from the front, so that `2pix` and `ylnx` are products."""
        for length in range(min(len(letters), 30), len(letters) - 1 if command else 0, -1):
            spelling = letters[:length].translate(SPELT_OUT)
            typed = len(command) or length
            if subscripted := self.subscripted(spelling, self.position + typed):
                return self.emit("variable", subscripted[0], typed + subscripted[1])
            if meaning := self.vocabulary.meanings.get(spelling):
                if spelling[0] in self.vocabulary.variables and spelling[1:] in self.vocabulary.meanings:
                    self.doubts.append("name")
                return self.emit(*meaning, typed)
        raise self.unknown_name(command)

    def subscripted(self, stem: str, position: int) -> tuple[str, int] | None:
        """The variable that `stem` and the subscript at `position` spell, and that subscript's length."""
        if not (match := _SUBSCRIPT.match(self.text, position)):
            return None
        index = match[1] or match[2] or match[3] or ""
        for cut in range(len(index) if match[2] else 1):
            name = canonical(f"{stem}_{index[: len(index) - cut]}")
            free = self.vocabulary.any_variable and self.vocabulary.meanings.get(stem) == ("variable", stem)
            if name in self.vocabulary.variables or (free and VARIABLE_NAME.fullmatch(name)):
                return name, len(match[0]) - cut
        return None

    def unknown_name(self, command: str = "") -> ReadError:
        while not command and self.position and self.text[self.position - 1].isalpha():
            self.position -= 1
        match = _WORD.match(self.text, self.position)
        word = (command or (match[0] if match else self.text[self.position]))[:30]
        known = [name for name in self.vocabulary.meanings if len(name) > 1]
        known += [symbol for symbol in _SYMBOLS if len(symbol) > 2]
        if word == "In":
            return self.fail("misspelt", name=word, suggestion="ln")
        if word == "i":
            return self.fail("unsupported", symbol=word)
        if len(word) > 2 and (close := get_close_matches(word, known, 1, 0.75)):
            return self.fail("misspelt", name=word, suggestion=close[0])
        if not self.vocabulary.variables:
            return self.fail("unknown-name-in-value", name=word)
        names = ", ".join(GREEK.get(name, name) for name in self.vocabulary.variables)
        return self.fail("unknown-name", name=word, variables=names)

    def script(self, match: re.Match[str]) -> None:
        normal = unicodedata.normalize("NFKC", match[0]).replace("−", "-")
        if match[3]:
            return self.emit("vulgar", normal.replace("⁄", "/"), 1)
        self.emit("^" if match[1] else "_")
        self.emit("open", "{")
        self.text = self.text[: match.start()] + normal + self.text[match.end() :]
        self.scan(match.end())
        self.emit("close", "}")

    def symbol(self, symbol: str) -> None:
        if bracket := _BRACKETS.get(symbol):
            if bracket in CLOSERS:
                after_function = self.tokens and self.tokens[-1].kind == "function"
                self.levels.append(_Level(self.tokens[-1].text if after_function else ""))
            elif len(self.levels) > 1:
                self.levels.pop()
            self.emit("open" if bracket in CLOSERS else "close", bracket, len(symbol))
        elif kind := _SYMBOLS.get(symbol):
            self.levels[-1].arguments_due += _LATEX_ARGUMENTS.get(kind, 0)
            self.emit(";" if kind == "," else kind, symbol, len(symbol))
        elif symbol == "″":
            self.emit("'")
            self.emit("'", length=1)
        elif symbol == "." and self.text.startswith(".diff", self.position):
            self.emit(".diff", length=len(".diff"))
        elif symbol in ("≈", r"\approx"):
            raise self.fail("approximately")
        elif symbol in (r"\dots", r"\ldots", r"\cdots", "…", "⋯") or self.original.startswith(
            "..", self.position
        ):
            raise self.fail("dots")
        elif _UNSUPPORTED.fullmatch(symbol):
            raise self.fail("unsupported", symbol=symbol)
        elif symbol[0] == "\\" and symbol[1:].isalpha():
            self.name(symbol[1:].removeprefix("var"), symbol)
        elif symbol.isalpha():
            raise self.unknown_name()
        else:
            raise self.fail("symbol", symbol=symbol if symbol.isprintable() else ascii(symbol))
