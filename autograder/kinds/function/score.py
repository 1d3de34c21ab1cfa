"""Scores a function or class: each label earns its share of the points, by groups of cases."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from autograder.checks.code import KnownMistake
from autograder.checks.observations import NOT_RUN, Observation
from autograder.checks.protocol import Context, Score
from autograder.checks.trials import (
    MINOR_FAULT_CREDIT,
    Trial,
    as_follow_through,
    credit_by_group,
    diagnose_forbidden,
    failing,
    group_outcomes,
    status_of,
)
from autograder.kinds.function import value_faults
from autograder.kinds.function.explain import explain
from autograder.kinds.function.follow_through import SecondRuns, foreseen_follow_through
from autograder.kinds.function.outcomes import LabelOutcome
from autograder.kinds.function.spec import FunctionSpec
from autograder.kinds.function.trials import behaves_like, is_right, planned_by_label, trials_by_label
from autograder.results import Detail, GroupOutcome, Groups, say
from autograder.values.compare import matches
from autograder.values.numbers import as_numbers


def score(spec: FunctionSpec, observations: Sequence[Observation], context: Context) -> Score:
    by_label, planned = trials_by_label(spec, observations), planned_by_label(spec)
    outcomes = [
        _outcome(spec, label.name, by_label[label.name], planned[label.name]) for label in spec.labels
    ]
    trials = [trial for outcome in outcomes for trial in outcome.trials]
    is_complete = all(seen is not NOT_RUN for seen in observations) and not any(t.seen.stop for t in trials)
    forbidden = diagnose_forbidden(spec, trials)
    if failing(trials) and is_complete and not forbidden:
        outcomes = _with_known_mistakes(spec, outcomes)
        if spec.steps:
            outcomes = SecondRuns(spec, observations, context).improve(outcomes)
            trials = [trial for outcome in outcomes for trial in outcome.trials]
    explanation = partial(explain, spec, context, outcomes)
    tried = _what_was_tried(spec, outcomes, trials)
    if not (wrong := failing(trials)) and is_complete:
        return Score("passed", 1, details=tried, explain=explanation)
    if forbidden:
        return Score(status_of(wrong, 0), 0, forbidden.mistake, tried, explanation)

    weights = [label.weight for label in spec.labels]
    credit = float(np.average([outcome.credit for outcome in outcomes], weights=weights))
    own_faults = [outcome for outcome in outcomes if failing(outcome.trials) and not outcome.follows]
    if not own_faults and is_complete:
        return Score("partial", 1, "follow_through", tried, explanation)
    known = next((outcome.known for outcome in own_faults if outcome.known), None)
    if known and known.credit is not None and all(outcome.known is known for outcome in own_faults):
        credit = known.credit
    mistake = known.id if known else _inheritable_fault(spec, trials)
    found = Score(status_of(wrong, credit), credit, mistake, tried, explanation)
    if is_complete and (earlier := foreseen_follow_through(spec, trials, context)):
        return as_follow_through(found, earlier)
    used = [name for name, own in context.earlier.items() if own.credit < 1 and own.status != "missing"]
    notes = [say("code-uses-wrong-answer", name=name) for name in used if is_complete]
    return replace(found, lead=notes)


def _outcome(spec: FunctionSpec, label: str, trials: list[Trial], planned: list[int]) -> LabelOutcome:
    credit = credit_by_group(spec.groups, trials, planned)
    wrong = failing(trials)
    changes_input = bool(wrong) and all(
        trial.seen.changed and trial.seen.finished and is_right(spec, trial.case, trial.value)
        for trial in wrong
    )
    loses_an_axis = 0 < len(wrong) < len(trials) == len(planned) and all(map(_is_squeezed, wrong))
    if changes_input or loses_an_axis:
        credit = max(credit, MINOR_FAULT_CREDIT)
    return LabelOutcome(label, trials, planned, credit, changes_input)


def _is_squeezed(trial: Trial) -> bool:
    """Right, except where an axis has length 1, as after a bare `squeeze()`."""
    given, wanted = as_numbers(trial.value), as_numbers(trial.case.expected)
    if given is None or wanted is None or given.ndim >= wanted.ndim or trial.seen.changed:
        return False
    return matches(given.squeeze(), wanted.squeeze(), trial.case.tolerance)


def _with_known_mistakes(spec: FunctionSpec, outcomes: list[LabelOutcome]) -> list[LabelOutcome]:
    """A mistake is found if the answer behaves like it under each label where it shows. So two can be."""
    wrong = {outcome.label for outcome in outcomes if failing(outcome.trials) and not outcome.changes_input}
    explained = [(mistake, _labels_explained(mistake, outcomes) & wrong) for mistake in spec.mistakes]
    explained.sort(key=lambda entry: -len(entry[1]))
    return [
        replace(outcome, known=next((known for known, labels in explained if outcome.label in labels), None))
        for outcome in outcomes
    ]


def _labels_explained(mistake: KnownMistake, outcomes: list[LabelOutcome]) -> set[str]:
    def output_is_right(trial: Trial) -> bool:
        outputs, case = mistake.outputs[trial.index], trial.case
        return case.step.key in outputs and matches(outputs[case.step.key], case.expected, case.tolerance)

    explained, has_a_value = set(), False
    for outcome in outcomes:
        if all(behaves_like(trial, mistake.outputs[trial.index]) for trial in outcome.trials):
            explained.add(outcome.label)
            gives_values = any(
                trial.case.step.key in mistake.outputs[trial.index] for trial in outcome.trials
            )
            has_a_value |= gives_values and bool(failing(outcome.trials))
        elif len(outcomes) == 1 or not all(map(output_is_right, outcome.trials)):
            return set()
    # A mistake that only raises under a label would match any crash there.
    return explained if has_a_value else set()


def _inheritable_fault(spec: FunctionSpec, trials: list[Trial]) -> str | None:
    """One of the two general faults for which later exercises know their follow-through."""
    if spec.steps or spec.requirements or any(trial.seen.stop for trial in trials):
        return None
    if value_faults.is_scalar_only(trials):
        return "scalar_only"
    return "wrong_sign" if value_faults.has_wrong_sign(trials) else None


def _what_was_tried(spec: FunctionSpec, outcomes: list[LabelOutcome], trials: list[Trial]) -> list[Detail]:
    groups = group_outcomes(spec.groups, trials, [group for outcome in outcomes for group in outcome.planned])
    if not spec.steps:
        return [groups]
    steps = [
        GroupOutcome(name=label.text, outcome=outcome.mark)
        for label, outcome in zip(spec.labels, outcomes, strict=True)
    ]
    tells_more = len({group.outcome for group in groups.groups}) > 1
    return [Groups(groups=steps), *([groups] if tells_more else [])]
