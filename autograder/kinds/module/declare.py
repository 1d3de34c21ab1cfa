"""Exercises that ask for an nn.Module."""

import ast
import inspect
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from autograder.checks.code import CallCase
from autograder.checks.protocol import Spec
from autograder.errors import AuthorError
from autograder.exercises import scaffold
from autograder.exercises.base import Seeds
from autograder.exercises.code import CodeExercise, expecting, with_brackets
from autograder.exercises.source import definition
from autograder.kinds.function.declare import FunctionExercise
from autograder.kinds.module import affine
from autograder.kinds.module.spec import ModuleSpec
from autograder.results import Message
from autograder.values.types import Tensor

_ROWS_FOR_EACH_INPUT = 10
_LARGEST_AFFINE_MAP = 60


class ModuleExercise(FunctionExercise):
    kind = "module"

    @property
    def _has_own_check(self) -> bool:
        """With steps or a probe, a module is judged as any other class is."""
        return bool(self._steps or self._probe)

    def rules(self) -> list[Message]:
        return super().rules() if self._has_own_check else CodeExercise.rules(self)

    def _require_answer(self, implementation: Any) -> None:
        from torch import nn

        if not inspect.isclass(implementation) or not issubclass(implementation, nn.Module):
            raise AuthorError("this takes a subclass of nn.Module. For a function, use @exercise")

    def outline(self, comment: str) -> list[str]:
        if self._has_own_check:
            return super().outline(comment)
        lines = [f"class {self.id}(nn.Module):"]
        for name in ("__init__", "forward"):
            method = definition(getattr(self.solution, name))
            assert isinstance(method, ast.FunctionDef)
            method.body[:0] = (
                [ast.Expr(ast.Constant(text))] if (text := getattr(self.solution, name).__doc__) else []
            )
            lines += [*(f"    {line}" for line in scaffold.outline(method, comment, documented=True)), ""]
        return lines

    def arguments(self, yielded: Any, rng: np.random.Generator) -> list[Any]:
        """The first argument of the constructor is the number of input features."""
        arguments = super().arguments(yielded, rng)
        if self._has_own_check:
            return arguments
        if not arguments or not isinstance(features := arguments[0], int | np.integer):
            raise AuthorError("a module's first argument must be its number of input features")
        shapes = [
            tuple(parameter.shape)
            for parameter in self.solution(*arguments).parameters()
            if parameter.requires_grad
        ]
        x = rng.normal(size=(_ROWS_FOR_EACH_INPUT * (features + 1), features))
        x[-4:] *= 8  # where a clamp or a saturating stand-in shows
        size = sum(int(np.prod(shape)) for shape in shapes)
        weights = [Tensor(rng.normal(scale=0.8, size=shape).astype("float32")) for shape in shapes]
        return [arguments, Tensor(x.astype("float32")), min(size, _LARGEST_AFFINE_MAP) + 8, weights]

    def freeze(self, seeds: Seeds) -> Spec:
        from autograder.kinds.module.layouts import MOST_LAYOUTS

        if self._has_own_check:
            return super().freeze(seeds)
        cases = self.generate_cases(seeds)
        observed = [self.observe(self.solution, case) for case in cases]
        activation = _activation_after_one_layer(cases, observed)
        solved = []
        for case, seen in zip(cases, observed, strict=True):
            arguments, x, draws, weights = case.args
            size = sum(parameter["size"] for parameter in seen["parameters"])
            expected = {"shape": list(seen["first"].array.shape), "parameters": size}
            if activation is None:
                if len(seen["layouts"]) >= MOST_LAYOUTS:
                    raise AuthorError(
                        f"with the arguments {tuple(arguments)}, too many parameters have the same shape to "
                        "tell which is which in a student's module: give the layers different sizes"
                    )
                draws, expected["output"] = 3, _in_own_layout(case, seen)
            elif not self.mistakes:
                weights = []
            solved.append(
                expecting(case.model_copy(update={"args": [arguments, x, draws, weights]}), expected)
            )
        return ModuleSpec(**self.common_fields(solved, _in_own_layout), activation=activation)


def _in_own_layout(case: CallCase, seen: Any) -> Any:
    return seen["layouts"][0].array


def _activation_after_one_layer(cases: Sequence[CallCase], observed: Sequence[Any]) -> str | None:
    def fits(activation: str, case: CallCase, seen: Any) -> bool:
        x, outputs = case.args[1].array.astype(float), seen["draws"].array.astype(float)
        size = sum(parameter["size"] for parameter in seen["parameters"])
        return outputs.ndim == 3 and affine.fault(x, outputs, activation, size) is None

    for activation in ("identity", "sigmoid", "tanh"):
        if all(fits(activation, *pair) for pair in zip(cases, observed, strict=True)):
            return activation
    return None


@with_brackets
def module(
    *,
    points: float = 1,
    en: str | None = None,
    de: str | None = None,
    forbid: Sequence[str] = (),
    seconds: float | None = None,
) -> Callable[[type], ModuleExercise]:
    """Decorates a subclass of nn.Module. Its cases yield the constructor's arguments."""
    return lambda solution: ModuleExercise(solution, points, en, de, forbid, seconds)
