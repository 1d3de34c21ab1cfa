"""Finds where top-level statements begin and end in text that Python refuses as a whole."""

import re

_MAGIC = re.compile(r"[%!?]|[\w, ]++=\s*+[%!]|[\w.]++\?{1,2}\s*$|(?:pip3?|conda) +(?:install|list|show)\b")
_TIMED = re.compile(r"(?<!%)%time +")
_CONTINUATION = re.compile(r"[\s#)\]}]|$|(?:else|elif|except|finally)\b")
_OPENS_STRING = re.compile(r"""\w+\s*=\s*[rR]?(?:\"{3}|'{3})""")
_TOKEN = re.compile(r"""\"{3}|'{3}|["'#()\[\]{}]|\\$""")
_REST_OF_STRING = {
    quote: re.compile(rf"(?:[^\\{quote[0]}]++|\\.|(?!{quote}){quote[0]})*+{quote}")
    for quote in ('"""', "'''", '"', "'")
}
_MOST_OPEN_BRACKETS = 8
"""With more than these open at a line that starts at the margin, one of them is never closed."""
_MOST_READINGS = 40
"""How often the text may be read in all, which keeps the time linear whatever it holds."""


class Scanner:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._characters_left = _MOST_READINGS * sum(len(line) + 1 for line in lines)

    def statement_at(self, start: int) -> tuple[list[str], int]:
        """The lines of the statement that starts here, with IPython's magics taken out.

        Also how many of them come before the next line that could start a statement. That is fewer only where
        a string or bracket is open there, and is the statement's extent if it proves never to be closed.
        """
        code: list[str] = []
        shortest, depth, quote, is_open = 0, 0, "", False
        for index in range(start, len(self._lines)):
            line = self._lines[index]
            if code and not (_CONTINUATION.match(line) or code[-1].startswith("@")):
                shortest = shortest or len(code)
                # The next answer's opening quotes must not close a string that was left open.
                is_hopeless = depth > _MOST_OPEN_BRACKETS or _OPENS_STRING.match(line)
                if not is_open or is_hopeless or self._characters_left < 0:
                    break
            code.append(line if is_open else _without_magic(line))
            self._characters_left -= len(line) + 1
            depth, quote, is_open = _after(code[-1], depth, quote)
        shortest = shortest or len(code)
        return code[:shortest] if is_open else code, shortest


def _without_magic(line: str) -> str:
    """Only for the first line of a statement: `% 2` or `!` may well continue a bracket or a string."""
    if not _MAGIC.match(text := line.lstrip()):
        return line
    timed = _TIMED.sub("", text)
    return line.removesuffix(text) + ("pass" if _MAGIC.match(timed) else timed)


def _after(line: str, depth: int, quote: str) -> tuple[int, str, bool]:
    """The number of open brackets and the open quote after this line, and whether the statement goes on."""
    position = 0
    while True:
        if quote:
            if not (rest := _REST_OF_STRING[quote].match(line, position)):
                goes_on = len(quote) == 3 or line.endswith("\\")
                return (depth, quote, True) if goes_on else (0, "", False)
            position, quote = rest.end(), ""
        token = _TOKEN.search(line, position)
        if token is None or token[0] == "#":
            return depth, "", depth > 0
        if token[0] == "\\":
            return depth, "", True
        position = token.end()
        if token[0] in _REST_OF_STRING:
            quote = token[0]
        else:
            depth = depth + 1 if token[0] in "([{" else max(depth - 1, 0)
