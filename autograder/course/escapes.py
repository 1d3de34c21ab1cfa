r"""Finds LaTeX that Python would garble, such as `\frac` in a string without `r`, whose `\f` is a form feed."""

import re
import tokenize
from pathlib import Path

from autograder.errors import AuthorError

_MATHS = re.compile(r"\$\$?[^$]+\$")
# Between dollar signs, only \n is ever meant as an escape.
_GARBLED = re.compile(r"(?<!\\)(?:\\\\)*(\\(?:[abfrtv][A-Za-z]+|n(?:abla|eq?|eg|u|ot|otin|orm)(?![A-Za-z])))")


def refuse_garbled_latex(file: Path) -> None:
    with file.open("rb") as opened:
        strings = [token for token in tokenize.tokenize(opened.readline) if token.type == tokenize.STRING]
    for token in strings:
        if not re.match(r"[bfBF]?[rR]", token.string):
            for maths in _MATHS.finditer(token.string):
                if command := _GARBLED.search(maths[0]):
                    line = token.start[0] + token.string[: maths.start() + command.start()].count("\n")
                    raise AuthorError(
                        f"{file}, line {line}: Python reads {command[1][:2]} in {command[1]} as a control "
                        'character. Put an r before the string: r"""…""".'
                    )
