"""Freezes the test cells of an instructor's notebook."""

import ast
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from autograder.kinds.notebook_test.assertions import Assertions, imported_names
from autograder.parsing import parse_python
from autograder.runner.cells import as_python


def fields_of_tests(code: Iterable[str], tests: Mapping[str, str]) -> dict[str, dict[str, Any]]:
    """By grade id, what a spec holds about its test's assertions. `code` is that of all the notebook's cells."""
    names = imported_names(tree for source in code for tree in _parsed(source))
    assertions, fields = Assertions(names), {}
    for grade_id, source in tests.items():
        found = [node for tree in _parsed(source) for node in ast.walk(tree) if assertions.is_assertion(node)]
        judged = sum(bool(assertions.comparisons(node)) for node in found)
        fields[grade_id] = {"names": names, "assertions": len(found), "judged": judged}
    return fields


def _parsed(source: str) -> Iterator[ast.Module]:
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        yield parse_python(as_python(source))
