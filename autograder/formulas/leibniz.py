"""The many ways to write d/dx become one token."""

import re

from autograder.formulas.errors import ReadError
from autograder.formulas.tokens import Token

_CODES = {"d": "d", "frac": "F", "/": "/", "^": "^", "_": "_", "variable": "x", "function": "f"}
_MAX_SIGNS = 20
_ORDER = r"(?:\^(?:2|\{2\}))"
# The patterns run over one character for each token.
_PATTERNS = [
    re.compile(
        pattern.replace("TOP", f"d(?P<second>{_ORDER})?").replace("BY", rf"d(?P<by>x)(?(second){_ORDER})")
    )
    for pattern in (
        r"(?<!f)\(TOP/BY\)",
        r"F\{TOP(?P<operand>(?:(?!\}\{d).)*)\}\{BY\}",
        r"TOP(?P<operand>[^d]*?)/BY",
        r"TOP(?P<operand>[^d]*?)/\(BY\)",
        r"d_(?P<by>x)",
    )
]


def with_derivative_signs(tokens: list[Token]) -> list[Token]:
    letters = sum(token.kind == "d" for token in tokens)
    if letters > 2 * _MAX_SIGNS:
        raise ReadError("too-complex")
    for _ in range(letters):
        if all(token.kind != "d" for token in tokens):
            break
        code = "".join(map(_code, tokens))
        matches = [match for pattern in _PATTERNS if (match := pattern.search(code))]
        if not matches:
            break
        tokens = _rewrite(tokens, min(matches, key=lambda match: match.start()))
    return tokens


def _code(token: Token) -> str:
    if token.kind in ("open", "close") or (token.kind, token.text) == ("number", "2"):
        return token.text
    return _CODES.get(token.kind, ".")


def _rewrite(tokens: list[Token], match: re.Match[str]) -> list[Token]:
    by, start, rest = tokens[match.start("by")], tokens[match.start()].start, tokens[match.end() :]
    signs = [Token("d/d", by.text, start)] * (2 if match.groupdict().get("second") else 1)
    operand = tokens[slice(*match.span("operand"))] if match.groupdict().get("operand") else []
    left, right = Token("open", "(", start), Token("close", ")", by.start)
    if len(operand) == 1 and operand[0].kind == "function":
        # dσ/dx is the function σ', which is taken at x unless an argument follows.
        argument = [] if rest and rest[0].text == "(" else [left, by, right]
        signs = [*operand, *(Token("'", "'", start) for _ in signs), *argument]
    elif operand:
        signs = [left, *signs, left, *operand, right, right]
    return tokens[: match.start()] + signs + rest
