"""What one case shows of a module: the first fault, or none."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from autograder.checks.observations import Count, Numbers, Words
from autograder.kinds.module import affine
from autograder.kinds.module.spec import ModuleCase, Response, Traits
from autograder.kinds.module.weights import holds_stack
from autograder.results import Data
from autograder.values.compare import matches, scale_of
from autograder.values.numbers import as_numbers, shape_of

TOLERANCE = 1e-4
# Batch normalisation after a dropout that has dropped everything divides rounding errors by next to nothing.
_TOLERANCE_WHILE_DROPPING = 1e-2
MISMATCH = "mismatch"
UNKNOWN_LAYOUT = "unknown_layout"
UNKNOWN_RANDOMNESS = "unknown_randomness"
MINOR = frozenset({"no_bias", "shared_bias", "shared_weights", "batch_of_one"})
"""The map is right, so these cost half. They are also the faults that a subclass inherits unchanged."""

Shape = Annotated[tuple[Count, ...], Field(max_length=12)]
Pair = Annotated[list[Any], Field(min_length=2, max_length=2)]


class Parameter(Data):
    size: Count
    matters: bool
    has_gradient: bool
    is_shared: bool
    """With another instance of the class."""


class Seen(Data):
    built: Words
    """The type of what the class made, if that is no module."""
    is_glance: bool = False
    """There are only the shapes, and the first output of each response. It never counts for a score."""
    returned: Words = ""
    shapes: list[Shape] = []
    operations: list[tuple[Words, Shape]] = Field(default=[], max_length=100)
    frozen: Count = 0
    holds_weights: bool = False
    responses: list[Response] = Field(default=[], max_length=1000)
    plain_output: Any = None
    draws: Numbers = None
    training: Pair = [None, None]
    """Two calls under the same random weights, as are `evaluating`."""
    evaluating: Pair = [None, None]
    drops_in_evaluation: bool = False
    resets_seed: bool = False
    one_row: list[Any] | None = None
    parameters: list[Parameter] = []

    @property
    def parameter_count(self) -> int:
        return sum(parameter.size for parameter in self.parameters)

    @property
    def traits(self) -> Traits:
        return Traits(
            depends_on_mode=not _same(self.training[0], self.evaluating[0]),
            is_random_in_training=not _same(*self.training),
            is_random_in_evaluation=not _same(*self.evaluating),
            resets_seed=self.resets_seed,
        )

    @property
    def one_row_fault(self) -> str | None:
        whole = self.evaluating[0]
        if self.one_row is None or not isinstance(whole, list):
            return None
        wanted = [np.atleast_1d(np.asarray(as_numbers(own), float))[:1] for own in whole]
        if list(map(shape_of, self.one_row)) != [own.shape for own in wanted]:
            return "batch_of_one"
        return None if matches(tuple(self.one_row), tuple(wanted), TOLERANCE) else "mixes_rows"


def _same(own: Any, other: Any, tolerance: float = TOLERANCE) -> bool:
    """Of two outputs, each a tensor or a list of them."""
    own, other = (tuple(side) if isinstance(side, list) else (side,) for side in (own, other))
    return matches(own, other, tolerance, nan_alike=True)


def differences(own: Response, right: Response) -> list[str]:
    """The aspects in which two responses differ, as far as `right` has them."""

    def all_same(name: str, tolerance: float = TOLERANCE) -> bool:
        given, wanted = getattr(own, name), getattr(right, name)
        return len(given) >= len(wanted) and all(
            _same(*pair, tolerance) for pair in zip(given, wanted, strict=False)
        )

    # At a ReLU's kink, rounding can change a gradient. That will not happen under both draws.
    has_gradients = not right.gradients or any(
        given.shape == wanted.shape and np.allclose(given, wanted, 2e-3, 2e-4 * scale_of(wanted) + 1e-6, True)
        for given, wanted in zip(own.gradients, right.gradients, strict=False)
    )
    draws_alike = not right.random_numbers or own.random_numbers == right.random_numbers
    holds = {
        "training": all_same("training"),
        "evaluating": all_same("evaluating"),
        "dropping": draws_alike and all_same("dropping", _TOLERANCE_WHILE_DROPPING),
        "gradients": has_gradients,
    }
    return [aspect for aspect, is_same in holds.items() if not is_same]


def closest(own: Sequence[Response], right: Sequence[Response]) -> list[str] | None:
    """The differences of the pair that has the fewest. None if there is no pair to compare."""
    pairs = (differences(a, b) for a in own for b in right if a.period == b.period)
    return min(pairs, key=len, default=None)


@dataclass(frozen=True)
class Finding:
    case: ModuleCase
    seen: Seen
    activation: str | None

    @property
    def behaviour(self) -> Any:
        return [f"{self.fault} {self.seen.parameter_count}", [name for name, _ in self.seen.operations]]

    @cached_property
    def responses(self) -> list[Response]:
        """Repeating weights see less, so they count only where the layers may really be cut differently."""
        seen, weights = self.seen, self.case.weights
        whole = [own for own in seen.responses if not own.period]
        return whole if whole and weights and not holds_stack(weights.shapes) else seen.responses

    @cached_property
    def fault(self) -> str | None:
        case, seen = self.case, self.seen
        if seen.built:
            return "not_a_module"
        if not seen.shapes:
            return "no_return" if seen.returned == "NoneType" else "not_a_tensor"
        if len(seen.shapes) != len(case.shapes):
            return "not_a_tensor" if len(case.shapes) == 1 else "output_count"
        if len(case.shapes) == 1 and seen.returned in ("tuple", "list", "dict") and not case.is_wrapped:
            return "not_a_tensor"
        if seen.shapes != case.shapes:
            return "output_shape"
        if fault := self._mode_fault():
            return fault
        if case.parameter_count and not seen.parameters:
            return "frozen" if seen.frozen else "not_registered"
        used = [parameter for parameter in seen.parameters if parameter.matters]
        fault = self._affine_fault(used) if self.activation else self._response_fault()
        if fault == "not_registered" and seen.frozen:
            return "frozen"
        if fault is not None and fault not in MINOR:
            return fault
        if not all(parameter.has_gradient for parameter in used):
            return "no_gradient"
        return (
            seen.one_row_fault or fault or ("shared_weights" if any(own.is_shared for own in used) else None)
        )

    def _mode_fault(self) -> str | None:
        own, right = self.seen.traits, self.case.traits
        if own.is_random_in_evaluation and not right.is_random_in_evaluation:
            if not self.seen.drops_in_evaluation:
                return "layer_in_forward"
            return "dropout_in_evaluation" if right.depends_on_mode else "depends_on_mode"
        is_plain = not (
            right.depends_on_mode or any(response.random_numbers for response in self.case.responses)
        )
        return "depends_on_mode" if is_plain and (own.depends_on_mode or own.is_random_in_training) else None

    def _affine_fault(self, used: Sequence[Parameter]) -> str | None:
        draws, case = self.seen.draws, self.case
        if draws is None or draws.shape != (case.affine_draws, *case.shapes[0]):
            return MISMATCH
        size = sum(parameter.size for parameter in used)
        return affine.fault(case.batch[0].array.astype(float), draws, str(self.activation), size)

    def _response_fault(self) -> str | None:
        case, seen = self.case, self.seen
        if seen.parameter_count != case.parameter_count:
            is_frozen = seen.parameter_count < case.parameter_count and seen.frozen
            return "frozen" if is_frozen else "parameter_count"
        aspects = closest(self.responses, case.responses)
        if aspects is None or (aspects and not seen.holds_weights):
            return UNKNOWN_LAYOUT
        draws = any(own.random_numbers for own in self.responses)
        should_draw = any(own.random_numbers for own in case.responses)
        if not aspects:
            return "same_mask" if should_draw and seen.resets_seed and not case.traits.resets_seed else None
        if seen.traits.is_random_in_training and should_draw and not draws:
            return UNKNOWN_RANDOMNESS
        if should_draw and not draws:
            return "no_dropout" if "evaluating" not in aspects else MISMATCH
        if aspects == ["gradients"]:
            return (
                "no_gradient"
                if not all(own.has_gradient for own in seen.parameters if own.matters)
                else "other_gradients"
            )
        if case.traits.depends_on_mode and "training" not in aspects and "evaluating" in aspects:
            return "evaluation_mode"
        if should_draw and "evaluating" not in aspects:
            return "other_dropout"
        return MISMATCH


def common_fault(wrong: Sequence[Finding]) -> str | None:
    """With one output, or one input, different faults look alike: the wider cases decide."""
    faults = {found.fault for found in wrong}
    if len(faults) > 1:
        faults = {found.fault for found in wrong if _is_wide(found.case)}
    return faults.pop() if len(faults) == 1 else None


def _is_wide(case: ModuleCase) -> bool:
    return all(shape and shape[-1] > 1 for shape in (shape_of(case.batch[0]), case.shapes[0]))
