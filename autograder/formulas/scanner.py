"""Turns text into tokens, each with its place in the text."""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction

from autograder.formulas.errors import ReadError, UnknownNotation
from autograder.formulas.plain import SUBSCRIPTS, SUPERSCRIPTS, VULGAR, check_backslashes, plain
from autograder.formulas.tokens import BRACKETS, CLOSERS, KEYWORDS, SYMBOLS, Token
from autograder.formulas.unknown_names import unknown_name
from autograder.formulas.vocabulary import GREEK, SPELT_OUT, VARIABLE_NAME, Vocabulary, canonical

MAX_LENGTH = 2000

_LATEX_ARGUMENTS = {"frac": 2, "binom": 2, "root": 1}
_NUMBER = re.compile(
    r"(?:[0-9]+(?:(?:\.|\{,\}|,)[0-9]+|\.(?![a-zA-Z.]))?|\.[0-9]+)(?:[eE][-+]?[0-9]+(?![0-9.^]))?"
)
_REPEATING = re.compile(
    r"([0-9]+)(?:\.|\{,\}|,)([0-9]*)(?:\\(?:overline|bar)\{([0-9]+)\}|((?:[0-9][\u0304\u0305])+))"
)
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:(?:\\,|,\\!|[\u2009\u202f])[0-9]{3})+(?:[.,][0-9]+)?(?![0-9])")
_DEGREES = re.compile(r"\^\s*(?:\\circ|\{\s*\\circ\s*\})")
_LETTERS = re.compile(r"[a-zA-ZΑ-ω][a-zA-Z0-9Α-ω]*")
_WORD = re.compile(r"(?<![a-zA-Z\\])[a-zA-Zü]{2,}(?:_like|_softmax)?(?![a-zA-Z])")
_COMMAND = re.compile(r"\\(?:left\||right\||not=|[a-zA-Z]+|.)|\*\*|[=!<>]=|->|\.[*/^]|.", re.DOTALL)
_SUBSCRIPT = re.compile(
    rf"\s*(?:_\s*\{{([^{{}}]*)\}}|_(\\[a-zA-Z]+|[a-zA-Z0-9Α-ω_]{{1,30}})|([{SUBSCRIPTS}]+))"
)
_LAYER = re.compile(
    rf"(?:\s*_(?:\{{[^{{}}]*\}}|\w+)|[{SUBSCRIPTS}]+)?\s*(?:(\^\{{\s*[(\[]\s*\w+\s*[)\]]\s*\}}|\^[(\[]\w+[)\]]|⁽\w+⁾)"
    r"|\^\{\s*([(\[]\w+[)\]]))"
)
_SCRIPT_RUN = re.compile(f"([{SUPERSCRIPTS}]+)|([{SUBSCRIPTS}]+)|([{VULGAR}])")
_RAISED_PRIMES = re.compile(r"\^\s*(?:\{((?:\s*(?:\\prime|'))+)\s*\}|(\\prime|'))")
_ACCENTED = re.compile(
    r"\\(?:(?:wide)?(?:hat|tilde)|bar|overline)(?![a-zA-Z])\s*(?P<brace>\{)?\s*(?:\\[a-zA-Z]+|[a-zA-ZΑ-ω])"
    r"(?(brace)(?=(?P<rest>\s*(?:_(?:\w+|\{[^{}]*\}))?\s*)\}))|[a-zA-ZΑ-ω][\u0302-\u0305]|[À-ÖØ-öø-ȳḀ-ỹ]"
)
_INDEXED = re.compile(rf"\s*(?:_|[{SUBSCRIPTS}]|\^\{{?\(|⁽|\[)")
_DOUBLE_BAR = re.compile(r"\|\||\\left\|\s*\\left\||\\right\|\s*\\right\|")
_INDICES = re.compile(r"\[((?:[\w\s,:+\-]|\[\w\])+)\]")
_METHOD = re.compile(r"\.(?:(T\b|t\(\)|reshape\(1, ?-1\))|shape\[([01])\]|(size\b)|([a-z]+)(?=\())")
_OPTION = re.compile(
    r",?\s*(?:(?:axis|dim)\s*=\s*(-1|0|1)|keepdims?\s*=\s*(True))|(?:ord|p)=(?=[12'\"])|(['\"]fro['\"])"
)
_GENERATOR = re.compile(r"for\s+(\w)\s+in\s+range(?=\()")
_RANGE_DOTS = re.compile(r",?\s*(?:\.{2,3}|…|\\[lc]?dots)\s*,?")
_MEMBER = re.compile(
    r"(?:∈|\\in\b)\s*(?:\\?\{\s*([0-9])\s*,?\s*(?:\.{2,3}|…|\\l?dots)\s*,?\s*(\w)\s*\\?\}|\[(\w)\])"
)
_PRIMED = re.compile(r"([a-z])'")
_DOTS = (r"\dots", r"\ldots", r"\cdots", r"\vdots", r"\ddots", "…", "⋯")
_BEFORE_TRANSPOSE = re.compile(r"\^[{(]?(?:-|[(\[]\w[)\]])?$")
_ARRAY_MARKS = re.compile(
    r"[⟦⟨‖]|\\langle|\[\s*\[.*,|(?:array|Matrix)\s*\(\s*\[|\[[^\[\]()]*(?:;|,\s|\D,|,\D)"
)
_BINDER_MARKS = re.compile(r"[∑∏∫ΣΠ]|\\Sigma|\\Pi|(?i:sum|prod|int|lim)|m(?:ax|in)\s*_|[\]|]\s*_")
_LONE_LETTERS = re.compile(
    r"(?<![a-zA-Z\\])d?([a-zA-Z])(?![a-zA-Z])|_\s*[{(]?\s*([a-zA-Z]{1,3})|\bd([a-z])\b|\\([a-z]+)|([α-ω])"
)


@dataclass
class _Level:
    """The inside of a pair of brackets."""

    function: str = ""
    opener: str = ""
    start: int = 0
    holds: str = ""
    """`indices`, where every letter stands alone, or the `limits` of a sum."""
    arguments_due: int = 0
    """How many more arguments a LaTeX command takes. Without braces, each is a single character."""
    commas: int = 0
    bars: int = 0


def has_array_marks(text: str) -> bool:
    """Whether the text writes out a vector or matrix, or works on one."""
    return bool(_ARRAY_MARKS.search(plain(text[:MAX_LENGTH])))


class Scanner:
    def __init__(self, text: str, vocabulary: Vocabulary, flipped: tuple[str, ...] = ()) -> None:
        if len(text) > MAX_LENGTH:
            raise ReadError("too-long", limit=MAX_LENGTH)
        check_backslashes(text)
        self.original, self.text, self.vocabulary, self.flipped = text, plain(text), vocabulary, flipped
        self.arrays = vocabulary.has_arrays or has_array_marks(text)
        self.binders = self.arrays or bool(_BINDER_MARKS.search(self.text))
        self.bindable = self._bindable() if self.binders else set()
        """Undeclared letters that a sum, integral or limit may bind. Whether it does is checked later."""
        self.tokens: list[Token] = []
        self.doubts: list[str] = []
        """The ways in which the text could have been meant otherwise."""
        self.levels = [_Level()]
        self.position = 0
        self.scan(len(text))

    def _bindable(self) -> set[str]:
        text = re.sub(
            f"[{SUBSCRIPTS}]+", lambda match: "_" + unicodedata.normalize("NFKC", match[0]), self.text
        )
        found = _LONE_LETTERS.findall(text)
        greek = {(command or letter).translate(SPELT_OUT) for *_, command, letter in found} & GREEK.keys()
        return (
            {letter for groups in found for letter in "".join(groups[:3])}
            | greek
            | set("l" * (r"\ell" in text))
        )

    def fail(self, problem: str, **args: str) -> ReadError:
        return ReadError(problem, self.original, self.position, None, **args)

    def emit(self, kind: str, text: str = "", length: int = 0) -> None:
        glued = self.position > 0 and not self.text[self.position - 1].isspace()
        self.tokens.append(Token(kind, text or kind, self.position, glued))
        self.position += length

    def blank(self, start: int, end: int) -> None:
        """Takes out what has been read ahead of its turn."""
        self.text = self.text[:start] + " " * (end - start) + self.text[end:]

    def last(self, back: int = 1) -> Token:
        return self.tokens[-back] if len(self.tokens) >= back else Token("", "", 0)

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
        if self.binders and self.compound(end):
            return
        if match := _REPEATING.match(text, start, end):
            whole, fixed, period = match[1], match[2], match[3] or match[4][::2]
            value = (int(whole + fixed) + Fraction(int(period), 10 ** len(period) - 1)) / 10 ** len(fixed)
            self.emit("vulgar", str(value), len(match[0]))
        elif match := _GROUPED.match(self.original, start, end):
            digits = re.sub(r"\\,|,\\!|\s", "", match[0])
            self.emit("number", digits.replace(",", "."), len(match[0]))
        elif match := _NUMBER.match(text, start, end):
            self.number(match[0])
        elif match := _ACCENTED.match(text, start, end):
            self.accented(match)
        elif match := _LETTERS.match(text, start, end):
            self.letters(match[0], end)
        elif match := _SCRIPT_RUN.match(text, start, end):
            self.script(match)
        elif match := _RAISED_PRIMES.match(text, start, end):
            for _ in re.findall("prime|'", match[0]):
                self.emit("'")
            self.position = match.end()
        elif match := _DEGREES.match(text, start, end):
            self.emit("°", length=len(match[0]))
        elif match := _METHOD.match(text, start, end):
            self.method(match)
        elif match := _COMMAND.match(text, start, end):
            self.symbol(match[0], end)

    def compound(self, end: int) -> bool:
        """Reads what only occurs with arrays and sums. False if there is no such thing here."""
        text, start, level = self.text, self.position, self.levels[-1]
        if level.function and (match := _OPTION.match(text, start, end)):
            if any(match.groups()):
                self.emit("variable" if match[3] else "option", "F" if match[3] else match[1] or "keep")
            self.position = match.end()
        elif level.holds == "limits" and (match := _MEMBER.match(text, start, end)):
            self.emit("relation", "=")
            self.emit("number", match[1] or "1")
            self.emit("to")
            self.emit("variable", match[2] or match[3], len(match[0]))
        elif (level.holds or self.last().kind == "_") and (match := _PRIMED.match(text, start, end)):
            self.emit("variable", f"{match[1]}prime", len(match[0]))
        elif match := _GENERATOR.match(text, start, end):
            self.emit("for", match[1], len(match[0]))
        elif level.holds == "limits" and (match := _RANGE_DOTS.match(text, start, end)):
            self.emit("to", length=len(match[0]))
        elif self.arrays and not level.bars % 2 and (match := _DOUBLE_BAR.match(text, start, end)):
            self.emit("‖", length=len(match[0]))
        elif self.arrays and text[start] in "Tt" and self.at_transpose():
            self.emit("top", text[start], 1)
        else:
            return False
        return True

    def at_transpose(self) -> bool:
        if self.text[self.position] == "t" and ("t" in self.vocabulary.names or self.last(2).text == "e"):
            return False
        is_function = self.text.startswith(("tr", "Tr", "tan", "theta", "tau"), self.position)
        return not is_function and bool(_BEFORE_TRANSPOSE.search("".join(t.text for t in self.tokens[-5:])))

    def method(self, match: re.Match[str]) -> None:
        kind, name = self.vocabulary.meanings.get(match[4] or "", ("", ""))
        if match[4] and kind != "function":
            self.position += 1
            raise unknown_name(self.original, self.text, self.position, self.vocabulary)
        token = ("method", name) if match[4] else (".T", "") if match[1] else (".shape", match[2] or "0")
        self.emit(*token, len(match[0]))

    def number(self, digits: str) -> None:
        whole, comma, _ = digits.partition(",")
        function = self.levels[-1].function
        if comma and "{" not in whole and (self.comma_lists() or self.comma_separates(function, whole)):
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

    def comma_lists(self) -> bool:
        """Whether a comma between digits parts two entries, as in `[1,2]`."""
        level = self.levels[-1]
        if not self.binders or level.holds or level.commas or level.function in ("range", "integrate"):
            return self.binders
        if not self.arrays or level.function or level.opener not in ("(", "["):
            return False
        inside = re.split(r"[)\]]", self.text[level.start + 1 :], maxsplit=1)[0]
        if inside.count(",") > 1 or self.last(2).text in ("[", ",") or re.search(r";", inside):
            return True
        if not re.fullmatch(r"[-\d\s,./]+", inside):
            return False
        self.doubts.append("list")
        return "list" not in self.flipped

    def letters(self, letters: str, end: int) -> None:
        word = match[0] if (match := _WORD.match(self.text, self.position, end)) else ""
        known = self.vocabulary.meanings
        if word in KEYWORDS and word not in known and not self.vocabulary.names.issuperset(word):
            return self.emit(*KEYWORDS[word], len(word))
        if "_" in word and word in known:
            return self.emit(*known[word], len(word))
        if self.levels[-1].holds == "indices" and letters.translate(SPELT_OUT) not in self.vocabulary.names:
            return self.emit("variable", letters[0].translate(SPELT_OUT), 1)
        if letters[0] in "ΣΠ" and letters[0].translate(SPELT_OUT) not in self.vocabulary.names:
            return self.emit("operator", "sum" if letters[0] == "Σ" else "prod", 1)
        self.name(letters)

    def accented(self, match: re.Match[str]) -> None:
        if match["brace"]:
            self.blank(match.end("rest"), match.end("rest") + 1)
        name = canonical(match[0].replace("\u0305", "\u0304"))
        stem = name.removesuffix("_bar")
        if self.variable(name, len(match[0])):
            return
        if self.vocabulary.any_variable and VARIABLE_NAME.fullmatch(name):
            return self.emit("variable", name, len(match[0]))
        if self.vocabulary.shapes.get(stem, ("", ""))[1] == "1" or self.vocabulary.matrix_of(stem):
            return self.emit("special", name, len(match[0]))
        raise unknown_name(self.original, self.text, self.position, self.vocabulary, accented=name)

    def name(self, letters: str, command: str = "") -> None:
        """Takes the longest known name from the front, so that `2pix` and `ylnx` are products."""
        for length in range(min(len(letters), 30), len(letters) - 1 if command else 0, -1):
            spelling, typed = letters[:length].translate(SPELT_OUT), len(command) or length
            if self.variable(spelling, typed) or self.undeclared(spelling, typed):
                return
            if meaning := self.vocabulary.meanings.get(spelling):
                if spelling[0] in self.vocabulary.variables and spelling[1:] in self.vocabulary.meanings:
                    self.doubts += ["name"] * (not command)
                return self.emit(*meaning, typed)
            if spelling in self.bindable:
                return self.emit("variable", spelling, typed)
        raise unknown_name(self.original, self.text, self.position, self.vocabulary, command)

    def variable(self, stem: str, typed: int) -> bool:
        """Emits the variable that `stem` spells, with a subscript or a layer's number if they are part of it."""
        meanings, after = self.vocabulary.meanings, self.position + typed
        if match := _SUBSCRIPT.match(self.text, after):
            index = match[1] or match[2] or match[3] or ""
            free = self.vocabulary.any_variable and meanings.get(stem) == ("variable", stem)
            for cut in range(len(index) if match[2] else 1):
                name = canonical(f"{stem}_{index[: len(index) - cut]}")
                kind, meaning = meanings.get(
                    name, ("variable" if free and VARIABLE_NAME.fullmatch(name) else "", name)
                )
                if kind:
                    self.emit(kind, meaning, typed + len(match[0]) - cut)
                    return True
            layer, comma, _ = (match[1] or "").partition(",")
            if comma and (known := meanings.get(f"{stem}_{layer.strip()}")) and self.arrays:
                self.blank(match.start(1), match.start(1) + len(layer) + 1)  # W_{2,ij} is an entry of W_2.
                self.emit(*known, typed)
                return True
        if match := _LAYER.match(self.text, after):
            layer = re.sub(r"\W", "", unicodedata.normalize("NFKC", match[1] or match[2]))
            if known := meanings.get(f"{stem}_{layer}"):
                self.blank(*match.span(1 if match[1] else 2))
                self.emit(*known, typed)
                return True
        if (known := meanings.get(stem)) and known[0] == "variable" and "_" in stem:
            self.emit(*known, typed)
            return True
        return False

    def undeclared(self, name: str, typed: int) -> bool:
        """Emits one of the names that have a usual meaning unless they are declared: I, δ, e_i, x_i and C."""
        vocabulary, follows = self.vocabulary, self.text[self.position + typed :]
        if name in vocabulary.names or vocabulary.forms_of(name):
            return False
        indexed = _INDEXED.match(follows)
        if indexed and vocabulary.matrix_of(name):
            self.emit("variable", name, typed)
        elif name == "delta" and not vocabulary.any_variable and (indexed or follows.startswith("(")):
            self.emit(*(("special", name) if indexed else ("function", "KroneckerDelta")), typed)
        elif self.arrays and (
            name in ("I", "Id") or (name == "e" and indexed and indexed[0][-1] not in "(⁽[")
        ):
            self.emit("special", "basis" if name == "e" else "eye", typed)
        elif (
            vocabulary.antiderivative and name in ("C", "c", "K", "const") and self.last().kind in ("+", "-")
        ):
            self.emit("constant", "C", typed)
        else:
            return False
        return True

    def script(self, match: re.Match[str]) -> None:
        normal = unicodedata.normalize("NFKC", match[0]).replace("−", "-")
        if match[3]:
            return self.emit("vulgar", normal.replace("⁄", "/"), 1)
        self.text = self.text[: match.start()] + normal + self.text[match.end() :]
        self.emit("^" if match[1] else "_")
        self.braced(match.end())

    def braced(self, end: int) -> None:
        """Scans up to `end` as if it stood in braces."""
        depth = len(self.levels)
        self.open("{", 0)
        self.scan(end)
        del self.levels[depth:]
        self.emit("close", "}")

    def takes_indices(self, token: Token) -> bool:
        if token.kind == "function":
            return "softmax" in token.text
        if token.kind == "special":
            return token.text != "ones"
        return self.arrays and token.kind in ("variable", "close", "top", ".T", "‖", "|")

    def subscript(self, end: int) -> None:
        """Without braces it is one index or two, as in `X_ij`, but `x_iy_i` is a product."""
        self.emit("_", length=1)
        match = re.compile(r"[0-9]{2}|[a-zA-Z0-9]").match(self.text, self.position, end)
        if not match or not self.takes_indices(self.last(2)):
            return
        stop, vocabulary = match.end(), self.vocabulary
        stop += (
            self.text[stop : stop + 1] == "'"
            and match[0].islower()
            and f"{match[0]}'" in self.text[: self.position]
        )
        rest = self.text[stop:end]
        is_index = rest[:1] in vocabulary.ranges or (rest[:1] not in vocabulary.meanings and rest[:1] != "I")
        starts_name = any(
            rest[:length] in vocabulary.meanings for length in range(2, 12) if rest[length - 1 :]
        )
        if re.match(r"[a-z0-9](?!_)", rest) and is_index and not starts_name and self.last(2).kind != "‖":
            stop += 1
        elif rest[:1] == "_" and match[0] in vocabulary.ranges and match[0] in vocabulary.shapes:
            stop += 2
        self.braced(min(stop, end))

    def open(self, bracket: str, length: int) -> None:
        last, owner = self.last(), self.last(2)
        function = last.text if last.kind in ("function", "method") else "range" if last.kind == "for" else ""
        holds = "limits" if function in ("sum", "prod") else ""
        if last.kind == "_":
            holds = (
                "indices" if self.takes_indices(owner) else "limits" if owner.text in ("sum", "prod") else ""
            )
        elif bracket == "[" and self.at_indices():
            holds = "indices"
            self.emit("_", "[")
        self.levels.append(_Level(function, bracket, self.position, holds))
        self.emit("open", bracket, length)

    def at_limits(self, command: str) -> bool:
        return self.text[self.position + len(command) :].lstrip().startswith("_")

    def at_indices(self) -> bool:
        """Whether a square bracket picks entries, as in `X[i, :]`, and is no factor, as in `X[w - v]`."""
        match, vocabulary = _INDICES.match(self.text, self.position), self.vocabulary
        if (
            not match
            or self.text[self.position - 1].isspace()
            or self.last().kind not in ("variable", "close", ".T", "special")
        ):
            return False
        words = set(re.findall(r"[^\W\d]\w*", match[1])) - {
            "None",
            "newaxis",
            *vocabulary.ranges,
            *vocabulary.sizes,
        }
        return self.arrays and all(
            len(word) == 1 and word not in vocabulary.names and word != "I" for word in words
        )

    def symbol(self, symbol: str, end: int) -> None:
        level = self.levels[-1]
        if symbol == "_":
            self.subscript(end)
        elif bracket := BRACKETS.get(symbol):
            if bracket in CLOSERS:
                return self.open(bracket, len(symbol))
            del self.levels[max(len(self.levels) - 1, 1) :]
            self.emit("close", bracket, len(symbol))
        elif symbol in SYMBOLS:
            kind, text = SYMBOLS[symbol]
            level.arguments_due += _LATEX_ARGUMENTS.get(kind, 0)
            level.commas += symbol == ","
            level.bars += kind == "|"
            self.emit(kind, self.original[self.position] if symbol == "*" else text, len(symbol))
        elif symbol == "″":
            self.emit("'")
            self.emit("'", length=1)
        elif symbol in ("≈", r"\approx"):
            raise self.fail("approximately")
        elif symbol in _DOTS or self.original.startswith("..", self.position):
            raise (UnknownNotation if self.vocabulary.sizes else ReadError)(
                "dots", self.original, self.position
            )
        elif symbol in ("±", "∓", r"\pm", r"\mp"):
            raise self.fail("unsupported", symbol=symbol)
        elif (
            symbol in (r"\Sigma", r"\Pi")
            and symbol[1:] not in self.vocabulary.names
            and self.at_limits(symbol)
        ):
            self.emit("operator", "sum" if symbol == r"\Sigma" else "prod", len(symbol))
        elif symbol[0] == "\\" and symbol[1:].isalpha():
            self.name("l" if symbol == r"\ell" else symbol[1:].removeprefix("var"), symbol)
        elif symbol.isalpha():
            raise unknown_name(self.original, self.text, self.position, self.vocabulary)
        else:
            raise self.fail("symbol", symbol=symbol if symbol.isprintable() else ascii(symbol))
