"""What the exercises that train a model share."""

import ast
from collections.abc import Sequence
from typing import Any

from autograder.errors import AuthorError
from autograder.exercises.base import Sample
from autograder.exercises.code import CodeExercise
from autograder.parsing import parse_python


class LoopExercise(CodeExercise):
    def __init__(self, *args: Any, loss: str | None, losses: Sequence[str | None]) -> None:
        super().__init__(*args)
        if isinstance(self.solution, type):
            raise AuthorError("this takes a function. For an nn.Module, use @module")
        if loss not in losses:
            raise AuthorError(f"loss must be one of {', '.join(filter(None, losses))}, not {loss!r}")

    def source_for_round(self, sample: Sample, number: int) -> str:
        """The runner gives every call the same random state. An unused draw stands for a student's other one."""
        if not number:
            return sample.source
        tree = parse_python(sample.source)
        answer = tree.body[-1]
        assert isinstance(answer, ast.FunctionDef)
        draws = f"__import__('torch').rand({1000 * number}); __import__('numpy').random.rand({1000 * number})"
        answer.body[:0] = parse_python(draws).body
        return ast.unparse(tree)
