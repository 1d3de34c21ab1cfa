"""Scores a variable by the values that its name has held at its own place."""

from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import Field, ValidationError

from autograder.checks.exceptions import stop_message, tracebacks
from autograder.checks.observations import Count, Failure, Observation, Stop
from autograder.checks.protocol import Context, Explanation, Request, Score
from autograder.checks.reading import unread
from autograder.checks.trials import MINOR_FAULT_CREDIT
from autograder.kinds.variable.explain import explain
from autograder.kinds.variable.fingerprints import mismatch
from autograder.kinds.variable.layout import Layout, layout_of
from autograder.kinds.variable.spec import Fingerprint, VariableSpec
from autograder.results import Data, Detail, Hint, say
from autograder.runner.states import MOST_STATES


class _Reply(Data):
    value: Any
    count: Count = Field(le=MOST_STATES)
    sure: Count
    failure: Failure | None
    is_live: bool


def score(spec: VariableSpec, seen: Observation, context: Context) -> Score:
    if stopped := unread(seen, context):
        return stopped
    if (first := _read(seen)) is None:
        return Score(
            "error", details=[stop_message(Stop(reason="protocol"), context.limits, context.seconds)]
        )
    passed = Score("passed", 1, details=[say("variable-right", "good")])
    if _is(spec, layout_of(first.value), spec.fingerprint):
        return passed
    values = [first.value, *_others(first, context)]
    sure, unclear = (
        list(map(layout_of, own)) for own in (values[: first.sure or 1], values[first.sure or 1 :])
    )
    if any(_is(spec, layout, spec.fingerprint) for layout in sure[1:]):
        return passed
    if any(_is(spec, layout, spec.fingerprint) for layout in unclear):
        return Score("review", details=[say("variable-unclear", "hint", name=context.name)])
    if cause := _inherited_from(spec, sure, context):
        return Score("partial", 1, "follow_through", [say("answer-follows", "hint", name=cause)])
    scores = [_wrong(spec, value, layout, context) for value, layout in zip(values, sure, strict=False)]
    found = max(scores, key=lambda own: (own.credit, own.mistake is not None))
    return replace(found, details=[*found.details, *_circumstances(first, context)])


def progress(spec: VariableSpec, seen: Observation) -> float:
    if (reply := _read(seen)) is None:
        return 0.0
    if (found := mismatch(layout_of(reply.value), spec.fingerprint, spec.rules)) is None:
        return 1.0
    stages = ["type", "columns", "shape", "entries", "column_order", "index"]
    return (
        0.2 + 0.1 * stages.index(found.aspect) - 0.09 * len(found.parts) / max(len(spec.fingerprint.parts), 1)
    )


def _read(seen: Observation) -> _Reply | None:
    try:
        return _Reply.model_validate(seen.value) if seen.finished else None
    except ValidationError:
        return None


def _others(first: _Reply, context: Context) -> list[Any]:
    """The values after the first. None for one that could not be read."""
    inputs = [[position] for position in range(1, first.count)]
    replies = map(_read, context.observe(Request(inputs))) if inputs else ()
    return [reply and reply.value for reply in replies]


def _is(spec: VariableSpec, layout: Layout, fingerprint: Fingerprint) -> bool:
    return mismatch(layout, fingerprint, spec.rules) is None


def _inherited_from(spec: VariableSpec, layouts: list[Layout], context: Context) -> str | None:
    """The earlier answer whose known mistake alone makes this one wrong."""
    for follow in spec.follow_throughs:
        earlier = context.earlier.get(follow.exercise)
        if (
            earlier
            and earlier.mistake == follow.mistake
            and any(_is(spec, own, follow.fingerprint) for own in layouts)
        ):
            return follow.exercise
    return None


def _wrong(spec: VariableSpec, value: Any, layout: Layout, context: Context) -> Score:
    for known in spec.mistakes:
        if _is(spec, layout, known.fingerprint):
            credit, hint = known.credit or 0, Hint(text=known.text)
            return Score(
                "partial" if credit else "failed", credit, known.id, explain=partial(Explanation, [hint])
            )
    found = mismatch(layout, spec.fingerprint, spec.rules)
    assert found is not None
    explanation = partial(explain, spec, context.name, value, layout, found)
    if found.aspect == "index" and layout.has_plain_index != spec.fingerprint.has_plain_index:
        return Score("partial", MINOR_FAULT_CREDIT, explain=explanation)
    return Score("failed", explain=explanation)


def _circumstances(reply: _Reply, context: Context) -> list[Detail]:
    details: list[Detail] = []
    if reply.failure and not reply.failure.stop:
        details += [say("variable-statement-failed", "bad"), *tracebacks(reply.failure, context.limits)]
    if reply.is_live:
        details.append(say("variable-live", name=context.name))
    wrong = [name for name, own in context.earlier.items() if own.status not in ("passed", "missing")]
    return [*details, *(say("code-uses-wrong-answer", name=name) for name in wrong)]
