"""The many ways to write d/dx become one token, followed by what is differentiated by, in braces."""

import re

from autograder.formulas.errors import ReadError
from autograder.formulas.tokens import Token
from autograder.formulas.vocabulary import Vocabulary

_CODES = {"d": "d", "frac": "F", "/": "/", "^": "^", "_": "_", "variable": "x", "function": "f", "top": "T"}
_MAX_SIGNS = 20
_ORDER = r"(?:\^(?:2|\{2\}))"
_NAME = r"x(?:_(?:\{[^{}]*\}|\[[^\[\]]*\]|\([^()]*\)))?(?:\^\{?\(x\)\}?)?(?:\^(?:T|\{T\}))?"
_TARGET = rf"(?:{_NAME}|\{{{_NAME}\}}|\({_NAME}\))"
# The patterns run over one character for each token.
_PATTERNS = [
    re.compile(
        pattern.replace("TOP", f"d(?P<second>{_ORDER})?")
        .replace("BY", rf"d(?P<by>{_TARGET})(?(second)(?:{_ORDER}|d(?P<again>{_TARGET})))")
        .replace("TARGET", _TARGET)
    )
    for pattern in (
        r"(?<!f)\(TOP/BY\)",
        r"F\{TOP(?P<operand>(?:(?!\}\{d).)*)\}\{BY\}",
        r"TOP(?P<operand>[^d]*?)/BY",
        r"TOP(?P<operand>[^d]*?)/\(BY\)",
        r"d_(?P<by>TARGET)",
    )
]


def with_derivative_signs(tokens: list[Token], vocabulary: Vocabulary) -> list[Token]:
    """The differential that ends an integral becomes one token too."""
    if sum(token.kind == "d" for token in tokens) > 2 * _MAX_SIGNS:
        raise ReadError("too-complex")
    for _ in range(2 * _MAX_SIGNS):
        code = "".join(_code(tokens, place, vocabulary) for place in range(len(tokens)))
        matches = [match for pattern in _PATTERNS if (match := pattern.search(code))] if "d" in code else []
        if not matches:
            break
        tokens = _rewrite(tokens, min(matches, key=lambda match: match.start()), vocabulary)
    return _with_differentials(tokens) if any(token.text == "integrate" for token in tokens) else tokens


def _code(tokens: list[Token], place: int, vocabulary: Vocabulary) -> str:
    token = tokens[place]
    if token.kind in ("open", "close") or (token.kind, token.text) == ("number", "2"):
        return token.text
    if token.text == "d" and "d" in vocabulary.sizes and _is_sign(tokens, place, vocabulary):
        return "d"
    return _CODES.get(token.kind, ".")


def _is_sign(tokens: list[Token], place: int, vocabulary: Vocabulary) -> bool:
    """Whether a `d` that is also a size may be part of a derivative sign: in `d/dw`, but not in `Σ^d` or `1/d w`."""
    before = "".join(token.text for token in tokens[max(place - 2, 0) : place])
    if before.endswith(("^", "^{", "_", "_{")) or not tokens[place + 1 :]:
        return False
    return tokens[place + 1].text not in vocabulary.sizes and (
        not before.endswith("/") or tokens[place + 1].glued
    )


def _rewrite(tokens: list[Token], match: re.Match[str], vocabulary: Vocabulary) -> list[Token]:
    groups, start, rest = match.groupdict(), tokens[match.start()].start, tokens[match.end() :]
    by, again, operand = (
        tokens[slice(*match.span(n))] if groups.get(n) else [] for n in ("by", "again", "operand")
    )
    left, right = Token("open", "(", start), Token("close", ")", by[0].start)
    targets = [again or by, by] if groups.get("second") else [by]
    signs = [token for target in targets for token in (Token("d/d", "d/d", start), left, *target, right)]
    if len(operand) == 1 and operand[0].kind == "function":
        forms = vocabulary.forms_of(operand[0].text)
        if len(by) == 1 and not again and not (forms and vocabulary.names.issuperset(forms[0].parameters)):
            # dσ/dx is the function σ', which is taken at x unless an argument follows.
            argument = [] if rest and rest[0].text == "(" else [left, *by, right]
            return [
                *tokens[: match.start()],
                *operand,
                *(Token("'", "'", start) for _ in targets),
                *argument,
                *rest,
            ]
        if forms and [token.text for token in rest[:3]] == ["(", *forms[0].parameters, ")"]:
            rest = rest[3:]
    if operand:
        signs = [left, *signs, left, *operand, right, right]
    return tokens[: match.start()] + signs + rest


def _with_differentials(tokens: list[Token]) -> list[Token]:
    joined: list[Token] = []
    for token in tokens:
        if (
            token.kind == "variable"
            and joined
            and joined[-1].text == "d"
            and (joined[-1].kind == "d" or token.glued)
        ):
            token = Token("dx", token.text, joined.pop().start)
        joined.append(token)
    return joined
