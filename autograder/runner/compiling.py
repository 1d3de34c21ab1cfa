"""A submission's cells as statements that can run one at a time."""

import __future__

import ast
import warnings
from bisect import bisect
from dataclasses import dataclass, field
from types import CodeType
from typing import Any

from autograder.runner import failures, surroundings
from autograder.runner.statements import Statement, split


@dataclass
class Compiled:
    statements: list[Statement] = field(default_factory=list)
    code: dict[int, CodeType] = field(default_factory=dict)
    """By the statement's index. One that needs a later Python has neither code nor an error."""
    syntax_errors: dict[int, failures.Failure] = field(default_factory=dict)
    retyped_cells: set[int] = field(default_factory=set)
    """The numbers of those that are not code cells in the notebook."""
    places: list[str] = field(default_factory=list)
    """For each statement, the exercise under whose heading it stands. Empty where there is none."""


def compile_cells(cells: list[dict[str, Any]]) -> Compiled:
    compiled = Compiled(retyped_cells={cell["number"] for cell in cells if cell["is_retyped"]})
    for cell in cells:
        surroundings.remember_source(failures.file_name(cell["number"]), cell["source"])
        statements = split(cell["source"], cell["number"], cell["scaffolds"])
        compiled.statements += statements
        lines, names = zip((0, ""), *cell["places"], strict=True)
        compiled.places += [names[bisect(lines, statement.line) - 1] for statement in statements]
    flags = 0
    with warnings.catch_warnings(action="ignore"):
        for index, statement in enumerate(compiled.statements):
            error = statement.error
            if statement.node and not statement.needs_python:
                try:
                    module = ast.Module([statement.node], [])
                    code = compile(module, failures.file_name(statement.cell), "exec", flags, True)
                    compiled.code[index] = code
                    flags |= code.co_flags & __future__.annotations.compiler_flag
                except SyntaxError as refusal:
                    error = refusal
                except (RecursionError, MemoryError):
                    error = SyntaxError("too deeply nested", ("", statement.line, 1, ""))
            if error:
                compiled.syntax_errors[index] = failures.describe_syntax_error(error, statement.cell)
    return compiled
