"""Exercises that ask for an nn.Module."""

import ast
import inspect
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from autograder.checks.protocol import Spec
from autograder.errors import AuthorError
from autograder.exercises import scaffold
from autograder.exercises.base import Seeds
from autograder.exercises.code import CodeExercise, DrawnCase, with_brackets
from autograder.exercises.source import definition
from autograder.kinds.function.declare import FunctionExercise
from autograder.kinds.module.findings import Finding, Seen, closest
from autograder.kinds.module.spec import ModuleCase, ModuleMistake, ModuleSpec, Response, Weights
from autograder.kinds.module.weights import periods_for
from autograder.results import Message
from autograder.values.native import native

_ROWS_FOR_EACH_INPUT = 10
_LARGEST_AFFINE_MAP = 60
_MOST_PARAMETERS = 500_000
_MOST_OUTPUTS = 5_000
_INPUTS = (
    "a case yields the constructor's arguments and then those of forward. It may leave the latter out only if "
    "its first value is the number of features in a row"
)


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
        """The constructor's arguments, those of `forward`, whether they were drawn here, and a seed for weights."""
        if self._has_own_check:
            return super().arguments(yielded, rng)
        values = list(yielded) if isinstance(yielded, tuple) else [yielded]
        count = self._constructor_arguments(values)
        arguments, batch = values[:count], [_as_input(own) for own in values[count:]]
        try:
            self._signature.bind(*arguments)
            inspect.signature(self.solution.forward).bind(None, *(batch or [None]))
        except TypeError as error:
            raise AuthorError(f"a case does not fit the constructor and then forward: {error}") from None
        if batch:
            return [arguments, batch, False, rng.integers(2**31)]
        if not arguments or not isinstance(features := arguments[0], int | np.integer):
            raise AuthorError(_INPUTS)
        x = rng.normal(size=(_ROWS_FOR_EACH_INPUT * (features + 1), features))
        x[-4:] = (8 * x[-4:]).clip(-16, 16)  # where a clamp shows, but exp does not overflow yet
        return [arguments, [_as_input(x)], True, rng.integers(2**31)]

    def _constructor_arguments(self, values: Sequence[Any]) -> int:
        """How many of a case's values are. An array is an input, unless the constructor seems to ask for one."""
        parameters = [own for own in self._signature.parameters.values() if own.kind <= own.VAR_POSITIONAL]
        for at, value in enumerate(values):
            if at >= len(parameters) and not (
                parameters and parameters[-1].kind is inspect.Parameter.VAR_POSITIONAL
            ):
                return at
            own = parameters[min(at, len(parameters) - 1)]
            takes_array = own.kind is not own.VAR_POSITIONAL and (
                own.default is own.empty or own.default is None
            )
            if getattr(value, "ndim", 0) and not takes_array:
                return at
        return len(values)

    def freeze(self, seeds: Seeds) -> Spec:
        if self._has_own_check:
            return super().freeze(seeds)
        drawn = self.generate_cases(seeds)
        cases = [self._solved_case(case) for case in drawn]
        activation = None
        if all(case.args[2] for case in drawn):
            activation, cases = self._as_affine(cases)
        mistakes = self.known_mistakes(
            lambda answer: [self._of_mistake(answer, case) for case in cases], None
        )
        return ModuleSpec(
            parameters=self.parameters,
            groups=self.groups,
            cases=cases,
            mistakes=[ModuleMistake(**dict(mistake)) for mistake in mistakes],
            forbid=self.forbid,
            activation=activation,
        )

    def _run(self, answer: Any, case: ModuleCase, seed: int = 0) -> Seen:
        return Seen.model_validate(self.observe(answer, case.inputs(), seed=seed))

    def _solved_case(self, drawn: DrawnCase) -> ModuleCase:
        arguments, batch, has_drawn_rows, seed = drawn.args
        model = self.solution(*native(arguments))
        try:
            model(*native(batch))
        except Exception as error:
            if has_drawn_rows:
                raise AuthorError(f"{_INPUTS}. On rows of {arguments[0]} features: {error}") from None
            raise
        shapes = [tuple(parameter.shape) for parameter in model.parameters() if parameter.requires_grad]
        weights = Weights(shapes=shapes, seed=seed, periods=[] if has_drawn_rows else periods_for(shapes))
        case = ModuleCase(
            group=drawn.group, hidden=drawn.hidden, arguments=arguments, batch=batch, weights=weights
        )
        if sum(map(math.prod, shapes)) > _MOST_PARAMETERS:
            raise AuthorError(f"a case's module may have {_MOST_PARAMETERS:,} parameters: take smaller sizes")
        try:
            is_by_row = self._run(self.solution, case).one_row_fault is None
        except (RuntimeError, ValueError, TypeError, LookupError):
            is_by_row = False
        case = case.model_copy(update={"tries_one_row": is_by_row})
        seen = self._run(self.solution, case)
        if not 0 < sum(map(math.prod, seen.shapes)) <= _MOST_OUTPUTS:
            raise AuthorError(
                f"forward must return tensors, with at most {_MOST_OUTPUTS:,} entries in a case"
            )
        responses = _one_for_each_period(seen.responses)
        if closest(self._run(self.solution, case, seed=1).responses, responses[:1]):
            raise AuthorError(
                "the solution's output is not repeatable. A module may draw uniform, normal and Bernoulli numbers "
                "from PyTorch in forward, and must keep all other random values in trainable parameters"
            )
        found = {
            "shapes": seen.shapes,
            "is_wrapped": seen.returned in ("tuple", "list", "dict"),
            "parameter_count": seen.parameter_count,
            "traits": seen.traits,
            "responses": responses,
            "plain_output": None if seen.traits.is_random_in_evaluation else seen.plain_output,
        }
        return case.model_copy(update=found)

    def _as_affine(self, cases: list[ModuleCase]) -> tuple[str | None, list[ModuleCase]]:
        """The activation after the solution's one affine map, if it is one, and the cases for that."""
        affine = [
            case.model_copy(
                update={
                    "affine_draws": min(case.parameter_count, _LARGEST_AFFINE_MAP) + 8,
                    "weights": case.weights if self.mistakes else None,
                    "responses": [],
                }
            )
            for case in cases
        ]
        if all(
            [len(shape) for shape in case.shapes] == [2] and not case.traits.depends_on_mode for case in cases
        ):
            observed = [self._run(self.solution, case) for case in affine]
            for activation in ("identity", "sigmoid", "tanh"):
                if not any(Finding(*pair, activation).fault for pair in zip(affine, observed, strict=True)):
                    return activation, affine
        return None, cases

    def _of_mistake(self, answer: Any, case: ModuleCase) -> list[Response] | None:
        try:
            responses = _one_for_each_period(self._run(answer, case).responses)
        except Exception:
            return None
        # One draw is enough to tell a mistake from the others, and halves the released file.
        return [
            own.model_copy(update={"training": own.training[:1], "evaluating": own.evaluating[:1]})
            for own in responses
        ] or None


def _as_input(value: Any) -> Any:
    """Authors may yield arrays; students get float32, int64 or boolean tensors."""
    from autograder.networks.models import as_tensor

    if not getattr(value, "ndim", 0):
        return value
    return as_tensor(value).bool() if "bool" in str(value.dtype) else as_tensor(value)


def _one_for_each_period(responses: Sequence[Response]) -> list[Response]:
    """Of the ways to read the random numbers, the one in which dropout keeps everything, so most gradients flow."""
    chosen: dict[int, Response] = {}
    for own in sorted(
        responses,
        key=lambda own: -sum(np.count_nonzero(part) for part in own.gradients) * bool(own.random_numbers),
    ):
        chosen.setdefault(own.period, own)
    return [chosen[period] for period in sorted(chosen)]


@with_brackets
def module(
    *,
    points: float = 1,
    en: str | None = None,
    de: str | None = None,
    forbid: Sequence[str] = (),
    seconds: float | None = None,
) -> Callable[[type], ModuleExercise]:
    """Decorates a subclass of nn.Module. Its cases yield the constructor's arguments, and then those of `forward`."""
    return lambda solution: ModuleExercise(solution, points, en, de, forbid, seconds)
