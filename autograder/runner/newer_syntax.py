"""Recognises a statement that is valid only in a later Python than this one.

Its newer forms are rewritten into older ones that use the same names. If it parses then, it has no error of the
student's. The rewritten form is only ever analysed, never run.
"""

import ast
import re
import sys
from collections.abc import Callable
from functools import partial

from autograder.parsing import parse_python

_STRING_OR_COMMENT = re.compile(r"""#[^\n]*|(?:\b([A-Za-z]{1,2}))?(\"{3}|'{3}|"|')""")
_IN_FIELD = re.compile(_STRING_OR_COMMENT.pattern + r"|[()\[\]{}:]|![rsa]\s*(?=[:}])")
_TYPE_PARAMETERS = r"\[(?:[^\[\]\n]|\[[^\[\]\n]*+\])++\]"
_LONGEST = 100_000


def parse_as_newer(source: str) -> tuple[ast.stmt, str] | None:
    """The statement in older syntax, and the version of Python that it needs."""
    for version, rewrite in _REWRITES:
        if version <= sys.version_info or len(source) > _LONGEST:
            continue
        try:
            if (rewritten := rewrite(source)) != source:
                source = rewritten
                return parse_python(source).body[0], ".".join(map(str, version))
        except (SyntaxError, ValueError, IndexError, RecursionError, MemoryError):
            pass
    return None


def _strings_as_tuples(prefix: str, source: str) -> str:
    """Replaces each string with this prefix by the expressions in its fields."""
    parts: list[str] = []
    position, follows_string = 0, False
    while match := _STRING_OR_COMMENT.search(source, position):
        between = source[position : match.start()]
        parts.append(between)
        follows_string &= not between.strip()
        if match[2]:
            text, position = _string(prefix, source, match)
            # Strings side by side are one expression, and so must their replacements be.
            parts.append("+" * follows_string + text)
            follows_string = True
        else:
            position = match.end()
    return "".join([*parts, source[position:]])


def _string(prefix: str, source: str, start: re.Match[str]) -> tuple[str, int]:
    letters, quote, position = (start[1] or "").lower(), start[2], start.end()
    has_fields = prefix in letters or "f" in letters
    fields: list[str] = []
    while not source.startswith(quote, position):
        if source[position] == "\n" and len(quote) == 1:
            raise ValueError("the string is never closed")
        if source[position] == "\\":
            position += 1 if source[position + 1] in "{}" else 2
        elif has_fields and source.startswith(("{{", "}}"), position):
            position += 2
        elif has_fields and source[position] == "{":
            position = _field(prefix, source, position + 1, fields)
        elif has_fields and source[position] == "}":
            raise ValueError("a single brace")
        else:
            position += 1
    position += len(quote)
    if prefix not in letters:
        return source[start.start() : position], position
    return "(" + "".join(f"({field}\n)," for field in fields) + ")", position


def _field(prefix: str, source: str, position: int, fields: list[str]) -> int:
    """Adds the expressions of the field that starts here, and returns where it ends."""
    expression, depth = "", 0
    while True:
        if not (match := _IN_FIELD.search(source, position)):
            raise ValueError("the field is never closed")
        expression += source[position : match.start()]
        if not depth and match[0][0] in "}:!":
            break
        text, position = _string(prefix, source, match) if match[2] else (match[0], match.end())
        expression += text
        depth += (match[0] in "([{") - (match[0] in ")]}")
    if not expression.strip():
        raise ValueError("an empty field")
    fields.append(expression.rstrip().removesuffix("="))
    position = match.start()
    while source[position] != "}":
        position = _field(prefix, source, position + 1, fields) if source[position] == "{" else position + 1
    return position + 1


def _substitution(pattern: str, replacement: str) -> Callable[[str], str]:
    return partial(re.compile(pattern, re.MULTILINE).sub, replacement)


_REWRITES: list[tuple[tuple[int, int], Callable[[str], str]]] = [
    ((3, 12), _substitution(rf"^([ \t]*)type +(\w+) *(?:{_TYPE_PARAMETERS})? *=", r"\1\2 =")),
    ((3, 12), _substitution(rf"\b((?:def|class) +\w+) *{_TYPE_PARAMETERS}", r"\1")),
    ((3, 12), partial(_strings_as_tuples, "f")),
    ((3, 14), _substitution(r"^([ \t]*except\*? +)([\w.]++(?: *, *[\w.]++)++) *:", r"\1(\2):")),
    ((3, 14), partial(_strings_as_tuples, "t")),
]
