"""Declares an exercise that asks for a value, which students compute at top level. See docs/data.md."""

import copy
import inspect
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from autograder.errors import AuthorError
from autograder.exercises.base import Seeds, number
from autograder.exercises.code import CodeExercise, with_brackets
from autograder.exercises.source import has_markers, source_text, standalone_value
from autograder.exercises.substitution import exercises_used_by, standing_in, values_bound
from autograder.i18n import translate
from autograder.kinds.variable.fingerprints import fingerprint_of, mismatch
from autograder.kinds.variable.layout import Layout, flatten, layout_of
from autograder.kinds.variable.spec import Fingerprint, FollowThrough, KnownMistake, Rules, VariableSpec
from autograder.results import Language, Message, say
from autograder.runner import answers, surroundings
from autograder.runner.states import state_now
from autograder.values import types, wire

_TOLERANCE = 1e-6
_TOLERANCE_IN_FLOAT32 = 1e-4
_LARGEST_BYTES = wire.MAX_BYTES * 3 // 4
"""A student's right value may take more room than the author's."""


class Variable(CodeExercise):
    kind = "variable"
    is_value = True

    def __init__(self, *args: Any, tolerance: float | None, **freedoms: bool) -> None:
        super().__init__(*args)
        if has_markers(source_text(self.solution)):
            raise AuthorError("a variable has no solution markers. Put given code in a Section's setup")
        self.tolerance = None if tolerance is None else number("tolerance", tolerance)
        self._freedoms = freedoms

    def _require_answer(self, implementation: Any) -> None:
        if not inspect.isfunction(implementation) or inspect.signature(implementation).parameters:
            raise AuthorError("this takes a function without parameters, which returns the value")
        super()._require_answer(implementation)

    def cases(self, *args: Any, **options: Any) -> NoReturn:
        raise AuthorError("a variable has no cases: its value is the answer")

    def stub(self, language: Language) -> str:
        return f"{self.id} = ...  # {translate('sheet-your-code', language)}\n"

    def given_code(self, language: Language) -> list[str]:
        return []

    def as_submission(self, implementation: Any) -> str:
        return standalone_value(implementation, self.id)

    def solution_object(self) -> object:
        """A copy, since later solutions may change it."""
        return copy.deepcopy(self._value)

    def written_answer(self) -> str:
        """A number is looked for by its first digits."""
        return (
            str(self._value)[:12]
            if isinstance(self._value, float)
            else self._value
            if isinstance(self._value, str)
            else ""
        )

    @cached_property
    def _value(self) -> Any:
        value = self._result_of(self.solution)
        if not answers.is_value(value):
            raise AuthorError(
                f"the solution returns {value!r}. It must return the value that students are to compute"
            )
        return value

    def _result_of(self, function: Any, wrong: tuple[CodeExercise, Any] | None = None) -> Any:
        """With its own copy of each earlier value. `wrong` is an earlier exercise and a mistake of it."""
        used = [own for own in exercises_used_by(function) if isinstance(own, Variable)]
        with ExitStack() as undo, warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            values: dict[Any, Any] = {own: own._result_with(wrong) for own in used}
            undo.enter_context(values_bound(values))
            if wrong and not wrong[0].is_value:
                undo.enter_context(standing_in(*wrong, function))
            surroundings.reset()
            return function()

    def _result_with(self, wrong: tuple[CodeExercise, Any] | None) -> Any:
        if wrong and wrong[0] is self:
            return self._result_of(wrong[1])
        is_affected = wrong and wrong[0] in exercises_used_by(self.solution)
        return self._result_of(self.solution, wrong) if is_affected else self.solution_object()

    @cached_property
    def _plain(self) -> Any:
        return _as_received(self._value)

    @cached_property
    def _rules(self) -> Rules:
        tolerance = _TOLERANCE_IN_FLOAT32 if _holds_float32(self._plain) else _TOLERANCE
        return Rules(
            salt=self.id, tolerance=tolerance if self.tolerance is None else self.tolerance, **self._freedoms
        )

    def rules(self) -> list[Message]:
        layout, rules = layout_of(self._plain), self._rules
        stated = []
        if layout.form in ("DataFrame", "Series") or rules.ignore_row_order:
            stated.append(say("variable-rule-rows", counts=_word(not rules.ignore_row_order)))
        if layout.form == "DataFrame":
            stated.append(say("variable-rule-columns", counts=_word(not rules.ignore_column_order)))
        if (fingerprint := fingerprint_of(layout, rules)).index:
            stated.append(
                say("variable-rule-plain-index" if fingerprint.has_plain_index else "variable-rule-index")
            )
        if rules.tolerance < 1e-3 and any(_has_many_digits(flatten(own).numbers) for own in layout.columns):
            stated.append(say("variable-rule-unrounded"))
        return stated

    def freeze(self, seeds: Seeds) -> VariableSpec:
        self.as_submission(self.solution)  # refuses one that reads a hidden file
        layout, used = layout_of(self._plain), exercises_used_by(self.solution)
        fingerprint = fingerprint_of(layout, self._rules)
        mistakes = [
            KnownMistake(id=own.id, text=own.text, credit=own.credit, fingerprint=self._fingerprint(version))
            for own in self.mistakes
            for version in own.implementations
        ]
        return VariableSpec(
            rules=self._rules,
            fingerprint=fingerprint,
            unordered=self._unordered(layout),
            mistakes=mistakes,
            follow_throughs=list(self._follow_throughs(used, fingerprint)),
            earlier=[own.id for own in used],
            value=None if seeds.hidden is None else self._plain,
        )

    def _fingerprint(self, function: Any) -> Fingerprint:
        return fingerprint_of(layout_of(_as_received(self._result_of(function))), self._rules)

    def _unordered(self, layout: Layout) -> Fingerprint | None:
        if self._rules.ignore_row_order or layout.form not in ("DataFrame", "Series", "array"):
            return None
        return fingerprint_of(
            layout, self._rules.model_copy(update={"ignore_row_order": True, "ignore_index": True})
        )

    def _follow_throughs(self, used: list[CodeExercise], right: Fingerprint) -> Iterator[FollowThrough]:
        versions = (
            (own, known.id, version)
            for own in used
            for known in own.mistakes
            for version in known.implementations
        )
        for earlier, mistake, version in versions:
            with suppress(Exception):  # the solution need not cope with a wrong value
                layout = layout_of(_as_received(self._result_of(self.solution, (earlier, version))))
                # A result that is NaN throughout shows nothing about the later answer.
                flats = list(map(flatten, layout.columns))
                says_something = any(
                    not flat.numbers.size or np.isfinite(flat.numbers).any() for flat in flats
                )
                if says_something and mismatch(layout, right, self._rules):
                    yield FollowThrough(
                        exercise=earlier.id, mistake=mistake, fingerprint=fingerprint_of(layout, self._rules)
                    )


def _has_many_digits(numbers: np.ndarray) -> bool:
    return not np.array_equal(np.round(numbers, 2), numbers, equal_nan=True)


def _word(counts: bool) -> str:
    return "yes" if counts else "no"


def _as_received(value: Any) -> Any:
    encoded = wire.dumps(state_now(value))
    received = wire.loads(encoded)
    if opaque := types.first_opaque(received):
        raise AuthorError(
            f"a variable may hold only plain data, not a {opaque.type_name}. Ask for a part or a summary of it"
        )
    if len(encoded) > _LARGEST_BYTES:
        raise AuthorError(
            f"the value takes more than {_LARGEST_BYTES // 2**20} MB. Ask for a part or a summary of it"
        )
    return received


def _holds_float32(value: Any) -> bool:
    array = value.array if isinstance(value, types.Tensor) else value
    if isinstance(array, np.ndarray):
        return array.dtype in (np.float32, np.complex64)
    return any(map(_holds_float32, types.contents(value)))


@with_brackets
def variable(
    *,
    points: float = 1,
    en: str | None = None,
    de: str | None = None,
    tolerance: float | None = None,
    ignore_row_order: bool = False,
    ignore_column_order: bool = False,
    ignore_index: bool = False,
) -> Callable[[Any], Variable]:
    """Decorates a function that returns the value which students are to bind to its name."""
    freedoms = {
        "ignore_row_order": ignore_row_order,
        "ignore_column_order": ignore_column_order,
        "ignore_index": ignore_index,
    }
    return lambda solution: Variable(solution, points, en, de, tolerance=tolerance, **freedoms)
