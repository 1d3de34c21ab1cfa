"""Runs an author's solution and mistakes on the cases, and keeps what they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from autograder import kinds
from autograder.checks.observations import Observation
from autograder.errors import AuthorError
from autograder.kinds.function import gradients
from autograder.kinds.function.slack import Outputs, with_slack
from autograder.kinds.function.spec import FunctionCase, FunctionSpec, Step
from autograder.kinds.function.trials import SeenSteps, unmet_requirement
from autograder.runner import surroundings
from autograder.runner.probing import run_probe
from autograder.values import types, wire
from autograder.values.compare import matches
from autograder.values.numbers import numbers_in, shape_of
from autograder.values.show import show_call

_PLOT_POINTS = 41
_CASES_WITH_GRADIENTS = 3
_RANDOM = (
    "gives another result when it is run again, so a right answer that draws its random numbers in another way "
    "would fail. Check a random result by its properties, with @{name}.requirement, or pass what is random in "
    "as an argument. In steps, set a network's weights yourself. It differed"
)


@dataclass(frozen=True)
class Bench:
    """Runs the author's own answers as the runner would run a student's."""

    name: str
    spec: FunctionSpec
    namespace: dict[str, Any]
    """Where the steps find the other exercises."""

    def observe(self, answer: Any, args: list[Any], *, seed: int = 0, trace: bool = False) -> Observation:
        surroundings.reset(seed)
        options = self.spec.probe_options() | ({"trace": trace} if self.spec.steps else {})
        probe = kinds.load(self.spec.kind, "probe")
        return Observation(
            **wire.as_received(run_probe(probe.__name__, answer, args, options, self.namespace))
        )

    def attempt(self, answer: Any, args: list[Any], **options: Any) -> Observation | None:
        """For an answer that may be wrong, or arguments that may not suit it: None if it raises."""
        try:
            return self.observe(answer, args, **options)
        except Exception:
            return None

    def outputs(self, answer: Any, args: list[Any], seed: int = 0) -> Outputs:
        if (seen := self.attempt(answer, args, seed=seed)) is None:
            return {}
        if not self.spec.steps:
            return {"": seen.value}
        steps = SeenSteps.model_validate(seen.value).steps
        return {key: own.value for key, own in steps.items() if not own.failure and not own.after}

    def solved(self, solution: Any, case: FunctionCase) -> FunctionCase:
        seen = self.observe(solution, case.args, trace=True)
        found: dict[str, Any] = {"steps": [Step(expected=seen.value)], "may_change": seen.changed}
        if self.spec.steps:
            reply = SeenSteps.model_validate(seen.value)
            if failure := reply.failure:
                raise self._error(f"raises {failure.type}: {failure.message} in its steps", case)
            if not reply.steps:
                raise self._error("yields no step", case)
            found["steps"] = [
                Step(label=own.label, key=key, statement=own.statement, expected=own.value)
                for key, own in reply.steps.items()
            ]
            found["borrowed"] = {
                key: reply.calls[key] for key in reply.borrowed if not types.first_opaque(reply.calls[key])
            }
        if opaque := types.first_opaque([step.expected for step in found["steps"]]):
            advice = f"Use @{self.name}.steps to yield what matters of it as plain data. It did so"
            raise self._error(f"gives a {opaque.type_name}, which cannot be compared. {advice}", case)
        if unmet := unmet_requirement(self.spec.requirements, case.args, seen.value):
            raise self._error(f"does not meet the requirement {unmet.id}, or that raises an exception,", case)
        return case.model_copy(update=found | ({"steps": [Step()]} if self.spec.requirements else {}))

    def settled(self, solution: Any, alternatives: Sequence[Any], case: FunctionCase) -> FunctionCase:
        """With its slack. Raises unless the solution gives the same under another random state."""
        again = self.outputs(solution, case.args, seed=1)
        also_right = (self.outputs(own, case.args) if own else again for own in (None, *alternatives))
        case = with_slack(self.spec, case, partial(self.outputs, solution), also_right)
        for step in case.steps:
            if step.key not in again or not matches(
                again[step.key], step.expected, self.spec.tolerance_of(step)
            ):
                raise self._error(_RANDOM.format(name=self.name), case)
        return case

    def with_gradients(self, solution: Any, cases: Sequence[FunctionCase]) -> list[FunctionCase]:
        def run(args: list[Any]) -> Observation:
            return self.attempt(solution, args, trace=True) or Observation()

        chosen = [case for case in cases if not case.hidden and not self.spec.groups[case.group].edge]
        found = {id(case): gradients.find(self.spec, case, run) for case in chosen[:_CASES_WITH_GRADIENTS]}
        return [case.model_copy(update={"gradients": found.get(id(case), [])}) for case in cases]

    def sweep(self, solution: Any, cases: Sequence[FunctionCase]) -> list[FunctionCase]:
        """For an element-wise function of one variable: a case across the ordinary range, to plot."""
        spec = self.spec
        if len(spec.parameters) != 1 or spec.probe_options() or spec.requirements:
            return []
        ordinary = [case for case in cases if not case.hidden and not spec.groups[case.group].edge]
        arrays = [case for case in ordinary if isinstance(case.args[0], np.ndarray)]
        has_floats = any(isinstance(case.args[0], float) for case in ordinary)
        if (
            not arrays
            or not has_floats
            or any(c.args[0].shape != shape_of(c.steps[0].expected) for c in arrays)
        ):
            return []
        inputs = np.concatenate([part.ravel() for case in ordinary for part in numbers_in(case.args[0])])
        x = np.linspace(inputs.min(), inputs.max(), _PLOT_POINTS)
        y = self.outputs(solution, [x]).get("")
        if not isinstance(y, np.ndarray) or y.dtype.kind == "c" or not np.isfinite(y).all():
            return []
        return [FunctionCase(args=[x], group=arrays[0].group, steps=[Step(expected=y)], plotted=True)]

    def _error(self, fault: str, case: FunctionCase) -> AuthorError:
        return AuthorError(
            f"the solution {fault} for {show_call(self.name, self.spec.parameters, case.args)}"
        )
