"""The top-level statements that make a value, to be run again after an edit."""

import ast
import copy
from collections.abc import Collection, Sequence
from itertools import groupby
from types import FunctionType, ModuleType
from typing import Any

from autograder.edits.edit import filled
from autograder.runner import failures
from autograder.runner.sources import MOST_NODES, Source
from autograder.runner.statements import Statement


class Recipe:
    def __init__(self, name: str, statements: Sequence[Statement], own: Collection[int]) -> None:
        """`own` holds the positions of those that are the answer's. What comes before them is run once, and now."""
        self._name = name
        self._namespace: dict[str, Any] = {"__name__": "__main__", "__file__": "submission.py"}
        start = min(own, default=len(statements))
        for statement in statements[:start] if own else ():
            self._execute([statement.node], failures.file_name(statement.cell))
        self._start = dict(self._namespace)
        nodes = [
            part for statement in statements[start:] if statement.node for part in ast.walk(statement.node)
        ]
        names = dict.fromkeys(node.id for node in nodes if isinstance(node, ast.Name))
        self._read = [
            name
            for name in names
            if name in self._start and not isinstance(self._start[name], ModuleType | FunctionType | type)
        ]
        by_cell = groupby(list(enumerate(statements))[start:], lambda entry: entry[1].cell)
        self.sources = [self._source(cell, list(entries), own) for cell, entries in by_cell]
        if len(nodes) > MOST_NODES:
            self.sources = []

    def value(self) -> Any:
        """From the trees as they are now."""
        self._namespace.clear()
        self._namespace.update(self._start | copy.deepcopy({name: self._start[name] for name in self._read}))
        for source in self.sources:
            self._execute(source.node.body, source.file)
        return self._namespace[self._name]

    def _execute(self, body: Any, file: str) -> None:
        exec(compile(ast.Module(body, []), file, "exec", dont_inherit=True), self._namespace)

    def _source(self, cell: int | None, entries: list[tuple[int, Statement]], own: Collection[int]) -> Source:
        """A function stands for a cell's statements, with the values that they build on as its parameters."""
        body: list[Any] = [copy.deepcopy(statement.node) for _, statement in entries]
        node = ast.fix_missing_locations(filled(f"def _cell({', '.join(self._read)}): pass"))
        node.body, node.lineno, node.end_lineno = body, body[0].lineno, body[-1].end_lineno
        foreign = {
            line
            for (at, _), statement in zip(entries, body, strict=True)
            if at not in own
            for line in range(statement.lineno, statement.end_lineno + 1)
        }
        return Source(node, failures.file_name(cell), self._start, foreign_lines=foreign)
