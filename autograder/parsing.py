"""Parses Python code, from any thread."""

import ast
from contextlib import suppress

_RETRIES = 20


def parse_python(source: str | bytes, file: str = "<unknown>") -> ast.Module:
    """As `ast.parse`, which in Python 3.11 raises SystemError if another thread parses during a garbage collection.

    A lock would not do, since libraries parse too. See https://github.com/python/cpython/issues/106905.
    """
    for _ in range(_RETRIES):
        with suppress(SystemError):
            return ast.parse(source, file)
    return ast.parse(source, file)
