"""What to say of a name that has no meaning: a slip of the pen, a wrong variable, or notation that we lack."""

import re
from difflib import get_close_matches

from autograder.formulas.errors import ReadError, UnknownNotation
from autograder.formulas.printing import text_name
from autograder.formulas.tokens import SYMBOLS
from autograder.formulas.vocabulary import GREEK, Vocabulary

_WORD = re.compile(r"[^\W\d_]+")
_OPERATOR_NAME = re.compile(r"\\(?:operatorname\*?|mathop|mathcal)\s*\{\s*$")


def unknown_name(
    original: str, plain: str, position: int, vocabulary: Vocabulary, command: str = "", accented: str = ""
) -> ReadError:
    """The error for the LaTeX `command`, the `accented` name, or else the word around `position`."""
    if accented:
        return not_a_variable(text_name(accented), vocabulary, original, position)
    while not command and position and plain[position - 1].isalpha():
        position -= 1
    match = _WORD.match(plain, position)
    word = (command or (match[0] if match else plain[position]))[:30]
    if command[1:].removeprefix("var") in (*GREEK, "ell"):
        return not_a_variable(word, vocabulary, original, position)
    known = [name for name in vocabulary.meanings if len(name) > 1] + [s for s in SYMBOLS if len(s) > 2]
    close = ["ln"] if word == "In" else get_close_matches(word, known, 1, 0.75) if len(word) > 2 else []
    is_notation = command or _OPERATOR_NAME.search(original[:position])
    if is_notation and (not close or _is_latex(command)):
        return UnknownNotation("unknown-command", original, position, name=word)
    if close:
        return ReadError("misspelt", original, position, name=word, suggestion=close[0])
    if word == "i":
        return ReadError("unsupported", original, position, symbol=word)
    return not_a_variable(word, vocabulary, original, position)


def not_a_variable(
    name: str, vocabulary: Vocabulary, text: str = "", position: int | None = None
) -> ReadError:
    if not vocabulary.variables:
        return ReadError("unknown-name-in-value", text, position, name=name)
    names = ", ".join(map(text_name, (*vocabulary.variables, *vocabulary.abbreviations)))
    return ReadError("unknown-name", text, position, name=name, variables=names)


def _is_latex(command: str) -> bool:
    from latex2mathml import commands, symbols_parser

    in_tables = any(command in table for table in vars(commands).values() if isinstance(table, tuple | dict))
    return in_tables or command in vars(commands).values() or bool(symbols_parser.convert_symbol(command))
